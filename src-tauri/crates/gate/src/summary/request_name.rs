//! The verb and the object that a request's method, path and operations name.

use super::action::Action;
use crate::decode::{Parameter, Request, get_leaf_key};
use crate::features::{NameCategories, route::is_record_id};
use crate::values::{HANDLER_EXTENSIONS, is_id};
use crate::vocabulary::{NAMES, PROSE, cards::CARD_WORDS, category::*, is_plural, normalize_text};
use holdpoint_model::{ActionKind, InputContext};
use holdpoint_redaction::Redactor;

/// The path of `request` and its operation. A qualified operation, such as `invoice.post`, needs no path.
pub fn get_request_name(request: &Request) -> String {
    let path = request.segments.join("/");
    match &request.write.endpoint.operation {
        Some(operation) if request.body.is_frame || operation.contains('.') => operation.clone(),
        Some(operation) => format!("{path} ({operation})"),
        None => path,
    }
}

/// The verb that all `requests` have, in lower case.
pub fn find_request_verb(requests: &[&Request], action: Action) -> Option<String> {
    let mut verbs = requests.iter().map(|request| find_verb(request, action));
    let first = verbs.next()??;
    if verbs.all(|verb| verb.as_ref() == Some(&first)) {
        return Some(first);
    }
    action
        .has_kind(ActionKind::Delete)
        .then(|| "delete or cancel".to_owned())
}

fn find_verb(request: &Request, action: Action) -> Option<String> {
    let (expected, fallback) = match action.get_kind() {
        Some(ActionKind::Delete) => (DELETE, Some("delete")),
        Some(ActionKind::Send) => (SEND, Some("send")),
        Some(ActionKind::Grant) => (GRANT, None),
        Some(ActionKind::Pay) | None => {
            let money_verbs = if action.moves_money() { PAY } else { NONE };
            (COMMIT | money_verbs, None)
        }
    };
    let mut segments = request.segments.iter();
    let last_segment = segments.rfind(|name| !name.is_empty() && !is_id(name));
    let operations = request.body.calls.iter().flat_map(|call| &call.operations);
    let names: Vec<_> = operations.chain(last_segment).collect();
    let is_refund =
        action.moves_money() && names.iter().any(|name| normalize_text(name) == "refund");
    let fallback = fallback.or(is_refund.then_some("refund"));
    let verb = names
        .into_iter()
        .filter_map(|name| name.rsplit(['/', '.']).next())
        .flat_map(|name| NAMES.parse_phrases(name))
        // An abbreviation such as `rm` is no word for a card.
        .find(|phrase| {
            phrase.categories.intersects(expected)
                && (action.has_kind(ActionKind::Pay)
                    || !phrase.categories.intersects(PAY)
                    || CARD_WORDS.inbound_payment.matches_whole(&phrase.text)
                    || CARD_WORDS.transfer_verb.matches_whole(&phrase.text))
                && PROSE
                    .categorize(&phrase.text)
                    .intersects(IRREVERSIBLE | CHANGE | CANCEL_VERB)
        });
    // `cancellation` starts with the Italian verb.
    verb.map(|phrase| phrase.text.replace("cancella", "cancel"))
        .or(fallback.map(str::to_owned))
}

/// Whether the method of `request` replaces or changes a resource.
pub fn is_update(request: &Request) -> bool {
    matches!(request.method.as_str(), "PUT" | "PATCH")
}

/// Whether `request` is named as a write or names a record, as a form that only filters or recalculates does not.
pub fn may_store_record(request: &Request) -> bool {
    let names = NameCategories::from_first_call(request);
    is_update(request)
        || names.all.intersects(CHANGE | OPENS_FORM | SETTINGS)
        || request.iter_parameters().any(is_record_id)
        || request.segments.iter().any(|segment| is_id(segment))
}

/// The file or the resource that the only request names: `payroll.xlsx`, or `notes/7` for `/notes/7/delete`.
pub fn find_request_object(requests: &[&Request]) -> Option<String> {
    let [request] = requests else {
        return None;
    };
    let file_parameter = request.iter_parameters().find(|parameter| {
        parameter.is_top_level()
            && CARD_WORDS
                .file_key
                .matches_whole(get_leaf_key(&parameter.name))
    });
    if let Some(parameter) = file_parameter {
        let file_name = parameter.value.rsplit(['/', '\\']).next();
        return file_name.filter(|name| !name.is_empty()).map(str::to_owned);
    }
    // With an operation that is only a verb, as in `/wiki/Notes?action=delete`, the path is still the object.
    let operation = request.write.endpoint.operation.as_deref();
    if request.body.is_frame || operation.is_some_and(|name| !NAMES.is_single_phrase(name, DELETE))
    {
        return None;
    }
    let mut segments: Vec<_> = request
        .segments
        .iter()
        .map(String::as_str)
        .filter(|segment| !segment.is_empty())
        .collect();
    if operation.is_none() && !matches!(request.method.as_str(), "DELETE" | "PUT" | "PATCH") {
        segments.pop_if(|last| NAMES.is_single_phrase(last, IRREVERSIBLE | CHANGE))?;
    }
    match segments.as_slice() {
        [.., collection, id] if is_id(id) && !id.contains('.') => {
            Some(format!("{collection}/{id}"))
        }
        [.., name] if operation.is_some() && is_script_name(name) => None,
        [.., name] if !is_route_word(name) => Some((*name).to_owned()),
        _ => None,
    }
}

fn is_script_name(segment: &str) -> bool {
    segment
        .rsplit_once('.')
        .is_some_and(|(_, extension)| HANDLER_EXTENSIONS.contains(&extension))
}

/// Whether `segment` names a collection or a page, as `accounts` and `profile` do, and so no record.
fn is_route_word(segment: &str) -> bool {
    let is_known = !NAMES.categorize(segment).is_empty() || !PROSE.categorize(segment).is_empty();
    NAMES.categorize(segment).intersects(STOP_WORD)
        || segment
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
            && (is_known || is_plural(segment))
}

/// The kind of record after the verb in the only request's last path segment: "transaction" for `/del_transaction`.
pub fn find_request_noun(requests: &[&Request]) -> Option<String> {
    let [request] = requests else {
        return None;
    };
    let name = request.segments.iter().rfind(|name| !name.is_empty())?;
    let [verb, noun] = <[_; 2]>::try_from(NAMES.parse_phrases(name)).ok()?;
    let is_noun = PROSE.is_single_phrase(&noun.text, NOUN | RECORD);
    (verb.categories.intersects(IRREVERSIBLE) && is_noun).then_some(noun.text)
}

/// The masked value of a top-level parameter such as `name` or `title` in the only request.
pub fn find_sent_name(
    input_context: &InputContext,
    requests: &[&Request],
    redactor: &Redactor,
) -> Option<String> {
    let [request] = requests else {
        return None;
    };
    let is_edit_note = |name: &str| {
        let mut fields = input_context.fields.iter();
        fields.any(|field| field.name == name && CARD_WORDS.edit_note.matches_part(&field.label))
    };
    let mut parameters = request.iter_parameters();
    let parameter = parameters.find(|parameter| {
        !parameter.value.is_empty()
            && !is_edit_note(&parameter.name)
            // The page's own URL may name the signed-in user.
            && !input_context.url.contains(&format!("{}={}", parameter.name, parameter.value))
            && CARD_WORDS.record_name.matches_whole(&parameter.name)
    })?;
    let is_call = request.body.is_frame || request.write.endpoint.operation.is_some();
    let value = redactor.mask_named_value(&parameter.name, &parameter.value);
    value.lines().next().filter(|_| !is_call).map(str::to_owned)
}

/// The key and the masked value of the only parameter of the only request, if that is a `PUT` or a `PATCH` and the value is text.
pub fn find_updated_value<'a>(
    requests: &[&'a Request],
    redactor: &Redactor,
) -> Option<(&'a str, String)> {
    let parameter = find_only_parameter(requests)?;
    let is_text = parameter.value.contains(char::is_alphabetic) && !is_id(&parameter.value);
    (is_update(requests[0]) && is_text).then(|| {
        let value = redactor.mask_named_value(&parameter.name, &parameter.value);
        (get_leaf_key(&parameter.name), value)
    })
}

/// The only parameter of the only request, apart from tokens.
pub fn find_only_parameter<'a>(requests: &[&'a Request]) -> Option<&'a Parameter> {
    let [request] = requests else {
        return None;
    };
    let mut parameters = request
        .iter_parameters()
        .filter(|parameter| !parameter.categories.intersects(NONCE | VOLATILE));
    parameters.next().filter(|_| parameters.next().is_none())
}
