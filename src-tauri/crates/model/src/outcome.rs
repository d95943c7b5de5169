//! The state of a submit that may have been sent, from its dispatch to its result.

use crate::{
    ApprovalDetails, ApprovalRequestId, Expectation, Millis, Origin, OutcomeId, ScreenshotId,
    SessionId, Signature, StepId, TabId, WriteRecord,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// The record of a submit. It is stored before any request is sent, so that a crash cannot lose it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub id: OutcomeId,
    pub session: SessionId,
    /// The session's profile, with which the operator can open the site after the session has closed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    pub tab: TabId,
    pub step: Option<StepId>,
    #[serde(rename = "cards")]
    pub approval_requests: Vec<ApprovalRequestId>,
    /// The origins of the page and the requests. While the outcome is open, no other gated write is sent to them.
    #[serde(rename = "sites")]
    pub origins: Vec<Origin>,
    #[serde(rename = "facts")]
    pub details: ApprovalDetails,
    pub expectation: Option<Expectation>,
    /// `expectation` as a sentence.
    pub expected: Option<String>,
    pub requests: Vec<WriteRecord>,
    /// Digests of the control and the requests, which identify a repeat.
    #[serde(rename = "identities")]
    pub digests: Vec<String>,
    #[serde(rename = "picture")]
    pub screenshot: Option<ScreenshotId>,
    pub dispatched_at: Millis,
    pub state: OutcomeState,
    /// The reason for `state`, or the operator's note.
    pub reason: String,
    pub ended_at: Option<Millis>,
    /// The original tab is open and monitored, so verification can still succeed.
    pub watched: bool,
    /// The challenge that the page shows: a one-time code, a push approval or 3-D Secure.
    pub challenge: Option<String>,
    /// Who stated the result of a settled outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled_by: Option<Signature>,
    /// The words with which the server or the page probably refused the submit.
    #[serde(default)]
    pub refusal: Option<String>,
    /// What the agent says that it found. It is not evidence.
    #[serde(default)]
    pub agent_note: Option<String>,
    /// Verification can still succeed. If not, only the operator can settle the outcome.
    #[serde(default)]
    pub verifiable: bool,
    /// The first outcome of the same purchase, if this submit is a later stage of it that had a card of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purchase: Option<OutcomeId>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type,
)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeState {
    /// Its step is still waiting for the result.
    #[default]
    InFlight,
    /// The result is not known, and the outcome is in the operator's queue.
    Unknown,
    Verified,
    /// The server responded, and the step has no expectation to verify.
    Sent,
    /// The server refused the submit.
    Rejected,
    NothingSent,
    /// The operator stated that the submit took effect.
    SettledHappened,
    SettledDidNotHappen,
}

impl OutcomeState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::InFlight | Self::Unknown)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Settlement")]
pub struct ManualResolution {
    pub result: Settled,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum Settled {
    Happened,
    DidNotHappen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// `completed` or `outcome_unknown`, or `failed` once the operator has said that it did not happen.
    pub status: crate::Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<VerifyMethod>,
    /// What the operator stated, if they settled the outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled: Option<Settled>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum VerifyMethod {
    OriginalExpectationWithoutReclick,
}
