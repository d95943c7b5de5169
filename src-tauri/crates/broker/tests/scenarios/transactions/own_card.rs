//! The requests that do not join a transaction, whatever their evidence.

use super::*;
use crate::{fixtures::*, harness::*, stages::*};
use holdpoint_model::*;

#[track_caller]
fn assert_warning(stages: &[Stage], path: &str, body: &str, expected: WarningKind) {
    let details = start_payment(stages).assert_own_card(path, body).details;
    assert!(details.warning_kinds.contains(&expected), "{path} {body}");
}

#[test]
fn second_charge_gets_a_card_that_says_so() {
    let token_order = ("/orders", r#"{"token":"tokencc_77ab01"}"#, "{}");
    let order_payment = ("/api/orders/8XK20011AB/pay", "{}", "{}");
    let cases: [(&[Stage], _, _); _] = [
        (
            &[INTENT_CONFIRMATION],
            "/v1/payment_intents/pi_7002zz/confirm",
            "key=pk_live_12345",
        ),
        (
            &[INTENT_CONFIRMATION],
            INTENT_CONFIRMATION.0,
            "key=pk_live_12345&attempt_number=2",
        ),
        (
            &[INTENT_CONFIRMATION],
            "https://provider.example/v2/payment_intents/pi_7001aa/confirm",
            "k=1",
        ),
        (
            &[INTENT_CONFIRMATION],
            "/charges",
            r#"{"payment_intent":"pi_7001aa","amount":4000}"#,
        ),
        (
            &[SETTLED_PAYMENT],
            "/charges",
            r#"{"payment_id":"pay_4004dd"}"#,
        ),
        (&[SETTLED_PAYMENT], "/payments/pay_4004dd/capture", "{}"),
        (
            &[SETTLED_PAYMENT],
            "/payments/pay_4004dd/confirm",
            r#"{"amount":"40.00"}"#,
        ),
        (
            &[SETTLED_PAYMENT],
            "/orders",
            r#"{"payment_token":"tok_3003cc"}"#,
        ),
        (
            &[SETTLED_PAYMENT],
            "/orders",
            r#"{"customer_id":"cus_550012"}"#,
        ),
        (
            &[ORDER],
            "/payments/capture",
            r#"{"order_id":"9YL30022CD"}"#,
        ),
        (
            &[ORDER, CAPTURE],
            "https://wallet.example/v2/orders/8XK20011AB/capture",
            "{}",
        ),
        (
            &[TOKENISATION, token_order],
            "/charges",
            r#"{"token":"tokencc_77ab01"}"#,
        ),
        (
            &[ORDER, order_payment],
            "/charges",
            r#"{"order_id":"8XK20011AB"}"#,
        ),
    ];
    for (stages, path, body) in cases {
        assert_warning(stages, path, body, WarningKind::SecondCharge);
    }
}

#[test]
fn approved_second_charge_gets_its_own_authentication() {
    let authentication = |body| ("/v1/3ds2/authenticate", body, "{}");
    let mut harness = start_payment(&[INTENT_CONFIRMATION, authentication("source=src_8802bb")]);
    harness.approve_stage((
        "https://provider.example/v1/payment_intents/pi_7002zz/confirm",
        "key=pk_live_12345",
        r#"{"status":"requires_action","source":"src_9903cc"}"#,
    ));
    harness.send_stages(&[authentication("source=src_9903cc")]);
}

#[test]
fn added_subscription_gets_a_card_that_says_so() {
    let cases: [(&[Stage], _, _); _] = [
        (
            &[SETTLED_PAYMENT],
            "/subscriptions/confirm",
            r#"{"payment_id":"pay_4004dd"}"#,
        ),
        (&[ORDER], CAPTURE.0, r#"{"recurring":true}"#),
        (
            &[TOKENISATION],
            "/subscriptions",
            r#"{"payment_method_nonce":"tokencc_77ab01"}"#,
        ),
        (
            &[TOKENISATION],
            "/checkout",
            r#"{"payment_method_nonce":"tokencc_77ab01","plan":"gold"}"#,
        ),
    ];
    for (stages, path, body) in cases {
        assert_warning(stages, path, body, WarningKind::Subscription);
    }
}

#[test]
fn identifier_excuses_no_new_terms_or_action() {
    for (path, body) in [
        (CAPTURE.0, r#"{"amount":"49.00"}"#),
        (CAPTURE.0, r#"{"amount":"40.00","currency":"USD"}"#),
        (CAPTURE.0, r#"{"amount":"40.00","payee":"Walnut Dairy"}"#),
        (CAPTURE.0, r#"{"merchant_id":"m_2002"}"#),
        (CAPTURE.0, r#"{"tip":"5.00"}"#),
        ("/api/orders/8XK20011AB/confirm", r#"{"sku":"lamp"}"#),
        ("/api/orders/8XK20011AB/cancel", "{}"),
        ("/api/orders/8XK20011AB/share", "{}"),
        ("/api/orders/8XK20011AB/refund/confirm", "{}"),
        ("/api/orders/8XK20011AB/express", "{}"),
        (
            "https://wallet.example/graphql",
            r#"{"query":"mutation { enableVault(token: \"8XK20011AB\") }"}"#,
        ),
        (
            "/graphql",
            r#"{"query":"mutation { approvePayment(token: \"8XK20011AB\") openCreditLine }"}"#,
        ),
    ] {
        start_payment(&[ORDER]).assert_own_card(path, body);
    }
}

#[test]
fn order_priced_above_the_card_is_not_captured() {
    let order = (ORDER.0, ORDER.1, r#"{"id":"8XK20011AB","total":"90.00"}"#);
    start_payment(&[order]).assert_own_card(CAPTURE.0, CAPTURE.1);
}

#[test]
fn other_instrument_gets_a_card() {
    for (stage, path, body) in [
        (
            TOKENISATION,
            "/checkout",
            r#"{"payment_method_nonce":"tokencc_99zz09"}"#,
        ),
        (TOKENISATION, "/orders", r#"{"token":"tokencc_99zz09"}"#),
        (
            INTENT_CONFIRMATION,
            "/v1/3ds2/authenticate",
            "source=src_8802bb&card[number]=5555555555554444",
        ),
        (
            INTENT_CONFIRMATION,
            "/v1/payment_intents/pi_7001aa/capture",
            "payment_method=pm_5500aa",
        ),
    ] {
        start_payment(&[stage]).assert_own_card(path, body);
    }
}

#[test]
fn protocol_key_excuses_no_other_content() {
    for (path, body) in [
        ("/q", "creq=eyJjIjozfQ&limit_increase=1"),
        ("/charges", "creq=eyJjIjozfQ"),
    ] {
        start_payment(&[INTENT_CONFIRMATION]).assert_own_card(path, body);
    }
}

#[test]
fn stage_is_sent_once() {
    let fingerprint = (CHALLENGE.0, "threeDSMethodData=eyJhIjoxfQ", "");
    for (stage, body) in [
        (CHALLENGE, CHALLENGE.1),
        (CHALLENGE, "creq=eyJjIjo5fQ"),
        (fingerprint, fingerprint.1),
    ] {
        start_payment(&[INTENT_CONFIRMATION, stage]).assert_own_card(stage.0, body);
    }
}

#[test]
fn stage_waits_for_the_success_of_the_charge() {
    for status in [None, Some(409), Some(503)] {
        let mut harness = start_payment(&[]);
        let id = harness.pause_request(build_request("/api/orders/8XK20011AB/pay", "{}"));
        if let Some(status) = status {
            harness.respond(id, status);
        }
        harness.assert_not_sent(CAPTURE.0, CAPTURE.1);
    }
}

#[test]
fn first_request_with_an_unmentioned_subscription_is_held_again() {
    let body = r#"{"amount":"40.00","recurring":true}"#;
    assert_warning(&[], "/payments", body, WarningKind::Subscription);
    start_payment(&[("/payments", r#"{"newsletter_subscription":true}"#, "{}")]);
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_button("Pay now", &["Total 40.00 EUR a month"]));
    harness.send_stages(&[("/payments", body, "{}")]);
}
