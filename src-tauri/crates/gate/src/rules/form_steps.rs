//! The steps of a checkout or any other form before its last.

use crate::features::route::{find_record_kind, has_id_key, has_last_word, has_path_word};
use crate::features::{CallFeatures, page, page_facts};
use crate::vocabulary::{NAMES, category::*};

pub fn is_early_step(features: &CallFeatures) -> bool {
    let CallFeatures {
        names, keys, label, ..
    } = *features;
    let creates_account = names.all.intersects(SIGN_UP | ADMIN) || keys.intersects(NEW_PASSWORD);
    let posts_message = names.last.intersects(MESSAGE_RESOURCE) && keys.intersects(MESSAGE);
    let goes_back = has_step_marker(features)
        && label.categories.intersects(DISMISS)
        && !label.categories.intersects(CONFIRM);
    let names_next_step = label.categories.intersects(NEXT_STEP)
        && (is_in_flow(features)
            || submits_contact_details(features)
            || names.last.intersects(PREVIEW | VALIDATE));
    // Choosing a payment method is the last step in many shops, unless the request says that it only selects one.
    let may_pay = (names.last.intersects(PAYMENT_RESOURCE) || keys.intersects(PAYMENT_METHOD))
        && !names.last.intersects(ADDRESS)
        && !reports_checkout_choice(features);
    !creates_account
        && !changes_stored_record(features)
        && (goes_back || !authorizes_or_completes(features))
        && !posts_message
        && (goes_back
            || names_next_step
            || !may_pay && advances_form(features) && !may_be_final_step(features))
}

/// Whatever step follows, a one-time code authorizes a transfer, and a means of payment with the accepted terms places an order.
fn authorizes_or_completes(features: &CallFeatures) -> bool {
    let CallFeatures {
        names, keys, label, ..
    } = *features;
    let has_total = features
        .input_context
        .and_then(page_facts::find_main_total)
        .is_some();
    let pays_total = keys.intersects(PAYMENT_METHOD)
        && features.is_activation()
        && has_total
        && !label.categories.intersects(NEXT_STEP)
        && !has_path_word(features, &["payment"]);
    let is_final_route = has_last_word(
        features,
        &["complete", "finalize", "finalise", "finish", "order"],
    );
    asks_for_authorization(features)
        || keys.intersects(SECRET)
        || keys.contains(PAYMENT_METHOD | TERMS)
        || pays_total
        || is_final_route && names.all.intersects(CHECKOUT) && features.is_activation()
}

/// Whether the page asks for a code, warns of a charge, or has an amount to review.
fn asks_for_authorization(features: &CallFeatures) -> bool {
    let is_review = features.nearby.intersects(LAST_STEP)
        && features.nearby.intersects(AMOUNT)
        && !features.label.categories.intersects(NEXT_STEP);
    features.is_activation() && (features.nearby.intersects(CHALLENGE | WARNING) || is_review)
}

/// The address of an order, the review of a timesheet and the check-out of a tool belong to a record that exists, with no basket in sight.
fn changes_stored_record(features: &CallFeatures) -> bool {
    let is_shopping = features.names.all.intersects(BASKET)
        || features.nearby.intersects(BASKET)
        || features
            .input_context
            .and_then(page_facts::find_total)
            .is_some();
    let has_record = find_record_kind(features).is_some_and(|kind| {
        !kind.is_empty() && !NAMES.categorize(kind).intersects(CHECKOUT | STEP)
    });
    has_record && !is_shopping || has_path_word(features, &["settings"])
}

/// Whether a script reports a chosen option to a route such as `changed-checkout`, which is named for that event.
fn reports_checkout_choice(features: &CallFeatures) -> bool {
    features.names.last.contains(CHECKOUT | EDIT_EVENT)
        && !features.names.all.intersects(PAYMENT_RESOURCE)
        && features.is_selection()
        && !features.is_navigation()
        && !features.nearby.intersects(AUTO_APPLY)
}

fn has_step_marker(features: &CallFeatures) -> bool {
    (features.names.all | features.keys).intersects(STEP)
}

/// Whether the request belongs to a wizard or a checkout.
fn is_in_flow(features: &CallFeatures) -> bool {
    has_step_marker(features) || features.names.all.intersects(CHECKOUT | BASKET)
}

fn submits_contact_details(features: &CallFeatures) -> bool {
    features.names.last.intersects(ADDRESS)
        || features.iter_data().any(|parameter| {
            parameter.categories.intersects(ADDRESS)
                || parameter.categories.intersects(USER) && !has_id_key(parameter)
        }) && !features.names.last.intersects(SENSITIVE_RESOURCE)
}

fn is_checkout_address_route(features: &CallFeatures) -> bool {
    features.names.last.intersects(ADDRESS) && features.names.all.intersects(CHECKOUT | BASKET)
}

/// Whether the request stores one step's values, or refreshes a checkout after a selection.
fn advances_form(features: &CallFeatures) -> bool {
    let follows_selection = features.names.last.intersects(CHECKOUT)
        && features.is_selection()
        && !features.is_navigation();
    if follows_selection || is_checkout_address_route(features) {
        return true;
    }
    if !features.label.categories.intersects(CONTINUE) {
        return false;
    }
    let is_address_route = features.names.last.intersects(ADDRESS);
    let has_remaining_steps = features.has_remaining_steps();
    // A one-page checkout takes the address and the order at once, and shows the total.
    let is_one_page_checkout = !is_address_route
        && !has_step_marker(features)
        && features
            .input_context
            .and_then(page_facts::find_total)
            .is_some();
    let has_address_heading =
        introduces_address_step(features) && (features.is_navigation() || is_address_route);
    let expects_details =
        is_in_flow(features) && !is_one_page_checkout || has_remaining_steps || has_address_heading;
    submits_contact_details(features) && expects_details
        || is_in_flow(features) && has_remaining_steps
}

fn may_be_final_step(features: &CallFeatures) -> bool {
    (features.is_last_step() || features.label.categories.intersects(CONFIRM))
        && !is_checkout_address_route(features)
        || features.nearby.intersects(WARNING)
        || features.names.all.intersects(CONFIRM)
        || features.keys.intersects(TERMS)
        || may_submit_total(features)
}

/// Whether "Continue" or "Next" is on a page with an order total, and nothing shows that a later step follows.
pub fn may_submit_total(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let label = features.label.categories;
    let is_continue = label.intersects(CONTINUE) && !label.intersects(NEXT_STEP);
    if !is_continue || !features.is_activation() || features.has_remaining_steps() {
        return false;
    }
    // A one-page checkout may post to an address route, so "Continue" under its total is held even then.
    let may_paginate = label.intersects(VIEW_STATE);
    if !may_paginate && page_facts::find_main_total(input_context).is_some() {
        return true;
    }
    let is_pagination =
        may_paginate && features.names.last.intersects(VIEW_STATE) && !is_in_flow(features);
    page_facts::find_total(input_context).is_some()
        && !is_pagination
        && !names_address_step(features)
}

/// Whether the route, or a parameter such as `step=shipping`, names an early step of a checkout.
fn names_address_step(features: &CallFeatures) -> bool {
    features.names.last.intersects(ADDRESS)
        || features.iter_data().any(|parameter| {
            parameter.categories.intersects(STEP)
                && NAMES.categorize(&parameter.value).intersects(ADDRESS)
        })
}

/// Whether the label and the page alone show that the control leads to a later step.
pub fn leads_to_later_step(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let label = features.label.categories;
    if asks_for_authorization(features) {
        return false;
    }
    if label.intersects(NEXT_STEP) {
        return true;
    }
    if !label.intersects(CONTINUE) || features.is_last_step() || may_submit_total(features) {
        return false;
    }
    let fields: TermCategories = page::iter_visible_fields(input_context)
        .map(page::categorize_field)
        .collect();
    let shows_no_commitment = page_facts::find_amount(input_context).is_none()
        && !features.nearby.intersects(IRREVERSIBLE)
        && !fields.intersects(MESSAGE | PAYMENT_INSTRUMENT);
    // "Next" also paginates, while "Continue" submits many forms.
    features.has_remaining_steps()
        || features.names.last.intersects(STEP | VIEW_STATE)
        || introduces_address_step(features)
        || shows_no_commitment
            && (label.intersects(VIEW_STATE)
                || fields.intersects(ADDRESS) && !label.intersects(SAVE))
}

/// Under "Billing address", "Save and continue" may also be the form of an account.
fn introduces_address_step(features: &CallFeatures) -> bool {
    features.categorize_heading().intersects(ADDRESS) && !features.label.categories.intersects(SAVE)
}
