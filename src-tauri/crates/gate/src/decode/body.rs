//! A decoded body.

use super::call::{Call, CallKind};
use super::parameter::Parameter;
use holdpoint_model::BodyFormat;
use serde::{Deserialize, Serialize};

/// Past this limit, the body is marked as truncated and cannot pass as harmless.
pub const MAX_CALLS: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Body {
    pub format: BodyFormat,
    /// Never empty.
    pub calls: Vec<Call>,
    /// It is a message of a socket protocol, even if it is sent by polling, so its URL says nothing about it.
    pub is_frame: bool,
}

impl Body {
    pub(super) fn new(format: BodyFormat, mut calls: Vec<Call>) -> Self {
        if calls.is_empty() {
            calls.push(Call::default());
        }
        calls[0].is_truncated |= calls.len() > MAX_CALLS;
        calls.truncate(MAX_CALLS);
        let is_graphql = calls.iter().any(|call| {
            matches!(
                call.kind,
                CallKind::GraphqlQuery | CallKind::GraphqlMutation
            )
        });
        Self {
            format: if is_graphql {
                BodyFormat::Graphql
            } else {
                format
            },
            calls,
            is_frame: false,
        }
    }

    pub fn iter_parameters(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.calls.iter().flat_map(|call| &call.parameters)
    }

    pub fn is_truncated(&self) -> bool {
        self.calls.iter().any(|call| call.is_truncated)
    }

    /// Whether the body is binary or encrypted, in whole or in part, so that it may hold values that no parameter shows.
    pub fn is_opaque(&self) -> bool {
        // A widget protocol's binary frame is decoded far enough to name its event.
        let is_known_frame = self.is_frame
            && self
                .calls
                .iter()
                .all(|call| !call.operations.is_empty() || call.kind != CallKind::WidgetPress);
        self.format == BodyFormat::Binary && !is_known_frame
            || self.calls.iter().any(|call| call.has_binary_part)
            || self.iter_parameters().any(Parameter::is_opaque_payload)
    }
}

/// `bytes` as text, if they are UTF-8 with no control characters except whitespace and frame terminators.
pub fn decode_text(bytes: &[u8]) -> Option<&str> {
    let is_binary = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x1e);
    std::str::from_utf8(bytes)
        .ok()
        .filter(|text| !text.trim_end_matches('\0').bytes().any(is_binary))
}
