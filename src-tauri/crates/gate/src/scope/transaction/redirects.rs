//! The redirects with which a server answers a stage.

use super::identifiers::IdentifierMatch;
use super::stage::PaymentStatus;
use super::{Transaction, is_single_call};
use crate::decode::Request;
use crate::features::NameCategories;
use crate::features::control::get_control_action;
use crate::scope::stages::role::StageRole;
use crate::vocabulary::category::*;
use holdpoint_model::{Origin, RequestId};
use std::sync::Arc;

/// Past this many hops in a transaction, none is covered.
const MAX_REDIRECTS: usize = 1_000;

#[derive(Clone)]
pub struct Redirect {
    /// The stage whose response began the chain. `None` if another request's did.
    pub start: Option<RequestId>,
    pub request: Arc<Request>,
    /// It is not a read, and passed under the transaction's approval.
    is_covered: bool,
}

fn get_url_actions(request: &Request) -> TermCategories {
    let names = NameCategories::from_first_call(request);
    (names.all | names.operations).intersection(PAY | DELETE | SEND | GRANT)
}

impl Transaction {
    pub fn add_redirect(
        &mut self,
        start: Option<RequestId>,
        request: Arc<Request>,
        is_covered: bool,
    ) {
        if self.redirects.len() < MAX_REDIRECTS {
            self.redirects.push(Redirect {
                start,
                request,
                is_covered,
            });
        }
    }

    /// Whether the approval covers `next`, the next hop of the chain that answers the stage `start`.
    /// With no `start`, it covers only the return of a payment to one of its own sites.
    pub fn covers_redirect(&self, start: Option<RequestId>, next: &Request) -> bool {
        let hops = self
            .redirects
            .iter()
            .filter(|hop| start.is_some() && hop.start == start);
        let is_first_hop = start.is_some() && hops.clone().next().is_none();
        let mut issued = self.issued.clone();
        for hop in hops.clone() {
            issued.add_redirect(&hop.request);
        }
        let previous = hops.clone().next_back().map(|hop| &hop.request);
        let identifiers = issued.match_request(next);
        let origin = &next.write.endpoint.origin;
        let role = StageRole::from_request(next);
        let is_own_origin = self.has_origin(origin);
        // The stage's own response may hand a payment to a provider, which then redirects within its site.
        let is_provider_page = self.is_payment()
            && previous.is_none_or(|previous| previous.write.endpoint.origin == *origin);
        let has_evidence = match identifiers {
            _ if start.is_none() => {
                identifiers != IdentifierMatch::OtherRecord
                    && is_own_origin
                    && self.is_payment()
                    && !self.is_empty()
            }
            // The first hop is the response itself, and issues the id of the record that was created.
            IdentifierMatch::OtherRecord => is_first_hop && is_own_origin,
            IdentifierMatch::None => is_own_origin || is_provider_page,
            IdentifierMatch::Handle | IdentifierMatch::Record => true,
        };
        has_evidence
            && self.redirects.len() < MAX_REDIRECTS
            && next.method == "GET"
            && is_single_call(next)
            && !self.has_endpoint(&next.write.endpoint)
            && !self.repeats_redirect(next)
            && self.get_approved_actions().contains(get_url_actions(next))
            && !self.adds_subscription(next)
            && (is_first_hop || !self.is_charged_again(origin, role))
            && self.build_terms(&issued).are_kept_by(next, role)
    }

    /// Whether `next` goes to the endpoint of a hop that passed under the approval.
    pub(super) fn repeats_redirect(&self, next: &Request) -> bool {
        let mut hops = self.redirects.iter();
        hops.any(|hop| hop.is_covered && hop.request.write.endpoint == next.write.endpoint)
    }

    fn has_origin(&self, origin: &Origin) -> bool {
        let mut shown = self.shown.iter();
        let mut stages = self.stages.iter();
        shown.any(|shown| Origin::from_url(&shown.url) == *origin)
            || stages.any(|stage| stage.request.write.endpoint.origin == *origin)
    }

    fn get_approved_actions(&self) -> TermCategories {
        let payment = if self.is_payment() { PAY } else { NONE };
        let stages = self.stages.iter();
        stages
            .map(|stage| get_url_actions(&stage.request))
            .chain(self.shown.as_deref().map(get_control_action))
            .fold(payment, TermCategories::union)
    }

    /// Whether a request to `origin` in `role` would charge after a stage has.
    fn is_charged_again(&self, origin: &Origin, role: StageRole) -> bool {
        let is_charge = |role| matches!(role, StageRole::Charge | StageRole::Capture);
        let mut stages = self.stages.iter();
        is_charge(role)
            && (self.status == PaymentStatus::Settled
                || stages.any(|stage| {
                    is_charge(stage.role) && stage.request.write.endpoint.origin == *origin
                }))
    }
}
