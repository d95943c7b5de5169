//! Supplies the bytes of files from disk, which `Fetch` omits from a multipart body.

use parking_lot::Mutex;
use std::{collections::BTreeSet, fs, path::PathBuf};

/// The longest part header that is searched for a file name.
const MAX_HEADER_BYTES: usize = 2048;

/// The paths that were set on the context's file inputs.
#[derive(Default)]
pub(super) struct Uploads(Mutex<BTreeSet<PathBuf>>);

impl Uploads {
    pub fn add_paths(&self, paths: &[String]) {
        self.0.lock().extend(paths.iter().map(PathBuf::from));
    }

    /// Reads the file named by the part header at the end of `body`. Returns None unless exactly
    /// one uploaded path has that name and its size is at most `max_bytes`.
    pub fn read_next_file(&self, body: &[u8], max_bytes: usize) -> Option<Vec<u8>> {
        let header = String::from_utf8_lossy(&body[body.len().saturating_sub(MAX_HEADER_BYTES)..]);
        let (file_name, _) = header.rsplit_once("; filename=\"")?.1.split_once('"')?;
        let paths: Vec<_> = self
            .0
            .lock()
            .iter()
            .filter(|path| path.file_name() == Some(file_name.as_ref()))
            .cloned()
            .collect();
        let [path] = &paths[..] else { return None };
        fs::metadata(path)
            .ok()
            .filter(|metadata| metadata.is_file() && metadata.len() <= max_bytes as u64)?;
        fs::read(path).ok()
    }
}
