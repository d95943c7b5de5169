//! Combines the detectors with what a session has learned.

use crate::assignments::find_assignments;
use crate::card_numbers::{find_split_card_numbers, parse_card_number};
use crate::formats::find_formats;
use crate::learned::{LearnedValues, ValueSource, find_delimited, is_distinctive};
use crate::names::{NameClass, classify_name, is_uuid};
use crate::spans::{Span, replace_spans};
use crate::{MASK, Redact, Redacted, find_secret_fields, is_secret_field};
use holdpoint_model::Field;
use parking_lot::RwLock;
use percent_encoding::percent_decode_str;
use secrecy::ExposeSecret;
use serde_json::Value;
use std::sync::Arc;

/// One box of a one-time code holds a digit, which says nothing alone and occurs everywhere.
const MIN_UNNAMED_VALUE_BYTES: usize = 3;

/// Masks the secrets of one session. Clones share the learned values.
#[derive(Clone, Default)]
pub struct Redactor(pub(crate) Arc<RwLock<LearnedValues>>);

impl std::fmt::Debug for Redactor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Redactor")
    }
}

impl Redactor {
    pub fn redact<T: Redact>(&self, mut value: T) -> Redacted<T> {
        value.redact(self);
        Redacted(value)
    }

    /// Learns a secret whose field is unknown.
    pub fn learn_value(&self, value: &str) {
        self.learn_named_value("", value);
    }

    /// Learns a secret that is, or is about to be, in the field called `name`.
    pub fn learn_named_value(&self, name: &str, value: &str) {
        // A card number is masked by its format, which keeps its last four digits.
        if parse_card_number(value).is_none() {
            self.0.write().insert(ValueSource::Field, name, value);
        }
    }

    /// Learns the value of `field` if it is secret.
    pub fn learn_field(&self, field: &Field) {
        if is_secret_field(field) {
            self.learn_named_value(&field.name, &field.value);
        }
    }

    /// Learns the secret values among `fields`.
    pub fn learn_fields(&self, fields: &[Field]) {
        for field in select_secret_fields(fields) {
            self.learn_named_value(&field.name, &field.value);
        }
    }

    /// Learns the `fields` of the form that is receiving input. See [`Self::is_form_secret`].
    pub fn learn_form(&self, fields: &[Field]) {
        self.learn_fields(fields);
        let values = select_secret_fields(fields).map(|field| field.value.as_str());
        self.0.write().form_values = values
            .filter(|value| value.len() >= MIN_UNNAMED_VALUE_BYTES)
            .map(Into::into)
            .collect();
    }

    /// Learns a secret that is about to be typed into the field `name` of the form last given to [`Self::learn_form`].
    pub fn learn_typed_value(&self, name: &str, value: &str) {
        self.learn_named_value(name, value);
        if value.len() >= MIN_UNNAMED_VALUE_BYTES {
            self.0.write().form_values.push(value.into());
        }
    }

    /// `value` is in a secret field of the form that received the latest input. A script may send it under any name.
    pub fn is_form_secret(&self, value: &str) -> bool {
        self.0
            .read()
            .form_values
            .iter()
            .any(|known| known.expose_secret() == value)
    }

    /// Learns the password and the tokens in `url`, so that they are also masked where a page repeats them.
    pub fn learn_url(&self, url: &str) {
        let Ok(url) = url::Url::parse(url) else {
            return;
        };
        let password = url
            .password()
            .map(|password| percent_decode_str(password).decode_utf8_lossy());
        let fragment_query = url
            .fragment()
            .and_then(|fragment| fragment.rsplit('?').next());
        let parameters = url
            .query()
            .into_iter()
            .chain(fragment_query)
            .flat_map(|part| url::form_urlencoded::parse(part.as_bytes()));
        let tokens = parameters.filter_map(|(name, value)| {
            let class = classify_name(&name);
            // A token that is a UUID often doubles as the identifier of an order.
            (class != NameClass::Ambiguous && class.masks_value(&value) && !is_uuid(&value))
                .then_some(value)
        });
        for value in password
            .into_iter()
            .chain(tokens)
            .filter(|value| is_distinctive(value))
        {
            self.0.write().insert(ValueSource::Url, "", &value);
        }
    }

    /// Masks any text: prose, a URL, a script, or a body in JSON or HTML.
    pub fn mask_text(&self, text: &str) -> String {
        replace_spans(text, self.find_secrets(text, ""))
    }

    /// Masks the value of a field or a request parameter.
    pub fn mask_named_value(&self, name: &str, value: &str) -> String {
        if self
            .0
            .read()
            .get_operator_input()
            .contains_named_value(name, value)
        {
            return Self::mask_secret(value);
        }
        self.mask_classified_value(name, classify_name(name), value)
    }

    /// Masks a value that is known to be secret. The last four digits of a card number stay.
    pub fn mask_secret(value: &str) -> String {
        match parse_card_number(value) {
            Some(digits) => format!("{MASK} {}", &digits[digits.len() - 4..]),
            None if value.is_empty() => String::new(),
            None => MASK.to_owned(),
        }
    }

    /// Masks the result of a script that could read `fields`, including values too common to search for elsewhere.
    pub fn mask_script_result(&self, result: &mut Value, fields: &[Field]) {
        self.learn_fields(fields);
        let operator_fields = fields
            .iter()
            .filter(|field| field.signals.entered_by_operator);
        let values: Vec<_> = select_secret_fields(fields)
            .chain(operator_fields)
            .map(|field| field.value.as_str())
            .collect();
        self.mask_json(result, "", &values);
    }

    /// Masks text that may echo a field, such as a console line. Common values are masked too, where they stand alone.
    pub fn mask_console_text(&self, text: &str) -> String {
        let mut spans = self.find_secrets(text, "");
        spans.extend(find_common_values(text, self.0.read().list_field_values()));
        replace_spans(text, spans)
    }

    /// `name` is the key or column of `json`. `common_values` are masked wherever they stand alone.
    pub(crate) fn mask_json(&self, json: &mut Value, name: &str, common_values: &[&str]) {
        let mask_scalar = |text: &str| {
            let class = match classify_name(name) {
                NameClass::Ambiguous => NameClass::Public,
                class => class,
            };
            let masked = self.mask_classified_value(name, class, text);
            replace_spans(
                &masked,
                find_common_values(&masked, common_values.iter().copied()),
            )
        };
        match json {
            Value::String(text) => *text = mask_scalar(text),
            Value::Number(number) => {
                let text = number.to_string();
                let masked = mask_scalar(&text);
                if masked != text {
                    *json = masked.into();
                }
            }
            Value::Array(items) => {
                let texts: Vec<_> = items
                    .iter()
                    .map(|item| item.as_str().unwrap_or_default())
                    .collect();
                for range in find_split_card_numbers(&texts) {
                    items[range.start..range.end - 1].fill(MASK.into());
                }
                let header = items
                    .first()
                    .and_then(Value::as_array)
                    .cloned()
                    .unwrap_or_default();
                for (row_index, item) in items.iter_mut().enumerate() {
                    match item {
                        Value::Array(cells) if row_index > 0 && cells.len() == header.len() => {
                            self.mask_table_row(cells, &header, common_values);
                        }
                        _ => self.mask_json(item, name, common_values),
                    }
                }
            }
            Value::Object(members) => {
                for (key, mut member) in std::mem::take(members) {
                    self.mask_json(&mut member, &key, common_values);
                    members.insert(self.mask_text(&key), member);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// The first row may be data and not a header, so it can exempt a column of references but never marks one as secret.
    fn mask_table_row(&self, cells: &mut [Value], header: &[Value], common_values: &[&str]) {
        for (cell, column) in cells.iter_mut().zip(header) {
            let name = column
                .as_str()
                .filter(|name| classify_name(name) == NameClass::Public)
                .unwrap_or_default();
            self.mask_json(cell, name, common_values);
        }
    }

    fn mask_classified_value(&self, name: &str, class: NameClass, value: &str) -> String {
        if class.masks_value(value) || self.0.read().contains_field(name, value) {
            return Self::mask_secret(value);
        }
        replace_spans(value, self.find_secrets(value, name))
    }

    fn find_secrets(&self, text: &str, name: &str) -> Vec<Span> {
        let mut spans = find_formats(text, name);
        let mut assignments = find_assignments(text);
        // "Card number: 4111 1111 1111 1111" is masked by its format, which keeps the last four digits.
        let format_starts: std::collections::HashSet<_> =
            spans.iter().map(|span| span.range.start).collect();
        assignments.retain(|span| {
            !format_starts.contains(&span.range.start)
                || parse_card_number(&text[span.range.clone()]).is_none()
        });
        spans.extend(assignments);
        spans.extend(self.0.read().find_values(text));
        spans
    }
}

fn select_secret_fields(fields: &[Field]) -> impl Iterator<Item = &Field> {
    fields
        .iter()
        .zip(find_secret_fields(fields))
        .filter_map(|(field, is_secret)| is_secret.then_some(field))
}

fn find_common_values<'a>(text: &str, values: impl Iterator<Item = &'a str>) -> Vec<Span> {
    let values =
        values.filter(|value| value.len() >= MIN_UNNAMED_VALUE_BYTES && !is_distinctive(value));
    values
        .flat_map(|value| find_delimited(text, value))
        .collect()
}
