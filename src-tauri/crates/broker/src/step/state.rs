//! The states of a step. A state holds the step's approval only if it can be valid there.

use crate::approval::Approval;
use holdpoint_model::Millis;

pub(crate) enum StepState {
    AwaitingApproval,
    /// The page must be read again before the approval is used.
    Approved(Approval),
    /// Another submit is in flight on one of the step's origins.
    Queued(Approval),
    /// The outcome is being stored.
    Committing(Approval),
    /// The input may be dispatched. A harmless step starts here, with no approval.
    Ready(Option<Approval>),
    /// The approval was voided or revoked before the dispatch, so the step can only fail.
    Voided,
    Dispatched {
        dispatched_at: Millis,
        /// `None` once a request has used it.
        approval: Option<Approval>,
    },
    Finished(FinishedStep),
}

pub(crate) struct FinishedStep {
    /// `None` if the input was never dispatched.
    pub dispatched_at: Option<Millis>,
    pub finished_at: Millis,
    pub has_succeeded: bool,
    pub has_submitted: bool,
    /// Kept for a confirmation or a late request, if the input sent nothing.
    pub unused_approval: Option<Approval>,
}

impl StepState {
    pub fn dispatched_at(&self) -> Option<Millis> {
        match self {
            Self::Dispatched { dispatched_at, .. } => Some(*dispatched_at),
            Self::Finished(finished) => finished.dispatched_at,
            _ => None,
        }
    }

    pub fn as_finished(&self) -> Option<&FinishedStep> {
        match self {
            Self::Finished(finished) => Some(finished),
            _ => None,
        }
    }

    /// The approval, whether or not it is usable.
    pub fn approval(&self) -> Option<&Approval> {
        match self {
            Self::AwaitingApproval | Self::Voided => None,
            Self::Approved(approval) | Self::Queued(approval) | Self::Committing(approval) => {
                Some(approval)
            }
            Self::Ready(approval) | Self::Dispatched { approval, .. } => approval.as_ref(),
            Self::Finished(finished) => finished.unused_approval.as_ref(),
        }
    }

    /// Removes the approval. Before the dispatch, that makes the state `Voided`.
    pub fn take_approval(&mut self) -> Option<Approval> {
        match self {
            Self::Dispatched { approval, .. } => return approval.take(),
            Self::Finished(finished) => return finished.unused_approval.take(),
            _ => {}
        }
        match std::mem::replace(self, Self::Voided) {
            Self::Approved(approval)
            | Self::Queued(approval)
            | Self::Committing(approval)
            | Self::Ready(Some(approval)) => Some(approval),
            unapproved => {
                *self = unapproved;
                None
            }
        }
    }

    /// Applies `transition` if it is valid in this state, and returns whether it was.
    pub fn apply_transition(&mut self, transition: Transition) -> bool {
        let next = match (std::mem::replace(self, Self::Voided), transition) {
            (Self::AwaitingApproval, Transition::Approve(approval)) => Self::Approved(*approval),
            (Self::Approved(approval), Transition::Enqueue) => Self::Queued(approval),
            (Self::Queued(approval), Transition::Dequeue) => Self::Approved(approval),
            (Self::Approved(approval), Transition::BeginCommit) => Self::Committing(approval),
            (Self::Committing(approval), Transition::FinishCommit) => Self::Ready(Some(approval)),
            (Self::Ready(approval), Transition::Dispatch(dispatched_at)) => Self::Dispatched {
                dispatched_at,
                approval,
            },
            (unchanged, _) => {
                *self = unchanged;
                return false;
            }
        };
        *self = next;
        true
    }
}

pub(crate) enum Transition {
    Approve(Box<Approval>),
    Enqueue,
    Dequeue,
    BeginCommit,
    FinishCommit,
    Dispatch(Millis),
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::build_approval;

    #[test]
    fn approved_step_is_dispatched_only_after_its_commit() {
        let mut state = StepState::Approved(build_approval());
        assert!(!state.apply_transition(Transition::Dispatch(0)));
        assert!(state.apply_transition(Transition::BeginCommit));
        assert!(!state.apply_transition(Transition::Dispatch(0)));
        assert!(state.apply_transition(Transition::FinishCommit));
        assert!(state.apply_transition(Transition::Dispatch(0)));
    }

    #[test]
    fn step_is_dispatched_once() {
        let mut state = StepState::Ready(None);
        assert!(state.apply_transition(Transition::Dispatch(0)));
        assert!(!state.apply_transition(Transition::Dispatch(1)));
    }

    #[test]
    fn step_that_lost_its_approval_cannot_be_dispatched() {
        let mut state = StepState::Ready(Some(build_approval()));
        assert!(state.take_approval().is_some());
        assert!(!state.apply_transition(Transition::Dispatch(0)));
    }
}
