//! Selects the requests that matter to a plan, and finds one that failed.

use super::patterns::Pattern;
use crate::{
    network_log::{describe_response, has_failed},
    task::discard_error,
};
use holdpoint_browser::Tab;
use holdpoint_model::{NetworkLogEntry, RequestType, ResponseSummary};
use holdpoint_redaction::Redactor;
use std::time::Duration;
use url::Url;

/// Reading a body costs a call to the browser, so only the latest are read after a step.
const MAX_BODIES_PER_STEP: usize = 8;
/// A longer GET response, such as a table of translations, mentions errors without being one.
const MAX_ERROR_BODY_BYTES: usize = 8_192;
const RESPONSE_POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Whether `entry` is a document or an API call of the page's own site. Images, trackers and
/// third-party widgets fail routinely.
pub(super) fn is_relevant_request(entry: &NetworkLogEntry, page_url: &Url) -> bool {
    let is_first_party = |url: Url| {
        url == *page_url
            || (get_registrable_domain(&url) == get_registrable_domain(page_url)
                && !Pattern::Incidental.is_match(url.path()))
    };
    matches!(
        entry.request_type,
        RequestType::Navigation | RequestType::Script
    ) && entry.method != "OPTIONS"
        && Url::parse(&entry.url).is_ok_and(is_first_party)
}

/// Returns the whole host for an IP address or a single label.
fn get_registrable_domain(url: &Url) -> Option<&str> {
    url.domain().and_then(psl::domain_str).or(url.host_str())
}

/// Waits until every relevant API call since log position `cursor` has ended.
pub(super) async fn wait_for_api_responses(tab: &Tab, cursor: u64) {
    let Ok(page_url) = Url::parse(&tab.url()) else {
        return;
    };
    let is_pending = |entry: &NetworkLogEntry| {
        entry.request_type == RequestType::Script
            && !entry.finished
            && !has_failed(entry)
            && !has_non_json_body(entry)
            && is_relevant_request(entry, &page_url)
    };
    while tab.list_network_entries(cursor).iter().any(is_pending) {
        tokio::time::sleep(RESPONSE_POLL_INTERVAL).await;
    }
}

/// Chromium never reports a body that the page does not read as finished, so only JSON is awaited
/// past its headers.
fn has_non_json_body(entry: &NetworkLogEntry) -> bool {
    entry
        .mime
        .as_deref()
        .is_some_and(|mime| !mime.ends_with("json"))
}

/// Describes the first of `entries` that failed, or else the latest with an error in its body.
/// `step_cursor` is the position of the log at the start of the step.
pub(super) async fn describe_failed_request(
    tab: &Tab,
    entries: &[NetworkLogEntry],
    step_cursor: u64,
    redactor: &Redactor,
) -> Option<String> {
    if let Some(failed) = entries
        .iter()
        .find(|entry| has_failed(entry) && !is_benign_failure(tab, entry, step_cursor))
    {
        return Some(describe_response(failed));
    }
    let reads: Vec<_> = entries
        .iter()
        .filter(|entry| {
            entry.finished
                && !has_failed(entry)
                && entry
                    .mime
                    .as_deref()
                    .is_some_and(|mime| mime.contains("json"))
        })
        .rev()
        .take(MAX_BODIES_PER_STEP)
        .map(|entry| describe_error_body(tab, entry, step_cursor, redactor))
        .collect();
    futures::future::join_all(reads)
        .await
        .into_iter()
        .flatten()
        .next()
}

async fn describe_error_body(
    tab: &Tab,
    entry: &NetworkLogEntry,
    step_cursor: u64,
    redactor: &Redactor,
) -> Option<String> {
    let body = discard_error(
        "read a response body",
        tab.read_response_body(entry.seq).await,
    )?;
    if entry.method == "GET" && body.len() >= MAX_ERROR_BODY_BYTES {
        return None;
    }
    match holdpoint_gate::summarize_response(entry.status?, entry.mime.as_deref()?, &body, redactor)
    {
        ResponseSummary::Status {
            error_shaped: true,
            excerpt,
            ..
        } if !is_benign_failure(tab, entry, step_cursor) => Some(format!(
            "{} with an error in its body: {:.300}",
            describe_response(entry),
            excerpt.unwrap_or_default()
        )),
        _ => None,
    }
}

/// Whether `entry` is a probe, reads an optional endpoint, asked for the current user while signed
/// out, was retried successfully, or is a poll that was already failing before the step.
fn is_benign_failure(tab: &Tab, entry: &NetworkLogEntry, step_cursor: u64) -> bool {
    let endpoint = strip_query(&entry.url);
    let mut attempts = tab.list_network_entries(tab.get_document_log_cursor());
    attempts.retain(|other| other.method == entry.method && strip_query(&other.url) == endpoint);
    let is_anonymous_user = matches!(entry.status, Some(401 | 403))
        && entry.method == "GET"
        && Pattern::CurrentUser.is_match(endpoint);
    let is_optional =
        entry.method == "HEAD" || (entry.method == "GET" && Pattern::Optional.is_match(endpoint));
    let is_retried = attempts
        .iter()
        .any(|later| later.seq > entry.seq && later.url == entry.url && !has_failed(later));
    let earlier_failure_count = attempts
        .iter()
        .filter(|earlier| earlier.seq <= step_cursor && has_failed(earlier))
        .count();
    entry.request_type == RequestType::Script
        && (is_optional || is_anonymous_user || is_retried || earlier_failure_count >= 2)
}

fn strip_query(url: &str) -> &str {
    url.split_once('?').map_or(url, |(endpoint, _)| endpoint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_registrable_domain_follows_the_public_suffix_list() {
        for (url, expected) in [
            ("https://api.shop.co.uk/", "shop.co.uk"),
            ("https://api.abc.de/", "abc.de"),
            ("https://shop.github.io/", "shop.github.io"),
            ("http://localhost:8080/", "localhost"),
            ("http://127.0.0.1/", "127.0.0.1"),
        ] {
            assert_eq!(
                get_registrable_domain(&Url::parse(url).unwrap()),
                Some(expected)
            );
        }
    }
}
