//! A batch from its proposal to its mandate.

use super::Broker;
use crate::{
    approval::ApprovalSubject,
    error::BrokerError,
    history::HistoryKey,
    mandate::{EarlierPayment, MandateError, build_batch_card, strike_lines, validate_batch},
};
use holdpoint_model::{
    ApprovalDetails, ApprovalRecord, ApprovalRequest, ApprovalRequestId, ApprovedBatch,
    BatchProposal, BatchReport, BatchStatus, Decision, ErrorReport, MandateTerms, MemoryValue,
    Origin, RuleEffect, SessionId, StepId, limits::BATCH_DURATION_MS,
};

/// The facts by which the history knows `payee`.
fn build_payee_details(origin: &Origin, payee: &str) -> ApprovalDetails {
    ApprovalDetails {
        origin: origin.clone(),
        payee: Some(payee.to_owned()),
        ..ApprovalDetails::default()
    }
}

impl Broker {
    /// Opens one card for `proposal`. `step` is the plan step that waits for it, if any.
    /// `receipt_payments` are those that the journal has for its site.
    pub fn propose_batch(
        &mut self,
        session_id: &SessionId,
        step: Option<StepId>,
        proposal: BatchProposal,
        receipt_payments: Vec<EarlierPayment>,
        agent_note: Option<&str>,
    ) -> Result<ApprovalRequestId, ErrorReport> {
        let session = self.sessions.get(session_id)?;
        let redactor = session.redactor();
        let proposal = validate_batch(proposal, redactor)?;
        let origin = proposal.origin.clone();
        if !self.policy.may_open(&origin) {
            return Err(BrokerError::OriginNotAllowed(origin).into());
        }
        self.mandates.check_capacity(&self.policy, self.now)?;
        let digest = format!("{proposal:?}");
        let is_known_payee = |payee: &str| {
            let details = build_payee_details(&origin, payee);
            self.history.contains(HistoryKey::ApprovedPayee(&details))
        };
        let subject = ApprovalSubject {
            approval_request: ApprovalRequest {
                session: session_id.clone(),
                agent: session.agent().map(str::to_owned),
                step,
                agent_note: agent_note.map(|note| redactor.mask_text(note)),
                ..build_batch_card(
                    proposal,
                    &self.mandates,
                    receipt_payments,
                    is_known_payee,
                    self.now,
                )
            },
            digests: vec![digest],
            ..ApprovalSubject::default()
        };
        Ok(self.open_approval_request(subject, self.now)?)
    }

    /// The state of the batch with card `id`.
    pub fn get_batch_report(&self, id: &ApprovalRequestId) -> Result<BatchReport, ErrorReport> {
        let approved = self.mandates.iter().find_map(|account| {
            let batch = account
                .as_batch()
                .filter(|batch| batch.approval_request == *id)?;
            Some((account, batch))
        });
        let Some((account, batch)) = approved else {
            let mut cards = self.list_approval_requests();
            let open_card = cards.find(|card| card.id == *id && card.batch.is_some());
            let report = open_card.map(|card| BatchReport::new(id, &card.session));
            return report
                .or_else(|| self.mandates.find_batch_refusal(id).cloned())
                .ok_or_else(|| MandateError::UnknownBatch.into());
        };
        let struck = (0..).zip(&batch.lines).filter(|(_, line)| line.is_struck);
        let report = BatchReport {
            status: BatchStatus::Approved,
            struck_lines: struck.map(|(index, _)| index).collect(),
            used_lines: Vec::from_iter(account.collect_used_lines()),
            ..BatchReport::new(id, &batch.session)
        };
        Ok(match account.mandate.revoked_at {
            Some(_) => report.with_refusal(MandateError::Revoked.into()),
            None if account.is_in_force(self.now) => report,
            None => report.with_refusal(MandateError::Expired.into()),
        })
    }

    /// Checks the parts of a decision that concern batches, and strikes its lines on card `id`.
    pub(super) fn prepare_batch_decision(
        &mut self,
        id: &ApprovalRequestId,
        decision: Decision,
        rule_effect: Option<RuleEffect>,
        struck_lines: &[u32],
    ) -> Result<(), MandateError> {
        let mut subjects = self.pending_approvals.iter_subjects_mut();
        let Some(subject) = subjects.find(|subject| subject.id() == id) else {
            return Ok(());
        };
        let card = &mut subject.approval_request;
        if card.batch.is_some() && rule_effect.is_some() {
            return Err(MandateError::RuleFromBatch);
        }
        if decision == Decision::Deny || struck_lines.is_empty() {
            return Ok(());
        }
        strike_lines(card, struck_lines)
    }

    /// Creates the mandate of the batch that `record` approves.
    pub(super) fn approve_batch(&mut self, mut record: ApprovalRecord) -> Result<(), BrokerError> {
        let card = &mut record.approval_request;
        let session = self.sessions.get(&card.session)?;
        let batch = ApprovedBatch {
            approval_request: card.id.clone(),
            origin: card.details.origin.clone(),
            session: card.session.clone(),
            agent: card.agent.clone(),
            profile: session.profile().map(str::to_owned),
            lines: card.batch.clone().unwrap_or_default().lines,
            expires_at: self.now + BATCH_DURATION_MS,
        };
        self.record_history(
            HistoryKey::ApprovedOrigin(&card.details),
            MemoryValue::Marker,
        );
        for line in batch.lines.iter().filter(|line| !line.is_struck) {
            for payee in line.payment.account.iter().chain([&line.payment.payee]) {
                let details = build_payee_details(&batch.origin, payee);
                self.record_history(HistoryKey::ApprovedPayee(&details), MemoryValue::Marker);
            }
        }
        card.mandate =
            Some(self.insert_mandate(MandateTerms::Batch(batch), card.approvals.clone()));
        self.effects.notify_change(&card.session);
        self.effects.append_approval_record(record);
        Ok(())
    }
}
