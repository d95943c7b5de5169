//! Decides whether a journal whose table `policy` is unreadable may start with the default policy.

use crate::directory::DataDirectory;
use crate::error::Error;
use crate::schema;
use rusqlite::{Connection, ErrorCode};
use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

/// A JSON key that every stored policy has.
const POLICY_KEY: &[u8] = b"blockedSites";

/// The default policy allows what the lost one may have blocked, so a reset needs the operator's marker file. The exception
/// is a file that is not a journal and contains no policy, such as an empty one.
pub fn check_reset_allowed(directory: &DataDirectory, source: &Connection) -> Result<(), Error> {
    let reset_marker_path = directory.policy_reset_marker_path();
    if reset_marker_path.exists() {
        return Ok(());
    }
    if may_be_journal(source) || contains_policy_key(&directory.journal_path())? {
        return Err(Error::UnreadablePolicyTable { reset_marker_path });
    }
    Ok(())
}

fn may_be_journal(source: &Connection) -> bool {
    match schema::read_version(source) {
        Ok(version) => version > 0,
        Err(error) => error.sqlite_code() != Some(ErrorCode::NotADatabase),
    }
}

/// Finds the policy of a journal whose header is destroyed, which SQLite cannot open.
fn contains_policy_key(path: &Path) -> io::Result<bool> {
    for token in BufReader::new(File::open(path)?).split(b'"') {
        if token? == POLICY_KEY {
            return Ok(true);
        }
    }
    Ok(false)
}
