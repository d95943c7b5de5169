//! One named value of a request, and what its key says about it.

use crate::text::truncate_text;
use crate::values::is_operation_name;
use crate::vocabulary::{KEYS, category::*};
use holdpoint_redaction::parse_card_number;
use serde::{Deserialize, Serialize};

/// The name given to a text body that has no structure.
pub const PLAIN_TEXT_NAME: &str = "plain text";
const MAX_NAME_CHARS: usize = 300;
const MIN_OPAQUE_BODY_BYTES: usize = 16;
/// Longer than a UUID or a SHA-1 digest, which only identify something.
const MIN_OPAQUE_VALUE_BYTES: usize = 41;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    /// The whole key path, such as `order.lines[0].price`.
    pub name: String,
    pub value: String,
    /// The categories of the key.
    pub categories: TermCategories,
    /// Recorded separately, because a masked `value` no longer shows it.
    pub is_card_number: bool,
}

impl Parameter {
    pub fn new(name: &str, value: &str) -> Self {
        let name = truncate_text(name, MAX_NAME_CHARS);
        Self {
            categories: categorize_key(&name),
            name,
            value: value.to_owned(),
            is_card_number: parse_card_number(value).is_some(),
        }
    }

    /// Whether the value is one long run of base64 or hex, under a key that marks a whole payload.
    pub fn is_opaque_payload(&self) -> bool {
        let key = get_leaf_key(&self.name).to_lowercase();
        let is_whole_body = key == PLAIN_TEXT_NAME;
        let is_payload_key = self.categories.intersects(ENVELOPE)
            || ["cipher", "encrypted", "jwe"]
                .iter()
                .any(|word| key.contains(word));
        let is_encoded = self
            .value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.".contains(&byte));
        let min_length = if is_whole_body {
            MIN_OPAQUE_BODY_BYTES
        } else {
            MIN_OPAQUE_VALUE_BYTES
        };
        (is_whole_body
            || is_payload_key
                && !self
                    .categories
                    .intersects(PAYMENT_INSTRUMENT | SECRET | PASSWORD | NONCE))
            && is_encoded
            && self.value.len() >= min_length
    }

    /// Whether the parameter is in the request's envelope, and not in a record that the request carries.
    pub fn is_top_level(&self) -> bool {
        split_key_path(&self.name)
            .rev()
            .skip(1)
            .all(|parent| KEYS.categorize(parent).intersects(ENVELOPE))
    }

    /// Whether the value names the request's operation, as in `action=delete`.
    pub fn is_operation(&self) -> bool {
        let is_batch_path = self.name.ends_with("].path") && self.value.starts_with('/');
        let has_operation_key = self.categories.intersects(OPERATION)
            && !matches!(self.value.as_str(), "GET" | "POST" | "PUT" | "PATCH");
        (has_operation_key || is_batch_path)
            && is_operation_name(&self.value)
            && self.is_top_level()
    }

    pub fn is_truthy(&self) -> bool {
        !matches!(
            self.value.as_str(),
            "" | "0" | "false" | "False" | "null" | "no" | "off"
        )
    }

    pub fn is_boolean(&self) -> bool {
        matches!(self.value.as_str(), "true" | "false")
    }
}

/// The keys in `path`, outermost first, without array indexes.
pub fn split_key_path(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['.', '[', ']', '$', ':'])
        .filter(|key| !key.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The innermost key in `path`, or an empty string.
pub fn get_leaf_key(path: &str) -> &str {
    split_key_path(path).next_back().unwrap_or_default()
}

pub fn join_key_path(parent: &str, key: &str) -> String {
    if parent.is_empty() {
        key.to_owned()
    } else {
        format!("{parent}.{key}")
    }
}

/// The categories of the key `path`. A generic leaf, as in `amount.value` or `payee.name`, takes them from its parent.
pub fn categorize_key(path: &str) -> TermCategories {
    let mut keys = split_key_path(path).rev();
    let leaf = keys.next().unwrap_or_default();
    let mut categories = KEYS.categorize(leaf);
    if categories.intersects(GENERIC)
        && let Some(parent) = keys.clone().next()
    {
        categories |= KEYS.categorize(parent)
            & (AMOUNT | PAYEE | SECONDARY_VALUE | PASSWORD | SECRET | QUERY);
        categories |= KEYS.categorize(&format!("{parent} {leaf}"));
    }
    let ancestors: TermCategories = keys.map(|key| KEYS.categorize(key)).collect();
    // Under `filter`, a payee or a message is only a search term.
    if ancestors.intersects(FILTER) {
        categories.intersection(SECRET | PASSWORD | NONCE) | QUERY
    } else {
        categories | ancestors.intersection(COOKIES | SERVER_UI)
    }
}
