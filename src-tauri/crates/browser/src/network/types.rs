//! The types that HTTP and WebSocket interception share.

use crate::{Event, TargetKind};
use holdpoint_cdp::CdpSession;
use holdpoint_model::{RequestId, TabId};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

/// What to do with a held request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InterceptAction {
    /// Send it, and emit no further event for it.
    Continue,
    /// Send it at most once, and emit its response or the loss of its response.
    ContinueAndTrack,
    Abort,
}

/// Call it with no lock held, since the receiver can apply an action from inside the call.
pub(super) type EmitEvent = Arc<dyn Fn(Event) + Send + Sync>;

/// The page, frame or worker from which a CDP event came.
#[derive(Clone, Copy)]
pub(super) struct EventSource<'a> {
    pub target_id: &'a str,
    pub kind: TargetKind,
    pub session: &'a CdpSession,
    pub tab_id: Option<&'a TabId>,
}

impl EventSource<'_> {
    /// Whether the target hosts documents, as opposed to a worker.
    pub fn has_frames(self) -> bool {
        matches!(self.kind, TargetKind::Page | TargetKind::Iframe)
    }
}

/// The ids are unique in the process, across HTTP requests and WebSocket messages.
pub(super) fn allocate_request_id() -> RequestId {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    RequestId(NEXT_ID.fetch_add(1, Ordering::Relaxed))
}
