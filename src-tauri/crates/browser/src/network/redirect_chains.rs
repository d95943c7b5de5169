//! Relates each hop of a redirect to the tracked request whose response began its chain.

use super::paused_request::PausedRequest;
use holdpoint_model::RequestId;
use std::collections::VecDeque;

/// No event says that a hop was its chain's last, so the oldest entries are evicted.
const MAX_CHAINS: usize = 256;

/// The `Fetch` id of each chain's latest hop, with the request that began the chain.
#[derive(Default)]
pub(super) struct RedirectChains(VecDeque<(String, RequestId)>);

impl RedirectChains {
    /// Records that `paused` is the latest hop of the chain of request `start`.
    pub fn record_hop(&mut self, paused: &PausedRequest, start: RequestId) {
        self.0.retain(|(fetch_id, _)| *fetch_id != paused.fetch_id);
        if self.0.len() == MAX_CHAINS {
            self.0.pop_front();
        }
        self.0.push_back((paused.fetch_id.clone(), start));
    }

    /// Returns the request that began the chain of `paused`, which becomes its latest hop.
    pub fn advance_chain(&mut self, paused: &PausedRequest) -> Option<RequestId> {
        let previous_id = paused.previous_hop_fetch_id.as_ref()?;
        let (fetch_id, start) = self.0.iter_mut().find(|(id, _)| id == previous_id)?;
        fetch_id.clone_from(&paused.fetch_id);
        Some(*start)
    }
}
