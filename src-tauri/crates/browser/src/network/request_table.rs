//! The state of each HTTP request that is held, or released and awaiting its response. No I/O.

use super::paused_request::PausedRequest;
use chromiumoxide_cdp::cdp::browser_protocol::fetch::{ContinueRequestParams, HeaderEntry};
use holdpoint_model::{RequestId, RequestType, TabId};
use std::collections::BTreeMap;

#[derive(Debug, PartialEq)]
pub(super) enum RequestState {
    Held {
        release_command: Box<ContinueRequestParams>,
    },
    Released,
    ReadingBody,
    /// The response was a 307 or 308. The repeated request will be held under a new id.
    AwaitingRepeatedRequest,
    /// A script's request was redirected to a GET, whose response is the one that the script sees.
    AwaitingRedirectGet,
}

#[derive(Clone)]
pub(super) struct RequestInfo {
    pub fetch_id: String,
    pub network_id: Option<String>,
    pub tab_id: Option<TabId>,
    pub method: String,
    pub url: String,
    pub request_type: RequestType,
    pub is_synchronous: bool,
    /// The status of its latest redirect to a GET. It is reported if that GET has no response.
    pub redirect_status: Option<u16>,
    /// Replaces the headers that the page set.
    pub headers: Option<Vec<HeaderEntry>>,
}

pub(super) struct TrackedRequest {
    pub info: RequestInfo,
    pub state: RequestState,
    is_probed: bool,
}

impl TrackedRequest {
    pub fn is_held(&self) -> bool {
        matches!(self.state, RequestState::Held { .. })
    }
}

#[derive(Default)]
pub(super) struct RequestTable {
    requests: BTreeMap<RequestId, TrackedRequest>,
}

impl RequestTable {
    pub fn insert_held(&mut self, id: RequestId, tab_id: Option<TabId>, paused: &PausedRequest) {
        let info = RequestInfo {
            fetch_id: paused.fetch_id.clone(),
            network_id: paused.network_id.clone(),
            tab_id,
            method: paused.method().to_owned(),
            url: paused.url().to_owned(),
            request_type: paused.request_type(),
            is_synchronous: paused.is_synchronous(),
            redirect_status: None,
            headers: None,
        };
        let state = RequestState::Held {
            release_command: Box::new(paused.build_release_command()),
        };
        self.requests.insert(
            id,
            TrackedRequest {
                info,
                state,
                is_probed: false,
            },
        );
    }

    /// Replaces the headers of the held request `id`, unless its URL has credentials of its own.
    pub fn set_headers(&mut self, id: RequestId, headers: Vec<HeaderEntry>) {
        if let Some(request) = self.requests.get_mut(&id)
            && let RequestState::Held { release_command } = &mut request.state
            && release_command.headers.is_none()
        {
            release_command.headers = Some(headers.clone());
            request.info.headers = Some(headers);
        }
    }

    pub fn iter_requests(&self) -> impl Iterator<Item = &TrackedRequest> {
        self.requests.values()
    }

    pub fn list_ids(&self) -> Vec<RequestId> {
        self.requests.keys().copied().collect()
    }

    pub fn get_held(&self, id: RequestId) -> Option<&RequestInfo> {
        let request = self.requests.get(&id)?;
        request.is_held().then_some(&request.info)
    }

    pub fn remove(&mut self, id: RequestId) -> Option<TrackedRequest> {
        self.requests.remove(&id)
    }

    /// Removes request `id` only if it is held.
    pub fn remove_held(&mut self, id: RequestId) -> Option<RequestInfo> {
        self.get_held(id)?;
        Some(self.remove(id)?.info)
    }

    /// Removes the request that `paused` repeats after a 307 or 308, and returns its id.
    pub fn remove_previous_hop(&mut self, paused: &PausedRequest) -> Option<RequestId> {
        let is_previous_hop =
            |_: &RequestId, TrackedRequest { info, state, .. }: &mut TrackedRequest| {
                let is_same_chain = paused.previous_hop_fetch_id.as_ref() == Some(&info.fetch_id)
                    || (paused.network_id.is_some() && paused.network_id == info.network_id);
                is_same_chain
                    && *state == RequestState::AwaitingRepeatedRequest
                    && info.method == paused.method()
            };
        let (id, _) = self.requests.extract_if(.., is_previous_hop).next()?;
        Some(id)
    }

    /// Marks the held request `id` as released. Its command is moved out, so it is returned once.
    pub fn release(&mut self, id: RequestId) -> Option<(RequestInfo, ContinueRequestParams)> {
        let request = self.requests.get_mut(&id)?;
        match std::mem::replace(&mut request.state, RequestState::Released) {
            RequestState::Held { release_command } => {
                Some((request.info.clone(), *release_command))
            }
            previous_state => {
                request.state = previous_state;
                None
            }
        }
    }

    /// If the held request `id` is the GET to which a released request was redirected, makes that
    /// request await the GET's response, removes `id`, and returns the GET's `Fetch` id.
    pub fn merge_redirect_get(&mut self, id: RequestId) -> Option<String> {
        let redirect_get = self.get_held(id)?;
        let network_id = redirect_get.network_id.clone()?;
        let fetch_id = redirect_get.fetch_id.clone();
        let redirected = self.requests.values_mut().find(|request| {
            request.state == RequestState::AwaitingRedirectGet
                && request.info.network_id.as_ref() == Some(&network_id)
        })?;
        redirected.state = RequestState::Released;
        redirected.info.fetch_id.clone_from(&fetch_id);
        self.remove(id);
        Some(fetch_id)
    }

    pub fn find_released(&self, fetch_id: &str) -> Option<RequestId> {
        self.requests
            .iter()
            .find(|(_, request)| {
                request.state == RequestState::Released && request.info.fetch_id == fetch_id
            })
            .map(|(id, _)| *id)
    }

    pub fn mark_reading_body(&mut self, id: RequestId) {
        if let Some(request) = self.requests.get_mut(&id) {
            request.state = RequestState::ReadingBody;
        }
    }

    pub fn mark_awaiting_repeated_request(&mut self, id: RequestId) {
        if let Some(request) = self.requests.get_mut(&id) {
            request.state = RequestState::AwaitingRepeatedRequest;
        }
    }

    pub fn mark_awaiting_redirect_get(&mut self, id: RequestId, status: u16) {
        if let Some(request) = self.requests.get_mut(&id) {
            request.state = RequestState::AwaitingRedirectGet;
            request.info.redirect_status = Some(status);
        }
    }

    pub fn is_awaiting_redirect_get(&self, id: RequestId) -> bool {
        self.requests
            .get(&id)
            .is_some_and(|request| request.state == RequestState::AwaitingRedirectGet)
    }

    /// Marks the requests that match `predicate` as probed, and returns those that were not yet.
    pub fn mark_probed(&mut self, predicate: impl Fn(&RequestInfo) -> bool) -> Vec<RequestId> {
        let mut ids = Vec::new();
        for (id, request) in &mut self.requests {
            if !request.is_probed && predicate(&request.info) {
                request.is_probed = true;
                ids.push(*id);
            }
        }
        ids
    }

    /// Returns the `Fetch` id of request `id` while it is held, or released with no response yet.
    pub fn get_pending_fetch_id(&self, id: RequestId) -> Option<String> {
        let request = self.requests.get(&id)?;
        let is_pending = request.is_held() || request.state == RequestState::Released;
        is_pending.then(|| request.info.fetch_id.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITE_ID: RequestId = RequestId(1);
    const HOP_ID: RequestId = RequestId(2);

    fn build_hop(method: &str) -> PausedRequest {
        PausedRequest::from_script("hop", method, "http://shop.test/next")
    }

    fn create_table_with_released_write() -> RequestTable {
        let mut table = RequestTable::default();
        table.insert_held(
            WRITE_ID,
            None,
            &PausedRequest::from_script("write", "POST", "http://shop.test/pay"),
        );
        assert!(table.release(WRITE_ID).is_some());
        table
    }

    #[test]
    fn request_is_released_once() {
        let mut table = create_table_with_released_write();
        assert!(table.release(WRITE_ID).is_none());
        assert!(table.remove_held(WRITE_ID).is_none());
        assert_eq!(table.find_released("write"), Some(WRITE_ID));
    }

    #[test]
    fn hop_repeats_only_a_redirected_request_with_its_method() {
        let mut table = create_table_with_released_write();
        assert_eq!(table.remove_previous_hop(&build_hop("POST")), None);
        table.mark_awaiting_repeated_request(WRITE_ID);
        assert_eq!(table.remove_previous_hop(&build_hop("GET")), None);
        assert_eq!(
            table.remove_previous_hop(&build_hop("POST")),
            Some(WRITE_ID)
        );
    }

    #[test]
    fn redirected_write_awaits_the_response_to_its_get() {
        let mut table = create_table_with_released_write();
        table.insert_held(HOP_ID, None, &build_hop("GET"));
        assert_eq!(table.merge_redirect_get(HOP_ID), None);
        table.mark_awaiting_redirect_get(WRITE_ID, 303);
        assert_eq!(table.merge_redirect_get(HOP_ID).unwrap(), "hop");
        assert_eq!(table.find_released("hop"), Some(WRITE_ID));
        assert_eq!(table.list_ids(), [WRITE_ID]);
    }

    #[test]
    fn request_gets_one_probe() {
        let mut table = create_table_with_released_write();
        assert_eq!(table.mark_probed(|_| true), [WRITE_ID]);
        assert_eq!(table.mark_probed(|_| true), []);
    }
}
