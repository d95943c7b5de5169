//! Instructions for the agent in a run's `next` field.

use holdpoint_model::{ErrorCode, Run};

pub(super) const AWAITING_APPROVAL: &str =
    "The operator has been asked. Do not repeat the step: wait for this run to end.";
pub(super) const PAUSED: &str = "The operator has paused this session. Wait for the run.";
pub(super) const AWAITING_HANDOFF: &str = "The operator has been asked to take over. Wait for this run to end, then observe the page again.";

pub(super) fn needs_fresh_observation(code: ErrorCode) -> bool {
    matches!(
        code,
        ErrorCode::StaleElement
            | ErrorCode::UnexpectedNavigation
            | ErrorCode::ElementObscured
            | ErrorCode::ApprovalStale
    )
}

/// The safe next action after `run` has failed.
pub(super) fn suggest_next_action(run: &Run) -> String {
    let go_back_advice = run
        .last_good_url
        .as_ref()
        .map(|url| format!(" Going back to {url} is safer than clicking again."))
        .unwrap_or_default();
    let advice = match run.code {
        Some(ErrorCode::OutcomeUnknown) => {
            "This may have happened. Do not click again, reload or try in another session. Verify the outcome, which waits for the \
             original expectation. If it stays unknown, tell the user."
        }
        Some(ErrorCode::OutcomePending) => {
            "Do not try again. Verify the earlier outcome in its own session, or wait for the operator to settle it. Reading is still possible."
        }
        Some(ErrorCode::ExpectationRequired) => {
            let example = run
                .suggested_expect
                .as_ref()
                .and_then(|expectation| serde_json::to_string(expectation).ok());
            return match example {
                Some(example) => {
                    format!("Send the same step again with \"expect\": {example}, which verified this control before.")
                }
                None => "Send the same step again with \"expect\": something that is false now and will show success, such as \
                         {\"any\": [{\"text\": \"Thank you\"}, {\"text\": \"is confirmed\"}, {\"route\": \"/orders/:id\"}]}."
                    .to_owned(),
            };
        }
        Some(ErrorCode::ExpectationAlreadyTrue) => {
            "Check that this was not done already. If not, send the step again with an expectation that is false now."
        }
        Some(ErrorCode::StaleElement | ErrorCode::UnexpectedNavigation) => {
            "Decide again from the fresh observation, and use its refs."
        }
        Some(ErrorCode::ElementObscured) => {
            "Deal with what covers it, by a dismiss step or its own controls, then send the step again."
        }
        Some(ErrorCode::NotFound | ErrorCode::ElementUnusable) => {
            "Observe the page, and choose a target from what it shows."
        }
        Some(ErrorCode::SearchBoundReached) => "More may load. Search again to go further.",
        Some(ErrorCode::AmbiguousTarget) => {
            "Observe the page, and name the one element by its ref."
        }
        Some(ErrorCode::StalePage) => "Reload the page, check its summary, then submit.",
        Some(ErrorCode::ValueRejected) => {
            "Do not submit. Observe what the field holds, and fill it with a value that it takes."
        }
        Some(ErrorCode::DialogOpen) => "Answer the dialog with a dialog step.",
        Some(ErrorCode::ApprovalDenied | ErrorCode::NotAllowed) => {
            "Do not try again or look for another way. Tell the user."
        }
        Some(ErrorCode::ApprovalExpired) => {
            "Tell the user that an approval is needed before sending the step again."
        }
        Some(ErrorCode::ApprovalStale) => {
            "Check the fresh observation. If it is still what the user wants, send the step again for a new approval."
        }
        Some(ErrorCode::WriteWithdrawn) => {
            "Observe the page, then send the step again with an expectation."
        }
        Some(ErrorCode::Rejected) => {
            "The site refused it. Read its message, and change what it objects to before trying again."
        }
        Some(ErrorCode::PlanInterrupt) => {
            "That step was done, so do not repeat it. Observe the page, then send a new plan, or resume this run if the surprise is \
             harmless. For a login or a CAPTCHA, send a handoff step."
        }
        Some(ErrorCode::CheckFailed) => {
            "The page is not as the plan assumed. Observe it, then send a new plan for the steps that remain."
        }
        Some(ErrorCode::Stopped) => "Do not go on unless the user asks.",
        Some(ErrorCode::JournalFailed) => {
            "Tell the user that Holdpoint cannot write to its data directory."
        }
        _ if run.dialog.is_some() => "Answer the dialog with a dialog step.",
        _ if run.input_dispatched == Some(true) => {
            return format!(
                "The step reached the page. Observe it before anything else.{go_back_advice}"
            );
        }
        _ => "Observe the page and decide from what it shows.",
    };
    advice.to_owned()
}
