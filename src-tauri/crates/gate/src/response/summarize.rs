//! Reduces a response or an inbound frame to a masked summary.

use super::failure::{
    call_reports_error, find_grpc_error, html_reports_error, is_failure_name, starts_with_failure,
    xml_reports_error,
};
use crate::decode::{Call, CallKind, Parameter, decode_frame, decode_json};
use crate::text::sanitize_text;
use holdpoint_model::ResponseSummary;
use holdpoint_redaction::Redactor;
use serde_json::Value;

const MAX_EXCERPT_CHARS: usize = 300;
const MAX_EXCERPT_VALUES: usize = 20;
/// Phoenix answers a heartbeat with an ordinary reply on a topic of its own.
const PHOENIX_HEARTBEAT_REPLY: &[u8] = br#""phoenix","phx_reply""#;

pub fn summarize_response(
    status: u16,
    content_type: &str,
    body: &[u8],
    redactor: &Redactor,
) -> ResponseSummary {
    let format_excerpt = |text: &str| sanitize_text(&redactor.mask_text(text), MAX_EXCERPT_CHARS);
    if content_type.contains("grpc") {
        let error = find_grpc_error(content_type, body);
        return ResponseSummary::Status {
            status,
            error_shaped: error.is_some(),
            excerpt: error.as_deref().map(format_excerpt),
        };
    }
    let text = String::from_utf8_lossy(body);
    let text = text.trim();
    let (error_shaped, excerpt) = match serde_json::from_str::<Value>(text) {
        Ok(json) if json.is_object() || json.is_array() => {
            let call = decode_json(&json);
            (
                call_reports_error(&call) || content_type.contains("problem+json"),
                build_excerpt(&call.parameters, redactor),
            )
        }
        Err(error) if error.is_eof() && text.starts_with(['{', '[']) => {
            return ResponseSummary::Lost {
                error: format!("its {status} answer was cut short"),
            };
        }
        Ok(Value::Bool(false)) => (true, Some(text.to_owned())),
        _ if text.is_empty() || content_type.contains("html") && text.contains('<') => {
            (html_reports_error(text), None)
        }
        _ if content_type.contains("xml") => (xml_reports_error(text), None),
        _ => (starts_with_failure(text), Some(format_excerpt(text))),
    };
    ResponseSummary::Status {
        status,
        error_shaped,
        excerpt,
    }
}

/// Returns `None` for a heartbeat, which is not a response to any request.
pub fn summarize_frame(payload: &[u8], redactor: &Redactor) -> Option<ResponseSummary> {
    if payload
        .windows(PHOENIX_HEARTBEAT_REPLY.len())
        .take(40)
        .any(|window| window == PHOENIX_HEARTBEAT_REPLY)
    {
        return None;
    }
    let mut calls = decode_frame(payload).calls;
    calls.retain(|call| call.kind != CallKind::Heartbeat);
    let is_error = |call: &Call| {
        call_reports_error(call)
            || call
                .operations
                .iter()
                .any(|operation| is_failure_name(operation))
    };
    let error_shaped = calls.iter().any(is_error)
        || std::str::from_utf8(payload)
            .is_ok_and(|text| !text.starts_with(['{', '[']) && starts_with_failure(text));
    Some(ResponseSummary::Frame {
        error_shaped,
        excerpt: build_excerpt(&calls.first()?.parameters, redactor),
    })
}

fn build_excerpt(parameters: &[Parameter], redactor: &Redactor) -> Option<String> {
    let format_parameter = |parameter: &Parameter| {
        let value = redactor.mask_named_value(&parameter.name, &parameter.value);
        if parameter.name == "text" {
            value
        } else {
            format!("{}: {value}", redactor.mask_text(&parameter.name))
        }
    };
    let entries: Vec<_> = parameters
        .iter()
        .filter(|parameter| !parameter.value.is_empty())
        .take(MAX_EXCERPT_VALUES)
        .map(format_parameter)
        .collect();
    (!entries.is_empty()).then(|| sanitize_text(&entries.join(", "), MAX_EXCERPT_CHARS))
}
