//! Signing in and out. A password alone proves nothing: it also registers, changes credentials and confirms deletions.

use crate::features::route::{has_id_key, has_path_word, is_part_of_record};
use crate::features::{CallFeatures, page, page_facts};
use crate::text::strip_query;
use crate::values::is_id;
use crate::vocabulary::{NAMES, PROSE, category::*};

/// A socket signs in again on every connection, which changes nothing on the server.
pub fn is_socket_reauthentication(features: &CallFeatures) -> bool {
    features.is_frame() && !features.keys.intersects(PASSWORD) && is_sign_in(features)
}

pub fn is_sign_in(features: &CallFeatures) -> bool {
    let CallFeatures {
        names, keys, label, ..
    } = *features;
    let heading = features.categorize_heading();
    let label_and_heading = label.categories | heading;
    let is_sign_in_label = label.categories.intersects(SIGN_IN);
    let has_code = features
        .iter_data()
        .any(|parameter| parameter.name == "code")
        && label_and_heading.intersects(CHALLENGE)
        || is_second_factor(features);
    let has_password_field = features.input_context.is_some_and(|input_context| {
        page::iter_visible_fields(input_context).any(|field| field.kind == "password")
    });
    // `user_id=4` names a user, and proves nothing.
    let has_login = features.call.parameters.iter().any(|parameter| {
        parameter.categories.intersects(USER)
            && !parameter.value.is_empty()
            && !(has_id_key(parameter) && is_id(&parameter.value))
    });
    let has_credentials = keys.intersects(PASSWORD | SECRET)
        || has_login
        || has_code
        || is_sign_in_label && has_password_field && features.is_navigation();
    let is_automatic = features.input_context.is_none() && features.iter_data().count() <= 6;
    let by_name = names.last.intersects(SIGN_IN)
        && (has_credentials || is_sign_in_label || is_automatic)
        || names.all.intersects(SIGN_IN)
            && has_credentials
            && label_and_heading.intersects(SIGN_IN | CHALLENGE | SECRET)
        || names.all.intersects(SIGN_IN)
            && (heading.intersects(SIGN_IN) || is_sign_in_page(features))
            && features.iter_data().count() <= 2;
    // "Anmelden" with only an email address may enrol in a course.
    let has_secret = keys.intersects(PASSWORD | SECRET) || has_code || has_password_field;
    let by_form = is_sign_in_label
        && (has_credentials && has_secret || names.all.intersects(SIGN_IN))
        || heading.intersects(SIGN_IN) && has_credentials
        || keys.contains(USER | PASSWORD) && is_sign_in_page(features);
    // `title` is the page's own name in a wiki's forms.
    let has_message = keys.intersects(MESSAGE)
        && features
            .iter_data()
            .any(|parameter| parameter.categories.intersects(MESSAGE) && parameter.name != "title");
    (by_name || by_form)
        && features.is_post_or_frame()
        && !(sets_credentials(features)
            || grants_access(features)
            || confirms_action(features)
            || manages_credentials(features)
            || has_message)
}

/// Whether the dialog's title, or else the page's title or the end of its path, is that of a sign-in form.
fn is_sign_in_page(features: &CallFeatures) -> bool {
    features.input_context.is_some_and(|input_context| {
        let path = strip_query(&input_context.frame_url).trim_end_matches('/');
        let last_segment = path.rsplit('/').next().unwrap_or_default();
        let dialog_title = input_context
            .context
            .lines()
            .next()
            .filter(|_| input_context.control.in_dialog);
        let categories = dialog_title.map_or_else(
            || PROSE.categorize(last_segment) | PROSE.categorize(&input_context.title),
            |title| PROSE.categorize(title),
        );
        categories.intersects(SIGN_IN) && !categories.intersects(SIGN_UP | CHANGE)
    })
}

/// Whether a sign-in route gets a numeric code, under any key, that its page asks for. A settings route enrols a device instead.
fn is_second_factor(features: &CallFeatures) -> bool {
    let is_code = |value: &str| {
        (6..=8).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit())
    };
    features.names.all.intersects(SIGN_IN)
        && features.nearby.intersects(CHALLENGE)
        && features.call.parameters.iter().any(|parameter| {
            is_code(&parameter.value)
                || parameter.name == "token"
                || parameter.categories.intersects(SECRET)
        })
        && !has_path_word(features, &["setup", "settings", "security"])
}

fn sets_credentials(features: &CallFeatures) -> bool {
    let CallFeatures {
        names, keys, label, ..
    } = *features;
    let heading = features.categorize_heading();
    let password_count = features
        .iter_data()
        .filter(|parameter| parameter.categories.intersects(PASSWORD) && !parameter.is_boolean())
        .count();
    let by_page = label.categories.intersects(SIGN_UP | CHANGE)
        || heading.intersects(SIGN_UP | CHANGE) && !heading.intersects(SIGN_IN);
    let by_name = names.last.intersects(CHANGE)
        || names.last.intersects(SENSITIVE_RESOURCE) && !names.last.intersects(SIGN_IN);
    let has_new_password =
        keys.intersects(NEW_PASSWORD) || password_count > 1 || names.all.intersects(SIGN_UP);
    has_new_password || (by_page || by_name) && !label.categories.intersects(SIGN_IN)
}

/// Whether the call stores an integration's credentials, or lets staff act as another user.
fn manages_credentials(features: &CallFeatures) -> bool {
    let is_sign_in_form =
        (features.label.categories | features.categorize_heading()).intersects(SIGN_IN);
    has_path_word(features, &["settings", "integrations"]) && !is_sign_in_form
        || features.names.all.intersects(ADMIN)
            && features.has_id_in_path()
            && !features.keys.intersects(PASSWORD)
}

fn grants_access(features: &CallFeatures) -> bool {
    let has_password = features.keys.intersects(PASSWORD);
    features.names.all.intersects(ACCESS_REQUEST) && !has_password
        || features.nearby.intersects(ACCESS_REQUEST)
            && !(has_password && features.label.categories.intersects(SIGN_IN))
}

/// Whether the credentials authorize a payment or another irreversible action.
fn confirms_action(features: &CallFeatures) -> bool {
    let page_names_action = features
        .nearby
        .intersects(WARNING | IRREVERSIBLE.difference(SEND))
        && !features.nearby.intersects(SIGN_IN);
    let involves_money = features
        .input_context
        .and_then(page_facts::find_amount)
        .is_some()
        || features.names.all.intersects(PAYMENT_RESOURCE)
        || has_path_word(features, &["payees", "beneficiaries", "recipients"])
        || features.iter_data().any(|parameter| {
            has_id_key(parameter)
                && NAMES
                    .categorize(&parameter.name)
                    .intersects(PAYMENT_RESOURCE)
        });
    (page_names_action || involves_money)
        && !(features.label.categories | features.categorize_heading()).intersects(SIGN_IN)
}

pub fn is_sign_out(features: &CallFeatures) -> bool {
    let CallFeatures { names, label, .. } = *features;
    let by_label =
        label.categories.intersects(SIGN_OUT) && names.all.intersects(SIGN_IN | SIGN_OUT);
    let by_name = names.all.intersects(SIGN_OUT)
        && !names.all.intersects(ADMIN | PERMISSION_RESOURCE)
        && !label.action.intersects(IRREVERSIBLE);
    // A tool, a visitor or a till is signed out too.
    let names_record = is_part_of_record(features)
        || features
            .iter_data()
            .any(|parameter| parameter.value.len() > 1 && parameter.value.parse::<f64>().is_ok());
    (by_label || by_name) && !names_record
}
