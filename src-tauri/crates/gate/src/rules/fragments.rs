//! POSTs that fetch a part of a page or a form, or leave a form unsaved.

use crate::decode::get_leaf_key;
use crate::features::route::{has_id_key, has_last_word, is_record_id};
use crate::features::{CallFeatures, page};
use crate::values::is_id;
use crate::vocabulary::{NAMES, PROSE, category::*, split_words};
use holdpoint_model::{BodyFormat, RequestType};

/// Whether the request holds nothing that a person entered.
fn has_no_input(features: &CallFeatures) -> bool {
    let mut fields = features
        .input_context
        .into_iter()
        .flat_map(page::iter_visible_fields);
    let has_field_value = fields.any(|field| {
        let mut parameters = features.iter_data();
        parameters.any(|parameter| parameter.name == field.name && parameter.value == field.value)
    });
    !has_field_value
        && !features.carries_typed_value()
        && !features.has_content()
        && !features.has_amount()
}

fn has_neutral_label(features: &CallFeatures) -> bool {
    let verbs = IRREVERSIBLE | CHANGE | CONFIRM | CONTINUE | SIGN_UP | WARNING | AMBIGUOUS;
    features.input_context.is_some() && !features.label.categories.intersects(verbs)
}

/// Matches a tree or a partial that a link or a read-only control loads.
pub fn is_fragment_fetch(features: &CallFeatures) -> bool {
    let is_view_control = features.label.is_unambiguously_read_only()
        || matches!(features.get_role(), "link" | "treeitem" | "tab");
    features.names.last.intersects(FRAGMENT)
        && features.request_type() == RequestType::Script
        && is_view_control
        && has_neutral_label(features)
        && !features.declares_write()
        && !features.names.all.intersects(SENSITIVE_RESOURCE)
        && has_no_input(features)
}

/// Matches a script's call that is named for the markup that it returns, and carries only what selects that markup:
/// `expand_invoice` with an id, `add_address_fields` with a count, or `update_orders_display` with a sort order.
pub fn is_markup_fetch(features: &CallFeatures) -> bool {
    let mut segments = features.request.segments.iter();
    let name = segments.rfind(|segment| !segment.is_empty());
    let words = name.map(|name| split_words(name)).unwrap_or_default();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let has_only_keys = |last_words: &[&str], categories: TermCategories| {
        features.iter_data().all(|parameter| {
            let is_bare_id =
                features.request.body.format == BodyFormat::Text && is_id(&parameter.value);
            let key_words = split_words(if is_bare_id { "id" } else { &parameter.name });
            parameter.categories.intersects(categories)
                || key_words
                    .iter()
                    .rfind(|word| !is_id(word))
                    .is_some_and(|word| last_words.contains(&word.as_str()))
        })
    };
    let selects_markup = match words[..] {
        ["expand" | "collapse", noun] => {
            PROSE.is_single_phrase(noun, NOUN | RECORD) && has_only_keys(&["id"], NONE)
        }
        ["add", .., "fields"] => features.has_data() && has_only_keys(&["count", "index"], NONE),
        ["update" | "refresh", .., "display" | "chart"] => {
            features.keys.intersects(QUERY) && has_only_keys(&["id", "ids"], QUERY)
        }
        _ => false,
    };
    selects_markup
        && features.request.method == "POST"
        && features.request_type() == RequestType::Script
        && features.call.operations.is_empty()
        && !features.request.body.is_opaque()
        && !features.names.all.intersects(CONFIRM | ADMIN)
        && !features.carries_typed_value()
}

pub fn is_form_fetch(features: &CallFeatures) -> bool {
    features.request.method == "POST"
        && has_neutral_label(features)
        && !features.names.all.intersects(CONFIRM)
        && (opens_editor(features) || opens_edit_page(features) || refreshes_new_form(features))
}

/// "Edit", or a record's link, saves a form only if it submits that form's values.
fn opens_editor(features: &CallFeatures) -> bool {
    let only_selects_record =
        features.keys.intersects(SQL) || features.iter_data().all(is_record_id);
    (features.label.categories.intersects(OPENS_FORM)
        || features.get_role() == "link" && has_last_word(features, &["edit"]))
        && only_selects_record
        && features.is_activation()
        && has_last_word(features, &["edit", "editor", "change", "form"])
        && has_no_input(features)
}

/// A lone "Edit" button has nothing to save. Its route must name a form, since "Edit" may also reopen a closed record.
fn opens_edit_page(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let mut names = features
        .request
        .segments
        .iter()
        .chain(&features.call.operations);
    let names_form = names.any(|name| {
        let mut words = split_words(name).into_iter();
        words.any(|word| matches!(word.as_str(), "edit" | "form" | "page"))
    });
    let has_only_ids = features.iter_data().all(|parameter| {
        is_id(&parameter.value) && !parameter.categories.intersects(AMOUNT | ITEM)
    });
    PROSE.is_single_phrase(&input_context.control.label, OPENS_FORM)
        && features.is_navigation()
        && input_context.control.form.is_some()
        && page::iter_visible_fields(input_context).next().is_none()
        && names_form
        && has_only_ids
        && !features.nearby.intersects(WARNING)
}

/// Matches "Add line" or "Add another phone" in the form of a new record, which only its "Save" stores.
pub fn is_added_row(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let phrases = PROSE.parse_phrases(&input_context.control.label);
    let [verb, row, noun @ ..] = phrases.as_slice() else {
        return false;
    };
    let heading_words = split_words(&input_context.heading);
    // Under "New contact", "Add another contact" saves the first one.
    let names_part = match noun {
        [] => row.text != "another" && !heading_words.contains(&row.text),
        [noun] => row.text == "another" && !heading_words.contains(&noun.text),
        _ => false,
    };
    // `invoice_id` under "New invoice" shows that the record exists.
    let has_record_id = features.iter_data().any(|parameter| {
        has_id_key(parameter)
            && split_words(&parameter.name)
                .iter()
                .any(|word| heading_words.contains(word))
    });
    verb.text == "add"
        && !has_record_id
        && row.categories.intersects(FORM_ROW)
        && names_part
        && features.request.method == "POST"
        && page::is_new_record_heading(&input_context.heading)
        && PROSE.categorize(&input_context.context).intersects(SAVE)
        && !features.has_id_in_path()
        && !features.names.all.intersects(CONFIRM)
        && !features.nearby.intersects(WARNING)
}

/// A resource is created on its collection. Its `new` route renders the form again, as a script or after a selection.
fn refreshes_new_form(features: &CallFeatures) -> bool {
    let has_other_fields = features
        .input_context
        .is_some_and(|input_context| input_context.fields.len() > 1);
    let is_form_route = match features.request.segments.last().map(String::as_str) {
        Some("new.js" | "new.turbo_stream") => features.is_selection() || !features.has_content(),
        Some("new") => {
            features.get_role() == "combobox" && features.is_selection() && has_other_fields
        }
        _ => false,
    };
    is_form_route
        && features.request_type() == RequestType::Script
        && !features.nearby.intersects(AUTO_APPLY | WARNING)
}

/// A form's "Cancel" button may submit it, so that the server redirects. Beside an order or a booking it may cancel that.
pub fn is_form_cancel(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let is_cancel = |name: &str| {
        PROSE.is_single_phrase(name, CANCEL_VERB) || name == input_context.control.label
    };
    let has_cancel_parameter =
        features.call.parameters.iter().any(|parameter| {
            is_cancel(get_leaf_key(&parameter.name)) || is_cancel(&parameter.value)
        });
    let mut segments = features.request.segments.iter();
    let is_form_route = segments
        .rfind(|segment| !segment.is_empty())
        .is_some_and(|segment| NAMES.categorize(segment).intersects(OPENS_FORM | CHANGE))
        || features.names.operations.intersects(OPENS_FORM);
    features.label.categories.intersects(CANCEL_VERB)
        && input_context.control.form.is_some()
        && has_cancel_parameter
        && is_form_route
        && features.nearby.intersects(SAVE | CONFIRM)
        && !features.nearby.intersects(WARNING)
        && !features.categorize_heading().intersects(RECORD)
        && !PROSE
            .categorize(&features.request.segments.join(" "))
            .intersects(RECORD)
        && !features
            .names
            .path
            .intersects(IRREVERSIBLE | PAYMENT_RESOURCE)
        && !features
            .names
            .all
            .intersects(IRREVERSIBLE.difference(DELETE))
}
