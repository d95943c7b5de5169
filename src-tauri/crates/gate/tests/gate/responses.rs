//! What a response, an inbound frame or a redirect reports.

use crate::support::ORIGIN;
use holdpoint_gate::{detect_challenge, is_sign_in_url, summarize_frame, summarize_response};
use holdpoint_model::ResponseSummary;
use holdpoint_redaction::Redactor;

#[test]
fn an_error_behind_a_success_status_is_no_success() {
    for (body, succeeded) in [
        (r#"{"ok":true,"error":null,"errors":[]}"#, true),
        (
            r#"{"status":"cancelled","items":[{"last":{"status":"failed"}}]}"#,
            true,
        ),
        (r#"{"data":{"pay":{"errors":[]}}}"#, true),
        ("No errors", true),
        (r#"{"refund_reasons":[{"code":"pricing_error"}]}"#, true),
        (r#"{"messages":[{"type":"error"}]}"#, false),
        (r#"{"ok":false}"#, false),
        (r#"{"status":"declined"}"#, false),
        (r#"{"resultCode":"Refused"}"#, false),
        (r#"{"errors":[{"message":"No funds"}]}"#, false),
        (
            r#"{"data":{"pay":{"userErrors":[{"message":"No funds"}]}}}"#,
            false,
        ),
        (r#"{"jsonrpc":"2.0","error":{"code":-32000}}"#, false),
        ("Error: no funds", false),
        (
            r#"{"error_code":"00","error":"No error","hasErrors":false}"#,
            true,
        ),
        (
            r#"{"id":7,"status":false,"message":"Build failed again"}"#,
            true,
        ),
        (
            "<reply><errors></errors><status>booked</status></reply>",
            true,
        ),
        (r#"{"isSuccess":false}"#, false),
        (r#"{"hasError":true}"#, false),
        (r#"{"status":false}"#, false),
        (r#"{"message":"Payment failed"}"#, false),
        (r#"{"data":{"pay":{"success":false}}}"#, false),
        (r#"{"transfer":{"id":7},"err"#, false),
        ("false", false),
        ("<reply><status>error</status></reply>", false),
        ("<Error><Code>7</Code></Error>", false),
        (
            "<s:Envelope><s:Body><s:Fault></s:Fault></s:Body></s:Envelope>",
            false,
        ),
    ] {
        let content_type = if body.starts_with('<') {
            "text/xml"
        } else {
            "text/html"
        };
        assert_eq!(
            summarize_response(200, content_type, body.as_bytes(), &Redactor::default())
                .is_success(),
            succeeded,
            "{body}"
        );
    }
}

#[test]
fn a_heartbeat_is_not_a_response() {
    for (frame, succeeded) in [
        ("2", None),
        ("h", None),
        (r#"{"type":"ping","message":1799000000}"#, None),
        (
            r#"[null,"9","phoenix","phx_reply",{"status":"ok","response":{}}]"#,
            None,
        ),
        ("Received", Some(true)),
        (
            r#"["4","8","lv:a","phx_reply",{"status":"ok","response":{}}]"#,
            Some(true),
        ),
        (
            r#"["4","8","lv:a","phx_reply",{"status":"error","response":{}}]"#,
            Some(false),
        ),
        (
            r#"a["{\"msg\":\"result\",\"id\":\"3\",\"error\":{\"reason\":\"No\"}}"]"#,
            Some(false),
        ),
        (r#"431[{"ok":false}]"#, Some(false)),
    ] {
        assert_eq!(
            summarize_frame(frame.as_bytes(), &Redactor::default())
                .map(|response| response.is_success()),
            succeeded,
            "{frame}"
        );
    }
}

#[test]
fn sign_in_pages_and_challenges_are_recognised() {
    for (path, expected) in [
        ("/users/sign_in?next=/pay", true),
        ("/wp-login.php", true),
        ("/#/login", true),
        ("/blog/log-in-faster-today", false),
    ] {
        assert_eq!(
            is_sign_in_url(&format!("{ORIGIN}{path}")),
            expected,
            "{path}"
        );
    }
    assert_eq!(
        detect_challenge("- heading \"Pay\"\n- textbox \"Verification code\" [ref=e3]").as_deref(),
        Some("Verification code")
    );
    assert_eq!(
        detect_challenge("- link \"Two-factor settings\" [ref=e3]\n- text: Thank you"),
        None
    );
}

#[test]
fn a_grpc_status_or_an_html_heading_reports_a_refusal() {
    let cases: [(&str, &[u8], bool); 6] = [
        (
            "application/grpc-web+proto",
            b"\0\0\0\0\0\x80\0\0\0\x2agrpc-status: 9\r\ngrpc-message: no%20funds\r\n",
            true,
        ),
        (
            "application/grpc-web+proto",
            b"\0\0\0\0\0\x80\0\0\0\x0fgrpc-status:0\r\n",
            false,
        ),
        (
            "application/grpc-web-text",
            b"AAAAAAA=gAAAAA9ncnBjLXN0YXR1czo3DQo=",
            true,
        ),
        ("application/grpc-web-text", b"grpc-status: 7\r\n", true),
        (
            "text/html",
            b"<title>Bank</title><h1 class=\"alert\">Payment declined</h1>",
            true,
        ),
        (
            "text/html",
            b"<title>Bank</title><h1>Payment sent</h1><p>Report an error</p>",
            false,
        ),
    ];
    for (content_type, body, expected) in cases {
        let response = summarize_response(200, content_type, body, &Redactor::default());
        assert!(
            matches!(response, ResponseSummary::Status { error_shaped, .. } if error_shaped == expected),
            "{response:?}"
        );
    }
}
