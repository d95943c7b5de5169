//! Lists receipts with their outcomes, in time and memory linear in their number.

use crate::error::Error;
use crate::read::find_outcome;
use crate::sql::{parse_column, query_rows, to_sql_integer};
use holdpoint_model::{
    ApprovalRecord, ApprovalStatus, Millis, Outcome, OutcomeId, RequestId, WriteRecord,
};
use rusqlite::Connection;
use std::collections::{HashMap, hash_map::Entry};

/// In an outcome with more requests, each waived submit's receipt gets only its own request.
const MAX_SHARED_REQUESTS: usize = 8;
/// An outcome's reason can describe each of its responses.
const MAX_EXCERPT_REASON_BYTES: usize = 500;

/// An outcome whose lists are kept apart, so that an excerpt does not copy them.
struct IndexedOutcome {
    header: Outcome,
    reason: String,
    digests: Vec<String>,
    requests: Vec<WriteRecord>,
    request_indexes: HashMap<RequestId, usize>,
}

impl IndexedOutcome {
    fn new(mut header: Outcome) -> Self {
        let requests = std::mem::take(&mut header.requests);
        let ids = requests.iter().map(|record| record.write.id);
        Self {
            reason: std::mem::take(&mut header.reason),
            digests: std::mem::take(&mut header.digests),
            request_indexes: ids.zip(0..).collect(),
            requests,
            header,
        }
    }

    fn build_outcome(&self, receipt: &ApprovalRecord) -> Outcome {
        if receipt.status != ApprovalStatus::Waived || self.requests.len() <= MAX_SHARED_REQUESTS {
            return Outcome {
                reason: self.reason.clone(),
                digests: self.digests.clone(),
                requests: self.requests.clone(),
                ..self.header.clone()
            };
        }
        let card = &receipt.approval_request;
        let writes = card.requests.iter();
        let indexes = writes
            .clone()
            .filter_map(|write| self.request_indexes.get(&write.id));
        let reason_length = self.reason.floor_char_boundary(MAX_EXCERPT_REASON_BYTES);
        Outcome {
            approval_requests: vec![card.id.clone()],
            reason: self.reason[..reason_length].to_owned(),
            digests: writes.map(|write| write.digest.clone()).collect(),
            requests: indexes.map(|index| self.requests[*index].clone()).collect(),
            ..self.header.clone()
        }
    }
}

/// The receipts of the cards that were created in `from..to`, oldest first.
pub fn list_approval_records(
    db: &Connection,
    from: Millis,
    to: Millis,
) -> Result<Vec<(ApprovalRecord, Option<Outcome>)>, Error> {
    let sql = "SELECT body, outcome FROM receipts LEFT JOIN outcome_cards USING (card)
               WHERE raised_at >= ? AND raised_at < ? ORDER BY raised_at";
    let rows: Vec<(ApprovalRecord, Option<String>)> =
        query_rows(db, sql, [from, to].map(to_sql_integer), |row| {
            Ok((parse_column(row, 0)?, row.get(1)?))
        })?;
    let mut outcomes = HashMap::new();
    let mut records = Vec::with_capacity(rows.len());
    for (receipt, outcome_id) in rows {
        let indexed = match outcome_id.map(|id| outcomes.entry(OutcomeId(id))) {
            Some(Entry::Occupied(entry)) => entry.into_mut(),
            Some(Entry::Vacant(entry)) => {
                let outcome = find_outcome(db, entry.key())?;
                entry.insert(outcome.map(IndexedOutcome::new))
            }
            None => &mut None,
        };
        let outcome = indexed
            .as_ref()
            .map(|indexed| indexed.build_outcome(&receipt));
        records.push((receipt, outcome));
    }
    Ok(records)
}
