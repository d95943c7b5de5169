//! Interprets the entries of a tab's network log.

use holdpoint_model::NetworkLogEntry;

/// A request that the page or the gate aborted does not count as failed.
pub(crate) fn has_failed(entry: &NetworkLogEntry) -> bool {
    let is_abort =
        |error: &str| error.contains("ERR_ABORTED") || error.contains("ERR_BLOCKED_BY_CLIENT");
    entry.status.is_some_and(|status| status >= 400)
        || entry.error.as_deref().is_some_and(|error| !is_abort(error))
}

pub(crate) fn describe_response(entry: &NetworkLogEntry) -> String {
    let request = format!("{} {:.200}", entry.method, entry.url);
    match (entry.status, &entry.error) {
        (Some(status), _) => format!("{request} answered {status}"),
        (None, Some(error)) => format!("{request} got no answer ({error})"),
        (None, None) => format!("{request} has no answer"),
    }
}
