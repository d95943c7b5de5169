//! `docs/gate.md`: "What an approval covers".

use crate::{fixtures::*, harness::*};
use holdpoint_broker::{StepProgress, StepSignal};
use holdpoint_model::*;

fn build_checkout(label: &str, lines: &[&str]) -> InputContext {
    build_button(label, &[lines, &["Total 40.00 EUR"]].concat())
}

#[track_caller]
fn assert_input_approval_is_void(shown: &InputContext, current: &InputContext) {
    let result = get_step_result(BrokerHarness::new().approve_click(shown, current));
    assert_eq!(result, Err(ErrorCode::ApprovalStale));
}

/// Holds `raw` after a click on `shown`, and approves it while the page shows `current`.
fn approve_held_request(
    shown: &InputContext,
    raw: RawRequest,
    current: &InputContext,
) -> Result<(), ErrorCode> {
    let mut harness = BrokerHarness::new();
    harness.click(shown);
    harness.pause_request(raw);
    harness.decide(Decision::Approve, Some(current))
}

/// What happens to `raw` after an approved click to send 12.50 EUR.
fn route_after_approved_click(raw: RawRequest) -> RequestState {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_send_button(PAYEE, "12.50"));
    harness.route_request(raw)
}

/// Completes an approved click on `control` that sends nothing.
fn complete_click_without_request(harness: &mut BrokerHarness, control: &InputContext) {
    harness.click_with_approval(control);
    harness.advance_time(1_000);
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
}

fn build_confirmation(amount: &str) -> InputContext {
    let question = format!("Send {amount} EUR to {PAYEE}?");
    let mut confirmation = build_button("Confirm", &[&question]);
    confirmation.control.in_dialog = true;
    confirmation
}

#[test]
fn changed_amount_voids_the_approval() {
    let shown = build_send_button(PAYEE, "10.00");
    assert_input_approval_is_void(&shown, &build_send_button(PAYEE, "99.00"));
}

#[test]
fn changed_canvas_captioned_as_a_total_voids_the_approval() {
    let build_page = |digest| InputContext {
        graphics: vec![Graphic {
            id: "canvas".to_owned(),
            is_canvas: true,
            caption: "Total".to_owned(),
            digest,
            is_animated: false,
        }],
        ..build_button("Place order", &["1 lamp"])
    };
    assert_input_approval_is_void(&build_page(1), &build_page(2));
}

#[test]
fn changed_total_voids_the_approval_of_a_held_request() {
    let shown = build_checkout("Apply", &[]);
    let current = build_button("Apply", &["Total 90.00 EUR"]);
    let result = approve_held_request(&shown, build_opaque_write(), &current);
    assert_eq!(result, Err(ErrorCode::ApprovalStale));
}

#[test]
fn added_item_voids_the_approval_of_a_held_request() {
    let shown = build_checkout("Apply", &["1 x Lamp 40.00 EUR"]);
    let current = build_checkout("Apply", &["1 x Lamp 40.00 EUR", "1 x Warranty 9.00 EUR"]);
    let result = approve_held_request(&shown, build_opaque_write(), &current);
    assert_eq!(result, Err(ErrorCode::ApprovalStale));
}

#[test]
fn changed_relative_time_keeps_the_approval() {
    let shown = build_checkout("Place order", &["Updated 2 minutes ago"]);
    let current = build_checkout("Place order", &["Updated 3 minutes ago"]);
    assert_dispatched(BrokerHarness::new().approve_click(&shown, &current));
}

#[test]
fn request_with_another_amount_or_payee_is_held_again() {
    for (payee, amount) in [(PAYEE, "990.00"), ("Spruce Joinery", "12.50")] {
        let state = route_after_approved_click(build_transfer(payee, amount));
        assert_eq!(state, RequestState::Held);
    }
}

#[test]
fn request_in_minor_units_is_accepted() {
    let raw = build_post(
        "/transfers",
        r#"{"payee":"Linden Bakery","amount_cents":1250}"#,
    );
    assert_eq!(route_after_approved_click(raw), RequestState::Sent);
}

#[test]
fn binary_body_is_held_again_if_the_card_showed_an_amount() {
    let raw = RawRequest {
        headers: Vec::new(),
        body: vec![0, 159, 146, 150, 255, 1, 2, 3],
        ..build_post("/transfers", "")
    };
    assert_eq!(route_after_approved_click(raw), RequestState::Held);
}

#[test]
fn deletion_is_held_again_if_the_card_showed_a_payment() {
    let raw = RawRequest {
        method: "DELETE".to_owned(),
        ..build_post("/accounts/7", "")
    };
    assert_eq!(route_after_approved_click(raw), RequestState::Held);
}

#[test]
fn second_request_is_held_again() {
    let mut harness = BrokerHarness::new();
    let first_id = harness.send_transfer();
    harness.respond(first_id, 200);
    let state = harness.route_request(build_transfer(PAYEE, "10.00"));
    assert_eq!(state, RequestState::Held);
}

#[test]
fn later_stage_of_the_same_payment_is_sent() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_checkout("Pay now", &[]));
    let first_id = harness.pause_request(build_post("/payments", r#"{"amount":"40.00"}"#));
    harness.respond(first_id, 200);
    let state = harness.route_request(build_post("/payments/confirm", "{}"));
    assert_eq!(state, RequestState::Sent);
}

#[test]
fn approval_covers_the_confirmation_that_its_click_opened() {
    let mut harness = BrokerHarness::new();
    complete_click_without_request(&mut harness, &build_send_button(PAYEE, "10.00"));
    let progress = harness.begin_click(&build_confirmation("10.00")).unwrap();
    assert!(matches!(progress, StepProgress::Recheck), "{progress:?}");
}

#[test]
fn approval_does_not_cover_a_confirmation_of_another_amount() {
    let mut harness = BrokerHarness::new();
    complete_click_without_request(&mut harness, &build_send_button(PAYEE, "10.00"));
    harness.begin_click(&build_confirmation("99.00")).unwrap();
    assert_eq!(harness.list_approval_requests().len(), 1);
}

#[test]
fn approval_covers_a_late_request_for_a_minute() {
    for (delay_ms, expected) in [(59_999, RequestState::Sent), (60_000, RequestState::Held)] {
        let mut harness = BrokerHarness::new();
        complete_click_without_request(&mut harness, &build_send_button(PAYEE, "10.00"));
        harness.advance_time(delay_ms);
        let state = harness.route_request(build_transfer(PAYEE, "10.00"));
        assert_eq!(state, expected);
    }
}

#[test]
fn approval_does_not_cover_a_late_request_of_a_new_page() {
    let mut harness = BrokerHarness::new();
    complete_click_without_request(&mut harness, &build_send_button(PAYEE, "10.00"));
    harness.load_page(PAGE_URL);
    let state = harness.route_request(build_transfer(PAYEE, "10.00"));
    assert_eq!(state, RequestState::Held);
}
