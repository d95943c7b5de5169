//! Lets an input on a provider's page pay the order that an approved input created.
//!
//! That input has no approval. It is dispatched as under a mandate, so whatever may be its submit is
//! held, and only a later stage of the order's transaction is sent with no card. The order's outcome
//! stays ended: the payment gets its own, which takes over the transaction and the receipt.

use super::Broker;
use crate::{
    classification::Attribution, error::BrokerError, request::ClassifiedRequest, step::StepIntent,
    submission::Submission,
};
use holdpoint_gate::{self as gate, StageEvidence};
use holdpoint_model::{Disposition, Origin, SessionId, TabId};

impl Broker {
    /// The session's last submit, if it only created an order that the operator approved.
    fn find_unpaid_order(&self, session: &SessionId) -> Option<&Submission> {
        let follow_up = self.follow_ups.get(session)?;
        let order = follow_up.ended_submission.as_ref()?;
        let is_payable = follow_up.may_pay_order && order.is_unpaid_order(&self.requests, self.now);
        is_payable.then_some(order)
    }

    /// The tab that opened `tab`, if an unpaid order was created there. A popup usually closes on
    /// its payment, and its opener then captures it and shows the result.
    pub fn find_order_opener(&self, session: &SessionId, tab: &TabId) -> Option<TabId> {
        let opener = &self.find_unpaid_order(session)?.header().tab;
        let tabs = self.sessions.get(session).ok()?.tabs();
        (opener != tab && tabs.is_same_or_popup_of(tab, opener)).then(|| opener.clone())
    }

    /// The opener in which the result of the session's step may show.
    pub fn get_step_opener(&self, session: &SessionId) -> Option<TabId> {
        self.sessions.find_step(session)?.opener().cloned()
    }

    /// The unpaid order, if `intent` is an input in its popup, or on another origin in its tab.
    pub(super) fn find_order_of_provider_input(
        &self,
        session: &SessionId,
        intent: &StepIntent,
    ) -> Option<&Submission> {
        let order = self.find_unpaid_order(session)?;
        let input_origin = Origin::from_url(&intent.action.input_context()?.frame_url);
        let is_on_provider_page = if intent.tab == order.header().tab {
            input_origin != Origin::from_url(&order.input_context()?.url)
        } else {
            self.find_order_opener(session, &intent.tab).is_some()
        };
        is_on_provider_page.then_some(order)
    }

    /// Whether `intent` may pay the unpaid order. In a popup, that needs its `opener`.
    pub(super) fn may_pay_order(
        &self,
        session: &SessionId,
        intent: &StepIntent,
        opener: Option<&TabId>,
    ) -> bool {
        let order = self.find_order_of_provider_input(session, intent);
        let Some((order, context)) = order.zip(intent.action.input_context()) else {
            return false;
        };
        let header = order.header();
        header.tab == *opener.unwrap_or(&intent.tab)
            && !self.aborts_held_requests(context)
            && header
                .details
                .amount
                .as_deref()
                .is_some_and(|amount| order.transaction().is_restated_by(amount, context))
    }

    /// Whether `classified` is the first submit of an input that may pay the unpaid order, and
    /// carries an identifier of that order.
    pub(super) fn is_order_payment(
        &self,
        classified: &ClassifiedRequest,
        attribution: &Attribution,
    ) -> bool {
        let source = &classified.source;
        let Ok(session) = self.sessions.get(&source.session) else {
            return false;
        };
        let step = attribution
            .find_step(session)
            .filter(|step| step.is_running() && step.may_pay_order() && step.outcome().is_none());
        let context = step.and_then(|step| step.intent().action.input_context());
        let Some((order, context)) = self.find_unpaid_order(&source.session).zip(context) else {
            return false;
        };
        let request = &classified.request;
        let digests = std::slice::from_ref(&request.write.digest);
        session.tabs().get_script(&source.tab).is_none()
            && self.history.find_last_sent_at(digests, self.now).is_none()
            && order.transaction().find_stage_evidence(request, &[])
                == Some(StageEvidence::Identifier)
            && gate::find_mismatch(context, request).is_none()
    }

    /// Call it only if [`Self::is_order_payment`] is true.
    pub(super) fn commit_order_payment(
        &mut self,
        classified: &ClassifiedRequest,
    ) -> Result<(), BrokerError> {
        let source = &classified.source;
        let id = self.ids.generate_outcome_id();
        self.submissions.check_none_open(&source.origins, &id)?;
        let step = self.sessions.find_running_step(&source.session);
        let step = step.ok_or(BrokerError::StepStopped)?;
        let order = self.follow_ups.take_ended_submission(&source.session);
        let order = order.ok_or(BrokerError::StepStopped)?;
        let mut payment =
            order.into_payment(id.clone(), step.intent(), &mut self.requests, self.now);
        payment.join_stage(classified.request.clone());
        step.set_outcome(id.clone());
        self.submissions.insert(payment);
        let reason = "It pays the order that was approved, and carries its identifier.";
        self.commit_requests(&[classified.id], &id, Disposition::Approved, reason, None);
        Ok(())
    }
}
