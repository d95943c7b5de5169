//! Detects a failure that a body reports despite a success status.

use crate::decode::{Call, Parameter, decode_body, get_leaf_key, parse_xml, split_key_path};
use crate::text::truncate_text;
use crate::vocabulary::{KEYS, NAMES, PROSE, category::*, normalize_text, split_words};
use base64::prelude::{BASE64_STANDARD, Engine};
use holdpoint_model::RawRequest;
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::sync::LazyLock;

/// Whether `text` is short and has a word such as "declined" among its first four phrases, with no "no" before it.
pub fn starts_with_failure(text: &str) -> bool {
    let phrases = PROSE.parse_phrases(&truncate_text(text, 80));
    text.len() < 400
        && phrases
            .iter()
            .take(4)
            .take_while(|phrase| phrase.text != "no")
            .any(|phrase| phrase.categories.intersects(FAILURE))
}

pub fn is_failure_name(name: &str) -> bool {
    name.len() <= 40 && NAMES.categorize(name).intersects(FAILURE)
}

pub fn call_reports_error(call: &Call) -> bool {
    let mut root_parameters = call
        .parameters
        .iter()
        .filter(|parameter| split_key_path(&parameter.name).count() == 1);
    // A returned record has a `status` and a `message` of its own, and a success flag outranks any wording.
    let is_record_or_success = root_parameters
        .clone()
        .any(|parameter| parameter.name == "id" || parse_success_flag(parameter) == Some(true));
    let states_failure = |parameter: &Parameter| match parameter.name.to_lowercase().as_str() {
        "status" | "result" => parameter.value == "false",
        "message" | "msg" | "detail" => starts_with_failure(&parameter.value),
        _ => false,
    };
    call.parameters.iter().any(is_error_parameter)
        || !is_record_or_success && root_parameters.any(states_failure)
}

/// Whether the operation succeeded, if `parameter` is a flag such as `isSuccess` or `hasErrors`.
fn parse_success_flag(parameter: &Parameter) -> Option<bool> {
    let value = match parameter.value.as_str() {
        "true" | "True" | "1" => true,
        "false" | "False" | "0" => false,
        _ => return None,
    };
    let words = split_words(get_leaf_key(&parameter.name));
    let (is_predicate, name) = match words.as_slice() {
        [verb, name] if matches!(verb.as_str(), "is" | "has" | "was") => (true, name),
        [name] => (false, name),
        _ => return None,
    };
    match name.as_str() {
        "ok" | "success" | "succeeded" | "successful" => Some(value),
        name => (is_predicate && value && is_failure_name(name)).then_some(false),
    }
}

fn is_error_parameter(parameter: &Parameter) -> bool {
    let keys: Vec<_> = split_key_path(&parameter.name).collect();
    let means_no_error = !parameter.is_truthy()
        || parameter.value.bytes().all(|byte| byte == b'0')
        || matches!(
            normalize_text(&truncate_text(&parameter.value, 20)).as_str(),
            "none" | "ok" | "success" | "noerror" | "noerrors"
        );
    if !means_no_error
        && keys
            .iter()
            .take(3)
            .any(|key| KEYS.categorize(key).intersects(FAILURE))
    {
        return true;
    }
    // GraphQL puts each operation's result under `data`.
    let is_graphql_result = keys.first() == Some(&"data") && !parameter.name.contains('[');
    let max_depth = if is_graphql_result { 3 } else { 2 };
    if keys.len() > max_depth && !parameter.is_top_level() {
        return false;
    }
    // A list of refund reasons has codes such as `pricing_error`, and reports none of them.
    let is_catalogue = parameter.name.contains('[')
        && keys.first().is_some_and(|key| {
            matches!(
                normalize_text(key).as_str(),
                "refundreasons" | "returnreasons" | "cancellationreasons"
            )
        });
    if is_catalogue {
        return false;
    }
    let is_status = || {
        parameter.categories.intersects(POLL)
            || matches!(
                normalize_text(get_leaf_key(&parameter.name)).as_str(),
                "result" | "outcome" | "code" | "type"
            )
    };
    let is_error_code = keys.len() == 1
        && parameter
            .value
            .parse::<u16>()
            .is_ok_and(|code| (400..600).contains(&code));
    // "cancelled" is the expected result of a cancellation, so the vocabulary does not list it as a failure.
    parse_success_flag(parameter) == Some(false)
        || is_status() && (is_failure_name(&parameter.value) || is_error_code)
}

/// Whether `xml` has an error as its root, a SOAP fault, or a value that reports an error.
pub fn xml_reports_error(xml: &str) -> bool {
    let elements = parse_xml(xml).elements;
    let body = decode_body(&RawRequest {
        body: xml.into(),
        ..RawRequest::default()
    });
    elements
        .first()
        .is_some_and(|root| KEYS.categorize(&root.name).intersects(FAILURE))
        || elements
            .iter()
            .any(|element| element.name.eq_ignore_ascii_case("fault"))
        || body.calls.iter().any(call_reports_error)
}

/// Whether the title or the first main heading of `html` starts with a failure, such as "Payment declined".
pub fn html_reports_error(html: &str) -> bool {
    static HEADING_PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["<title[^>]*>([^<]*)", "<h1[^>]*>([^<]*)"]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    HEADING_PATTERNS
        .iter()
        .filter_map(|pattern| pattern.captures(html))
        .any(|captures| starts_with_failure(&captures[1]))
}

/// The status and message in the trailers that end a gRPC-Web `body`, unless the status is 0 (OK).
pub fn find_grpc_error(content_type: &str, body: &[u8]) -> Option<String> {
    let decoded = if content_type.contains("grpc-web-text") {
        decode_grpc_web_text(body)
    } else {
        None
    };
    let text = String::from_utf8_lossy(decoded.as_deref().unwrap_or(body));
    let get_trailer = |name: &str| Some(text.rsplit_once(name)?.1.lines().next()?.trim());
    let status = get_trailer("grpc-status:").filter(|status| *status != "0")?;
    let message =
        percent_decode_str(get_trailer("grpc-message:").unwrap_or_default()).decode_utf8_lossy();
    Some(
        format!("gRPC status {status} {message}")
            .trim_end()
            .to_owned(),
    )
}

/// Each frame is padded separately, so `body` is decoded in groups of four base64 characters.
fn decode_grpc_web_text(body: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for group in body.chunks(4) {
        BASE64_STANDARD.decode_vec(group, &mut bytes).ok()?;
    }
    Some(bytes)
}
