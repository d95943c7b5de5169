//! Unwraps the framings that socket libraries use: Engine.IO, SockJS, Phoenix, SignalR, STOMP and plain JSON.

use super::binary::decode_binary_frame;
use super::body::{Body, MAX_CALLS, decode_text};
use super::call::{Call, CallKind, is_form_encoded};
use super::operations::{
    decode_json, detect_control_frame, detect_frame_operations, detect_operations,
};
use crate::values::is_operation_name;
use crate::vocabulary::category::*;
use holdpoint_model::{BodyFormat, RawRequest};
use serde_json::Value;

/// Ends the name of a Shiny input that counts a button's presses.
const SHINY_BUTTON_SUFFIX: &str = ":shiny.action";
const RECORD_SEPARATOR: char = '\u{1e}';

/// Whether `raw` is a POST that a socket library sends in place of a frame.
pub fn is_polling_transport(raw: &RawRequest) -> bool {
    let (path, query) = raw.url.split_once('?').unwrap_or((&raw.url, ""));
    let has_polling_url = query.split('&').any(|part| part.starts_with("EIO="))
        || path.ends_with("/xhr_send")
        || path.ends_with("/longpoll");
    raw.method == "POST" && (has_polling_url || raw.body.ends_with(b"}\x1e"))
}

pub fn decode_frame(payload: &[u8]) -> Body {
    let body = match decode_text(payload) {
        Some(text) => decode_text_frame(text),
        None => Body::new(BodyFormat::Binary, vec![decode_binary_frame(payload)]),
    };
    Body {
        is_frame: true,
        ..body
    }
}

fn decode_text_frame(text: &str) -> Body {
    let records = split_length_prefixed(text)
        .or_else(|| split_json_lines(text))
        .unwrap_or_else(|| text.split(RECORD_SEPARATOR).collect());
    let calls = records
        .into_iter()
        .filter(|record| !record.is_empty() || text.is_empty())
        .take(MAX_CALLS + 1)
        .flat_map(|record| decode_message(record, 0))
        .collect();
    let format = if text.contains(['{', '[']) {
        BodyFormat::Json
    } else {
        BodyFormat::Text
    };
    Body::new(format, calls)
}

/// Older Engine.IO posts a series of `LENGTH:PACKET`, with lengths in UTF-16 code units.
fn split_length_prefixed(mut text: &str) -> Option<Vec<&str>> {
    let mut records = Vec::new();
    while !text.is_empty() || records.is_empty() {
        let (length, rest) = text.split_once(':')?;
        let mut remaining_units: usize = length.parse().ok()?;
        let mut characters = rest.chars();
        while remaining_units > 0 {
            remaining_units = remaining_units.checked_sub(characters.next()?.len_utf16())?;
        }
        text = characters.as_str();
        records.push(&rest[..rest.len() - text.len()]);
    }
    Some(records)
}

/// Phoenix's long poll posts several messages at once, one on each line.
fn split_json_lines(text: &str) -> Option<Vec<&str>> {
    let is_message =
        |line: &str| line.starts_with('[') && serde_json::from_str::<Value>(line).is_ok();
    (text.contains("]\n[") && text.lines().all(is_message)).then(|| text.lines().collect())
}

fn create_call(kind: CallKind, operation: &str) -> Call {
    Call {
        operations: vec![operation.to_owned()],
        ..Call::from_kind(kind)
    }
}

/// `depth` counts the SockJS arrays of strings around `text`. Only the outermost is unwrapped.
fn decode_message(text: &str, depth: usize) -> Vec<Call> {
    let text = text.trim();
    if matches!(
        text,
        "" | "2" | "3" | "2probe" | "3probe" | "6" | "h" | "{}" | "[]"
    ) {
        return vec![create_call(CallKind::Heartbeat, "heartbeat")];
    }
    if let Some(call) = decode_engine_io(text).or_else(|| decode_stomp(text)) {
        return vec![call];
    }
    let json = if text.starts_with("a[") {
        &text[1..]
    } else {
        text
    };
    let is_encoded_message = |item: &Value| {
        item.as_str()
            .is_some_and(|inner| inner.starts_with(['{', '[']) || inner.contains('\n'))
    };
    match serde_json::from_str(json) {
        Ok(Value::Array(items)) if depth == 0 && items.iter().all(is_encoded_message) => items
            .iter()
            .filter_map(Value::as_str)
            .flat_map(|inner| decode_message(inner, depth + 1))
            .collect(),
        Ok(Value::Array(items)) if items.iter().all(Value::is_object) => {
            items.iter().map(decode_object_message).collect()
        }
        Ok(Value::Array(items)) => vec![decode_array_message(&items)],
        Ok(message @ Value::Object(_)) => vec![decode_object_message(&message)],
        _ => vec![decode_plain_message(text)],
    }
}

fn decode_plain_message(text: &str) -> Call {
    let mut call = Call::default();
    if is_form_encoded(text) {
        call.add_form("", text, 0);
    } else {
        call.push_parameter("text", text);
        // Only a single word names an operation. A longer text may be something that a person wrote.
        let word = text
            .trim_matches('"')
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == ':' || c == ' ');
        if !word.contains(' ') && is_operation_name(word) {
            call.operations.push(word.to_owned());
        }
    }
    detect_frame_operations(detect_operations(call))
}

/// A packet starts with its type. A message continues with a Socket.IO type, a namespace and an acknowledgement number.
fn decode_engine_io(text: &str) -> Option<Call> {
    let (header, payload) = text.split_at(text.find(['[', '{']).unwrap_or(text.len()));
    match header.as_bytes() {
        [b'1' | b'5'] if payload.is_empty() => {
            Some(create_call(CallKind::ControlFrame, "handshake"))
        }
        [b'4', b'0' | b'1'] | [b'4', b'0' | b'1', b'/', ..] => {
            Some(create_call(CallKind::ControlFrame, "handshake"))
        }
        [b'4', b'3' | b'6', ..] if payload.starts_with('[') => Some(Call {
            kind: CallKind::ControlFrame,
            ..decode_json(&serde_json::from_str(payload).ok()?)
        }),
        [b'4', b'2' | b'5', ..] => Some(decode_array_message(
            &serde_json::from_str::<Vec<Value>>(payload).ok()?,
        )),
        _ => None,
    }
}

fn decode_stomp(text: &str) -> Option<Call> {
    let (head, body) = text.strip_suffix('\0')?.split_once("\n\n")?;
    let (command, headers) = head.split_once('\n').unwrap_or((head, ""));
    let mut call = Call::default();
    for (key, value) in headers.lines().filter_map(|line| line.split_once(':')) {
        call.push_parameter(&format!("header {key}"), value);
    }
    call.add_value("body", body, 0);
    let operation = match headers
        .lines()
        .find_map(|line| line.strip_prefix("destination:"))
    {
        Some(destination) if command == "SEND" => destination,
        _ => command,
    };
    call.operations.push(operation.to_owned());
    Some(detect_frame_operations(detect_operations(call)))
}

/// Decodes Phoenix's `[join, ref, topic, event, payload]` or Socket.IO's `[event, ...arguments]`.
fn decode_array_message(items: &[Value]) -> Call {
    let mut call = Call::default();
    let (event, arguments) = match items {
        [
            Value::String(_) | Value::Null,
            Value::String(_) | Value::Null,
            Value::String(_),
            Value::String(event),
            payload,
        ] => (Some(event), std::slice::from_ref(payload)),
        [Value::String(event), arguments @ ..] => (Some(event), arguments),
        _ => (None, items),
    };
    match arguments {
        [argument] | [argument, Value::Null] if argument.is_object() => {
            call.add_json("", argument, 0)
        }
        _ => call.add_json("args", &Value::from(arguments), 0),
    }
    call.operations.extend(event.cloned());
    // "message" is Socket.IO's default event name. The payload may name the real event.
    if call.has_only_operations(GENERIC_EVENT)
        && call.collect_key_categories().intersects(SERVER_UI)
    {
        call.operations.clear();
    }
    // The payload of a join or a heartbeat is page state, and names no operation.
    if call.has_only_operations(CONTROL_FRAME | HEARTBEAT) {
        detect_control_frame(call)
    } else {
        detect_frame_operations(detect_operations(call))
    }
}

fn decode_object_message(message: &Value) -> Call {
    if let Some(call) = decode_protocol_object(message) {
        return call;
    }
    let mut call = decode_json(message);
    if let Some(kind) = detect_shiny_message(message) {
        call.kind = kind;
        call.operations.clear();
        if kind == CallKind::WidgetPress {
            let buttons = call
                .parameters
                .iter()
                .filter_map(|parameter| parameter.name.strip_suffix(SHINY_BUTTON_SUFFIX));
            call.operations.extend(buttons.map(str::to_owned));
        }
        return call;
    }
    // A subscription's name is its topic, not an action.
    let message_type = ["msg", "command", "type", "event", "op", "action"]
        .iter()
        .find_map(|key| message[key].as_str());
    let envelope = create_call(CallKind::Plain, message_type.unwrap_or_default());
    if call.kind == CallKind::Plain
        && call.operations.len() <= 1
        && envelope.has_only_operations(CONTROL_FRAME | HEARTBEAT)
    {
        call.operations.extend(envelope.operations);
        call.operations.dedup();
        return detect_control_frame(call);
    }
    if call.operations.is_empty()
        && let Some(members) = message.as_object()
        && members.len() == 1
    {
        call.operations.extend(members.keys().cloned());
    }
    detect_frame_operations(call)
}

/// Recognises SignalR's own messages and Bokeh's message headers.
fn decode_protocol_object(message: &Value) -> Option<Call> {
    let member_count = message.as_object()?.len();
    let signalr_type = message["type"].as_u64();
    if signalr_type == Some(6) && member_count == 1 {
        return Some(create_call(CallKind::Heartbeat, "heartbeat"));
    }
    let is_handshake =
        message["protocol"].is_string() && message["version"].is_number() && member_count == 2;
    // The content that follows such a header is a frame of its own, and is classified by itself.
    let is_header =
        message["msgid"].is_string() && message["msgtype"].is_string() && member_count == 2;
    let is_cancel_or_close = signalr_type == Some(5) && message["invocationId"].is_string()
        || signalr_type == Some(7) && member_count == 1;
    let is_acknowledgement =
        matches!(signalr_type, Some(8 | 9)) && message["sequenceId"].is_number();
    (is_handshake || is_header || is_cancel_or_close || is_acknowledgement)
        .then(|| create_call(CallKind::ControlFrame, "handshake"))
}

/// Shiny sends the inputs that changed. A button is an input that counts its presses.
fn detect_shiny_message(message: &Value) -> Option<CallKind> {
    let inputs = message["data"].as_object()?;
    let is_press =
        |(name, count): (&String, &Value)| name.ends_with(SHINY_BUTTON_SUFFIX) && *count != 0;
    let is_initial_input =
        |name: &String| name.starts_with(".clientdata") || name.ends_with(SHINY_BUTTON_SUFFIX);
    let is_passive_input =
        |name: &String| name.starts_with(".clientdata") || name.contains(":shiny.");
    match message["method"].as_str()? {
        "init" if inputs.keys().any(is_initial_input) => Some(CallKind::WidgetValues),
        "update" if inputs.iter().any(is_press) => Some(CallKind::WidgetPress),
        "update" if inputs.keys().any(is_passive_input) => Some(CallKind::WidgetValues),
        _ => None,
    }
}
