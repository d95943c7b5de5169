//! `docs/guarantees.md`: "Approvals that wait" and "Stopping".

use crate::{fixtures::*, harness::*};
use holdpoint_broker::{StepProgress, StepSignal};
use holdpoint_model::*;

fn build_second_button() -> InputContext {
    build_send_button("Poplar Ceramics", "25.00")
}

/// Returns the request in flight in session `first`. The selected session's approval waits for it.
fn queue_second_approval(harness: &mut BrokerHarness) -> RequestId {
    let in_flight_id = harness.send_transfer();
    harness.open_session("second");
    let progress = harness.approve_click(&build_second_button(), &build_second_button());
    assert!(matches!(progress, StepProgress::Queued), "{progress:?}");
    in_flight_id
}

fn finish_first_step(harness: &mut BrokerHarness, in_flight_id: RequestId, status: u16) {
    harness.select_session("first");
    harness.respond(in_flight_id, status);
    harness.advance_step(StepSignal::ExpectationMet);
    harness.select_session("second");
}

#[test]
fn queued_input_is_rechecked_and_dispatched_after_a_known_result() {
    let mut harness = BrokerHarness::new();
    let in_flight_id = queue_second_approval(&mut harness);
    finish_first_step(&mut harness, in_flight_id, 200);
    let progress = harness.advance_step(StepSignal::Poll);
    assert!(matches!(progress, StepProgress::Recheck), "{progress:?}");
    assert_dispatched(harness.recheck_page(&build_second_button()));
}

#[test]
fn queued_request_is_sent_after_a_known_result() {
    let mut harness = BrokerHarness::new();
    let in_flight_id = harness.send_transfer();
    harness.open_session("second");
    let queued_id = harness.pause_request(build_transfer("Poplar Ceramics", "25.00"));
    harness.decide(Decision::Approve, None).unwrap();
    assert_eq!(harness.get_request_state(queued_id), RequestState::Held);
    finish_first_step(&mut harness, in_flight_id, 200);
    assert_eq!(harness.get_request_state(queued_id), RequestState::Sent);
}

#[test]
fn queued_approval_is_void_after_an_unknown_result() {
    let mut harness = BrokerHarness::new();
    let in_flight_id = queue_second_approval(&mut harness);
    finish_first_step(&mut harness, in_flight_id, 503);
    let result = harness.finish_step(StepSignal::Poll);
    assert_eq!(result, Err(ErrorCode::OutcomePending));
}

#[test]
fn duplicate_of_the_submit_in_flight_is_void_at_once() {
    let mut harness = BrokerHarness::new();
    harness.send_transfer();
    harness.open_session("second");
    let button = build_send_button(PAYEE, "10.00");
    harness.begin_click(&button).unwrap();
    let result = harness.decide(Decision::Approve, None);
    assert_eq!(result, Err(ErrorCode::OutcomePending));
}

#[test]
fn queued_approval_expires() {
    let mut harness = BrokerHarness::new();
    queue_second_approval(&mut harness);
    harness.advance_time(Policy::default().approval_request_expiry_ms);
    let result = harness.finish_step(StepSignal::Poll);
    assert_eq!(result, Err(ErrorCode::ApprovalExpired));
}

#[test]
fn stop_revokes_a_queued_approval() {
    let mut harness = BrokerHarness::new();
    queue_second_approval(&mut harness);
    harness.stop_session();
    let result = harness.finish_step(StepSignal::Poll);
    assert_eq!(result, Err(ErrorCode::Stopped));
}

#[test]
fn stop_closes_cards_and_aborts_their_requests() {
    let mut harness = BrokerHarness::new();
    let id = harness.pause_request(build_transfer(PAYEE, "10.00"));
    harness.stop_session();
    assert_eq!(harness.list_approval_requests(), []);
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}

#[test]
fn stop_revokes_the_approval_of_a_dispatched_input() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_send_button(PAYEE, "10.00"));
    harness.stop_session();
    let state = harness.route_request(build_transfer(PAYEE, "10.00"));
    assert_eq!(state, RequestState::Held);
}

#[test]
fn stop_aborts_a_request_whose_commit_is_in_progress() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_send_button(PAYEE, "10.00"));
    harness.journal_mode = JournalMode::Stalled;
    let id = harness.pause_request(build_transfer(PAYEE, "10.00"));
    harness.stop_session();
    harness.resume_journal();
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}
