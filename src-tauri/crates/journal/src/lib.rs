//! Durable storage: an SQLite database of entries, and a directory of screenshots beside it.
//!
//! One thread writes, so entries reach the disk in the order of the calls. Only commits and reads wait for it.

mod batch;
mod confirmations;
mod database;
mod directory;
mod error;
mod file_guard;
mod mandates;
mod platform;
mod read;
mod reader;
mod receipts;
mod records;
mod recovery;
mod redact_records;
mod salvage;
mod schema;
mod screenshots;
mod sql;
mod startup;
mod store;
mod writer;

use database::Database;
use directory::DataDirectory;
use error::Error;
use holdpoint_model::{
    ApprovalRecord, Confirmation, Entry, ErrorReport, HistoryQuery, Millis, Outcome, OutcomeId,
    Policy, Recovered, Run, RunId, RunSummary, ScreenshotId, SessionId, StepDetail, WriteRecord,
};
use holdpoint_redaction::Redacted;
use reader::Reader;
use rusqlite::Connection;
use screenshots::Retention;
use std::{collections::HashMap, path::Path, sync::mpsc};
use tokio::sync::{oneshot, watch};
use writer::{Job, Writer};

#[derive(Clone)]
pub struct Journal {
    directory: DataDirectory,
    jobs: mpsc::Sender<Job>,
    reader: Reader,
    write_failure: watch::Sender<Option<String>>,
}

impl Journal {
    /// Locks the data directory at `path` for this process, and returns the state that the previous process left.
    pub fn open(path: &Path) -> Result<(Self, Recovered), ErrorReport> {
        let directory = DataDirectory::new(path);
        Self::open_directory(&directory).map_err(|error| {
            tracing::error!(%error, "cannot open the journal");
            directory.report_error(error)
        })
    }

    fn open_directory(directory: &DataDirectory) -> Result<(Self, Recovered), Error> {
        let lock_file = directory.acquire_lock()?;
        let (connection, recovered) = startup::open_or_salvage(directory)?;
        let reader = Reader::open(&directory.journal_path())?;
        let database = Database::new(connection, &directory.journal_path())?;
        let write_failure = watch::Sender::default();
        let writer = Writer::new(database, directory.clone(), write_failure.clone());
        let journal = Self {
            directory: directory.clone(),
            jobs: writer.spawn_thread(reader.clone(), lock_file)?,
            reader,
            write_failure,
        };
        tracing::info!(
            outcome_count = recovered.outcomes.len(),
            "opened the journal"
        );
        Ok((journal, recovered))
    }

    /// Queues `entry`. If the write fails, the entry is kept and retried.
    pub fn append_entry(&self, entry: Redacted<Entry>) {
        self.send_job(Job::Append(entry.into_inner()));
    }

    /// Queues `entries` at the call, and resolves once they and all earlier entries would survive a power loss.
    /// If the write fails, `entries` are not retried, since the caller has acted on the failure.
    pub fn commit_entries(
        &self,
        entries: Redacted<Vec<Entry>>,
    ) -> impl Future<Output = Result<(), ErrorReport>> + Send + 'static + use<> {
        let (result_sender, result_receiver) = oneshot::channel();
        self.send_job(Job::Commit(entries.into_inner(), result_sender));
        let directory = self.directory.clone();
        async move {
            result_receiver
                .await
                .unwrap_or_else(|_| Err(directory.report_error(Error::Closed)))
        }
    }

    /// The reason for which the latest write failed, or `None` if it succeeded.
    pub fn get_write_failure(&self) -> Option<String> {
        self.write_failure.borrow().clone()
    }

    /// Notifies the receiver whenever [`Self::get_write_failure`] changes.
    pub fn subscribe_to_write_failure(&self) -> watch::Receiver<Option<String>> {
        self.write_failure.subscribe()
    }

    pub fn find_run(&self, id: &RunId) -> Result<Option<Run>, ErrorReport> {
        self.flush_and_query(|db| read::find_run(db, id))
    }

    /// Each step has the latest record of every write that it caused.
    pub fn list_steps(&self, run_id: &RunId) -> Result<Vec<StepDetail>, ErrorReport> {
        self.flush_and_query(|db| read::list_steps(db, run_id))
    }

    pub fn get_last_step(&self, run_id: &RunId) -> Result<Option<StepDetail>, ErrorReport> {
        self.flush_and_query(|db| read::get_last_step(db, run_id))
    }

    /// A session's writes that no step caused, with timestamps in `from..to`.
    pub fn list_background_writes(
        &self,
        session_id: &SessionId,
        from: Millis,
        to: Millis,
    ) -> Result<Vec<WriteRecord>, ErrorReport> {
        self.flush_and_query(|db| read::list_background_writes(db, session_id, from, to))
    }

    pub fn find_outcome(&self, id: &OutcomeId) -> Result<Option<Outcome>, ErrorReport> {
        self.flush_and_query(|db| read::find_outcome(db, id))
    }

    pub fn list_runs(&self, query: &HistoryQuery) -> Result<Vec<RunSummary>, ErrorReport> {
        self.flush_and_query(|db| read::list_runs(db, query))
    }

    /// The records of the approval requests created in `from..to`, oldest first, each with its outcome.
    pub fn list_approval_records(
        &self,
        from: Millis,
        to: Millis,
    ) -> Result<Vec<(ApprovalRecord, Option<Outcome>)>, ErrorReport> {
        self.flush_and_query(|db| receipts::list_approval_records(db, from, to))
    }

    /// The confirmations of the approval requests created in `from..to`.
    pub fn list_confirmations(
        &self,
        from: Millis,
        to: Millis,
    ) -> Result<HashMap<OutcomeId, Confirmation>, ErrorReport> {
        self.flush_and_query(|db| confirmations::list_confirmations(db, from, to))
    }

    pub fn put_screenshot(&self, bytes: Vec<u8>) -> ScreenshotId {
        let (id, store_bytes) = self.reserve_screenshot();
        store_bytes(bytes);
        id
    }

    /// Returns the id of a screenshot that is still being captured, and a function that stores its bytes.
    pub fn reserve_screenshot(&self) -> (ScreenshotId, impl FnOnce(Vec<u8>) + Send + use<>) {
        let journal = self.clone();
        let id = screenshots::generate_id();
        (id.clone(), move |bytes| {
            journal.send_job(Job::WriteScreenshot(id, bytes));
        })
    }

    pub fn read_screenshot(&self, id: &ScreenshotId) -> Result<Option<Vec<u8>>, ErrorReport> {
        self.flush_and_query(|_| screenshots::read_screenshot(&self.directory, id))
    }

    /// Deletes the screenshots that exceed the age or size limit of `policy`, oldest first, and keeps enforcing the size.
    pub fn prune_screenshots(&self, policy: &Policy, now: Millis) {
        self.send_job(Job::PruneScreenshots(Retention::new(policy, now)));
    }

    /// Writes all queued entries and unlocks the data directory.
    pub async fn close(&self) {
        let (close_sender, close_receiver) = oneshot::channel();
        self.send_job(Job::Close(close_sender));
        // The writer signals by dropping the sender, so the result is always an error.
        let _ = close_receiver.await;
    }

    /// Blocks until the queued entries would survive a crash of the process, or their write has failed.
    pub fn flush_entries(&self) {
        let (flush_sender, flush_receiver) = mpsc::channel();
        self.send_job(Job::Flush(flush_sender));
        // The writer signals by dropping the sender, so the result is always an error.
        let _ = flush_receiver.recv();
    }

    fn send_job(&self, job: Job) {
        // Dropping the job drops its sender, which wakes any caller that waits for it.
        if self.jobs.send(job).is_err() {
            tracing::debug!("dropped a job because the journal is closed");
        }
    }

    fn flush_and_query<T>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, Error>,
    ) -> Result<T, ErrorReport> {
        self.flush_entries();
        self.reader.run_query(query).map_err(|error| {
            tracing::warn!(%error, "cannot read the journal");
            self.directory.report_error(error)
        })
    }
}
