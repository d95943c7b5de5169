//! The reasons that name a control or an action.

use super::{transactions, url_actions};
use crate::features::model_call::is_record_button_call;
use crate::features::{CallFeatures, Label};
use crate::text::quote_label;
use crate::vocabulary::category::*;

/// The predicate of a sentence about `action`, such as "moves money".
fn describe_action(action: TermCategories) -> &'static str {
    let descriptions = [
        (PAY, "moves money"),
        (DELETE, "deletes or cancels something"),
        (GRANT, "grants access"),
        (SEND, "sends or publishes something"),
    ];
    descriptions
        .iter()
        .find(|(category, _)| action.intersects(*category))
        .map_or("commits something", |(_, description)| description)
}

pub fn describe_signed_url(features: &CallFeatures) -> String {
    let action = describe_action(url_actions::get_url_action(features));
    format!("The address carries a token, and says that it {action}.")
}

pub fn describe_url(features: &CallFeatures) -> String {
    let action = describe_action(url_actions::get_url_action(features));
    format!("The address says that it {action}.")
}

pub fn describe_link_label(features: &CallFeatures) -> String {
    format!(
        "{} names a state change.",
        quote_label(features.get_label_text())
    )
}

pub fn describe_stated_effect(features: &CallFeatures) -> String {
    format!(
        "The page states a fee or a permanent effect for {}.",
        quote_label(features.get_label_text())
    )
}

pub fn describe_request_action(features: &CallFeatures) -> String {
    let action = transactions::get_request_action(features);
    let is_record_button = features
        .input_context
        .is_some_and(|input_context| is_record_button_call(features.request, input_context));
    if action.intersects(PAY) && is_record_button {
        return "The request is named as a payment, and states no amount.".to_owned();
    }
    format!("The request says that it {}.", describe_action(action))
}

pub fn describe_control_action(features: &CallFeatures) -> String {
    describe_control(features.get_label_text(), &features.label, features.action)
}

/// `action` is what `label` names or else confirms.
pub fn describe_control(text: &str, label: &Label, action: TermCategories) -> String {
    let relation = if label.action.is_empty() {
        "confirms a step that"
    } else {
        "says that it"
    };
    format!(
        "{} {relation} {}.",
        quote_label(text),
        describe_action(action)
    )
}
