//! Detects that the journal's files were deleted or replaced. SQLite keeps writing to its open descriptors without an
//! error, and the next start would read none of that.

use crate::{error::Error, platform};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const DATABASE_INDEX: usize = 0;
const WAL_INDEX: usize = 1;

/// Uses `stat` only: closing a second descriptor of the database would release SQLite's POSIX locks.
pub struct FileGuard {
    paths: [PathBuf; 2],
    file_ids: [platform::FileId; 2],
    /// The stamp of the database file, which only this process's checkpoints may change.
    content_stamp: platform::ContentStamp,
}

impl FileGuard {
    /// The database at `path` must be open in WAL mode.
    pub fn new(path: &Path) -> io::Result<Self> {
        let wal_path = path.with_extension("sqlite-wal");
        let metadata = fs::metadata(path)?;
        Ok(Self {
            file_ids: [
                platform::get_file_id(&metadata),
                platform::get_file_id(&fs::metadata(&wal_path)?),
            ],
            paths: [path.to_owned(), wal_path],
            content_stamp: platform::get_content_stamp(&metadata),
        })
    }

    pub fn check_files(&self) -> Result<(), Error> {
        if self.read_content_stamp()? == self.content_stamp {
            Ok(())
        } else {
            Err(Error::FileReplaced {
                path: self.paths[DATABASE_INDEX].clone(),
            })
        }
    }

    /// Runs `write` only if the files are intact, and fails if they no longer are afterwards.
    pub fn guard_write<T>(&mut self, write: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.check_files()?;
        let result = write();
        self.content_stamp = self.read_content_stamp()?;
        result
    }

    fn read_content_stamp(&self) -> Result<platform::ContentStamp, Error> {
        let database = self.read_metadata(DATABASE_INDEX)?;
        self.read_metadata(WAL_INDEX)?;
        Ok(platform::get_content_stamp(&database))
    }

    fn read_metadata(&self, index: usize) -> Result<fs::Metadata, Error> {
        let path = &self.paths[index];
        match fs::metadata(path) {
            Ok(metadata) if platform::get_file_id(&metadata) == self.file_ids[index] => {
                Ok(metadata)
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Err(Error::FileReplaced { path: path.clone() }),
        }
    }
}
