//! One open session: a browser context and the service's state for it.

use super::{control::SessionControl, recent_steps::RecentSteps};
use crate::{
    broker_handle::BrokerHandle,
    error::ServiceError,
    notifier::ChangeNotifier,
    run::{ActiveRun, LiveRun, SideStepError, SideWork, StopSignal, is_side_plan},
    screenshot::ConfirmationRecorder,
    screenshot::ScreenshotScheduler,
    secrets::{SecretExposure, SecretStore},
};
use holdpoint_browser::{Browser, Context, ResolvedTarget, Tab};
use holdpoint_journal::Journal;
use holdpoint_model::{
    ErrorReport, Expectation, Millis, Observation, ObserveOptions, Origin, OutcomeId, RunId,
    SessionId, SessionOptions, StepId, TabId, clock::now,
};
use holdpoint_redaction::{Redacted, Redactor};
use parking_lot::{Mutex, MutexGuard};
use std::{sync::Arc, time::Duration};
use tokio::sync::watch;
use tracing::{Instrument, Span};

const OBSERVE_TIMEOUT: Duration = Duration::from_secs(30);
/// A screenshot would delay the next step, so it is captured only after this much idle time.
const IDLE_SCREENSHOT_DELAY: Duration = Duration::from_millis(30);
const MAX_WARNINGS: usize = 8;

pub(crate) struct Session {
    id: SessionId,
    options: SessionOptions,
    opened_at: Millis,
    context: Context,
    /// The browser of a named profile, which closes with the session.
    profile_browser: Option<Browser>,
    redactor: Redactor,
    secret_exposure: Mutex<SecretExposure>,
    control: SessionControl,
    screenshots: ScreenshotScheduler,
    confirmations: ConfirmationRecorder,
    recent_steps: Mutex<RecentSteps>,
    changes: ChangeNotifier,
    app_changes: ChangeNotifier,
    state: Mutex<MutableState>,
    span: Span,
}

#[derive(Default)]
struct MutableState {
    selected_tab: Option<TabId>,
    active_run: Option<ActiveRun>,
    side_work: Option<SideWork>,
    latest_run: Option<RunId>,
    acted_at: Millis,
    /// The last input in each tab.
    inputs: Vec<Arc<RecordedInput>>,
    /// The position of the network log at the last input, navigation or tab selection.
    input_log_cursor: u64,
    /// The expectation of an input that opened a dialog, which the dialog's answer inherits.
    deferred_expectation: Option<Expectation>,
    last_good_url: Option<String>,
    last_unknown_outcome: Option<OutcomeId>,
    warnings: Vec<String>,
    /// Set once the session can run no more steps.
    end_cause: Option<ErrorReport>,
}

/// An input's target, which is read again when a request that the input caused is approved.
pub(crate) struct RecordedInput {
    pub step: StepId,
    pub tab: Tab,
    pub target: ResolvedTarget,
}

impl Session {
    pub(super) fn new(
        id: SessionId,
        options: SessionOptions,
        context: Context,
        profile_browser: Option<Browser>,
        journal: Journal,
        app_changes: ChangeNotifier,
    ) -> Self {
        if options.cdp {
            context.expect_clients();
        }
        Self {
            // A field named `id` would read as "sessionid", which the log masks.
            span: tracing::info_span!(parent: None, "session", name = %id),
            id,
            options,
            opened_at: now(),
            profile_browser,
            redactor: context.redactor().clone(),
            secret_exposure: Mutex::default(),
            control: SessionControl::default(),
            confirmations: ConfirmationRecorder::new(journal.clone(), context.redactor().clone()),
            recent_steps: Mutex::default(),
            screenshots: ScreenshotScheduler::new(journal, context.redactor().clone()),
            context,
            changes: ChangeNotifier::default(),
            app_changes,
            state: Mutex::default(),
        }
    }

    pub fn id(&self) -> &SessionId {
        &self.id
    }

    pub fn options(&self) -> &SessionOptions {
        &self.options
    }

    pub fn opened_at(&self) -> Millis {
        self.opened_at
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(super) fn profile_browser(&self) -> Option<&Browser> {
        self.profile_browser.as_ref()
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn control(&self) -> &SessionControl {
        &self.control
    }

    pub fn recent_steps(&self) -> MutexGuard<'_, RecentSteps> {
        self.recent_steps.lock()
    }

    pub fn screenshots(&self) -> &ScreenshotScheduler {
        &self.screenshots
    }

    pub fn confirmations(&self) -> &ConfirmationRecorder {
        &self.confirmations
    }

    pub fn span(&self) -> &Span {
        &self.span
    }

    pub fn lock_secret_exposure(&self) -> MutexGuard<'_, SecretExposure> {
        self.secret_exposure.lock()
    }

    /// Notifies the subscribers of this session and those of the whole app.
    pub fn notify_changed(&self) {
        self.changes.notify();
        self.notify_app_changed();
    }

    /// Reports a change that clients show, and on which no task of this session waits.
    pub fn notify_app_changed(&self) {
        self.app_changes.notify();
    }

    pub fn subscribe_to_changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// The selected tab or, if it is closed, the newest one.
    pub fn find_selected_tab(&self) -> Option<Tab> {
        let selected_id = self.state.lock().selected_tab.clone();
        selected_id
            .and_then(|id| self.context.find_tab(&id))
            .or_else(|| self.context.list_tabs().pop())
    }

    /// The selected tab, or a new one if all tabs are closed.
    pub async fn get_or_open_tab(&self) -> Result<Tab, ErrorReport> {
        self.check_not_ended()?;
        let tab = match self.find_selected_tab() {
            Some(tab) => tab,
            None => self.context.open_tab().await?,
        };
        self.state.lock().selected_tab = Some(tab.id().clone());
        Ok(tab)
    }

    pub async fn select_tab(&self, tab: &Tab) {
        self.state.lock().selected_tab = Some(tab.id().clone());
        self.set_input_log_cursor(tab.get_log_cursor());
        tab.activate().await;
    }

    /// Rejects an agent's read during a take-over. A slow read must also call this afterwards,
    /// because a take-over may have started in between.
    pub fn check_agent_access(&self) -> Result<(), ServiceError> {
        if self.control.is_taken_over() {
            return Err(ServiceError::SessionTakenOver);
        }
        Ok(())
    }

    /// A CDP client can read all that an origin stores, and a profile may have stored a named secret.
    pub fn check_client_may_open(
        &self,
        broker: &BrokerHandle,
        url: &str,
    ) -> Result<(), ServiceError> {
        if self.options.cdp && self.options.profile.is_some() {
            let origin = Origin::from_url(url);
            if SecretStore::new(broker.get_policy().secrets).has_secret_for(&origin) {
                return Err(ServiceError::ScriptOnOriginWithSecret(origin));
            }
        }
        Ok(())
    }

    /// A plan could type a named secret into a page that a CDP client reads.
    pub fn check_accepts_plans(&self) -> Result<(), ServiceError> {
        if self.options.cdp {
            return Err(ServiceError::PlanInCdpSession);
        }
        Ok(())
    }

    pub async fn observe_tab(
        &self,
        tab: &Tab,
        options: &ObserveOptions,
    ) -> Result<Redacted<Observation>, ErrorReport> {
        let started_at = now();
        self.check_agent_access()?;
        let observation = tokio::time::timeout(OBSERVE_TIMEOUT, tab.observe(options))
            .await
            .map_err(|_| ServiceError::ObservationTimeout)??;
        self.check_agent_access()?;
        if !observation.is_cached {
            self.screenshots.end_observation(tab, started_at);
        }
        Ok(self.redactor.redact(observation))
    }

    pub fn schedule_idle_screenshot(self: &Arc<Self>, tab: Tab) {
        let token = self.screenshots.request_idle_capture();
        let session = self.clone();
        let capture = async move {
            tokio::time::sleep(IDLE_SCREENSHOT_DELAY).await;
            if !session.control.is_taken_over()
                && session
                    .screenshots
                    .capture_idle_screenshot(&tab, token)
                    .await
            {
                session.notify_changed();
            }
        };
        tokio::spawn(capture.instrument(self.span.clone()));
    }

    /// Makes `run` the session's one active run or, while that waits for a card, its side run.
    pub fn activate_run(&self, run: Arc<LiveRun>) -> Result<ActiveRun, ServiceError> {
        let selected_tab = self.find_selected_tab().map(|tab| tab.id().clone());
        let mut state = self.state.lock();
        if let Some(active) = state.active_run.clone() {
            let busy_error = ServiceError::SessionRunning(active.run.id().clone());
            let waiting_tab = state
                .side_work
                .as_ref()
                .map(|work| work.waiting_tab.clone());
            // The run of a CDP client has no plan, and so no step whose end would end the side work.
            let is_free = !active.run.plan().steps.is_empty()
                && active.run.state().approval_request.is_some()
                && state
                    .side_work
                    .as_ref()
                    .is_none_or(|work| work.run.is_none());
            let waiting_tab = waiting_tab
                .or(selected_tab.clone())
                .filter(|tab| {
                    is_free && is_side_plan(run.plan(), Some(tab) == selected_tab.as_ref())
                })
                .ok_or(busy_error)?;
            let side_run = ActiveRun { run, ..active };
            state.side_work = Some(SideWork {
                waiting_tab,
                run: Some(side_run.clone()),
            });
            return Ok(side_run);
        }
        state.latest_run = Some(run.id().clone());
        let active = ActiveRun {
            run,
            stop_signal: StopSignal::default(),
        };
        state.active_run = Some(active.clone());
        Ok(active)
    }

    pub fn clear_active_run(&self, id: &RunId) {
        let mut state = self.state.lock();
        match state.side_work.as_mut().filter(|work| work.has_run(id)) {
            Some(work) => work.run = None,
            None => state.active_run = None,
        }
    }

    pub fn is_side_run(&self, id: &RunId) -> bool {
        self.state
            .lock()
            .side_work
            .as_ref()
            .is_some_and(|work| work.has_run(id))
    }

    /// Fails unless a side run may change `tab` now: the card still waits, in another tab.
    pub fn check_side_tab(&self, tab: &TabId) -> Result<(), SideStepError> {
        let state = self.state.lock();
        let is_waiting = state
            .active_run
            .as_ref()
            .is_some_and(|active| active.run.state().approval_request.is_some());
        let is_other_tab = state
            .side_work
            .as_ref()
            .is_some_and(|work| work.waiting_tab != *tab);
        if !is_waiting || !is_other_tab {
            return Err(SideStepError);
        }
        Ok(())
    }

    /// Waits for the side run, if there is one, and selects the waiting step's tab again.
    pub async fn end_side_work(&self) {
        let side_run = self
            .state
            .lock()
            .side_work
            .as_ref()
            .and_then(|work| work.run.clone());
        if let Some(active) = side_run {
            active.run.wait_for_end().await;
        }
        let side_work = self.state.lock().side_work.take();
        if let Some(tab) = side_work.and_then(|work| self.context.find_tab(&work.waiting_tab)) {
            self.select_tab(&tab).await;
        }
    }

    pub fn active_run(&self) -> Option<ActiveRun> {
        self.state.lock().active_run.clone()
    }

    pub fn latest_run(&self) -> Option<RunId> {
        self.state.lock().latest_run.clone()
    }

    /// Stops the active run, which it returns, and aborts all held requests. The session stays
    /// listed until it is closed.
    pub(super) fn terminate(
        &self,
        broker: &BrokerHandle,
        cause: &ErrorReport,
    ) -> Option<ActiveRun> {
        let active_run = {
            let mut state = self.state.lock();
            state.end_cause.get_or_insert_with(|| cause.clone());
            state.active_run.clone()
        };
        if let Some(active) = &active_run {
            active.stop_signal.stop(cause.clone());
        }
        broker.with_broker(|broker| broker.close_session(&self.id, cause));
        active_run
    }

    pub fn end_cause(&self) -> Option<ErrorReport> {
        self.state.lock().end_cause.clone()
    }

    pub fn check_not_ended(&self) -> Result<(), ErrorReport> {
        self.end_cause().map_or(Ok(()), Err)
    }

    pub fn record_activity(&self) {
        self.state.lock().acted_at = now();
    }

    pub fn acted_at(&self) -> Millis {
        self.state.lock().acted_at
    }

    pub fn record_input(&self, input: RecordedInput) {
        let open_tabs = self.context.list_tabs();
        let mut state = self.state.lock();
        state.inputs.retain(|earlier| {
            earlier.tab.id() != input.tab.id()
                && earlier.step != input.step
                && open_tabs.iter().any(|tab| tab.id() == earlier.tab.id())
        });
        state.inputs.push(Arc::new(input));
    }

    /// The input of `step`, if it is the last input in its tab and that tab is open.
    pub fn find_input(&self, step: &StepId) -> Option<Arc<RecordedInput>> {
        let input = self
            .state
            .lock()
            .inputs
            .iter()
            .find(|input| input.step == *step)
            .cloned();
        input.filter(|input| self.context.find_tab(input.tab.id()).is_some())
    }

    pub fn input_log_cursor(&self) -> u64 {
        self.state.lock().input_log_cursor
    }

    pub fn set_input_log_cursor(&self, cursor: u64) {
        self.state.lock().input_log_cursor = cursor;
    }

    pub fn defer_expectation(&self, expectation: Expectation) {
        self.state.lock().deferred_expectation = Some(expectation);
    }

    pub fn take_deferred_expectation(&self) -> Option<Expectation> {
        self.state.lock().deferred_expectation.take()
    }

    pub fn last_good_url(&self) -> Option<String> {
        self.state.lock().last_good_url.clone()
    }

    /// A `url` that is not HTTP clears the value.
    pub fn set_last_good_url(&self, url: String) {
        self.state.lock().last_good_url = url.starts_with("http").then_some(url);
    }

    pub fn last_unknown_outcome(&self) -> Option<OutcomeId> {
        self.state.lock().last_unknown_outcome.clone()
    }

    pub fn set_last_unknown_outcome(&self, outcome: Option<OutcomeId>) {
        self.state.lock().last_unknown_outcome = outcome;
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        self.state.lock().warnings.clone()
    }

    /// Returns `false` if `text` is a duplicate or the list is full.
    pub(super) fn add_warning(&self, text: &str) -> bool {
        let warnings = &mut self.state.lock().warnings;
        let is_added =
            warnings.len() < MAX_WARNINGS && !warnings.iter().any(|warning| warning == text);
        if is_added {
            warnings.push(text.to_owned());
        }
        is_added
    }
}
