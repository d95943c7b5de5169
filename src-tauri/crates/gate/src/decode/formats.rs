//! Detects a body's format and dispatches to its decoder.

use super::binary::extract_strings;
use super::body::{Body, MAX_CALLS, decode_text};
use super::call::{Call, is_form_encoded};
use super::compression::decompress_body;
use super::frames::{decode_frame, is_polling_transport};
use super::multipart::decode_multipart;
use super::operations::{decode_json, detect_operations};
use super::parameter::PLAIN_TEXT_NAME;
use super::xml::decode_xml;
use holdpoint_model::{BodyFormat, RawRequest, RequestType, limits::MAX_DECODED_BODY_BYTES};
use serde_json::Value;

pub fn decode_body(raw: &RawRequest) -> Body {
    let is_socket = raw.request_type == RequestType::Socket;
    let content_encoding = if is_socket {
        ""
    } else {
        raw.header("content-encoding").unwrap_or_default()
    };
    let decompressed = if raw.body.len() <= MAX_DECODED_BODY_BYTES {
        decompress_body(&raw.body, content_encoding)
    } else {
        None
    };
    let Some(bytes) = decompressed else {
        tracing::debug!(
            byte_count = raw.body.len(),
            "request body is too large or cannot be decompressed"
        );
        return Body::new(
            BodyFormat::Binary,
            vec![Call {
                is_truncated: true,
                ..Call::default()
            }],
        );
    };
    // A WebSocket handshake is an ordinary GET.
    if is_socket && raw.method != "GET" || is_polling_transport(raw) {
        return decode_frame(&bytes);
    }
    if bytes.is_empty() {
        return Body::new(BodyFormat::Empty, Vec::new());
    }
    let content_type = raw.header("content-type").unwrap_or_default();
    if let Ok(boundary) = multer::parse_boundary(content_type) {
        return Body::new(
            BodyFormat::Multipart,
            vec![decode_multipart(&bytes, boundary)],
        );
    }
    match decode_text(&bytes) {
        Some(text) => decode_text_body(text, content_type),
        None => Body::new(BodyFormat::Binary, vec![extract_strings(&bytes)]),
    }
}

fn decode_text_body(text: &str, content_type: &str) -> Body {
    // Pages often label JSON as a form or as plain text, to avoid a preflight.
    if let Some(calls) = decode_json_calls(text) {
        return Body::new(BodyFormat::Json, calls);
    }
    let mut call = Call::default();
    let mut format = BodyFormat::Text;
    if content_type.contains("urlencoded") || is_form_encoded(text) {
        call.add_form("", text, 0);
        format = BodyFormat::Form;
    } else if text.trim_start().starts_with('<') {
        call = decode_xml(text);
    } else if content_type.contains("graphql") {
        call.add_value("query", text, 0);
    } else {
        call.add_value(PLAIN_TEXT_NAME, text, 0);
    }
    Body::new(format, vec![detect_operations(call)])
}

/// Decodes one JSON document or a line-delimited series. An array of objects is a batch.
fn decode_json_calls(text: &str) -> Option<Vec<Call>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let documents: Vec<Value> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<_, _>>()
        .ok()?;
    Some(match documents.as_slice() {
        [Value::Array(batch)] if batch.iter().all(Value::is_object) => {
            batch.iter().take(MAX_CALLS + 1).map(decode_json).collect()
        }
        [document] => vec![decode_json(document)],
        _ => vec![decode_json(&Value::Array(documents))],
    })
}
