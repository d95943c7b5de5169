//! Tells the broker what a page says after a submit: that it was declined, or that it needs a challenge answered.

use crate::{broker_handle::BrokerHandle, session::Session};
use holdpoint_browser::Tab;
use holdpoint_gate as gate;
use holdpoint_model::OutcomeId;

pub(crate) struct PageReporter<'a> {
    broker: &'a BrokerHandle,
    session: &'a Session,
    tab: &'a Tab,
}

impl<'a> PageReporter<'a> {
    pub fn new(broker: &'a BrokerHandle, session: &'a Session, tab: &'a Tab) -> Self {
        Self {
            broker,
            session,
            tab,
        }
    }

    /// Reports a refusal of the running step's submit. A step that has sent none reads nothing.
    pub async fn report_step_page(&self) {
        if let Some(id) = self.find_step_outcome() {
            self.report_refusal(&id).await;
        }
    }

    pub async fn report_refusal(&self, id: &OutcomeId) {
        self.report_page(id, true).await;
    }

    /// Reports a challenge of the running step's submit, and a refusal if `detects_refusal` is true.
    pub async fn report_waiting_page(&self, detects_refusal: bool) {
        let Some(id) = self.find_step_outcome() else {
            return;
        };
        let lines = self.report_page(&id, detects_refusal).await;
        // A page that is loading has no lines, which does not end its challenge.
        if !lines.is_empty() {
            let challenge = gate::detect_challenge(&lines.join("\n"));
            self.broker
                .with_broker(|broker| broker.handle_challenge(&id, challenge));
        }
    }

    fn find_step_outcome(&self) -> Option<OutcomeId> {
        self.broker
            .with_broker(|broker| broker.find_submitted_outcome(self.session.id()))
    }

    /// Returns the lines that the page did not have before the input of outcome `id`.
    async fn report_page(&self, id: &OutcomeId, detects_refusal: bool) -> Vec<String> {
        let lines = self.tab.read_statements().await;
        let shown = self
            .broker
            .with_broker(|broker| broker.get_outcome_input_context(id));
        let lines = gate::list_new_lines(shown.as_deref(), lines);
        if detects_refusal && let Some(line) = gate::find_page_refusal(shown.as_deref(), &lines) {
            let message = self.session.redactor().mask_text(&line);
            self.broker
                .with_broker(|broker| broker.handle_page_refusal(id, message));
        }
        lines
    }
}
