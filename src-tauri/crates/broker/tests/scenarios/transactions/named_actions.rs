//! A control that names several actions, and the requests after a refund or a cancellation.

use crate::{fixtures::*, harness::*, stages::*};
use holdpoint_model::*;

const TITLE: &str = "Refund & cancel order";
const LABEL: &str = "Refund 18.00 EUR";
const LINES: &str = r#""lines":[{"orderLineId":"4","quantity":1}]"#;
const ORDER: &str = r#"{"data":{"cancelOrder":{"id":"2","total":6500,"lines":[{"id":"3"},{"id":"4"}],"payments":[{"id":"6","amount":8300}]}}}"#;

fn build_dialog_button(title: &str, label: &str) -> InputContext {
    let mut context = build_button(label, &[title, label]);
    context.control.in_dialog = true;
    context.context = format!("{title}\nCancel {label}");
    context
}

fn build_mutation(field: &str, input: &str) -> String {
    format!(
        r#"{{"variables":{{"input":{{{input}}}}},"query":"mutation($input: I!) {{ {field}(input: $input) {{ id }} }}"}}"#
    )
}

fn build_cancellation() -> String {
    build_mutation("cancelOrder", &format!(r#"{LINES},"orderId":"2""#))
}

fn build_refund() -> String {
    let input = format!(r#"{LINES},"paymentId":"6","amount":1800,"shipping":0,"adjustment":0"#);
    build_mutation("refundOrder", &input)
}

fn approve_click(title: &str, label: &str) -> BrokerHarness {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_dialog_button(title, label));
    harness
}

fn start_cancellation() -> BrokerHarness {
    let mut harness = approve_click(TITLE, LABEL);
    harness.send_stages(&[("/api", &build_cancellation(), ORDER)]);
    harness
}

#[test]
fn each_named_action_is_sent_once_under_one_approval() {
    let mut harness = start_cancellation();
    harness.send_stages(&[("/api", &build_refund(), "{}")]);
    let second_refund = build_refund().replace(r#""shipping""#, r#""reason":"Late","shipping""#);
    harness.assert_own_card("/api", &second_refund);
}

#[test]
fn label_may_name_the_actions_in_any_order() {
    let refund = ("/orders/7/refunds", r#"{"amount":"18.00"}"#, "{}");
    let cancellation = ("/orders/7/cancel", "{}", "{}");
    for stages in [[refund, cancellation], [cancellation, refund]] {
        approve_click("Order 7", "Cancel order and refund 18.00 EUR").send_stages(&stages);
    }
}

#[test]
fn request_that_differs_from_the_card_or_the_record_gets_a_card() {
    let changes = [
        (r#""amount":1800"#, r#""amount":8300"#),
        (r#""amount":1800,"#, ""),
        (r#""adjustment":0"#, r#""adjustment":500"#),
        (r#""paymentId":"6""#, r#""paymentId":"9""#),
        (r#""orderLineId":"4""#, r#""orderLineId":"3""#),
        (r#""quantity":1"#, r#""quantity":2"#),
        (r#""shipping":0"#, r#""orderId":"5""#),
        (r#""shipping":0"#, r#""recipient":"Birch Supply""#),
        (LINES, r#""reason":"Late""#),
        ("refundOrder", "refundSubscription"),
        ("refundOrder", "settlePayment"),
    ];
    for (from, to) in changes {
        start_cancellation().assert_own_card("/api", &build_refund().replace(from, to));
    }
    start_cancellation().assert_own_card("https://other.example/api", &build_refund());
    start_cancellation().assert_own_card("/api", &build_cancellation().replace('4', "3"));
}

#[test]
fn deletion_that_the_card_did_not_name_gets_a_card() {
    for title in ["Refund order", "Refund or cancel order"] {
        approve_click(title, LABEL).assert_own_card("/api", &build_cancellation());
    }
    approve_click(TITLE, "Pay 18.00 EUR").assert_own_card("/api", &build_cancellation());
    approve_click(TITLE, LABEL).assert_own_card("/accounts/7/cancel", "{}");
}

#[test]
fn next_action_does_not_follow_a_failure_or_a_missing_response() {
    for status in [Some(422), None] {
        let mut harness = approve_click(TITLE, LABEL);
        let id = harness.pause_request(build_request("/orders/7/cancel", "{}"));
        assert_eq!(harness.get_request_state(id), RequestState::Sent);
        if let Some(status) = status {
            harness.respond_with_body(id, status, r#"{"error":"It has shipped"}"#);
        }
        harness.assert_not_sent("/orders/7/refunds", r#"{"amount":"18.00"}"#);
    }
}

#[test]
fn card_of_one_request_does_not_cover_the_next_action() {
    let mut harness = approve_click(TITLE, LABEL);
    harness.approve_stage(("/orders/7/refunds", r#"{"amount":"25.00"}"#, "{}"));
    harness.assert_own_card("/orders/7/cancel", "{}");
}

#[test]
fn payment_does_not_follow_an_action_that_may_have_paid() {
    let mut harness = approve_click("Invoice 7", "Approve and pay 18.00 EUR");
    harness.send_stages(&[("/invoices/7/approve", "{}", "{}")]);
    harness.assert_own_card("/invoices/7/pay", r#"{"amount":"18.00"}"#);
}

#[test]
fn charge_is_no_stage_of_a_refund_or_a_cancellation() {
    let refund = build_mutation("refundOrder", r#""orderId":"2","amount":1800"#);
    for first in [refund, build_cancellation()] {
        for field in ["addPaymentToOrder", "capturePayment", "refundPayment"] {
            let mut harness = approve_click(TITLE, LABEL);
            harness.send_stages(&[("/api", &first, "{}")]);
            let next = build_mutation(field, r#""orderId":"2","amount":1800"#);
            harness.assert_own_card("/api", &next);
        }
    }
}
