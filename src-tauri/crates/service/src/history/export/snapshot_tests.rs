//! Pins the keys of the JSON Lines export and the columns of the CSV export.

use super::{render_csv, render_json_lines};
use holdpoint_model::{AuditEntry, LedgerRow, Trace};
use regex::Regex;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn load_sample<T: DeserializeOwned>(name: &str) -> T {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../journal/tests/samples/records.json"
    );
    let mut samples: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    serde_json::from_value(samples[name].take()).unwrap()
}

fn load_approval_records() -> [AuditEntry; 1] {
    [AuditEntry {
        approval_record: load_sample("receipt"),
        outcome: load_sample("outcome"),
    }]
}

pub(super) fn to_ledger_row(entry: AuditEntry) -> LedgerRow {
    LedgerRow {
        approval_record: entry.approval_record,
        outcome: entry.outcome,
        confirmation: None,
        approvers: Vec::new(),
        money: None,
        reference: None,
        counted_with: None,
        possible_duplicate_of: None,
    }
}

fn assert_export_snapshot(name: &str, text: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn json_lines_export_matches_snapshot() {
    let trace = Trace {
        run: load_sample("run"),
        steps: vec![load_sample("step")],
        resolved: load_sample("outcome"),
    };
    let export = render_json_lines(&trace, &load_approval_records());
    let indented: Vec<_> = export
        .lines()
        .map(|line| format!("{:#}", serde_json::from_str::<Value>(line).unwrap()))
        .collect();
    assert_export_snapshot("json_lines", &indented.join("\n"));
}

#[test]
fn csv_export_matches_snapshot() {
    let rows = load_approval_records().map(to_ledger_row);
    // Timestamps are in the system's time zone.
    let timestamp = Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [+-]\d\d:\d\d").unwrap();
    assert_export_snapshot(
        "csv",
        &timestamp.replace_all(&render_csv(&rows).unwrap(), "[timestamp]"),
    );
}
