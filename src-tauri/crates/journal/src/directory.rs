//! The journal's files in the data directory.

use crate::error::{Error, LocatedError};
use crate::platform;
use holdpoint_model::ErrorReport;
use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

pub const JOURNAL_FILE_NAME: &str = "journal.sqlite";

#[derive(Clone)]
pub struct DataDirectory {
    path: PathBuf,
}

impl DataDirectory {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
        }
    }

    pub fn journal_path(&self) -> PathBuf {
        self.path.join(JOURNAL_FILE_NAME)
    }

    /// The replacement of a damaged journal, once it is complete.
    pub fn salvaged_journal_path(&self) -> PathBuf {
        self.path.join("journal.salvaged")
    }

    /// The directory in which the replacement of a damaged journal is built.
    pub fn salvage_directory(&self) -> PathBuf {
        self.path.join("salvage")
    }

    pub fn screenshot_directory(&self) -> PathBuf {
        self.path.join("pictures")
    }

    /// A file that holds the cause of damage found at run time, so that the next start salvages the journal.
    pub fn damage_marker_path(&self) -> PathBuf {
        self.path.join("journal.suspect")
    }

    /// A file that the operator creates to let the next start replace an unreadable policy with the default.
    pub fn policy_reset_marker_path(&self) -> PathBuf {
        self.path.join("reset-policy")
    }

    /// Creates the directory and locks it until the returned file is closed, which a crash does too.
    pub fn acquire_lock(&self) -> Result<File, Error> {
        fs::create_dir_all(self.screenshot_directory())?;
        platform::restrict_to_owner(&self.path)?;
        let lock_file = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(self.path.join("lock"))?;
        match lock_file.try_lock() {
            Ok(()) => Ok(lock_file),
            Err(TryLockError::WouldBlock) => Err(Error::DirectoryLocked),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Moves the journal, its WAL and its shared-memory file into a new `damaged-journal-N`, and returns its new path.
    pub fn archive_damaged_journal(&self) -> Result<PathBuf, Error> {
        let get_archive_path = |number: u32| self.path.join(format!("damaged-journal-{number}"));
        let mut number = 1;
        while get_archive_path(number).exists() {
            number += 1;
        }
        let archive_path = get_archive_path(number);
        fs::create_dir(&archive_path)?;
        for suffix in ["-wal", "-shm", ""] {
            let file_name = format!("{JOURNAL_FILE_NAME}{suffix}");
            let source_path = self.path.join(&file_name);
            if source_path.exists() {
                fs::rename(source_path, archive_path.join(&file_name))?;
            }
        }
        Ok(archive_path.join(JOURNAL_FILE_NAME))
    }

    /// Converts `error` to a report. If `error` is damage, also writes the damage marker.
    pub fn report_error(&self, error: Error) -> ErrorReport {
        if error.is_damage()
            && let Err(write_error) = fs::write(self.damage_marker_path(), error.to_string())
        {
            // Without the marker, the same damage is found and reported again.
            tracing::warn!(%write_error, "cannot write the damage marker");
        }
        LocatedError {
            error,
            directory: self.path.clone(),
            journal_path: self.journal_path(),
        }
        .into()
    }
}

/// Maps a `NotFound` error to `None`.
pub fn ignore_not_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Logs the failure to remove a file or directory that the caller can leave behind.
pub fn log_failed_removal(result: io::Result<()>, description: &str) {
    if let Err(error) = ignore_not_found(result) {
        tracing::warn!(%error, "cannot remove {description}");
    }
}
