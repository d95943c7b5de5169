//! Signs that a call stores a record, although a word in its name or its keys also reads.

use crate::decode::{Parameter, get_leaf_key};
use crate::features::CallFeatures;
use crate::features::model_call::find_rpc_method;
use crate::features::route::{has_id_key, has_last_word, has_path_word, repeats_label};
use crate::vocabulary::{category::*, normalize_text, split_words};
use holdpoint_model::Gesture;

/// A control with one of these is labelled with what it opens.
const NAVIGATION_ROLES: [&str; 7] = [
    "cell",
    "columnheader",
    "link",
    "listitem",
    "row",
    "tab",
    "treeitem",
];
/// A field only filters one of these.
const LIST_WORDS: [&str; 3] = ["history", "list", "results"];
/// These routes take numbers and flags that only select. A count or a balance may be set to one.
const VIEW_WORDS: [&str; 10] = [
    "availability",
    "detail",
    "details",
    "export",
    "history",
    "info",
    "list",
    "load",
    "show",
    "view",
];

/// Matches "Save" on `/estimates/17`, or a switch on `/users/4/status`: the only harmless word in the name may be that of a record.
pub fn stores_under_ambiguous_name(features: &CallFeatures) -> bool {
    let harmless_labels = BASKET | SIGN_IN | NEXT_STEP | COOKIES | MARK_READ | PREFERENCE;
    features.names.last.intersects(RECORD)
        && !features.is_frame()
        && !features.sends_page_state()
        && !features.names.all.intersects(BASKET | CHECKOUT)
        && !features.label.categories.intersects(harmless_labels)
        && (is_field_of_record(features) && !has_last_word(features, &LIST_WORDS)
            || is_storing_activation(features))
}

/// Whether a switch, or a field with the id of a record, sends the call. A product's options only ask for its price.
pub fn is_field_of_record(features: &CallFeatures) -> bool {
    // The `id` of a remote procedure call numbers that call.
    let has_id = features.has_id_in_path()
        || features.iter_data().any(|parameter| parameter.name == "id")
            && find_rpc_method(features.request, features.call).is_none();
    let is_option = features.nearby.intersects(BASKET);
    features.is_selection()
        && !features
            .label
            .categories
            .intersects(VIEW_STATE | SEARCH | LOOKUP)
        && !matches!(features.get_role(), "tab" | "searchbox")
        && features
            .input_context
            .is_some_and(|input_context| input_context.control.gesture != Gesture::Move)
        && (features.get_role() == "switch" || has_id && !is_option)
}

fn is_storing_activation(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    let has_id = features.has_id_in_path();
    if !features.is_activation() {
        return false;
    }
    if features.label.is_read_only() {
        let sets_mark = |parameter: &Parameter| {
            parameter.is_truthy()
                && split_words(&parameter.name)
                    .first()
                    .is_some_and(|verb| verb == "mark")
        };
        return has_id && label.intersects(CONTEXT_DEPENDENT_VERB)
            || features.iter_data().any(sets_mark)
            || features.has_amount() && has_last_word(features, &["load"]);
    }
    let mut values = iter_record_values(features).peekable();
    if features.action.intersects(IRREVERSIBLE) {
        // Its card may be approved already, and an accompanying check must not take that approval.
        has_id && values.peek().is_some()
    } else if label.intersects(CHANGE | CONFIRM | SIGN_UP)
        || label.intersects(AMBIGUOUS)
            && (has_id || normalize_text(features.get_label_text()) == "update")
    {
        let only_converts = normalize_text(features.get_label_text()) == "convert" && !has_id;
        let only_filters = features.keys.intersects(QUERY) && values.peek().is_none();
        (has_id && !only_filters || values.peek().is_some() || repeats_label(features))
            && !only_converts
    } else {
        let is_figure = |parameter: &Parameter| {
            (parameter.is_boolean() || parameter.value.parse::<f64>().is_ok())
                && parameter.is_truthy()
                && !has_id_key(parameter)
        };
        !NAVIGATION_ROLES.contains(&features.get_role())
            && (values.any(is_figure) && !has_last_word(features, &VIEW_WORDS)
                || repeats_label(features) && features.has_object())
    }
}

/// The values that neither select, sort nor page a list.
fn iter_record_values<'a>(
    features: &CallFeatures<'a>,
) -> impl Iterator<Item = &'a Parameter> + use<'a> {
    features.iter_data().filter(|parameter| {
        !parameter.categories.intersects(QUERY | PREFERENCE)
            || parameter.categories.intersects(RECORD)
    })
}

/// Whether a button that is not read-only sends a list of ids, as one for the ticked rows does.
pub fn acts_on_rows(features: &CallFeatures) -> bool {
    let is_id_list = |parameter: &Parameter| {
        get_leaf_key(&parameter.name) == "ids" && !parameter.categories.intersects(QUERY)
    };
    features.is_activation()
        && !features.label.is_read_only()
        && !features.action.intersects(IRREVERSIBLE)
        && !NAVIGATION_ROLES.contains(&features.get_role())
        && !has_last_word(features, &["download", "export"])
        && features.iter_data().any(is_id_list)
}

/// Matches "Get tickets" on `getTickets`, and a contact form's "Submit" on `query`: the read verb is the person's, and orders something.
pub fn orders_by_read_verb(features: &CallFeatures) -> bool {
    let is_get_label = split_words(features.get_label_text())
        .first()
        .is_some_and(|verb| verb == "get");
    let has_email_address = features.iter_data().any(|parameter| {
        parameter.categories.intersects(USER)
            && parameter.value.contains('@')
            && parameter.is_top_level()
    });
    features.is_activation()
        && !features.label.is_unambiguously_read_only()
        && (is_get_label && repeats_label(features)
            || has_email_address && has_path_word(features, &["query", "info", "details"]))
}
