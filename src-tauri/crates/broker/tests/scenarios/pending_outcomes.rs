//! `docs/guarantees.md`: "A pending outcome" and "Crashes".

use crate::{fixtures::*, harness::*};
use holdpoint_broker::{StepAction, StepSignal};
use holdpoint_model::*;

#[test]
fn pending_outcome_blocks_input_in_its_tab() {
    let mut harness = BrokerHarness::new();
    harness.create_pending_outcome();
    let result = harness.begin_click(&build_button("Show details", &[]));
    assert_eq!(result.unwrap_err(), ErrorCode::OutcomePending);
}

#[test]
fn pending_outcome_blocks_gated_writes_and_scripts_of_other_sessions() {
    let mut harness = BrokerHarness::new();
    harness.create_pending_outcome();
    harness.open_session("second");
    let state = harness.route_request(build_transfer("Poplar Ceramics", "25.00"));
    assert_eq!(state, RequestState::Aborted);
    let intent = harness.build_intent(StepAction::Script("submit()".to_owned()));
    let result = harness.begin_step(intent);
    assert_eq!(result.unwrap_err(), ErrorCode::OutcomePending);
}

#[test]
fn pending_outcome_allows_reads() {
    let mut harness = BrokerHarness::new();
    harness.create_pending_outcome();
    let state = harness.route_request(build_get("/rates", RequestType::Script));
    assert_eq!(state, RequestState::Sent);
}

#[test]
fn verification_needs_the_response_and_the_expectation() {
    let mut harness = BrokerHarness::new();
    let (request_id, outcome_id) = harness.create_pending_outcome();
    harness.broker.handle_expectation_met(&outcome_id);
    assert!(harness.broker.verify_outcome(&outcome_id).is_err());
    harness.respond(request_id, 200);
    assert_eq!(harness.broker.verify_outcome(&outcome_id), Ok(()));
}

#[test]
fn verification_is_impossible_once_the_tab_is_closed() {
    let mut harness = BrokerHarness::new();
    let (_, outcome_id) = harness.create_pending_outcome();
    let error = ErrorCode::Stopped.with_reason("The tab was closed.");
    harness
        .broker
        .handle_tab_closed(&harness.session, &harness.tab, &error);
    assert!(!harness.broker.can_still_verify(&outcome_id));
}

#[test]
fn confirmation_after_an_input_in_another_tab_does_not_verify() {
    let mut harness = BrokerHarness::new();
    let (request_id, outcome_id) = harness.create_pending_outcome();
    harness.respond(request_id, 200);
    harness.advance_time(1);
    harness.tab = "other".into();
    harness.click(&build_button("Show details", &[]));
    harness.broker.handle_expectation_met(&outcome_id);
    assert!(harness.broker.verify_outcome(&outcome_id).is_err());
}

#[test]
fn manual_resolution_is_not_recorded_as_verified() {
    let mut harness = BrokerHarness::new();
    let (_, outcome_id) = harness.create_pending_outcome();
    let resolution = ManualResolution {
        result: Settled::Happened,
        note: "It is on the statement.".to_owned(),
    };
    let result = harness
        .broker
        .resolve_outcome(&outcome_id, resolution, Default::default());
    assert_eq!(result, Ok(()));
    harness.apply_effects();
    let state = harness.journal.outcomes[&outcome_id].state;
    assert_eq!(state, OutcomeState::SettledHappened);
}

#[test]
fn unacknowledged_harmless_write_blocks_only_its_own_repeat() {
    let mut harness = BrokerHarness::new();
    let button = build_button("Add to basket", &[]);
    harness.click(&button);
    harness.pause_request(build_basket_edit());
    let result = harness.finish_step(StepSignal::TimedOut);
    assert_eq!(result, Err(ErrorCode::OutcomeUnknown));
    assert_eq!(harness.list_pending_outcomes(), []);
    let repeat = harness.begin_click(&button);
    assert_eq!(repeat.unwrap_err(), ErrorCode::OutcomePending);
    harness.click(&build_button("Show details", &[]));
}

#[test]
fn restart_makes_a_dispatched_submit_pending() {
    let mut harness = BrokerHarness::new();
    let id = harness.send_transfer();
    harness.restart();
    assert_eq!(harness.list_pending_outcomes()[0].requests[0].write.id, id);
}

#[test]
fn browser_exit_makes_an_unverified_submit_pending() {
    let mut harness = BrokerHarness::new();
    harness.send_transfer();
    let error = ErrorCode::BrowserFailed.with_reason("The browser ended.");
    harness.broker.close_session(&harness.session, &error);
    harness.broker.remove_session(&harness.session);
    assert_eq!(harness.list_pending_outcomes().len(), 1);
}

#[test]
fn tab_crash_fails_a_step_that_sent_nothing() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_send_button(PAYEE, "10.00"));
    let error = ErrorCode::BrowserFailed.with_reason("The tab crashed.");
    let result = harness.finish_step(StepSignal::Failed(error));
    assert_eq!(result, Err(ErrorCode::BrowserFailed));
}

#[test]
fn tab_crash_after_a_submit_is_unknown() {
    let mut harness = BrokerHarness::new();
    harness.send_transfer();
    let error = ErrorCode::BrowserFailed.with_reason("The tab crashed.");
    let result = harness.finish_step(StepSignal::Failed(error));
    assert_eq!(result, Err(ErrorCode::OutcomeUnknown));
}

#[test]
fn journal_failure_dispatches_no_input() {
    let mut harness = BrokerHarness::new();
    harness.journal_mode = JournalMode::Failing;
    let button = build_send_button(PAYEE, "10.00");
    let result = get_step_result(harness.approve_click(&button, &button));
    assert_eq!(result, Err(ErrorCode::JournalFailed));
}

#[test]
fn journal_failure_aborts_an_approved_request() {
    let mut harness = BrokerHarness::new();
    let id = harness.pause_request(build_transfer(PAYEE, "10.00"));
    harness.journal_mode = JournalMode::Failing;
    harness.decide(Decision::Approve, None).unwrap();
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}
