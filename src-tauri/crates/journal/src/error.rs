//! The journal's errors, and their conversion to reports that state the cause and the remedy.

use holdpoint_model::{ErrorCode, ErrorReport, OutcomeId};
use rusqlite::ErrorCode as SqliteCode;
use std::{io, path::PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("an entry cannot be read: {0}")]
    InvalidRecord(#[from] serde_json::Error),
    #[error("{cause}")]
    Damaged { cause: String },
    #[error("the policy cannot be parsed: {0}")]
    InvalidPolicy(serde_json::Error),
    #[error("table `policy` cannot be read")]
    UnreadablePolicyTable { reset_marker_path: PathBuf },
    #[error("open outcome {id} cannot be parsed: {cause}")]
    InvalidOutcome {
        id: OutcomeId,
        cause: serde_json::Error,
    },
    #[error("{} was deleted or replaced", .path.display())]
    FileReplaced { path: PathBuf },
    #[error("format {version} is newer than format {max_version}")]
    UnsupportedVersion { version: u32, max_version: u32 },
    #[error("another process has locked the data directory")]
    DirectoryLocked,
    #[error("the journal is closed")]
    Closed,
}

impl Error {
    pub fn is_damage(&self) -> bool {
        use rusqlite::Error::{InvalidColumnType, Utf8Error};
        matches!(
            self,
            Self::Damaged { .. }
                | Self::InvalidRecord(_)
                | Self::Sqlite(InvalidColumnType(..) | Utf8Error(..))
        ) || matches!(
            self.sqlite_code(),
            Some(SqliteCode::DatabaseCorrupt | SqliteCode::NotADatabase)
        )
    }

    fn is_disk_full(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        match self {
            Self::Io(error) => matches!(error.kind(), StorageFull | QuotaExceeded),
            _ => self.sqlite_code() == Some(SqliteCode::DiskFull),
        }
    }

    pub fn sqlite_code(&self) -> Option<SqliteCode> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            _ => None,
        }
    }
}

/// An [`Error`] with the paths that its report names.
pub struct LocatedError {
    pub error: Error,
    pub directory: PathBuf,
    pub journal_path: PathBuf,
}

impl From<LocatedError> for ErrorReport {
    fn from(located: LocatedError) -> Self {
        let directory = located.directory.display();
        let journal_path = located.journal_path.display();
        let reason = match located.error {
            Error::DirectoryLocked => format!(
                "Another Holdpoint is already running on {directory}. Use that one, or choose another --data-dir."
            ),
            Error::UnsupportedVersion {
                version,
                max_version,
            } => format!(
                "The journal in {directory} has format {version}, and this Holdpoint reads up to {max_version}. \
                 Install a newer Holdpoint."
            ),
            Error::InvalidPolicy(cause) => format!(
                "The policy in {journal_path} cannot be parsed ({cause}), and Holdpoint does not start without its rules. \
                 Restore a backup, or correct the row of table `policy`. Deleting that row resets all rules and settings."
            ),
            Error::UnreadablePolicyTable { reset_marker_path } => format!(
                "The journal {journal_path} is damaged and its table `policy` cannot be read, and Holdpoint does not start \
                 without its rules. Restore a backup. Or, to reset all rules, blocked sites and settings and keep the \
                 other readable records, create the empty file {} and start again.",
                reset_marker_path.display()
            ),
            Error::InvalidOutcome { id, cause } => format!(
                "Pending outcome {id} in {journal_path} cannot be parsed ({cause}), so its site cannot be blocked. \
                 Restore a backup, or check your recent submits and then delete it from tables `outcomes` and `outcome_cards`."
            ),
            Error::FileReplaced { path } => format!(
                "{} was deleted or replaced while Holdpoint was running, so nothing is dispatched. \
                 Move it back, or restart Holdpoint. A restart forgets the pending outcomes and rules that it held.",
                path.display()
            ),
            Error::Closed => {
                "The journal is closed, because Holdpoint is shutting down.".to_owned()
            }
            error if error.is_disk_full() => format!(
                "The disk that holds {directory} is full. Nothing is submitted until you free some space."
            ),
            error if error.is_damage() => format!(
                "The journal in {directory} is damaged ({error}). Restart Holdpoint: it keeps the file and saves what it can."
            ),
            error => format!(
                "The journal in {directory} cannot be used ({error}). Check the directory's permissions and free space."
            ),
        };
        ErrorCode::JournalFailed.with_reason(reason)
    }
}
