//! Signals on the page that a request which looks harmless commits: a stated fee or a final status.

use super::telemetry::is_telemetry;
use crate::decode::{CallKind, is_read_method};
use crate::features::{CallFeatures, page};
use crate::vocabulary::{NAMES, PROSE, category::*, normalize_text, split_words};
use holdpoint_model::{Gesture, InputContext, RequestType};
use holdpoint_money::{find_prices, is_zero};

const MAX_LINE_BYTES: usize = 300;
const MAX_STATUS_BYTES: usize = 24;

/// Protocol traffic and telemetry accompany any input, so they are not its effect.
fn is_incidental(features: &CallFeatures) -> bool {
    matches!(
        features.call.kind,
        CallKind::Heartbeat | CallKind::ControlFrame
    ) || features.request_type() == RequestType::Resource
        || features.names.last.intersects(TELEMETRY | KEEP_ALIVE)
        || is_telemetry(features)
}

/// Whether `text` has a nonzero price or number of credits.
fn has_cost(text: &str) -> bool {
    let is_credit_count = |[count, unit]: &[String; 2]| {
        count.parse::<u32>().is_ok_and(|count| count > 0)
            && PROSE.categorize(unit).intersects(CREDITS)
    };
    find_prices(text).any(|price| !is_zero(price))
        || split_words(text).array_windows().any(is_credit_count)
}

/// Whether the page says that a control which seems to read has a fee or a permanent effect.
pub fn has_stated_effect(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let is_metered = features.label.categories.intersects(METERED);
    let seems_to_read =
        is_metered || features.label.is_read_only() || features.keys.intersects(QUERY);
    let is_unrelated_read =
        is_read_method(&features.request.method) && !features.is_control_target();
    if !features.is_activation()
        || features.action.intersects(IRREVERSIBLE)
        || !seems_to_read
        || features
            .label
            .categories
            .intersects(DISMISS | VIEW_STATE | BASKET | BASKET_PART | SIGN_IN | NEXT_STEP)
        || is_unrelated_read
    {
        return false;
    }
    let is_stated = is_metered && has_cost(&input_context.control.label)
        || page::iter_lines(input_context).any(|line| {
            line.len() <= MAX_LINE_BYTES && line_states_effect(features, input_context, line)
        });
    is_stated && !is_incidental(features)
}

fn line_states_effect(features: &CallFeatures, input_context: &InputContext, line: &str) -> bool {
    let label = input_context.control.label.as_str();
    // A row's text includes the label, which is no statement about the control.
    let text = line
        .trim_end()
        .strip_suffix(label)
        .unwrap_or(line)
        .trim_end();
    let categories = PROSE.categorize(text);
    if !categories.intersects(FEE | WARNING) {
        return false;
    }
    let is_metered = features.label.categories.intersects(METERED);
    let mentions_verb = split_words(label).first().is_some_and(|verb| {
        verb.len() > 3 && split_words(text).iter().any(|word| word.starts_with(verb))
    });
    let is_about_control = mentions_verb
        || categories.intersects(METERED) && (is_metered || features.keys.intersects(QUERY));
    let is_form_text = is_metered
        && input_context.control.href.is_none()
        && input_context.context.len() <= MAX_LINE_BYTES
        && input_context.context.contains(line);
    let is_fee = categories.intersects(FEE)
        && has_cost(text)
        && (is_about_control || categories.intersects(WARNING) && is_form_text);
    is_fee || categories.intersects(WARNING) && text.ends_with('.') && mentions_verb
}

fn is_final_status(text: &str) -> bool {
    text.len() <= MAX_STATUS_BYTES && PROSE.is_single_phrase(text, FINAL_STATUS | DELETE)
}

/// Whether a list or checkbox is set to a status such as "Refunded", and neither the page nor the request calls it a filter.
pub fn selects_final_status(features: &CallFeatures) -> bool {
    let Some(InputContext {
        control, fields, ..
    }) = features.input_context
    else {
        return false;
    };
    if !features.is_selection()
        || control.role == "tab"
        || !matches!(control.gesture, Gesture::Choose | Gesture::Activate)
    {
        return false;
    }
    let is_filter = (features.label.categories | features.categorize_heading())
        .intersects(VIEW_STATE)
        || split_words(&control.label)
            .first()
            .is_some_and(|word| NAMES.categorize(word).intersects(READ))
        || features
            .names
            .last
            .intersects(READ | VIEW_STATE | VALIDATE | PREVIEW)
        || features.call.kind == CallKind::GraphqlQuery
        || is_read_method(&features.request.method);
    // Some frameworks resend every widget's value with each event.
    let is_unchanged = |value: &str| {
        fields
            .iter()
            .any(|field| normalize_text(page::get_display_value(field)) == normalize_text(value))
    };
    let has_status = || {
        features.iter_data().any(|parameter| {
            !parameter.categories.intersects(QUERY)
                && is_final_status(&parameter.value)
                && !is_unchanged(&parameter.value)
        })
    };
    let is_status_option = control.gesture == Gesture::Activate
        && is_final_status(&control.label)
        && !features.keys.intersects(QUERY);
    !is_filter && (is_status_option || has_status()) && !is_incidental(features)
}
