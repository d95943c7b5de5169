//! The `batch` step, which asks the operator to approve a list of payments.

use crate::{
    executor::context::StepContext, history::load_earlier_payments, supervisor::ProgressListener,
};
use holdpoint_model::{
    ApprovalRequestId, BatchProposal, BatchReport, BatchStatus, ErrorReport, Phase,
};
use serde_json::json;

pub(super) async fn propose_batch(
    context: &mut StepContext<'_>,
    proposal: &BatchProposal,
) -> Result<Phase, ErrorReport> {
    let step_id = context.detail().id.clone();
    let note = context.step().note.as_deref();
    let session_id = context.session().id();
    let payments = load_earlier_payments(context.journal(), &proposal.origin).await?;
    let id = context.broker().with_broker(|broker| {
        broker.propose_batch(
            session_id,
            Some(step_id.clone()),
            proposal.clone(),
            payments,
            note,
        )
    })?;
    context.recorder().handle_approval_request(Some(id.clone()));
    let result = wait_for_decision(context, &id).await;
    context.recorder().handle_approval_request(None);
    // A stop that came just before the card was opened has not withdrawn it.
    let report = result.inspect_err(|error| {
        let run = Some(&step_id.run);
        context
            .broker()
            .with_broker(|broker| broker.revoke_approvals(session_id, run, error));
    })?;
    if let Some(refusal) = report.refusal {
        return Err(refusal);
    }
    context.detail_mut().record.result =
        Some(json!({ "id": report.id, "struckLines": report.struck_lines }));
    Ok(Phase::Verified)
}

async fn wait_for_decision(
    context: &mut StepContext<'_>,
    id: &ApprovalRequestId,
) -> Result<BatchReport, ErrorReport> {
    let mut changes = context.session().subscribe_to_changes();
    let stop_signal = context.progress().stop_signal();
    loop {
        let report = context
            .broker()
            .with_broker(|broker| broker.get_batch_report(id))?;
        if report.status != BatchStatus::AwaitingApproval {
            return Ok(report);
        }
        tokio::select! {
            error = stop_signal.wait_for_stop() => return Err(error),
            _ = changes.changed() => {}
        }
    }
}
