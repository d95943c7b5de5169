//! Opens, stores and concludes the outcomes of submits.

use super::Broker;
use crate::{
    effect::Effect,
    request::{RequestSource, WriteRole},
    submission::{Submission, may_have_happened},
};
use holdpoint_model::{
    ApprovalRequest, Entry, Millis, Origin, Outcome, OutcomeId, OutcomeState, RequestId, TabId,
    WriteRecord,
};

impl Broker {
    /// The open submit that a request from `source` would be a further part of.
    pub(super) fn find_submission_to_join(&self, source: &RequestSource) -> Option<&Submission> {
        let session = self.sessions.get(&source.session).ok()?;
        let undispatched_step = session
            .step()
            .filter(|step| step.state().dispatched_at().is_none());
        let undispatched_outcome = undispatched_step.and_then(|step| step.outcome());
        self.submissions.iter().rfind(|submission| {
            let header = submission.header();
            header.session == source.session
                && session.tabs().is_same_or_popup_of(&source.tab, &header.tab)
                && (source.step.is_none() || header.step == source.step)
                && undispatched_outcome != Some(&header.id)
        })
    }

    /// Opens the outcome of `card`, under its step if that is still running.
    pub(super) fn open_submission(
        &mut self,
        card: &ApprovalRequest,
        tab: &TabId,
        origins: Vec<Origin>,
    ) -> OutcomeId {
        let mut header = self.build_outcome_header(card, tab, origins);
        let id = header.id.clone();
        let submission = match self
            .sessions
            .find_running_step_by_id(&card.session, card.step.as_ref())
        {
            Some(step) => {
                step.set_outcome(id.clone());
                header.tab = step.opener().unwrap_or(&step.intent().tab).clone();
                Submission::from_step(header, step.intent())
            }
            None => Submission::without_step(header, self.compute_response_deadline()),
        };
        self.submissions.insert(submission);
        id
    }

    pub(super) fn open_submission_without_step(
        &mut self,
        card: &ApprovalRequest,
        tab: &TabId,
        origins: Vec<Origin>,
    ) -> OutcomeId {
        let header = self.build_outcome_header(card, tab, origins);
        let id = header.id.clone();
        self.submissions.insert(Submission::without_step(
            header,
            self.compute_response_deadline(),
        ));
        id
    }

    pub(super) fn compute_response_deadline(&self) -> Millis {
        self.now + self.policy.step_timeout_ms
    }

    fn build_outcome_header(
        &mut self,
        card: &ApprovalRequest,
        tab: &TabId,
        origins: Vec<Origin>,
    ) -> Outcome {
        let session = self.sessions.get(&card.session).ok();
        Outcome {
            id: self.ids.generate_outcome_id(),
            session: card.session.clone(),
            profile: session
                .and_then(|session| session.profile())
                .map(str::to_owned),
            tab: tab.clone(),
            step: card.step.clone(),
            approval_requests: vec![card.id.clone()],
            origins,
            details: card.details.clone(),
            screenshot: card.screenshot.clone(),
            dispatched_at: self.now,
            watched: true,
            ..Outcome::default()
        }
    }

    /// A response can arrive after its outcome has ended, so a missing `id` is only logged.
    pub(super) fn update_submission(
        &mut self,
        id: &OutcomeId,
        change: impl FnOnce(&mut Submission),
    ) {
        match self.submissions.get_mut(id) {
            Some(submission) => change(submission),
            None => tracing::debug!(outcome = %id, "update of an outcome that has ended"),
        }
    }

    /// Tells outcome `id` that `record` has changed.
    pub(super) fn record_submission_request(
        &mut self,
        id: &OutcomeId,
        record: &WriteRecord,
        role: WriteRole,
    ) {
        let Some(submission) = self.submissions.get_mut(id) else {
            return tracing::debug!(outcome = %id, "request of an outcome that has ended");
        };
        // The first digest is the control's, if an input caused the submit.
        let first_digest = submission.header().digests.first().cloned();
        submission.add_request(record.write.id, &mut self.requests);
        // The last response to an unknown outcome changes its reason, which only its row stores.
        let is_reason_outdated =
            submission.is_unknown() && !submission.has_outstanding_request(&self.requests);
        if submission.is_large() && !is_reason_outdated {
            self.effects
                .append_entry(submission.build_request_entry(record));
        } else {
            submission.update_reason(&self.requests);
            self.store_outcome(id);
        }
        if role == WriteRole::Submission
            && record.disposition.was_sent()
            && record.response.is_none()
        {
            let digests: Vec<_> = first_digest
                .into_iter()
                .chain([record.write.digest.clone()])
                .collect();
            self.record_sent_digests(&digests, self.now);
        }
    }

    fn record_sent_digests(&mut self, digests: &[String], sent_at: Millis) {
        self.history.record_sent(digests, sent_at);
        self.pending_approvals.mark_repeats(digests, sent_at);
    }

    pub(super) fn build_outcome_entry(&self, id: &OutcomeId) -> Option<Entry> {
        let outcome = self.submissions.get(id)?.build_outcome(&self.requests);
        Some(Entry::Outcome(Box::new(outcome)))
    }

    /// The entries that make requests `ids` durable as part of outcome `id`. A `receipt` that does not
    /// link itself changes the outcome's own fields, so its row is then stored whatever its size.
    pub(super) fn build_commit_entries(
        &self,
        id: &OutcomeId,
        ids: &[RequestId],
        receipt: Vec<Entry>,
    ) -> Vec<Entry> {
        let is_link = |entry: &Entry| matches!(entry, Entry::OutcomeReceipt { .. });
        let is_header_unchanged = receipt.is_empty() || receipt.iter().any(is_link);
        match self.submissions.get(id) {
            Some(submission) if submission.is_large() && is_header_unchanged => {
                let held = ids.iter().filter_map(|id| self.requests.get(*id));
                held.map(|active| submission.build_request_entry(&active.record))
                    .chain(receipt)
                    .collect()
            }
            _ => receipt
                .into_iter()
                .chain(self.build_outcome_entry(id))
                .collect(),
        }
    }

    pub(super) fn store_outcome(&mut self, id: &OutcomeId) {
        let Some(submission) = self.submissions.get(id) else {
            return tracing::warn!(outcome = %id, "outcome to store is not open");
        };
        let outcome = submission.build_outcome(&self.requests);
        self.effects.append_entry(Entry::Outcome(Box::new(outcome)));
        self.effects.notify_change(&submission.header().session);
    }

    /// Makes outcome `id` unknown, or ends it.
    pub(super) fn conclude_submission(
        &mut self,
        id: &OutcomeId,
        state: OutcomeState,
        reason: String,
    ) {
        let Some(submission) = self.submissions.get_mut(id) else {
            return tracing::warn!(outcome = %id, ?state, "outcome to conclude is not open");
        };
        tracing::info!(outcome = %id, ?state, "outcome concluded");
        submission.set_state(state, reason, self.now);
        let input_context = submission.input_context().cloned();
        let repeat_keys = list_repeat_keys(submission.header());
        let Outcome {
            session,
            dispatched_at,
            expectation,
            ..
        } = submission.header().clone();
        if may_have_happened(state) {
            self.record_sent_digests(&repeat_keys, dispatched_at);
        }
        if state == OutcomeState::Verified {
            self.record_verified_expectation(
                &session,
                input_context.as_deref(),
                expectation.as_ref(),
            );
        }
        self.link_purchase(id);
        self.store_outcome(id);
        self.settle_reservation(id);
        if state.is_open() {
            self.effects.push(Effect::MonitorOutcome(id.clone()));
        } else if let Some(ended) = self.submissions.remove(id) {
            self.keep_ended_submission(ended);
        }
    }

    /// Concludes outcome `id` if no step waits for it and its responses or its deadline decide it.
    pub(super) fn conclude_stepless_submission(&mut self, id: &OutcomeId) {
        let Some(submission) = self.submissions.get(id) else {
            return tracing::debug!(outcome = %id, "outcome has already ended");
        };
        let Some((state, reason)) = submission.resolve_without_step(&self.requests, self.now)
        else {
            return;
        };
        let session = submission.header().session.clone();
        match state {
            OutcomeState::Sent => {
                self.add_notice(&session, format!("{reason} That is not verified."))
            }
            OutcomeState::Unknown => {
                self.add_notice(&session, format!("{reason} Its outcome is unknown."))
            }
            OutcomeState::Rejected => self.add_notice(&session, reason.clone()),
            _ => {}
        }
        self.conclude_submission(id, state, reason);
    }

    pub(super) fn expire_submissions(&mut self) {
        let is_overdue = |submission: &Submission| {
            submission
                .response_deadline()
                .is_some_and(|deadline| deadline <= self.now)
        };
        for id in self.submissions.find_ids(is_overdue) {
            self.conclude_stepless_submission(&id);
        }
    }

    /// After a restart, whatever was dispatched and never verified is unknown.
    pub(super) fn recover_outcomes(&mut self, mut outcomes: Vec<Outcome>) {
        outcomes.sort_by_key(|outcome| outcome.dispatched_at);
        for outcome in outcomes {
            if may_have_happened(outcome.state) {
                self.history
                    .record_sent(&list_repeat_keys(&outcome), outcome.dispatched_at);
            }
            if outcome.state.is_open() {
                tracing::warn!(outcome = %outcome.id, "recovered an unknown outcome");
                let submission = Submission::from_recovered(outcome);
                let outcome = submission.build_outcome(&self.requests);
                self.effects.append_entry(Entry::Outcome(Box::new(outcome)));
                self.submissions.insert(submission);
            }
        }
    }
}

/// The keys by which a later card recognises that it repeats `outcome`.
fn list_repeat_keys(outcome: &Outcome) -> Vec<String> {
    let order_key = holdpoint_gate::compute_order_key(&outcome.details);
    outcome.digests.iter().cloned().chain(order_key).collect()
}
