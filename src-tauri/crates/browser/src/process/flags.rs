//! Builds the browser's command line.

use super::{options::LaunchOptions, profile::Profile};
use std::{
    ffi::OsString,
    path::Path,
    process::{Command, Stdio},
};

const COMMON_FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--no-service-autorun",
    "--disable-auto-reload",
    "--disable-back-forward-cache",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // As in Playwright MCP. Some sites refuse a sign-in if `navigator.webdriver` is true.
    "--disable-blink-features=AutomationControlled",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-edgeupdater",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-search-engine-choice-screen",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--disable-updater-scheduler",
    "--deny-permission-prompts",
    "--metrics-recording-only",
    // On Windows, an elevated Chrome and an Edge under a compatibility layer would relaunch
    // themselves, and lose the pipe.
    "--do-not-de-elevate",
    "--edge-skip-compat-layer-relaunch",
    // Otherwise input in the first moments of a page is dropped.
    "--allow-pre-commit-input",
    // With no display to probe, a headless browser would report that it cannot hover.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// Chromium reads only the last `--disable-features`, so all of them are listed here.
const DISABLED_FEATURES: &[&str] = &[
    "AutofillServerCommunication",
    "BackForwardCache",
    // It delays every input by a rendered frame. The driver waits for one only if the page
    // requested it.
    "DeferRendererTasksAfterInput",
    "HttpsUpgrades",
    // macOS would keep a copy of the application after each kill.
    "MacAppCodeSignClone",
    "MediaRouter",
    "NetworkErrorLogging",
    "OptimizationHints",
    "PaintHolding",
    "Prerender2",
    // With a new frame host for each document, a renderer that emulates focus often crashes on its
    // first navigation.
    "RenderDocument",
    "Reporting",
    "TcpPortRandomizationWin",
    "Translate",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "msEdgeUpdateLaunchServicesPreferredVersion",
    // Edge would sign a new profile in with the Windows account.
    "msForceBrowserSignIn",
];

/// In CSS pixels.
const HEADLESS_SCREEN_SIZE: [f64; 2] = [1920.0, 1080.0];

pub(super) fn build_command(
    executable: &Path,
    options: &LaunchOptions,
    profile: &Profile,
    extra_flags: &[String],
) -> Command {
    let mut profile_flag = OsString::from("--user-data-dir=");
    profile_flag.push(profile.path());
    let mut command = Command::new(executable);
    command
        .args(COMMON_FLAGS)
        .arg(profile_flag)
        .arg(format!(
            "--disable-features={}",
            DISABLED_FEATURES.join(",")
        ))
        .args(extra_flags);
    if let Some(density) = options.density {
        command.arg(format!("--force-device-scale-factor={density}"));
    }
    if !options.headed {
        // The default screen of 800 by 600 pixels is smaller than the viewport.
        let density = options.density.unwrap_or(1.0);
        let [width, height] = HEADLESS_SCREEN_SIZE.map(|side| (side * density).round());
        command
            .args(["--headless", "--mute-audio"])
            .arg(format!("--screen-info={{{width}x{height}}}"));
    }
    if profile.is_temporary() {
        // A temporary profile stores no credentials, and access to the keychain can open a prompt.
        command.args(["--password-store=basic", "--use-mock-keychain"]);
    } else {
        // It keeps the session cookies of a browser that Holdpoint could not close.
        command.arg("--restore-last-session");
    }
    // These variables can contain secrets and tokens.
    for (name, _) in std::env::vars_os() {
        if name
            .to_string_lossy()
            .to_uppercase()
            .starts_with("HOLDPOINT_")
        {
            command.env_remove(name);
        }
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    command
}
