//! What the service and the broker tell each other about a step.

use holdpoint_model::{
    ApprovalRequestId, ErrorReport, Expectation, InputContext, Millis, OutcomeId, Phase, StepId,
    TabId, WriteRecord,
};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum StepAction {
    Input(Arc<InputContext>),
    /// A script of the agent's that has side effects.
    Script(String),
    Navigate,
}

impl StepAction {
    pub(crate) fn input_context(&self) -> Option<&Arc<InputContext>> {
        match self {
            Self::Input(input_context) => Some(input_context),
            Self::Script(_) | Self::Navigate => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct StepIntent {
    pub step: StepId,
    pub tab: TabId,
    pub action: StepAction,
    pub expectation: Option<Expectation>,
    /// The step's expectation or its rejection condition, if that is true before the input.
    pub already_true: Option<Expectation>,
    pub irreversible: bool,
    pub note: Option<String>,
}

/// What the service has observed since its last call to [`crate::Broker::advance_step`].
#[derive(Debug)]
pub enum StepSignal {
    /// Nothing new was observed.
    Poll,
    /// The response to [`StepProgress::Recheck`]: the action with the page as it is now.
    Rechecked(StepAction),
    /// The step failed before anything reached the page.
    Undelivered(ErrorReport),
    /// The step failed after its input reached the page.
    Failed(ErrorReport),
    /// The page opened a confirmation dialog, which the next step answers. The error applies if a
    /// request was sent even so.
    ConfirmationOpened(ErrorReport),
    ExpectationMet,
    Rejected,
    /// The step has no expectation, and the page is idle.
    PageIdle,
    TimedOut,
}

#[derive(Debug)]
pub enum StepProgress {
    /// The step waits for a decision on this card. Its timeout is suspended.
    ApprovalRequest(ApprovalRequestId),
    /// The step is approved and waits for another submit on its origin. Its timeout is suspended.
    Queued,
    /// The operator approved: read the page again.
    Recheck,
    /// Dispatch the input now. Returned at most once for a step.
    Dispatch,
    /// Call again after a change, or at this time.
    Wait(Option<Millis>),
    Ended(StepResult),
}

#[derive(Debug)]
pub struct StepResult {
    /// `Verified`, or `Dispatched` if the step has no expectation.
    pub result: Result<Phase, ErrorReport>,
    pub outcome: Option<OutcomeId>,
    pub writes: Vec<WriteRecord>,
    pub remark: Option<String>,
}
