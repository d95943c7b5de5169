//! What the operator typed or pasted in a session's take-overs.
//!
//! It is often an ordinary word, so it is masked where a field or a request parameter holds it. Text is searched only for
//! a distinctive value.

use crate::Redactor;
use holdpoint_model::Field;
use secrecy::{ExposeSecret, SecretString};
use std::collections::VecDeque;

/// The limit for each list. Beyond it the oldest value is dropped.
const MAX_VALUE_COUNT: usize = 256;
/// After the hand-back, a shorter value is masked only under the name of its field.
pub(crate) const MIN_UNNAMED_CHARS: usize = 3;

struct OperatorValue {
    /// The name of its field, or empty.
    name: String,
    value: SecretString,
    normalized: SecretString,
}

impl OperatorValue {
    fn new(name: &str, value: &str) -> Self {
        Self {
            name: name.to_owned(),
            value: value.into(),
            normalized: normalize_value(value).into(),
        }
    }
}

#[derive(Default)]
pub(crate) struct OperatorInput {
    /// From the first typed character of a take-over until the hand-back.
    is_typing: bool,
    /// The text since the last commit. It is recorded before dispatch, because its last key may submit the form.
    pending_text: Option<OperatorValue>,
    /// The operator's fields after the latest key.
    pending_fields: Vec<OperatorValue>,
    committed: VecDeque<OperatorValue>,
    /// Amounts and payees, which an approval must state.
    disclosed: VecDeque<String>,
}

/// A page or a form encoding may change spaces, punctuation, line endings and case.
fn normalize_value(value: &str) -> String {
    let normalized: String = value
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect();
    if normalized.is_empty() {
        value.trim().to_owned()
    } else {
        normalized
    }
}

fn push_bounded<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() == MAX_VALUE_COUNT {
        list.pop_front();
    }
    list.push_back(item);
}

impl OperatorInput {
    fn append_text(&mut self, text: &str) {
        let previous = self
            .pending_text
            .as_ref()
            .map_or("", |pending| pending.value.expose_secret());
        self.pending_text = Some(OperatorValue::new("", &format!("{previous}{text}")));
        self.is_typing = true;
    }

    fn set_fields(&mut self, fields: &[Field]) {
        let fields = fields
            .iter()
            .filter(|field| field.signals.entered_by_operator)
            .take(MAX_VALUE_COUNT);
        self.pending_fields = fields
            .map(|field| OperatorValue::new(&field.name, &field.value))
            .collect();
    }

    fn commit(&mut self) {
        for pending in self
            .pending_text
            .take()
            .into_iter()
            .chain(self.pending_fields.drain(..))
        {
            self.committed.retain(|known| {
                known.name != pending.name
                    || known.value.expose_secret() != pending.value.expose_secret()
            });
            push_bounded(&mut self.committed, pending);
        }
    }

    /// `stated` is an amount or a payee as an approval states it, possibly with a currency or other words around the value.
    fn disclose(&mut self, stated: &str) {
        let is_stated = |value: &&str| {
            *value == stated || value.len() > MIN_UNNAMED_CHARS && stated.contains(value)
        };
        let values: Vec<_> = self
            .list_values()
            .map(str::trim)
            .filter(is_stated)
            .map(str::to_owned)
            .collect();
        for value in values {
            push_bounded(&mut self.disclosed, value);
        }
    }

    fn list_entries(&self) -> impl Iterator<Item = &OperatorValue> {
        let entries = self
            .committed
            .iter()
            .chain(&self.pending_fields)
            .chain(&self.pending_text);
        entries.filter(|entry| {
            !entry.normalized.expose_secret().is_empty()
                && !self.is_disclosed(entry.value.expose_secret())
        })
    }

    fn is_disclosed(&self, value: &str) -> bool {
        self.disclosed
            .iter()
            .any(|disclosed| disclosed == value.trim())
    }

    pub fn list_values(&self) -> impl Iterator<Item = &str> {
        self.list_entries().map(|entry| entry.value.expose_secret())
    }

    /// `value`, of the field or request parameter `name`, came from the operator.
    pub fn contains_named_value(&self, name: &str, value: &str) -> bool {
        let mut entries = self.list_entries().peekable();
        if entries.peek().is_none() || value.trim().is_empty() || self.is_disclosed(value) {
            return false;
        }
        let value = normalize_value(value);
        // A code with one box for each character is sent before the last box can be read.
        let is_pending_character = value.chars().count() == 1
            && self
                .pending_text
                .as_ref()
                .is_some_and(|pending| pending.normalized.expose_secret().ends_with(&value));
        is_pending_character
            || entries.any(|entry| {
                let typed = entry.normalized.expose_secret();
                let is_long = typed.chars().count() >= MIN_UNNAMED_CHARS;
                typed == value && (is_long || self.is_typing || entry.name == name)
                    || self.is_typing && typed.len() > MIN_UNNAMED_CHARS && value.contains(typed)
            })
    }
}

impl Redactor {
    /// Call before `text` is dispatched to the page.
    pub fn record_operator_text(&self, text: &str) {
        self.0.write().edit_operator_input().append_text(text);
    }

    /// Records the current values of those `fields` that the operator has typed into.
    pub fn record_operator_fields(&self, fields: &[Field]) {
        self.0.write().edit_operator_input().set_fields(fields);
    }

    /// Keeps the values recorded so far, which further typing would otherwise replace.
    pub fn commit_operator_input(&self) {
        self.0.write().edit_operator_input().commit();
    }

    /// Call at the hand-back.
    pub fn end_operator_input(&self) {
        self.commit_operator_input();
        self.0.write().edit_operator_input().is_typing = false;
    }

    /// Stops masking the operator's input that is part of `stated`, an amount or a payee that an approval must state.
    pub fn disclose_operator_input(&self, stated: &str) {
        if self.has_operator_input() {
            self.0.write().edit_operator_input().disclose(stated);
        }
    }

    /// The operator has typed in a take-over that has not ended.
    pub fn is_operator_typing(&self) -> bool {
        self.0.read().get_operator_input().is_typing
    }

    pub fn has_operator_input(&self) -> bool {
        self.0
            .read()
            .get_operator_input()
            .list_values()
            .next()
            .is_some()
    }
}
