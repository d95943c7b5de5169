//! Errors as the API reports them. Programs match on the code; people and models read the reason.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "Code")]
pub enum ErrorCode {
    InvalidPlan,
    InvalidRequest,
    /// The API token is missing or wrong.
    Unauthorized,
    /// The API cannot be served or reached. Nothing was sent to it.
    Unreachable,
    /// No such session, run, card, outcome, rule or screenshot.
    UnknownId,
    LimitReached,
    /// The session is already running a plan.
    SessionBusy,
    NotFound,
    /// `find` reached its scroll limit, and more content may load.
    SearchBoundReached,
    AmbiguousTarget,
    ElementObscured,
    /// The element is disabled, read-only, or of the wrong type for the step.
    ElementUnusable,
    StaleElement,
    UnexpectedNavigation,
    StalePage,
    ValueRejected,
    DialogOpen,
    NavigationFailed,
    ScriptFailed,
    /// The operator's policy forbids the action.
    NotAllowed,
    ExpectationRequired,
    ExpectationAlreadyTrue,
    ExpectationNotMet,
    ApprovalDenied,
    ApprovalExpired,
    ApprovalStale,
    /// The page aborted a held write, so it was not sent.
    WriteWithdrawn,
    /// The server responded, and the step's `rejected` expectation is met.
    Rejected,
    OutcomeUnknown,
    OutcomePending,
    CheckFailed,
    #[serde(rename = "WAKE_UP")]
    PlanInterrupt,
    Stopped,
    BrowserFailed,
    JournalFailed,
}

impl std::fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type, thiserror::Error)]
#[error("{reason}")]
#[schemars(rename = "Fault")]
pub struct ErrorReport {
    pub code: ErrorCode,
    pub reason: String,
}

impl ErrorCode {
    pub fn with_reason(self, reason: impl Into<String>) -> ErrorReport {
        ErrorReport {
            code: self,
            reason: reason.into(),
        }
    }
}
