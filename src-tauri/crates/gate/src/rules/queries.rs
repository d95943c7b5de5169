//! Requests that carry their own query: SQL statements, and batches of GETs.

use crate::decode::{Parameter, get_leaf_key};
use crate::features::CallFeatures;
use crate::features::sql::{is_read_only_sql, is_sql_query};
use crate::vocabulary::{NAMES, category::*};

/// The parameters that hold SQL. Under a key such as `q`, a text must parse as a query to count.
fn iter_statements<'a>(features: &CallFeatures<'a>) -> impl Iterator<Item = &'a Parameter> {
    features.call.parameters.iter().filter(|parameter| {
        if parameter.categories.intersects(SQL) {
            parameter.value.trim().contains(char::is_whitespace)
        } else {
            parameter.categories.intersects(QUERY) && is_sql_query(&parameter.value)
        }
    })
}

pub fn has_unproven_sql(features: &CallFeatures) -> bool {
    iter_statements(features).any(|parameter| !is_read_only_sql(&parameter.value))
}

/// A database console also sends its last query along with an edit, so the route must be one that runs SQL.
pub fn is_sql_select(features: &CallFeatures) -> bool {
    let CallFeatures { names, label, .. } = *features;
    let names_other_action = names.all.intersects(IRREVERSIBLE.difference(COMMIT))
        || names.flags.intersects(IRREVERSIBLE | CONFIRM)
        || !names.weak_actions.is_empty();
    let saves_query = label.categories.intersects(SAVE)
        || features
            .iter_data()
            .any(|parameter| matches!(get_leaf_key(&parameter.name), "name" | "title" | "label"));
    names.last.intersects(SQL)
        && features.request.method == "POST"
        && !names_other_action
        && !saves_query
        && !features.action.intersects(IRREVERSIBLE.difference(COMMIT))
        && !features.call.has_binary_part
        && iter_statements(features).next().is_some()
}

/// Matches a JSON batch, as OData defines it, in which each request is a GET that names no action.
pub fn is_get_batch(features: &CallFeatures) -> bool {
    let list_values = |key: &'static str| {
        let parameters = features.call.parameters.iter();
        parameters
            .filter(move |parameter| parameter.name.ends_with(key))
            .map(|parameter| parameter.value.as_str())
    };
    let names_no_action = |url: &str| {
        let path = url.split('?').next().unwrap_or_default();
        !NAMES.categorize(path).intersects(IRREVERSIBLE | CONFIRM)
    };
    let is_batch_member = |parameter: &Parameter| {
        ["].id", "].method", "].url"]
            .iter()
            .any(|key| parameter.name.ends_with(key))
    };
    let url_count = list_values("].url").count();
    let last_segment = features.request.segments.last();
    last_segment.is_some_and(|segment| matches!(segment.as_str(), "$batch" | "batch"))
        && url_count > 0
        && list_values("].method")
            .filter(|method| method.eq_ignore_ascii_case("GET"))
            .count()
            == url_count
        && list_values("].url").all(names_no_action)
        && features.iter_data().all(is_batch_member)
}
