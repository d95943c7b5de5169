//! What the responses to a list of writes prove.

use holdpoint_model::{ResponseSummary, WriteRecord};

/// Whether `record` got a response, such as a 503 or a reset, that leaves its effect open.
pub(crate) fn has_indefinite_response(record: &WriteRecord) -> bool {
    record
        .response
        .as_ref()
        .is_some_and(|response| !response.is_definite())
}

/// Whether each of `records` has a definite response.
pub(crate) fn are_all_answered(records: &[&WriteRecord]) -> bool {
    records.iter().all(|record| {
        record
            .response
            .as_ref()
            .is_some_and(ResponseSummary::is_definite)
    })
}

/// A definite refusal counts as a success if a later copy of the request succeeded, as after a
/// token refresh.
pub(crate) fn are_all_successful(records: &[&WriteRecord]) -> bool {
    let has_successful_copy = |index: usize| {
        records[index..].iter().any(|later| {
            later.write.digest == records[index].write.digest
                && later
                    .response
                    .as_ref()
                    .is_some_and(ResponseSummary::is_success)
        })
    };
    are_all_answered(records) && (0..records.len()).all(has_successful_copy)
}

pub(crate) fn describe_responses(records: &[&WriteRecord]) -> String {
    let describe = |record: &&WriteRecord| match &record.response {
        Some(response) => format!(
            "{} was sent and answered {response}.",
            record.write.endpoint
        ),
        None => format!("{} was sent and has no answer yet.", record.write.endpoint),
    };
    records.iter().map(describe).collect::<Vec<_>>().join(" ")
}
