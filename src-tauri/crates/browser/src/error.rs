//! The errors of driving a tab, and their one mapping to an `ErrorReport`.

use holdpoint_cdp::CdpError;
use holdpoint_model::{ErrorCode, ErrorReport, StaleElementReport, Target, limits};
use serde::Deserialize;
use specta::Type;
use std::time::Duration;

/// A retry timeout that only the step's own deadline limits.
pub(crate) const RETRY_UNTIL_DEADLINE_MS: u64 = 1_000_000_000;

pub(crate) type Result<T, E = BrowserError> = std::result::Result<T, E>;

/// Why a document cannot reply to a call now.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Interruption {
    #[error("The tab is closed.")]
    TabClosed,
    #[error("The tab crashed. Open a page in it again, or use another tab.")]
    TabCrashed,
    #[error("The page asks \"{message}\". Answer it with a dialog step first.")]
    DialogOpen { message: String },
    #[error("The page is loading another one. Observe it again.")]
    Navigation,
}

/// An expected failure that the injected script reports, such as a covered or disabled element.
#[derive(Debug, Deserialize, Type, thiserror::Error)]
#[serde(rename = "ErrorReply", rename_all = "camelCase")]
#[error("{reason}")]
pub(crate) struct ActionabilityError {
    code: ErrorCode,
    reason: String,
    /// How long retrying may still succeed.
    retry_timeout_ms: u64,
    stale_report: Option<Box<StaleElementReport>>,
}

/// Why a ref or an observation no longer describes the tab.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum StaleCause {
    #[error("The address changed from {observed_url} to {url} since the page was observed.")]
    UrlChanged { observed_url: String, url: String },
    #[error("@{ref_name} belongs to an earlier page or to another tab. This tab is at {url}.")]
    UnknownRef { ref_name: String, url: String },
    #[error("The page or its frame has loaded again since it was observed.")]
    DocumentReplaced,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BrowserError {
    #[error(transparent)]
    Cdp(#[from] CdpError),
    #[error(transparent)]
    Interrupted(#[from] Interruption),
    #[error(transparent)]
    Actionability(#[from] ActionabilityError),
    /// A limit that the model crate checks.
    #[error(transparent)]
    Limit(ErrorReport),

    #[error("This profile is in use by another session. Close that session first.")]
    ProfileInUse,
    #[error(
        "A session can have {} tabs. Close one first.",
        limits::MAX_TABS_PER_SESSION
    )]
    TooManyTabs,
    #[error(
        "A session can add {} browser contexts. Close one first.",
        limits::MAX_TABS_PER_SESSION
    )]
    TooManyPartitions,
    #[error(
        "The new tab closed at once. The browser policy DeveloperToolsAvailability can cause this."
    )]
    NewTabClosed,
    #[error("This is not a Playwright storage state, with `cookies` and `origins` (line {line}).")]
    InvalidStorageState { line: usize },
    #[error(
        "Nothing was imported: `cookies[{index}]` (\"{name:.100}\" for {domain:.100}) {cause}."
    )]
    InvalidCookie {
        index: usize,
        name: String,
        domain: String,
        cause: &'static str,
    },
    #[error("Nothing was imported: the browser refused the {storage} of {origin} ({cause}).")]
    StorageRejected {
        storage: &'static str,
        origin: String,
        cause: String,
    },
    #[error("The download \"{name}\" cannot be read: {cause}.")]
    DownloadUnreadable { name: String, cause: String },

    #[error("The page could not be read: {cause}")]
    UnreadableReply { cause: String },
    #[error("The page does not respond. Open a page in this tab again, or close it.")]
    PageUnresponsive,
    #[error("@{ref_name} is not a ref. Refs come from an observation and look like @e8.")]
    MalformedRef { ref_name: String },
    #[error("{cause} Observe the page again.")]
    StaleObservation {
        cause: StaleCause,
        report: Option<Box<StaleElementReport>>,
    },
    #[error("{target} matches in {frame_count} frames. Use a ref.")]
    AmbiguousFrame { target: Target, frame_count: usize },

    #[error("This step gives no input.")]
    NotAnInput,
    #[error("This input's target was resolved for another step.")]
    MismatchedTarget,
    #[error(
        "\"{name}\" is not a key. Use one character, or a name such as Enter, Tab, ArrowDown or Control+a."
    )]
    UnknownKey { name: String },
    #[error(
        "No click reached anything: the page kept moving under the pointer, or a dialog of the browser blocks the tab. If this repeats, continue in a new tab."
    )]
    ClicksBlocked,
    #[error("The page moved under the pointer, so nothing was dragged.")]
    DragBlocked,
    #[error("The page moved the focus, so the keys were stopped before they reached anything.")]
    KeysBlocked,
    #[error("The overlay is still there. Answer it with one of its own controls.")]
    OverlayNotDismissed,
    #[error("It was clicked, and is still {}.", if *is_checked { "checked" } else { "unchecked" })]
    CheckedStateUnchanged { is_checked: bool },
    #[error(
        "{field} did not keep what was typed: it holds {quoted_value}.{}",
        max_length.map(|length| format!(" It takes at most {length} characters.")).unwrap_or_default()
    )]
    ValueNotKept {
        field: String,
        quoted_value: String,
        max_length: Option<u32>,
    },
    #[error("{field} changed its value when it lost the focus: it holds {quoted_value}.")]
    ValueChangedOnBlur { field: String, quoted_value: String },

    #[error("No dialog is open.")]
    NoDialog,
    #[error("That dialog has closed meanwhile.")]
    DialogClosed,
    #[error(
        "The page has not asked for a file. Name a file input, or a control that opens a file chooser."
    )]
    NoFileChooser,
    #[error("The page takes one file here.")]
    TooManyFiles,
    /// Unlike `Interrupted`, it fails the input even after the click that opened the file chooser.
    #[error(transparent)]
    UploadInterrupted(Interruption),

    #[error("Only http and https addresses can be opened, and {url} is neither.")]
    UnsupportedScheme { url: String },
    #[error("This tab has no {direction} page.")]
    NoHistoryEntry { direction: &'static str },
    #[error("{url} did not load: {cause}. Check the address, and that the site is up.")]
    ConnectionFailed { url: String, cause: String },
    #[error(
        "{url} did not load ({net_error}). {}",
        get_navigation_advice(net_error)
    )]
    NavigationFailed { url: String, net_error: String },

    #[error("`any` needs at least one expectation.")]
    EmptyExpectation,
    #[error("\"{text}\" is not on the page. The search reached the end.")]
    TextNotFound { text: String },
    #[error(
        "\"{text}\" was not found in {scroll_count} scrolls. The search stopped at its bound, and more may load."
    )]
    SearchBoundReached { text: String, scroll_count: u32 },

    #[error("{target} is in a frame, and scripts run only in the page itself.")]
    ScriptTargetInFrame { target: Target },
    #[error("{target} has left the page.")]
    ScriptTargetDetached { target: Target },
    #[error("The script's result cannot be returned: {cause}.")]
    UnserializableResult { cause: String },
    #[error("The script threw {exception}")]
    ScriptThrew { exception: String },

    #[error("The browser no longer has this response's body.")]
    ResponseBodyEvicted,
    #[error("This response is withheld: it may repeat what the operator typed in a take-over.")]
    ResponseBodyWithheld,
    #[error("A viewport's sides are from {min} to {max} pixels.")]
    InvalidViewport { min: u32, max: u32 },
    #[error(
        "No screenshot was taken: the page cannot be read now, so its secret fields cannot be covered."
    )]
    SecretRegionsUnavailable,
    #[error("The screenshot could not be processed: {0}")]
    ScreenshotProcessing(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl BrowserError {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Actionability(error) => error.code,
            Self::Limit(report) => report.code,
            Self::Interrupted(interruption) | Self::UploadInterrupted(interruption) => {
                match interruption {
                    Interruption::TabClosed | Interruption::TabCrashed => ErrorCode::BrowserFailed,
                    Interruption::DialogOpen { .. } => ErrorCode::DialogOpen,
                    Interruption::Navigation => ErrorCode::UnexpectedNavigation,
                }
            }
            Self::StaleObservation {
                cause: StaleCause::UrlChanged { .. },
                ..
            } => ErrorCode::UnexpectedNavigation,
            Self::StaleObservation { .. }
            | Self::DragBlocked
            | Self::KeysBlocked
            | Self::DialogClosed
            | Self::ScriptTargetDetached { .. } => ErrorCode::StaleElement,
            Self::Cdp(_)
            | Self::NewTabClosed
            | Self::UnreadableReply { .. }
            | Self::PageUnresponsive
            | Self::SecretRegionsUnavailable
            | Self::ScreenshotProcessing(_) => ErrorCode::BrowserFailed,
            Self::MalformedRef { .. }
            | Self::NoDialog
            | Self::NoFileChooser
            | Self::TextNotFound { .. }
            | Self::ResponseBodyEvicted => ErrorCode::NotFound,
            Self::NotAnInput
            | Self::MismatchedTarget
            | Self::UnknownKey { .. }
            | Self::EmptyExpectation
            | Self::InvalidViewport { .. } => ErrorCode::InvalidPlan,
            Self::CheckedStateUnchanged { .. }
            | Self::ValueNotKept { .. }
            | Self::ValueChangedOnBlur { .. }
            | Self::TooManyFiles => ErrorCode::ValueRejected,
            Self::UnsupportedScheme { .. }
            | Self::ScriptTargetInFrame { .. }
            | Self::ResponseBodyWithheld => ErrorCode::NotAllowed,
            Self::NoHistoryEntry { .. }
            | Self::ConnectionFailed { .. }
            | Self::NavigationFailed { .. } => ErrorCode::NavigationFailed,
            Self::InvalidStorageState { .. }
            | Self::InvalidCookie { .. }
            | Self::StorageRejected { .. }
            | Self::DownloadUnreadable { .. } => ErrorCode::InvalidRequest,
            Self::ClicksBlocked | Self::OverlayNotDismissed => ErrorCode::ElementObscured,
            Self::UnserializableResult { .. } | Self::ScriptThrew { .. } => ErrorCode::ScriptFailed,
            Self::ProfileInUse => ErrorCode::SessionBusy,
            Self::TooManyTabs | Self::TooManyPartitions => ErrorCode::LimitReached,
            Self::AmbiguousFrame { .. } => ErrorCode::AmbiguousTarget,
            Self::SearchBoundReached { .. } => ErrorCode::SearchBoundReached,
        }
    }

    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Interrupted(_))
    }

    /// How long retrying the failed operation may still succeed.
    pub fn retry_timeout(&self) -> Duration {
        Duration::from_millis(match self {
            Self::Interrupted(Interruption::Navigation) => RETRY_UNTIL_DEADLINE_MS,
            Self::Actionability(error) => error.retry_timeout_ms,
            _ => 0,
        })
    }

    fn take_stale_report(&mut self) -> Option<Box<StaleElementReport>> {
        match self {
            Self::Actionability(error) => error.stale_report.take(),
            Self::StaleObservation { report, .. } => report.take(),
            _ => None,
        }
    }
}

impl From<BrowserError> for ErrorReport {
    fn from(error: BrowserError) -> Self {
        error.code().with_reason(error.to_string())
    }
}

/// A failure to resolve an input's target or to dispatch the input.
#[derive(Clone, Debug)]
pub struct InputError {
    pub error: ErrorReport,
    pub stale: Option<Box<StaleElementReport>>,
    /// Part of the input reached the page before the failure.
    pub input_dispatched: bool,
}

impl From<ErrorReport> for InputError {
    fn from(error: ErrorReport) -> Self {
        Self {
            error,
            stale: None,
            input_dispatched: false,
        }
    }
}

impl From<BrowserError> for InputError {
    fn from(mut error: BrowserError) -> Self {
        Self {
            stale: error.take_stale_report(),
            error: error.into(),
            input_dispatched: false,
        }
    }
}

/// `net_error` is Chromium's error name without its `net::` prefix.
fn get_navigation_advice(net_error: &str) -> &'static str {
    match net_error {
        _ if net_error.starts_with("ERR_CERT_") => {
            "Its certificate is not trusted, and certificate errors are never ignored. Check the address and the system's clock, or add the site's authority to the browser's trust store, which on Linux is the user's NSS database and elsewhere the system's."
        }
        _ if net_error.contains("SSL_CLIENT_AUTH") => {
            "The site requires a client certificate, and Holdpoint does not choose one."
        }
        _ if net_error.starts_with("ERR_SSL_") => {
            "No secure connection could be made. Check whether the site speaks https on this port."
        }
        "ERR_ABORTED" => {
            "The navigation was refused or replaced by another, or the server sent no page. The tab is where it was."
        }
        "ERR_CACHE_MISS" => {
            "It is the result of a form, which would have to be sent again. Open a known address instead."
        }
        "ERR_TOO_MANY_REDIRECTS" => "It redirects in a loop. Try a fresh session.",
        "ERR_UNSAFE_PORT" => "Browsers do not connect to this port. Serve the site on another.",
        "ERR_INVALID_AUTH_CREDENTIALS" => {
            "It asks for an HTTP user name and password. The operator can store them for this site as a secret whose name starts with `http-auth`. Then open a new session."
        }
        "ERR_BLOCKED_BY_ADMINISTRATOR" => {
            "The browser policy URLBlocklist or URLAllowlist forbids it."
        }
        _ => "Check the address and that the site is up, then try again.",
    }
}
