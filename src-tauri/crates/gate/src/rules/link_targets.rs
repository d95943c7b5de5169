//! GETs that change a record with no command in their URL: they agree with a control that does, or set a flag.

use super::links::is_exempt;
use crate::decode::Parameter;
use crate::features::CallFeatures;
use crate::features::route::{find_last_name, has_id_key, has_path_word};
use crate::values::is_id;
use crate::vocabulary::{LINKS, PROSE, category::*, is_plural, split_words};
use std::ops::RangeInclusive;

const MAX_COMMAND_WORDS: usize = 3;
const YEARS: RangeInclusive<u32> = 1990..=2040;

pub fn does_what_label_says(features: &CallFeatures) -> bool {
    features.is_control_target()
        && (deletes_by_label(features) || changes_record(features))
        && !is_article(features)
        && !is_exempt(features)
}

/// Matches a link that sets a flag of a record, such as "Yes" on `?id=7&active=0`.
pub fn sets_state(features: &CallFeatures) -> bool {
    let is_switch = |parameter: &Parameter| {
        matches!(
            parameter.value.as_str(),
            "0" | "1" | "true" | "false" | "on" | "off" | "yes" | "no"
        )
    };
    let has_id = features.iter_data().any(|parameter| parameter.name == "id");
    let sets_status = has_id
        && has_path_word(features, &["status"])
        && features
            .iter_data()
            .any(|parameter| parameter.name == "status");
    let is_signed = has_own_token(features) && !features.label.is_read_only();
    let sets_flag = features.iter_data().any(|parameter| {
        is_switch(parameter)
            && !has_id_key(parameter)
            && !parameter.categories.intersects(QUERY)
            && (has_id && parameter.categories.intersects(CHANGE)
                || is_signed && (has_id || names_record(features)))
    });
    features.is_control_target()
        && features.is_activation()
        && (sets_flag || sets_status || is_workflow_step(features))
        && !features.names.last.intersects(READ | PREVIEW | OPENS_FORM)
        && !is_exempt(features)
}

/// Whether a control that is labelled with a final status, as a workflow's are, has its script send parameters to one record.
fn is_workflow_step(features: &CallFeatures) -> bool {
    let mut segments = features.request.segments.iter();
    PROSE.is_single_phrase(features.get_label_text(), FINAL_STATUS)
        && !features.is_navigation()
        && segments
            .rfind(|segment| !segment.is_empty())
            .is_some_and(|segment| is_id(segment))
        && features.has_significant_parameters()
        && !features.keys.intersects(QUERY)
}

/// Whether the link has a token that its page's own URL lacks. Some applications put one in every link, and the others only in those that write.
fn has_own_token(features: &CallFeatures) -> bool {
    let page_url = features
        .input_context
        .map_or("", |input_context| &input_context.frame_url);
    features.iter_nonces().any(|parameter| {
        (LINKS.categorize(&parameter.name).intersects(NONCE)
            || parameter.name == "token" && features.is_navigation())
            && !page_url.contains(&format!("{}=", parameter.name))
    })
}

/// An article's path has a year or ends with its title, which may start with any verb.
fn is_article(features: &CallFeatures) -> bool {
    let segments = &features.request.segments;
    let title_words = split_words(features.get_label_text());
    // After a collection such as `invoices`, the same number is an id.
    let has_year = segments.array_windows().any(|[parent, segment]| {
        segment.parse().is_ok_and(|year| YEARS.contains(&year))
            && (!is_plural(parent) || LINKS.is_single_phrase(parent, ARTICLE_SECTION))
    });
    let mut names = segments.iter().filter(|segment| !segment.is_empty());
    has_year
        || title_words.len() > MAX_COMMAND_WORDS
        || title_words.len() > 1
            && names
                .next_back()
                .is_some_and(|slug| slug.contains(&title_words.join("-")))
}

fn names_record(features: &CallFeatures) -> bool {
    features.has_id_in_path()
        || features
            .iter_data()
            .any(|parameter| is_id(&parameter.value) && has_id_key(parameter))
}

/// Matches "Delete theme" on `/delete_theme/4`, and "Delete" on `/docs/delete/lease.pdf`. A title such as "Delete your account" is no bare verb.
fn deletes_by_label(features: &CallFeatures) -> bool {
    let segments = &features.request.segments;
    let has_verb_segment = segments
        .iter()
        .rev()
        .skip(1)
        .any(|segment| LINKS.is_single_phrase(segment, DELETE));
    features.action.intersects(DELETE)
        && (features.label.usually_opens_dialog && has_verb_segment
            || names_record(features) && features.names.last.intersects(DELETE))
}

fn changes_record(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    let verb = split_words(features.get_label_text())
        .into_iter()
        .next()
        .unwrap_or_default();
    let is_command = features.is_activation()
        && (LINKS.is_single_phrase(&verb, COMMIT | CHANGE | CONFIRM)
            || !features.action.is_empty() && !features.label.usually_opens_dialog);
    let is_stored_by_script = !features.is_navigation()
        && features.names.last.intersects(CHANGE)
        && (label.intersects(SAVE) || features.get_role() == "switch");
    let is_toggled = features.is_activation()
        && starts_name(features, "toggle")
        && !features.names.last.intersects(VIEW_STATE);
    // `?accept=4` names the verb and the record at once.
    let has_flag = features
        .iter_data()
        .any(|parameter| parameter.name == verb && !parameter.categories.intersects(QUERY));
    let has_verb = starts_name(features, &verb) || sets_final_status(features);
    (is_command && has_flag
        || names_record(features) && (is_stored_by_script || is_toggled || is_command && has_verb))
        && !features.names.last.intersects(OPENS_FORM)
        && (!features.label.is_read_only() || label.intersects(CANCEL_VERB | CLOSE_VERB))
}

/// Whether the last name in the path or an operation starts with `verb`. `pay_stubs` and `merge_requests` are collections.
fn starts_name(features: &CallFeatures, verb: &str) -> bool {
    find_last_name(features)
        .into_iter()
        .chain(&features.call.operations)
        .any(|name| {
            let words = split_words(name);
            words.first().is_some_and(|first| first == verb)
                && !words.iter().any(|word| is_plural(word))
        })
}

fn sets_final_status(features: &CallFeatures) -> bool {
    let values = features
        .iter_data()
        .filter(|parameter| parameter.categories.intersects(POLL));
    values
        .map(|parameter| &parameter.value)
        .chain(features.request.segments.last())
        .any(|value| PROSE.is_single_phrase(value, FINAL_STATUS))
}
