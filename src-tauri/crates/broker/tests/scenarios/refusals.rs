//! `docs/transactions.md`: "Refusals".

use crate::{fixtures::*, harness::*, stages::*};
use holdpoint_broker::{StepProgress, StepSignal};
use holdpoint_gate as gate;
use holdpoint_model::*;

const CLOSED_PERIOD: &str =
    r#"{"error":{"code":"validation_failed","message":"Date is in a closed period"}}"#;

fn refuse_transfer(status: u16, body: &str) -> (BrokerHarness, ErrorReport) {
    let mut harness = BrokerHarness::new();
    let id = harness.send_transfer();
    harness.respond_with_body(id, status, body);
    let StepProgress::Ended(ended) = harness.advance_step(StepSignal::TimedOut) else {
        panic!("the step has not ended");
    };
    (harness, ended.result.unwrap_err())
}

#[test]
fn validation_error_is_rejected_with_the_words_of_the_server() {
    for (status, body) in [
        (422, CLOSED_PERIOD),
        (400, r#"{"date":["Date is in a closed period"]}"#),
        (
            400,
            r#"{"title":"Date is in a closed period","status":400}"#,
        ),
        (402, "Date is in a closed period"),
        (
            422,
            r#"<h1>Transfer</h1><div class="alert alert-danger"><b>Date</b> is in a closed period</div>"#,
        ),
    ] {
        let (harness, error) = refuse_transfer(status, body);
        assert_eq!(error.code, ErrorCode::Rejected, "{body}");
        assert!(
            error.reason.contains("Date is in a closed period"),
            "{}",
            error.reason
        );
        assert!(harness.list_pending_outcomes().is_empty());
    }
}

#[test]
fn probable_refusal_stays_unknown_with_the_words_of_the_server() {
    for (status, body, expected) in [
        (200, CLOSED_PERIOD, "closed period"),
        (409, CLOSED_PERIOD, "closed period"),
        (
            422,
            r#"{"error":"This invoice is already paid"}"#,
            "already paid",
        ),
        (
            400,
            r#"{"code":"duplicate_request","message":"Not accepted"}"#,
            "Not accepted",
        ),
        (400, r#"{"error":"The bank timed out"}"#, "timed out"),
        (
            422,
            r#"{"error":"Your card has been charged, but the order is invalid"}"#,
            "has been charged",
        ),
        (
            400,
            r#"{"error":"The payment was captured and the address is invalid"}"#,
            "was captured",
        ),
    ] {
        let (harness, error) = refuse_transfer(status, body);
        assert_eq!(error.code, ErrorCode::OutcomeUnknown, "{body}");
        assert!(error.reason.contains(expected), "{}", error.reason);
        let outcome = harness.list_pending_outcomes().remove(0);
        assert!(outcome.refusal.unwrap().contains(expected) && !outcome.verifiable);
    }
}

#[test]
fn status_with_no_words_or_a_server_error_is_no_refusal() {
    for (status, body) in [
        (422, "{}"),
        (400, "<h1>Bad Request</h1>"),
        (500, CLOSED_PERIOD),
    ] {
        let (harness, error) = refuse_transfer(status, body);
        assert_eq!(error.code, ErrorCode::OutcomeUnknown, "{body}");
        assert_eq!(harness.list_pending_outcomes()[0].refusal, None);
    }
}

#[test]
fn refusal_of_a_later_stage_is_certain_only_if_nothing_was_charged() {
    for (first, expected) in [
        (
            (
                "/v1/tokens",
                "card[number]=4111111111111111",
                r#"{"id":"tok_3003cc"}"#,
            ),
            ErrorCode::Rejected,
        ),
        (
            ("/payments", "{}", r#"{"token":"tok_3003cc"}"#),
            ErrorCode::OutcomeUnknown,
        ),
    ] {
        let mut harness = start_payment(&[first]);
        let id = harness.pause_request(build_request(
            "/payments/confirm",
            r#"{"token":"tok_3003cc"}"#,
        ));
        harness.respond_with_body(id, 402, CLOSED_PERIOD);
        assert_eq!(harness.finish_step(StepSignal::TimedOut), Err(expected));
    }
}

#[test]
fn refused_step_with_no_expectation_is_not_completed() {
    for (status, expected) in [(422, ErrorCode::Rejected), (200, ErrorCode::OutcomeUnknown)] {
        let mut harness = BrokerHarness::new();
        let mut intent = harness.build_click_intent(&build_button("Continue", &[]));
        intent.expectation = None;
        harness.begin_step(intent).unwrap();
        let id = harness.pause_request(build_opaque_write());
        harness.decide(Decision::Approve, None).unwrap();
        harness.respond_with_body(id, status, CLOSED_PERIOD);
        assert_eq!(harness.finish_step(StepSignal::PageIdle), Err(expected));
    }
}

#[test]
fn page_that_says_declined_is_neither_completed_nor_verified() {
    let mut harness = start_payment(&[("/payments", "{}", "{}")]);
    let id = harness
        .broker
        .find_submitted_outcome(&harness.session)
        .unwrap();
    harness
        .broker
        .handle_page_refusal(&id, "Your card was declined".to_owned());
    let result = harness.finish_step(StepSignal::ExpectationMet);
    assert_eq!(result, Err(ErrorCode::OutcomeUnknown));
    harness.broker.handle_expectation_met(&id);
    assert!(harness.broker.verify_outcome(&id).is_err());
}

#[test]
fn only_a_new_statement_about_this_payment_is_a_refusal() {
    let shown = build_button("Pay now", &["Your card was declined on Monday"]);
    let is_refusal = |shown: &InputContext, line: &str| {
        let lines = gate::list_new_lines(Some(shown), vec![line.to_owned()]);
        gate::find_page_refusal(Some(shown), &lines).is_some()
    };
    for line in [
        "Payment declined",
        "Declined",
        "Your card was declined. No money was taken.",
        "Request declined",
        "Zahlung abgelehnt",
    ] {
        assert!(is_refusal(&shown, line), "{line}");
    }
    for line in [
        "Your card was declined on Monday",
        "If your payment is declined, we will write to you.",
        "Failed payments",
    ] {
        assert!(!is_refusal(&shown, line), "{line}");
    }
    assert!(!is_refusal(
        &build_button("Save", &[]),
        "Invitation declined"
    ));
    assert!(!is_refusal(
        &build_button("Reject", &[]),
        "Payment rejected"
    ));
}

#[test]
fn only_the_message_of_a_probable_refusal_may_be_closed() {
    let build_dialog_button = |label| {
        let mut button = build_button(label, &["Date is in a closed period"]);
        button.control.in_dialog = true;
        button
    };
    let (mut harness, _) = refuse_transfer(200, CLOSED_PERIOD);
    let retry = harness.begin_click(&build_dialog_button("Try again"));
    assert_eq!(retry.unwrap_err(), ErrorCode::OutcomePending);
    harness.click(&build_dialog_button("OK"));
    assert_eq!(
        harness.route_request(build_opaque_write()),
        RequestState::Aborted
    );

    let (mut harness, _) = refuse_transfer(503, "");
    let close = harness.begin_click(&build_dialog_button("Close"));
    assert_eq!(close.unwrap_err(), ErrorCode::OutcomePending);
}

#[test]
fn refusal_and_note_survive_a_restart() {
    let (mut harness, _) = refuse_transfer(200, CLOSED_PERIOD);
    let id = harness.list_pending_outcomes().remove(0).id;
    assert!(
        harness
            .broker
            .attach_agent_note(&id, " ".to_owned())
            .is_err()
    );
    let note = "The statement lists no such transfer.";
    harness
        .broker
        .attach_agent_note(&id, note.to_owned())
        .unwrap();
    harness.apply_effects();
    harness.restart();
    let outcome = harness.list_pending_outcomes().remove(0);
    assert_eq!(outcome.agent_note.as_deref(), Some(note));
    assert_eq!(
        outcome.refusal.as_deref(),
        Some("Date is in a closed period")
    );
}

#[test]
fn page_error_after_an_indefinite_response_is_no_refusal() {
    let (mut harness, _) = refuse_transfer(502, "");
    let id = harness.list_pending_outcomes().remove(0).id;
    harness
        .broker
        .handle_page_refusal(&id, "Payment failed".to_owned());
    assert_eq!(harness.list_pending_outcomes()[0].refusal, None);
}

#[test]
fn cause_or_advice_after_a_decline_does_not_hide_it() {
    for (line, expected) in [
        ("Payment declined: no funds available", true),
        (
            "Your card was declined, call your bank if this persists",
            true,
        ),
        ("Transaction failed - no money was taken", true),
        ("Payment attempts failed: 0", false),
        ("If your card is declined, try another one", false),
    ] {
        let refusal = gate::find_page_refusal(Some(&build_pay_button()), &[line.to_owned()]);
        assert_eq!(refusal.is_some(), expected, "{line}");
    }
}
