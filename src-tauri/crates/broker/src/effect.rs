//! The broker's output.

use holdpoint_model::{
    ApprovalRecord, ApprovalRequestId, Entry, OutcomeId, RequestId, SessionId, TabId,
};

#[derive(Debug)]
pub enum Effect {
    /// Append this entry to the journal, in order. Nothing waits for it.
    Append(Entry),
    /// Store these entries durably, then call [`crate::Broker::handle_commit_result`].
    Commit(CommitToken, Vec<Entry>),
    Intercept(SessionId, RequestId, InterceptAction),
    /// Capture the card's screenshot and pass it to [`crate::Broker::attach_screenshot`].
    CaptureScreenshot(SessionId, TabId, ApprovalRequestId),
    /// A queued approval is no longer blocked: read its page again and call
    /// [`crate::Broker::resume_approval`].
    Recheck(ApprovalRequestId),
    /// An outcome became unknown: monitor its tab for the original expectation.
    MonitorOutcome(OutcomeId),
    /// State changed that a waiting step of this session, or the window, depends on.
    Changed(SessionId),
}

/// What to do with a paused request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterceptAction {
    /// Send a read, or a write whose response decides nothing.
    Continue,
    /// Send a write, report its response, and prevent the browser from resending it. If it is a
    /// submit, its outcome is already durable.
    ContinueAndTrack,
    Abort,
    /// A socket frame has its response.
    StopFrameTracking,
}

/// Identifies what may be dispatched once a commit is durable. It is not `Clone`, so that happens
/// at most once.
#[derive(Debug)]
pub struct CommitToken(pub(crate) PendingCommit);

#[derive(Debug)]
pub(crate) enum PendingCommit {
    Input(SessionId, OutcomeId),
    Requests(Vec<RequestId>),
}

/// The effects that the service has not taken yet.
#[derive(Default)]
pub(crate) struct EffectQueue(Vec<Effect>);

impl EffectQueue {
    pub fn push(&mut self, effect: Effect) {
        self.0.push(effect);
    }

    pub fn take_all(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.0)
    }

    pub fn append_entry(&mut self, entry: Entry) {
        self.push(Effect::Append(entry));
    }

    pub fn append_approval_record(&mut self, record: ApprovalRecord) {
        let id = &record.approval_request.id;
        tracing::info!(approval_request = %id, status = ?record.status, "approval status recorded");
        self.append_entry(Entry::ApprovalRecord(Box::new(record)));
    }

    pub fn commit_entries(&mut self, pending: PendingCommit, entries: Vec<Entry>) {
        self.push(Effect::Commit(CommitToken(pending), entries));
    }

    pub fn intercept_request(
        &mut self,
        session: &SessionId,
        id: RequestId,
        action: InterceptAction,
    ) {
        self.push(Effect::Intercept(session.clone(), id, action));
    }

    pub fn notify_change(&mut self, session: &SessionId) {
        self.push(Effect::Changed(session.clone()));
    }
}
