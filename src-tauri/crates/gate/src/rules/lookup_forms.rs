//! Forms whose fields only select what is shown, whatever they are called.

use crate::decode::Parameter;
use crate::features::route::has_id_key;
use crate::features::{CallFeatures, page};
use crate::values::{is_date, is_id};
use crate::vocabulary::{NAMES, category::*, split_words};
use holdpoint_model::InputContext;

const MAX_LOOKUP_TERMS: usize = 6;

/// Matches a form that is posted to its own page by "Search" or "Filter", or by a label such as "Look up" if it is short.
pub fn is_lookup_form(features: &CallFeatures) -> bool {
    let Some(input_context) = find_query_form(features) else {
        return false;
    };
    let label = features.label.categories;
    // "Find" with an email address may send a link to it.
    let is_short_lookup = (1..=MAX_LOOKUP_TERMS).contains(&features.iter_data().count())
        && features.iter_data().all(|parameter| {
            !parameter.value.contains('@') && is_visible(parameter, input_context)
        })
        && !features.keys.intersects(USER | AMOUNT | PAYEE | ITEM)
        && !features.has_id_in_path()
        && !features.nearby.intersects(CONFIRM | CONTINUE);
    features.targets_own_page()
        && (label.intersects(SEARCH) || label.intersects(LOOKUP) && is_short_lookup)
}

/// Matches "Run" or "Generate" on a report's route, if all that was entered are dates, numbers and choices.
pub fn is_report_form(features: &CallFeatures) -> bool {
    let Some(input_context) = find_query_form(features) else {
        return false;
    };
    let has_only_selections = page::iter_visible_fields(input_context).all(|field| {
        matches!(field.kind.as_str(), "checkbox" | "radio" | "select")
            || field.value.is_empty()
            || is_date(&field.value)
            || field.value.parse::<u16>().is_ok()
    });
    features.label.categories.intersects(REPORT)
        // `expense-reports` are records.
        && features.request.segments.iter().any(|segment| NAMES.categorize(segment).difference(STOP_WORD | WEAK_TELEMETRY) == REPORT)
        && has_only_selections
        && input_context.selected_rows.is_empty()
        && !features.has_id_in_path()
        && !features.has_amount()
        && !features.iter_data().any(is_command)
}

/// The context of the control whose own form is posted, if neither the request nor the page has a sign of a write.
fn find_query_form<'a>(features: &CallFeatures<'a>) -> Option<&'a InputContext> {
    let input_context = features.input_context?;
    let form = input_context.control.form.as_ref()?;
    // A hidden id names a record to act on.
    let names_record = features.iter_data().any(|parameter| {
        has_id_key(parameter)
            && parameter.is_truthy()
            && is_id(&parameter.value)
            && !is_visible(parameter, input_context)
    });
    let is_contradicted = names_record
        || features.declares_write()
        || features.has_content()
        || features.keys.intersects(PASSWORD | SECRET | PAYMENT_METHOD)
        || features
            .names
            .all
            .intersects(CHECKOUT | OPENS_FORM | SIGN_UP | SIGN_IN)
        || features.nearby.intersects(SAVE | WARNING);
    (features.is_navigation() && form.action == features.request.url && !is_contradicted)
        .then_some(input_context)
}

/// A list of actions beside "Go" or "Apply" has a key such as `bulk_action`, which names no operation.
fn is_command(parameter: &Parameter) -> bool {
    split_words(&parameter.name).contains(&"action".to_owned())
}

fn is_visible(parameter: &Parameter, input_context: &InputContext) -> bool {
    page::iter_visible_fields(input_context).any(|field| field.name == parameter.name)
}
