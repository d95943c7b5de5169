//! Outcomes: table `outcomes`.

use super::{ApprovalDetails, Expectation, Signature, StepId, WriteRecord};
use crate::records::conversion::{define_enum_records, define_struct_records};
use holdpoint_model::{ApprovalRequestId, Origin, OutcomeId, ScreenshotId, SessionId, TabId};

define_struct_records! {
    struct Confirmation {
        "picture" => screenshot: Option<ScreenshotId>,
        "orderNumber" => order_number: Option<String>,
    }

    struct Outcome {
        "id" => id: OutcomeId,
        "session" => session: SessionId,
        #[serde(skip_serializing_if = "Option::is_none")]
        "profile" => profile: Option<String>,
        "tab" => tab: TabId,
        "step" => step: Option<StepId>,
        "cards" => approval_requests: Vec<ApprovalRequestId>,
        "sites" => origins: Vec<Origin>,
        "facts" => details: ApprovalDetails,
        "expectation" => expectation: Option<Expectation>,
        "expected" => expected: Option<String>,
        "requests" => requests: Vec<WriteRecord>,
        "identities" => digests: Vec<String>,
        "picture" => screenshot: Option<ScreenshotId>,
        "dispatchedAt" => dispatched_at: u64,
        "state" => state: OutcomeState,
        "reason" => reason: String,
        "endedAt" => ended_at: Option<u64>,
        "watched" => watched: bool,
        "challenge" => challenge: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "settledBy" => settled_by: Option<Signature>,
        "refusal" => refusal: Option<String>,
        "agentNote" => agent_note: Option<String>,
        #[serde(default)]
        "verifiable" => verifiable: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        "purchase" => purchase: Option<OutcomeId>,
    }
}

define_enum_records! {
    enum OutcomeState {
        "in_flight" => InFlight,
        "unknown" => Unknown,
        "verified" => Verified,
        "sent" => Sent,
        "rejected" => Rejected,
        "nothing_sent" => NothingSent,
        "settled_happened" => SettledHappened,
        "settled_did_not_happen" => SettledDidNotHappen,
    }
}
