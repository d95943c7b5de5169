//! The approval details that the operator and the agent receive.

use crate::support::{ORIGIN, create_field, create_page, create_raw_request, create_request};
use holdpoint_gate::{
    Cause, RequestFeatures, build_approval_details, classify_request, decode_request,
    summarize_response,
};
use holdpoint_model::{
    ActionKind, ApprovalDetails, InputContext, RequestId, RiskClass, WarningKind,
};
use holdpoint_redaction::Redactor;

#[test]
fn the_headline_says_what_how_much_to_whom_and_where() {
    let build_headline = |input_context: Option<&InputContext>, bodies: &[&str]| {
        let requests: Vec<_> = bodies
            .iter()
            .map(|body| create_request("POST /api/run", body))
            .collect();
        build_approval_details(
            input_context,
            ORIGIN,
            &requests.iter().collect::<Vec<_>>(),
            &Redactor::default(),
        )
        .headline
    };
    let review = create_page("Continue", &["Review", "To Robin Vale, 80.00 EUR"]);
    let order = create_page(
        "Place order",
        &[
            "Preview",
            "Lamp £30.00",
            "Subtotal £30.00",
            "Shipping £5.00",
            "Order total £35.00",
        ],
    );
    let robin = r#"{"payee":"Robin Vale","amount":8000}"#;
    assert_eq!(
        build_headline(Some(&review), &[robin]),
        "Pay 80.00 EUR to Robin Vale on app.example"
    );
    assert_eq!(
        build_headline(Some(&order), &[]),
        "Pay £35.00 on app.example"
    );
    assert_eq!(
        build_headline(Some(&create_page("Delete account", &["Settings"])), &[]),
        "Delete account on app.example, or open its confirmation"
    );
    assert_eq!(
        build_headline(Some(&create_page("Delete", &["Rent, May Delete"])), &[]),
        "Delete “Rent, May” on app.example, or open its confirmation"
    );
    assert_eq!(
        build_headline(Some(&create_page("Search", &["Help"])), &["{}"]),
        "Send request “/api/run” after “Search” on app.example"
    );
    assert_eq!(
        build_headline(Some(&create_page("Thaw card", &["Cards"])), &["{}"]),
        "Submit “Thaw card” in “Cards” on app.example"
    );
    let two = [
        r#"{"to":"Ann","amount":5,"currency":"EUR"}"#,
        r#"{"to":"Ben","amount":7.5,"currency":"EUR"}"#,
    ];
    assert_eq!(
        build_headline(None, &two),
        "Pay 12.50 EUR to Ann, Ben on app.example (2 requests)"
    );
}

#[test]
fn a_request_that_differs_from_the_page_is_shown_as_it_is_with_a_warning() {
    let review = create_page("Continue", &["Review", "To Robin Vale, 80.00 EUR"]);
    let details = build_approval_details(
        Some(&review),
        ORIGIN,
        &[&create_request(
            "POST /run",
            r#"{"payee":"Mallory","amount":"900"}"#,
        )],
        &Redactor::default(),
    );
    assert_eq!(
        (
            details.amount.as_deref(),
            details.payee.as_deref(),
            details.warnings.len()
        ),
        (Some("900"), Some("Mallory"), 2)
    );
}

#[test]
fn homograph_hosts_and_bidi_controls_are_exposed() {
    let details = build_approval_details(
        Some(&create_page("Pay", &["To \u{202e}yrollaM"])),
        "https://xn--pple-43d.example/",
        &[],
        &Redactor::default(),
    );
    assert_eq!(details.summary, ["To [U+202E]yrollaM"]);
    assert!(
        details.headline.ends_with("xn--pple-43d.example"),
        "{}",
        details.headline
    );
    assert!(
        details
            .warnings
            .iter()
            .any(|warning| warning.contains("аpple.example")),
        "{:?}",
        details.warnings
    );
}

#[test]
fn passwords_card_numbers_and_tokens_are_masked_in_every_position() {
    let redactor = Redactor::default();
    let input_context = InputContext {
        fields: vec![
            create_field("password", "tulip & \"fern\""),
            create_field("cvc", "737"),
        ],
        ..create_page("Pay", &["Card"])
    };
    redactor.learn_form(&input_context.fields);
    let body = r#"{"note":"it is tulip & \"fern\"","card":{"number":"4242 4242 4242 4242","cvc":"737"},"apiKey":"k-91ab",
        "query":"mutation { login(password: \"inline-pw\") }"}"#;
    let sent = decode_request(
        RequestId(1),
        &create_raw_request(
            "POST /pay?access_token=t-77cd&x=tulip+%26+%22fern%22",
            body.as_bytes(),
        ),
        &redactor,
    );
    let response = summarize_response(200, "application/json", br#"{"token":"t-55ef"}"#, &redactor);
    let output = format!(
        "{sent:?} {:?} {response:?}",
        build_approval_details(Some(&input_context), ORIGIN, &[&sent], &redactor)
    );
    for secret in [
        "tulip",
        "4242 4242",
        "\"737\"",
        "k-91ab",
        "t-77cd",
        "inline-pw",
        "t-55ef",
    ] {
        assert!(!output.contains(secret), "{secret} is in {output}");
    }
    assert!(output.contains("•••• 4242"));
}

const BUTTON_CALL: &str = r#"{"id":1,"method":"model.billing.bill.pay","params":[[8],{}]}"#;

fn create_invoice_page() -> InputContext {
    create_page("Pay", &["Invoice F-2041", "Total €310.00"])
}

fn build_details(page: &InputContext, request_line: &str, body: &str) -> ApprovalDetails {
    let request = create_request(request_line, body);
    build_approval_details(Some(page), ORIGIN, &[&request], &Redactor::default())
}

#[test]
fn record_button_with_no_terms_is_not_called_a_payment() {
    let nested_call =
        r#"{"method":"call","params":{"model":"billing.bill","method":"action_pay","args":[[8]]}}"#;
    let page = create_invoice_page();
    for body in [BUTTON_CALL, nested_call] {
        let details = build_details(&page, "POST /rpc", body);
        assert_eq!(
            details.headline,
            "Run “Pay” for invoice F-2041 on app.example"
        );
        assert_eq!((details.action_kind, details.money), (None, None));
        assert_eq!(details.warning_kinds, [WarningKind::PossiblePayment]);
        assert!(details.warnings[0].contains("€310.00"), "{body}");

        let request = create_request("POST /rpc", body);
        let features = RequestFeatures::new(&request, Cause::Input(&page), &[]);
        assert_eq!(
            classify_request(&features).unwrap().class,
            RiskClass::Transaction
        );
    }
}

#[test]
fn record_button_with_terms_or_from_a_dialog_is_a_payment() {
    let page = create_invoice_page();
    let mut dialog = page.clone();
    dialog.control.in_dialog = true;
    let call_with_amount = BUTTON_CALL.replace("{}", r#"{"amount":"310.00"}"#);
    for (page, request_line, body) in [
        (&dialog, "POST /rpc", BUTTON_CALL),
        (&page, "POST /rpc", &call_with_amount),
        (&page, "POST /invoices/8/pay", "{}"),
    ] {
        let details = build_details(page, request_line, body);
        assert_eq!(details.action_kind, Some(ActionKind::Pay), "{body}");
        assert_eq!(details.amount.as_deref(), Some("€310.00"), "{body}");
    }
}
