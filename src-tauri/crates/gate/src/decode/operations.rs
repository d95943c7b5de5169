//! Finds the operations that a call's parameters name.

use super::call::{Call, CallKind};
use super::graphql::apply_graphql_document;
use super::parameter::Parameter;
use crate::values::is_operation_name;
use crate::vocabulary::category::*;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

pub fn decode_json(json: &Value) -> Call {
    let mut call = Call::default();
    call.add_json("", json, 0);
    detect_operations(call)
}

/// Perl's CGI and others also separate parameters with a semicolon: `action=take;id=7`.
pub fn decode_query(query: &str) -> Call {
    static SEPARATOR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(";([A-Za-z0-9_.%-]+=)").expect("a valid pattern"));
    let mut call = Call::default();
    call.add_form("", &SEPARATOR.replace_all(query, "&$1"), 0);
    detect_operations(call)
}

/// Adds the fields of the GraphQL document in `call` or, if it has none, the values of keys such as `action`.
pub fn detect_operations(mut call: Call) -> Call {
    if !apply_graphql_document(&mut call) {
        let operations = call
            .parameters
            .iter()
            .filter(|parameter| parameter.is_operation());
        call.operations
            .extend(operations.map(|parameter| parameter.value.clone()));
    }
    call
}

/// Adds the values of keys such as `type` and `name`, which name the operation in a socket frame.
pub fn detect_frame_operations(mut call: Call) -> Call {
    if call.kind == CallKind::Plain {
        let is_identifier = |parameter: &Parameter| {
            !parameter.value.contains(' ')
                && (!parameter.categories.intersects(GENERIC)
                    || parameter.value.contains(['.', '_']))
        };
        let operations = call
            .parameters
            .iter()
            .filter(|parameter| {
                parameter.categories.intersects(WEAK_OPERATION)
                    && is_operation_name(&parameter.value)
                    && is_identifier(parameter)
                    && parameter.is_top_level()
            })
            .map(|parameter| parameter.value.clone());
        call.operations.splice(0..0, operations);
        call.operations.dedup();
    }
    detect_control_frame(call)
}

/// Marks `call` as a heartbeat or a control frame if its operations name nothing else.
pub fn detect_control_frame(mut call: Call) -> Call {
    if call.kind == CallKind::Plain && call.has_only_operations(CONTROL_FRAME | HEARTBEAT) {
        call.kind = if call.has_only_operations(HEARTBEAT) {
            CallKind::Heartbeat
        } else {
            CallKind::ControlFrame
        };
    }
    call
}
