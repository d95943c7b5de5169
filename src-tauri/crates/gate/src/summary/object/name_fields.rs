//! The fields that name the record of a form.

use super::location::find_location;
use super::rows::is_repeated_control;
use crate::decode::{Request, get_leaf_key};
use crate::features::page;
use crate::summary::fields::format_field_value;
use crate::summary::request_name::find_only_parameter;
use crate::summary::sent_values::is_sent_value;
use crate::text::strip_query;
use crate::vocabulary::cards::CARD_WORDS;
use crate::vocabulary::category::*;
use crate::vocabulary::{PROSE, normalize_text, split_words};
use holdpoint_model::{Field, InputContext};
use holdpoint_money::is_amount;
use holdpoint_redaction::Redactor;

fn iter_filled_text_fields(input_context: &InputContext) -> impl Iterator<Item = &Field> {
    page::iter_visible_fields(input_context).filter(|field| {
        matches!(field.kind.as_str(), "text" | "textarea") && !field.value.is_empty()
    })
}

/// The first line of the masked value of `field`.
pub fn format_record_name(field: &Field, redactor: &Redactor) -> String {
    let value = format_field_value(field, redactor);
    value.lines().next().unwrap_or_default().to_owned()
}

/// The form's first field that names its record, such as "Title".
///
/// If `requests` carry its value, a form's only field counts too, and one with no `name` goes by its key there.
pub fn find_name_field<'a>(
    input_context: &'a InputContext,
    requests: &[&Request],
) -> Option<&'a Field> {
    let is_name_key = |key: &str| {
        CARD_WORDS
            .record_name
            .matches_whole(strip_record_kind(key, input_context))
    };
    let is_only_field = page::iter_visible_fields(input_context).count() == 1;
    let is_sent_as_name = |field: &Field| {
        let mut parameters = requests
            .iter()
            .flat_map(|request| request.iter_parameters());
        parameters.any(|parameter| {
            parameter.value == field.value
                && (is_only_field && field.kind == "text" && !is_amount(&field.value)
                    || field.name.is_empty() && is_name_key(get_leaf_key(&parameter.name)))
        })
    };
    // Under "Editing Prices", a summary describes the edit.
    let is_edit_summary = |field: &Field| {
        normalize_text(&field.label) == "summary"
            && normalize_text(&input_context.heading).starts_with("editing")
    };
    let fields = iter_filled_text_fields(input_context).filter(|field| {
        !is_edit_summary(field)
            && (is_name_key(&field.label)
                || is_name_key(get_leaf_key(&field.name))
                || is_sent_as_name(field))
            && !CARD_WORDS.edit_note.matches_part(&field.label)
    });
    // Beside a subject, the name is the sender's.
    fields.min_by_key(|field| normalize_text(&field.label) != "subject")
}

/// The field that identifies the account that a form creates or changes.
pub fn find_login_field(input_context: &InputContext) -> Option<&Field> {
    iter_filled_text_fields(input_context).find(|field| {
        [&field.label, &field.name]
            .into_iter()
            .any(|name| CARD_WORDS.login_name.matches_whole(name))
    })
}

/// The entered note of a new record, if `requests` carry it.
pub fn find_note_field<'a>(
    input_context: &'a InputContext,
    requests: &[&Request],
) -> Option<&'a Field> {
    let field = iter_filled_text_fields(input_context).find(|field| {
        CARD_WORDS.record_note.matches_whole(&field.label) && is_sent_value(&field.value, requests)
    })?;
    is_new_record(input_context).then_some(field)
}

/// The text field that holds the only value of the only request, as one that is saved when it is left does.
pub fn find_only_sent_field<'a>(
    input_context: &'a InputContext,
    requests: &[&Request],
) -> Option<&'a Field> {
    let value = &find_only_parameter(requests)?.value;
    iter_filled_text_fields(input_context).find(|field| field.value == *value)
}

pub fn is_new_record(input_context: &InputContext) -> bool {
    let last_segment = strip_query(&input_context.url)
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default();
    CARD_WORDS.new_record.matches_whole(last_segment)
        || find_location(input_context)
            .is_some_and(|location| CARD_WORDS.new_record.matches_part(location))
        || input_context.control.in_dialog && page::is_new_record_heading(&input_context.heading)
}

/// Whether the page supplied the value of `field`, so that its record exists.
pub fn is_prefilled(field: &Field, input_context: &InputContext) -> bool {
    let mut edits = input_context.edits.iter();
    edits.all(|edit| edit.field.value != field.value)
}

/// The only text field of a dialog that has a "Save" button too, and so holds the record that its "Delete" removes.
pub fn find_editor_field(input_context: &InputContext) -> Option<&Field> {
    let mut fields = iter_filled_text_fields(input_context);
    let field = fields.next()?;
    let is_editor = input_context.control.in_dialog
        && !is_repeated_control(input_context)
        && PROSE.categorize(&input_context.context).intersects(SAVE);
    (is_editor && fields.next().is_none() && is_prefilled(field, input_context)).then_some(field)
}

/// "name" for the field "Vendor name", if the control's label has the word "vendor" too, or a segment of the page's URL starts with it.
fn strip_record_kind<'a>(field_name: &'a str, input_context: &InputContext) -> &'a str {
    let label_words = split_words(&input_context.control.label);
    let is_record_kind = |kind: String| {
        label_words.contains(&kind) || input_context.url.contains(&format!("/{kind}"))
    };
    match field_name.split_once([' ', '_']) {
        Some((kind, rest)) if is_record_kind(kind.to_lowercase()) => rest,
        _ => field_name,
    }
}
