//! Follows an HTTP request from its pause to its end. Unless its action is `Continue` or `Abort`,
//! it ends in exactly one event.

use super::{
    fetch,
    paused_request::PausedRequest,
    proxy::ContextRelays,
    redirect_chains::RedirectChains,
    request_table::{RequestInfo, RequestTable, TrackedRequest},
    response_body::ResponseBodyReader,
    types::{EmitEvent, EventSource, allocate_request_id},
};
use crate::Event;
use chromiumoxide_cdp::cdp::browser_protocol::fetch::{
    ContinueRequestParams, GetResponseBodyParams,
};
use holdpoint_cdp::{CdpError, CdpEvent, CdpSession};
use holdpoint_model::{Origin, RawRequest, RequestId, RequestType, TabId};
use holdpoint_relay::{RequestEnd, RetryGuard};
use parking_lot::Mutex;
use serde::{Deserialize, de::IgnoredAny};
use std::{collections::HashMap, sync::Arc, time::Duration};

/// The wait for the request that follows a 307 or 308. A cross-origin one needs a preflight first.
const REPEATED_REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The wait for the GET that follows any other redirect. A script can choose not to follow it.
const REDIRECT_GET_TIMEOUT: Duration = Duration::from_secs(1);
const MIN_PROBE_INTERVAL: Duration = Duration::from_millis(20);
const MAX_PROBE_INTERVAL: Duration = Duration::from_secs(1);
const REDIRECT_NOT_FOLLOWED: &str = "its redirect was not followed";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LoadingFailedEvent {
    request_id: Option<String>,
}

pub(super) struct HttpRequestTracker {
    root: CdpSession,
    relays: Arc<ContextRelays>,
    body_reader: Arc<ResponseBodyReader>,
    emit_event: EmitEvent,
    table: Mutex<RequestTable>,
    redirect_chains: Mutex<RedirectChains>,
    /// They are sent with the first attempt, since a response to a challenge would repeat the request.
    credentials_by_origin: Mutex<HashMap<Origin, String>>,
}

impl HttpRequestTracker {
    pub fn new(
        root: CdpSession,
        relays: Arc<ContextRelays>,
        body_reader: ResponseBodyReader,
        emit_event: EmitEvent,
    ) -> Self {
        Self {
            root,
            relays,
            body_reader: Arc::new(body_reader),
            emit_event,
            table: Mutex::default(),
            redirect_chains: Mutex::default(),
            credentials_by_origin: Mutex::default(),
        }
    }

    pub fn set_basic_credentials(&self, origin: Origin, credentials: &str) {
        self.credentials_by_origin
            .lock()
            .insert(origin, credentials.to_owned());
    }

    fn find_credentials(&self, paused: &PausedRequest) -> Option<String> {
        let credentials_by_origin = self.credentials_by_origin.lock();
        if credentials_by_origin.is_empty() || paused.method() == "OPTIONS" {
            return None;
        }
        credentials_by_origin
            .get(&Origin::from_url(paused.url()))
            .cloned()
    }

    pub fn hold_request(&self, tab_id: Option<TabId>, paused: &PausedRequest, mut raw: RawRequest) {
        let id = allocate_request_id();
        raw.redirect_chain_start = self.redirect_chains.lock().advance_chain(paused);
        let redirect_of = self.table.lock().remove_previous_hop(paused);
        self.table.lock().insert_held(id, tab_id.clone(), paused);
        if let Some(credentials) = self.find_credentials(paused) {
            let headers = paused.build_authorized_headers(credentials.as_bytes());
            self.table.lock().set_headers(id, headers);
        }
        tracing::trace!(request_id = id.0, "request held");
        (self.emit_event)(Event::Request {
            id,
            tab: tab_id,
            raw,
            redirect_of,
        });
    }

    pub fn is_synchronous_request_held(&self, id: RequestId) -> bool {
        self.table
            .lock()
            .get_held(id)
            .is_some_and(|request| request.is_synchronous)
    }

    pub fn has_request(&self, predicate: impl Fn(&TrackedRequest) -> bool) -> bool {
        self.table.lock().iter_requests().any(predicate)
    }

    pub fn continue_request(&self, id: RequestId) {
        let mut table = self.table.lock();
        let headers = table
            .get_held(id)
            .and_then(|request| request.headers.clone());
        let command = if let Some(fetch_id) = table.merge_redirect_get(id) {
            fetch::build_tracked_continue(&fetch_id)
        } else if let Some(request) = table.remove_held(id) {
            // A redirect to another application can be cancelled only while its response is paused.
            match request.request_type {
                RequestType::Navigation => fetch::build_tracked_continue(&request.fetch_id),
                _ => ContinueRequestParams::new(request.fetch_id),
            }
        } else {
            return;
        };
        self.root
            .send_no_wait(ContinueRequestParams { headers, ..command });
    }

    pub fn abort_request(&self, id: RequestId) {
        let mut table = self.table.lock();
        if let Some(request) = table.remove_held(id) {
            fetch::fail_request(&self.root, &request.fetch_id, request.request_type);
        }
    }

    /// Sends the held request `id` under the retry guard. `before_send` runs first, with no lock
    /// held.
    pub fn release_request(
        self: &Arc<Self>,
        id: RequestId,
        before_send: impl FnOnce(&RequestInfo),
    ) {
        let mut table = self.table.lock();
        let Some((request, command)) = table.release(id) else {
            return;
        };
        // Under the table's lock, so that the request cannot end before its guard exists.
        self.retry_guard()
            .guard_request(id, &request.method, &request.url);
        drop(table);
        tracing::debug!(request_id = id.0, "request released");
        before_send(&request);
        let tracker = self.clone();
        self.root
            .send_with_callback(command, move |result: Result<IgnoredAny, _>| {
                // After a disconnection, `end_all_requests` reports the loss.
                if result.is_err_and(|error| error != CdpError::Disconnected) {
                    tracker.end_request(id, "the page gave up on it as it was released");
                }
            });
    }

    pub fn fulfill_with_blank_page(&self, id: RequestId) {
        let request = self.table.lock().remove(id);
        if let Some(request) = request {
            fetch::fulfill_with_blank_page(&self.root, &request.info.fetch_id);
        }
    }

    /// Returns false, and does nothing, unless `paused` is the response to one of its requests.
    pub fn try_handle_response(self: &Arc<Self>, paused: &PausedRequest) -> bool {
        let Some(id) = self.table.lock().find_released(&paused.fetch_id) else {
            return false;
        };
        if let Some(error_reason) = &paused.response_error_reason {
            self.retry_guard().end_request(id, RequestEnd::Failed);
            self.handle_network_error(id, paused, error_reason);
            return true;
        }
        self.retry_guard().end_request(id, RequestEnd::Responded);
        let status = paused.response_status_code.unwrap_or_default();
        tracing::debug!(request_id = id.0, status, "response received");
        if paused.is_redirect() {
            self.redirect_chains.lock().record_hop(paused, id);
        }
        let is_next_hop_get = status <= 303 || paused.method() == "GET";
        if paused.is_redirect() && is_next_hop_get && paused.request_type() == RequestType::Script {
            self.expect_redirect_get(id, paused, status);
        } else if paused.is_redirect()
            && matches!(status, 307 | 308)
            && paused.find_external_redirect_scheme().is_none()
        {
            self.expect_repeated_request(id, paused);
        } else {
            self.report_response(id, paused, status);
        }
        true
    }

    pub fn handle_event(self: &Arc<Self>, source: EventSource, event: &CdpEvent) {
        match event.method {
            "Network.loadingFailed" => {
                if let Some(LoadingFailedEvent { request_id }) = event.parse() {
                    self.start_liveness_probes(|request| request.network_id == request_id);
                }
            }
            "Page.frameNavigated"
            | "Page.frameDetached"
            | "Page.frameStoppedLoading"
            | "Inspector.targetCrashed" => {
                self.start_liveness_probes(|request| request.tab_id.as_ref() == source.tab_id);
            }
            "Network.dataReceived" => self.body_reader.handle_data_received(event),
            _ => {}
        }
    }

    /// Polls the requests that match `predicate`. No event reports that a paused request was
    /// cancelled, or that it is a keepalive request that outlives its page.
    pub fn start_liveness_probes(self: &Arc<Self>, predicate: impl Fn(&RequestInfo) -> bool) {
        let ids = self.table.lock().mark_probed(predicate);
        for id in ids {
            tokio::spawn(self.clone().probe_liveness(id));
        }
    }

    pub fn end_all_requests(&self) {
        let ids = self.table.lock().list_ids();
        for id in ids {
            self.end_request(id, "the session ended");
        }
    }

    fn retry_guard(&self) -> &RetryGuard {
        self.relays.http().retry_guard()
    }

    fn handle_network_error(&self, id: RequestId, paused: &PausedRequest, error_reason: &str) {
        let cause = self
            .relays
            .http()
            .get_connection_failure(paused.url())
            .unwrap_or_else(|| format!("the connection failed: {error_reason}"));
        self.end_request(id, &cause);
        fetch::continue_request(&self.root, &paused.fetch_id);
    }

    fn expect_redirect_get(self: &Arc<Self>, id: RequestId, paused: &PausedRequest, status: u16) {
        self.table.lock().mark_awaiting_redirect_get(id, status);
        fetch::continue_request(&self.root, &paused.fetch_id);
        let tracker = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(REDIRECT_GET_TIMEOUT).await;
            if tracker.table.lock().is_awaiting_redirect_get(id) {
                tracker.end_request(id, REDIRECT_NOT_FOLLOWED);
            }
        });
    }

    fn expect_repeated_request(self: &Arc<Self>, id: RequestId, paused: &PausedRequest) {
        self.table.lock().mark_awaiting_repeated_request(id);
        fetch::continue_request(&self.root, &paused.fetch_id);
        let tracker = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(REPEATED_REQUEST_TIMEOUT).await;
            tracker.end_request(id, REDIRECT_NOT_FOLLOWED);
        });
    }

    /// Reads the body, emits the response, and then lets the page receive it.
    fn report_response(self: &Arc<Self>, id: RequestId, paused: &PausedRequest, status: u16) {
        self.table.lock().mark_reading_body(id);
        let tracker = self.clone();
        let content_type = paused
            .get_response_header("content-type")
            .unwrap_or_default()
            .to_owned();
        let url = paused.url().to_owned();
        let expected_length = paused.get_expected_body_length();
        let is_external_redirect = paused.find_external_redirect_scheme().is_some();
        self.body_reader.read_body(paused, move |body| {
            let Some(request) = tracker.table.lock().remove(id) else {
                return;
            };
            let event = match (body, expected_length) {
                (Some(body), Some(expected_length)) if body.len() < expected_length => {
                    Event::Lost {
                        id,
                        error: format!("its {status} answer was cut short"),
                    }
                }
                (body, _) => Event::Answered {
                    id,
                    status,
                    content_type,
                    body: body.unwrap_or_default(),
                    landed: request.info.redirect_status.is_some().then_some(url),
                },
            };
            (tracker.emit_event)(event);
            fetch::resolve_response(&tracker.root, &request.info.fetch_id, is_external_redirect);
        });
    }

    /// Ends request `id`, which will get no further response, because of `cause`.
    fn end_request(&self, id: RequestId, cause: &str) {
        let Some(request) = self.table.lock().remove(id) else {
            return;
        };
        tracing::debug!(
            request_id = id.0,
            was_held = request.is_held(),
            "request ended without a response"
        );
        let event = if request.is_held() {
            fetch::fail_request(
                &self.root,
                &request.info.fetch_id,
                request.info.request_type,
            );
            Event::Abandoned { id }
        } else if let Some(status) = request.info.redirect_status {
            Event::Answered {
                id,
                status,
                content_type: String::new(),
                body: Vec::new(),
                landed: None,
            }
        } else {
            self.retry_guard().end_request(id, RequestEnd::Cancelled);
            Event::Lost {
                id,
                error: cause.to_owned(),
            }
        };
        (self.emit_event)(event);
    }

    async fn probe_liveness(self: Arc<Self>, id: RequestId) {
        let mut interval = MIN_PROBE_INTERVAL;
        loop {
            let Some(fetch_id) = self.table.lock().get_pending_fetch_id(id) else {
                return;
            };
            // Before the response, this command has no effect and always fails. The error is
            // `InvalidParams` only if the request no longer exists.
            let tracker = self.clone();
            let command = GetResponseBodyParams::new(fetch_id);
            self.root
                .send_with_callback(command, move |result: Result<IgnoredAny, _>| {
                    if matches!(result, Err(CdpError::InvalidParams(_)))
                        && tracker.table.lock().get_pending_fetch_id(id).is_some()
                    {
                        tracker.end_request(id, "the page stopped waiting for it");
                    }
                });
            tokio::time::sleep(interval).await;
            interval = MAX_PROBE_INTERVAL.min(interval * 2);
        }
    }
}
