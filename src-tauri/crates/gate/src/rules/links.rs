//! GETs whose URL or link label names a state change. Such a GET may commit, or only open a confirmation page.

use super::{deletion::is_low_risk_delete, payment_setup::is_hosted_checkout_page};
use crate::decode::{CallKind, Parameter};
use crate::features::CallFeatures;
use crate::features::command::{Command, is_known_word, parse_command};
use crate::text::ends_with_ellipsis;
use crate::values::{HANDLER_EXTENSIONS, is_id, is_operation_name};
use crate::vocabulary::{LINKS, NAMES, PROSE, category::*, is_plural, normalize_text, split_words};
use holdpoint_money::has_price;

/// These name a handler only if the request also has an id or a parameter.
const DOCUMENT_EXTENSIONS: [&str; 4] = ["html", "htm", "json", "xml"];

pub fn is_command_url(features: &CallFeatures) -> bool {
    url_names_command(features) && !is_exempt(features)
}

pub fn is_command_link(features: &CallFeatures) -> bool {
    label_names_command(features) && !is_exempt(features)
}

pub fn is_unknown_action_url(features: &CallFeatures) -> bool {
    has_unknown_verb(features) && !is_exempt(features)
}

/// Whether the GET is a GraphQL query, telemetry, an authorization request, a basket edit, a sign-out or a hosted checkout.
pub fn is_exempt(features: &CallFeatures) -> bool {
    let has_parameter = |name: &str| {
        features
            .call
            .parameters
            .iter()
            .any(|parameter| parameter.name == name)
    };
    let last_segment = features
        .request
        .segments
        .last()
        .map_or(NONE, |segment| NAMES.categorize(segment));
    let is_telemetry = !features.is_navigation()
        && (last_segment.intersects(TELEMETRY | TRACKING) || features.count_keys(TELEMETRY) > 1);
    let is_authorization = has_parameter("SAMLRequest")
        || has_parameter("client_id") && has_parameter("response_type");
    let is_reversible = !features
        .names
        .all
        .intersects(IRREVERSIBLE.difference(DELETE))
        && is_low_risk_delete(features);
    features.call.kind == CallKind::GraphqlQuery
        || is_telemetry
        || is_authorization
        || is_reversible
        || is_hosted_checkout_page(features)
}

pub fn url_names_command(features: &CallFeatures) -> bool {
    let parameter_names_command = |parameter: &Parameter| {
        let is_delete_flag = is_id(&parameter.value)
            && parameter.is_truthy()
            && parse_command(&parameter.name)
                .is_some_and(|command| command.verb.categories.intersects(DELETE));
        is_delete_flag
            || is_action_parameter(parameter) && action_names_command(features, parameter)
    };
    features.call.parameters.iter().any(parameter_names_command)
        || path_names_command(features, &get_path_segments(features))
}

fn is_action_parameter(parameter: &Parameter) -> bool {
    parameter.categories.intersects(OPERATION) && is_operation_name(&parameter.value)
}

fn action_names_command(features: &CallFeatures, parameter: &Parameter) -> bool {
    // A router's parameter holds a path, such as `catalog/product.delete`.
    let action = parameter
        .value
        .rsplit(['/', '.', '|', ':'])
        .next()
        .unwrap_or_default();
    parse_command(action).is_some_and(|command| {
        command.is_unambiguous()
            || command.depends_on_context()
                && (parameter.categories.intersects(VERB_KEY) || label_has_verb(features, &command))
    })
}

/// The path's segments without a handler's extension. Empty for a file, whose name is not a command.
fn get_path_segments<'a>(features: &CallFeatures<'a>) -> Vec<&'a str> {
    let without_parameters = features
        .request
        .segments
        .iter()
        .filter_map(|segment| segment.split(';').next());
    let mut segments: Vec<_> = without_parameters
        .filter(|segment| !segment.is_empty())
        .collect();
    if let Some(last) = segments.last_mut()
        && let Some((stem, extension)) = last.rsplit_once('.')
    {
        if HANDLER_EXTENSIONS.contains(&extension)
            || DOCUMENT_EXTENSIONS.contains(&extension) && features.has_object()
        {
            *last = stem;
        } else if !matches!(segments.as_slice(), [.., parent, _] if LINKS.categorize(parent) == DELETE)
        {
            segments.clear();
        }
    }
    segments
}

fn is_under_section(segments: &[&str], section: TermCategories) -> bool {
    segments
        .iter()
        .any(|segment| LINKS.is_single_phrase(segment, section))
}

fn path_names_command(features: &CallFeatures, segments: &[&str]) -> bool {
    // A control such as "Publish…" fetches its dialog.
    let opens_dialog = features
        .input_context
        .is_some_and(|input_context| ends_with_ellipsis(&input_context.control.label));
    if opens_dialog && !features.is_navigation() && !features.has_object() {
        return false;
    }
    // The verb is the last segment that is not an id, or precedes its object: `/notes/delete/shopping-list`.
    let mut candidates = segments
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, segment)| !is_id(segment))
        .take(2);
    candidates.any(|(index, segment)| {
        parse_command(segment).is_some_and(|command| {
            is_command_position(
                features,
                &command,
                &segments[..index],
                &segments[index + 1..],
            )
        })
    })
}

/// Whether `command` is an action, given the path segments `before` and `after` it.
fn is_command_position(
    features: &CallFeatures,
    command: &Command,
    before: &[&str],
    after: &[&str],
) -> bool {
    let follows_id = before.last().is_some_and(|segment| is_id(segment));
    let precedes_id = after.first().is_some_and(|segment| is_id(segment));
    let is_title = if command.has_object {
        is_under_section(before, DOCUMENTATION | ARTICLE_SECTION)
            && !(command.has_known_object && (follows_id || precedes_id))
    } else {
        let parent = &before[before.len().saturating_sub(1)..];
        let is_in_section =
            is_under_section(before, DOCUMENTATION) || is_under_section(parent, ARTICLE_SECTION);
        is_in_section
            && !follows_id
            && !precedes_id
            && !features
                .call
                .parameters
                .iter()
                .any(|parameter| is_id(&parameter.value))
    };
    // A payment provider returns the browser to `/checkout/cancel` or `/checkout/7/complete`.
    let is_checkout_page =
        features.names.path.intersects(CHECKOUT) && !command.verb.categories.intersects(DELETE);
    let view_names = READ | PREVIEW | POLL | OPENS_FORM | VIEW_STATE;
    let next_name = after.iter().find(|segment| !is_id(segment));
    let is_subpage = next_name.is_some_and(|segment| {
        !command.is_unambiguous()
            || command.has_object
            || NAMES.is_single_phrase(segment, view_names)
    });
    let has_target = before.len() > 1
        || !before.is_empty() && precedes_id
        || features.has_significant_parameters();
    // `/projects/7/merge_requests` and `/projects/7/run/12` name resources.
    let is_member_action = follows_id && after.is_empty() && !command.has_plural_object;
    let is_command = command.is_unambiguous()
        || is_member_action
        || has_target && command.depends_on_context() && label_has_verb(features, command);
    (is_command && !is_checkout_page || pays_record(command, before, after))
        && !is_title
        && !is_subpage
}

/// Matches `/invoices/17/pay`, `/invoices/march-rent/pay` and `/invoices/pay/17`.
fn pays_record(command: &Command, before: &[&str], after: &[&str]) -> bool {
    let is_collection = |segment: &str| NAMES.is_single_phrase(segment, PAYMENT_RESOURCE);
    let names_record = match (before, after) {
        ([.., record], []) if is_id(record) => true,
        ([.., collection, record], []) => {
            is_collection(collection) && !NAMES.is_single_phrase(record, OPENS_FORM)
        }
        ([.., collection], [id]) => is_collection(collection) && is_id(id),
        _ => false,
    };
    command.verb.categories.intersects(PAY) && !command.has_plural_object && names_record
}

/// The label of the activated control, if the request is its target.
fn get_link_label<'a>(features: &CallFeatures<'a>) -> Option<&'a str> {
    let label = features.input_context?.control.label.as_str();
    (features.is_activation() && features.is_control_target()).then_some(label)
}

fn label_has_verb(features: &CallFeatures, command: &Command) -> bool {
    get_link_label(features)
        .and_then(parse_command)
        .is_some_and(|label| label.verb.text == command.verb.text)
}

/// Whether the label is a command and not a title such as "Remove deprecated flags", and the URL does not say that it reads.
fn label_names_command(features: &CallFeatures) -> bool {
    let Some(label) = get_link_label(features) else {
        return false;
    };
    let href = features
        .input_context
        .and_then(|input_context| input_context.control.href.as_deref());
    let is_link_target =
        features.is_navigation() || href.is_some_and(|href| href == features.request.url);
    let is_search = features.keys.intersects(QUERY)
        && !features.has_id_in_path()
        && features
            .iter_data()
            .all(|parameter| parameter.categories.intersects(QUERY));
    let segments: Vec<_> = features
        .request
        .segments
        .iter()
        .map(String::as_str)
        .collect();
    let is_read_url = is_search
        || features.names.last.intersects(READ | PREVIEW | OPENS_FORM) && !features.has_nonce()
        || is_under_section(&segments, DOCUMENTATION);
    let is_view_change = features.label.is_read_only()
        || features
            .label
            .categories
            .intersects(FILTER | BASKET | COOKIES | PREFERENCE);
    let command = parse_command(label).filter(|command| command.has_known_object);
    let is_link_command = command.as_ref().is_some_and(|command| {
        command.is_unambiguous() || features.has_nonce() && command.depends_on_context()
    });
    // As a link, "Trash" is a page.
    let is_irreversible = features.action.intersects(DELETE) && command.is_none()
        || features.action.intersects(COMMIT) && !features.label.usually_opens_dialog;
    let is_command = is_link_command
        || is_irreversible
            && PROSE
                .parse_phrases(label)
                .iter()
                .all(|phrase| !phrase.categories.is_empty());
    is_link_target && is_command && !is_read_url && !is_view_change && !has_price(label)
}

fn may_be_verb(name: &str) -> bool {
    let words = split_words(name);
    let is_unknown = |word: &String| {
        word.chars().all(char::is_alphabetic) && !is_known_word(word) && !is_plural(word)
    };
    words.len() <= 2
        && words.first().is_some_and(is_unknown)
        && !NAMES
            .categorize(name)
            .intersects(READ | PREVIEW | POLL | OPENS_FORM)
}

/// Whether an unknown word is in a verb's position, with a token or a label that repeats it.
fn has_unknown_verb(features: &CallFeatures) -> bool {
    // Assets and API reads carry access tokens and signatures too.
    let has_csrf_token = features.iter_nonces().any(|parameter| {
        LINKS.categorize(&parameter.name).intersects(NONCE)
            || features.is_navigation() && normalize_text(&parameter.name) == "token"
    });
    let has_any_token = features.iter_nonces().next().is_some();
    let is_label = |action: &str| {
        get_link_label(features)
            .is_some_and(|label| normalize_text(label) == normalize_text(action))
    };
    let is_in_parameter = features.call.parameters.iter().any(|parameter| {
        parameter.categories.intersects(VERB_KEY)
            && is_action_parameter(parameter)
            && may_be_verb(&parameter.value)
            && (has_any_token || is_label(&parameter.value) && features.has_object())
    });
    let is_in_path = has_csrf_token
        && match get_path_segments(features).as_slice() {
            [.., id, verb] if is_id(id) => may_be_verb(verb),
            [.., verb] => {
                may_be_verb(verb) && is_label(verb) && features.has_significant_parameters()
            }
            [] => false,
        };
    (is_in_parameter || is_in_path) && !features.label.is_read_only()
}
