//! Requests that a page sends around any input. They pass even after an irreversible control, so that they do not consume its approval.

use super::record_writes::{acts_on_rows, orders_by_read_verb};
use crate::features::route::{has_path_word, repeats_label};
use crate::features::{CallFeatures, page};
use crate::vocabulary::category::*;

/// The precondition of every rule here: the call carries no content, and navigates only to refresh a session.
fn may_be_passive(features: &CallFeatures) -> bool {
    let is_session_redirect = features.names.last.intersects(KEEP_ALIVE)
        && features
            .iter_data()
            .all(|parameter| parameter.categories.intersects(SECONDARY_VALUE));
    (!features.is_navigation() || is_session_redirect) && !features.has_content()
}

pub fn is_keep_alive_or_bot_check(features: &CallFeatures) -> bool {
    let names = features.names;
    let has_refresh_token = features.call.parameters.iter().any(|parameter| {
        parameter.value == "refresh_token" || parameter.categories.intersects(KEEP_ALIVE)
    });
    let is_token_refresh =
        names.all.intersects(SIGN_IN) && (has_refresh_token || names.last.intersects(POLL));
    let is_bot_check = names.all.intersects(CHALLENGE) && !names.all.intersects(ADMIN | SIGN_UP);
    let is_keep_alive = names.last.intersects(KEEP_ALIVE | HEARTBEAT)
        || names.all.intersects(KEEP_ALIVE) && (!features.may_commit() || !features.has_data());
    let is_contradicted = names.last.intersects(SENSITIVE_RESOURCE | CHANGE | CONFIRM)
        || names.all.intersects(PERMISSION_RESOURCE)
        || features.has_amount()
        || features.may_commit() && manages_session(features);
    ((is_keep_alive || is_token_refresh) && !features.is_named_after_label() || is_bot_check)
        && !is_contradicted
        && may_be_passive(features)
}

/// Whether the call changes a setting, a record's part or a paid session, and not the page's own session.
fn manages_session(features: &CallFeatures) -> bool {
    let is_requested = repeats_label(features) && !features.names.all.intersects(CHALLENGE);
    has_path_word(features, &["settings"])
        || is_requested && (features.has_data() || features.label.categories.intersects(CHANGE))
        || features.names.path.intersects(RECORD)
            && features.has_id_in_path()
            && repeats_label(features)
}

pub fn is_read(features: &CallFeatures) -> bool {
    let has_query = features.keys.intersects(QUERY);
    let is_named_read = features.names.last.intersects(READ)
        && !features.declares_write()
        && (has_query || !features.is_named_after_label());
    if !is_named_read
        || !may_be_passive(features)
        || features.creates_named_record()
        || acts_on_rows(features)
        || orders_by_read_verb(features)
        || features.has_amount() && features.may_commit()
    {
        return false;
    }
    // A list is often read again after a save or a deletion, but a name such as `list` alone does not show that this is that read.
    let follows_write_control = features.action.intersects(IRREVERSIBLE)
        || features.is_activation() && features.label.categories.intersects(CHANGE | CONFIRM);
    let is_unambiguous_read =
        has_query || features.names.operations.intersects(READ) || !features.has_data();
    !follows_write_control
        || is_unambiguous_read && !features.has_amount() && !has_form_values(features)
}

/// Whether the call carries the value of a visible field, under a key that is not a search term.
fn has_form_values(features: &CallFeatures) -> bool {
    let fields = features
        .input_context
        .into_iter()
        .flat_map(page::iter_visible_fields);
    fields.filter(|field| field.value.len() > 2).any(|field| {
        features.iter_data().any(|parameter| {
            parameter.value == field.value && !parameter.categories.intersects(QUERY)
        })
    })
}

/// In accounting, "Validate" posts the document, so a control with that label does not match.
pub fn is_validation(features: &CallFeatures) -> bool {
    features.names.last.intersects(VALIDATE)
        && may_be_passive(features)
        && !(features.declares_write()
            || features.label.categories.intersects(CONFIRM)
            || features.is_named_after_label()
            || features.nearby.intersects(WARNING)
            || features.has_id_in_path() && features.may_commit())
}

/// `POST /status` requests a status only if it does not also carry one.
pub fn is_poll(features: &CallFeatures) -> bool {
    let names = features.names;
    let is_named_poll = names.last.intersects(POLL)
        || names.all.intersects(POLL)
            && features.input_context.is_none()
            && !names.last.intersects(SENSITIVE_RESOURCE);
    let is_contradicted = features.keys.intersects(POLL)
        || features.declares_write()
        || names.all.intersects(PERMISSION_RESOURCE)
        || features.may_commit()
        || features.label.categories.intersects(DISMISS);
    is_named_poll && !is_contradicted && may_be_passive(features)
}
