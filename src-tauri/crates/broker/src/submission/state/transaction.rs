//! The later stages that a submit's approval covers, and the site's refusal of it.

use super::Submission;
use crate::request::{RequestTable, are_all_answered, are_all_successful};
use crate::submission::verifiability::{ManualReason, Verifiability};
use holdpoint_gate::{Refusal, Request, ResponseContent, StageEvidence, Transaction};
use holdpoint_model::{InputContext, Millis, OutcomeId, OutcomeState, RequestId, WriteRecord};
use std::sync::Arc;

/// How long after its last activity a submit that no step waits for takes a further stage.
const STAGE_TIMEOUT_MS: Millis = 60_000;
/// EMV 3-D Secure gives the cardholder this long for a challenge.
const CHALLENGE_TIMEOUT_MS: Millis = 600_000;

#[derive(Default)]
pub(super) struct TransactionState {
    pub transaction: Transaction,
    /// Counts the stages that were sent, and the responses after which another may follow.
    stage_event_count: usize,
    /// The server's latest refusal, with the request that it answered.
    server_refusal: Option<(RequestId, Refusal)>,
    page_refusal: Option<String>,
    /// The first stage was sent under the card of its own input.
    is_input_approved: bool,
    /// When its step stopped waiting, or its responses concluded it.
    pub concluded_at: Millis,
}

impl TransactionState {
    pub fn new(shown: Option<Arc<InputContext>>) -> Self {
        Self {
            transaction: Transaction::new(shown),
            ..Self::default()
        }
    }
}

impl Submission {
    pub fn transaction(&self) -> &Transaction {
        &self.transaction_state.transaction
    }

    pub fn is_input_approved(&self) -> bool {
        self.transaction_state.is_input_approved
    }

    pub fn mark_input_approved(&mut self) {
        self.transaction_state.is_input_approved = true;
    }

    pub fn stage_event_count(&self) -> usize {
        self.transaction_state.stage_event_count
    }

    /// The stages with no response yet. `None` if a stage failed, or the approval covers no more.
    pub fn list_unanswered_stages(
        &self,
        requests: &RequestTable,
        now: Millis,
    ) -> Option<Vec<RequestId>> {
        let state = &self.transaction_state;
        let timeout_ms = match self.header.challenge {
            Some(_) => CHALLENGE_TIMEOUT_MS,
            None => STAGE_TIMEOUT_MS,
        };
        let is_current = match self.header.state {
            OutcomeState::InFlight => true,
            OutcomeState::Unknown | OutcomeState::Sent => {
                now < state.concluded_at.max(self.answered_at) + timeout_ms
            }
            _ => false,
        };
        if !is_current
            || self.stages.is_empty()
            || self.is_revoked
            || state.page_refusal.is_some()
            || self.verifiability == Verifiability::ManualOnly(ManualReason::PartiallySent)
        {
            return None;
        }
        let (answered, unanswered): (Vec<_>, Vec<_>) = self
            .list_deciding_records(requests)
            .into_iter()
            .partition(|record| record.response.is_some());
        are_all_successful(&answered)
            .then(|| unanswered.iter().map(|record| record.write.id).collect())
    }

    /// Why `next` is a later stage of this transaction, which its approval covers.
    pub fn find_stage_evidence(
        &self,
        next: &Request,
        requests: &RequestTable,
        now: Millis,
    ) -> Option<StageEvidence> {
        if self.transaction().is_full() || self.header.digests.contains(&next.write.digest) {
            return None;
        }
        let unanswered_ids = self.list_unanswered_stages(requests, now)?;
        self.transaction()
            .find_stage_evidence(next, &unanswered_ids)
    }

    pub fn join_stage(&mut self, request: Arc<Request>) {
        self.transaction_state.stage_event_count += 1;
        self.transaction_state.transaction.add_stage(request);
    }

    /// See [`Transaction::covers_redirect`].
    pub fn covers_redirect(&self, start: Option<RequestId>, next: &Request) -> bool {
        !self.is_revoked && self.transaction().covers_redirect(start, next)
    }

    pub fn record_redirect(
        &mut self,
        start: Option<RequestId>,
        request: Arc<Request>,
        is_covered: bool,
    ) {
        let transaction = &mut self.transaction_state.transaction;
        transaction.add_redirect(start, request, is_covered);
    }

    pub fn set_purchase(&mut self, first_outcome: Option<OutcomeId>) {
        self.header.purchase = first_outcome;
    }

    /// Makes a submit that was concluded as sent, or that no step waits for, await a further response.
    pub fn await_response_until(&mut self, deadline: Millis) {
        if self.header.state == OutcomeState::Sent {
            self.header.state = OutcomeState::InFlight;
            self.header.ended_at = None;
            self.response_deadline = Some(deadline);
        }
        self.response_deadline = self.response_deadline.and(Some(deadline));
    }

    pub fn record_response_content(&mut self, id: RequestId, content: ResponseContent) {
        let state = &mut self.transaction_state;
        match content {
            ResponseContent::Values(values) => {
                state.transaction.record_response(id, values);
                state.stage_event_count += usize::from(state.transaction.has_several_stages());
            }
            ResponseContent::Refusal(refusal) => state.server_refusal = Some((id, refusal)),
        }
    }

    /// Returns whether `message` is the page's first refusal. Its confirmation then proves nothing.
    pub fn record_page_refusal(&mut self, message: String) -> bool {
        let is_first = self.transaction_state.page_refusal.is_none();
        if is_first {
            self.transaction_state.page_refusal = Some(message);
            self.require_manual_resolution(ManualReason::Refused);
        }
        is_first
    }

    pub fn has_page_refusal(&self) -> bool {
        self.transaction_state.page_refusal.is_some()
    }

    pub fn require_manual_resolution(&mut self, reason: ManualReason) {
        if !self.verifiability.is_manual_only() {
            self.verifiability = Verifiability::ManualOnly(reason);
        }
    }

    /// It is certain only if the server refused the one stage that could have had an effect.
    pub fn find_refusal(&self, requests: &RequestTable) -> Option<Refusal> {
        let state = &self.transaction_state;
        if state.server_refusal.is_none() && state.page_refusal.is_none() {
            let message = self.header.refusal.clone()?;
            return Some(Refusal {
                message,
                is_certain: false,
            });
        }
        // A page shows its error after a 502 or a reset too, and then knows nothing of the result.
        let records = self.list_deciding_records(requests);
        if !are_all_answered(&records) {
            return None;
        }
        let server_refusal = state.server_refusal.as_ref().and_then(|(id, refusal)| {
            let is_refused = |record: &&WriteRecord| record.write.id == *id;
            let had_no_effect = |record: &&WriteRecord| {
                is_refused(record) || state.transaction.is_preliminary_stage(record.write.id)
            };
            let is_outdated = !records.iter().any(is_refused) || are_all_successful(&records);
            (!is_outdated).then(|| Refusal {
                message: refusal.message.clone(),
                is_certain: refusal.is_certain && records.iter().all(had_no_effect),
            })
        });
        server_refusal.or_else(|| {
            Some(Refusal {
                message: state.page_refusal.clone()?,
                is_certain: false,
            })
        })
    }

    /// A submit that only opened a wizard paid nothing, whatever its card offered.
    pub fn remove_amount(&mut self) {
        self.header.details.amount = None;
        self.header.details.money = None;
    }

    pub fn set_agent_note(&mut self, note: String) {
        self.header.agent_note = Some(note);
    }

    /// Whether the operator's queue lists it: it is unknown, or its page waits for a person.
    pub fn is_pending(&self) -> bool {
        self.is_unknown() || self.header.challenge.is_some()
    }
}
