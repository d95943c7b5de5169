//! Decides how long a session that was opened for one run outlives it.

use crate::{broker_handle::BrokerHandle, run::LiveRun, session::Session};
use holdpoint_broker::Broker;
use holdpoint_model::{Millis, OutcomeState, Run, SessionId, Status, clock::now};
use std::time::Duration;

/// How long the session waits for its run to be resumed.
const RESUME_TIMEOUT_MS: Millis = 600_000;

/// Waits until nothing in `session` is pending and `run` is not going to be resumed.
pub(super) async fn wait_until_session_unused(
    broker: &BrokerHandle,
    session: &Session,
    run: &LiveRun,
) {
    let id = session.id();
    let mut changes = session.subscribe_to_changes();
    let mut resume_deadline = None;
    while session.end_cause().is_none() {
        let (has_pending_work, has_open_outcome, late_write_deadline) =
            broker.with_broker(|broker| {
                let has_open_outcome = broker.list_open_outcomes(id).next().is_some();
                (
                    has_pending_work(broker, id),
                    has_open_outcome,
                    broker.get_late_write_deadline(id),
                )
            });
        let is_in_use = session.active_run().is_some() || session.control().is_taken_over();
        let deadline = if has_pending_work || is_in_use {
            now() + RESUME_TIMEOUT_MS
        } else if has_open_outcome || is_resumable(&run.state()) {
            *resume_deadline.get_or_insert(now() + RESUME_TIMEOUT_MS)
        } else {
            late_write_deadline.unwrap_or_default()
        };
        let delay = deadline.saturating_sub(now());
        if delay == 0 {
            return;
        }
        tokio::select! {
            () = tokio::time::sleep(Duration::from_millis(delay)) => {}
            _ = changes.changed() => {}
        }
    }
}

/// Whether `session` has an approval request, a queued approval, or an outcome that is in flight or
/// waits for the operator.
fn has_pending_work(broker: &Broker, session: &SessionId) -> bool {
    broker
        .list_approval_requests()
        .any(|request| request.session == *session)
        || broker.has_queued_approval(session)
        || broker
            .list_open_outcomes(session)
            .any(|outcome| outcome.state == OutcomeState::InFlight)
        || broker
            .build_pending_outcomes()
            .iter()
            .any(|outcome| outcome.session == *session)
}

fn is_resumable(run: &Run) -> bool {
    run.status == Status::OutcomeUnknown
        && run
            .failed_step
            .is_some_and(|index| index as usize + 1 < run.steps.len())
}
