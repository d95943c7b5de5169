//! What may have caused a request, copied from its session at the moment it was paused.

use crate::{
    request::RequestTable,
    session::Session,
    step::{StepAction, StepExecution, StepRisk},
};
use holdpoint_gate as gate;
use holdpoint_model::{InputContext, Millis, RawRequest, RequestType, StepId, TabId};
use std::sync::Arc;

/// The owned form of [`gate::Cause`].
pub(crate) enum RequestCause {
    Input(Arc<InputContext>),
    Navigation,
    Script,
    Load,
    Background,
}

impl RequestCause {
    pub fn as_gate_cause(&self) -> gate::Cause<'_> {
        match self {
            Self::Input(input_context) => gate::Cause::Input(input_context),
            Self::Navigation => gate::Cause::Goto,
            Self::Script => gate::Cause::Script,
            Self::Load => gate::Cause::Load,
            Self::Background => gate::Cause::Background,
        }
    }
}

/// The step that had been dispatched to the request's tab.
pub(crate) struct AttributedStep {
    pub id: StepId,
    /// See [`Session::step_number`].
    pub number: u64,
    pub risk: StepRisk,
    pub is_running: bool,
    pub has_submitted: bool,
    pub is_marked_irreversible: bool,
    /// The step's action, if the request's timing and type allow it as the cause.
    pub cause: Option<RequestCause>,
}

pub(crate) struct Attribution {
    pub tab: TabId,
    pub page_url: String,
    /// Identifies the tab's document.
    pub load_sequence: Option<u64>,
    pub typed_values: Arc<Vec<String>>,
    pub step: Option<AttributedStep>,
    /// What a CDP client's script did to send the request. It takes precedence over `step`.
    pub script_cause: Option<RequestCause>,
    /// The cause if it is not `step`.
    pub default_cause: RequestCause,
    pub is_taken_over: bool,
    /// The request is decoded, but the gate is not asked.
    pub is_read_only: bool,
    /// It follows the submit of `step`, and has no side effect if its control is disregarded. Its job sets this.
    pub is_read_by_itself: bool,
}

impl Attribution {
    /// `tab` is `None` for a worker's request. `is_read_only` starts as false.
    pub fn new(
        session: &Session,
        tab: Option<&TabId>,
        raw: &RawRequest,
        requests: &RequestTable,
        now: Millis,
    ) -> Self {
        let tabs = session.tabs();
        let step = session.find_dispatched_step(tab);
        let tab = tab
            .or_else(|| Some(&session.step()?.intent().tab))
            .or_else(|| tabs.list_ids().next())
            .cloned()
            .unwrap_or_default();
        let has_loaded_page = |step: &StepExecution| {
            step.is_page_replaced() || matches!(step.intent().action, StepAction::Navigate)
        };
        let default_cause = if tabs.get_script(&tab).is_some() {
            // A script can set a timer.
            RequestCause::Script
        } else if let Some(action) = tabs.get_side_action(&tab) {
            match action {
                StepAction::Input(context) => RequestCause::Input(context.clone()),
                _ if raw.request_type == RequestType::Navigation => RequestCause::Navigation,
                _ => RequestCause::Load,
            }
        } else if step.is_some_and(has_loaded_page) && !session.is_taken_over() {
            RequestCause::Load
        } else {
            RequestCause::Background
        };
        let client = session.script_client().filter(|_| !session.is_taken_over());
        let script_cause = match client.and_then(|client| client.find_input(&tab, raw, now)) {
            Some(input_context) => Some(RequestCause::Input(input_context.clone())),
            None => raw.is_from_client_script.then_some(RequestCause::Script),
        };
        Self {
            script_cause,
            page_url: tabs.get_url(&tab).to_owned(),
            load_sequence: tabs.get_load_sequence(&tab),
            typed_values: tabs.get_typed_values(&tab),
            tab,
            step: step.map(|step| AttributedStep {
                id: step.intent().step.clone(),
                number: session.step_number(),
                risk: step.risk(),
                is_running: step.is_running(),
                has_submitted: step.has_submitted(requests),
                is_marked_irreversible: step.intent().irreversible,
                cause: step
                    .is_cause_of(raw, requests, now)
                    .then(|| match &step.intent().action {
                        StepAction::Input(context) => RequestCause::Input(context.clone()),
                        StepAction::Navigate => RequestCause::Navigation,
                        StepAction::Script(_) => RequestCause::Script,
                    }),
            }),
            default_cause,
            is_taken_over: session.is_taken_over(),
            is_read_only: false,
            is_read_by_itself: false,
        }
    }

    /// The session's step, if it is still the one that had been dispatched when the request was
    /// paused. A request can neither use the approval of a later step nor count as its submit.
    pub fn find_step<'a>(&self, session: &'a Session) -> Option<&'a StepExecution> {
        if self.step.as_ref()?.number != session.step_number() {
            return None;
        }
        session.step()
    }

    /// The id of the step that may have caused the request.
    pub fn find_causing_step_id(&self) -> Option<&StepId> {
        self.step
            .as_ref()
            .filter(|step| step.cause.is_some())
            .map(|step| &step.id)
    }
}
