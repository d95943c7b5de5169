//! The classifier's input, as it is serialized.

use crate::support::{create_field, create_page, create_raw_request, create_request};
use holdpoint_gate::{Cause, RequestFeatures, classify_request, decode_request, normalize_route};
use holdpoint_model::{InputContext, RequestId};
use holdpoint_redaction::Redactor;

#[test]
fn serialized_features_contain_no_secret() {
    let input_context = InputContext {
        fields: vec![
            create_field("password", "tulip-fern"),
            create_field("cvc", "737"),
        ],
        ..create_page(
            "Pay",
            &[
                "Checkout",
                "Card 4242 4242 4242 4242",
                "You typed tulip-fern",
            ],
        )
    };
    let redactor = Redactor::default();
    redactor.learn_form(&input_context.fields);
    let body = br#"{"a":"tulip-fern","b":"737","c":"4242 4242 4242 4242","apiKey":"k-91ab"}"#;
    let request = decode_request(
        RequestId(1),
        &create_raw_request("POST /pay/tulip-fern?access_token=t-77cd", body),
        &redactor,
    );
    let typed_values = ["tulip-fern", "737", "k-91ab"].map(str::to_owned);
    let features = RequestFeatures::new(&request, Cause::Input(&input_context), &typed_values);
    let json = serde_json::to_string(&features).unwrap();
    for secret in ["tulip", "\"737\"", "4242 4242", "k-91ab", "t-77cd"] {
        assert!(!json.contains(secret), "{secret} is in {json}");
    }
}

#[test]
fn a_secret_that_equals_a_verb_does_not_hide_the_verb() {
    let redactor = Redactor::default();
    redactor.learn_value("deactivate");
    let request = decode_request(
        RequestId(1),
        &create_raw_request("OPEN /users/7/deactivate", b""),
        &redactor,
    );
    let classification = classify_request(&RequestFeatures::new(&request, Cause::Goto, &[]));
    assert_eq!(classification.unwrap().rule_id, "link.url_command");
}

#[test]
fn serialized_features_without_a_call_are_rejected() {
    let request = create_request("POST /orders", "{}");
    let mut json =
        serde_json::to_value(RequestFeatures::new(&request, Cause::Background, &[])).unwrap();
    json["request"]["body"]["calls"] = serde_json::json!([]);
    let error = serde_json::from_value::<RequestFeatures>(json)
        .err()
        .unwrap();
    assert_eq!(error.to_string(), "request.body.calls must not be empty");
}

#[test]
fn a_route_replaces_ids_and_keeps_versions() {
    assert_eq!(
        normalize_route("/v1/invoices/1008/3ds"),
        "/v1/invoices/:id/3ds"
    );
}
