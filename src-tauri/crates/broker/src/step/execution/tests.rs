use super::*;
use crate::test_support::{build_approval, build_intent};
use holdpoint_model::ErrorCode;

fn build_dispatched_step() -> StepExecution {
    let state = StepState::Dispatched {
        dispatched_at: 0,
        approval: Some(build_approval()),
    };
    StepExecution::new(build_intent(), StepRisk::Irreversible, state)
}

fn build_finished_step(result: Result<Phase, ErrorReport>) -> StepExecution {
    let mut step = build_dispatched_step();
    step.finish(result, &mut RequestTable::default(), 0);
    step
}

#[test]
fn approval_covers_no_request_before_the_dispatch() {
    let state = StepState::Ready(Some(build_approval()));
    let step = StepExecution::new(build_intent(), StepRisk::Irreversible, state);
    assert!(step.find_usable_approval(ApprovalUse::Request, 0).is_none());
}

#[test]
fn approval_covers_one_request() {
    let mut step = build_dispatched_step();
    assert!(step.consume_approval(ApprovalUse::Request, 0).is_some());
    assert!(step.consume_approval(ApprovalUse::Request, 0).is_none());
}

#[test]
fn approval_of_a_failed_step_covers_a_confirmation_but_no_request() {
    let step = build_finished_step(Err(ErrorCode::ExpectationNotMet.with_reason("")));
    assert!(
        step.find_usable_approval(ApprovalUse::Confirmation, 1)
            .is_some()
    );
    assert!(step.find_usable_approval(ApprovalUse::Request, 1).is_none());
}

#[test]
fn unused_approval_expires() {
    let step = build_finished_step(Ok(Phase::Verified));
    assert_eq!(
        step.get_late_request_deadline(1),
        Some(APPROVAL_CARRYOVER_MS)
    );
    assert_eq!(step.get_late_request_deadline(APPROVAL_CARRYOVER_MS), None);
}

#[test]
fn unknown_step_keeps_no_approval() {
    let step = build_finished_step(Err(ErrorCode::OutcomeUnknown.with_reason("")));
    assert!(step.state().approval().is_none());
}
