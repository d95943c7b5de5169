//! The operator's mandates: checks that each covered submit is within one that is durable.

use super::{PAYMENTS, Simulation};
use crate::events::RequestKind;
use holdpoint_model::*;
use std::collections::{BTreeMap, BTreeSet};

const ORIGIN: &str = "https://bank.example";
const TOTAL_CENTS: u32 = 4_500;
const DURATION_MS: Millis = 300_000;

#[derive(Default)]
pub(super) struct MandateModel {
    stored_mandates: BTreeMap<MandateId, Mandate>,
    stored_reservations: BTreeMap<OutcomeId, Reservation>,
    revoked_ids: BTreeSet<MandateId>,
    /// The receipts that name a mandate as their decider.
    covered_card_ids: BTreeSet<ApprovalRequestId>,
    /// The covered submits that reached the server, with their mandates.
    sent: Vec<(RequestId, MandateId)>,
    /// The submits that the operator has settled as not happened.
    unbooked_ids: BTreeSet<RequestId>,
}

impl MandateModel {
    pub fn store_entry(&mut self, entry: Entry) {
        match entry {
            Entry::Mandate(mandate) => {
                self.stored_mandates.insert(mandate.id.clone(), *mandate);
            }
            Entry::Reservation(reservation) => {
                self.stored_reservations
                    .insert(reservation.outcome.clone(), *reservation);
            }
            Entry::ApprovalRecord(record) if record.decider == Some(DecisionSource::Mandate) => {
                self.covered_card_ids.insert(record.approval_request.id);
            }
            _ => {}
        }
    }

    /// A revocation that a crash lost was never acknowledged to the operator.
    pub fn recover(&mut self) -> Recovered {
        let mandates = &self.stored_mandates;
        self.revoked_ids.retain(|id| {
            mandates
                .get(id)
                .is_some_and(|mandate| mandate.revoked_at.is_some())
        });
        Recovered {
            mandates: mandates.values().cloned().collect(),
            reservations: self.stored_reservations.values().cloned().collect(),
            ..Recovered::default()
        }
    }
}

fn build_payment(agent_index: usize, invoice_number: u8) -> Payment {
    Payment {
        payee: PAYMENTS[agent_index].0.to_owned(),
        amount: PAYMENTS[agent_index].1.to_owned(),
        currency: "EUR".to_owned(),
        reference: Some(format!("INV-{invoice_number}")),
        account: None,
    }
}

impl Simulation<'_> {
    pub(super) fn create_limit(&mut self) {
        let limit = SpendingLimit {
            origin: ORIGIN.into(),
            payees: PAYMENTS.map(|(payee, _)| payee.to_owned()).into(),
            currency: "EUR".to_owned(),
            max_amount: "25.00".to_owned(),
            total_amount: (TOTAL_CENTS / 100).to_string(),
            expires_at: self.now + DURATION_MS,
            ..SpendingLimit::default()
        };
        self.broker
            .create_mandate(limit, Signature::default())
            .unwrap();
    }

    /// Proposes the invoices 0 and 1.
    pub(super) fn propose_batch(&mut self, agent_index: usize) {
        let proposal = BatchProposal {
            origin: ORIGIN.into(),
            payments: [0, 1]
                .map(|number| build_payment(agent_index, number))
                .into(),
        };
        // Earlier denials or too many cards may refuse it, which changes nothing.
        let _ = self.broker.propose_batch(
            &self.get_ids(agent_index).0,
            None,
            proposal,
            Vec::new(),
            None,
        );
    }

    pub(super) fn revoke_mandates(&mut self) {
        let views = self.broker.list_mandates().into_iter();
        let in_force = views.filter(|view| view.expires_at > self.now);
        self.mandates
            .revoked_ids
            .extend(in_force.map(|view| view.id));
        self.broker.revoke_mandates(None);
    }

    pub(super) fn has_mandate_in_force(&self) -> bool {
        let mut views = self.broker.list_mandates().into_iter();
        views
            .any(|view| view.expires_at > self.now && !self.mandates.revoked_ids.contains(&view.id))
    }

    pub(super) fn record_unbooked(&mut self, outcome: &Outcome) {
        let ids = outcome.requests.iter().map(|record| record.write.id);
        self.mandates.unbooked_ids.extend(ids);
    }

    /// Returns whether submit `id` is sent under a mandate, which must then cover it.
    pub(super) fn check_covered_submit(&mut self, id: RequestId) -> bool {
        let model = &self.mandates;
        let outcome = self.find_stored_outcome(id);
        let reservation = outcome.and_then(|outcome| model.stored_reservations.get(&outcome.id));
        let Some(reservation) = reservation.cloned() else {
            return false;
        };
        // A submit that a card approved also uses up its line, or may join a covered outcome.
        let is_waived = outcome.is_some_and(|outcome| {
            outcome
                .approval_requests
                .iter()
                .any(|card| model.covered_card_ids.contains(card))
        });
        if !is_waived || self.requests[&id].approved_on.is_some() {
            return false;
        }
        let mandate = &model.stored_mandates[&reservation.mandate];
        assert!(
            !model.revoked_ids.contains(&mandate.id),
            "a revoked mandate sent a submit"
        );
        assert!(reservation.reserved_at < mandate.expires_at());
        assert_eq!(reservation.released_at, None);
        let may_be_booked = |id: &RequestId| {
            !model.unbooked_ids.contains(id) && self.requests[id].response != Some(Some(402))
        };
        let booked: Vec<_> = model
            .sent
            .iter()
            .filter(|(id, mandate_id)| *mandate_id == mandate.id && may_be_booked(id))
            .map(|(id, _)| &self.requests[id])
            .chain([&self.requests[&id]])
            .map(|request| match request.kind {
                RequestKind::Invoice(number) => build_payment(request.agent_index, number),
                other => panic!("a mandate covered {other:?}, which states no payment"),
            })
            .collect();
        match &mandate.terms {
            MandateTerms::Limit(_) => {
                let to_cents =
                    |payment: &Payment| payment.amount.replace('.', "").parse::<u32>().unwrap();
                let spent_cents: u32 = booked.iter().map(to_cents).sum();
                assert!(spent_cents <= TOTAL_CENTS, "{spent_cents} cents were spent");
                self.coverage.covered_by_limit += 1;
            }
            MandateTerms::Batch(batch) => {
                let mut unused: Vec<_> = batch.lines.iter().map(|line| &line.payment).collect();
                for payment in &booked {
                    let index = unused.iter().position(|line| *line == payment);
                    unused.remove(index.expect("a payment was sent with no unused line"));
                }
                self.coverage.covered_by_batch += 1;
            }
        }
        self.mandates.sent.push((id, reservation.mandate));
        true
    }
}
