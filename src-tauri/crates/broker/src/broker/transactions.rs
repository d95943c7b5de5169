//! Lets the later requests of an approved transaction through, and warns of those that are not.

use super::{Broker, redirects::REDIRECT_RULE_ID};
use crate::{
    approval::ApprovalSubject,
    classification::Attribution,
    error::BrokerError,
    request::{ClassifiedRequest, RequestSource},
    submission::Submission,
};
use holdpoint_gate::{self as gate, AdditionalPayment, LogEvidence, Request, StageEvidence};
use holdpoint_model::{Disposition, OutcomeId, RiskClass, SessionId, StepId, WarningKind};

pub(super) struct JoinedStage {
    pub outcome: OutcomeId,
    pub evidence: StageEvidence,
}

impl Broker {
    /// Grows with each later stage of the running step's transaction, and with each response that
    /// another may follow. The step's timeout restarts then. A transaction's stages are limited.
    pub fn count_stage_events(&self, session: &SessionId) -> usize {
        let step = self.sessions.find_step(session);
        step.and_then(|step| self.submissions.get(step.outcome()?))
            .map_or(0, Submission::stage_event_count)
    }

    fn find_ended_submission(&self, source: &RequestSource) -> Option<&Submission> {
        let ended = self
            .follow_ups
            .get(&source.session)?
            .ended_submission
            .as_ref()?;
        (source.step.is_none() || ended.header().step == source.step).then_some(ended)
    }

    /// The submit that a request from `source` follows, whether or not that has ended.
    fn find_preceding_submission(&self, source: &RequestSource) -> Option<&Submission> {
        self.find_submission_to_join(source)
            .or_else(|| self.find_ended_submission(source))
    }

    pub(super) fn find_joined_stage(&self, classified: &ClassifiedRequest) -> Option<JoinedStage> {
        let source = &classified.source;
        let (submission, needs_strong_evidence) = match self.find_submission_to_join(source) {
            Some(submission) => (submission, false),
            // The opener of a wallet's popup captures the payment that was approved there.
            None => {
                let mut open = self.submissions.iter().rev();
                let other_tab = open.find(|submission| {
                    submission.header().session == source.session && source.step.is_none()
                });
                (
                    other_tab.or_else(|| self.find_ended_submission(source))?,
                    true,
                )
            }
        };
        let evidence =
            submission.find_stage_evidence(&classified.request, &self.requests, self.now)?;
        let tabs = self.sessions.get(&source.session).ok()?.tabs();
        let is_sufficient = match evidence {
            StageEvidence::Name => !needs_strong_evidence,
            // After an agent's script, a card shows nothing of the page, and so no selection.
            StageEvidence::SelectedRow => tabs.get_script(&source.tab).is_none(),
            // The card of a held request states that request alone.
            StageEvidence::NamedAction => submission.is_input_approved(),
            _ => true,
        };
        is_sufficient.then(|| JoinedStage {
            outcome: submission.header().id.clone(),
            evidence,
        })
    }

    /// Commits `classified` under the approval of the transaction that it joins.
    pub(super) fn commit_stage(
        &mut self,
        classified: &ClassifiedRequest,
        stage: JoinedStage,
    ) -> Result<(), BrokerError> {
        let JoinedStage { outcome, evidence } = stage;
        let source = &classified.source;
        self.submissions
            .check_none_open(&source.origins, &outcome)?;
        let is_reopened = self.submissions.get(&outcome).is_none();
        if is_reopened && let Some(ended) = self.follow_ups.take_ended_submission(&source.session) {
            self.submissions.insert(ended);
        }
        let response_deadline = self.compute_response_deadline();
        self.update_submission(&outcome, |submission| {
            submission.join_stage(classified.request.clone());
            submission.await_response_until(response_deadline);
        });
        // The commit of a large outcome stores only its new request.
        if is_reopened {
            self.store_outcome(&outcome);
        }
        let reason = evidence.get_reason();
        self.commit_requests(
            &[classified.id],
            &outcome,
            Disposition::Approved,
            reason,
            None,
        );
        Ok(())
    }

    /// Overrides the gate where the submit that `classified` follows says more about it.
    pub(super) fn reclassify_follow_up(
        &mut self,
        classified: &mut ClassifiedRequest,
        attribution: &Attribution,
    ) {
        if classified.deciding_rule == Some(REDIRECT_RULE_ID) {
            return;
        }
        let (rule_id, class, reason) = if let Some(reason) = self.pass_fingerprint(classified) {
            ("broker.stage", RiskClass::NoSideEffect, reason)
        } else if let Some(reason) = self.pass_dialog_call(classified) {
            ("broker.dialog", RiskClass::NoSideEffect, reason)
        } else if classified.class.is_harmless() {
            if !self.must_track_stage(classified) {
                return;
            }
            let reason = "It is a stage of a payment, which may be sent once.";
            ("broker.stage", RiskClass::Transaction, reason)
        } else if let Some(reason) = self.describe_read_after_submit(classified, attribution) {
            ("broker.after_submit", RiskClass::NoSideEffect, reason)
        } else {
            return;
        };
        classified.reclassify(rule_id, class, reason);
        self.requests.update_deciding_rule(classified);
    }

    /// Records `classified` as a stage if it is the 3-D Secure method, which changes nothing.
    fn pass_fingerprint(&mut self, classified: &ClassifiedRequest) -> Option<&'static str> {
        if !gate::is_fingerprint_message(&classified.request) {
            return None;
        }
        let JoinedStage { outcome, evidence } = self.find_joined_stage(classified)?;
        let submission = self.submissions.get_mut(&outcome).or_else(|| {
            self.follow_ups
                .get_ended_submission_mut(&classified.source.session)
        })?;
        submission.join_stage(classified.request.clone());
        self.effects.notify_change(&classified.source.session);
        Some(evidence.get_reason())
    }

    fn must_track_stage(&self, classified: &ClassifiedRequest) -> bool {
        let Some(submission) = self.find_preceding_submission(&classified.source) else {
            return false;
        };
        let unanswered_ids = submission.list_unanswered_stages(&self.requests, self.now);
        unanswered_ids.is_some_and(|ids| {
            submission
                .transaction()
                .must_track(&classified.request, &ids)
        })
    }

    /// Why `classified` changes nothing, if it follows a submit and only its control speaks against it.
    fn describe_read_after_submit(
        &self,
        classified: &ClassifiedRequest,
        attribution: &Attribution,
    ) -> Option<&'static str> {
        let submission = self.find_preceding_submission(&classified.source)?;
        let transaction = submission.transaction();
        let request = &classified.request;
        let digests = std::slice::from_ref(&request.write.digest);
        let tabs = self.sessions.get(&classified.source.session).ok()?.tabs();
        if transaction.is_empty()
            || transaction.has_endpoint(&request.write.endpoint)
            || tabs.get_script(&classified.source.tab).is_some()
            || self.history.find_last_sent_at(digests, self.now).is_some()
        {
            None
        } else if transaction.is_status_poll(request) {
            Some("It asks for the status of the payment that was approved.")
        } else if gate::find_log_evidence(request) == Some(LogEvidence::NameAndKeys) {
            Some("It is a log event that follows the approved submit.")
        } else {
            let is_read = attribution.is_read_by_itself
                && !transaction.is_only_prepared()
                && self.find_joined_stage(classified).is_none();
            is_read.then_some("Its control has sent its submit, and by itself it only reads.")
        }
    }

    /// Whether `request` is a log event that follows the submit of `step`. If its page abandons it,
    /// no part of the submit is missing.
    pub(super) fn is_log_event_after_submit(
        &self,
        session: &SessionId,
        step: Option<&StepId>,
        request: &Request,
    ) -> bool {
        let running = self.sessions.find_step(session);
        running.is_some_and(|running| running.has_id(step) && running.has_submitted(&self.requests))
            && gate::find_log_evidence(request).is_some()
    }

    /// States on the card of `subject` what it adds to an earlier approval, and what it covers
    /// besides its requests.
    pub(super) fn describe_transaction(
        &self,
        source: &RequestSource,
        subject: &mut ApprovalSubject,
    ) {
        let requests = self.requests.list_decoded(&subject.request_ids);
        let shown = subject.input_context.as_deref();
        let card = &mut subject.approval_request;
        let preceding = self
            .find_preceding_submission(source)
            .filter(|submission| !submission.transaction().is_empty());
        let Some(submission) = preceding else {
            let Some((shown, first)) = shown.zip(requests.first()) else {
                return;
            };
            if let Some(warning) = gate::find_added_subscription(shown, first) {
                let kind = WarningKind::Subscription;
                card.details.add_warning(kind, warning.to_owned());
            }
            if let Some(count) = gate::count_selected_rows(shown, first)
                && count > requests.len()
            {
                card.reason += &format!(" The approval covers all {count} selected rows.");
            }
            return;
        };
        // After a refusal, another payment is a retry.
        let refusal = submission.find_refusal(&self.requests);
        if refusal.is_some_and(|refusal| refusal.is_certain) {
            return;
        }
        let transaction = submission.transaction();
        for request in requests {
            let Some(payment) = transaction.find_additional_payment(request) else {
                continue;
            };
            let kind = match payment {
                AdditionalPayment::SecondCharge => WarningKind::SecondCharge,
                AdditionalPayment::Subscription => WarningKind::Subscription,
            };
            card.details
                .add_warning(kind, payment.get_warning().to_owned());
        }
    }

    /// Keeps `ended` in place of the session's previous submit.
    pub(super) fn keep_ended_submission(&mut self, ended: Submission) {
        let session = ended.header().session.clone();
        self.forget_ended_submission(&session);
        if self.sessions.get(&session).is_ok() {
            let follow_up = self.follow_ups.get_or_insert(&session);
            follow_up.may_pay_order = self
                .mandates
                .find_reservation_mut(&ended.header().id)
                .is_none();
            follow_up.ended_submission = Some(ended);
        } else {
            ended.release_writes(&mut self.requests);
        }
    }

    pub(super) fn forget_ended_submission(&mut self, session: &SessionId) {
        if let Some(ended) = self.follow_ups.take_ended_submission(session) {
            ended.release_writes(&mut self.requests);
        }
    }
}
