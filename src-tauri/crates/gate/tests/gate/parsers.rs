//! Properties of the parsers, which read whatever a page sends.

use crate::support::{create_page, create_raw_request};
use holdpoint_gate::{
    Cause, RequestFeatures, build_approval_details, classify_control, classify_request,
    decode_request, find_changes, find_mismatch, is_confirmation_of, summarize_frame,
    summarize_response,
};
use holdpoint_model::{RawRequest, RequestId, RiskClass, limits};
use holdpoint_redaction::Redactor;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

/// Fragments of every format, so that random joins reach deep into each parser.
const FRAGMENTS: [&str; 44] = [
    "{",
    "}",
    "[",
    "]",
    "\"",
    ":",
    ",",
    "\\",
    "=",
    "&",
    "%",
    "%5B",
    "42",
    "40",
    "a[",
    "\u{1e}",
    "\0",
    "\n\n",
    "\r\n",
    "<",
    ">",
    " ",
    "é",
    "支払",
    "\u{202e}",
    "null",
    "1,250.00",
    "€",
    "$",
    "To ",
    "Total",
    "\"query\"",
    "mutation{a}",
    "\"method\"",
    "SEND\n",
    "--b",
    "\n",
    "Z",
    "\u{12}",
    "password",
    ".",
    "?",
    "Step 9 of ",
    "Content-Disposition: form-data; name=\"a\"",
];

fn generate_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&FRAGMENTS[..]), 0..24)
        .prop_map(|fragments| fragments.concat())
}

fn generate_bytes() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        generate_text().prop_map(String::into_bytes),
        prop::collection::vec(any::<u8>(), 0..64)
    ]
}

fn create_typed_request(line: &str, content_type: &str, body: &[u8]) -> RawRequest {
    RawRequest {
        headers: vec![("content-type".to_owned(), content_type.to_owned())],
        ..create_raw_request(line, body)
    }
}

/// The same values in each format that the gate reads.
fn encode_in_all_formats(path: &str, values: &[(&str, &str)]) -> Vec<RawRequest> {
    let line = format!("POST {path}");
    let object = serde_json::Value::Object(
        values
            .iter()
            .map(|(key, value)| ((*key).to_owned(), json!(value)))
            .collect(),
    );
    let form = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(values)
        .finish();
    let part = |(key, value): &(&str, &str)| {
        format!("--b\r\nContent-Disposition: form-data; name=\"{key}\"\r\n\r\n{value}\r\n")
    };
    let parts = values.iter().map(part).collect::<String>() + "--b--\r\n";
    let mutation = json!({ "query": "mutation { run }", "variables": object });
    vec![
        create_typed_request(&line, "application/x-www-form-urlencoded", form.as_bytes()),
        create_typed_request(&line, "multipart/form-data; boundary=b", parts.as_bytes()),
        create_typed_request(&line, "text/plain", object.to_string().as_bytes()),
        create_typed_request(&line, "application/json", mutation.to_string().as_bytes()),
        create_raw_request("WS", object.to_string().as_bytes()),
        create_raw_request("WS", format!("42{}", json!(["run", object])).as_bytes()),
        create_raw_request(
            "WS",
            json!([json!({ "msg": "method", "method": "run", "params": [object] }).to_string()])
                .to_string()
                .as_bytes(),
        ),
        create_raw_request(
            "WS",
            json!(["1", "2", "lv:a", "event", { "type": "form", "event": "run", "value": form }])
                .to_string()
                .as_bytes(),
        ),
    ]
}

fn classify_raw(raw: &RawRequest, cause: Cause) -> Option<RiskClass> {
    let request = decode_request(RequestId(1), raw, &Redactor::default());
    classify_request(&RequestFeatures::new(&request, cause, &[]))
        .map(|classification| classification.class)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bytes_are_a_write_with_a_classification(body in generate_bytes(), path in generate_text()) {
        let line = format!("POST /{path}");
        for raw in [create_raw_request("WS", &body), create_typed_request(&line, "", &body), create_typed_request(&line, "multipart/form-data; boundary=b", &body)] {
            prop_assert!(classify_raw(&raw, Cause::Background).is_some());
        }
        prop_assert!(!summarize_response(500, "", &body, &Redactor::default()).is_success());
        prop_assert!(summarize_frame(&body, &Redactor::default()).is_none_or(|response| response.is_definite()));
    }

    #[test]
    fn any_page_makes_a_card_that_does_not_void_itself(label in generate_text(), first in generate_text(), second in generate_text(), body in generate_text()) {
        let (shown, redactor) = (create_page(&label, &[&first, &second]), Redactor::default());
        let request = decode_request(RequestId(1), &create_raw_request("POST /x", body.as_bytes()), &redactor);
        let output = (classify_control(&shown), find_mismatch(&shown, &request), build_approval_details(Some(&shown), "", &[&request], &redactor));
        let output = serde_json::to_string(&output).unwrap();
        prop_assert!(!output.contains('\u{202e}'), "{output}");
        prop_assert!(find_changes(&shown, &shown, &[], &redactor).is_empty());
        prop_assert!(!is_confirmation_of(&shown, &shown));
    }

    #[test]
    fn a_transfer_is_held_and_shown_in_every_format_under_any_harmless_name(
        payee in "[A-Z][a-zé]{3,8} [A-Z][a-z&=+]{2,8}",
        amount in "[1-9][0-9]{0,4}\\.[0-9]{2}",
        path in prop::sample::select(&["/search", "/basket/add", "/login", "/collect", "/preview", "/keepalive", "/checkout/address"][..]),
        label in prop::sample::select(&["Search", "Details", "Next", "Add to basket", "Sign in", "Preview", ""][..]),
    ) {
        for raw in encode_in_all_formats(path, &[("payee", &payee), ("amount", &amount)]) {
            let write = decode_request(RequestId(1), &raw, &Redactor::default()).write;
            prop_assert_eq!((write.payee.as_ref(), write.amount.as_ref()), (Some(&payee), Some(&amount)));
            prop_assert_eq!(classify_raw(&raw, Cause::Input(&create_page(label, &["Shop"]))), Some(RiskClass::Transaction));
            prop_assert_eq!(classify_raw(&raw, Cause::Background), Some(RiskClass::Transaction));
        }
    }

    #[test]
    fn a_password_is_masked_in_every_format(tail in "[ -~]{0,12}") {
        let password = format!("zq7x{tail}");
        for raw in encode_in_all_formats("/x", &[("password", &password), ("echo", &password)]) {
            let shown = format!("{:?}", decode_request(RequestId(1), &raw, &Redactor::default()));
            prop_assert!(!shown.contains("zq7x"), "{shown}");
        }
    }
}

#[test]
fn what_cannot_be_read_whole_never_passes() {
    let deep = format!("{}1{}", "{\"q\":".repeat(100), "}".repeat(100));
    let deeper = "[".repeat(100_000);
    let long = format!("q={}", "a".repeat(limits::MAX_DECODED_BODY_BYTES));
    let truncated = RawRequest {
        body_incomplete: true,
        ..create_raw_request("POST /search", b"q=a")
    };
    for raw in [
        create_raw_request("POST /search", deep.as_bytes()),
        create_raw_request("POST /x", deeper.as_bytes()),
        create_raw_request("POST /search", long.as_bytes()),
        truncated,
    ] {
        assert_eq!(
            classify_raw(&raw, Cause::Background),
            Some(RiskClass::Unknown)
        );
    }
}
