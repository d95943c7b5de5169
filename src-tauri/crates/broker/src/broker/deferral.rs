//! Under a mandate, a payment control is activated with no card, and the decision moves to its
//! request. Nobody has approved such an input, so whatever may be its submit is held.

use super::Broker;
use crate::{classification::ClassificationResult, history::HistoryKey, step::StepIntent};
use holdpoint_gate as gate;
use holdpoint_model::{InputContext, Origin, RequestType, RiskClass, SessionId};

const HELD_REASON: &str = "It follows a payment control, so it may be the submit.";

impl Broker {
    pub(super) fn can_defer_approval(
        &self,
        session: &SessionId,
        intent: &StepIntent,
        origins: &[Origin],
    ) -> bool {
        let ([origin], Some(input_context)) = (origins, intent.action.input_context()) else {
            return false;
        };
        !self.list_usable_mandates(session, origin).is_empty()
            && gate::is_payment_control(input_context)
            && !self.aborts_held_requests(input_context)
    }

    pub(super) fn aborts_held_requests(&self, input_context: &InputContext) -> bool {
        let control_key = &gate::compute_control_key(input_context);
        self.history
            .contains(HistoryKey::AbortsHeldRequests { control_key })
    }

    /// Reclassifies a harmless request of a deferred input, until that input's submit is identified.
    pub(super) fn hold_for_deferred_approval(&mut self, result: &mut ClassificationResult) {
        let is_read = result.is_read();
        let ClassificationResult {
            classified,
            attribution,
            ..
        } = result;
        let Ok(session) = self.sessions.get_mut(&classified.source.session) else {
            return;
        };
        let is_of_deferred_input = classified.has_cause
            && !attribution.is_read_only
            && attribution
                .find_step(session)
                .is_some_and(|step| step.awaits_deferred_submit());
        if !is_of_deferred_input {
            return;
        }
        let write = classified.write();
        let is_same_origin = write.endpoint.origin == Origin::from_url(&attribution.page_url);
        let may_be_submit = match classified.class {
            RiskClass::Transaction | RiskClass::Unknown => {
                if let Some(step) = session.step_mut() {
                    step.mark_submit_identified();
                }
                return;
            }
            RiskClass::Reversible => true,
            // A GET form submits by navigating, whatever its URL looks like.
            RiskClass::NoSideEffect if write.request_type == RequestType::Navigation => true,
            // A tracking pixel goes to another origin.
            RiskClass::NoSideEffect if is_read => {
                is_same_origin || write.request_type != RequestType::Resource
            }
            RiskClass::NoSideEffect => {
                is_same_origin && (write.amount.is_some() || write.payee.is_some())
            }
        };
        if may_be_submit {
            classified.reclassify("broker.deferred_approval", RiskClass::Unknown, HELD_REASON);
        }
    }
}
