//! Blocks requests from public documents to local addresses.
//!
//! Chromium's Local Network Access check is inactive behind a proxy, because Chromium does not
//! learn the remote address.

use super::{
    initiators::{Initiator, InitiatorTracker},
    types::EmitEvent,
};
use crate::Event;
use holdpoint_model::TabId;
use holdpoint_relay::{AddressSpace, Dialer, HostPort};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

pub(super) struct LocalNetworkGuard {
    dialer: Dialer,
    initiators: Arc<InitiatorTracker>,
    emit_event: EmitEvent,
    has_emitted_notice: AtomicBool,
}

impl LocalNetworkGuard {
    pub fn new(dialer: Dialer, initiators: Arc<InitiatorTracker>, emit_event: EmitEvent) -> Self {
        Self {
            dialer,
            initiators,
            emit_event,
            has_emitted_notice: AtomicBool::new(false),
        }
    }

    /// If this returns false, `check_access` decides.
    pub fn is_allowed_without_lookup(&self, candidates: &[Initiator], url: &str) -> bool {
        let Some(destination) = HostPort::from_url(url) else {
            return candidates.is_empty();
        };
        self.dialer.get_known_space(&destination) == Some(AddressSpace::Public)
            || candidates
                .iter()
                .all(|candidate| self.is_known_to_have_access(candidate, &destination))
    }

    /// Returns whether `url` may be requested. If `candidates` disagree, the renderer's report of
    /// `network_id` selects one.
    pub async fn check_access(
        &self,
        tab_id: Option<&TabId>,
        candidates: &[Initiator],
        url: &str,
        network_id: Option<&str>,
    ) -> bool {
        let Some(destination) = HostPort::from_url(url) else {
            return false;
        };
        let allowed_count = self.count_allowed(candidates, &destination).await;
        if allowed_count == candidates.len() {
            return true;
        }
        match self.dialer.resolve_space(&destination).await {
            Some(AddressSpace::Public) => return true,
            // The relay's own lookup could return a local address.
            None => return false,
            Some(AddressSpace::Local) => {}
        }
        if allowed_count > 0
            && let Some(network_id) = network_id
            && let Some(reported) = self.initiators.wait_for_candidates(network_id).await
            && self.count_allowed(&reported, &destination).await == reported.len()
        {
            return true;
        }
        self.report_blocked_request(tab_id, &destination);
        false
    }

    /// Emits one notice for each session, since a page can scan thousands of addresses.
    fn report_blocked_request(&self, tab_id: Option<&TabId>, destination: &HostPort) {
        if self.has_emitted_notice.swap(true, Ordering::Relaxed) {
            return;
        }
        tracing::info!("blocked a request from a public document to a local address");
        let text = format!(
            "A request to the local address {destination} was blocked: public pages cannot reach local addresses."
        );
        (self.emit_event)(Event::Notice {
            tab: tab_id.cloned(),
            text,
        });
    }

    /// Counts the `candidates` that may reach `destination` even if it is local.
    async fn count_allowed(&self, candidates: &[Initiator], destination: &HostPort) -> usize {
        // The relay has not resolved the origin of a document from the cache or a service worker.
        for origin in candidates.iter().filter_map(Initiator::origin) {
            self.dialer.resolve_space(origin).await;
        }
        candidates
            .iter()
            .filter(|candidate| self.is_known_to_have_access(candidate, destination))
            .count()
    }

    fn is_known_to_have_access(&self, initiator: &Initiator, destination: &HostPort) -> bool {
        let Some(origin) = initiator.origin() else {
            return true;
        };
        origin == destination
            || (self.dialer.get_known_space(origin) == Some(AddressSpace::Local)
                && !self.initiators.is_declared_public(initiator))
    }
}
