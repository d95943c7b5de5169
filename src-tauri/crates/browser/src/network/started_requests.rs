//! Tracks the requests that a page has started and that `Fetch` has not paused yet.
//!
//! In that interval a page can already show "Sent", so a step that ended then would miss its write.

use super::paused_request::PausedRequest;
use chromiumoxide_cdp::cdp::js_protocol::runtime::EvaluateParams;
use holdpoint_cdp::{CdpEvent, CdpSession};
use holdpoint_model::{RequestType, TabId};
use parking_lot::Mutex;
use serde::{Deserialize, de::IgnoredAny};
use std::{collections::VecDeque, time::Duration};
use tokio::{sync::Notify, time::Instant};

/// Some requests never reach `Fetch`, such as one that a service worker keeps open.
const PAUSE_TIMEOUT: Duration = Duration::from_millis(1500);
/// The renderer and the browser process report the same request in either order, within this time.
const REORDERING_WINDOW: Duration = Duration::from_millis(300);

/// One process's report of a request.
struct RequestReport {
    /// The `Network` id, or the frame id for a navigation that has no `Network` id yet.
    id: String,
    /// Without the fragment.
    url: String,
    is_navigation: bool,
    reported_at: Instant,
}

impl RequestReport {
    fn new(id: &str, url: &str, request_type: RequestType) -> Self {
        Self {
            id: id.to_owned(),
            url: url.split('#').next().unwrap_or(url).to_owned(),
            is_navigation: request_type == RequestType::Navigation,
            reported_at: Instant::now(),
        }
    }

    fn is_same_request(&self, other: &Self) -> bool {
        self.id == other.id || (self.is_navigation && other.is_navigation && self.url == other.url)
    }

    fn is_expired(&self) -> bool {
        self.reported_at.elapsed() > PAUSE_TIMEOUT
    }
}

/// Both queues are ordered from oldest to newest.
#[derive(Default)]
struct ReportQueues {
    /// Reported by a renderer, and not paused yet.
    started: VecDeque<(TabId, RequestReport)>,
    paused: VecDeque<RequestReport>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventParams {
    request_id: String,
    frame_id: String,
    url: String,
    #[serde(rename = "type")]
    resource_type: String,
    request: Option<RequestUrl>,
}

#[derive(Deserialize)]
struct RequestUrl {
    url: String,
}

#[derive(Default)]
pub(super) struct StartedRequests {
    queues: Mutex<ReportQueues>,
    request_removed: Notify,
}

impl StartedRequests {
    /// Returns the tab that has just started a request for `url`.
    pub fn find_requesting_tab(&self, url: &str) -> Option<TabId> {
        let queues = self.queues.lock();
        let (tab_id, _) = queues
            .started
            .iter()
            .find(|(_, report)| report.url == url && !report.is_expired())?;
        Some(tab_id.clone())
    }

    /// Call it after `paused` has been emitted.
    pub fn record_paused(&self, paused: &PausedRequest) {
        if paused.method() == "OPTIONS" {
            return;
        }
        let id = paused.network_id.as_ref().unwrap_or(&paused.fetch_id);
        let report = RequestReport::new(id, paused.url(), paused.request_type());
        let mut queues = self.queues.lock();
        let started_count = queues.started.len();
        queues
            .started
            .retain(|(_, started)| !started.is_same_request(&report));
        // A service worker forwards a page's request under a new id, so only the URL matches.
        if queues.started.len() == started_count
            && let Some(index) = queues
                .started
                .iter()
                .position(|(_, started)| started.url == report.url)
        {
            queues.started.remove(index);
        }
        while queues.paused.front().is_some_and(RequestReport::is_expired) {
            queues.paused.pop_front();
        }
        queues.paused.push_back(report);
        self.request_removed.notify_waiters();
    }

    pub fn handle_event(&self, tab_id: &TabId, event: &CdpEvent) {
        let parse_params = || event.parse::<EventParams>().unwrap_or_default();
        match event.method {
            "Network.requestWillBeSent" => {
                let params = parse_params();
                let Some(RequestUrl { url }) = params.request else {
                    return;
                };
                // Chromium queues a page's assets, so waiting for them is slow. An image with a
                // query string can carry data to the server, though.
                let request_type = match params.resource_type.as_str() {
                    "Document" => RequestType::Navigation,
                    "XHR" | "Fetch" => RequestType::Script,
                    "Ping" => RequestType::Beacon,
                    "Image" if url.contains('?') => RequestType::Resource,
                    _ => return,
                };
                self.record_started(
                    tab_id,
                    RequestReport::new(&params.request_id, &url, request_type),
                );
            }
            "Page.frameRequestedNavigation" | "Page.windowOpen" => {
                let EventParams { frame_id, url, .. } = parse_params();
                self.record_started(
                    tab_id,
                    RequestReport::new(&frame_id, &url, RequestType::Navigation),
                );
            }
            "Network.requestServedFromCache"
            | "Network.responseReceived"
            | "Network.loadingFailed" => {
                self.remove_started(&parse_params().request_id);
            }
            "Page.navigatedWithinDocument" | "Page.frameDetached" => {
                self.remove_started(&parse_params().frame_id)
            }
            _ => {}
        }
    }

    /// Returns once each request that the tab has started so far is paused, ended or timed out.
    /// `scripts_blocked` must complete when `frame_sessions` cannot evaluate a script.
    pub async fn flush_requests(
        &self,
        tab_id: &TabId,
        frame_sessions: &[CdpSession],
        scripts_blocked: impl Future<Output = ()>,
    ) {
        // A renderer sends a response after all the events that it had to report.
        let responses = frame_sessions
            .iter()
            .map(|session| session.send_as::<IgnoredAny, _>(EvaluateParams::new("0")));
        tokio::select! {
            _ = futures::future::join_all(responses) => {}
            () = scripts_blocked => {}
            () = tokio::time::sleep(PAUSE_TIMEOUT) => {}
        }
        let cutoff = Instant::now();
        loop {
            let request_removed = self.request_removed.notified();
            let Some(started_at) = self.get_latest_start_time(tab_id, cutoff) else {
                return;
            };
            if tokio::time::timeout_at(started_at + PAUSE_TIMEOUT, request_removed)
                .await
                .is_err()
            {
                return;
            }
        }
    }

    fn get_latest_start_time(&self, tab_id: &TabId, cutoff: Instant) -> Option<Instant> {
        let queues = self.queues.lock();
        let (_, report) = queues
            .started
            .iter()
            .rfind(|(owner_id, report)| owner_id == tab_id && report.reported_at <= cutoff)?;
        Some(report.reported_at)
    }

    fn record_started(&self, tab_id: &TabId, report: RequestReport) {
        let mut queues = self.queues.lock();
        let is_already_paused = |paused: &RequestReport| {
            paused.id == report.id
                || (paused.is_same_request(&report)
                    && paused.reported_at.elapsed() < REORDERING_WINDOW)
        };
        if !report.url.starts_with("http") || queues.paused.iter().any(is_already_paused) {
            return;
        }
        while queues
            .started
            .front()
            .is_some_and(|(_, oldest)| oldest.is_expired())
        {
            queues.started.pop_front();
        }
        queues.started.push_back((tab_id.clone(), report));
    }

    fn remove_started(&self, id: &str) {
        self.queues
            .lock()
            .started
            .retain(|(_, report)| report.id != id);
        self.request_removed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "http://shop.test/pay";

    fn start_request(requests: &StartedRequests, network_id: &str) {
        requests.record_started(
            &"tab".into(),
            RequestReport::new(network_id, URL, RequestType::Script),
        );
    }

    fn count_started(requests: &StartedRequests) -> usize {
        requests.queues.lock().started.len()
    }

    #[test]
    fn request_that_was_paused_first_is_not_awaited() {
        let requests = StartedRequests::default();
        requests.record_paused(&PausedRequest::from_script("1", "POST", URL));
        start_request(&requests, "network");
        assert_eq!(count_started(&requests), 0);
    }

    #[test]
    fn preflight_does_not_count_as_its_request() {
        let requests = StartedRequests::default();
        start_request(&requests, "network");
        requests.record_paused(&PausedRequest::from_script("1", "OPTIONS", URL));
        assert_eq!(count_started(&requests), 1);
    }

    #[test]
    fn service_worker_request_matches_one_started_request_by_url() {
        let requests = StartedRequests::default();
        start_request(&requests, "first");
        start_request(&requests, "second");
        requests.record_paused(&PausedRequest::from_script("1", "POST", URL));
        assert_eq!(count_started(&requests), 1);
    }
}
