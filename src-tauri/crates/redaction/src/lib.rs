//! The one secret detector, and the type that proves that a value has passed through it.
//!
//! A secret is recognised by its name (`names`, `fields`, `assignments`), by its format (`formats`, `card_numbers`), or because
//! the session has seen it in a secret field (`learned`). Masking is for output only: compare and navigate with raw values.

mod assignments;
mod card_numbers;
mod fields;
mod formats;
mod learned;
mod names;
mod operator_input;
mod records;
mod redactor;
mod spans;

pub use card_numbers::{find_card_numbers, parse_card_number};
pub use fields::{find_secret_fields, is_secret_field};
pub use redactor::Redactor;

use serde::Serialize;

/// Replaces a secret. The last four digits of a card number follow it.
pub const MASK: &str = "••••";

/// A type whose page-derived text can be masked in place. Masking twice gives the same result as masking once.
pub trait Redact: Sized {
    fn redact(&mut self, redactor: &Redactor);

    /// Overridden where one secret can span several `items`.
    fn redact_slice(items: &mut [Self], redactor: &Redactor) {
        for item in items {
            item.redact(redactor);
        }
    }
}

/// A value with its secrets masked. Only [`Redactor::redact`] constructs one, and it gives no mutable access.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Redacted<T>(T);

impl<T> Redacted<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> std::ops::Deref for Redacted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Masks `value` by names and formats alone, for data that belongs to no open session.
pub fn redact<T: Redact>(value: T) -> Redacted<T> {
    Redactor::default().redact(value)
}

/// Masks `text` by names and formats alone, as for a log line.
pub fn mask_text(text: &str) -> String {
    Redactor::default().mask_text(text)
}

/// Masks only card numbers and self-identifying tokens. The result depends on no name and no session, so it can be compared.
pub fn mask_formats(text: &str) -> String {
    spans::replace_spans(text, formats::find_formats(text, ""))
}
