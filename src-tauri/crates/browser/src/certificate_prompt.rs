//! Closes the client certificate picker of a headless browser. The picker blocks all input to its tab,
//! and CDP can neither see nor answer it, so the relay detects it and the tab's loading is stopped.

use crate::{network::ContextNetwork, target::Page};
use chromiumoxide_cdp::cdp::browser_protocol::{
    browser::{Bounds, GetWindowForTargetParams, SetWindowBoundsParams, WindowState},
    page::StopLoadingParams,
};
use holdpoint_cdp::CdpError;
use holdpoint_relay::HostPort;
use std::{sync::Arc, time::Duration};
use tokio::sync::broadcast::error::RecvError;

/// A browser that shows no picker reconnects as soon as it has read the certificate store.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// The cancellation reaches the picker through the network process, and no event reports that.
const CANCELLATION_DELAY: Duration = Duration::from_secs(2);

/// Runs until the context's relay is dropped. `list_pages` returns the context's open pages.
pub(crate) fn spawn_picker_watcher(
    network: &Arc<ContextNetwork>,
    list_pages: impl Fn() -> Vec<Page> + Clone + Send + 'static,
) {
    let mut destinations = network.handshake_monitor().subscribe();
    let network = Arc::downgrade(network);
    tokio::spawn(async move {
        loop {
            let destination = match destinations.recv().await {
                Ok(destination) => destination,
                Err(RecvError::Lagged(_)) => continue,
                Err(RecvError::Closed) => return,
            };
            let (network, list_pages) = (network.clone(), list_pages.clone());
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(RECONNECT_TIMEOUT).await;
                    let is_finished = network
                        .upgrade()
                        .is_none_or(|network| close_pickers(&network, &list_pages(), &destination));
                    if is_finished {
                        return;
                    }
                }
            });
        }
    });
}

/// Stops each of `pages` that waits for a certificate for `destination`. Returns false if one could
/// not be stopped yet.
fn close_pickers(network: &ContextNetwork, pages: &[Page], destination: &HostPort) -> bool {
    if !network.handshake_monitor().is_abandoned(destination) {
        return true;
    }
    let mut is_finished = true;
    for page in pages
        .iter()
        .filter(|page| is_awaiting_response(page, destination))
    {
        if !network.can_stop_loading(page.id(), destination) {
            is_finished = false;
            continue;
        }
        page.emit_notice(format!(
            "{destination} asked for a client certificate. Holdpoint does not choose one, so the \
             tab's open requests were cancelled."
        ));
        let page = page.clone();
        tokio::spawn(async move {
            if let Err(error) = stop_loading_while_minimized(&page).await {
                tracing::debug!(tab = %page.id(), %error, "the certificate picker was not closed");
            }
        });
    }
    is_finished
}

/// The picker closes on its request's cancellation only while it is not visible.
async fn stop_loading_while_minimized(page: &Page) -> Result<(), CdpError> {
    let browser_session = page.resources().browser_session();
    let window = browser_session
        .send(GetWindowForTargetParams {
            target_id: Some(page.id().0.clone().into()),
        })
        .await?;
    let set_window_state = |state| {
        let bounds = Bounds::builder().window_state(state).build();
        browser_session.send(SetWindowBoundsParams::new(window.window_id, bounds))
    };
    set_window_state(WindowState::Minimized).await?;
    page.session().send_no_wait(StopLoadingParams::default());
    tokio::time::sleep(CANCELLATION_DELAY).await;
    set_window_state(WindowState::Normal).await?;
    Ok(())
}

fn is_awaiting_response(page: &Page, destination: &HostPort) -> bool {
    page.read_state().logs().iter_requests().any(|request| {
        let entry = request.entry();
        !entry.finished
            && entry.status.is_none()
            && HostPort::from_url(&entry.url).as_ref() == Some(destination)
    })
}
