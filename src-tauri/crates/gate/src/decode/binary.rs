//! Decodes what it can of binary bodies and frames, without a schema.

use super::body::decode_text;
use super::call::{Call, CallKind};
use super::operations::{detect_frame_operations, detect_operations};
use super::parameter::{Parameter, join_key_path};
use crate::vocabulary::category::NONE;
use serde_json::Value;

/// In Streamlit's widget state, the field numbers that are set only while the widget is pressed or submitted.
const TRIGGER_FIELDS: [&str; 4] = ["2", "14", "15", "16"];
const RERUN_PATH: &str = "11.";
const WIDGET_STATE_PATH: &str = "11.2.1.";
const MAX_PROTOBUF_DEPTH: usize = 12;
const MIN_STRING_BYTES: usize = 4;
const MAX_STRINGS: usize = 200;

struct ProtobufField {
    /// The field numbers from the root message, joined with dots.
    path: String,
    value: String,
}

pub fn decode_binary_frame(payload: &[u8]) -> Call {
    match payload {
        // The pings of MQTT and of SignalR over MessagePack.
        [0xc0 | 0xd0, 0] | [2, 0x91, 6] | [0] => return Call::from_kind(CallKind::Heartbeat),
        [0x10, ..] if payload.windows(4).take(8).any(|window| window == b"MQTT") => {
            return Call::from_kind(CallKind::ControlFrame);
        }
        _ => {}
    }
    let mut fields = Vec::new();
    if parse_protobuf("", payload, 0, &mut fields).is_some() {
        return decode_widget_states(&fields);
    }
    let mut call = extract_strings(payload);
    if let Some(first) = call.parameters.first()
        && first.value.chars().all(char::is_alphabetic)
    {
        call.operations.insert(0, first.value.clone());
    }
    call = detect_frame_operations(call);
    if call.operations.is_empty() {
        call.kind = CallKind::WidgetPress;
    }
    call
}

/// A Streamlit rerun holds the state of every widget, each as an id in field 1 and a value. Any other message counts as a press.
fn decode_widget_states(fields: &[ProtobufField]) -> Call {
    let mut call = Call::from_kind(CallKind::WidgetPress);
    if !fields
        .iter()
        .all(|field| field.path.starts_with(RERUN_PATH))
    {
        for field in fields {
            call.push_parameter(&format!("field {}", field.path), &field.value);
        }
        return call;
    }
    let mut widget = String::new();
    for ProtobufField { path, value } in fields {
        let Some(state_path) = path.strip_prefix(WIDGET_STATE_PATH) else {
            continue;
        };
        let field_number = state_path.split('.').next().unwrap_or_default();
        if state_path == "1" {
            widget = parse_widget_name(value);
        } else if TRIGGER_FIELDS.contains(&field_number) && value != "0" {
            call.operations.push(strip_submit_label(&widget).to_owned());
            call.push_parameter(&widget, if state_path == "2" { "pressed" } else { value });
        } else {
            call.push_parameter(&widget, value);
        }
    }
    if call.operations.is_empty() {
        call.kind = CallKind::WidgetValues;
    }
    call
}

/// A form's submit button is named after its label, which must be classified as a label and not as an operation.
fn strip_submit_label(widget: &str) -> &str {
    match widget.split_once('-') {
        Some((form, _)) if widget.starts_with("FormSubmitter:") => form,
        _ => widget,
    }
}

/// A widget `id` is a hash, followed by the key that the author gave the widget or `None`.
fn parse_widget_name(id: &str) -> String {
    match id
        .strip_prefix("$$ID-")
        .and_then(|rest| rest.split_once('-'))
    {
        Some((hash, "None")) => format!("widget_{}", hash.chars().take(12).collect::<String>()),
        Some((_, key)) => key.to_owned(),
        None => id.to_owned(),
    }
}

fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let encoded = bytes.split_off(..length)?;
    Some(
        encoded
            .iter()
            .rev()
            .fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)),
    )
}

/// Appends the scalar fields of the message in `bytes` to `fields`. Returns `None` if it is not valid protobuf.
fn parse_protobuf(
    parent: &str,
    mut bytes: &[u8],
    depth: usize,
    fields: &mut Vec<ProtobufField>,
) -> Option<()> {
    while !bytes.is_empty() {
        let tag = read_varint(&mut bytes).filter(|tag| (1..1000).contains(&(tag >> 3)))?;
        let path = join_key_path(parent, &(tag >> 3).to_string());
        let wire_type = tag & 7;
        let value = match wire_type {
            0 => read_varint(&mut bytes)?.to_string(),
            1 => f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?).to_string(),
            5 => f32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?).to_string(),
            2 => {
                let length = usize::try_from(read_varint(&mut bytes)?).ok()?;
                let content = bytes.split_off(..length)?;
                let text = decode_text(content)
                    .filter(|text| !text.starts_with('\n') && !text.ends_with('\0'));
                let field_count = fields.len();
                if text.is_none()
                    && depth < MAX_PROTOBUF_DEPTH
                    && parse_protobuf(&path, content, depth + 1, fields).is_some()
                {
                    continue;
                }
                fields.truncate(field_count);
                text.map_or_else(|| format!("{length} bytes"), str::to_owned)
            }
            _ => return None,
        };
        fields.push(ProtobufField { path, value });
    }
    Some(())
}

/// A call made of the printable strings in `bytes`, with any JSON among them flattened.
pub fn extract_strings(bytes: &[u8]) -> Call {
    let mut call = Call::default();
    let text = String::from_utf8_lossy(bytes);
    let strings = text.split(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER);
    for string in strings
        .filter(|string| string.len() >= MIN_STRING_BYTES)
        .take(MAX_STRINGS)
    {
        let embedded_json = string
            .match_indices(['[', '{'])
            .take(2)
            .find_map(|(index, _)| serde_json::from_str::<Value>(&string[index..]).ok());
        match embedded_json {
            Some(json) => call.add_json("args", &json, 0),
            None => call.parameters.push(Parameter {
                categories: NONE,
                ..Parameter::new("text", string)
            }),
        }
    }
    detect_operations(call)
}
