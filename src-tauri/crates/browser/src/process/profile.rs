//! Creates the browser's profile directory, and removes stale temporary ones.

use super::options::LaunchOptions;
use crate::target::browser_prompts::BLOCKLISTED_SCHEMES;
use serde_json::{Map, Value, json};
use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};
use tempfile::TempDir;

/// Disables autofill, saved passwords and page preloading.
const PREFERENCES: &str = r#"{
  "autofill": { "credit_card_enabled": false, "profile_enabled": false },
  "credentials_enable_service": false,
  "credentials_enable_autosignin": false,
  "net": { "network_prediction_options": 2 },
  "profile": { "password_manager_leak_detection": false },
  "alternate_error_pages": { "enabled": false },
  "search": { "suggest_enabled": false }
}"#;

const TEMPORARY_PROFILE_PREFIX: &str = "holdpoint-browser-";
const LOCK_FILE_NAME: &str = "in-use";
/// The creator of a younger lock file may be about to lock it.
const MIN_STALE_AGE: Duration = Duration::from_secs(10);

pub(super) enum Profile {
    Persistent(PathBuf),
    /// Removed on drop. The lock file is declared first, so that it is closed before the removal.
    Temporary {
        _lock_file: fs::File,
        directory: TempDir,
    },
}

impl Profile {
    /// Uses `persistent_directory` if it is given, and otherwise a new temporary directory.
    pub fn prepare(executable: &Path, persistent_directory: Option<&Path>) -> io::Result<Self> {
        let profile = match (persistent_directory, find_snap_directory(executable)) {
            (Some(directory), None) => Self::Persistent(directory.to_owned()),
            (Some(directory), Some(snap_directory)) => {
                Self::Persistent(map_into_snap_directory(directory, &snap_directory))
            }
            (None, snap_directory) => {
                Self::create_temporary(snap_directory.unwrap_or_else(std::env::temp_dir))?
            }
        };
        let preferences_path = profile.path().join("Default/Preferences");
        fs::create_dir_all(profile.path().join("Default"))?;
        update_preferences(&preferences_path)?;
        // With no saved tabs, `--restore-last-session` restores only the session cookies.
        for entry in fs::read_dir(profile.path().join("Default"))?.flatten() {
            if entry.file_name().to_string_lossy().starts_with("Sessions") {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(profile)
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Persistent(directory) => directory,
            Self::Temporary { directory, .. } => directory.path(),
        }
    }

    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Temporary { .. })
    }

    fn create_temporary(parent_directory: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&parent_directory)?;
        let directory = tempfile::Builder::new()
            .prefix(TEMPORARY_PROFILE_PREFIX)
            .tempdir_in(&parent_directory)?;
        let lock_file = fs::File::create(directory.path().join(LOCK_FILE_NAME))?;
        lock_file.lock()?;
        std::thread::spawn(move || {
            if let Err(error) = remove_stale_profiles(&parent_directory) {
                tracing::warn!(%error, "stale browser profiles could not be listed");
            }
        });
        Ok(Self::Temporary {
            _lock_file: lock_file,
            directory,
        })
    }
}

/// Writes `PREFERENCES` unless `path` has valid ones. Makes the browser download each PDF, since
/// the text in its viewer cannot be read, and block `BLOCKLISTED_SCHEMES`.
fn update_preferences(path: &Path) -> io::Result<()> {
    let stored = fs::read(path).unwrap_or_default();
    let mut preferences: Map<String, Value> =
        serde_json::from_slice(&stored).or_else(|_| serde_json::from_str(PREFERENCES))?;
    preferences.insert(
        "plugins".into(),
        json!({ "always_open_pdf_externally": true }),
    );
    let blocklist: Vec<_> = BLOCKLISTED_SCHEMES
        .iter()
        .map(|scheme| format!("{scheme}:*"))
        .collect();
    preferences.insert("policy".into(), json!({ "url_blocklist": blocklist }));
    fs::write(path, Value::Object(preferences).to_string())
}

impl LaunchOptions {
    /// Returns `directory`, or the one that a snap browser can write instead.
    pub(crate) fn map_to_writable_directory(&self, directory: PathBuf) -> PathBuf {
        match self.executable.as_deref().and_then(find_snap_directory) {
            Some(snap_directory) => map_into_snap_directory(&directory, &snap_directory),
            None => directory,
        }
    }
}

/// If `executable` is a snap, returns a directory that it can write. A snap can access neither the
/// system's temporary directory nor the hidden directories in the user's home.
fn find_snap_directory(executable: &Path) -> Option<PathBuf> {
    // Ubuntu's `chromium-browser` is a script that starts the snap.
    let is_wrapper =
        executable.ends_with("chromium-browser") && Path::new("/snap/bin/chromium").exists();
    if !is_wrapper && !executable.starts_with("/snap") {
        return None;
    }
    get_snap_directory()
}

fn get_snap_directory() -> Option<PathBuf> {
    Some(dirs::home_dir()?.join("snap/chromium/common"))
}

fn map_into_snap_directory(directory: &Path, snap_directory: &Path) -> PathBuf {
    let relative_path = directory.strip_prefix("/").unwrap_or(directory);
    snap_directory.join("holdpoint").join(relative_path)
}

/// Removes the persistent profile `directory`, and the directory that a snap browser uses instead.
pub fn remove_profile(directory: &Path) -> io::Result<()> {
    remove_profile_directories(directory, get_snap_directory().as_deref())
}

/// `directory` is removed last, so that the profile stays listed while any of its logins remain.
fn remove_profile_directories(directory: &Path, snap_directory: Option<&Path>) -> io::Result<()> {
    if let Some(snap_profile) = snap_directory.map(|snap| map_into_snap_directory(directory, snap))
        && snap_profile != directory
        && snap_profile.exists()
    {
        fs::remove_dir_all(snap_profile)?;
    }
    fs::remove_dir_all(directory)
}

/// Removes the temporary profiles that killed processes left in `parent_directory`.
fn remove_stale_profiles(parent_directory: &Path) -> io::Result<()> {
    for entry in fs::read_dir(parent_directory)?.flatten() {
        if !entry
            .file_name()
            .to_string_lossy()
            .starts_with(TEMPORARY_PROFILE_PREFIX)
        {
            continue;
        }
        let Ok(lock_file) = fs::File::open(entry.path().join(LOCK_FILE_NAME)) else {
            continue;
        };
        let age = lock_file.metadata()?.modified()?.elapsed();
        if age.is_ok_and(|age| age > MIN_STALE_AGE) && lock_file.try_lock().is_ok() {
            drop(lock_file);
            if let Err(error) = fs::remove_dir_all(entry.path()) {
                tracing::debug!(%error, "a stale browser profile could not be removed");
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    fn create_profile(
        parent: &TempDir,
        suffix: &str,
        modified_at: SystemTime,
    ) -> (PathBuf, fs::File) {
        let path = parent
            .path()
            .join(format!("{TEMPORARY_PROFILE_PREFIX}{suffix}"));
        fs::create_dir(&path).unwrap();
        let lock_file = fs::File::create(path.join(LOCK_FILE_NAME)).unwrap();
        lock_file.set_modified(modified_at).unwrap();
        (path, lock_file)
    }

    #[test]
    fn only_old_unlocked_profiles_are_removed() {
        let parent = TempDir::new().unwrap();
        let past = SystemTime::now() - 2 * MIN_STALE_AGE;
        let (stale_path, _) = create_profile(&parent, "stale", past);
        let (new_path, _) = create_profile(
            &parent,
            "new",
            SystemTime::now() + Duration::from_secs(3600),
        );
        let (locked_path, lock_file) = create_profile(&parent, "locked", past);
        lock_file.lock().unwrap();
        remove_stale_profiles(parent.path()).unwrap();
        assert!(!stale_path.exists());
        assert!(new_path.exists());
        assert!(locked_path.exists());
    }

    #[test]
    fn a_profile_is_also_removed_from_the_snap_directory() {
        let root = TempDir::new().unwrap();
        let snap_directory = root.path().join("snap");
        let [removed_paths, kept_paths] = ["work", "bank"].map(|name| {
            let directory = root.path().join(name);
            [
                map_into_snap_directory(&directory, &snap_directory),
                directory,
            ]
        });
        for path in removed_paths.iter().chain(&kept_paths) {
            fs::create_dir_all(path).unwrap();
        }
        remove_profile_directories(&removed_paths[1], Some(&snap_directory)).unwrap();
        assert!(!removed_paths.iter().any(|path| path.exists()));
        assert!(kept_paths.iter().all(|path| path.exists()));
    }

    #[test]
    fn existing_preferences_are_kept() {
        let directory = TempDir::new().unwrap();
        let prepare_profile =
            || Profile::prepare(Path::new("chromium"), Some(directory.path())).unwrap();
        let preferences_path = prepare_profile().path().join("Default/Preferences");
        fs::write(&preferences_path, r#"{"zoom":2}"#).unwrap();
        prepare_profile();
        assert_eq!(
            fs::read_to_string(preferences_path).unwrap(),
            r#"{"zoom":2,"plugins":{"always_open_pdf_externally":true},"policy":{"url_blocklist":["mailto:*","news:*","snews:*"]}}"#
        );
    }
}
