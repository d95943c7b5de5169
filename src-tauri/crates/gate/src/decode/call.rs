//! One call in a request, and the flattening of forms and JSON into its parameters.

use super::parameter::{Parameter, categorize_key, join_key_path};
use crate::vocabulary::{NAMES, category::*};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Past this limit or `MAX_DEPTH`, the call is marked as truncated and cannot pass as harmless.
const MAX_PARAMETERS: usize = 20_000;
const MAX_DEPTH: usize = 48;
const MAX_SPLIT_OPERATIONS: usize = 40;

/// What a call's protocol says about it, whatever its names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    #[default]
    Plain,
    Heartbeat,
    /// A handshake, a subscription or an acknowledgement.
    ControlFrame,
    /// A GraphQL query or subscription.
    GraphqlQuery,
    GraphqlMutation,
    /// The values of a page's widgets, with no button pressed.
    WidgetValues,
    /// A press on a widget, or bytes that cannot be distinguished from one.
    WidgetPress,
}

/// One instruction to the server. A batch has several.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub kind: CallKind,
    pub operations: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub is_truncated: bool,
    /// A multipart body has a part that is neither text nor a named file.
    pub has_binary_part: bool,
}

/// One of several operations in a call.
struct BatchedOperation<'a> {
    name: &'a str,
    /// The key path of the array element that holds the operation's own parameters.
    element_path: Option<&'a str>,
}

impl BatchedOperation<'_> {
    fn owns_parameter(&self, parameter: &Parameter) -> bool {
        self.element_path
            .is_some_and(|path| parameter.name.starts_with(path))
    }
}

impl Call {
    pub fn from_kind(kind: CallKind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    /// One call for each operation of a mutation, an array or the comma-separated `procedure_list`, since each must be harmless by itself.
    ///
    /// Returns `None` if the call needs no splitting.
    pub fn split_by_operation(&self, procedure_list: Option<&str>) -> Option<Vec<Call>> {
        let batch = self.list_batched_operations(procedure_list);
        if batch.len() > MAX_SPLIT_OPERATIONS {
            // An empty call matches no rule that passes on a name.
            return Some(vec![Call::default()]);
        }
        if batch.len() <= 1 && procedure_list.is_none() {
            return None;
        }
        let shared_operations = self
            .operations
            .iter()
            .filter(|name| batch.iter().all(|operation| operation.name != *name));
        let is_shared = |parameter: &Parameter| {
            !batch
                .iter()
                .any(|operation| operation.owns_parameter(parameter))
        };
        let create_call = |operation: &BatchedOperation| Call {
            operations: shared_operations
                .clone()
                .cloned()
                .chain([operation.name.to_owned()])
                .collect(),
            parameters: self
                .parameters
                .iter()
                .filter(|parameter| operation.owns_parameter(parameter) || is_shared(parameter))
                .cloned()
                .collect(),
            ..*self
        };
        Some(batch.iter().map(create_call).collect())
    }

    fn list_batched_operations<'a>(
        &'a self,
        procedure_list: Option<&'a str>,
    ) -> Vec<BatchedOperation<'a>> {
        let from_name = |name| BatchedOperation {
            name,
            element_path: None,
        };
        let from_parameter = |parameter: &'a Parameter| {
            let end = parameter.name.trim_end_matches("[0]").rfind(']')?;
            Some(BatchedOperation {
                name: &parameter.value,
                element_path: Some(&parameter.name[..=end]),
            })
        };
        match (procedure_list, self.kind) {
            (Some(list), _) => list.split(',').map(from_name).collect(),
            (None, CallKind::GraphqlMutation) => self
                .operations
                .iter()
                .map(String::as_str)
                .map(from_name)
                .collect(),
            (None, CallKind::Plain) => self
                .parameters
                .iter()
                .filter(|parameter| parameter.is_operation())
                .filter_map(from_parameter)
                .collect(),
            (None, _) => Vec::new(),
        }
    }

    /// The categories of the keys that have a value. A key of a server-driven UI counts without one.
    pub fn collect_key_categories(&self) -> TermCategories {
        let get_categories = |parameter: &Parameter| {
            if parameter.value.is_empty() {
                parameter.categories & SERVER_UI
            } else {
                parameter.categories
            }
        };
        self.parameters.iter().map(get_categories).collect()
    }

    /// Whether the operation names consist of stop words and at least one word in the `expected` categories.
    pub fn has_only_operations(&self, expected: TermCategories) -> bool {
        let phrases: Vec<_> = self
            .operations
            .iter()
            .filter_map(|name| name.rsplit('.').next())
            .flat_map(|name| NAMES.parse_phrases(name))
            .collect();
        phrases
            .iter()
            .any(|phrase| phrase.categories.intersects(expected))
            && phrases
                .iter()
                .all(|phrase| phrase.categories.intersects(expected | STOP_WORD))
    }

    pub(super) fn push_parameter(&mut self, name: &str, value: &str) {
        if self.parameters.len() < MAX_PARAMETERS {
            self.parameters.push(Parameter::new(name, value));
        } else {
            self.is_truncated = true;
        }
    }

    /// Adds `value`, flattening any JSON or form that is encoded in it.
    pub(super) fn add_value(&mut self, name: &str, value: &str, depth: usize) {
        let is_nested_form = value.contains('=') && is_form_encoded(value);
        let may_flatten =
            || depth < MAX_DEPTH && !categorize_key(name).intersects(SECRET | PASSWORD | NONCE);
        if value.starts_with(['{', '[', '"'])
            && may_flatten()
            && let Ok(json) = serde_json::from_str::<Value>(value)
        {
            self.add_json(name, &json, depth + 1);
        } else if is_nested_form
            && may_flatten()
            && categorize_key(name).intersects(ENVELOPE | GENERIC)
        {
            self.add_form(name, value, depth + 1);
        } else {
            self.push_parameter(name, value);
        }
    }

    pub(super) fn add_form(&mut self, parent: &str, text: &str, depth: usize) {
        for (key, value) in url::form_urlencoded::parse(text.as_bytes()) {
            self.add_value(&join_key_path(parent, &key), &value, depth);
        }
    }

    pub(super) fn add_json(&mut self, name: &str, json: &Value, depth: usize) {
        match json {
            _ if depth > MAX_DEPTH => self.is_truncated = true,
            Value::Object(members) => {
                for (key, member) in members {
                    self.add_json(&join_key_path(name, key), member, depth + 1);
                }
            }
            Value::Array(items)
                if items.is_empty() && categorize_key(name).intersects(SERVER_UI) =>
            {
                self.push_parameter(name, "")
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add_json(&format!("{name}[{index}]"), item, depth + 1);
                }
            }
            Value::String(text) => self.add_value(name, text, depth),
            Value::Null => self.push_parameter(name, ""),
            scalar => self.push_parameter(name, &scalar.to_string()),
        }
    }
}

/// Whether `text` has the syntax of `application/x-www-form-urlencoded`.
pub fn is_form_encoded(text: &str) -> bool {
    let is_key = |key: &str| {
        !key.is_empty()
            && key
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-.[]%$".contains(&byte))
    };
    let is_padded_base64 = text.ends_with('=') && !text.contains('&');
    !is_padded_base64
        && !text.contains(char::is_whitespace)
        && text
            .split('&')
            .all(|part| part.split_once('=').is_some_and(|(key, _)| is_key(key)))
}
