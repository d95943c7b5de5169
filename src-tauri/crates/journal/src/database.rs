//! The connection that writes.

use crate::{error::Error, file_guard::FileGuard};
use rusqlite::{Connection, config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE};
use std::path::Path;

/// What a committed transaction survives.
#[derive(Clone, Copy)]
pub enum Durability {
    ProcessCrash,
    PowerLoss,
}

pub struct Database {
    connection: Connection,
    file_guard: FileGuard,
}

impl Database {
    /// `connection` must be open on `path`, in WAL mode.
    pub fn new(connection: Connection, path: &Path) -> Result<Self, Error> {
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(Self {
            connection,
            file_guard: FileGuard::new(path)?,
        })
    }

    /// Fails if the journal's files were deleted or replaced.
    pub fn run_transaction<T>(
        &mut self,
        durability: Durability,
        write: impl FnOnce(&Connection) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let sync_mode = match durability {
            Durability::ProcessCrash => "NORMAL",
            Durability::PowerLoss => "FULL",
        };
        self.file_guard.guard_write(|| {
            self.connection
                .pragma_update(None, "synchronous", sync_mode)?;
            let transaction = self.connection.transaction()?;
            let result = write(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    pub fn are_files_intact(&self) -> bool {
        self.file_guard.check_files().is_ok()
    }

    #[cfg(test)]
    pub fn connection(&self) -> &Connection {
        &self.connection
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // The checkpoint on close would write into a file that another program has overwritten.
        if !self.are_files_intact()
            && let Err(error) = self
                .connection
                .set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)
        {
            tracing::warn!(%error, "cannot disable the checkpoint on close");
        }
    }
}
