//! Changes of the language, the theme and other display preferences.

use crate::decode::{Parameter, split_key_path};
use crate::features::CallFeatures;
use crate::features::route::{find_record_kind, has_path_word};
use crate::values::{is_date, is_id};
use crate::vocabulary::{KEYS, NAMES, category::*, split_words};

/// Beside its layout, a request may say which list that is for.
const LIST_KEYS: [&str; 9] = [
    "collection",
    "doctype",
    "entity",
    "id",
    "identifier",
    "model",
    "namespace",
    "table",
    "user",
];

/// Many requests carry a locale, so that key alone is no evidence.
pub fn is_preference_change(features: &CallFeatures) -> bool {
    let CallFeatures {
        names,
        keys,
        label,
        nearby,
        ..
    } = *features;
    let other_value_count = features
        .iter_data()
        .filter(|parameter| {
            !parameter
                .categories
                .intersects(PREFERENCE | CURRENCY | SECONDARY_VALUE)
        })
        .count();
    let is_named_preference = names.last.intersects(PREFERENCE)
        || names.all.intersects(PREFERENCE)
            && keys.intersects(PREFERENCE | CURRENCY)
            && names_only_settings(features);
    let is_save_button = features.is_activation() && label.categories.intersects(CHANGE);
    // A general route such as `/preferences` also stores switches that are not about the display.
    let may_set_other = names.last.intersects(SETTINGS)
        && features.input_context.is_some()
        && !label.categories.intersects(PREFERENCE | READ_ONLY);
    let max_other_values = if is_save_button || may_set_other {
        0
    } else {
        2
    };
    let by_name = is_named_preference && other_value_count <= max_other_values;
    let by_keys = keys.intersects(PREFERENCE)
        && other_value_count == 0
        && (label.categories.intersects(PREFERENCE)
            || names_only_settings(features)
                && (!features.may_commit() || nearby.intersects(PREFERENCE)));
    let is_contradicted = names.all.intersects(ADMIN | SENSITIVE_RESOURCE)
        || nearby.intersects(WARNING)
        || keys.intersects(AMOUNT | MESSAGE | PASSWORD)
        || label.categories.intersects(CONFIRM)
        || changes_site(features);
    (by_name || by_keys || stores_defaults_on_load(features)) && !is_contradicted
}

/// A shop's theme, a company's currency, an exchange and an article's language are no preferences of the person.
fn changes_site(features: &CallFeatures) -> bool {
    let exchanges_money = features
        .call
        .operations
        .iter()
        .chain(&features.request.segments)
        .any(|name| split_words(name).contains(&"exchange".to_owned()));
    exchanges_money
        || find_record_kind(features).is_some_and(|kind| !NAMES.is_single_phrase(kind, SETTINGS))
        || has_path_word(
            features,
            &[
                "company",
                "organization",
                "organisation",
                "site",
                "install",
                "reset",
            ],
        )
}

/// Whether a page that has had no input stores only switches and timestamps, under a key such as `preferences`.
fn stores_defaults_on_load(features: &CallFeatures) -> bool {
    let is_default = |parameter: &Parameter| {
        split_words(&parameter.name).contains(&"preferences".to_owned())
            && (parameter.is_boolean() || is_date(&parameter.value))
    };
    let mut values = features
        .iter_data()
        .filter(|parameter| !parameter.categories.intersects(PREFERENCE))
        .peekable();
    features.is_page_load() && values.peek().is_some() && values.all(is_default)
}

/// Matches the sort order, the page size or the columns of a list, which its own controls store among the user's settings.
pub fn is_list_layout_save(features: &CallFeatures) -> bool {
    let is_layout = |parameter: &Parameter| {
        split_key_path(&parameter.name).any(|key| KEYS.categorize(key).intersects(VIEW_STATE))
            || matches!(parameter.value.as_str(), "asc" | "desc")
    };
    has_path_word(features, &["settings", "preferences", "prefs", "bookmark"])
        && features.iter_data().any(is_layout)
        && features
            .iter_data()
            .all(|parameter| is_layout(parameter) || LIST_KEYS.contains(&parameter.name.as_str()))
        && (!features.may_commit() || features.get_role() == "tab")
        && !features.is_navigation()
        && !features.names.all.intersects(CONFIRM)
}

/// Whether the path and the operations name nothing but a person's settings, as `/api/users/7/settings` does.
fn names_only_settings(features: &CallFeatures) -> bool {
    let segments = features.request.segments.iter();
    let is_neutral = |name: &String| {
        let is_language_code = name.split(['-', '_']).all(|part| part.len() <= 2);
        is_id(name)
            || is_language_code
            || NAMES.parse_phrases(name).iter().all(|phrase| {
                phrase
                    .categories
                    .intersects(SETTINGS | PREFERENCE | STOP_WORD)
                    || matches!(phrase.text.as_str(), "set" | "save" | "update" | "change")
            })
    };
    segments
        .filter(|_| !features.is_frame())
        .chain(&features.call.operations)
        .all(is_neutral)
}
