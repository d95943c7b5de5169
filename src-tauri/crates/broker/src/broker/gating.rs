//! Finds what authorises a write that needs an approval, or creates a card for it.
//!
//! The authorities are tried in order: an open submit of which it is a later stage, the approval
//! of its input, a [`Waiver`], and a mandate.

use super::Broker;
use crate::{
    approval::{ApprovalSubject, QueuedApproval, count_required_approvals},
    classification::Attribution,
    drafts::draft_requests_subject,
    error::BrokerError,
    readiness::Readiness,
    request::ClassifiedRequest,
    step::ApprovalUse,
};
use holdpoint_model::{
    ApprovalRecord, ApprovalRequest, ApprovalStage, ApprovalStatus, DecisionSource, Disposition,
    Entry, OutcomeId,
};

/// A setting of the operator's that lets a submit through with no card.
#[derive(Clone, Copy)]
pub(super) enum Waiver {
    TestOrigin,
    Rule,
}

impl Waiver {
    pub fn reason(self) -> &'static str {
        match self {
            Self::TestOrigin => "The operator marked this as a test site.",
            Self::Rule => "A rule of the operator's allows it.",
        }
    }

    pub fn rule_id(self) -> &'static str {
        match self {
            Self::TestOrigin => "policy.test_site",
            Self::Rule => "policy.allow",
        }
    }

    fn decision_source(self) -> DecisionSource {
        match self {
            Self::TestOrigin => DecisionSource::TestOrigin,
            Self::Rule => DecisionSource::Rule,
        }
    }
}

enum InputApproval {
    Absent,
    Covers(Box<ApprovalRecord>),
    /// The request contradicts the card, for this reason.
    Mismatch(String),
}

impl Broker {
    pub(super) fn gate_request(
        &mut self,
        classified: &ClassifiedRequest,
        attribution: &Attribution,
        waiver: Option<Waiver>,
    ) -> Result<(), BrokerError> {
        let source = &classified.source;
        let session = self.sessions.get(&source.session)?;
        // The checks below, and the card, would describe a page other than the one that sent it.
        if session.tabs().get_load_sequence(&source.tab) != attribution.load_sequence {
            return Err(BrokerError::PageReplacedDuringClassification);
        }
        if let Some(stage) = self.find_joined_stage(classified) {
            return self.commit_stage(classified, stage);
        }
        if self.is_order_payment(classified, attribution) {
            return self.commit_order_payment(classified);
        }
        let submission = self.find_submission_to_join(source);
        let outcome = submission.map(|submission| submission.header().id.clone());
        if let Some(submission) = submission {
            let is_operator_finishing = submission.is_unknown() && attribution.is_taken_over;
            if !is_operator_finishing && !submission.accepts_further_request(&self.requests) {
                return Err(submission.to_blocking_error());
            }
        }
        self.submissions
            .check_none_unknown(&source.origins, outcome.as_ref())?;
        let reason = match self.consume_input_approval(classified, attribution)? {
            InputApproval::Covers(record) => {
                return self.apply_input_approval(classified, *record, outcome);
            }
            InputApproval::Mismatch(reason) => reason,
            InputApproval::Absent => classified.reason.clone(),
        };
        if outcome.is_none() && source.input_context.is_some() {
            let tabs = self.sessions.get(&source.session)?.tabs();
            tabs.check_page_is_current(&source.tab, &source.origins)?;
        }
        match waiver {
            Some(waiver) => self.apply_waiver(classified, reason, waiver, outcome),
            None => {
                self.apply_mandate_or_request_approval(classified, attribution, reason, outcome)
            }
        }
    }

    /// Consumes the approval given before the input, which covers one request that matches it.
    fn consume_input_approval(
        &mut self,
        classified: &ClassifiedRequest,
        attribution: &Attribution,
    ) -> Result<InputApproval, BrokerError> {
        let session = self.sessions.get_mut(&classified.source.session)?;
        let is_same_step = attribution.find_step(session).is_some();
        let (true, Some(step)) = (is_same_step, session.step_mut()) else {
            return Ok(InputApproval::Absent);
        };
        let write = classified.write();
        let approval = step.consume_approval(ApprovalUse::Request, self.now);
        let Some((approval, dispatched)) = approval.zip(step.intent().action.input_context())
        else {
            return Ok(InputApproval::Absent);
        };
        if !approval.has_input_context() || step.is_retried_by(write, &self.requests) {
            return Ok(InputApproval::Absent);
        }
        let last_sent_at = self
            .history
            .find_last_sent_at(std::slice::from_ref(&write.digest), self.now);
        if let Some(reason) = approval.find_mismatch(dispatched, &classified.request, last_sent_at)
        {
            return Ok(InputApproval::Mismatch(reason));
        }
        if !approval.is_inherited()
            && let Some(submission) = step.outcome().and_then(|id| self.submissions.get_mut(id))
        {
            submission.mark_input_approved();
        }
        Ok(InputApproval::Covers(Box::new(approval.into_record())))
    }

    /// Commits the request of an approved input, or queues it behind another submit.
    fn apply_input_approval(
        &mut self,
        classified: &ClassifiedRequest,
        record: ApprovalRecord,
        outcome: Option<OutcomeId>,
    ) -> Result<(), BrokerError> {
        let source = &classified.source;
        let subject = ApprovalSubject {
            approval_request: ApprovalRequest {
                stage: ApprovalStage::RequestHeld,
                step: source.step.clone(),
                ..record.approval_request.clone()
            },
            tab: source.tab.clone(),
            origins: source.origins.clone(),
            input_context: None,
            request_ids: vec![classified.id],
            digests: vec![classified.write().digest.clone()],
            outcome,
        };
        let queue_index = self.approval_queue.len();
        if self
            .as_readiness_view()
            .check_readiness(&subject, queue_index)?
            == Readiness::Blocked
        {
            self.hold_for_approval(classified.id, &classified.reason);
            self.enqueue_approval(
                QueuedApproval {
                    subject,
                    record,
                    rule_effect: None,
                },
                queue_index,
            );
            return Ok(());
        }
        self.keep_link_approval(&subject.request_ids, &record);
        let outcome = match subject.outcome {
            Some(outcome) => outcome,
            None => self.open_submission_without_step(
                &record.approval_request,
                &subject.tab,
                subject.origins,
            ),
        };
        let reason = "The operator approved the input that sent it.";
        self.commit_approved_request(classified, &outcome, reason);
        Ok(())
    }

    fn commit_approved_request(
        &mut self,
        classified: &ClassifiedRequest,
        outcome: &OutcomeId,
        reason: &str,
    ) {
        self.commit_requests(
            &[classified.id],
            outcome,
            Disposition::Approved,
            reason,
            None,
        );
    }

    /// Commits a submit with no card. Its receipt is stored with its outcome, and names `waiver`.
    fn apply_waiver(
        &mut self,
        classified: &ClassifiedRequest,
        reason: String,
        waiver: Waiver,
        outcome: Option<OutcomeId>,
    ) -> Result<(), BrokerError> {
        let source = &classified.source;
        let session = self.sessions.get(&source.session)?;
        let mut subject = draft_requests_subject(session, source, &[&classified.request], reason);
        let approval_request = &mut subject.approval_request;
        if matches!(waiver, Waiver::Rule)
            && count_required_approvals(&self.policy, approval_request) > 1
        {
            let reason =
                "A rule allows it, but it is not known to be within the limit for one approver.";
            return self.request_approval(classified, reason.to_owned(), outcome);
        }
        approval_request.id = self.ids.generate_approval_request_id();
        approval_request.created_at = self.now;
        approval_request.expires_at = self.now;
        if let Waiver::Rule = waiver {
            approval_request.rule = self.find_rule_id(&classified.write().endpoint);
        }
        let outcome = match outcome {
            Some(outcome) => outcome,
            None => self.open_submission(approval_request, &source.tab, source.origins.clone()),
        };
        let mut receipt = Vec::new();
        match self.submissions.get_mut(&outcome) {
            Some(submission) if !submission.is_large() => {
                submission.add_approval_request(approval_request)
            }
            _ => receipt.push(Entry::OutcomeReceipt {
                outcome: outcome.clone(),
                approval_request: approval_request.id.clone(),
            }),
        }
        let reason = Some(waiver.reason().to_owned());
        receipt.push(Entry::ApprovalRecord(Box::new(ApprovalRecord {
            decider: Some(waiver.decision_source()),
            ..subject.build_record(ApprovalStatus::Waived, reason, self.now)
        })));
        self.commit_requests(
            &[classified.id],
            &outcome,
            Disposition::Passed,
            waiver.reason(),
            receipt,
        );
        Ok(())
    }
}
