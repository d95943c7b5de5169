//! A step's state, with the writes and observations that belong to it.

use super::{
    protocol::{StepAction, StepIntent, StepSignal},
    resolution::{Conclusion, Resolution, StepEvidence, StepObservations},
    state::{FinishedStep, StepState, Transition},
};
use crate::{
    approval::{Approval, LinkApproval},
    request::{RequestList, RequestTable, WriteRole, has_indefinite_response},
};
use holdpoint_gate::Refusal;
use holdpoint_model::{
    Disposition, ErrorReport, Gesture, Millis, OutcomeId, OutcomeState, Phase, RawRequest,
    RequestId, RequestType, StepId, TabId, Write, WriteRecord,
};

/// How long an approval whose input sent nothing covers a confirmation or a late request.
const APPROVAL_CARRYOVER_MS: Millis = 60_000;
/// For this long after its step finished, a write is still attributed to a click.
pub(crate) const CLICK_TAIL_MS: Millis = 5_000;
/// The same for any other action, such as debounced typing.
pub(crate) const NON_CLICK_TAIL_MS: Millis = 1_500;
/// Past this many writes, one with no side effect is journalled but not listed in its step.
const MAX_LISTED_WRITES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StepRisk {
    Harmless,
    /// The control is recognised as irreversible, or the agent marked the step so.
    Irreversible,
    /// It is irreversible and has no approval, since a mandate or an order's approval may cover its request.
    Deferred,
    /// It confirms the previous step, and inherited that step's approval.
    Confirmation,
}

#[derive(Clone, Copy)]
pub(crate) enum ApprovalUse {
    /// Dispatching the step's own input.
    Input,
    /// Sending a request that follows the input.
    Request,
    /// Carrying over to the next input.
    Confirmation,
}

/// What a step leaves behind when it finishes.
pub(crate) struct StepReport {
    pub conclusion: Conclusion,
    pub outcome: Option<OutcomeId>,
    pub writes: Vec<WriteRecord>,
    /// The reversible writes of a step that is unknown but has no outcome.
    pub unacknowledged_writes: Option<RequestList>,
}

pub(crate) struct StepExecution {
    intent: StepIntent,
    risk: StepRisk,
    state: StepState,
    /// The step's outcome, until the step finishes.
    outcome: Option<OutcomeId>,
    writes: RequestList,
    /// The first write that may have a side effect. It outlives `writes`.
    first_write_id: Option<RequestId>,
    observations: StepObservations,
    link_approval: Option<LinkApproval>,
    /// Cleared when a mandate covers a request of the step, and when the step is stopped.
    may_use_mandate: bool,
    /// The input is on a provider's page, which restates an order that the operator approved.
    may_pay_order: bool,
    /// If that page is a popup, the tab of the order. Its requests belong to the step too.
    opener: Option<TabId>,
    /// For a deferred step: the gate has held one of its requests by itself.
    is_submit_identified: bool,
    /// The step could finish, but waits until this request and those before it are classified.
    awaited_request: Option<RequestId>,
}

impl StepExecution {
    pub fn new(intent: StepIntent, risk: StepRisk, state: StepState) -> Self {
        Self {
            intent,
            risk,
            state,
            outcome: None,
            writes: RequestList::default(),
            first_write_id: None,
            observations: StepObservations::default(),
            link_approval: None,
            may_use_mandate: matches!(risk, StepRisk::Harmless | StepRisk::Deferred),
            may_pay_order: false,
            opener: None,
            is_submit_identified: false,
            awaited_request: None,
        }
    }

    pub fn intent(&self) -> &StepIntent {
        &self.intent
    }

    pub fn risk(&self) -> StepRisk {
        self.risk
    }

    pub fn state(&self) -> &StepState {
        &self.state
    }

    pub fn outcome(&self) -> Option<&OutcomeId> {
        self.outcome.as_ref()
    }

    pub fn refusal(&self) -> Option<&ErrorReport> {
        self.observations.refusal.as_ref()
    }

    pub fn error(&self) -> Option<&ErrorReport> {
        self.observations.error.as_ref()
    }

    pub fn is_expectation_met(&self) -> bool {
        self.observations.is_expectation_met
    }

    pub fn is_page_replaced(&self) -> bool {
        self.observations.is_page_replaced
    }

    pub fn is_running(&self) -> bool {
        self.state.as_finished().is_none()
    }

    pub fn has_id(&self, id: Option<&StepId>) -> bool {
        id == Some(&self.intent.step)
    }

    /// Whether the step is running, or finished less than `duration_ms` ago.
    pub fn was_running_within(&self, duration_ms: Millis, now: Millis) -> bool {
        let finished = self.state.as_finished();
        finished.is_none_or(|finished| now < finished.finished_at + duration_ms)
    }

    /// Ignores a `transition` that is not valid in the current state.
    pub fn apply_transition(&mut self, transition: Transition) {
        if !self.state.apply_transition(transition) {
            tracing::debug!(step = ?self.intent.step, "transition does not apply to the step's state");
        }
    }

    pub fn set_outcome(&mut self, outcome: OutcomeId) {
        self.outcome = Some(outcome);
    }

    /// The one test of whether the step's approval can be used.
    pub fn find_usable_approval(&self, purpose: ApprovalUse, now: Millis) -> Option<&Approval> {
        let approval = self.state.approval()?;
        let is_carried_over =
            !self.is_page_replaced() && self.was_running_within(APPROVAL_CARRYOVER_MS, now);
        let is_usable = match (&self.state, purpose) {
            (StepState::Approved(_), ApprovalUse::Input) => self.refusal().is_none(),
            (StepState::Dispatched { .. }, ApprovalUse::Request) => true,
            // After a failure the agent may repeat the input, so a late request needs a new card.
            (StepState::Finished(finished), ApprovalUse::Request) => {
                is_carried_over && finished.has_succeeded
            }
            (StepState::Finished(_), ApprovalUse::Confirmation) => {
                is_carried_over && !approval.is_inherited()
            }
            _ => false,
        };
        is_usable.then_some(approval)
    }

    /// Removes the approval, and returns it if it is usable for `purpose`. An attempt to use an
    /// approval consumes it either way.
    pub fn consume_approval(&mut self, purpose: ApprovalUse, now: Millis) -> Option<Approval> {
        let is_usable = self.find_usable_approval(purpose, now).is_some();
        let approval = self.state.take_approval()?;
        is_usable.then_some(approval)
    }

    pub fn revoke_approval(&mut self) -> Option<Approval> {
        self.state.take_approval()
    }

    /// Until when the approval of this finished step covers a late request.
    pub fn get_late_request_deadline(&self, now: Millis) -> Option<Millis> {
        self.find_usable_approval(ApprovalUse::Request, now)?;
        Some(self.state.as_finished()?.finished_at + APPROVAL_CARRYOVER_MS)
    }

    /// A confirmation keeps no link approval, since an approval carries over only once.
    pub fn keep_link_approval(&mut self, link_approval: LinkApproval) {
        if self.risk != StepRisk::Confirmation {
            self.link_approval = Some(link_approval);
        }
    }

    pub fn may_use_mandate(&self) -> bool {
        self.may_use_mandate
    }

    pub fn forbid_mandate_use(&mut self) {
        self.may_use_mandate = false;
    }

    pub fn allow_order_payment(&mut self, opener: Option<TabId>) {
        self.may_pay_order = true;
        self.opener = opener;
    }

    pub fn may_pay_order(&self) -> bool {
        self.may_pay_order
    }

    pub fn opener(&self) -> Option<&TabId> {
        self.opener.as_ref()
    }

    /// Whether the input has no approval, and none of its requests is known to be the submit.
    pub fn awaits_deferred_submit(&self) -> bool {
        self.risk == StepRisk::Deferred && self.outcome.is_none() && !self.is_submit_identified
    }

    pub fn mark_submit_identified(&mut self) {
        self.is_submit_identified = true;
    }

    pub fn revoke_link_approval(&mut self) {
        self.link_approval = None;
    }

    /// Removes the link approval, and returns it if `next` confirms the link.
    pub fn consume_link_approval(
        &mut self,
        next: &StepIntent,
        now: Millis,
    ) -> Option<LinkApproval> {
        let link_approval = self.link_approval.take()?;
        let clicked = self.intent.action.input_context().map(AsRef::as_ref);
        let is_usable = self.state.as_finished()?.has_succeeded
            && self.was_running_within(APPROVAL_CARRYOVER_MS, now)
            && self.intent.tab == next.tab
            && link_approval.is_confirmed_by(clicked, next.action.input_context()?);
        is_usable.then_some(link_approval)
    }

    pub fn record_signal(&mut self, signal: StepSignal) {
        let observations = &mut self.observations;
        match signal {
            StepSignal::Poll | StepSignal::Rechecked(_) => {}
            StepSignal::ExpectationMet => observations.is_expectation_met = true,
            StepSignal::Rejected => observations.is_rejection_shown = true,
            StepSignal::PageIdle => observations.is_page_idle = true,
            StepSignal::TimedOut => observations.is_timed_out = true,
            StepSignal::Failed(error) => observations.error = Some(error),
            StepSignal::ConfirmationOpened(error) => {
                observations.error = Some(error);
                observations.is_confirmation_open = true;
            }
            StepSignal::Undelivered(error) => {
                observations.error = Some(error);
                observations.sent_request_count = 0;
            }
        }
    }

    pub fn set_site_refusal(&mut self, refusal: Option<Refusal>, is_shown_by_page: bool) {
        self.observations.site_refusal = refusal;
        self.observations.is_declined_by_page = is_shown_by_page;
    }

    /// Whether a request with no card was sent since the step's approved input.
    pub fn has_sent_request(&self) -> bool {
        self.observations.sent_request_count > 0
    }

    pub fn clear_timeout(&mut self) {
        self.observations.is_timed_out = false;
    }

    pub fn mark_page_replaced(&mut self) {
        self.observations.is_page_replaced = true;
    }

    pub fn count_sent_request(&mut self) {
        self.observations.sent_request_count += 1;
    }

    pub fn record_possible_submission_response(&mut self, now: Millis) {
        self.observations.possible_submission_answered_at = now;
    }

    /// Only the first refusal is kept.
    pub fn record_refusal(&mut self, error: &ErrorReport) {
        self.observations
            .refusal
            .get_or_insert_with(|| error.clone());
    }

    /// Aborting a second copy of a write takes nothing away from the first, so it is no refusal.
    pub fn record_aborted_write(
        &mut self,
        write: &Write,
        error: &ErrorReport,
        requests: &RequestTable,
    ) {
        let is_copy = |(other, _): (&WriteRecord, WriteRole)| {
            other.write.id != write.id
                && other.write.digest == write.digest
                && other.disposition != Disposition::NotSent
        };
        if self.refusal().is_none() && !requests.list_writes(&self.writes).any(is_copy) {
            self.record_refusal(error);
        }
    }

    pub fn add_write(&mut self, id: RequestId, role: WriteRole, requests: &mut RequestTable) {
        if role != WriteRole::NoSideEffect {
            self.first_write_id.get_or_insert(id);
        }
        if role != WriteRole::NoSideEffect || self.writes.len() < MAX_LISTED_WRITES {
            requests.add_to_list(&mut self.writes, id);
        }
    }

    pub fn first_write_id(&self) -> Option<RequestId> {
        self.first_write_id
    }

    pub fn awaited_request(&self) -> Option<RequestId> {
        self.awaited_request
    }

    pub fn replace_awaited_request(&mut self, id: Option<RequestId>) -> Option<RequestId> {
        std::mem::replace(&mut self.awaited_request, id)
    }

    pub fn has_submitted(&self, requests: &RequestTable) -> bool {
        match self.state.as_finished() {
            Some(finished) => finished.has_submitted,
            None => requests.list_writes(&self.writes).any(|(record, role)| {
                role == WriteRole::Submission && record.disposition.was_sent()
            }),
        }
    }

    /// Whether a write of the running step is its submit or may be.
    pub fn has_submission_candidate(&self, requests: &RequestTable) -> bool {
        let mut roles = requests.list_writes(&self.writes).map(|(_, role)| role);
        roles.any(|role| matches!(role, WriteRole::PossibleSubmission | WriteRole::Submission))
    }

    /// Whether `write` retries a request that may have been the submit and got an indefinite
    /// response.
    pub fn is_retried_by(&self, write: &Write, requests: &RequestTable) -> bool {
        requests.list_writes(&self.writes).any(|(record, role)| {
            role == WriteRole::PossibleSubmission
                && record.write.digest == write.digest
                && has_indefinite_response(record)
        })
    }

    /// Whether `raw`, paused at `now`, is attributed to this step rather than to the page.
    pub fn is_cause_of(&self, raw: &RawRequest, requests: &RequestTable, now: Millis) -> bool {
        let tail_ms = match &self.intent.action {
            StepAction::Navigate if raw.request_type != RequestType::Navigation => return false,
            // The control has sent its submit, so a later GET is classified by itself.
            _ if raw.method == "GET" && self.has_submitted(requests) => return false,
            StepAction::Input(context) if context.control.gesture == Gesture::Activate => {
                CLICK_TAIL_MS
            }
            _ => NON_CLICK_TAIL_MS,
        };
        !self.is_page_replaced() && self.was_running_within(tail_ms, now)
    }

    fn collect_evidence<'a>(&'a self, requests: &'a RequestTable) -> StepEvidence<'a> {
        StepEvidence {
            expectation: self.intent.expectation.as_ref(),
            observations: &self.observations,
            writes: requests.list_writes(&self.writes).collect(),
            is_irreversible: self.outcome.is_some() || self.risk == StepRisk::Deferred,
            has_approval: self.state.approval().is_some(),
        }
    }

    pub fn resolve(&self, requests: &RequestTable, now: Millis) -> Resolution {
        match self.state.dispatched_at() {
            Some(dispatched_at) => self.collect_evidence(requests).resolve(dispatched_at, now),
            None => Resolution::Wait(None),
        }
    }

    pub fn finish(
        &mut self,
        result: Result<Phase, ErrorReport>,
        requests: &mut RequestTable,
        now: Millis,
    ) -> StepReport {
        let evidence = self.collect_evidence(requests);
        let conclusion = evidence.conclude(result);
        let writes = evidence
            .writes
            .iter()
            .map(|(record, _)| (*record).clone())
            .collect();
        let edits = evidence.list_sent(WriteRole::Reversible);
        let edit_ids: Vec<_> = edits.iter().map(|record| record.write.id).collect();
        let mut unacknowledged_writes = None;
        if self.outcome.is_none() && conclusion.outcome_state == OutcomeState::Unknown {
            let list = unacknowledged_writes.insert(RequestList::default());
            for id in edit_ids {
                requests.add_to_list(list, id);
            }
        }
        let mut finished = FinishedStep {
            dispatched_at: self.state.dispatched_at(),
            finished_at: now,
            has_succeeded: conclusion.result.is_ok(),
            has_submitted: self.has_submitted(requests),
            unused_approval: None,
        };
        if conclusion.keeps_approval {
            finished.unused_approval = self.state.take_approval();
        }
        self.state = StepState::Finished(finished);
        self.release_writes(requests);
        StepReport {
            conclusion,
            outcome: self.outcome.take(),
            writes,
            unacknowledged_writes,
        }
    }

    pub fn release_writes(&mut self, requests: &mut RequestTable) {
        requests.release_list(std::mem::take(&mut self.writes));
    }
}

#[cfg(test)]
mod tests;
