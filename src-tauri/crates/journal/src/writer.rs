//! The one thread that writes.

use crate::batch::Batch;
use crate::database::{Database, Durability};
use crate::directory::DataDirectory;
use crate::error::Error;
use crate::reader::Reader;
use crate::screenshots::{self, PruneProgress, Retention};
use crate::store;
use holdpoint_model::{Entry, ErrorReport, ScreenshotId};
use std::{
    fs::File,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};
use tokio::sync::{oneshot, watch};

/// How long appended entries accumulate, so that a short run or step is written far less often.
const BATCH_DELAY: Duration = Duration::from_millis(25);
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// How often an idle writer checks that its files still exist.
const FILE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub enum Job {
    Append(Entry),
    Commit(Vec<Entry>, oneshot::Sender<Result<(), ErrorReport>>),
    WriteScreenshot(ScreenshotId, Vec<u8>),
    PruneScreenshots(Retention),
    /// The sender is dropped once all earlier jobs are written.
    Flush(mpsc::Sender<()>),
    /// The sender is dropped once the data directory is unlocked.
    Close(oneshot::Sender<()>),
}

pub struct Writer {
    database: Database,
    directory: DataDirectory,
    /// The reason for which the latest write failed, or `None` if it succeeded.
    write_failure: watch::Sender<Option<String>>,
    batch: Batch,
    flush_deadline: Option<Instant>,
    were_files_intact: bool,
    retention: Option<Retention>,
    bytes_since_pruning: u64,
    is_pruning_scheduled: bool,
}

impl Writer {
    pub fn new(
        database: Database,
        directory: DataDirectory,
        write_failure: watch::Sender<Option<String>>,
    ) -> Self {
        Self {
            database,
            directory,
            write_failure,
            batch: Batch::default(),
            flush_deadline: None,
            were_files_intact: true,
            retention: None,
            bytes_since_pruning: 0,
            is_pruning_scheduled: false,
        }
    }

    /// When the thread ends, it closes `reader` and releases `lock_file`.
    pub fn spawn_thread(
        mut self,
        reader: Reader,
        lock_file: File,
    ) -> Result<mpsc::Sender<Job>, Error> {
        let (job_sender, job_receiver) = mpsc::channel();
        std::thread::Builder::new()
            .name("journal".into())
            .spawn(move || {
                let close_sender = self.process_jobs(&job_receiver);
                self.write_batch(Durability::PowerLoss);
                // Only the last connection to close checkpoints the WAL, and the reader never does.
                reader.close();
                drop(self);
                drop(job_receiver);
                drop(lock_file);
                drop(close_sender);
            })?;
        Ok(job_sender)
    }

    /// Returns the sender of the `Close` job, or `None` if every `Journal` was dropped.
    fn process_jobs(&mut self, jobs: &Receiver<Job>) -> Option<oneshot::Sender<()>> {
        loop {
            if self
                .flush_deadline
                .is_some_and(|deadline| deadline <= Instant::now())
            {
                self.flush();
            }
            let timeout = self.flush_deadline.map_or(FILE_CHECK_INTERVAL, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            });
            match jobs.recv_timeout(timeout) {
                Ok(Job::Append(entry)) => self.append_entry(entry),
                Ok(Job::Commit(entries, result_sender)) => {
                    let result = self.write_entries(&entries, Durability::PowerLoss);
                    if result_sender.send(result).is_err() {
                        tracing::debug!("the caller no longer waits for its commit");
                    }
                }
                Ok(Job::WriteScreenshot(id, bytes)) => self.write_screenshot(&id, &bytes),
                Ok(Job::PruneScreenshots(retention)) => {
                    self.retention = Some(retention);
                    self.schedule_pruning();
                }
                Ok(Job::Flush(_flush_sender)) => self.flush(),
                Ok(Job::Close(close_sender)) => return Some(close_sender),
                Err(RecvTimeoutError::Timeout) => self.poll_files(),
                Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }

    /// Updates `write_failure` when the files have disappeared or come back.
    fn poll_files(&mut self) {
        let are_files_intact = self.database.are_files_intact();
        if are_files_intact != self.were_files_intact {
            self.were_files_intact = are_files_intact;
            self.write_batch(Durability::ProcessCrash);
        }
    }

    fn append_entry(&mut self, entry: Entry) {
        self.schedule_flush();
        self.batch.push(entry);
    }

    fn write_screenshot(&mut self, id: &ScreenshotId, bytes: &[u8]) {
        let result = self
            .database
            .run_transaction(Durability::ProcessCrash, |db| {
                screenshots::write_screenshot(db, &self.directory, id, bytes)
            });
        if self.publish_result(result).is_err() {
            tracing::warn!(screenshot = %id, "a screenshot was not stored");
        }
        self.bytes_since_pruning += bytes.len() as u64;
        if self
            .retention
            .is_some_and(|retention| retention.is_pruning_due(self.bytes_since_pruning))
        {
            self.schedule_pruning();
        }
    }

    fn schedule_flush(&mut self) {
        self.flush_deadline
            .get_or_insert_with(|| Instant::now() + BATCH_DELAY);
    }

    fn schedule_pruning(&mut self) {
        self.is_pruning_scheduled = true;
        self.bytes_since_pruning = 0;
        self.schedule_flush();
    }

    fn flush(&mut self) {
        self.flush_deadline = None;
        if !self.batch.entries().is_empty() {
            self.write_batch(Durability::ProcessCrash);
        }
        // An unwritten entry may pin a screenshot.
        if self.batch.entries().is_empty() && self.is_pruning_scheduled {
            self.prune_screenshots();
        }
    }

    fn prune_screenshots(&mut self) {
        self.is_pruning_scheduled = false;
        let Some(retention) = self.retention else {
            return;
        };
        let result = self
            .database
            .run_transaction(Durability::ProcessCrash, |db| {
                screenshots::prune_batch(db, &self.directory, retention)
            });
        if self.publish_result(result) == Ok(PruneProgress::Incomplete) {
            self.schedule_pruning();
        }
    }

    fn write_batch(&mut self, durability: Durability) {
        if self.write_entries(&[], durability).is_err() {
            let count = self.batch.entries().len();
            tracing::debug!(count, "appended entries remain unwritten");
        }
    }

    /// Writes the batch and then `entries` in one transaction. After a failure, only the batch is retried.
    fn write_entries(
        &mut self,
        entries: &[Entry],
        durability: Durability,
    ) -> Result<(), ErrorReport> {
        let result = self.database.run_transaction(durability, |db| {
            for entry in self.batch.entries().iter().chain(entries) {
                store::save_entry(db, entry)?;
            }
            Ok(())
        });
        if result.is_ok() {
            self.batch.clear();
        } else {
            self.flush_deadline = Some(Instant::now() + RETRY_DELAY);
            self.batch.trim_backlog();
        }
        self.publish_result(result)
    }

    /// Sets `write_failure` from `result`, and logs each change of it.
    fn publish_result<T>(&self, result: Result<T, Error>) -> Result<T, ErrorReport> {
        let result = result.map_err(|error| self.directory.report_error(error));
        let failure = result.as_ref().err().map(|error| error.reason.clone());
        if *self.write_failure.borrow() != failure {
            match &failure {
                Some(reason) => tracing::error!(reason, "cannot write to the journal"),
                None => tracing::info!("the journal is writable again"),
            }
            self.write_failure.send_replace(failure);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sql::query_values;
    use holdpoint_model::{ErrorCode, Outcome};

    fn create_large_entry(id: &str) -> Entry {
        Entry::Outcome(Box::new(Outcome {
            id: id.into(),
            reason: "x".repeat(50_000),
            ..Outcome::default()
        }))
    }

    fn set_max_page_count(writer: &Writer, count: u32) {
        let connection = writer.database.connection();
        connection
            .pragma_update(None, "max_page_count", count)
            .unwrap();
    }

    #[test]
    fn a_full_disk_fails_the_commit_and_appended_entries_are_written_once_there_is_space() {
        let temp_directory = tempfile::tempdir().unwrap();
        let directory = DataDirectory::new(temp_directory.path());
        let (connection, _) = crate::startup::open_or_salvage(&directory).unwrap();
        let database = Database::new(connection, &directory.journal_path()).unwrap();
        let mut writer = Writer::new(database, directory, watch::Sender::default());

        set_max_page_count(&writer, 1);
        writer.append_entry(create_large_entry("appended"));
        let error = writer
            .write_entries(&[create_large_entry("committed")], Durability::PowerLoss)
            .unwrap_err();
        assert_eq!(error.code, ErrorCode::JournalFailed);
        assert!(error.reason.contains("is full"), "{error}");
        assert_eq!(*writer.write_failure.borrow(), Some(error.reason));

        set_max_page_count(&writer, 1_000_000);
        writer.flush();
        assert_eq!(*writer.write_failure.borrow(), None);
        let ids: Vec<String> =
            query_values(writer.database.connection(), "SELECT id FROM outcomes", []).unwrap();
        assert_eq!(ids, ["appended"]);
    }
}
