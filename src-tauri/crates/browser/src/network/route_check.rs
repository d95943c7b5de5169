//! Verifies that a context's traffic goes through its relay. A managed proxy policy overrides the
//! command line.

use super::error::NetworkError;
use chromiumoxide_cdp::cdp::browser_protocol::network::{
    LoadNetworkResourceOptions, LoadNetworkResourceParams,
};
use futures::future::join_all;
use holdpoint_cdp::CdpSession;
use holdpoint_model::TabId;
use holdpoint_relay::{ROUTE_PROBES, Relay, RouteProbe};
use serde::de::IgnoredAny;
use std::time::Duration;

const PROBE_TIMEOUT: Duration = Duration::from_secs(20);

/// Requests each probe from the tab `tab_id`, and fails unless `relay` receives all of them.
pub(super) async fn verify_route(
    relay: &Relay,
    session: &CdpSession,
    tab_id: &TabId,
) -> Result<(), NetworkError> {
    // `Fetch` does not pause this command's requests, so the gate and the network log never see
    // them.
    let responses = ROUTE_PROBES.map(|RouteProbe { scheme, host }| {
        session.send_as::<IgnoredAny, _>(LoadNetworkResourceParams {
            frame_id: Some(tab_id.0.clone().into()),
            url: format!("{scheme}://{host}:{}/", relay.port()),
            options: LoadNetworkResourceOptions {
                disable_cache: true,
                include_credentials: false,
            },
        })
    });
    let responses = tokio::time::timeout(PROBE_TIMEOUT, join_all(responses))
        .await
        .unwrap_or_default();
    let missing_probe = ROUTE_PROBES
        .into_iter()
        .find(|probe| !relay.has_received_probe(*probe));
    let Some(RouteProbe { scheme, host }) = missing_probe else {
        return Ok(());
    };
    if let Some(error) = responses.into_iter().find_map(Result::err) {
        return Err(error.into());
    }
    tracing::error!(scheme, host, "a route probe bypassed the relay");
    Err(NetworkError::RelayBypassed { scheme, host })
}
