//! Navigations that the agent or the operator starts.

use crate::{
    capture::report_regions_for_navigation,
    error::{BrowserError, Result},
    injected::{FRAME_TIMEOUT, InjectedScript},
    network::ContextNetwork,
    target::{Document, Page, TabState},
};
use chromiumoxide_cdp::cdp::{
    browser_protocol::page::{
        GetNavigationHistoryParams, HandleJavaScriptDialogParams, NavigateParams,
        NavigateToHistoryEntryParams, ReloadParams,
    },
    js_protocol::runtime::TerminateExecutionParams,
};
use holdpoint_model::History;
use holdpoint_relay::HostPort;
use serde::Deserialize;
use std::time::Duration;
use tokio::time::timeout;
use url::Url;

/// A page whose parser waits this long for a script is used as it is.
const PARSE_TIMEOUT: Duration = Duration::from_secs(10);
/// A download that takes longer continues after its step.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// Chromium's error for an error status with an empty body. That response still counts as a page.
const HTTP_STATUS_ERROR: &str = "net::ERR_HTTP_RESPONSE_CODE_FAILURE";

/// The generated result type rejects transition types that are newer than it is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NavigationHistory {
    current_index: i64,
    entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
struct HistoryEntry {
    id: i64,
    url: String,
}

/// A navigation in progress. Until it is dropped, `beforeunload` dialogs are accepted.
struct Navigation<'a> {
    page: &'a Page,
    initial_document_count: u64,
    /// The loader of an earlier navigation, which may still commit before this one.
    earlier_loader_id: Option<String>,
}

impl<'a> Navigation<'a> {
    /// Dismisses the dialog and terminates the script that would block a navigation of `page`.
    async fn begin(page: &'a Page) -> Self {
        let navigation = {
            let state = page.read_state();
            Self {
                page,
                initial_document_count: state.lifecycle().document_count(),
                earlier_loader_id: state
                    .frames()
                    .main_frame()
                    .pending_loader_id()
                    .map(str::to_owned),
            }
        };
        let was_unresponsive = page.update_state(|state| {
            state.dialogs_mut().begin_agent_navigation();
            state.observations_mut().clear_url_assumption();
            state.lifecycle_mut().take_unresponsive_mark()
        });
        let has_dialog = page.read_state().dialogs().is_modal_open();
        if has_dialog
            && let Err(error) = page
                .session()
                .send(HandleJavaScriptDialogParams::new(false))
                .await
        {
            tracing::debug!(tab = %page.id(), %error, "the dialog was not dismissed");
        }
        // A page that is stuck in a loop never gives up its process to another page of its site.
        if was_unresponsive
            || timeout(FRAME_TIMEOUT, flush_page_tasks(page))
                .await
                .is_err()
        {
            tracing::info!(tab = %page.id(), "terminating the script of an unresponsive page");
            page.session()
                .send_no_wait(TerminateExecutionParams::default());
        }
        report_regions_for_navigation(page);
        navigation
    }

    fn has_committed(&self, state: &TabState) -> bool {
        state.lifecycle().document_count() != self.initial_document_count
            && state.lifecycle().loader_id() != self.earlier_loader_id.as_deref()
    }

    /// Waits until a new main document has been committed and parsed.
    async fn wait_for_document(&self) -> Result<()> {
        // A navigation revives a crashed tab, so an earlier crash is no failure.
        let was_crashed = self.page.read_state().lifecycle().is_crashed();
        let commit = self
            .page
            .wait_for_state(|state| match state.lifecycle().check_alive() {
                Err(interruption) if state.lifecycle().is_closed() || !was_crashed => {
                    Some(Err(interruption))
                }
                _ => self.has_committed(state).then_some(Ok(())),
            });
        commit.await?;
        self.page.wait_until_parsed(PARSE_TIMEOUT).await;
        Ok(())
    }
}

impl Drop for Navigation<'_> {
    fn drop(&mut self) {
        self.page
            .update_state(|state| state.dialogs_mut().end_agent_navigation());
    }
}

pub(crate) async fn navigate_to(page: &Page, network: &ContextNetwork, url: &str) -> Result<()> {
    let is_http = Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    if !is_http && url != "about:blank" {
        return Err(BrowserError::UnsupportedScheme {
            url: url.to_owned(),
        });
    }
    let navigation = Navigation::begin(page).await;
    let downloads = page.resources().downloads();
    let download_count = downloads.count_downloads();
    let reply = page.session().send(NavigateParams::new(url)).await?;
    match reply.error_text.as_deref() {
        _ if reply.is_download == Some(true) => {
            let download = downloads.wait_for_downloads_after(download_count);
            if timeout(DOWNLOAD_TIMEOUT, download).await.is_err() {
                page.resources().report_active_downloads(page.id());
            }
            Ok(())
        }
        None | Some(HTTP_STATUS_ERROR) if reply.loader_id.is_some() => {
            navigation.wait_for_document().await
        }
        // A navigation with no loader stays within the document.
        None => {
            flush_page_tasks(page).await;
            Ok(())
        }
        Some(net_error) => {
            // Every other failure commits an error page.
            if net_error != "net::ERR_ABORTED" {
                navigation.wait_for_document().await?;
            }
            Err(create_navigation_error(page, network, url, net_error))
        }
    }
}

pub(crate) async fn navigate_history(
    page: &Page,
    network: &ContextNetwork,
    direction: History,
) -> Result<()> {
    let navigation = Navigation::begin(page).await;
    let log_cursor = page.log_cursor();
    let entry = find_history_entry(page, direction).await?;
    let navigation_count = page.read_state().lifecycle().navigation_count();
    if matches!(direction, History::Reload) {
        page.session().send(ReloadParams::default()).await?;
    } else {
        page.session()
            .send(NavigateToHistoryEntryParams::new(entry.id))
            .await?;
    }
    // An entry may differ only in a frame, or not in its URL at all, so a navigation of any frame counts.
    page.wait_until(|state| {
        state.lifecycle().navigation_count() != navigation_count
            || state.lifecycle().is_closed()
            || find_load_error(state, log_cursor).is_some()
    })
    .await;
    let load_error = find_load_error(&page.read_state(), log_cursor);
    if let Some(net_error) = load_error {
        return Err(create_navigation_error(
            page, network, &entry.url, &net_error,
        ));
    }
    if navigation.has_committed(&page.read_state()) {
        return navigation.wait_for_document().await;
    }
    flush_page_tasks(page).await;
    Ok(())
}

async fn find_history_entry(page: &Page, direction: History) -> Result<HistoryEntry> {
    let history: NavigationHistory = page
        .session()
        .send_as(GetNavigationHistoryParams::default())
        .await?;
    let (offset, direction) = match direction {
        History::Back => (-1, "earlier"),
        History::Forward => (1, "later"),
        History::Reload => (0, "such"),
    };
    usize::try_from(history.current_index.max(0) + offset)
        .ok()
        .and_then(|index| history.entries.into_iter().nth(index))
        .ok_or(BrowserError::NoHistoryEntry { direction })
}

/// Returns the network error of the main frame's first failed navigation after `log_cursor`.
fn find_load_error(state: &TabState, log_cursor: u64) -> Option<String> {
    state
        .logs()
        .iter_requests_since(log_cursor)
        .filter(|request| {
            request.is_navigation() && request.frame_id() == state.frames().main_frame().id()
        })
        .find_map(|request| request.entry().error.clone())
        .filter(|net_error| net_error != HTTP_STATUS_ERROR)
}

/// Lets the page handle the events that have reached it, such as `popstate`.
async fn flush_page_tasks(page: &Page) {
    if let Ok(document) = Document::from_main_frame(page) {
        // An interrupted document has no more tasks to wait for.
        document.wait_for_task().await.unwrap_or_default();
    }
}

fn create_navigation_error(
    page: &Page,
    network: &ContextNetwork,
    url: &str,
    net_error: &str,
) -> BrowserError {
    let net_error = net_error.trim_start_matches("net::");
    tracing::debug!(tab = %page.id(), net_error, "a navigation failed");
    // The navigation was stopped to close the client certificate picker.
    let is_certificate_needed = net_error == "ERR_ABORTED"
        && page
            .read_state()
            .logs()
            .iter_requests()
            .rfind(|request| request.is_navigation() && request.frame_id() == page.main_frame_id())
            .and_then(|request| HostPort::from_url(&request.entry().url))
            .is_some_and(|destination| network.handshake_monitor().is_abandoned(&destination));
    let net_error = if is_certificate_needed {
        "ERR_SSL_CLIENT_AUTH_CERT_NEEDED"
    } else {
        net_error
    };
    // After a redirect, the connection that failed is not the one to `url`.
    let failed_url = page
        .read_state()
        .logs()
        .iter_requests()
        .rfind(|request| request.is_navigation() && request.entry().error.is_some())
        .map_or_else(|| url.to_owned(), |request| request.entry().url.clone());
    match network.get_connection_failure(&failed_url) {
        Some(cause) if net_error == "ERR_SOCKS_CONNECTION_FAILED" => {
            BrowserError::ConnectionFailed {
                url: url.to_owned(),
                cause: cause.trim_end_matches('.').to_owned(),
            }
        }
        _ => BrowserError::NavigationFailed {
            url: url.to_owned(),
            net_error: net_error.to_owned(),
        },
    }
}
