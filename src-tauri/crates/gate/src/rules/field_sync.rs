//! Frames that only copy a field's value to the server, as a server-driven UI sends on each keystroke.

use super::widgets::{is_applied_immediately, is_server_ui_event};
use crate::decode::{CallKind, Parameter};
use crate::features::CallFeatures;
use crate::vocabulary::category::*;
use holdpoint_money::{is_amount, is_same_amount};

pub fn is_field_sync(features: &CallFeatures) -> bool {
    let CallFeatures { names, call, .. } = *features;
    if !(features.is_frame() || is_server_ui_event(features))
        || features.is_navigation()
        || call.kind == CallKind::WidgetPress
    {
        return false;
    }
    // Phoenix names the edited field in `_target`, and omits it on a submit.
    let by_protocol = call.kind == CallKind::WidgetValues
        || call
            .parameters
            .iter()
            .any(|parameter| parameter.name.ends_with("._target"));
    let is_edit = is_edit_event(features);
    let by_cause = if features.is_typing() {
        is_edit
            || is_server_ui_event(features)
            || features
                .iter_data_without_id()
                .any(|parameter| is_typed_value(features, parameter))
                && !names.last.intersects(SENSITIVE_RESOURCE)
    } else if features.is_selection() {
        is_edit
    } else {
        is_delayed_sync(features)
    };
    let is_payment = features.has_amount_and_payee()
        && !(features.sends_page_state()
            || names.last.intersects(VALIDATE)
            || is_edit && features.is_typing());
    let is_contradicted = names.operations.intersects(CONFIRM)
        || is_payment
        || names.last.intersects(IRREVERSIBLE) && !is_edit;
    (by_protocol || by_cause && !is_contradicted) && !is_applied_immediately(features)
}

fn is_edit_event(features: &CallFeatures) -> bool {
    features.call.has_only_operations(EDIT_EVENT)
        || features.names.last.intersects(EDIT_EVENT)
            && features
                .iter_data_without_id()
                .all(|parameter| parameter.name.ends_with("value"))
}

/// Whether `parameter` is a prefix of a recently typed value, or the same number.
fn is_typed_value(features: &CallFeatures, parameter: &Parameter) -> bool {
    let is_same_number = |typed: &str| {
        is_amount(typed) && is_amount(&parameter.value) && is_same_amount(typed, &parameter.value)
    };
    features
        .typed_values
        .iter()
        .any(|typed| typed.starts_with(&parameter.value) || is_same_number(typed))
}

/// Whether `parameters` has exactly one item, whose value was typed.
fn is_single_typed_value<'a>(
    features: &CallFeatures,
    mut parameters: impl Iterator<Item = &'a Parameter>,
) -> bool {
    parameters
        .next()
        .is_some_and(|parameter| !parameter.value.is_empty() && is_typed_value(features, parameter))
        && parameters.next().is_none()
}

/// A field's frame may be sent late, with the next click, and must not be mistaken for that click's submit.
fn is_delayed_sync(features: &CallFeatures) -> bool {
    let names = features.names;
    let is_widget_event = features.keys.intersects(SERVER_UI)
        && features.get_role() != "textbox"
        && !names.all.intersects(UI_EVENT);
    // "Save" may also send one value under a name such as `update`.
    let may_be_submit = features.may_commit() && !features.action.intersects(PAY | DELETE)
        || features.keys.intersects(MESSAGE);
    let field_values = features
        .call
        .parameters
        .iter()
        .filter(|parameter| parameter.categories.intersects(FIELD_VALUE));
    let is_widget_value = is_widget_event
        && features.is_frame()
        && is_single_typed_value(features, field_values)
        && !features.keys.intersects(VERB_KEY)
        && (!names.all.intersects(CHANGE)
            || names.operations.intersects(EDIT_EVENT) && !may_be_submit);
    let is_unnamed_event = is_widget_event && !names.all.intersects(CHANGE);
    is_widget_value
        || is_single_typed_value(features, features.iter_data_without_id())
            && (is_unnamed_event || is_edit_event(features) && !may_be_submit)
}
