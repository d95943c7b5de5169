//! The facade for agents.

use crate::{
    app_state::AppState,
    error::ServiceError,
    executor::RunSession,
    history::load_earlier_payments,
    operator::Operator,
    run::{self, RunSubscription, WaitMode},
    session::{
        build_session_view,
        inspection::{self, LogScope},
    },
};
use holdpoint_cdp_proxy::ClientConnection;
use holdpoint_model::{
    ApprovalRequestId, BatchProposal, BatchReport, ConsoleLine, ErrorReport, ExportFormat,
    HistoryQuery, Millis, NetworkLogEntry, Observation, ObserveOptions, Outcome, OutcomeId, Plan,
    Run, RunId, RunSummary, ScreenshotId, SessionId, SessionOptions, SessionState, SessionView,
    StepDetail, Verification,
};
use holdpoint_redaction::{Redact, Redacted, redact};
use std::{path::PathBuf, sync::Arc};
use tokio::{runtime::Handle, sync::watch};

pub struct Config {
    pub data_dir: PathBuf,
}

/// On Windows, `%LOCALAPPDATA%\holdpoint` is the installer's directory, and the children of a
/// packaged MCP client see a private copy of it. So the data is in the user's home.
pub fn default_data_dir() -> PathBuf {
    if cfg!(windows) {
        return dirs::home_dir().unwrap_or_default().join(".holdpoint");
    }
    dirs::data_local_dir().unwrap_or_default().join("holdpoint")
}

/// What an agent may do. No method decides an approval request or changes the policy.
#[derive(Clone)]
pub struct Service {
    state: Arc<AppState>,
    /// Callers are not always on the runtime.
    runtime: Handle,
}

impl Service {
    /// Launches no browser: see [`Self::warm_up_browser`].
    pub async fn start(config: Config) -> Result<(Self, Operator), ErrorReport> {
        let state = Arc::new(AppState::start(&config.data_dir)?);
        let operator = Operator::new(state.clone());
        let runtime = Handle::current();
        Ok((Self { state, runtime }, operator))
    }

    /// Starts the shared browser in the background.
    pub fn warm_up_browser(&self) {
        let state = self.state.clone();
        self.runtime
            .spawn(async move { state.browsers.warm_up(&state.broker.get_policy()).await });
    }

    /// Prevents supervised pages from connecting to local port `port`.
    pub fn deny_browser_port(&self, port: u16) {
        self.state.browsers.deny_port(port);
    }

    /// Prevents supervised pages from connecting to the host and port of `url`, on whichever machine that is.
    pub fn deny_browser_origin(&self, url: &str) {
        self.state.browsers.deny_origin(url);
    }

    /// Aborts all held requests, and closes the browsers and the journal.
    pub async fn shut_down(&self) {
        tracing::info!("shutting down");
        let cause = ServiceError::ShuttingDown.into();
        self.state.session_manager.close_all_sessions(&cause).await;
        self.state.browsers.close().await;
        self.state.journal.close().await;
    }

    /// The problems found at startup, and the journal's current write failure.
    pub fn list_problems(&self) -> Vec<String> {
        redact(self.state.list_problems()).into_inner()
    }

    /// The receiver is notified when a session or a run changes.
    pub fn subscribe_to_changes(&self) -> watch::Receiver<()> {
        self.state.changes.subscribe()
    }

    pub async fn open_session(&self, options: SessionOptions) -> Result<SessionId, ErrorReport> {
        if options
            .approval_timeout_ms
            .is_some_and(|timeout_ms| timeout_ms == 0 || !options.cdp)
        {
            return Err(ServiceError::InvalidApprovalTimeout.into());
        }
        let session = self.state.session_manager.open_session(options).await?;
        if session.options().cdp {
            self.state.scripts.open_endpoint(session.clone());
        }
        Ok(session.id().clone())
    }

    /// `None` unless session `id` is open and takes CDP clients.
    pub fn find_cdp_credential(&self, id: &SessionId) -> Option<String> {
        self.state.scripts.find_credential(id)
    }

    /// The caller must have checked the client's credential.
    pub async fn connect_cdp_client(
        &self,
        id: &SessionId,
        user_agent: &str,
    ) -> Result<ClientConnection, ErrorReport> {
        self.state.scripts.connect_client(id, user_agent).await
    }

    /// Withdraws the session's approval requests. Its pending outcome stays in the queue.
    pub async fn close_session(&self, id: &SessionId) -> Result<(), ErrorReport> {
        let session = self.state.sessions.get(id)?;
        session.check_agent_access()?;
        self.state.session_manager.close_on_request(session).await
    }

    /// During a take-over the result contains nothing from the session's pages.
    pub fn get_session(&self, id: &SessionId) -> Result<Redacted<SessionView>, ErrorReport> {
        let session = self.state.sessions.get(id)?;
        let mut view = build_session_view(&self.state.broker, &session);
        if view.state == SessionState::TakenOver {
            view.tabs.clear();
            view.dialog = None;
            view.warnings.clear();
        }
        Ok(session.redactor().redact(view))
    }

    pub async fn observe(
        &self,
        id: &SessionId,
        options: &ObserveOptions,
    ) -> Result<Redacted<Observation>, ErrorReport> {
        let session = self.state.sessions.get(id)?;
        let result = inspection::observe_selected_tab(&session, options)
            .await
            .map(|observation| {
                inspection::append_held_requests(&self.state.broker, &session, observation)
            });
        self.state.redactors.redact_error(id, result)
    }

    /// `None` if the page is unchanged since its last observation, or cannot be read now.
    pub async fn observe_if_changed(&self, id: &SessionId) -> Option<Redacted<Observation>> {
        inspection::observe_if_changed(&self.state.sessions.find(id)?).await
    }

    pub fn list_console_lines(
        &self,
        id: &SessionId,
        scope: LogScope,
    ) -> Result<Redacted<Vec<ConsoleLine>>, ErrorReport> {
        inspection::list_console_lines(&*self.state.sessions.get(id)?, scope)
    }

    pub fn list_network_entries(
        &self,
        id: &SessionId,
        scope: LogScope,
    ) -> Result<Redacted<Vec<NetworkLogEntry>>, ErrorReport> {
        inspection::list_network_entries(&*self.state.sessions.get(id)?, scope)
    }

    pub async fn read_response_text(
        &self,
        id: &SessionId,
        seq: u64,
    ) -> Result<Redacted<String>, ErrorReport> {
        let session = self.state.sessions.get(id)?;
        let result = inspection::read_response_text(&session, seq).await;
        self.state.redactors.redact_error(id, result)
    }

    /// The run continues if the caller disconnects.
    pub async fn start_run(
        &self,
        session: RunSession,
        plan: Plan,
        idempotency_key: Option<String>,
    ) -> Result<RunId, ErrorReport> {
        self.state
            .run_manager
            .start_run(session, plan, idempotency_key)
            .await
    }

    pub fn get_run(&self, id: &RunId) -> Result<Redacted<Run>, ErrorReport> {
        Ok(self
            .state
            .redactors
            .redact_run(self.state.runs.get_run(id)?))
    }

    pub async fn wait_for_run(
        &self,
        id: &RunId,
        wait_mode: WaitMode,
    ) -> Result<Redacted<Run>, ErrorReport> {
        let run = run::wait_for_run(self.state.runs.subscribe_to_run(id)?, wait_mode).await?;
        Ok(self.state.redactors.redact_run(run))
    }

    pub fn subscribe_to_run(&self, id: &RunId) -> Result<RunSubscription, ErrorReport> {
        let updates = self.state.runs.subscribe_to_run(id)?;
        let session = updates.borrow().session.clone();
        Ok(RunSubscription::new(
            updates,
            self.state.redactors.get_redactor(&session),
        ))
    }

    /// Withdraws approval requests and revokes unused approvals: all of the session's, or only those
    /// of run `id` while another run is active. A dispatched, unverified submit becomes unknown.
    pub fn stop_run(&self, id: &RunId) -> Result<(), ErrorReport> {
        self.state.run_manager.stop_run(id)
    }

    /// Continues from the first step that is not done, unless that step's input was dispatched.
    pub async fn resume_run(&self, id: &RunId) -> Result<(), ErrorReport> {
        self.state.run_manager.resume_run(id)
    }

    /// Waits for the original expectation of the session's pending outcome, in its original tab.
    pub async fn verify_outcome(
        &self,
        id: &SessionId,
        timeout: Option<Millis>,
    ) -> Result<Redacted<Verification>, ErrorReport> {
        self.state
            .outcomes
            .verify_session_outcome(id, timeout)
            .await
    }

    /// Opens one card for the payments of `proposal`, and returns its id.
    pub async fn propose_batch(
        &self,
        id: &SessionId,
        proposal: BatchProposal,
        note: Option<&str>,
    ) -> Result<ApprovalRequestId, ErrorReport> {
        let session = self.state.sessions.get(id)?;
        let payments = load_earlier_payments(&self.state.journal, &proposal.origin).await?;
        session.check_not_ended()?;
        session.check_agent_access()?;
        self.state
            .broker
            .with_broker(|broker| broker.propose_batch(id, None, proposal, payments, note))
    }

    pub fn get_batch_report(
        &self,
        id: &ApprovalRequestId,
    ) -> Result<Redacted<BatchReport>, ErrorReport> {
        Ok(redact(
            self.state
                .broker
                .with_broker(|broker| broker.get_batch_report(id))?,
        ))
    }

    /// Whether a submit of the session is in flight or unknown.
    pub fn has_open_outcome(&self, id: &SessionId) -> bool {
        self.state
            .broker
            .with_broker(|broker| broker.list_open_outcomes(id).next().is_some())
    }

    /// Attaches what the agent found to the pending outcome `id`. It does not change that outcome's state.
    pub fn attach_outcome_note(&self, id: &OutcomeId, note: String) -> Result<(), ErrorReport> {
        self.state
            .broker
            .with_broker(|broker| broker.attach_agent_note(id, note))
    }

    pub fn list_pending_outcomes(&self) -> Redacted<Vec<Outcome>> {
        let mut outcomes = self
            .state
            .broker
            .with_broker(|broker| broker.build_pending_outcomes());
        for outcome in &mut outcomes {
            outcome.redact(&self.state.redactors.get_redactor(&outcome.session));
        }
        redact(outcomes)
    }

    /// Blocks while it reads the journal, as do the methods below.
    pub fn list_runs(
        &self,
        query: &HistoryQuery,
    ) -> Result<Redacted<Vec<RunSummary>>, ErrorReport> {
        self.state.history.list_runs(query)
    }

    pub fn list_steps(&self, id: &RunId) -> Result<Redacted<Vec<StepDetail>>, ErrorReport> {
        self.state.history.list_steps(id)
    }

    pub fn export_run(&self, id: &RunId, format: ExportFormat) -> Result<String, ErrorReport> {
        self.state.history.export_run(id, format)
    }

    pub fn get_screenshot(&self, id: &ScreenshotId) -> Result<Vec<u8>, ErrorReport> {
        let bytes = self.state.journal.read_screenshot(id)?;
        Ok(bytes.ok_or_else(|| ServiceError::UnknownScreenshot(id.clone()))?)
    }
}
