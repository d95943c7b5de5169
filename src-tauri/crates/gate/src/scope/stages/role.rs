//! What one request does in a payment, by its names and its keys.

use super::words::WORDS;
use crate::decode::payment::has_payment_instrument;
use crate::decode::{Parameter, Request, decode_query};
use crate::features::NameCategories;
use crate::features::payment_stage::is_preparation;
use crate::values::is_id;
use crate::vocabulary::{category::*, normalize_text, split_words};
use url::Url;

#[derive(Clone, Copy, PartialEq)]
pub enum StageRole {
    /// The 3-D Secure message with this name.
    Protocol(&'static str),
    /// It tokenises a card, or validates or opens a payment.
    Preparation,
    Authentication,
    /// It tells a provider how its client is set up.
    Configuration,
    /// It approves or authorises a payment that exists, with this verb.
    Authorization(&'static str),
    Capture,
    /// It confirms a payment that exists, or records one that was made, with this verb.
    Confirmation(&'static str),
    Order,
    Charge,
    Other,
}

impl StageRole {
    pub fn from_request(request: &Request) -> Self {
        let last = NameCategories::from_first_call(request).last;
        let words = list_last_name_words(request);
        let is_order = WORDS.order.contains_any(&words);
        let is_charge = WORDS.charge.contains_any(&words);
        if !last.intersects(PAY | PAYMENT_RESOURCE)
            && let Some(message) = find_protocol_message(request)
        {
            Self::Protocol(message)
        } else if WORDS.capture.contains_any(&words) {
            Self::Capture
        } else if WORDS.authentication.contains_any(&words) && !last.intersects(PAY) {
            Self::Authentication
        } else if let Some(verb) = WORDS.authorization.find_any(&words) {
            Self::Authorization(verb)
        } else if let Some(verb) = WORDS.confirmation.find_any(&words) {
            Self::Confirmation(verb)
        } else if is_preparation(request) || WORDS.intent.contains_any(&words) {
            Self::Preparation
        } else if is_charge {
            Self::Charge
        } else if is_order {
            Self::Order
        } else if WORDS.configuration.contains_any(&words) {
            Self::Configuration
        } else {
            Self::Other
        }
    }

    /// Whether a request in this role moves no money and places no order.
    pub fn is_preliminary(self) -> bool {
        matches!(
            self,
            Self::Protocol(_) | Self::Preparation | Self::Authentication | Self::Configuration
        )
    }
}

/// Whether `request` is the 3-D Secure method, which only lets the issuer fingerprint the browser.
/// Its response decides nothing, and may never come.
pub fn is_fingerprint_message(request: &Request) -> bool {
    let mut parameters = request.iter_parameters();
    parameters.any(|parameter| parameter.name.eq_ignore_ascii_case("threeDSMethodData"))
        && StageRole::from_request(request) == StageRole::Protocol("threedsmethoddata")
}

pub fn iter_operations(request: &Request) -> impl Iterator<Item = &String> {
    request.body.calls.iter().flat_map(|call| &call.operations)
}

/// The words of the last path segment that is not an id, and of the operations.
pub fn list_last_name_words(request: &Request) -> Vec<String> {
    let mut segments = request.segments.iter();
    let last_segment = segments.rfind(|segment| !segment.is_empty() && !is_path_id(segment));
    let names = last_segment.into_iter().chain(iter_operations(request));
    names.flat_map(|name| split_words(name)).collect()
}

/// A long name with one digit, such as `submitThreeDS2Fingerprint`, has the format of an id.
fn is_path_id(segment: &str) -> bool {
    is_id(segment) && !WORDS.authentication.contains_any(&split_words(segment))
}

/// The words of the whole path and of the operations.
pub fn list_name_words(request: &Request) -> Vec<String> {
    let names = request.segments.iter().chain(iter_operations(request));
    names.flat_map(|name| split_words(name)).collect()
}

/// The name of the 3-D Secure message in `request`, if its body holds nothing else.
fn find_protocol_message(request: &Request) -> Option<&'static str> {
    let message = request.iter_parameters().find_map(|parameter| {
        let name = WORDS
            .protocol_message
            .find(&normalize_text(&parameter.name));
        name.filter(|_| !parameter.value.is_empty())
    })?;
    // The issuer and the merchant choose these URLs, so their queries are arbitrary.
    let url = Url::parse(&request.url).ok()?;
    let query = decode_query(url.query().unwrap_or_default());
    let is_protocol_field = |parameter: &Parameter| {
        let name = normalize_text(&parameter.name);
        name == message
            || WORDS.protocol_field.contains(&name)
            || parameter.categories.intersects(NONCE)
    };
    let mut body_parameters = request.iter_parameters().skip(query.parameters.len());
    (body_parameters.all(is_protocol_field) && iter_operations(request).next().is_none())
        .then_some(message)
}

/// How much of a request marks it as a log event.
#[derive(Clone, Copy, PartialEq)]
pub enum LogEvidence {
    NameOrKeys,
    NameAndKeys,
}

/// `None` unless `request` resembles a log event, and says nothing of a change or a payment.
pub fn find_log_evidence(request: &Request) -> Option<LogEvidence> {
    let names = NameCategories::from_first_call(request);
    let [call] = request.body.calls.as_slice() else {
        return None;
    };
    let write_names = IRREVERSIBLE | SENSITIVE_RESOURCE | CONFIRM | CHANGE;
    if names.all.intersects(write_names)
        || request.method != "POST"
        || request.write.amount.is_some()
        || request.write.payee.is_some()
        || has_payment_instrument(call)
    {
        return None;
    }
    let has_name = names.last.intersects(TELEMETRY | TRACKING)
        || WORDS.log.contains_any(&list_last_name_words(request));
    let keys = call.collect_key_categories();
    match (has_name, keys.intersects(TELEMETRY | WEAK_TELEMETRY)) {
        (true, true) => Some(LogEvidence::NameAndKeys),
        (false, false) => None,
        _ => Some(LogEvidence::NameOrKeys),
    }
}
