//! What the service sees of an open outcome.

use holdpoint_model::{Expectation, Millis, OutcomeId, OutcomeState, SessionId, StepId, TabId};

#[derive(Clone, Debug)]
pub struct OutcomeSummary {
    pub id: OutcomeId,
    pub tab: TabId,
    pub step: Option<StepId>,
    pub state: OutcomeState,
    pub dispatched_at: Millis,
}

/// The tab and the expectation to monitor for an unknown outcome.
#[derive(Clone)]
pub struct OutcomeWatch {
    pub session: SessionId,
    pub tab: TabId,
    pub step: Option<StepId>,
    pub expectation: Option<Expectation>,
}
