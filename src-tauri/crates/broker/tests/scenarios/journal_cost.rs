//! What the broker writes to the journal, as the number of requests grows.

use crate::{fixtures::*, harness::*};
use holdpoint_broker::StepSignal;
use holdpoint_model::*;

fn click_without_expectation(harness: &mut BrokerHarness) {
    let mut intent = harness.build_click_intent(&build_button("Apply", &[]));
    intent.expectation = None;
    assert_dispatched(harness.begin_step(intent).unwrap());
}

fn archive_contact(harness: &mut BrokerHarness, index: usize) -> RequestId {
    let path = format!("/api/contacts/{}/archive", 1_000 + index);
    harness.pause_request(build_post(&path, "{}"))
}

fn archive_contacts(harness: &mut BrokerHarness, count: usize, interval_ms: Millis) {
    for index in 0..count {
        archive_contact(harness, index);
        harness.advance_time(interval_ms);
    }
}

fn list_card_sizes(harness: &BrokerHarness) -> Vec<usize> {
    let cards = harness.list_approval_requests();
    cards.iter().map(|card| card.requests.len()).collect()
}

fn measure_card_journal_bytes(request_count: usize, interval_ms: Millis) -> usize {
    let mut harness = BrokerHarness::new();
    click_without_expectation(&mut harness);
    archive_contacts(&mut harness, request_count, interval_ms);
    harness.advance_time(1_000);
    assert_eq!(list_card_sizes(&harness), [request_count]);
    harness.decide(Decision::Approve, None).unwrap();
    assert_eq!(harness.sent_ids.len(), request_count);
    for id in harness.sent_ids.clone() {
        harness.respond(id, 200);
        harness.advance_time(interval_ms);
    }
    let result = harness.finish_step(StepSignal::PageIdle);
    assert_eq!(result, Ok(Phase::Dispatched));
    let records = harness.journal.writes.values();
    let response_count = records.filter(|record| record.response.is_some()).count();
    assert_eq!(response_count, request_count);
    harness.journal.byte_count
}

#[test]
fn journal_bytes_are_linear_in_the_requests_of_one_card() {
    for interval_ms in [0, 300] {
        let small = measure_card_journal_bytes(100, interval_ms);
        let large = measure_card_journal_bytes(900, interval_ms);
        assert!(
            large < 10 * small,
            "100 requests wrote {small} bytes, and 900 wrote {large}"
        );
    }
}

#[test]
fn card_that_does_not_show_all_its_requests_cannot_be_approved() {
    let mut harness = BrokerHarness::new();
    click_without_expectation(&mut harness);
    archive_contacts(&mut harness, 20, 0);
    let result = harness.decide(Decision::Approve, None);
    assert_eq!(result, Err(ErrorCode::UnknownId));
    assert_eq!(harness.sent_ids, []);
    assert_eq!(list_card_sizes(&harness), [20]);
}

#[test]
fn background_writes_past_the_quota_are_counted_and_gated_writes_are_always_journalled() {
    let mut harness = BrokerHarness::new();
    let mut last_held_id = RequestId(0);
    for index in 0..1_000 {
        harness.pause_request(build_telemetry());
        last_held_id = harness.pause_request(build_opaque_write());
        assert_eq!(harness.sent_ids.len(), index + 1);
        harness.advance_time(1_000);
    }
    assert_eq!(harness.journal.writes.len(), 40);

    let result = harness.broker.promote_background_request(last_held_id);
    assert_eq!(result, Ok(()));
    harness.decide(Decision::Approve, None).unwrap();
    assert_eq!(harness.sent_ids.len(), 1_001);
    let disposition = harness.journal.writes[&last_held_id].disposition;
    assert_eq!(disposition, Disposition::Approved);

    harness.broker.remove_session(&harness.session);
    harness.apply_effects();
    let mut records = harness.journal.writes.values();
    assert!(records.any(|record| record.reason.contains("last of 1959 background writes")));
}

#[test]
fn background_writes_to_varying_endpoints_share_a_session_quota() {
    let mut harness = BrokerHarness::new();
    for length in 1..=500 {
        harness.pause_request(build_post(
            &format!("/{}/q", "x".repeat(length)),
            r#"{"k":1}"#,
        ));
    }
    assert_eq!(harness.journal.writes.len(), 200);
    let transfer_id = harness.pause_request(build_transfer(PAYEE, "10.00"));
    let disposition = harness.journal.writes[&transfer_id].disposition;
    assert_eq!(disposition, Disposition::Held);
}

/// Returns the harness after a click on a test origin has sent `request_count` submits.
fn send_waived_burst(request_count: usize, response_status: Option<u16>) -> BrokerHarness {
    let mut harness = BrokerHarness::new();
    harness.update_policy(|policy| policy.test_origins.push(ORIGIN.into()));
    click_without_expectation(&mut harness);
    for index in 0..request_count {
        let id = archive_contact(&mut harness, index);
        if let Some(status) = response_status {
            harness.respond(id, status);
        }
    }
    assert_eq!(harness.sent_ids.len(), request_count);
    harness
}

#[test]
fn journal_bytes_are_linear_in_the_waived_submits_of_one_step() {
    for response_status in [None, Some(200)] {
        let small = send_waived_burst(50, response_status).journal.byte_count;
        let large = send_waived_burst(450, response_status).journal.byte_count;
        assert!(
            large < 10 * small,
            "50 requests wrote {small} bytes, and 450 wrote {large}"
        );
    }
}

#[test]
fn each_waived_submit_of_a_large_outcome_has_a_receipt() {
    let harness = send_waived_burst(20, Some(200));
    assert_eq!(harness.journal.approval_records.len(), 20);
}

#[test]
fn waived_submit_of_a_large_outcome_is_held_until_it_is_durable() {
    let mut harness = send_waived_burst(20, None);
    harness.journal_mode = JournalMode::Stalled;
    let id = archive_contact(&mut harness, 20);
    assert_eq!(harness.get_request_state(id), RequestState::Held);
    harness.resume_journal();
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
}

#[test]
fn restart_keeps_every_waived_submit_of_a_large_outcome() {
    let mut harness = send_waived_burst(20, None);
    harness.restart();
    assert_eq!(harness.list_pending_outcomes()[0].requests.len(), 20);
}
