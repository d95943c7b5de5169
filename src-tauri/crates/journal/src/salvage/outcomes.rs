//! Rebuilds damaged outcomes, so that one that may be open still blocks its origins.

use crate::error::Error;
use crate::records::{Stored, strict};
use crate::sql::{execute, query_records, query_rows};
use crate::{read, store};
use holdpoint_model::{
    ApprovalDetails, ApprovalRecord, Origin, Outcome, OutcomeId, OutcomeState, SessionId,
};
use rusqlite::Connection;
use serde_json::{Map, Value};

const REBUILT_OUTCOME_REASON: &str = "The journal's record of this submit was damaged, so its result is not known and its details may be incomplete.";

/// Rebuilds each outcome that does not parse. One whose row is lost, but which a receipt refers to, counts as open.
pub fn repair_outcomes(db: &Connection) -> Result<(), Error> {
    let sql = "SELECT id, open IS NOT 0, body FROM outcomes UNION ALL
               SELECT DISTINCT outcome, 1, '' FROM outcome_cards WHERE outcome NOT IN (SELECT id FROM outcomes)";
    let rows: Vec<(OutcomeId, bool, String)> = query_rows(db, sql, [], |row| {
        Ok((OutcomeId(row.get(0)?), row.get(1)?, row.get(2)?))
    })?;
    for (id, is_open, json) in rows {
        let Err(cause) = strict::parse_record::<Outcome>(&json) else {
            continue;
        };
        tracing::warn!(outcome = %id, is_open, "rebuilding an outcome that does not parse");
        let mut outcome = parse_valid_fields(&json)?;
        outcome.id = id.clone();
        if is_open {
            read::merge_outcome_requests(db, &mut outcome)?;
            restore_open_outcome(db, &mut outcome)?;
            if outcome.origins.is_empty() {
                return Err(Error::InvalidOutcome { id, cause });
            }
        } else if outcome.state.is_open() {
            // The outcome had ended, in a state that cannot be read.
            execute(db, "DELETE FROM outcomes WHERE id = ?", [&id.0])?;
            execute(db, "DELETE FROM outcome_cards WHERE outcome = ?", [&id.0])?;
            continue;
        }
        store::save_outcome(db, &outcome)?;
    }
    Ok(())
}

/// A top-level field of `json` that is missing or does not parse gets its default.
fn parse_valid_fields(json: &str) -> Result<Outcome, Error> {
    let mut outcome = Outcome::default();
    for (key, value) in serde_json::from_str::<Map<String, Value>>(json).unwrap_or_default() {
        let mut candidate: Value = serde_json::from_str(&outcome.to_json()?)?;
        candidate[key] = value;
        outcome = Outcome::from_json(&candidate.to_string()).unwrap_or(outcome);
    }
    Ok(outcome)
}

/// Makes `outcome` pending on every origin that its own fields or its approval records name.
fn restore_open_outcome(db: &Connection, outcome: &mut Outcome) -> Result<(), Error> {
    outcome.state = OutcomeState::Unknown;
    outcome.reason = REBUILT_OUTCOME_REASON.to_owned();
    outcome.origins.push(outcome.details.origin.clone());
    for record in &outcome.requests {
        outcome.origins.push(record.write.endpoint.origin.clone());
    }
    let sql = "SELECT body FROM outcome_cards JOIN receipts USING (card)
               WHERE outcome = ? ORDER BY raised_at";
    for record in query_records(db, sql, [&outcome.id.0])? {
        merge_approval_record(outcome, record);
    }
    outcome
        .origins
        .retain(|origin| *origin != Origin::default());
    outcome.origins.sort();
    outcome.origins.dedup();
    Ok(())
}

/// Adds the origins and digests of `record` to `outcome`, and fills in the fields that `outcome` has lost.
fn merge_approval_record(outcome: &mut Outcome, record: ApprovalRecord) {
    let approval_request = record.approval_request;
    outcome
        .origins
        .push(approval_request.details.origin.clone());
    for request in approval_request.requests {
        outcome.origins.push(request.endpoint.origin);
        if !outcome.digests.contains(&request.digest) {
            outcome.digests.push(request.digest);
        }
    }
    if !outcome.approval_requests.contains(&approval_request.id) {
        outcome.approval_requests.push(approval_request.id);
    }
    if outcome.details == ApprovalDetails::default() {
        outcome.details = approval_request.details;
    }
    if outcome.session == SessionId::default() {
        outcome.session = approval_request.session;
    }
    if outcome.dispatched_at == 0 {
        outcome.dispatched_at = record.ended_at.unwrap_or(approval_request.created_at);
    }
    outcome.step = outcome.step.take().or(approval_request.step);
    outcome.screenshot = outcome.screenshot.take().or(approval_request.screenshot);
}
