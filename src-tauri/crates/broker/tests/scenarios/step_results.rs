//! `docs/guarantees.md`: the promises, and "How a step ends".

use crate::{fixtures::*, harness::*};
use holdpoint_broker::{StepProgress, StepSignal};
use holdpoint_model::*;

#[test]
fn gated_write_is_held_until_approved() {
    let mut harness = BrokerHarness::new();
    let id = harness.pause_request(build_transfer(PAYEE, "10.00"));
    assert_eq!(harness.get_request_state(id), RequestState::Held);
    harness.decide(Decision::Approve, None).unwrap();
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
}

#[test]
fn approved_write_is_held_until_its_outcome_is_durable() {
    let mut harness = BrokerHarness::new();
    let id = harness.pause_request(build_transfer(PAYEE, "10.00"));
    harness.journal_mode = JournalMode::Stalled;
    harness.decide(Decision::Approve, None).unwrap();
    assert_eq!(harness.get_request_state(id), RequestState::Held);
    harness.resume_journal();
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
}

#[test]
fn test_origin_waives_the_card_but_not_the_outcome_or_the_receipt() {
    let mut harness = BrokerHarness::new();
    harness.update_policy(|policy| policy.test_origins.push(ORIGIN.into()));
    let state = harness.route_request(build_transfer(PAYEE, "10.00"));
    assert_eq!(state, RequestState::Sent);
    assert_eq!(harness.journal.outcomes.len(), 1);
    let record = harness.journal.approval_records.values().next().unwrap();
    assert_eq!(record.decider, Some(DecisionSource::TestOrigin));
}

#[test]
fn denied_input_fails_with_the_cause() {
    let mut harness = BrokerHarness::new();
    let button = build_send_button(PAYEE, "10.00");
    harness.begin_click(&button).unwrap();
    harness.decide(Decision::Deny, None).unwrap();
    let result = harness.finish_step(StepSignal::Poll);
    assert_eq!(result, Err(ErrorCode::ApprovalDenied));
}

#[test]
fn met_expectation_with_a_successful_response_is_verified() {
    let mut harness = BrokerHarness::new();
    let id = harness.send_transfer();
    harness.respond(id, 200);
    let result = harness.finish_step(StepSignal::ExpectationMet);
    assert_eq!(result, Ok(Phase::Verified));
}

#[test]
fn answered_write_with_no_expectation_stays_dispatched() {
    let mut harness = BrokerHarness::new();
    let mut intent = harness.build_click_intent(&build_button("Apply", &[]));
    intent.expectation = None;
    harness.begin_step(intent).unwrap();
    let id = harness.pause_request(build_opaque_write());
    harness.decide(Decision::Approve, None).unwrap();
    harness.respond(id, 404);
    let result = harness.finish_step(StepSignal::PageIdle);
    assert_eq!(result, Ok(Phase::Dispatched));
}

#[test]
fn declared_rejection_after_a_definite_response_is_rejected() {
    let mut harness = BrokerHarness::new();
    let id = harness.send_transfer();
    harness.respond(id, 402);
    let result = harness.finish_step(StepSignal::Rejected);
    assert_eq!(result, Err(ErrorCode::Rejected));
}

#[test]
fn timeout_after_only_answered_harmless_writes_is_a_failure() {
    let mut harness = BrokerHarness::new();
    harness.click(&build_button("Add to basket", &[]));
    let id = harness.pause_request(build_basket_edit());
    harness.respond(id, 200);
    let result = harness.finish_step(StepSignal::TimedOut);
    assert_eq!(result, Err(ErrorCode::ExpectationNotMet));
}

#[test]
fn indefinite_response_is_unknown_whatever_the_page_shows() {
    for status in [408, 503] {
        let mut harness = BrokerHarness::new();
        let id = harness.send_transfer();
        harness.respond(id, status);
        let result = harness.finish_step(StepSignal::ExpectationMet);
        assert_eq!(result, Err(ErrorCode::OutcomeUnknown));
    }
}

#[test]
fn met_expectation_waits_for_the_response() {
    let mut harness = BrokerHarness::new();
    harness.send_transfer();
    let progress = harness.advance_step(StepSignal::ExpectationMet);
    assert!(matches!(progress, StepProgress::Wait(None)));
}

#[test]
fn any_request_after_an_approved_click_counts_as_a_write() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_send_button(PAYEE, "10.00"));
    harness.pause_request(build_get("/logo.png", RequestType::Resource));
    let result = harness.finish_step(StepSignal::TimedOut);
    assert_eq!(result, Err(ErrorCode::OutcomeUnknown));
}

#[test]
fn verified_expectation_is_remembered_unless_it_holds_a_secret_of_its_session() {
    for (text, is_remembered) in [("Welcome", true), ("Welcome hunter2-secret", false)] {
        let mut harness = BrokerHarness::new();
        harness.redactor.learn_value("hunter2-secret");
        let button = build_send_button(PAYEE, "10.00");
        let mut intent = harness.build_click_intent(&button);
        intent.expectation = Some(Expectation::Text(text.to_owned()));
        harness.begin_step(intent).unwrap();
        harness.decide(Decision::Approve, None).unwrap();
        harness.recheck_page(&button);
        let id = harness.pause_request(build_transfer(PAYEE, "10.00"));
        harness.respond(id, 200);
        harness.finish_step(StepSignal::ExpectationMet).unwrap();
        let remembered = harness.broker.find_previous_expectation(&button);
        assert_eq!(remembered.is_some(), is_remembered);
    }
}
