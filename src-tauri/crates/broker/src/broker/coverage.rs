//! Sends a held request under a mandate, with its reservation in the commit of its outcome.

use super::Broker;
use crate::{
    approval::{ApprovalSubject, QueuedApproval, build_void_record},
    classification::Attribution,
    drafts::draft_requests_subject,
    error::BrokerError,
    mandate::{Coverage, MandateAccount, Miss, PaymentAttempt, describe_misses},
    readiness::Readiness,
    request::ClassifiedRequest,
    submission::has_not_paid,
};
use holdpoint_gate::{self as gate, SiteRecord, StatedPayment};
use holdpoint_model::{
    ApprovalRecord, ApprovalRequest, ApprovalStatus, DecisionSource, Disposition, Entry, ErrorCode,
    Money, Origin, OutcomeId, RequestId, Reservation, RuleEffect, SessionId, TabId,
};

impl Broker {
    /// A batch belongs to the session that proposed it and, once that has ended, to the sessions
    /// with its agent and profile.
    pub(super) fn can_use_mandate(&self, session_id: &SessionId, account: &MandateAccount) -> bool {
        let Some(batch) = account.as_batch() else {
            return true;
        };
        if self.sessions.get(&batch.session).is_ok() {
            return batch.session == *session_id;
        }
        self.sessions.get(session_id).is_ok_and(|session| {
            session.agent() == batch.agent.as_deref()
                && session.profile() == batch.profile.as_deref()
        })
    }

    pub(super) fn list_usable_mandates(
        &self,
        session: &SessionId,
        origin: &Origin,
    ) -> Vec<&MandateAccount> {
        self.mandates
            .list_on_origin(origin)
            .filter(|account| {
                account.is_in_force(self.now) && self.can_use_mandate(session, account)
            })
            .collect()
    }

    /// From where the tab's responses must be read for [`Self::add_site_records`]. `None` if the
    /// session has no mandate on `origin`, so that nothing needs them.
    pub fn get_site_record_cursor(
        &self,
        session: &SessionId,
        tab: &TabId,
        origin: &Origin,
    ) -> Option<u64> {
        if self.list_usable_mandates(session, origin).is_empty() {
            return None;
        }
        self.sessions
            .get(session)
            .ok()?
            .tabs()
            .get_site_record_cursor(tab)
    }

    pub fn add_site_records(
        &mut self,
        session: &SessionId,
        tab: &TabId,
        records: Vec<SiteRecord>,
        cursor: u64,
    ) {
        if let Ok(session) = self.sessions.get_mut(session) {
            session.tabs_mut().add_site_records(tab, records, cursor);
        }
    }

    fn get_site_records(&self, session: &SessionId, tab: &TabId) -> &[SiteRecord] {
        self.sessions
            .get(session)
            .map_or(&[], |session| session.tabs().get_site_records(tab))
    }

    /// Sends or queues `classified` if a mandate covers it, and otherwise puts it on a card.
    pub(super) fn apply_mandate_or_request_approval(
        &mut self,
        classified: &ClassifiedRequest,
        attribution: &Attribution,
        reason: String,
        outcome: Option<OutcomeId>,
    ) -> Result<(), BrokerError> {
        let source = &classified.source;
        let has_mandate = |origin| {
            !self
                .list_usable_mandates(&source.session, origin)
                .is_empty()
        };
        if !source.origins.iter().any(has_mandate) {
            return self.request_approval(classified, reason, outcome);
        }
        let session = self.sessions.get(&source.session)?;
        let is_first_payment = outcome.is_none()
            && !attribution.is_taken_over
            && attribution
                .find_step(session)
                .is_some_and(|step| step.may_use_mandate());
        let subject =
            draft_requests_subject(session, source, &[&classified.request], reason.clone());
        let result = match self.find_coverage(&subject) {
            Ok(_) if !is_first_payment => Err(vec![Miss::NotFirstRequest]),
            Ok((coverage, stated)) => self.accept_coverage(subject, coverage, stated),
            Err(misses) => Err(misses),
        };
        let Err(misses) = result else { return Ok(()) };
        self.request_approval(classified, reason, outcome)?;
        let is_payment = classified.write().amount.is_some() || classified.write().payee.is_some();
        let mut subjects = self.pending_approvals.iter_subjects_mut();
        if let Some(subject) = subjects.find(|subject| subject.request_ids.contains(&classified.id))
            && (is_payment || subject.approval_request.details.amount.is_some())
        {
            subject.approval_request.mandate_miss = Some(describe_misses(misses));
        }
        Ok(())
    }

    /// The mandate that covers the one request of `subject` now.
    fn find_coverage(
        &self,
        subject: &ApprovalSubject,
    ) -> Result<(Coverage, StatedPayment), Vec<Miss>> {
        let requests = self.requests.list_decoded(&subject.request_ids);
        let ([request], Some(input_context)) = (requests.as_slice(), &subject.input_context) else {
            return Err(vec![Miss::NotFirstRequest]);
        };
        // A card may have opened the step's outcome while this request was queued.
        let readiness_view = self.as_readiness_view();
        if readiness_view.find_outcome_to_join(subject).is_some() {
            return Err(vec![Miss::NotFirstRequest]);
        }
        let [origin] = subject.origins.as_slice() else {
            return Err(vec![Miss::OtherOrigin]);
        };
        if self.policy.find_rule_effect(&request.write.endpoint) == Some(RuleEffect::Ask) {
            return Err(vec![Miss::AskRule]);
        }
        let candidates = self.list_usable_mandates(subject.session(), origin);
        if candidates.is_empty() {
            return Err(vec![Miss::Ended]);
        }
        let attempt = PaymentAttempt {
            stated: gate::read_payment(
                request,
                input_context,
                self.get_site_records(subject.session(), &subject.tab),
            )
            .map_err(|error| vec![Miss::Statement(error)])?,
            last_sent_at: self.history.find_last_sent_at(&subject.digests, self.now),
        };
        let coverage = self
            .mandates
            .find_coverage(candidates, &attempt, &self.policy, self.now)?;
        if !subject.approval_request.details.disagreements.is_empty() {
            return Err(vec![Miss::Disagreement]);
        }
        Ok((coverage, attempt.stated))
    }

    /// Commits the request of `subject`, or queues it behind another submit. A queued request has
    /// no reservation, and is matched again in its turn.
    fn accept_coverage(
        &mut self,
        mut subject: ApprovalSubject,
        coverage: Coverage,
        stated: StatedPayment,
    ) -> Result<(), Vec<Miss>> {
        subject.approval_request.mandate = Some(coverage.mandate.clone());
        let queue_index = self.approval_queue.len();
        let readiness = self
            .as_readiness_view()
            .check_readiness(&subject, queue_index);
        // Unknown outcomes were excluded earlier, so this fails only for a copy of a submit in flight.
        let readiness = readiness.map_err(|_| vec![Miss::Repeat])?;
        if let Some(step) = self.sessions.find_step_mut(subject.session()) {
            step.forbid_mandate_use();
        }
        let card = &mut subject.approval_request;
        card.id = self.ids.generate_approval_request_id();
        card.created_at = self.now;
        card.expires_at = self.now;
        if readiness == Readiness::Ready {
            self.commit_covered_request(subject, coverage, stated);
            return Ok(());
        }
        let record = self.build_covered_record(&subject, &coverage);
        for &id in &subject.request_ids {
            self.hold_for_approval(id, &subject.approval_request.reason);
        }
        let queued = QueuedApproval {
            subject,
            record,
            rule_effect: None,
        };
        self.enqueue_approval(queued, queue_index);
        Ok(())
    }

    /// Commits a covered request that has left the queue, or gives it a card if the submits before
    /// it have used up its mandate.
    pub(super) fn resume_covered_request(&mut self, queued: QueuedApproval) {
        let mut subject = queued.subject;
        let misses = match self.find_coverage(&subject) {
            Ok((coverage, stated)) => {
                return self.commit_covered_request(subject, coverage, stated);
            }
            Err(misses) => describe_misses(misses),
        };
        let error = ErrorCode::ApprovalStale.with_reason(&misses);
        self.effects
            .append_approval_record(build_void_record(queued.record, &error));
        subject.approval_request.mandate = None;
        subject.approval_request.mandate_miss = Some(misses);
        let request_ids = subject.request_ids.clone();
        if let Err(error) = self.open_approval_request(subject, self.now) {
            let error = error.into();
            for id in request_ids {
                self.abort_request(id, &error);
            }
        }
    }

    fn build_covered_record(
        &self,
        subject: &ApprovalSubject,
        coverage: &Coverage,
    ) -> ApprovalRecord {
        let reason = match coverage.line_index {
            Some(index) => format!("Line {} of an approved batch covers it.", index + 1),
            None => "A spending limit covers it.".to_owned(),
        };
        let mut accounts = self.mandates.iter();
        let account = accounts.find(|account| account.mandate.id == coverage.mandate);
        let record = subject.build_record(ApprovalStatus::Waived, Some(reason), self.now);
        ApprovalRecord {
            approval_request: ApprovalRequest {
                mandate: Some(coverage.mandate.clone()),
                approvals: account
                    .map_or_else(Vec::new, |account| account.mandate.approvals.clone()),
                ..record.approval_request
            },
            decider: Some(DecisionSource::Mandate),
            ..record
        }
    }

    fn commit_covered_request(
        &mut self,
        mut subject: ApprovalSubject,
        coverage: Coverage,
        stated: StatedPayment,
    ) {
        let payment = stated.to_payment();
        subject.approval_request.details.money = Some(Money {
            amount: payment.amount.clone(),
            currency: Some(payment.currency.clone()),
        });
        let record = self.build_covered_record(&subject, &coverage);
        let reason = record.reason.clone().unwrap_or_default();
        let outcome = self.open_submission(&record.approval_request, &subject.tab, subject.origins);
        tracing::info!(mandate = %coverage.mandate, %outcome, "held request covered");
        let reservation = Reservation {
            mandate: coverage.mandate,
            outcome: outcome.clone(),
            line_index: coverage.line_index,
            payment,
            reserved_at: self.now,
            released_at: None,
        };
        self.mandates.add_reservation(reservation.clone());
        let receipt = [
            Entry::ApprovalRecord(Box::new(record)),
            Entry::Reservation(Box::new(reservation)),
        ];
        self.commit_requests(
            &subject.request_ids,
            &outcome,
            Disposition::Approved,
            &reason,
            receipt,
        );
    }

    /// Uses up the batch line that request `id` pays, if a card approved it as part of `outcome`.
    /// Otherwise that line could cover the same payment again.
    pub(super) fn reserve_listed_payment(
        &mut self,
        id: RequestId,
        outcome: &OutcomeId,
    ) -> Option<Entry> {
        let active = self.requests.get(id)?;
        let mut batches =
            self.list_usable_mandates(&active.session, &active.request.write.endpoint.origin);
        batches.retain(|account| account.as_batch().is_some());
        if batches.is_empty() {
            return None;
        }
        let records = self.get_site_records(&active.session, &active.tab);
        let stated = gate::read_payment(&active.request, &Default::default(), records).ok()?;
        let reservation = batches.into_iter().find_map(|account| {
            Some(Reservation {
                mandate: account.mandate.id.clone(),
                outcome: outcome.clone(),
                line_index: account
                    .check_payment(&stated, &self.policy, self.now)
                    .ok()?,
                payment: stated.to_payment(),
                reserved_at: self.now,
                released_at: None,
            })
        })?;
        if self.mandates.find_reservation_mut(outcome).is_some() {
            return None;
        }
        self.mandates.add_reservation(reservation.clone());
        Some(Entry::Reservation(Box::new(reservation)))
    }

    /// Releases the reservation of the ended outcome `id`, if its payment did not happen.
    pub(super) fn settle_reservation(&mut self, id: &OutcomeId) {
        let submission = self.submissions.get(id);
        if self.mandates.find_reservation_mut(id).is_some()
            && submission.is_some_and(|ended| has_not_paid(&ended.build_outcome(&self.requests)))
            && let Some(reservation) = self.mandates.find_reservation_mut(id)
        {
            reservation.released_at = Some(self.now);
            self.effects
                .append_entry(Entry::Reservation(Box::new(reservation.clone())));
        }
    }
}
