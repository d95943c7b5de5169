//! A step from its intent to the dispatch of its input.

use super::Broker;
use crate::{
    approval::{Approval, ApprovalSubject, QueuedApproval, build_void_record},
    classification::{ClassifiedControl, ClassifiedIntent},
    drafts::draft_input_subject,
    effect::PendingCommit,
    error::BrokerError,
    history::HistoryKey,
    readiness::Readiness,
    step::{ApprovalUse, StepAction, StepExecution, StepIntent, StepRisk, StepState, Transition},
};
use holdpoint_gate as gate;
use holdpoint_model::{
    ApprovalRecord, ApprovalRequest, Change, Entry, ErrorReport, Millis, Origin, OutcomeId,
    SessionId, TabId,
};

const ABORTS_HELD_REQUESTS_REASON: &str =
    "This page gives up on a held request too soon, so the control stops before the click.";

impl Broker {
    /// Fails if `tab` takes no input, script or navigation at all.
    pub fn check_tab_accepts_input(&self, tab: &TabId) -> Result<(), ErrorReport> {
        Ok(self.submissions.check_tab_not_blocked(tab)?)
    }

    /// Until when the session's last step may still send what was approved for it.
    pub fn get_late_write_deadline(&self, id: &SessionId) -> Option<Millis> {
        self.sessions
            .find_step(id)?
            .get_late_request_deadline(self.now)
    }

    /// While another tab's step waits for a card, the requests of `tab` are classified as caused by
    /// `action`. They use no approval.
    pub fn set_side_action(&mut self, id: &SessionId, tab: &TabId, action: Option<StepAction>) {
        if let Ok(session) = self.sessions.get_mut(id) {
            session.tabs_mut().set_side_action(tab, action);
        }
    }

    /// After `Ok`, call [`Broker::advance_step`] until the step has ended.
    pub fn begin_step(
        &mut self,
        id: &SessionId,
        classified: ClassifiedIntent,
    ) -> Result<(), ErrorReport> {
        let ClassifiedIntent {
            intent,
            mut control,
            opener,
        } = classified;
        let opener_key = control
            .as_mut()
            .filter(|control| self.is_dialog_opener(&intent, control))
            .map(|control| {
                control.classification = None;
                control.key.clone()
            });
        let stop_reason = self.find_stop_reason(&intent, control);
        let origins = self.sessions.get(id)?.collect_step_origins(&intent);
        self.check_step_can_begin(id, &intent, &origins, stop_reason.as_deref())?;
        self.reset_follow_up(id, &intent, opener_key);
        let previous_step = self.sessions.get_mut(id)?.take_step();
        let inherited = previous_step.and_then(|mut previous_step| {
            previous_step.release_writes(&mut self.requests);
            self.inherit_approval(previous_step, &intent)
        });
        let is_test_origin = origins
            .iter()
            .all(|origin| self.policy.test_origins.contains(origin));
        let may_pay_order = self.may_pay_order(id, &intent, opener.as_ref());
        let (risk, state) = match (inherited, stop_reason) {
            (Some(approval), _) => (StepRisk::Confirmation, StepState::Approved(approval)),
            (None, Some(_)) if is_test_origin => (StepRisk::Irreversible, StepState::Ready(None)),
            (None, Some(_)) if may_pay_order || self.can_defer_approval(id, &intent, &origins) => {
                (StepRisk::Deferred, StepState::Ready(None))
            }
            (None, Some(reason)) => {
                let subject = draft_input_subject(id, self.sessions.get(id)?, &intent, reason);
                self.open_approval_request(subject, self.now)?;
                (StepRisk::Irreversible, StepState::AwaitingApproval)
            }
            (None, None) => (StepRisk::Harmless, StepState::Ready(None)),
        };
        tracing::debug!(session = %id, step = ?intent.step, "step began");
        let mut step = StepExecution::new(intent, risk, state);
        if may_pay_order {
            step.allow_order_payment(opener);
        }
        self.sessions.get_mut(id)?.set_step(step);
        Ok(())
    }

    /// Why `intent` needs an approval before its input, if it does.
    fn find_stop_reason(
        &self,
        intent: &StepIntent,
        control: Option<ClassifiedControl>,
    ) -> Option<String> {
        if let Some(control) = control {
            if let Some(classification) = control.classification {
                return Some(classification.reason);
            }
            let control_key = &control.key;
            if self
                .history
                .contains(HistoryKey::AbortsHeldRequests { control_key })
            {
                return Some(ABORTS_HELD_REQUESTS_REASON.to_owned());
            }
        }
        intent
            .irreversible
            .then(|| "The agent marked this step as irreversible.".to_owned())
    }

    fn check_step_can_begin(
        &self,
        id: &SessionId,
        intent: &StepIntent,
        origins: &[Origin],
        stop_reason: Option<&str>,
    ) -> Result<(), BrokerError> {
        let input_context = intent.action.input_context();
        self.check_tab_accepts_intent(intent)?;
        if let Some(context) = input_context
            && self.unacknowledged.find_in_tab(&intent.tab).is_some()
        {
            let digest = gate::compute_submit_key(context);
            self.unacknowledged
                .check_not_repeated(&intent.tab, &digest)?;
        }
        // A script in any tab of the origin could forge the confirmation of a pending outcome.
        if stop_reason.is_some() || matches!(intent.action, StepAction::Script(_)) {
            self.submissions.check_none_unknown(origins, None)?;
        }
        if let Some(expectation) = &intent.already_true {
            return Err(BrokerError::ExpectationAlreadyTrue(Box::new(
                expectation.clone(),
            )));
        }
        let Some(stop_reason) = stop_reason else {
            return Ok(());
        };
        // A CDP client states none, so its submit ends as sent or as unknown.
        if intent.expectation.is_none() && self.sessions.get(id)?.script_client().is_none() {
            let stop_reason = stop_reason.to_owned();
            return Err(BrokerError::ExpectationRequired { stop_reason });
        }
        if input_context.is_some() {
            self.sessions
                .get(id)?
                .tabs()
                .check_page_is_current(&intent.tab, origins)?;
        }
        Ok(())
    }

    /// The approval of `previous`, if `next` confirms the link or the dialog that it opened.
    fn inherit_approval(
        &mut self,
        mut previous: StepExecution,
        next: &StepIntent,
    ) -> Option<Approval> {
        let context = next.action.input_context()?;
        if let Some(link_approval) = previous.consume_link_approval(next, self.now) {
            let id = self.ids.generate_approval_request_id();
            let step = next.step.clone();
            return Some(link_approval.into_confirmation(id, step, context.clone(), self.now));
        }
        if previous.intent().tab != next.tab {
            return None;
        }
        previous
            .consume_approval(ApprovalUse::Confirmation, self.now)?
            .into_confirmation(context)
    }

    /// Compares the approved page with `current`, then queues the input or commits its outcome.
    pub(super) fn recheck_input(
        &mut self,
        id: &SessionId,
        current: &StepAction,
    ) -> Result<(), BrokerError> {
        let session = self.sessions.get(id)?;
        let step = session.step().ok_or(BrokerError::StepStopped)?;
        let Some(approval) = step.find_usable_approval(ApprovalUse::Input, self.now) else {
            // The approval was revoked while the page was read. The step's state reports why.
            tracing::debug!(session = %id, "rechecked step has no usable approval");
            return Ok(());
        };
        let intent = step.intent().clone();
        let record = approval.record().clone();
        let origins = session.collect_step_origins(&intent);
        let input_context = intent.action.input_context();
        if let Some((approved, current)) = input_context.zip(current.input_context()) {
            let changes = gate::find_changes(approved, current, &[], session.redactor());
            if !changes.is_empty() {
                let error = BrokerError::PageChanged(changes.clone()).into();
                self.approval_queue.remove_input(id);
                self.void_step_approval(id, &error, changes.clone());
                return Err(BrokerError::PageChanged(changes));
            }
            session
                .tabs()
                .check_page_is_current(&intent.tab, &origins)?;
        }
        let subject = ApprovalSubject {
            approval_request: ApprovalRequest {
                step: Some(intent.step.clone()),
                ..record.approval_request.clone()
            },
            tab: intent.tab.clone(),
            origins,
            digests: Vec::from_iter(input_context.map(|context| gate::compute_submit_key(context))),
            ..ApprovalSubject::default()
        };
        let queue_index = self.approval_queue.remove_input(id);
        match self
            .as_readiness_view()
            .check_readiness(&subject, queue_index)?
        {
            Readiness::Blocked => {
                let queued = QueuedApproval {
                    subject,
                    record,
                    rule_effect: None,
                };
                self.enqueue_approval(queued, queue_index);
                self.apply_step_transition(id, Transition::Enqueue);
            }
            Readiness::Ready => self.commit_input(id, record, subject),
        }
        Ok(())
    }

    /// Stores the step's outcome durably, before its input is dispatched.
    fn commit_input(&mut self, id: &SessionId, record: ApprovalRecord, subject: ApprovalSubject) {
        let outcome =
            self.open_submission(&subject.approval_request, &subject.tab, subject.origins);
        let mut entries = vec![Entry::ApprovalRecord(Box::new(record))];
        entries.extend(self.build_outcome_entry(&outcome));
        self.effects
            .commit_entries(PendingCommit::Input(id.clone(), outcome), entries);
        self.apply_step_transition(id, Transition::BeginCommit);
    }

    pub(super) fn finish_input_commit(
        &mut self,
        id: &SessionId,
        outcome: &OutcomeId,
        result: Result<(), ErrorReport>,
    ) {
        let step = self.sessions.find_running_step(id);
        let Some(step) = step.filter(|step| step.outcome() == Some(outcome)) else {
            return tracing::debug!(session = %id, %outcome, "step finished before its commit");
        };
        match result {
            Ok(()) => step.apply_transition(Transition::FinishCommit),
            Err(error) => step.record_refusal(&error),
        }
        self.effects.notify_change(id);
    }

    pub(super) fn dispatch_step(&mut self, id: &SessionId, intent: StepIntent) {
        tracing::debug!(session = %id, step = ?intent.step, "step dispatched");
        self.apply_step_transition(id, Transition::Dispatch(self.now));
        if let Some(client) = self.find_script_client(id) {
            client.forget_input(&intent.tab);
        }
        match intent.action {
            StepAction::Input(_) => self.record_dismissal(&intent.tab),
            StepAction::Navigate => self
                .unacknowledged
                .clear_tab(&intent.tab, &mut self.requests),
            StepAction::Script(script) => {
                self.record_origin_change(id, &intent.tab, None);
                if let Ok(session) = self.sessions.get_mut(id) {
                    session.tabs_mut().record_script(&intent.tab, script);
                }
            }
        }
    }

    pub(super) fn apply_step_transition(&mut self, id: &SessionId, transition: Transition) {
        match self.sessions.find_running_step(id) {
            Some(step) => step.apply_transition(transition),
            None => tracing::warn!(session = %id, "transition with no running step"),
        }
    }

    /// Voids the running step's approval, if it has one. The receipt gets `error` and `changes`.
    pub(super) fn void_step_approval(
        &mut self,
        id: &SessionId,
        error: &ErrorReport,
        changes: Vec<Change>,
    ) {
        let step = self.sessions.find_running_step(id);
        if let Some(approval) = step.and_then(StepExecution::revoke_approval) {
            self.effects.append_approval_record(ApprovalRecord {
                changes,
                ..build_void_record(approval.into_record(), error)
            });
        }
    }
}
