//! Approval records as CSV.

use super::timestamp::format_timestamp;
use crate::error::ServiceError;
use holdpoint_model::{ApprovalRecord, LedgerRow, Outcome};
use serde::Serialize;

/// The names of the cells that [`build_row`] returns.
const HEADER: [&str; COLUMN_COUNT] = [
    "card",
    "asked_at",
    "site",
    "headline",
    "control",
    "amount",
    "payee",
    "values",
    "decision",
    "decided_by",
    "decided_at",
    "reason",
    "sent",
    "expected",
    "outcome",
    "outcome_reason",
    "agent",
    "approvers",
    "mandate",
    "rule",
    "decimal_amount",
    "currency",
    "order_number",
    "devices",
    "reference",
    "counted_with",
    "possible_duplicate_of",
];
const COLUMN_COUNT: usize = 27;

pub(crate) fn render_csv(entries: &[LedgerRow]) -> Result<String, ServiceError> {
    write_rows(entries).map_err(ServiceError::ExportFailed)
}

fn write_rows(entries: &[LedgerRow]) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
    // Without the byte-order mark, Excel misreads everything but ASCII.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    writer.write_record(HEADER)?;
    for entry in entries {
        writer.write_record(build_row(entry).map(|cell| escape_formulas(&cell)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn build_row(entry: &LedgerRow) -> [String; COLUMN_COUNT] {
    let record = &entry.approval_record;
    let request = &record.approval_request;
    let details = &request.details;
    let outcome = entry.outcome.as_ref();
    let fields: Vec<_> = details
        .fields
        .iter()
        .map(|field| format!("{}: {}", field.name, field.value))
        .collect();
    [
        serialize_cell(&request.id),
        format_timestamp(request.created_at),
        serialize_cell(&details.origin),
        serialize_cell(&details.headline),
        serialize_cell(&details.control),
        serialize_cell(&details.amount),
        serialize_cell(&details.payee),
        fields.join(" | "),
        serialize_cell(record.status),
        serialize_cell(record.decider),
        record.ended_at.map(format_timestamp).unwrap_or_default(),
        serialize_cell(&record.reason),
        outcome.map(describe_sent_requests).unwrap_or_default(),
        serialize_cell(&request.expected),
        serialize_cell(outcome.map(|outcome| outcome.state)),
        serialize_cell(outcome.map(|outcome| &outcome.reason)),
        serialize_cell(&request.agent),
        entry.approvers.join(" | "),
        serialize_cell(&request.mandate),
        serialize_cell(&request.rule),
        serialize_cell(entry.money.as_ref().map(|money| &money.amount)),
        serialize_cell(entry.money.as_ref().map(|money| &money.currency)),
        serialize_cell(entry.confirmation.as_ref().map(|found| &found.order_number)),
        list_device_names(record).join(" | "),
        serialize_cell(&entry.reference),
        serialize_cell(&entry.counted_with),
        serialize_cell(&entry.possible_duplicate_of),
    ]
}

/// In the order of the column `approvers`.
fn list_device_names(record: &ApprovalRecord) -> Vec<&str> {
    let approvals = record.approval_request.approvals.iter();
    let mut signatures: Vec<_> = approvals.chain(&record.decided_by).collect();
    signatures.dedup_by_key(|signature| &signature.name);
    signatures
        .iter()
        .map(|signature| signature.device.as_str())
        .collect()
}

/// Empty unless `value` serializes as a string.
fn serialize_cell(value: impl Serialize) -> String {
    serde_json::json!(value)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn describe_sent_requests(outcome: &Outcome) -> String {
    let sent = outcome
        .requests
        .iter()
        .filter(|record| record.disposition.was_sent());
    let descriptions: Vec<_> = sent
        .map(|record| match &record.response {
            Some(response) => format!("{}, answered {response}", record.write.endpoint),
            None => format!("{}, answered nothing", record.write.endpoint),
        })
        .collect();
    descriptions.join(" | ")
}

/// A spreadsheet evaluates a cell that starts like a formula, and some start a new cell at a
/// semicolon, a tab or a line break.
fn escape_formulas(text: &str) -> String {
    let mut cell = String::new();
    let mut is_at_cell_start = true;
    for c in text.chars() {
        if is_at_cell_start && matches!(c, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            cell.push('\'');
        }
        is_at_cell_start = matches!(c, ';' | '\t' | '\r' | '\n')
            || (is_at_cell_start && (c.is_whitespace() || c.is_control() || c == '"'));
        cell.push(c);
    }
    cell
}
