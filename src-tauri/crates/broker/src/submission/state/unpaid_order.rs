//! An ended submit that only created an order, and the submit that pays that order.

use super::Submission;
use crate::{
    request::{RequestTable, are_all_successful},
    step::StepIntent,
};
use holdpoint_model::{Disposition, Millis, Outcome, OutcomeId, OutcomeState};

/// How long the agent has to sign in to the provider and pay.
const PAYMENT_TIMEOUT_MS: Millis = 600_000;

impl Submission {
    /// Whether it created an order on an approval, and moved no money.
    pub fn is_unpaid_order(&self, requests: &RequestTable, now: Millis) -> bool {
        if !matches!(
            self.header.state,
            OutcomeState::Verified | OutcomeState::Sent
        ) || self.is_revoked
            || now >= self.transaction_state.concluded_at + PAYMENT_TIMEOUT_MS
            || !self.transaction().is_unpaid_order()
        {
            return false;
        }
        let records = self.list_deciding_records(requests);
        are_all_successful(&records)
            && !self.has_outstanding_request(requests)
            && records
                .iter()
                .all(|record| record.disposition == Disposition::Approved)
    }

    /// The submit `id` of the step `intent`, with this order's cards, facts, tab and transaction.
    pub fn into_payment(
        mut self,
        id: OutcomeId,
        intent: &StepIntent,
        requests: &mut RequestTable,
        now: Millis,
    ) -> Self {
        let mut order = self.build_outcome(requests);
        let order_digests = std::mem::take(&mut order.digests);
        let header = Outcome {
            id,
            dispatched_at: now,
            state: OutcomeState::InFlight,
            reason: String::new(),
            ended_at: None,
            ..order
        };
        let mut payment = Self::from_step(header, intent);
        payment.header.digests.extend(order_digests);
        payment.transaction_state.transaction =
            std::mem::take(&mut self.transaction_state.transaction);
        self.release_writes(requests);
        payment
    }
}
