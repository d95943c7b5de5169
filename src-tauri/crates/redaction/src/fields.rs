//! Decides from a form field's signals whether it holds a secret.

use crate::card_numbers::{find_split_card_numbers, parse_card_number};
use crate::names::{
    NameClass, classify_name, is_card_code_name, is_reference_name, mentions_secret,
};
use holdpoint_model::{Field, FieldSignals};

const SECRET_AUTOCOMPLETE_TOKENS: [&str; 5] = [
    "current-password",
    "new-password",
    "one-time-code",
    "cc-number",
    "cc-csc",
];

/// `field` holds a password, a card's number or security code, a one-time code or a key, judged without its neighbours.
pub fn is_secret_field(field: &Field) -> bool {
    let signals = &field.signals;
    let names = [&field.name, &field.label, &signals.id];
    let is_secret_name = |name: &&String| {
        let is_token = !field.hidden
            && classify_name(name) == NameClass::Token
            && NameClass::Token.masks_value(&field.value);
        is_token || mentions_secret(name)
    };
    field.kind == "password"
        || signals.was_password
        || signals.text_security
        || is_secret_box(field)
        || field
            .autocomplete
            .split_whitespace()
            .any(|token| SECRET_AUTOCOMPLETE_TOKENS.contains(&token))
        || parse_card_number(&field.value).is_some()
            && !names.iter().any(|name| is_reference_name(name))
        || accepts_text(field) && names.iter().any(is_secret_name)
}

/// `field` is one box of a one-time code or of a card number, which may still be incomplete.
fn is_secret_box(field: &Field) -> bool {
    const MIN_BOX_COUNT: usize = 4;
    let FieldSignals {
        box_values,
        box_index,
        box_label,
        max_length,
        ..
    } = &field.signals;
    let values: Vec<_> = box_values.iter().map(String::as_str).collect();
    let index = *box_index as usize;
    if find_split_card_numbers(&values)
        .iter()
        .any(|range| range.contains(&index))
    {
        return true;
    }
    let has_enough_boxes = values.len() >= MIN_BOX_COUNT;
    // The last box of a card number completes the checksum. Until then only its layout shows what the first boxes hold.
    let is_incomplete_card_number = || {
        let filled_count = values.iter().take_while(|value| !value.is_empty()).count();
        let is_group =
            |value: &&str| value.len() == 4 && value.bytes().all(|byte| byte.is_ascii_digit());
        let groups = [&values[..index], &[field.value.as_str()]].concat();
        index < MIN_BOX_COUNT
            && filled_count < MIN_BOX_COUNT
            && groups.iter().all(is_group)
            && matches!(
                groups[0].as_bytes(),
                [b'3'..=b'6', ..] | [b'2', b'2'..=b'7', ..]
            )
    };
    match max_length {
        Some(1) if has_enough_boxes => true,
        Some(4) if has_enough_boxes && index < values.len() && is_incomplete_card_number() => true,
        // A box with a label of its own, such as an expiry date after a card number, is judged by that label.
        _ => field.label.len() <= 1 && mentions_secret(box_label),
    }
}

/// Whether each of a form's `fields` is secret. Also finds a card number that is split over boxes, and the code beside one.
pub fn find_secret_fields(fields: &[Field]) -> Vec<bool> {
    let mut is_secret: Vec<_> = fields.iter().map(is_secret_field).collect();
    let values: Vec<_> = fields.iter().map(|field| field.value.as_str()).collect();
    let split_numbers = find_split_card_numbers(&values);
    let has_card_number = !split_numbers.is_empty()
        || values
            .iter()
            .any(|value| parse_card_number(value).is_some());
    for range in split_numbers {
        is_secret[range].fill(true);
    }
    if has_card_number {
        for (field, is_secret) in fields.iter().zip(&mut is_secret) {
            *is_secret |= is_card_code(field);
        }
    }
    is_secret
}

fn is_card_code(field: &Field) -> bool {
    let has_format =
        matches!(field.value.len(), 3 | 4) && field.value.bytes().all(|byte| byte.is_ascii_digit());
    has_format
        && accepts_text(field)
        && is_card_code_name(&format!("{} {}", field.name, field.label))
}

fn accepts_text(field: &Field) -> bool {
    !matches!(
        field.kind.as_str(),
        "checkbox" | "radio" | "select" | "submit" | "button"
    )
}
