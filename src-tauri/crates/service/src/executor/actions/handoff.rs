//! The `handoff` step, which asks the operator to take over.

use crate::{
    error::ServiceError,
    executor::{advice, context::StepContext},
};
use holdpoint_model::{ErrorReport, Phase, Status};
use std::time::Duration;

pub(super) async fn request_handoff(
    context: &mut StepContext<'_>,
    reason: &str,
) -> Result<Phase, ErrorReport> {
    let control = context.session().control();
    control.set_handoff_reason(Some(reason.to_owned()));
    context.update_run(|run| {
        run.status = Status::AwaitingApproval;
        run.next = Some(advice::AWAITING_HANDOFF.to_owned());
    });
    let timeout = Duration::from_millis(context.broker().get_policy().approval_request_expiry_ms);
    let stop_signal = context.progress().stop_signal();
    let result = tokio::select! {
        error = stop_signal.wait_for_stop() => Err(error),
        is_handed_back = control.wait_for_hand_back(timeout) => Ok(is_handed_back),
    };
    control.set_handoff_reason(None);
    context.update_run(|run| {
        run.status = Status::Running;
        run.next = None;
    });
    if !result? {
        return Err(ServiceError::HandoffExpired.into());
    }
    Ok(Phase::Verified)
}
