//! One submit from its dispatch on: its requests, and what their responses allow.

mod transaction;
mod unpaid_order;

use super::{
    verifiability::{ManualReason, Verifiability},
    views::{OutcomeSummary, OutcomeWatch},
};
use crate::{
    approval::SMALL_BATCH_SIZE,
    error::BrokerError,
    request::{
        RequestList, RequestTable, are_all_answered, are_all_successful, describe_responses,
        has_indefinite_response,
    },
    step::StepIntent,
};
use holdpoint_gate::{self as gate, Request};
use holdpoint_model::{
    ApprovalRequest, Disposition, Entry, Expectation, InputContext, Millis, Outcome, OutcomeState,
    RequestId, ScreenshotId, Signature, Write, WriteRecord,
};
use std::{collections::HashSet, sync::Arc};
use transaction::TransactionState;

pub fn may_have_happened(state: OutcomeState) -> bool {
    !matches!(
        state,
        OutcomeState::NothingSent | OutcomeState::Rejected | OutcomeState::SettledDidNotHappen
    )
}

/// An agent chooses the expectation by which a step counts as rejected, so only the server's
/// responses or the operator can show that no money moved.
pub fn has_not_paid(outcome: &Outcome) -> bool {
    let mut sent = outcome
        .requests
        .iter()
        .filter(|record| record.disposition != Disposition::NotSent);
    match outcome.state {
        OutcomeState::SettledDidNotHappen => true,
        OutcomeState::NothingSent | OutcomeState::Rejected => sent.all(|record| {
            let response = record.response.as_ref();
            response.is_some_and(|response| response.is_definite() && !response.is_success())
        }),
        _ => false,
    }
}

#[derive(Default)]
pub(crate) struct Submission {
    /// `header.requests` has only records that were recovered from the journal, whose ids belong
    /// to an earlier process. This process's records are in `writes`.
    header: Outcome,
    writes: RequestList,
    input_context: Option<Arc<InputContext>>,
    /// The gated requests, as opposed to one that only may have been the submit.
    stages: Vec<Arc<Request>>,
    transaction_state: TransactionState,
    verifiability: Verifiability,
    /// After a stop or a take-over, its approval covers no further stage.
    is_revoked: bool,
    answered_at: Millis,
    /// When it becomes unknown. Set only while it is in flight and no step waits for it.
    response_deadline: Option<Millis>,
}

impl Submission {
    /// A submit whose result the step of `intent` decides.
    pub fn from_step(mut header: Outcome, intent: &StepIntent) -> Self {
        let input_context = intent.action.input_context().cloned();
        header.step = Some(intent.step.clone());
        header.expectation = intent.expectation.clone();
        header.expected = intent.expectation.as_ref().map(Expectation::to_string);
        header
            .digests
            .extend(input_context.as_deref().map(gate::compute_submit_key));
        Self {
            header,
            transaction_state: TransactionState::new(input_context.clone()),
            input_context,
            ..Self::default()
        }
    }

    /// A submit that no step waits for, so that its responses alone decide it.
    pub fn without_step(header: Outcome, response_deadline: Millis) -> Self {
        Self {
            header,
            response_deadline: Some(response_deadline),
            ..Self::default()
        }
    }

    /// After a restart, an outcome that was open is unknown and has no tab.
    pub fn from_recovered(mut header: Outcome) -> Self {
        if header.state == OutcomeState::InFlight {
            header.reason =
                "Holdpoint stopped after this was dispatched and before its result was known."
                    .to_owned();
            for record in &mut header.requests {
                // It was stored as held just before its release, so it may have been sent.
                if record.disposition == Disposition::Held {
                    record.disposition = Disposition::Approved;
                }
            }
        }
        header.state = OutcomeState::Unknown;
        let mut submission = Self {
            header,
            ..Self::default()
        };
        submission.mark_tab_closed();
        submission
    }

    /// The outcome without its requests. [`Self::build_outcome`] includes them.
    pub fn header(&self) -> &Outcome {
        &self.header
    }

    pub fn input_context(&self) -> Option<&Arc<InputContext>> {
        self.input_context.as_ref()
    }

    pub fn answered_at(&self) -> Millis {
        self.answered_at
    }

    pub fn response_deadline(&self) -> Option<Millis> {
        self.response_deadline
    }

    pub fn is_unknown(&self) -> bool {
        self.header.state == OutcomeState::Unknown
    }

    pub fn build_outcome(&self, requests: &RequestTable) -> Outcome {
        let mut answered = self.list_deciding_records(requests);
        answered.retain(|record| record.response.is_some());
        Outcome {
            requests: self.list_records(requests).cloned().collect(),
            refusal: self.find_refusal(requests).map(|refusal| refusal.message),
            verifiable: self.header.state.is_open()
                && !self.get_verifiability().is_manual_only()
                && are_all_successful(&answered),
            ..self.header.clone()
        }
    }

    pub fn build_request_entry(&self, record: &WriteRecord) -> Entry {
        Entry::OutcomeRequest {
            session: self.header.session.clone(),
            outcome: self.header.id.clone(),
            record: Box::new(record.clone()),
        }
    }

    pub fn to_summary(&self) -> OutcomeSummary {
        OutcomeSummary {
            id: self.header.id.clone(),
            tab: self.header.tab.clone(),
            step: self.header.step.clone(),
            state: self.header.state,
            dispatched_at: self.header.dispatched_at,
        }
    }

    pub fn to_watch(&self) -> OutcomeWatch {
        OutcomeWatch {
            session: self.header.session.clone(),
            tab: self.header.tab.clone(),
            step: self.header.step.clone(),
            expectation: self.header.expectation.clone(),
        }
    }

    /// The error for an action that this outcome blocks.
    pub fn to_blocking_error(&self) -> BrokerError {
        let id = self.header.id.clone();
        let headline = self.header.details.headline.clone();
        if self.is_unknown() {
            BrokerError::OutcomeUnknown { id, headline }
        } else {
            BrokerError::OutcomeInFlight { id, headline }
        }
    }

    fn list_records<'a>(
        &'a self,
        requests: &'a RequestTable,
    ) -> impl DoubleEndedIterator<Item = &'a WriteRecord> {
        let records = requests.list_writes(&self.writes).map(|(record, _)| record);
        self.header.requests.iter().chain(records)
    }

    /// The records whose responses decide the outcome: the stages, or all if there is no stage.
    fn list_deciding_records<'a>(&'a self, requests: &'a RequestTable) -> Vec<&'a WriteRecord> {
        let stage_ids: HashSet<_> = self.stages.iter().map(|stage| stage.write.id).collect();
        self.list_records(requests)
            .filter(|record| record.disposition != Disposition::NotSent)
            .filter(|record| stage_ids.is_empty() || stage_ids.contains(&record.write.id))
            .collect()
    }

    /// Whether a request is held or unanswered. The scan starts at the newest, which is usually
    /// answered last.
    pub fn has_outstanding_request(&self, requests: &RequestTable) -> bool {
        let mut records = self.list_records(requests).rev();
        records
            .any(|record| record.disposition != Disposition::NotSent && record.response.is_none())
    }

    pub fn has_request(&self) -> bool {
        self.writes.len() > 0
    }

    /// Whether another request may get a card. Once the outcome is unknown, only one that finishes
    /// a challenge may.
    pub fn accepts_further_request(&self, requests: &RequestTable) -> bool {
        if self.is_unknown() {
            return self.header.challenge.is_some();
        }
        self.stages.is_empty()
            || !requests.has_indefinite_response_in(&self.writes)
            || !self
                .list_deciding_records(requests)
                .into_iter()
                .any(has_indefinite_response)
    }

    /// Whether requests with `digests` may be sent as part of it. A second copy may be only after
    /// the first was answered.
    pub fn accepts_digests(&self, digests: &[String], requests: &RequestTable) -> bool {
        let mut copies = self.list_deciding_records(requests);
        copies.retain(|record| digests.contains(&record.write.digest));
        copies.is_empty() || (!self.is_unknown() && are_all_answered(&copies))
    }

    /// Whether `write` is the same request, or the same payment to the same endpoint under a new
    /// reference.
    pub fn is_repeated_by(&self, write: &Write) -> bool {
        let is_same_payment = |stage: &Arc<Request>| {
            stage.write.endpoint == write.endpoint
                && stage.write.amount == write.amount
                && stage.write.payee == write.payee
        };
        self.header.digests.contains(&write.digest)
            || (write.amount.is_some() && self.stages.iter().any(is_same_payment))
    }

    /// Whether `write` retries a request that may have been the submit and got an indefinite response.
    pub fn is_retried_by(&self, write: &Write, requests: &RequestTable) -> bool {
        self.stages.is_empty()
            && self.list_records(requests).any(|record| {
                record.write.digest == write.digest && has_indefinite_response(record)
            })
    }

    pub fn get_verifiability(&self) -> Verifiability {
        if !self.header.watched {
            Verifiability::ManualOnly(ManualReason::TabClosed)
        } else if self.header.expectation.is_none() && !self.verifiability.is_manual_only() {
            Verifiability::ManualOnly(ManualReason::NoExpectation)
        } else {
            self.verifiability
        }
    }

    /// Why the outcome cannot be verified now.
    pub fn describe_missing_evidence(&self, requests: &RequestTable) -> Option<String> {
        let records = self.list_deciding_records(requests);
        self.get_verifiability()
            .describe_missing_evidence(self.header.expectation.as_ref(), &records)
    }

    /// The state and the response descriptions of a submit that no step waits for, once its
    /// responses or its deadline decide it.
    pub fn resolve_without_step(
        &self,
        requests: &RequestTable,
        now: Millis,
    ) -> Option<(OutcomeState, String)> {
        let is_overdue = self.response_deadline? <= now;
        if !is_overdue && self.has_outstanding_request(requests) {
            return None;
        }
        let records = self.list_deciding_records(requests);
        let state = if records.is_empty() {
            OutcomeState::NothingSent
        } else if let Some(refusal) = self.find_refusal(requests) {
            let state = if refusal.is_certain {
                OutcomeState::Rejected
            } else {
                OutcomeState::Unknown
            };
            let responses = describe_responses(&records);
            return Some((
                state,
                format!("{responses} The site says: \"{}\"", refusal.message),
            ));
        } else if are_all_answered(&records) {
            OutcomeState::Sent
        } else if (is_overdue && records.iter().all(|record| record.disposition.was_sent()))
            || records.iter().all(|record| record.response.is_some())
        {
            OutcomeState::Unknown
        } else {
            return None;
        };
        Some((state, describe_responses(&records)))
    }

    pub fn add_approval_request(&mut self, approval_request: &ApprovalRequest) {
        if self.header.approval_requests.contains(&approval_request.id) {
            return;
        }
        self.header
            .approval_requests
            .push(approval_request.id.clone());
        if self.stages.is_empty() {
            self.header.details = approval_request.details.clone();
        }
    }

    pub fn add_stage(&mut self, request: Arc<Request>) {
        let origin = &request.write.endpoint.origin;
        if !self.header.origins.contains(origin) {
            self.header.origins.push(origin.clone());
        }
        self.header.digests.push(request.write.digest.clone());
        let transaction = &mut self.transaction_state.transaction;
        if !transaction.has_stage(request.write.id) {
            transaction.add_approved_request(request.clone());
        }
        self.stages.push(request);
    }

    pub fn add_request(&mut self, id: RequestId, requests: &mut RequestTable) {
        requests.add_to_list(&mut self.writes, id);
    }

    /// An outcome's row has all its requests, so a large outcome stores each request apart.
    pub fn is_large(&self) -> bool {
        self.writes.len() > SMALL_BATCH_SIZE
    }

    /// Keeps an unknown outcome's reason true as late evidence arrives.
    pub fn update_reason(&mut self, requests: &RequestTable) {
        if self.is_unknown() {
            self.header.reason = self.describe_missing_evidence(requests).unwrap_or_else(|| {
                "The server has answered and the expectation has come true. It can be verified."
                    .to_owned()
            });
        }
    }

    pub fn record_observation(&mut self, observed: Verifiability) {
        self.verifiability.record_observation(observed);
    }

    pub fn record_response_time(&mut self, now: Millis) {
        self.answered_at = now;
    }

    pub fn set_state(&mut self, state: OutcomeState, reason: String, now: Millis) {
        self.header.state = state;
        self.header.reason = reason;
        self.header.ended_at = (!state.is_open()).then_some(now);
        self.response_deadline = None;
        self.transaction_state.concluded_at = now;
        if !state.is_open() {
            self.header.challenge = None;
        }
    }

    pub fn set_settled_by(&mut self, signature: Signature) {
        self.header.settled_by = Some(signature);
    }

    pub fn set_challenge(&mut self, challenge: Option<String>) {
        self.header.challenge = challenge;
    }

    /// Keeps the first screenshot.
    pub fn attach_screenshot(&mut self, screenshot: &ScreenshotId) {
        self.header
            .screenshot
            .get_or_insert_with(|| screenshot.clone());
    }

    pub fn mark_tab_closed(&mut self) {
        self.header.watched = false;
        self.header.challenge = None;
    }

    pub fn revoke_approval(&mut self) {
        self.is_revoked = true;
    }

    pub fn release_writes(self, requests: &mut RequestTable) {
        requests.release_list(self.writes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::{build_request, build_response};

    const DEADLINE: Millis = 100;
    const ID: RequestId = RequestId(1);

    fn build_sent_submission() -> (Submission, RequestTable) {
        let classified = build_request(ID.0, "/q");
        let mut requests = RequestTable::default();
        requests.insert(&classified, 0);
        requests.mark_sent(ID, Disposition::Approved);
        let mut submission = Submission::without_step(Outcome::default(), DEADLINE);
        submission.add_stage(classified.request);
        submission.add_request(ID, &mut requests);
        (submission, requests)
    }

    #[test]
    fn unanswered_submit_is_unknown_at_its_deadline() {
        let (submission, requests) = build_sent_submission();
        assert!(
            submission
                .resolve_without_step(&requests, DEADLINE - 1)
                .is_none()
        );
        let (state, _) = submission
            .resolve_without_step(&requests, DEADLINE)
            .unwrap();
        assert_eq!(state, OutcomeState::Unknown);
    }

    #[test]
    fn second_copy_is_accepted_only_after_a_definite_response() {
        let (submission, mut requests) = build_sent_submission();
        let digests = &submission.header.digests;
        assert!(!submission.accepts_digests(digests, &requests));
        requests.set_response(ID, build_response(401));
        assert!(submission.accepts_digests(digests, &requests));
    }

    #[test]
    fn indefinite_response_excludes_further_requests() {
        let (submission, mut requests) = build_sent_submission();
        requests.set_response(ID, build_response(503));
        assert!(!submission.accepts_further_request(&requests));
    }
}
