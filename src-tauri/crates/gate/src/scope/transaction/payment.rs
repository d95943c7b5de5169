//! Whether a request is a later stage of a payment. A payment has one order and one charge.

use super::identifiers::{IdentifierMatch, IssuedIdentifiers};
use super::stage::PaymentStatus;
use super::terms::{Terms, is_instrument};
use super::{AdditionalPayment, StageEvidence, Transaction};
use crate::decode::{Parameter, Request};
use crate::features::amount_notation::AmountNotation;
use crate::features::control::get_control_action;
use crate::features::payment_stage::is_payment;
use crate::features::{NameCategories, page_facts};
use crate::scope::stages::recurrence::{is_recurring, mentions_recurrence};
use crate::scope::stages::role::{StageRole, list_name_words};
use crate::scope::stages::words::WORDS;
use crate::values::is_id;
use crate::vocabulary::category::*;
use holdpoint_model::{Origin, RequestId, RequestType};

const MAX_PAYMENT_STAGES: usize = 16;

impl Transaction {
    pub(super) fn is_payment(&self) -> bool {
        let shown = self.shown.as_deref();
        shown.is_some_and(|shown| get_control_action(shown) == PAY)
            || self.stages.iter().any(|stage| is_payment(&stage.request))
    }

    /// Whether a stage may have moved money. An order that precedes every instrument is taken to
    /// await its payment.
    pub fn has_charged(&self) -> bool {
        let mut has_instrument = false;
        self.stages.iter().any(|stage| {
            has_instrument |= stage.request.iter_parameters().any(is_instrument);
            match stage.role {
                StageRole::Order => has_instrument,
                role => !role.is_preliminary(),
            }
        })
    }

    fn has_role(&self, role: StageRole) -> bool {
        self.stages.iter().any(|stage| stage.role == role)
    }

    /// Whether no stage so far moves money or places an order.
    pub fn is_only_prepared(&self) -> bool {
        self.stages.iter().all(|stage| stage.role.is_preliminary())
    }

    pub(super) fn find_payment_evidence(
        &self,
        next: &Request,
        unanswered_ids: &[RequestId],
    ) -> Option<StageEvidence> {
        let role = StageRole::from_request(next);
        let names = NameCategories::from_first_call(next);
        let is_protocol = matches!(role, StageRole::Protocol(_));
        // The URLs that receive the results of 3-D Secure have names such as `notify` and `hooks`.
        let names_other_action = next.method == "DELETE"
            || names.all.intersects(DELETE | GRANT)
            || !is_protocol
                && (names.all.intersects(SEND)
                    || role != StageRole::Preparation
                        && names
                            .last
                            .intersects(MESSAGE_RESOURCE | PERMISSION_RESOURCE));
        if self.stages.len() >= MAX_PAYMENT_STAGES
            || !self.is_payment()
            || names_other_action
            || self.follows_reversal(next, role)
            || self.repeats_stage(next, role)
            || self.adds_subscription(next)
            || !self.build_terms(&self.issued).are_kept_by(next, role)
        {
            return None;
        }
        let identifiers = self.issued.match_request(next);
        let awaits_charge = self.stages.iter().any(|stage| {
            !stage.role.is_preliminary() && unanswered_ids.contains(&stage.request.write.id)
        });
        match (identifiers, role) {
            (IdentifierMatch::OtherRecord, _) => None,
            // A page posts these while it is still loading.
            (_, StageRole::Protocol(_)) => Some(StageEvidence::Protocol),
            _ if awaits_charge || !self.accepts_role(next, role, names, identifiers) => None,
            (IdentifierMatch::None, _) => (unanswered_ids.is_empty()
                && self.is_named_as_stage(next, role, names))
            .then_some(StageEvidence::Name),
            _ => Some(StageEvidence::Identifier),
        }
    }

    /// Whether the transaction began with a refund or a cancellation, and `next` does more than
    /// authenticate or confirm that.
    fn follows_reversal(&self, next: &Request, role: StageRole) -> bool {
        let is_refund = |request: &Request| WORDS.refund.contains_any(&list_name_words(request));
        let is_reversal = self.stages.first().is_some_and(|first| {
            let names = NameCategories::from_first_call(&first.request);
            !first.role.is_preliminary()
                && (is_refund(&first.request) || names.last.intersects(DELETE))
        });
        let confirms_refund = is_refund(next)
            && matches!(
                role,
                StageRole::Authorization(_) | StageRole::Capture | StageRole::Confirmation(_)
            );
        is_reversal && !role.is_preliminary() && !confirms_refund
    }

    pub(super) fn build_terms<'a>(&'a self, issued: &'a IssuedIdentifiers) -> Terms<'a> {
        Terms {
            shown: self.shown.as_deref(),
            earlier: self.stages.iter().map(|stage| &*stage.request).collect(),
            issued,
            has_charged: self.has_charged(),
        }
    }

    fn repeats_stage(&self, next: &Request, role: StageRole) -> bool {
        let mut stages = self.stages.iter();
        stages.any(|stage| stage.is_repeated_by(next, role)) || self.repeats_redirect(next)
    }

    /// Whether `request` must be treated as a stage, so that it leaves once and its response
    /// counts, although the gate classifies it as harmless.
    pub fn must_track(&self, request: &Request, unanswered_ids: &[RequestId]) -> bool {
        let role = StageRole::from_request(request);
        if matches!(role, StageRole::Protocol(_)) {
            return self.is_payment();
        }
        let is_expected = self.status == PaymentStatus::AwaitingAction || self.is_only_prepared();
        is_expected
            && !matches!(role, StageRole::Other | StageRole::Preparation)
            && !NameCategories::from_first_call(request)
                .last
                .intersects(POLL)
            && self.find_stage_evidence(request, unanswered_ids) == Some(StageEvidence::Identifier)
    }

    fn accepts_role(
        &self,
        next: &Request,
        role: StageRole,
        names: NameCategories,
        identifiers: IdentifierMatch,
    ) -> bool {
        if !role.is_preliminary() && self.contradicts_card(next) {
            return false;
        }
        let has_charged = self.has_charged();
        // With a token it could charge again, so it must name the payment and have no instrument.
        let records_payment =
            identifiers == IdentifierMatch::Record && !next.iter_parameters().any(is_instrument);
        if self.status == PaymentStatus::Settled || self.has_role(StageRole::Capture) {
            let is_recording_role = matches!(role, StageRole::Confirmation(_))
                || role == StageRole::Order && !self.has_role(StageRole::Order);
            return is_recording_role && records_payment && next.write.amount.is_none();
        }
        match role {
            // Saving the instrument for later outlasts the payment.
            StageRole::Preparation => {
                !has_charged && !names.last.intersects(CHANGE) || self.is_only_prepared()
            }
            StageRole::Charge => !has_charged,
            StageRole::Order => !self.has_role(role) && (!has_charged || records_payment),
            StageRole::Other if identifiers > IdentifierMatch::None => {
                let write_names = IRREVERSIBLE | CHANGE | SENSITIVE_RESOURCE | BASKET | SIGN_UP;
                let spends_token = self.is_only_prepared() && !names.last.intersects(SIGN_UP);
                let is_expected = self.status == PaymentStatus::AwaitingAction
                    || !has_charged && !self.is_page_origin(next);
                spends_token
                    || is_expected
                        && !names.last.intersects(write_names)
                        && next.write.amount.is_none()
            }
            _ => true,
        }
    }

    fn is_page_origin(&self, request: &Request) -> bool {
        let mut shown = self.shown.iter();
        shown.all(|shown| Origin::from_url(&shown.url) == request.write.endpoint.origin)
    }

    /// Whether a response priced the payment at another amount than the card's.
    fn contradicts_card(&self, next: &Request) -> bool {
        let Some((shown, priced)) = self.shown.as_deref().zip(self.response_amount.as_ref()) else {
            return false;
        };
        page_facts::find_amount(shown)
            .is_some_and(|stated| !AmountNotation::new(shown, next).matches_sum(&stated, &[priced]))
    }

    /// Whether `next`, which has no identifier, is named as a later stage or is the payment that the
    /// earlier stages only prepared.
    fn is_named_as_stage(&self, next: &Request, role: StageRole, names: NameCategories) -> bool {
        if role == StageRole::Preparation {
            return is_payment(next);
        }
        let origin = &next.write.endpoint.origin;
        let mut requests = self.stages.iter().map(|stage| &stage.request);
        let is_known_origin = self.is_page_origin(next)
            || requests
                .clone()
                .any(|sent| sent.write.endpoint.origin == *origin);
        let is_only_prepared = self.is_only_prepared();
        // The payment for a tokenised card carries its token, and that for a record its id.
        let lacks_identifier = self.issued.has_response_identifier()
            && if is_only_prepared {
                requests.any(|sent| sent.iter_parameters().any(is_instrument))
            } else {
                next.segments.iter().any(|segment| is_id(segment)) && !role.is_preliminary()
            };
        // "Confirm" and "verify" end many flows, so such a request must also concern a payment, or name nothing else.
        let named_segment_count = next
            .segments
            .iter()
            .filter(|segment| segment.len() > 3 && !is_id(segment))
            .count();
        let concerns_payment = is_payment(next)
            || named_segment_count <= 1
            || !names.last.intersects(CONFIRM | COMMIT);
        is_known_origin
            && !lacks_identifier
            && (names.last.intersects(LATER_STAGE) && concerns_payment
                || is_only_prepared && (is_payment(next) || names.last.intersects(CONFIRM)))
    }

    /// After a tokenisation, a subscription is the payment itself if the card spoke of one.
    pub(super) fn adds_subscription(&self, next: &Request) -> bool {
        is_recurring(next)
            && !self.stages.iter().any(|stage| is_recurring(&stage.request))
            && !(self.is_only_prepared() && self.shown.as_deref().is_some_and(mentions_recurrence))
    }

    /// Whether `next` only asks for the status of this payment. Unlike a stage, it may be repeated.
    pub fn is_status_poll(&self, next: &Request) -> bool {
        let names = NameCategories::from_first_call(next);
        let write_verbs = IRREVERSIBLE | CONFIRM | CHANGE;
        let is_lookup_key = |parameter: &Parameter| {
            !is_instrument(parameter)
                && (parameter.is_operation()
                    || parameter.categories.intersects(NONCE | VOLATILE | SECRET)
                    || self.issued.contains_value(parameter))
        };
        names.last.intersects(POLL)
            && !(names.last | names.operations).intersects(write_verbs)
            && !names.all.intersects(write_verbs.difference(PAY))
            && next.method == "POST"
            && next.write.request_type == RequestType::Script
            && super::is_single_call(next)
            && next.iter_parameters().all(is_lookup_key)
            && self.issued.match_request(next) > IdentifierMatch::None
    }

    /// What `next`, which did not join, may cost beyond the approved payment.
    pub fn find_additional_payment(&self, next: &Request) -> Option<AdditionalPayment> {
        let names = NameCategories::from_first_call(next);
        if !self.is_payment() || next.method == "DELETE" || names.all.intersects(DELETE) {
            return None;
        }
        if self.adds_subscription(next) {
            return Some(AdditionalPayment::Subscription);
        }
        let role = StageRole::from_request(next);
        let is_separate = self.has_charged()
            || self.repeats_stage(next, role)
            || self.issued.match_request(next) == IdentifierMatch::OtherRecord;
        let may_charge = match role {
            StageRole::Other => next.write.amount.is_some() || names.last.intersects(PAY),
            role => !role.is_preliminary() && is_payment(next),
        };
        (may_charge && is_separate).then_some(AdditionalPayment::SecondCharge)
    }
}
