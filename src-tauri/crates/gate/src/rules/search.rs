//! Writes that search, filter, sort or export a list.

use super::record_writes::{acts_on_rows, is_field_of_record, orders_by_read_verb};
use crate::features::CallFeatures;
use crate::features::route::has_path_word;
use crate::values::is_id;
use crate::vocabulary::{NAMES, PROSE, category::*, normalize_text, split_words};

pub fn is_search(features: &CallFeatures) -> bool {
    let CallFeatures { names, label, .. } = *features;
    let query_count = features.count_keys(QUERY);
    let is_search_control = label.is_read_only() && !label.categories.intersects(DISMISS)
        || features.get_role() == "searchbox";
    let has_only_query = query_count > 0
        && features
            .iter_data()
            .all(|parameter| parameter.categories.intersects(QUERY));
    let is_pagination = has_only_query
        && (query_count > 1 || label.categories.intersects(CONTINUE))
        && !features.is_last_step()
        && !features.is_named_after_label();

    let by_name = names.last.intersects(READ)
        && (query_count > 0
            || !label.categories.intersects(CONFIRM | CONTINUE)
            || features.categorize_heading().intersects(VIEW))
        || names.all.intersects(READ)
            && !has_path_word(features, &["button"])
            && (is_search_control || query_count > 0 && !names.last.intersects(SENSITIVE_RESOURCE))
        || exports_file(features);
    let by_keys = query_count > 0 && is_search_control
        || is_pagination && !label.categories.intersects(CONFIRM)
        || is_mostly_query(features) && !features.is_activation()
        || pages_through_table(features)
        || requests_suggestions(features);
    let changes_view = names.last.intersects(VIEW_STATE)
        && !may_enlarge_resource(features)
        && !stores_row_order(features)
        && !(label.categories.intersects(OPEN_VERB) && names.last.intersects(RECORD))
        && (is_search_control
            || label.categories.intersects(AMBIGUOUS)
            || !features.is_activation()
            || features.is_frame() && !label.categories.intersects(CONFIRM));
    let opens_form = names.operations.intersects(OPENS_FORM)
        && (is_search_control || features.input_context.is_none() && !features.has_data());

    let saves_search = features.is_activation() && label.categories.intersects(CHANGE | SIGN_UP);
    let is_contradicted = features.declares_write()
        || saves_search
        || acts_on_rows(features)
        || orders_by_read_verb(features)
        || features.has_content()
        || features.creates_named_record()
        || features.has_amount() && !is_search_control
        || features.keys.intersects(PASSWORD);
    let by_keys = by_keys && !may_be_record_fields(features);
    (by_name || by_keys || changes_view || opens_form) && !is_contradicted
}

/// A list that is sorted by dragging sends the ids of its rows.
fn stores_row_order(features: &CallFeatures) -> bool {
    has_path_word(features, &["sort", "sorting"])
        && features.iter_data().any(|parameter| {
            parameter.name.ends_with(']')
                && is_id(&parameter.value)
                && !parameter.categories.intersects(QUERY)
        })
}

/// `expand` alone opens a row, but `expand_volume` may buy more of its object.
fn may_enlarge_resource(features: &CallFeatures) -> bool {
    let mut segments = features.request.segments.iter();
    let name = segments.rfind(|segment| !segment.is_empty());
    let words = name.map(|name| split_words(name)).unwrap_or_default();
    matches!(&words[..], [verb, object, ..] if verb == "expand" && !matches!(object.as_str(), "row" | "node" | "all"))
}

/// Whether a page number, a column's heading or "Next" requests rows of a table, and names no record.
fn pages_through_table(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let label = normalize_text(&input_context.control.label);
    let is_sort_column = || {
        features.iter_data().any(|parameter| {
            split_words(&parameter.name)
                .iter()
                .any(|word| word == "sort" || word.ends_with("ordering") || word == "sidx")
                && split_words(&parameter.value).contains(&label)
        })
    };
    let is_table_control = label.parse::<u16>().is_ok()
        || features.label.categories.intersects(VIEW_STATE)
        || is_sort_column();
    // These three keys are the protocol of DataTables, which also describes each column.
    let is_table_protocol = ["draw", "start", "length"]
        .into_iter()
        .all(|key| features.iter_data().any(|parameter| parameter.name == key));
    let names_record = features.iter_data().any(|parameter| {
        !parameter.categories.intersects(QUERY) && parameter.is_truthy() && is_id(&parameter.value)
    });
    is_table_control
        && (is_table_protocol
            || is_mostly_query(features)
                && (!names_record || features.targets_own_page() && is_sort_column()))
        && !features.is_last_step()
}

/// Dates, a category or a limit also describe a booking or an expense, so the route or the label must say that they select.
fn may_be_record_fields(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    let has_only_record_keys = features.iter_data().all(|parameter| {
        !parameter.categories.intersects(QUERY) || parameter.categories.intersects(RECORD)
    });
    // "Apply" under "Apply for leave" submits, although only dates are beside it.
    let is_application = features.input_context.is_some_and(|input_context| {
        input_context
            .heading
            .starts_with(&format!("{} ", input_context.control.label))
            && PROSE.is_single_phrase(&input_context.control.label, AMBIGUOUS)
    });
    let is_read_only_label = features.label.is_unambiguously_read_only()
        && !label.intersects(OPEN_VERB | CONTEXT_DEPENDENT_VERB | CONTINUE)
        && !is_application;
    let ends_with_id = features
        .request
        .segments
        .last()
        .is_some_and(|segment| is_id(segment));
    is_field_of_record(features) && ends_with_id
        || has_only_record_keys
            && features.is_activation()
            && !is_read_only_label
            && !features.names.all.intersects(READ | REPORT)
}

fn is_mostly_query(features: &CallFeatures) -> bool {
    let query_count = features.count_keys(QUERY);
    query_count > 1 && query_count * 2 >= features.iter_data().count()
}

/// Whether typing sends only its text, under a key such as `term`. A number there may be that of a loan.
fn requests_suggestions(features: &CallFeatures) -> bool {
    features.is_typing()
        && features.keys.intersects(SEARCH)
        && features.iter_data().all(|parameter| {
            parameter.categories.intersects(QUERY)
                && !(parameter.categories.intersects(SEARCH) && is_id(&parameter.value))
        })
}

/// Whether a label such as "Download" requests a route that is named for a file format.
fn exports_file(features: &CallFeatures) -> bool {
    features.label.is_unambiguously_read_only()
        && features.is_activation()
        && features
            .get_last_word()
            .is_some_and(|word| NAMES.is_single_phrase(&word, FILE_FORMAT))
}
