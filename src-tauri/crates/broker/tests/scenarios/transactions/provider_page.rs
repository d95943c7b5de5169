//! A click on a provider's page pays the order that an approved click created.

use super::*;
use crate::{fixtures::*, harness::*, stages::*};
use holdpoint_broker::{ClassifiedIntent, StepProgress, StepSignal};
use holdpoint_model::*;

const WALLET_URL: &str = "https://wallet.example/checkout?token=8XK20011AB";
const APPROVAL: Stage = (
    "https://wallet.example/api/orders/8XK20011AB/approve",
    "{}",
    "{}",
);

fn build_wallet_button(label: &str, summary: &[&str]) -> InputContext {
    InputContext {
        url: WALLET_URL.to_owned(),
        frame_url: WALLET_URL.to_owned(),
        ..build_button(label, summary)
    }
}

fn build_confirm_button() -> InputContext {
    build_wallet_button("Complete purchase", &["Total 40.00 EUR"])
}

/// Verifies the step that sent `stages`, and selects the popup that it opened.
fn open_popup(mut harness: BrokerHarness) -> BrokerHarness {
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    let opener = std::mem::replace(&mut harness.tab, "popup".into());
    harness
        .broker
        .handle_tab_opened(&harness.session, harness.tab.clone(), Some(opener));
    harness.load_page(WALLET_URL);
    harness
}

fn begin_popup_click(harness: &mut BrokerHarness, control: &InputContext) -> StepProgress {
    let opener = harness
        .broker
        .find_order_opener(&harness.session, &harness.tab);
    let intent = ClassifiedIntent::new(harness.build_click_intent(control)).with_opener(opener);
    harness.broker.begin_step(&harness.session, intent).unwrap();
    harness.advance_step(StepSignal::Poll)
}

fn click_confirm_button() -> BrokerHarness {
    let mut harness = open_popup(start_payment(&[ORDER]));
    assert_dispatched(begin_popup_click(&mut harness, &build_confirm_button()));
    harness
}

#[track_caller]
fn assert_card_before_click(mut harness: BrokerHarness, control: &InputContext) {
    let progress = begin_popup_click(&mut harness, control);
    assert!(
        matches!(progress, StepProgress::ApprovalRequest(_)),
        "{progress:?}"
    );
}

#[test]
fn popup_and_opener_pay_the_order_in_a_new_outcome_with_its_card() {
    let mut harness = open_popup(start_payment(&[ORDER]));
    let order = harness.journal.outcomes.values().next().unwrap().clone();
    assert_dispatched(begin_popup_click(
        &mut harness,
        &build_wallet_button("Next", &[]),
    ));
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    assert_dispatched(begin_popup_click(&mut harness, &build_confirm_button()));
    harness.send_stages(&[APPROVAL]);
    harness.tab = order.tab.clone();
    harness.send_stages(&[CAPTURE]);
    assert_eq!(
        harness.finish_step(StepSignal::ExpectationMet),
        Ok(Phase::Verified)
    );

    assert_eq!(
        harness.journal.outcomes.remove(&order.id).as_ref(),
        Some(&order)
    );
    let (_, payment) = harness.journal.outcomes.pop_first().unwrap();
    assert_eq!(payment.approval_requests, order.approval_requests);
    assert_eq!((payment.tab, payment.requests.len()), (order.tab, 3));
}

#[test]
fn redirect_to_a_provider_takes_one_approval() {
    let mut harness = start_payment(&[ORDER]);
    harness.load_page(WALLET_URL);
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.click(&build_confirm_button());
    harness.send_stages(&[APPROVAL]);
}

#[test]
fn payment_is_durable_before_it_is_sent() {
    let mut harness = click_confirm_button();
    harness.journal_mode = JournalMode::Stalled;
    let id = harness.pause_request(build_request(APPROVAL.0, APPROVAL.1));
    assert_eq!(harness.get_request_state(id), RequestState::Held);
    harness.resume_journal();
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
    harness.restart();
    assert_eq!(harness.list_pending_outcomes().len(), 1);
}

#[test]
fn request_that_is_no_stage_of_the_order_gets_a_card() {
    for (path, body) in [
        ("https://wallet.example/api/orders/9ZZ30022CD/approve", "{}"),
        ("https://wallet.example/api/pay", "{}"),
        (APPROVAL.0, r#"{"amount":"400.00"}"#),
        (APPROVAL.0, r#"{"subscription":true}"#),
        (
            "https://wallet.example/basket/add",
            r#"{"sku":"7","quantity":1}"#,
        ),
        (ORDER.0, ORDER.1),
    ] {
        click_confirm_button().assert_own_card(path, body);
    }
}

#[test]
fn each_stage_is_sent_once() {
    for stage in [APPROVAL, CAPTURE] {
        let mut harness = click_confirm_button();
        harness.send_stages(&[APPROVAL, CAPTURE]);
        harness.assert_not_sent(stage.0, stage.1);
    }
    let mut harness = click_confirm_button();
    harness.send_stages(&[APPROVAL]);
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    assert_card_before_click(harness, &build_confirm_button());
}

#[test]
fn page_that_states_other_terms_stops_before_the_click() {
    for (label, summary) in [
        ("Complete purchase", &["Total 45.00 EUR"][..]),
        ("Complete purchase", &["Total 40.00 USD"]),
        ("Complete purchase", &[]),
        ("Complete purchase", &["Total 40.00 EUR", "Renews monthly"]),
        (
            "Complete purchase",
            &["Total 40.00 EUR", "Payee: Walnut Dairy"],
        ),
        ("Delete account", &["Total 40.00 EUR"]),
    ] {
        let harness = open_popup(start_payment(&[ORDER]));
        assert_card_before_click(harness, &build_wallet_button(label, summary));
    }
}

#[test]
fn order_that_may_be_paid_or_has_no_identifier_stops_before_the_click() {
    let paid_order = (
        ORDER.0,
        ORDER.1,
        r#"{"id":"8XK20011AB","status":"COMPLETED"}"#,
    );
    for stage in [SETTLED_PAYMENT, paid_order, (ORDER.0, ORDER.1, "{}")] {
        assert_card_before_click(open_popup(start_payment(&[stage])), &build_confirm_button());
    }
}

#[test]
fn stop_timeout_denial_or_input_in_the_shop_ends_the_approval() {
    let endings: [fn(&mut BrokerHarness); _] = [
        BrokerHarness::stop_session,
        |harness| harness.advance_time(601_000),
        |harness| {
            begin_popup_click(
                harness,
                &build_wallet_button("Pay now", &["Total 45.00 EUR"]),
            );
            harness.decide(Decision::Deny, None).unwrap();
            harness.finish_step(StepSignal::Poll).unwrap_err();
        },
        |harness| {
            let popup = std::mem::replace(&mut harness.tab, "first".into());
            harness.click(&build_button("Help", &[]));
            harness.finish_step(StepSignal::ExpectationMet).unwrap();
            harness.tab = popup;
        },
    ];
    for end_approval in endings {
        let mut harness = open_popup(start_payment(&[ORDER]));
        end_approval(&mut harness);
        assert_card_before_click(harness, &build_confirm_button());
    }
}

#[test]
fn order_that_no_operator_approved_stops_before_the_click() {
    let mut harness = BrokerHarness::new();
    harness.update_policy(|policy| policy.test_origins.push(ORIGIN.into()));
    harness.click(&build_pay_button());
    harness.send_stages(&[ORDER]);
    assert_card_before_click(open_popup(harness), &build_confirm_button());
}
