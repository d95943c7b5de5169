//! One session: its tabs, its latest step and its notices.

use super::{journal_quota::JournalQuota, script_client::ScriptClient, tabs::TabTable};
use crate::{
    background::BackgroundPatterns,
    origins::{collect_origins, have_common_origin},
    step::{NON_CLICK_TAIL_MS, StepExecution, StepIntent},
};
use holdpoint_model::{Millis, Origin, Outcome, SessionOptions, TabId, Write};
use holdpoint_redaction::Redactor;
use std::sync::Arc;

const MAX_NOTICES: usize = 32;

#[derive(Default)]
pub(crate) struct Session {
    redactor: Redactor,
    options: SessionOptions,
    tabs: TabTable,
    /// The running input, script or navigation, or else the last one.
    step: Option<StepExecution>,
    /// Counts the steps that began, and so identifies `step`. One `StepId` can begin repeatedly.
    step_number: u64,
    /// Shared with classification jobs.
    background_patterns: Arc<BackgroundPatterns>,
    journal_quota: JournalQuota,
    notices: Vec<String>,
    is_taken_over: bool,
    script_client: Option<ScriptClient>,
}

impl Session {
    pub fn new(redactor: Redactor, options: SessionOptions) -> Self {
        Self {
            redactor,
            options,
            ..Self::default()
        }
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn profile(&self) -> Option<&str> {
        self.options.profile.as_deref()
    }

    pub fn agent(&self) -> Option<&str> {
        self.options.agent.as_deref()
    }

    pub fn tabs(&self) -> &TabTable {
        &self.tabs
    }

    pub fn tabs_mut(&mut self) -> &mut TabTable {
        &mut self.tabs
    }

    pub fn journal_quota_mut(&mut self) -> &mut JournalQuota {
        &mut self.journal_quota
    }

    pub fn step(&self) -> Option<&StepExecution> {
        self.step.as_ref()
    }

    pub fn step_mut(&mut self) -> Option<&mut StepExecution> {
        self.step.as_mut()
    }

    pub fn step_number(&self) -> u64 {
        self.step_number
    }

    pub fn take_step(&mut self) -> Option<StepExecution> {
        self.step.take()
    }

    pub fn set_step(&mut self, step: StepExecution) {
        self.step = Some(step);
        self.step_number += 1;
    }

    /// The latest step, if it was dispatched to `tab`, to its opener, or to the popup that pays its
    /// order. A worker's request has no `tab`, and may result from a step in any.
    pub fn find_dispatched_step(&self, tab: Option<&TabId>) -> Option<&StepExecution> {
        self.step().filter(|step| {
            step.state().dispatched_at().is_some()
                && tab.is_none_or(|tab| {
                    self.tabs.is_same_or_popup_of(tab, &step.intent().tab)
                        || step.opener() == Some(tab)
                })
        })
    }

    /// The origins that `intent` may send to, as far as its page shows.
    pub fn collect_step_origins(&self, intent: &StepIntent) -> Vec<Origin> {
        let Some(context) = intent.action.input_context() else {
            return collect_origins([self.tabs.get_url(&intent.tab)]);
        };
        let form_action = context
            .control
            .form
            .as_ref()
            .map(|form| form.action.as_str());
        let page_urls = [context.url.as_str(), context.frame_url.as_str()];
        collect_origins(page_urls.into_iter().chain(form_action))
    }

    /// Whether an input went to another tab on an origin of `outcome` just now, and after
    /// `answered_at`. Tabs of one origin can write to each other, so it may have changed the page.
    pub fn has_recent_cross_tab_input(
        &self,
        outcome: &Outcome,
        answered_at: Millis,
        now: Millis,
    ) -> bool {
        self.step().is_some_and(|step| {
            let intent = step.intent();
            intent.tab != outcome.tab
                && intent.action.input_context().is_some()
                && step
                    .state()
                    .dispatched_at()
                    .is_some_and(|time| time > answered_at)
                && step.was_running_within(NON_CLICK_TAIL_MS, now)
                && have_common_origin(&self.collect_step_origins(intent), &outcome.origins)
        })
    }

    pub fn background_patterns(&self) -> &Arc<BackgroundPatterns> {
        &self.background_patterns
    }

    pub fn record_background_write(&mut self, write: &Write) {
        Arc::make_mut(&mut self.background_patterns).record_write(write);
    }

    /// `None` unless a CDP client drives the session.
    pub fn script_client(&self) -> Option<&ScriptClient> {
        self.script_client.as_ref()
    }

    pub fn script_client_mut(&mut self) -> &mut Option<ScriptClient> {
        &mut self.script_client
    }

    pub fn is_taken_over(&self) -> bool {
        self.is_taken_over
    }

    /// Also forgets a finished step, so that no later write is attributed to it.
    pub fn set_taken_over(&mut self, is_taken_over: bool) {
        self.is_taken_over = is_taken_over;
        self.step.take_if(|step| !step.is_running());
    }

    pub fn add_notice(&mut self, text: String) {
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(text);
        }
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        step::{StepRisk, StepState, Transition},
        test_support::build_intent,
    };

    #[test]
    fn step_is_found_only_after_its_dispatch_and_from_its_tab_or_popup() {
        let mut session = Session::default();
        session.tabs.insert("popup".into(), Some("t".into()), 0);
        let state = StepState::Ready(None);
        session.set_step(StepExecution::new(
            build_intent(),
            StepRisk::Harmless,
            state,
        ));
        assert!(session.find_dispatched_step(Some(&"t".into())).is_none());
        session
            .step_mut()
            .unwrap()
            .apply_transition(Transition::Dispatch(0));
        assert!(
            session
                .find_dispatched_step(Some(&"popup".into()))
                .is_some()
        );
        assert!(
            session
                .find_dispatched_step(Some(&"other".into()))
                .is_none()
        );
    }
}
