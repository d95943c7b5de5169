//! Finds the browser's executable.

use super::{error::LaunchError, options::LaunchOptions};
use holdpoint_model::ErrorReport;
use std::path::{Path, PathBuf};

const EXECUTABLE_NAMES: &[&str] = &[
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
    "chrome",
    "msedge",
];

const WINDOWS_ROOT_VARIABLES: &[&str] = &["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"];
const WINDOWS_PATHS: &[&str] = &[
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];
const MACOS_PATHS: &[&str] = &[
    "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "Applications/Chromium.app/Contents/MacOS/Chromium",
    "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];
const LINUX_PATHS: &[&str] = &[
    "opt/google/chrome/chrome",
    "usr/bin/chromium",
    "snap/bin/chromium",
    "opt/microsoft/msedge/msedge",
];

const FLATPAK_IDS: &[&str] = &[
    "com.google.Chrome",
    "org.chromium.Chromium",
    "com.microsoft.Edge",
];

pub(crate) fn find_executable(options: &LaunchOptions) -> Result<PathBuf, LaunchError> {
    let configured_path = options
        .executable
        .clone()
        .or_else(|| std::env::var_os("HOLDPOINT_BROWSER").map(PathBuf::from))
        .filter(|path| !path.as_os_str().is_empty());
    match configured_path {
        Some(path) => resolve_executable(path),
        None => find_installed_browser(options).ok_or_else(|| {
            if has_flatpak_browser() {
                LaunchError::OnlyFlatpakInstalled
            } else {
                LaunchError::NotInstalled
            }
        }),
    }
}

fn resolve_executable(path: PathBuf) -> Result<PathBuf, LaunchError> {
    which::which(&path).map_err(|_| LaunchError::NotExecutable { path })
}

/// Fails unless `path` is an executable file, or the name of one on `PATH`.
pub fn check_executable(path: &Path) -> Result<(), ErrorReport> {
    resolve_executable(path.to_owned())?;
    Ok(())
}

fn find_installed_browser(options: &LaunchOptions) -> Option<PathBuf> {
    EXECUTABLE_NAMES
        .iter()
        .find_map(|name| which::which(name).ok())
        .or_else(|| {
            // Only the browser that stored a profile's cookies can decrypt them, so a profile's
            // browser must not depend on a setting that the user can change.
            let avoided_bundle =
                find_default_browser_bundle().filter(|_| options.profile_dir.is_none());
            select_installed_path(list_default_install_paths(), avoided_bundle.as_deref())
        })
}

/// Returns the first of `paths` that exists, and one in `avoided_bundle` only if there is no other.
fn select_installed_path(paths: Vec<PathBuf>, avoided_bundle: Option<&Path>) -> Option<PathBuf> {
    paths
        .into_iter()
        .filter(|path| path.is_file())
        .min_by_key(|path| avoided_bundle.is_some_and(|bundle| path.starts_with(bundle)))
}

/// macOS sends the user's links and Dock clicks to any process of this bundle, even a headless one.
#[cfg(target_os = "macos")]
fn find_default_browser_bundle() -> Option<PathBuf> {
    use objc2_app_kit::NSWorkspace;
    use objc2_foundation::{NSURL, ns_string};
    let link = NSURL::URLWithString(ns_string!("https://example.com"))?;
    NSWorkspace::sharedWorkspace()
        .URLForApplicationToOpenURL(&link)?
        .to_file_path()
}

#[cfg(not(target_os = "macos"))]
fn find_default_browser_bundle() -> Option<PathBuf> {
    None
}

fn has_flatpak_browser() -> bool {
    let mut roots = [PathBuf::from("/var/lib")]
        .into_iter()
        .chain(dirs::data_dir());
    roots.any(|root| {
        FLATPAK_IDS
            .iter()
            .any(|id| root.join("flatpak/app").join(id).exists())
    })
}

fn list_default_install_paths() -> Vec<PathBuf> {
    let (roots, relative_paths): (Vec<PathBuf>, _) = if cfg!(windows) {
        let roots = WINDOWS_ROOT_VARIABLES.iter().filter_map(std::env::var_os);
        (roots.map(PathBuf::from).collect(), WINDOWS_PATHS)
    } else if cfg!(target_os = "macos") {
        let roots = [PathBuf::from("/")].into_iter().chain(dirs::home_dir());
        (roots.collect(), MACOS_PATHS)
    } else {
        (vec!["/".into()], LINUX_PATHS)
    };
    relative_paths
        .iter()
        .flat_map(|path| roots.iter().map(move |root| root.join(path)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn the_default_browser_is_selected_only_if_no_other_is_installed() {
        let root = tempfile::TempDir::new().unwrap();
        let paths: Vec<_> = MACOS_PATHS
            .iter()
            .map(|path| root.path().join(path))
            .collect();
        let install_browser = |path: &PathBuf| {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        };
        let chrome_bundle = root.path().join("Applications/Google Chrome.app");
        let select_path = |bundle| select_installed_path(paths.clone(), bundle);
        install_browser(&paths[0]);
        assert_eq!(select_path(Some(&chrome_bundle)).as_ref(), Some(&paths[0]));
        install_browser(&paths[2]);
        assert_eq!(select_path(Some(&chrome_bundle)).as_ref(), Some(&paths[2]));
        assert_eq!(select_path(None).as_ref(), Some(&paths[0]));
    }
}
