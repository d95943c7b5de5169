//! What a session's last submit or dialog leaves open for the requests and inputs that follow.

use crate::submission::Submission;
use holdpoint_gate::{Request, Transaction};
use holdpoint_model::{Millis, OutcomeId, SessionId, TabId};
use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

/// An approved input that may only have opened a dialog.
pub(crate) struct DialogOpening {
    pub tab: TabId,
    pub control_key: String,
    /// The shapes of the calls that it sent, which opened a wizard.
    pub call_shapes: Vec<String>,
}

/// An input whose control is known only to open a dialog.
pub(crate) struct KnownOpening {
    pub control_key: String,
    /// The shapes of the calls that it may still send, in order.
    pub remaining_shapes: VecDeque<String>,
}

/// The stages of one purchase, over all its outcomes so far.
pub(crate) struct Purchase {
    pub first_outcome: OutcomeId,
    pub last_outcome: OutcomeId,
    /// Of `last_outcome`.
    pub dispatched_at: Millis,
    pub transaction: Transaction,
}

#[derive(Default)]
pub(crate) struct FollowUp {
    /// The last submit that ended, until the next input that is not on its provider's page. If it
    /// was sent and not verified, a later stage reopens it.
    pub ended_submission: Option<Submission>,
    /// Whether an input on a provider's page may pay `ended_submission`. A mandate's limits do not
    /// extend to that, and a card that is refused afterwards ends it.
    pub may_pay_order: bool,
    /// Oldest first. They outlast `ended_submission`.
    pub purchases: VecDeque<Purchase>,
    pub dialog_opening: Option<DialogOpening>,
    pub known_opening: Option<KnownOpening>,
    /// The last call that opened or ran a wizard, until that wizard is discarded.
    pub wizard_call: Option<Arc<Request>>,
}

#[derive(Default)]
pub(crate) struct FollowUpTable(HashMap<SessionId, FollowUp>);

impl FollowUpTable {
    pub fn get(&self, session: &SessionId) -> Option<&FollowUp> {
        self.0.get(session)
    }

    pub fn get_or_insert(&mut self, session: &SessionId) -> &mut FollowUp {
        self.0.entry(session.clone()).or_default()
    }

    pub fn get_ended_submission_mut(&mut self, session: &SessionId) -> Option<&mut Submission> {
        self.0.get_mut(session)?.ended_submission.as_mut()
    }

    pub fn take_ended_submission(&mut self, session: &SessionId) -> Option<Submission> {
        self.0.get_mut(session)?.ended_submission.take()
    }

    pub fn forbid_order_payment(&mut self, session: &SessionId) {
        if let Some(follow_up) = self.0.get_mut(session) {
            follow_up.may_pay_order = false;
        }
    }

    pub fn remove(&mut self, session: &SessionId) {
        self.0.remove(session);
    }
}
