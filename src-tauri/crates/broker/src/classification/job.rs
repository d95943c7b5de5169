//! The work on one request that needs no access to the broker.

use super::attribution::{Attribution, RequestCause};
use crate::{
    background::BackgroundPatterns,
    origins::collect_origins,
    request::{ClassifiedRequest, RequestSource},
    session::Session,
};
use holdpoint_gate as gate;
use holdpoint_model::{RawRequest, RequestId, RequestType, RiskClass, SessionId, TabId};
use holdpoint_redaction::Redactor;
use std::sync::Arc;

pub struct PausedRequest {
    pub session: SessionId,
    pub id: RequestId,
    /// `None` for a worker's request.
    pub tab: Option<TabId>,
    pub raw: RawRequest,
    /// The request that a 307 or 308 redirected to this one.
    pub redirect_of: Option<RequestId>,
}

/// Run it with no lock held, and pass the result to [`crate::Broker::finish_request`].
#[must_use = "the request stays paused until its job's result reaches the broker"]
pub struct ClassificationJob {
    paused: PausedRequest,
    attribution: Attribution,
    redactor: Redactor,
    background_patterns: Arc<BackgroundPatterns>,
}

/// What the gate alone makes of a request.
#[derive(Clone, Copy, PartialEq)]
enum GateResult {
    Read,
    Write(RiskClass),
}

#[must_use = "the request stays paused until this result reaches the broker"]
pub struct ClassificationResult {
    pub(crate) classified: ClassifiedRequest,
    pub(crate) attribution: Attribution,
    pub(crate) redirect_of: Option<RequestId>,
    pub(crate) is_redirected: bool,
    /// See [`RawRequest::redirect_chain_start`].
    pub(crate) redirect_chain_start: Option<RequestId>,
    gate_result: GateResult,
}

impl ClassificationJob {
    pub(crate) fn new(paused: PausedRequest, attribution: Attribution, session: &Session) -> Self {
        Self {
            paused,
            attribution,
            redactor: session.redactor().clone(),
            background_patterns: session.background_patterns().clone(),
        }
    }

    /// Decodes and classifies the request.
    pub fn run(self) -> ClassificationResult {
        let Self {
            paused,
            attribution,
            redactor,
            background_patterns,
        } = self;
        let request = Arc::new(gate::decode_request(paused.id, &paused.raw, &redactor));
        let classify = |cause: &RequestCause| {
            if attribution.is_read_only {
                return None;
            }
            let features = gate::RequestFeatures::new(
                &request,
                cause.as_gate_cause(),
                &attribution.typed_values,
            );
            gate::classify_request(&features)
        };

        let is_background_traffic = background_patterns.matches_write(&request.write)
            && classify(&RequestCause::Background)
                .is_some_and(|classification| classification.class == RiskClass::Unknown);
        let step = attribution.step.as_ref();
        let step_cause = match step {
            Some(step) if !is_background_traffic => step.cause.as_ref(),
            _ => None,
        };
        let script_cause = attribution
            .script_cause
            .as_ref()
            .filter(|_| !is_background_traffic || paused.raw.is_from_client_script);
        let cause = script_cause
            .or(step_cause)
            .unwrap_or(&attribution.default_cause);
        let classification = classify(cause);
        let deciding_rule = classification.as_ref().map(|found| found.rule_id);
        let (gate_result, class, reason) = match classification {
            Some(found) => (GateResult::Write(found.class), found.class, found.reason),
            None => (
                GateResult::Read,
                RiskClass::NoSideEffect,
                "It only reads.".to_owned(),
            ),
        };

        let is_read_by_itself = !class.is_harmless()
            && paused.raw.request_type == RequestType::Script
            && matches!(cause, RequestCause::Input(_))
            && step.is_some_and(|step| step.has_submitted)
            && classify(&RequestCause::Background)
                .is_some_and(|found| found.class == RiskClass::NoSideEffect);

        let input_context = match cause {
            RequestCause::Input(input_context) => Some(input_context.clone()),
            _ => None,
        };
        let frame_url = input_context
            .as_ref()
            .map(|context| context.frame_url.as_str());
        let urls = [attribution.page_url.as_str(), paused.raw.url.as_str()];
        let source = RequestSource {
            session: paused.session,
            tab: attribution.tab.clone(),
            step: step
                .filter(|step| step.is_running || step_cause.is_some())
                .map(|step| step.id.clone()),
            origins: collect_origins(urls.into_iter().chain(frame_url)),
            input_context,
        };
        let mut classified = ClassifiedRequest {
            id: paused.id,
            source,
            request,
            class,
            deciding_rule,
            reason,
            has_cause: step_cause.is_some() || script_cause.is_some() || attribution.is_taken_over,
        };
        if class == RiskClass::Reversible {
            if step_cause.is_some() && step.is_some_and(|step| step.is_marked_irreversible) {
                let reason = "The agent marked this step as irreversible.";
                classified.reclassify(
                    "broker.declared_irreversible",
                    RiskClass::Transaction,
                    reason,
                );
            } else if let Some(RequestCause::Input(input_context)) = script_cause
                && let Some(control) = gate::classify_control(input_context)
            {
                // A real click on this control would have stopped before the input.
                classified.reclassify(
                    "broker.scripted_control",
                    RiskClass::Transaction,
                    &control.reason,
                );
            } else if script_cause.is_none() && matches!(cause, RequestCause::Script) {
                // A script can activate any control, with no label to classify it by.
                let reason = "A script of the agent's may have sent it.";
                classified.reclassify("broker.agent_script", RiskClass::Unknown, reason);
            }
        }
        ClassificationResult {
            classified,
            attribution: Attribution {
                is_read_by_itself,
                ..attribution
            },
            redirect_of: paused.redirect_of,
            is_redirected: paused.raw.redirected,
            redirect_chain_start: paused.raw.redirect_chain_start,
            gate_result,
        }
    }
}

impl ClassificationResult {
    pub(crate) fn is_read(&self) -> bool {
        self.gate_result == GateResult::Read && self.classified.class == RiskClass::NoSideEffect
    }

    /// A request may have been recognised as a submit only by its control, and a reload or a retry
    /// has no control. A repeat is therefore a transaction, whatever the gate says.
    pub(crate) fn mark_as_repeat(&mut self) {
        if !self.attribution.is_read_only
            && self.gate_result != GateResult::Write(RiskClass::Transaction)
        {
            let reason = "The same request has needed approval before.";
            self.classified
                .reclassify("broker.repeat", RiskClass::Transaction, reason);
        }
    }
}
