//! Learns which controls only open a dialog, so that their card comes at the dialog's submit.

use super::Broker;
use crate::{
    classification::ClassifiedControl,
    follow_up::{DialogOpening, KnownOpening},
    history::HistoryKey,
    request::ClassifiedRequest,
    step::{StepIntent, StepRisk},
    submission::Submission,
};
use holdpoint_gate::{self as gate, Request};
use holdpoint_model::{MemoryValue, OutcomeId, OutcomeState, SessionId};
use std::sync::Arc;

impl Broker {
    /// The shapes of the calls that `control` sends, if it has been seen only to open a dialog.
    fn find_opening_shapes(&self, control_key: &str) -> Option<&[String]> {
        match self.history.get(HistoryKey::OpensDialog { control_key })? {
            MemoryValue::CallShapes(shapes) => Some(shapes),
            _ => None,
        }
    }

    pub(super) fn is_dialog_opener(
        &self,
        intent: &StepIntent,
        control: &ClassifiedControl,
    ) -> bool {
        let is_in_dialog = intent
            .action
            .input_context()
            .is_some_and(|context| context.control.in_dialog);
        // A dialog's button may have the label, and so the key, of the control that opened it.
        !is_in_dialog && !intent.irreversible && self.find_opening_shapes(&control.key).is_some()
    }

    /// Ends what the session's previous input left open. `opener_key` is set if `intent` is on a
    /// control that only opens a dialog.
    pub(super) fn reset_follow_up(
        &mut self,
        session: &SessionId,
        intent: &StepIntent,
        opener_key: Option<String>,
    ) {
        // The agent may have to sign in to the provider first.
        if self.find_order_of_provider_input(session, intent).is_none() {
            self.forget_ended_submission(session);
        }
        let known_opening = opener_key.and_then(|control_key| {
            let shapes = self.find_opening_shapes(&control_key)?;
            Some(KnownOpening {
                remaining_shapes: shapes.iter().cloned().collect(),
                control_key,
            })
        });
        let input_context = intent.action.input_context();
        let is_in_dialog = input_context.is_some_and(|context| context.control.in_dialog);
        let follow_up = self.follow_ups.get_or_insert(session);
        follow_up.known_opening = known_opening;
        follow_up
            .dialog_opening
            .take_if(|opening| !is_in_dialog || opening.tab != intent.tab);
    }

    /// Notes the session's step, which ends with `outcome` in `state`, if it sent nothing or only
    /// opened a wizard.
    pub(super) fn record_dialog_opening(
        &mut self,
        session: &SessionId,
        outcome: &OutcomeId,
        state: OutcomeState,
    ) {
        let Some(submission) = self.submissions.get(outcome) else {
            return;
        };
        let Some(context) = submission.input_context() else {
            return;
        };
        let step = self.sessions.find_step(session);
        let call_shapes = match state {
            _ if context.control.in_dialog => None,
            OutcomeState::NothingSent => step
                .filter(|step| step.state().approval().is_some() && !submission.has_request())
                .map(|_| Vec::new()),
            OutcomeState::Verified | OutcomeState::Sent => {
                submission.transaction().list_wizard_opening_shapes()
            }
            _ => None,
        };
        let Some(call_shapes) = call_shapes else {
            return;
        };
        let opening = DialogOpening {
            tab: submission.header().tab.clone(),
            control_key: gate::compute_control_key(context),
            call_shapes,
        };
        if !opening.call_shapes.is_empty() {
            self.update_submission(outcome, Submission::remove_amount);
        }
        self.follow_ups.get_or_insert(session).dialog_opening = Some(opening);
    }

    /// Learns from `request`, which is about to be sent as a submit, what the session's last
    /// controls do.
    pub(super) fn learn_from_submit(&mut self, session: &SessionId, request: &Arc<Request>) {
        let step = self.sessions.find_step(session);
        let is_dialog_submit = step.is_some_and(|step| {
            let context = step.intent().action.input_context();
            // A card at a bare "OK" would state less than the one that it inherited.
            context.is_some_and(|context| {
                context.control.in_dialog
                    && (step.risk() != StepRisk::Confirmation
                        || gate::classify_control(context).is_some())
            })
        });
        let follow_up = self.follow_ups.get_or_insert(session);
        let mut wizard_calls = follow_up.wizard_call.iter();
        let continues_wizard = wizard_calls.any(|call| gate::is_same_wizard(call, request));
        if gate::is_wizard_call(request) {
            follow_up.wizard_call = Some(request.clone());
        }
        let opening = follow_up.dialog_opening.take();
        if let Some(KnownOpening { control_key, .. }) = &follow_up.known_opening.take() {
            self.record_history(HistoryKey::OpensDialog { control_key }, MemoryValue::Marker);
        } else if let Some(opening) = opening
            && is_dialog_submit
            && (opening.call_shapes.is_empty() || continues_wizard)
        {
            let key = HistoryKey::OpensDialog {
                control_key: &opening.control_key,
            };
            if !self.history.contains(key) {
                self.record_history(key, MemoryValue::CallShapes(opening.call_shapes));
            }
        }
    }

    /// Why `classified` needs no approval, if it opens a known dialog or discards a wizard. Each
    /// such call passes once.
    pub(super) fn pass_dialog_call(
        &mut self,
        classified: &ClassifiedRequest,
    ) -> Option<&'static str> {
        let source = &classified.source;
        let request = &classified.request;
        let session = self.sessions.get(&source.session).ok()?;
        let may_open = source.input_context.is_some()
            && session
                .step()
                .is_some_and(|step| step.has_id(source.step.as_ref()))
            && session.tabs().get_script(&source.tab).is_none()
            && self
                .submissions
                .check_none_unknown(&source.origins, None)
                .is_ok();
        let follow_up = self.follow_ups.get_or_insert(&source.session);
        let wizard_call = &mut follow_up.wizard_call;
        if wizard_call
            .take_if(|call| gate::is_wizard_cleanup(call, request))
            .is_some()
        {
            return Some("It discards the wizard that the page opened.");
        }
        let shapes = &mut follow_up.known_opening.as_mut()?.remaining_shapes;
        shapes.pop_front_if(|shape| {
            may_open && gate::compute_call_shape(request).as_ref() == Some(shape)
        })?;
        if gate::is_wizard_call(request) {
            *wizard_call = Some(request.clone());
        }
        Some("This control has been seen only to open its dialog with this call.")
    }
}
