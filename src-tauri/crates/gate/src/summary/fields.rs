//! How fields and other page text appear on a card.

use crate::features::page::get_display_value;
use crate::text::sanitize_text;
use holdpoint_model::{Field, FieldChange, FieldEdit};
use holdpoint_redaction::{Redactor, is_secret_field};

const MAX_TEXT_CHARS: usize = 500;
const MAX_FIELD_VALUE_CHARS: usize = 2_000;
const CONTEXT_CHARS: usize = 60;

pub fn mask_for_display(text: &str, redactor: &Redactor) -> String {
    sanitize_text(&redactor.mask_text(text), MAX_TEXT_CHARS)
}

/// The label of `field`, or its `name` if it is hidden or has no label.
pub fn get_field_name(field: &Field) -> &str {
    if field.label.is_empty() || field.hidden {
        &field.name
    } else {
        &field.label
    }
}

/// Both values of `edit`, masked as its field's value is. Long texts are cut to the part that differs.
pub fn format_edit(edit: &FieldEdit, redactor: &Redactor) -> FieldChange {
    let mask_value = |value: &str| match value {
        "" => String::new(),
        value => mask_field_value(&edit.field, value, redactor),
    };
    let [before, after] = trim_common_ends([mask_value(&edit.before), mask_value(&edit.after)])
        .map(|value| sanitize_text(&value, MAX_FIELD_VALUE_CHARS));
    // The label of a radio button outside a captioned group is its value.
    let is_value_label = edit.field.kind == "radio" && edit.field.label == edit.after;
    let label = if is_value_label {
        &edit.field.name
    } else {
        strip_icon_name(get_field_name(&edit.field)).trim_end_matches([':', '*', ' '])
    };
    FieldChange {
        label: mask_for_display(label, redactor),
        before,
        after,
    }
}

/// An icon font draws a word such as `attach_money` as a picture, so that word is not part of `label`.
fn strip_icon_name(label: &str) -> &str {
    match label.split_once(' ') {
        Some((word, rest)) if word.contains('_') && rest.starts_with(char::is_uppercase) => rest,
        _ => label,
    }
}

/// Replaces all but `CONTEXT_CHARS` of the common prefix and suffix of `texts` with an ellipsis.
fn trim_common_ends(texts: [String; 2]) -> [String; 2] {
    let [first, second] = texts.map(|text| text.chars().collect::<Vec<_>>());
    let prefix_length = first
        .iter()
        .zip(&second)
        .take_while(|(a, b)| a == b)
        .count();
    let [first_rest, second_rest] =
        [&first, &second].map(|text| text[prefix_length..].iter().rev());
    let suffix_length = first_rest
        .zip(second_rest)
        .take_while(|(a, b)| a == b)
        .count();
    let [prefix_cut, suffix_cut] =
        [prefix_length, suffix_length].map(|length| length.saturating_sub(CONTEXT_CHARS));
    let get_marker = |cut: usize| (cut > 0).then_some('…');
    [first, second].map(|text| {
        let kept = text[prefix_cut..text.len() - suffix_cut].iter().copied();
        let start = get_marker(prefix_cut).into_iter();
        start.chain(kept).chain(get_marker(suffix_cut)).collect()
    })
}

/// The displayed value of `field`, masked if it is secret or the operator entered it.
pub fn format_field_value(field: &Field, redactor: &Redactor) -> String {
    let masked = mask_field_value(field, get_display_value(field), redactor);
    sanitize_text(&masked, MAX_FIELD_VALUE_CHARS)
}

fn mask_field_value(field: &Field, value: &str, redactor: &Redactor) -> String {
    let is_unnamed_secret = field.name.is_empty() && redactor.is_form_secret(value);
    if is_secret_field(field) || is_unnamed_secret || field.signals.entered_by_operator {
        Redactor::mask_secret(value)
    } else {
        redactor.mask_named_value(&field.name, value)
    }
}
