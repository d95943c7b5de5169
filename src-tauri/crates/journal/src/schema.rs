//! The tables and their migrations. A new format adds a file to `migrations/` and a sample to `tests/samples/`.

use crate::{error::Error, redact_records::redact_records};
use rusqlite::{Connection, config::DbConfig};
use std::path::Path;

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/1.sql"),
    include_str!("../migrations/2.sql"),
];
const CURRENT_VERSION: u32 = MIGRATIONS.len() as u32;

/// Disables the checkpoint on close, so that a journal that proves damaged or newer is not modified.
pub fn open_connection(path: &Path) -> Result<Connection, Error> {
    let db = Connection::open(path)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.set_prepared_statement_cache_capacity(32);
    Ok(db)
}

pub fn read_version(db: &Connection) -> Result<u32, Error> {
    let version = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > CURRENT_VERSION {
        Err(Error::UnsupportedVersion {
            version,
            max_version: CURRENT_VERSION,
        })
    } else {
        Ok(version)
    }
}

/// Rewrites the records that format `version` stored. It is idempotent, so the next start repeats it after a crash.
pub fn migrate_records(db: &mut Connection, version: u32) -> Result<(), Error> {
    if version < 2 {
        redact_records(db)
    } else {
        Ok(())
    }
}

pub fn apply_migrations(db: &mut Connection) -> Result<(), Error> {
    let version = read_version(db)?;
    let pending_migrations = &MIGRATIONS[version as usize..];
    // On macOS a plain fsync stops at the drive's cache.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608",
    )?;
    if pending_migrations.is_empty() {
        return Ok(());
    }
    if version > 0 {
        migrate_records(db, version)?;
    }
    let transaction = db.transaction()?;
    for migration in pending_migrations {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", CURRENT_VERSION)?;
    transaction.commit()?;
    tracing::info!(from = version, to = CURRENT_VERSION, "migrated the journal");
    Ok(())
}
