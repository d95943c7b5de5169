//! Writes entries as rows.

use crate::error::Error;
use crate::records::{Stored, format_memory_key, format_memory_value, format_status};
use crate::sql::{execute, to_sql_integer};
use crate::{confirmations, mandates};
use holdpoint_model::{
    ApprovalRecord, ApprovalRequestId, ApprovalStatus, Disposition, Entry, Origin, Outcome,
    OutcomeId, Run, RunId, RunSummary, ScreenshotId, SessionId, StepDetail, StepId, WriteRecord,
};
use rusqlite::{Connection, params};

pub fn save_entry(db: &Connection, entry: &Entry) -> Result<(), Error> {
    match entry {
        Entry::Run(run) => save_run(db, run),
        Entry::RunOutput { run, output } => {
            let row = params![run.0, output.to_json()?];
            execute(db, "INSERT INTO run_outputs VALUES (?, ?)", row)
        }
        Entry::Step(step) => save_step(db, step),
        Entry::Write {
            session,
            step,
            record,
        } => save_write(db, session, step.as_ref(), record),
        Entry::ApprovalRecord(record) => save_approval_record(db, record),
        Entry::Outcome(outcome) => save_outcome(db, outcome),
        Entry::OutcomeRequest {
            outcome, record, ..
        } => {
            let row = params![
                outcome.0,
                to_sql_integer(record.write.id.0),
                record.to_json()?
            ];
            execute(db, "REPLACE INTO outcome_requests VALUES (?, ?, ?)", row)
        }
        Entry::OutcomeReceipt {
            outcome,
            approval_request,
        } => link_receipt(db, approval_request, outcome),
        Entry::Policy(policy) => {
            execute(db, "REPLACE INTO policy VALUES (1, ?)", [policy.to_json()?])
        }
        Entry::Mandate(mandate) => mandates::save_mandate(db, mandate),
        Entry::Reservation(reservation) => mandates::save_reservation(db, reservation),
        Entry::Confirmation {
            outcome,
            confirmation,
        } => {
            confirmations::save_confirmation(db, outcome, confirmation)?;
            set_pinned_screenshot(
                db,
                &format!("confirmation {outcome}"),
                confirmation.screenshot.as_ref(),
            )
        }
        Entry::Memory { key, value } => execute(
            db,
            "REPLACE INTO memory VALUES (?, ?)",
            [format_memory_key(key), format_memory_value(value)?],
        ),
    }
}

fn save_run(db: &Connection, run: &Run) -> Result<(), Error> {
    let sql =
        "INSERT INTO runs (id, session, status, started_at, summary) VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT (id) DO UPDATE SET status = ?3, summary = ?5";
    let summary_row = params![
        run.id.0,
        run.session.0,
        format_status(run.status)?,
        to_sql_integer(run.started_at),
        RunSummary::from(run).to_json()?
    ];
    execute(db, sql, summary_row)?;
    let body_row = params![run.id.0, run.to_json()?];
    execute(db, "REPLACE INTO run_bodies VALUES (?, ?)", body_row)?;
    execute(db, "DELETE FROM run_outputs WHERE run = ?", [&run.id.0])?;
    add_visited_origin(db, &run.id, &run.url)
}

fn save_step(db: &Connection, step: &StepDetail) -> Result<(), Error> {
    let row = params![step.id.run.0, step.id.index, step.to_json()?];
    execute(db, "REPLACE INTO steps VALUES (?, ?, ?)", row)?;
    add_visited_origin(db, &step.id.run, &step.url)
}

/// If `step_id` is `None`, an existing row keeps its step.
pub fn save_write(
    db: &Connection,
    session_id: &SessionId,
    step_id: Option<&StepId>,
    record: &WriteRecord,
) -> Result<(), Error> {
    let is_held = matches!(
        record.disposition,
        Disposition::Held | Disposition::HeldInBackground
    );
    let sql = "INSERT INTO writes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
               SET run = coalesce(?3, run), position = coalesce(?4, position), held = ?6, body = ?7";
    let row = params![
        session_id.0,
        to_sql_integer(record.write.id.0),
        step_id.map(|step_id| &step_id.run.0),
        step_id.map(|step_id| step_id.index),
        to_sql_integer(record.timestamp),
        is_held,
        record.to_json()?
    ];
    execute(db, sql, row)
}

pub fn save_approval_record(db: &Connection, record: &ApprovalRecord) -> Result<(), Error> {
    let request = &record.approval_request;
    let row = params![
        request.id.0,
        to_sql_integer(request.created_at),
        record.status == ApprovalStatus::Open,
        record.to_json()?
    ];
    execute(db, "REPLACE INTO receipts VALUES (?, ?, ?, ?)", row)?;
    let pinned_screenshot = match record.status {
        ApprovalStatus::Open | ApprovalStatus::Approved => request.screenshot.as_ref(),
        _ => None,
    };
    set_pinned_screenshot(db, &format!("card {}", request.id), pinned_screenshot)
}

pub fn save_outcome(db: &Connection, outcome: &Outcome) -> Result<(), Error> {
    let is_open = outcome.state.is_open();
    let row = params![
        outcome.id.0,
        is_open,
        to_sql_integer(outcome.dispatched_at),
        outcome.to_json()?
    ];
    execute(db, "REPLACE INTO outcomes VALUES (?, ?, ?, ?)", row)?;
    execute(
        db,
        "DELETE FROM outcome_requests WHERE outcome = ?",
        [&outcome.id.0],
    )?;
    for request_id in &outcome.approval_requests {
        link_receipt(db, request_id, &outcome.id)?;
    }
    let pinned_screenshot = if is_open {
        outcome.screenshot.as_ref()
    } else {
        None
    };
    set_pinned_screenshot(db, &format!("outcome {}", outcome.id), pinned_screenshot)
}

/// A receipt belongs to the outcome that it was last linked to.
fn link_receipt(
    db: &Connection,
    id: &ApprovalRequestId,
    outcome_id: &OutcomeId,
) -> Result<(), Error> {
    execute(
        db,
        "REPLACE INTO outcome_cards VALUES (?, ?)",
        [&id.0, &outcome_id.0],
    )
}

/// Adds the origin of `url` to the space-separated list by which a run is searched.
fn add_visited_origin(db: &Connection, run_id: &RunId, url: &str) -> Result<(), Error> {
    if !url.starts_with("http") {
        return Ok(());
    }
    let sql = "UPDATE runs SET sites = sites || ?2 || ' '
               WHERE id = ?1 AND NOT instr(sites, ' ' || ?2 || ' ')";
    execute(db, sql, [&run_id.0, &Origin::from_url(url).0])
}

/// Sets or clears the one screenshot that `owner` exempts from pruning.
fn set_pinned_screenshot(
    db: &Connection,
    owner: &str,
    screenshot_id: Option<&ScreenshotId>,
) -> Result<(), Error> {
    match screenshot_id {
        Some(id) => execute(db, "REPLACE INTO pins VALUES (?, ?)", [owner, &id.0]),
        None => execute(db, "DELETE FROM pins WHERE owner = ?", [owner]),
    }
}
