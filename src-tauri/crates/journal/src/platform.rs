//! File operations that differ by operating system.

use std::{fs::Metadata, io, path::Path};

#[cfg(unix)]
pub fn restrict_to_owner(directory: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(directory, std::fs::Permissions::from_mode(0o700))
}

/// A directory under the user's profile, as the default is, inherits an access list that admits no other user.
#[cfg(not(unix))]
pub fn restrict_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Device and inode.
pub type FileId = Option<(u64, u64)>;
/// Size and modification time.
pub type ContentStamp = Option<(u64, std::time::SystemTime)>;

#[cfg(unix)]
pub fn get_file_id(metadata: &Metadata) -> FileId {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

/// Windows refuses to delete or rename a file that SQLite has open.
#[cfg(not(unix))]
pub fn get_file_id(_: &Metadata) -> FileId {
    None
}

/// `None` on Windows, which may update the modification time of an open file long after the write.
pub fn get_content_stamp(metadata: &Metadata) -> ContentStamp {
    if cfg!(windows) {
        None
    } else {
        Some((metadata.len(), metadata.modified().ok()?))
    }
}
