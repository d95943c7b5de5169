//! GETs whose parameters, token or control show that they commit.

use super::{deletion::is_low_risk_delete, payment_setup::is_hosted_checkout_page};
use crate::decode::CallKind;
use crate::features::{CallFeatures, command::parse_command};
use crate::text::has_question_mark;
use crate::vocabulary::{NAMES, category::*};
use holdpoint_model::RequestType;

/// Frameworks answer `.json`, `.xml` and `.html` with a handler, so those are not listed.
const STATIC_EXTENSIONS: [&str; 16] = [
    "sql", "txt", "md", "js", "mjs", "css", "map", "wasm", "svg", "yaml", "yml", "toml", "po",
    "ftl", "sqlite", "woff2",
];

/// Whether the GET is a GraphQL query, telemetry, an authorization request, a named read, a sign-out, a static file or a hosted checkout.
fn is_exempt(features: &CallFeatures) -> bool {
    let names = features.names;
    let is_telemetry = names.path.intersects(TELEMETRY) && !features.has_amount_and_payee()
        || features.count_keys(TELEMETRY) > 1;
    let is_authorization = features.call.parameters.iter().any(|parameter| {
        matches!(
            parameter.name.as_str(),
            "response_type" | "redirect_uri" | "SAMLRequest"
        )
    });
    let is_named_read = names.last.intersects(READ | PREVIEW | OPENS_FORM | POLL)
        && !names.last.intersects(IRREVERSIBLE)
        && !names.operations.intersects(IRREVERSIBLE | CHANGE);
    features.call.kind == CallKind::GraphqlQuery
        || is_telemetry
        || is_authorization
        || is_named_read
        || names.all.intersects(SIGN_OUT)
        || is_static_file(features)
        || is_hosted_checkout_page(features)
}

/// Whether the URL is a file, with no action but in its name, as a migration `0042_remove_type.sql` has.
fn is_static_file(features: &CallFeatures) -> bool {
    let Some((file_name, directories)) = features.request.segments.split_last() else {
        return false;
    };
    let is_file = file_name.rsplit_once('.').is_some_and(|(stem, extension)| {
        STATIC_EXTENSIONS.contains(&extension) && parse_command(stem).is_none()
    });
    is_file
        && !features.action.intersects(IRREVERSIBLE)
        && features
            .call
            .parameters
            .iter()
            .all(|parameter| parameter.categories.intersects(VOLATILE) || parameter.name == "v")
        && !directories
            .iter()
            .any(|name| NAMES.categorize(name).intersects(IRREVERSIBLE | CONFIRM))
}

fn get_url_verbs(features: &CallFeatures) -> TermCategories {
    (features.names.last | features.names.operations).intersection(CONFIRM | CHANGE)
        | features.names.all.intersection(IRREVERSIBLE)
}

/// The verbs of the URL, and the control's action if the URL is its target.
pub fn get_url_action(features: &CallFeatures) -> TermCategories {
    let control_action = if features.is_control_target() {
        features.action
    } else {
        NONE
    };
    get_url_verbs(features) | control_action
}

/// Whether the URL concerns a basket, and does nothing but edit or show it.
fn is_basket_url(features: &CallFeatures) -> bool {
    features.names.all.intersects(BASKET)
        && !get_url_verbs(features).intersects(CONFIRM | IRREVERSIBLE.difference(DELETE))
        && !features.action.intersects(PAY)
        && is_low_risk_delete(features)
}

fn is_harmless_url(features: &CallFeatures) -> bool {
    is_exempt(features)
        || is_basket_url(features)
        || get_url_verbs(features) == DELETE && is_low_risk_delete(features)
}

pub fn has_amount_and_payee(features: &CallFeatures) -> bool {
    features.has_amount_and_payee()
        && (!features.label.is_read_only() || features.names.all.intersects(IRREVERSIBLE))
        && !is_exempt(features)
}

pub fn is_basket_edit(features: &CallFeatures) -> bool {
    let has_basket_flag = features.names.operations.intersects(BASKET)
        && features.label.categories.intersects(BASKET)
        && features.call.operations.is_empty();
    (get_url_verbs(features).intersects(CHANGE | DELETE) || has_basket_flag)
        && features.request_type() != RequestType::Resource
        && is_basket_url(features)
        && !is_exempt(features)
}

/// Some applications put a token in every link, so a token counts only with a verb.
pub fn is_signed_action(features: &CallFeatures) -> bool {
    if !features.has_nonce() || is_harmless_url(features) {
        return false;
    }
    let verbs = get_url_verbs(features);
    let has_verb_key = features.call.parameters.iter().any(|parameter| {
        parameter.categories.intersects(VERB_KEY)
            && features.call.operations.contains(&parameter.value)
    });
    let may_change = verbs.intersects(CHANGE)
        || has_verb_key && features.is_activation() && features.is_control_target();
    let is_irreversible_link = features.action.intersects(IRREVERSIBLE)
        && features.is_navigation()
        && features.is_control_target();
    (verbs | features.names.weak_actions).intersects(IRREVERSIBLE | CONFIRM)
        || may_change && features.has_object() && !features.label.is_read_only()
        || is_irreversible_link
}

pub fn is_unsigned_action(features: &CallFeatures) -> bool {
    (names_action_on_object(features) || is_control_commit(features)) && !is_harmless_url(features)
}

/// Matches `?action=delete&id=7`, or a script that fetches `/notes/7/delete`.
fn names_action_on_object(features: &CallFeatures) -> bool {
    let names = features.names;
    let by_parameter = (names.operations.intersects(IRREVERSIBLE)
        || names.operations.intersects(CONFIRM) && names.path.intersects(IRREVERSIBLE))
        && features.request_type() != RequestType::Resource;
    let by_path = features.request_type() == RequestType::Script
        && names.last.intersects(IRREVERSIBLE)
        && !names.last.intersects(AMBIGUOUS)
        && !features.label.is_read_only();
    (by_parameter || by_path) && features.has_object()
}

/// Whether the GET is an irreversible control's own target, and may therefore be its commit.
fn is_control_commit(features: &CallFeatures) -> bool {
    if !features.is_control_target() {
        return false;
    }
    let verbs = get_url_verbs(features);
    // A link labelled "Confirm" or "Yes" is itself a confirmation.
    let is_confirmation = features.label.categories.intersects(CONFIRM)
        && !features.label.categories.intersects(NEXT_STEP)
        && verbs.intersects(IRREVERSIBLE | CONFIRM)
        && features.names.last.intersects(IRREVERSIBLE | CONFIRM);
    let is_final_control = !features.label.usually_opens_dialog || features.is_in_dialog();
    let commits = if features.is_navigation() {
        is_final_control
            && (features.has_amount()
                || verbs.intersects(CONFIRM) && features.action.intersects(PAY))
            || verbs.intersects(features.action)
                && !features.action.intersects(PAY)
                && !features.names.last.intersects(AMBIGUOUS)
                && features.has_significant_parameters()
    } else {
        verbs.intersects(IRREVERSIBLE) && features.has_object()
            || verbs.intersects(IRREVERSIBLE | CONFIRM) && is_final_control
    };
    is_confirmation
        || answers_question(features)
        || features.action.intersects(IRREVERSIBLE) && commits
}

/// Whether the control says "Yes" or "Confirm" to a question beside it, and its URL names a record or carries that answer. Its verb may then be any word.
fn answers_question(features: &CallFeatures) -> bool {
    let categories = features.label.categories;
    let has_question = features
        .input_context
        .is_some_and(|input_context| has_question_mark(&input_context.context));
    let carries_answer = features.iter_data().any(|parameter| {
        parameter
            .value
            .eq_ignore_ascii_case(features.get_label_text())
            && !parameter.categories.intersects(QUERY)
    });
    categories.intersects(CONFIRM)
        && !categories.intersects(NEXT_STEP | READ_ONLY | COOKIES | SIGN_IN)
        && has_question
        && (features.has_id_in_path() || carries_answer)
}
