//! `docs/transactions.md`: "Wizards and dialogs" and "Bulk actions".

use crate::{fixtures::*, harness::*, stages::*};
use holdpoint_broker::StepSignal;
use holdpoint_model::*;

const FIRST_FORM: &str = r#"{"id":3,"result":{"view":{"state":"start"}}}"#;

fn format_call(method: &str, arguments: &str) -> String {
    format!(r#"{{"id":1,"method":"{method}","params":[{arguments}]}}"#)
}

fn format_payment(session_id: u32) -> String {
    let arguments = format!(r#"{session_id},{{"start":{{"amount":"40.00"}}}},"choice""#);
    format_call("wizard.invoice.pay.execute", &arguments)
}

fn build_dialog_button(label: &str, lines: &[&str]) -> InputContext {
    let mut button = build_button(label, lines);
    button.control.in_dialog = true;
    button
}

/// Requires that the three calls which open the wizard for `invoice_id` are sent.
#[track_caller]
fn open_wizard(harness: &mut BrokerHarness, invoice_id: u32, start_response: &str) {
    let session_id = invoice_id + 50;
    let context = format!(r#"{{"active_id":{invoice_id},"active_model":"invoice"}}"#);
    let start_arguments = format!(r#"{session_id},{{}},"start",{context}"#);
    harness.send_stages(&[
        (
            "/rpc",
            &format_call("model.invoice.pay", &format!("[{invoice_id}]")),
            r#"{"result":171}"#,
        ),
        (
            "/rpc",
            &format_call("wizard.invoice.pay.create", ""),
            &format!(r#"{{"id":2,"result":[{session_id},"start","end"]}}"#),
        ),
        (
            "/rpc",
            &format_call("wizard.invoice.pay.execute", &start_arguments),
            start_response,
        ),
    ]);
}

fn submit_wizard(harness: &mut BrokerHarness, invoice_id: u32) {
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.click(&build_dialog_button(
        "OK",
        &["Pay invoice", "Amount 40.00 EUR"],
    ));
    harness.approve_stage(("/rpc", &format_payment(invoice_id + 50), "{}"));
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
}

fn pay_first_invoice(start_response: &str) -> BrokerHarness {
    let mut harness = start_payment(&[]);
    open_wizard(&mut harness, 8, start_response);
    submit_wizard(&mut harness, 8);
    harness
}

#[test]
fn second_invoice_takes_one_approval() {
    let mut harness = pay_first_invoice(FIRST_FORM);
    assert_eq!(harness.journal.approval_records.len(), 2);
    let outcomes = harness.journal.outcomes.values();
    let payments = outcomes.filter(|outcome| outcome.details.amount.is_some());
    assert_eq!(payments.count(), 1);
    for invoice_id in [9, 10] {
        harness.click(&build_pay_button());
        open_wizard(&mut harness, invoice_id, FIRST_FORM);
        submit_wizard(&mut harness, invoice_id);
    }
    assert_eq!(harness.journal.approval_records.len(), 4);
}

#[test]
fn opening_call_brings_no_value_of_its_own() {
    let opener = format_call("model.invoice.pay", "[8]");
    let creation = format_call("wizard.invoice.pay.create", "");
    let stages = [
        ("/rpc", &*opener, "{}"),
        ("/rpc", &*creation, r#"{"result":[58,"start","end"]}"#),
    ];
    for body in [
        format_payment(58),
        format_call("wizard.invoice.pay.execute", r#"58,{},"choice""#),
        format_call("wizard.invoice.pay.execute", r#"8,{},"start""#),
        format_call("wizard.invoice.pay.execute", ""),
        format_call("wizard.party.erase.execute", r#"58,{},"start""#),
    ] {
        start_payment(&stages).assert_own_card("/rpc", &body);
    }
    start_payment(&stages[..1])
        .assert_own_card("/rpc", &format_call("wizard.party.erase.create", ""));
}

#[test]
fn wizard_is_discarded_once_after_its_step() {
    let cleanup = format_call("wizard.invoice.pay.delete", "58");
    let mut harness = pay_first_invoice(FIRST_FORM);
    harness.send_stages(&[("/rpc", &cleanup, "{}")]);
    harness.assert_not_sent("/rpc", &cleanup);
    for body in [
        format_call("model.invoice.delete", "58"),
        format_call("wizard.party.erase.delete", "58"),
        format_call("wizard.invoice.pay.delete", "59"),
    ] {
        pay_first_invoice(FIRST_FORM).assert_not_sent("/rpc", &body);
    }
}

#[test]
fn wizard_that_chooses_its_first_form_is_not_learned() {
    let mut harness = pay_first_invoice(r#"{"result":{"view":{"state":"writeoff"}}}"#);
    harness.assert_stops_before_click(&build_pay_button());
}

#[test]
fn payment_that_is_followed_by_a_dialog_is_not_learned() {
    let mut harness = start_payment(&[("/invoices/8/pay", "{}", "{}")]);
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.click(&build_dialog_button("OK", &["Receipt"]));
    harness.approve_stage(("/q/7", r#"{"k":1}"#, "{}"));
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.assert_stops_before_click(&build_pay_button());
}

#[test]
fn opener_that_sends_another_call_is_held_and_stops_from_then_on() {
    for (path, body) in [
        ("/invoices/9/pay", "{}".to_owned()),
        (
            "/rpc",
            format_call("model.invoice.pay", r#"[9],{"amount":"40.00"}"#),
        ),
        (
            "/rpc",
            format_call("model.invoice.pay", r#"[9],{"immediate":true}"#),
        ),
    ] {
        let mut harness = pay_first_invoice(FIRST_FORM);
        harness.click(&build_pay_button());
        harness.approve_stage((path, &body, "{}"));
        harness.finish_step(StepSignal::ExpectationMet).unwrap();
        harness.assert_stops_before_click(&build_pay_button());
    }
}

#[test]
fn control_that_sent_nothing_leaves_the_card_to_its_dialog() {
    let mut harness = start_payment(&[]);
    harness.advance_time(1_000);
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.click(&build_dialog_button("OK", &["To Aspen Timber, 35.00 EUR"]));
    harness.approve_stage(("/transfers", r#"{"amount":"35.00"}"#, "{}"));
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.click(&build_pay_button());
    harness.assert_own_card("/transfers", r#"{"amount":"40.00"}"#);
}

fn build_deletion(row_id: &str) -> String {
    format!("DELETE /files/{row_id}")
}

fn delete_rows(control: &InputContext, row_ids: &[&str]) -> BrokerHarness {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(control);
    for row_id in row_ids {
        let state = harness.route_request(build_request(&build_deletion(row_id), ""));
        assert_eq!(state, RequestState::Sent, "row {row_id}");
    }
    harness
}

#[test]
fn bulk_action_covers_the_stated_number_of_rows_once_each() {
    let control = build_dialog_button("Delete", &["Delete these 3 files?"]);
    delete_rows(&control, &["11", "12", "13"]).assert_own_card(&build_deletion("14"), "");
    delete_rows(&control, &["11", "12"]).assert_own_card(&build_deletion("12"), "");
    delete_rows(&control, &["11"]).assert_own_card("DELETE /folders/12", "");
}

#[test]
fn bulk_action_covers_only_the_ticked_rows() {
    let mut control = build_dialog_button("Delete", &["Delete these 3 files?"]);
    control.fields = Vec::from(["11", "12", "13"].map(|value| Field {
        kind: "checkbox".to_owned(),
        value: value.to_owned(),
        ..Field::default()
    }));
    delete_rows(&control, &["11", "13"]).assert_own_card(&build_deletion("14"), "");
}

#[test]
fn number_that_is_no_row_count_covers_one_row() {
    for question in ["Delete invoice 17?", "Delete the project with 12 files?"] {
        let control = build_dialog_button("Delete", &[question]);
        delete_rows(&control, &["11"]).assert_own_card(&build_deletion("12"), "");
    }
}

#[test]
fn count_of_items_covers_no_second_payment() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_button("Buy 2 items", &["Total 40.00 EUR"]));
    harness.send_stages(&[("/orders/11/pay", "{}", "{}")]);
    harness.assert_own_card("/orders/12/pay", "{}");
}
