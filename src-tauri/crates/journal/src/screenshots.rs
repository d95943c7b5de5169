//! Screenshots are stored as files, so that pruning frees their disk space at once.

use crate::directory::{DataDirectory, ignore_not_found, log_failed_removal};
use crate::error::Error;
use crate::sql::{execute, query_values, to_sql_integer};
use holdpoint_model::{Millis, Policy, ScreenshotId, clock::now};
use rusqlite::{Connection, params};
use std::fs;
use uuid::Uuid;

const DAY_MS: Millis = 86_400_000;
/// A commit waits for no more deletions than this.
const PRUNE_BATCH_SIZE: usize = 128;
/// Pruning is due once the new screenshots exceed `max_bytes` divided by this.
const PRUNE_THRESHOLD_DIVISOR: u64 = 50;

#[derive(Clone, Copy)]
pub struct Retention {
    min_timestamp: Millis,
    max_bytes: u64,
}

impl Retention {
    pub fn new(policy: &Policy, now: Millis) -> Self {
        Self {
            min_timestamp: now.saturating_sub(u64::from(policy.screenshot_days) * DAY_MS),
            max_bytes: u64::from(policy.screenshot_megabytes) << 20,
        }
    }

    /// `added_bytes` is the size of the screenshots written since the last pruning.
    pub fn is_pruning_due(self, added_bytes: u64) -> bool {
        added_bytes > self.max_bytes / PRUNE_THRESHOLD_DIVISOR
    }
}

#[derive(PartialEq)]
pub enum PruneProgress {
    Complete,
    Incomplete,
}

pub fn generate_id() -> ScreenshotId {
    ScreenshotId(Uuid::new_v4().simple().to_string())
}

pub fn write_screenshot(
    db: &Connection,
    directory: &DataDirectory,
    id: &ScreenshotId,
    bytes: &[u8],
) -> Result<(), Error> {
    let path = directory.screenshot_directory().join(&id.0);
    let row = params![
        id.0,
        to_sql_integer(now()),
        to_sql_integer(bytes.len() as u64)
    ];
    let result = fs::write(&path, bytes)
        .map_err(Error::from)
        .and_then(|()| execute(db, "INSERT INTO pictures VALUES (?, ?, ?)", row));
    if result.is_err() {
        log_failed_removal(fs::remove_file(&path), "an incomplete screenshot");
    }
    result
}

pub fn read_screenshot(
    directory: &DataDirectory,
    id: &ScreenshotId,
) -> Result<Option<Vec<u8>>, Error> {
    // `id` comes from a client, and must not name any other file.
    let Ok(uuid) = Uuid::try_parse(&id.0) else {
        return Ok(None);
    };
    let path = directory
        .screenshot_directory()
        .join(uuid.simple().to_string());
    Ok(ignore_not_found(fs::read(path))?)
}

/// Deletes the oldest screenshots that exceed `retention`. Pinned screenshots are neither counted nor deleted.
pub fn prune_batch(
    db: &Connection,
    directory: &DataDirectory,
    retention: Retention,
) -> Result<PruneProgress, Error> {
    let sql = "SELECT id FROM (
                   SELECT id, at, sum(bytes) OVER (ORDER BY rowid DESC) AS cumulative_bytes FROM pictures
                   WHERE id NOT IN (SELECT picture FROM pins)
               ) WHERE at < ? OR cumulative_bytes > ? ORDER BY at LIMIT ?";
    let params = [
        retention.min_timestamp,
        retention.max_bytes,
        PRUNE_BATCH_SIZE as u64,
    ];
    let expired_ids: Vec<String> = query_values(db, sql, params.map(to_sql_integer))?;
    for id in &expired_ids {
        ignore_not_found(fs::remove_file(directory.screenshot_directory().join(id)))?;
        execute(db, "DELETE FROM pictures WHERE id = ?", [id])?;
    }
    tracing::debug!(count = expired_ids.len(), "pruned screenshots");
    if expired_ids.len() == PRUNE_BATCH_SIZE {
        Ok(PruneProgress::Incomplete)
    } else {
        Ok(PruneProgress::Complete)
    }
}
