//! Queries that return model values.

use crate::error::Error;
use crate::records::{format_status, strict};
use crate::sql::{parse_column, query_records, query_rows, query_values, to_sql_integer};
use holdpoint_model::{
    HistoryQuery, Millis, Outcome, OutcomeId, Policy, Run, RunId, RunSummary, SessionId,
    StepDetail, WriteRecord,
};
use rusqlite::{Connection, params, params_from_iter, types::Value};
use std::collections::{BTreeMap, HashMap, HashSet};

const DEFAULT_PAGE_SIZE: u32 = 50;
const MAX_PAGE_SIZE: u32 = 1_000;

/// Returns the default policy if none is stored.
pub fn load_policy(db: &Connection) -> Result<Policy, Error> {
    match query_values::<String>(db, "SELECT body FROM policy", [])?.first() {
        Some(json) => strict::parse_policy(json).map_err(Error::InvalidPolicy),
        None => Ok(Policy::default()),
    }
}

pub fn find_run(db: &Connection, id: &RunId) -> Result<Option<Run>, Error> {
    Ok(query_records(db, "SELECT body FROM run_bodies WHERE id = ?", [&id.0])?.pop())
}

/// The runs whose stored status is not final, each with the progress that its steps stored.
pub fn list_unfinished_runs(db: &Connection) -> Result<Vec<Run>, Error> {
    let sql = "SELECT body FROM runs JOIN run_bodies USING (id)
               WHERE status IN ('running', 'awaiting_approval')";
    let mut runs = query_records(db, sql, [])?;
    for run in &mut runs {
        apply_progress(db, run)?;
    }
    Ok(runs)
}

/// A run's body is written when it starts and ends. This adds what its steps stored in between.
fn apply_progress(db: &Connection, run: &mut Run) -> Result<(), Error> {
    for step in list_steps_as_stored(db, &run.id)? {
        if let Some(record) = run.steps.get_mut(step.id.index as usize) {
            *record = step.record;
        } else {
            // The run of a CDP client starts with no steps.
            run.steps.push(step.record);
        }
        if !step.url.is_empty() {
            run.url = step.url;
        }
    }
    let sql = "SELECT body FROM run_outputs WHERE run = ? ORDER BY rowid";
    for output in query_records(db, sql, [&run.id.0])? {
        run.append_output(output);
    }
    Ok(())
}

pub fn find_outcome(db: &Connection, id: &OutcomeId) -> Result<Option<Outcome>, Error> {
    let mut outcome = query_records(db, "SELECT body FROM outcomes WHERE id = ?", [&id.0])?.pop();
    if let Some(outcome) = &mut outcome {
        merge_outcome_requests(db, outcome)?;
    }
    Ok(outcome)
}

/// Adds the rows of table `outcome_requests` to `outcome`, with their digests and origins.
pub fn merge_outcome_requests(db: &Connection, outcome: &mut Outcome) -> Result<(), Error> {
    let sql = "SELECT body FROM outcome_requests WHERE outcome = ? ORDER BY request";
    let newer_records: Vec<WriteRecord> = query_records(db, sql, [&outcome.id.0])?;
    if newer_records.is_empty() {
        return Ok(());
    }
    let mut digests: HashSet<_> = outcome.digests.iter().cloned().collect();
    for WriteRecord { write, .. } in &newer_records {
        if digests.insert(write.digest.clone()) {
            outcome.digests.push(write.digest.clone());
        }
        if !outcome.origins.contains(&write.endpoint.origin) {
            outcome.origins.push(write.endpoint.origin.clone());
        }
    }
    let mut records_by_id = BTreeMap::new();
    for record in outcome.requests.drain(..).chain(newer_records) {
        records_by_id.insert(record.write.id, record);
    }
    outcome.requests = records_by_id.into_values().collect();
    Ok(())
}

fn list_steps_as_stored(db: &Connection, run_id: &RunId) -> Result<Vec<StepDetail>, Error> {
    let sql = "SELECT body FROM steps WHERE run = ? ORDER BY position";
    query_records(db, sql, [&run_id.0])
}

pub fn list_steps(db: &Connection, run_id: &RunId) -> Result<Vec<StepDetail>, Error> {
    merge_writes(db, run_id, list_steps_as_stored(db, run_id)?)
}

pub fn get_last_step(db: &Connection, run_id: &RunId) -> Result<Option<StepDetail>, Error> {
    let sql = "SELECT body FROM steps WHERE run = ? ORDER BY position DESC LIMIT 1";
    let steps = query_records(db, sql, [&run_id.0])?;
    Ok(merge_writes(db, run_id, steps)?.pop())
}

/// Adds the rows of table `writes` to `steps`. A row replaces the step's own copy of the same request, which is older.
fn merge_writes(
    db: &Connection,
    run_id: &RunId,
    mut steps: Vec<StepDetail>,
) -> Result<Vec<StepDetail>, Error> {
    let first_index = steps.first().map(|step| step.id.index);
    let sql = "SELECT position, body FROM writes WHERE run = ? AND position >= ? ORDER BY request";
    let rows: Vec<(u32, WriteRecord)> =
        query_rows(db, sql, params![run_id.0, first_index], |row| {
            Ok((row.get(0)?, parse_column(row, 1)?))
        })?;
    let mut journalled_ids = HashSet::new();
    let mut writes_by_index = HashMap::<u32, Vec<WriteRecord>>::new();
    for (index, record) in rows {
        journalled_ids.insert((index, record.write.id));
        writes_by_index.entry(index).or_default().push(record);
    }
    for step in &mut steps {
        let index = step.id.index;
        step.writes
            .retain(|record| !journalled_ids.contains(&(index, record.write.id)));
        step.writes
            .extend(writes_by_index.remove(&index).unwrap_or_default());
    }
    Ok(steps)
}

pub fn list_background_writes(
    db: &Connection,
    session_id: &SessionId,
    from: Millis,
    to: Millis,
) -> Result<Vec<WriteRecord>, Error> {
    let sql = "SELECT body FROM writes
               WHERE session = ? AND run IS NULL AND at >= ? AND at < ? ORDER BY request";
    let params = params![session_id.0, to_sql_integer(from), to_sql_integer(to)];
    query_records(db, sql, params)
}

pub fn list_runs(db: &Connection, query: &HistoryQuery) -> Result<Vec<RunSummary>, Error> {
    let mut sql = "SELECT summary FROM runs WHERE true".to_owned();
    let mut values = Vec::new();
    let mut add_clause = |clause: &str, value: Value| {
        sql.push_str(clause);
        values.push(value);
    };
    if let Some(origin) = &query.origin {
        let substring = origin.trim().trim_end_matches('/').to_lowercase();
        add_clause(" AND instr(sites, ?)", substring.into());
    }
    if let Some(status) = query.status {
        add_clause(" AND status = ?", format_status(status)?.into());
    }
    if let Some(session_id) = &query.session {
        add_clause(" AND session = ?", session_id.to_string().into());
    }
    if let Some(owner) = &query.owner {
        add_clause(" AND session GLOB '*' || ?", owner.to_id_suffix().into());
    }
    if let Some(from) = query.from {
        add_clause(" AND started_at >= ?", to_sql_integer(from).into());
    }
    if let Some(to) = query.to {
        add_clause(" AND started_at < ?", to_sql_integer(to).into());
    }
    if let Some(run_id) = &query.before {
        let clause = " AND (started_at, seq) < (SELECT started_at, seq FROM runs WHERE id = ?)";
        add_clause(clause, run_id.to_string().into());
    }
    let limit = query.limit.unwrap_or(DEFAULT_PAGE_SIZE).min(MAX_PAGE_SIZE);
    add_clause(" ORDER BY started_at DESC, seq DESC LIMIT ?", limit.into());
    query_records(db, &sql, params_from_iter(values))
}
