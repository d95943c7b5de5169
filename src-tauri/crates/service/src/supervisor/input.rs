//! Dispatches an input when the broker allows it, and reports to the broker what the page shows.

use super::{
    input_kind::{DispatchResult, InputKind},
    operation_id::OperationId,
    phase::{DispatchPhase, MIN_OPERATION_TIMEOUT},
    progress::{DRIVER_GRACE_PERIOD, Progress, ProgressListener},
    report::SupervisionReport,
    result_tabs::{Opener, ResultTabs},
    timer::sleep_until,
};
use crate::{error::ServiceError, session::RecordedInput};
use futures::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use holdpoint_broker::{
    ClassifiedIntent, StepAction, StepIntent, StepProgress, StepResult, StepSignal,
};
use holdpoint_browser::Tab;
use holdpoint_journal::Journal;
use holdpoint_model::{
    ErrorCode, ErrorReport, Expectation, Millis, Phase, WaitEndReason, WaitReport, clock::now,
};
use serde_json::Value;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout, timeout_at};

pub(crate) struct InputRequest {
    pub id: OperationId,
    /// What the page shows on success.
    pub expectation: Option<Expectation>,
    /// What the page shows when the site rejects the input.
    pub rejection: Option<Expectation>,
    /// The result of [`InputSupervisor::find_met_expectation`] before the input.
    pub already_met: Option<Expectation>,
    pub is_declared_irreversible: bool,
    pub agent_note: Option<String>,
    pub dialog_handling: DialogHandling,
}

/// What follows if the input opens a dialog before its expectation is met.
#[derive(Clone, Copy)]
pub(crate) enum DialogHandling {
    Fail,
    AnsweredByNextInput,
}

enum PageEvent {
    DispatchEnded(DispatchResult),
    Idle(WaitReport),
    WaitEndReason(StepSignal),
}

pub(crate) struct InputSupervisor<'a, 'p, L> {
    progress: &'a mut Progress<'p, L>,
    journal: &'a Journal,
    tab: &'a Tab,
    opener: Option<Opener>,
    kind: InputKind<'a>,
    phase: DispatchPhase,
    /// The position of the tab's log at the dispatch. `None` while nothing has reached the page.
    dispatch_cursor: Option<u64>,
    value: Option<Value>,
    wait: Option<WaitReport>,
}

type PageEvents<'a> = FuturesUnordered<BoxFuture<'a, PageEvent>>;

impl<'a, 'p, L: ProgressListener> InputSupervisor<'a, 'p, L> {
    pub fn new(
        progress: &'a mut Progress<'p, L>,
        journal: &'a Journal,
        tab: &'a Tab,
        kind: InputKind<'a>,
    ) -> Self {
        Self {
            progress,
            journal,
            tab,
            opener: None,
            kind,
            phase: DispatchPhase::NotDispatched,
            dispatch_cursor: None,
            value: None,
            wait: None,
        }
    }

    pub fn reset_timeout(&mut self, timeout: Millis) {
        self.progress.reset_timeout(timeout);
    }

    /// Returns the first of `expectations` that the page meets now.
    pub async fn find_met_expectation(
        &mut self,
        expectations: &[Option<&Expectation>],
    ) -> Result<Option<Expectation>, ErrorReport> {
        for &expectation in expectations {
            let Some(expectation) = expectation else {
                continue;
            };
            // A page cannot be read behind its dialog. The input that opened the dialog was checked.
            if matches!(self.kind, InputKind::DialogAnswer(_)) && self.tab.dialog().is_some() {
                continue;
            }
            let deadline = self.progress.timer_mut().resume() + DRIVER_GRACE_PERIOD;
            let check = self
                .tab
                .check_expectation(expectation, self.tab.get_log_cursor());
            if timeout_at(deadline, check)
                .await
                .map_err(|_| ServiceError::PageUnresponsive)??
            {
                return Ok(Some(expectation.clone()));
            }
        }
        Ok(None)
    }

    /// Calls `dispatch` at most once, when the broker allows it. An error means that the broker did
    /// not accept the input; every later failure is in the report.
    pub async fn supervise_input(
        mut self,
        request: InputRequest,
        dispatch: impl FnOnce() -> BoxFuture<'a, DispatchResult> + Send,
    ) -> Result<SupervisionReport, ErrorReport> {
        let broker = self.progress.broker();
        let session = self.progress.session();
        let mut changes = session.subscribe_to_changes();
        self.opener = self.find_opener(&request).await;
        self.begin_input(&request)?;

        let mut dispatch = Some(dispatch);
        let mut events = PageEvents::new();
        let mut next_signal = None;
        let mut seen_stage_event_count = 0;
        let broker_result = loop {
            changes.mark_unchanged();
            let signal = next_signal.take().unwrap_or(StepSignal::Poll);
            if matches!(
                signal,
                StepSignal::Failed(_) | StepSignal::ConfirmationOpened(_)
            ) {
                self.phase.transition_to(DispatchPhase::Aborted);
            }
            let mut approval_request = None;
            let mut deadline = None;
            let mut poll_at = None;
            if matches!(signal, StepSignal::ExpectationMet | StepSignal::PageIdle) {
                self.get_result_tabs().report_pages(broker, session).await;
            }
            let (step_progress, stage_event_count) = broker.with_broker(|broker| {
                let step_progress = broker.advance_step(session.id(), signal);
                (step_progress, broker.count_stage_events(session.id()))
            });
            if stage_event_count > seen_stage_event_count {
                seen_stage_event_count = stage_event_count;
                self.progress.timer_mut().restart();
            }
            match step_progress {
                StepProgress::Ended(result) => break result,
                StepProgress::ApprovalRequest(id) => {
                    self.phase.pause_for_operator(self.progress.timer_mut());
                    approval_request = Some(id);
                }
                StepProgress::Queued => self.phase.pause_for_operator(self.progress.timer_mut()),
                StepProgress::Wait(timestamp) => {
                    let has_target = self.kind.target().is_some();
                    deadline = self
                        .phase
                        .resume_timer(self.progress.timer_mut(), has_target);
                    poll_at = timestamp.map(convert_to_instant);
                }
                StepProgress::Recheck => {
                    self.progress.set_approval_request(None);
                    let result = self.recheck_page(&request).await;
                    next_signal =
                        Some(result.map_or_else(StepSignal::Undelivered, StepSignal::Rechecked));
                    continue;
                }
                StepProgress::Dispatch => {
                    if let Some(dispatch) = dispatch.take() {
                        self.begin_dispatch();
                        events.push(await_dispatch(self.tab, dispatch()).boxed());
                    }
                    continue;
                }
            }
            next_signal = self.detect_dialog(&request);
            if next_signal.is_some() {
                continue;
            }
            self.progress.set_approval_request(approval_request);
            let stop_signal = self.progress.stop_signal();
            let is_stoppable = self.phase != DispatchPhase::Aborted;
            next_signal = tokio::select! {
                biased;
                error = stop_signal.wait_for_stop(), if is_stoppable => Some(StepSignal::Failed(error)),
                Some(event) = events.next() => self.handle_page_event(event, &request, &mut events),
                () = sleep_until(deadline) => Some(self.handle_timeout().await),
                () = sleep_until(poll_at) => None,
                _ = changes.changed() => None,
            };
        };
        drop(events);
        Ok(self.finish_input(broker_result))
    }

    fn get_result_tabs(&self) -> ResultTabs<'a> {
        ResultTabs {
            tab: self.tab,
            opener: self.opener.clone(),
        }
    }

    /// The tab whose order this input's popup may pay, if it can show the result of `request`.
    async fn find_opener(&mut self, request: &InputRequest) -> Option<Opener> {
        let session = self.progress.session();
        let id = self
            .progress
            .broker()
            .with_broker(|broker| broker.find_order_opener(session.id(), self.tab.id()))?;
        let expectations = [request.expectation.as_ref(), request.rejection.as_ref()];
        let check = Opener::check_expectations(session.context().find_tab(&id)?, expectations);
        timeout(MIN_OPERATION_TIMEOUT, check).await.ok()?
    }

    fn begin_input(&mut self, request: &InputRequest) -> Result<(), ErrorReport> {
        let session = self.progress.session();
        if let Some(target) = self.kind.target() {
            session.record_input(RecordedInput {
                step: request.id.to_attribution_key(),
                tab: self.tab.clone(),
                target: target.clone(),
            });
        }
        if let Some(problem) = self.journal.get_write_failure() {
            return Err(ServiceError::JournalUnwritable { problem }.into());
        }
        let intent = ClassifiedIntent::new(StepIntent {
            step: request.id.to_attribution_key(),
            tab: self.tab.id().clone(),
            action: self.kind.to_broker_action(),
            expectation: request.expectation.clone(),
            already_true: request.already_met.clone(),
            irreversible: request.is_declared_irreversible,
            note: request.agent_note.clone(),
        });
        let intent = intent.with_opener(self.opener.as_ref().map(|opener| opener.tab.id().clone()));
        let step_opener = self.progress.broker().with_broker(|broker| {
            broker.begin_step(session.id(), intent)?;
            Ok::<_, ErrorReport>(broker.get_step_opener(session.id()))
        })?;
        self.opener.take_if(|_| step_opener.is_none());
        Ok(())
    }

    /// Reads the page again after an approval, immediately before the dispatch.
    async fn recheck_page(&mut self, request: &InputRequest) -> Result<StepAction, ErrorReport> {
        let expectations = [request.expectation.as_ref(), request.rejection.as_ref()];
        if let Some(expectation) = self.find_met_expectation(&expectations).await? {
            return Err(ServiceError::ExpectationMetDuringApproval(Box::new(expectation)).into());
        }
        let Some(target) = self.kind.target() else {
            return Ok(self.kind.to_broker_action());
        };
        match timeout(MIN_OPERATION_TIMEOUT, self.tab.read_input_context(target)).await {
            Ok(Ok(input_context)) => Ok(StepAction::Input(Arc::new(input_context))),
            Ok(Err(error)) => {
                let cause = self
                    .progress
                    .listener_mut()
                    .handle_undispatched_input(self.tab, error);
                Err(ServiceError::TargetChangedDuringApproval { cause }.into())
            }
            Err(_) => Err(ServiceError::PageUnresponsive.into()),
        }
    }

    fn begin_dispatch(&mut self) {
        tracing::debug!("dispatching the input");
        let cursor = self.tab.get_log_cursor();
        self.dispatch_cursor = Some(cursor);
        self.phase.transition_to(DispatchPhase::Dispatching {
            started_at: Instant::now(),
        });
        // An unknown outcome is monitored in the opener.
        let result_cursor = self
            .opener
            .as_ref()
            .map_or(cursor, |opener| opener.log_cursor);
        self.progress.session().set_input_log_cursor(result_cursor);
        self.progress.listener_mut().handle_dispatch();
    }

    /// An expectation cannot be met behind a dialog, so it is deferred to the dialog's answer.
    fn detect_dialog(&mut self, request: &InputRequest) -> Option<StepSignal> {
        if !self.phase.is_acknowledged() {
            return None;
        }
        let expectation = request.expectation.as_ref()?;
        let message = self.tab.dialog()?.message;
        self.progress
            .session()
            .defer_expectation(expectation.clone());
        self.wait = Some(WaitReport {
            ended_by: WaitEndReason::Dialog,
            outstanding: Vec::new(),
        });
        let error = ServiceError::DialogOpened { message }.into();
        Some(match request.dialog_handling {
            DialogHandling::Fail => StepSignal::Failed(error),
            DialogHandling::AnsweredByNextInput => StepSignal::ConfirmationOpened(error),
        })
    }

    fn handle_page_event(
        &mut self,
        event: PageEvent,
        request: &InputRequest,
        events: &mut PageEvents<'a>,
    ) -> Option<StepSignal> {
        match event {
            PageEvent::DispatchEnded(Ok(value)) => {
                self.value = value;
                self.phase.transition_to(DispatchPhase::AwaitingResult);
                self.start_result_waits(request, self.dispatch_cursor?, events);
                None
            }
            // A popup can close before the browser has acknowledged the input.
            PageEvent::DispatchEnded(Err(failure))
                if failure.input_dispatched
                    && self.opener.is_some()
                    && request.expectation.is_some() =>
            {
                self.handle_page_event(PageEvent::DispatchEnded(Ok(None)), request, events)
            }
            PageEvent::DispatchEnded(Err(failure)) if failure.input_dispatched => {
                Some(StepSignal::Failed(failure.error))
            }
            PageEvent::DispatchEnded(Err(failure)) => {
                self.dispatch_cursor = None;
                let error = self
                    .progress
                    .listener_mut()
                    .handle_undispatched_input(self.tab, failure);
                Some(StepSignal::Undelivered(error))
            }
            PageEvent::Idle(wait) => {
                self.wait = Some(wait);
                Some(StepSignal::PageIdle)
            }
            PageEvent::WaitEndReason(signal) => Some(signal),
        }
    }

    fn start_result_waits(&self, request: &InputRequest, cursor: u64, events: &mut PageEvents<'a>) {
        if let Some(rejection) = request.rejection.clone() {
            events.push(
                await_expectation(
                    self.get_result_tabs(),
                    rejection,
                    cursor,
                    StepSignal::Rejected,
                )
                .boxed(),
            );
        }
        let (broker, session) = (self.progress.broker(), self.progress.session());
        let tabs = self.get_result_tabs();
        // A declared rejection is surer than a recognised one, so it must not lose a race to it.
        let detects_refusal = request.rejection.is_none();
        events.push(
            async move { match tabs.poll_pages(broker, session, detects_refusal).await {} }.boxed(),
        );
        events.push(match request.expectation.clone() {
            Some(expectation) => await_expectation(
                self.get_result_tabs(),
                expectation,
                cursor,
                StepSignal::ExpectationMet,
            )
            .boxed(),
            None if self.progress.listener().needs_idle_wait() => {
                await_idle(self.tab, self.kind, cursor).boxed()
            }
            None => self
                .tab
                .flush_requests()
                .map(|()| PageEvent::Idle(WaitReport::default()))
                .boxed(),
        });
    }

    async fn handle_timeout(&mut self) -> StepSignal {
        tracing::debug!(phase = ?self.phase, "the input timed out");
        // The broker must receive every request that the page has started before it decides.
        self.get_result_tabs().flush_requests().await;
        if !self.phase.is_acknowledged() {
            return StepSignal::Failed(self.kind.to_timeout_error().into());
        }
        self.phase.transition_to(DispatchPhase::TimedOut);
        StepSignal::TimedOut
    }

    fn finish_input(mut self, broker_result: StepResult) -> SupervisionReport {
        self.progress.set_approval_request(None);
        if self.wait.is_none()
            && let Some(cursor) = self.dispatch_cursor
        {
            let is_verified = broker_result.result == Ok(Phase::Verified);
            self.wait = Some(WaitReport {
                ended_by: if is_verified {
                    WaitEndReason::Expectation
                } else {
                    WaitEndReason::Deadline
                },
                outstanding: self.tab.list_pending_requests(cursor),
            });
        }
        if let Err(error) = &broker_result.result
            && error.code == ErrorCode::OutcomeUnknown
        {
            self.progress
                .session()
                .set_last_unknown_outcome(broker_result.outcome.clone());
        }
        SupervisionReport {
            broker_result,
            value: self.value,
            wait: self.wait,
        }
    }
}

async fn await_dispatch(tab: &Tab, dispatch: BoxFuture<'_, DispatchResult>) -> PageEvent {
    let result = dispatch.await;
    // An error or a dialog ends the input now. Otherwise the wait that follows flushes.
    if result.is_err() || tab.dialog().is_some() {
        tab.flush_requests().await;
    }
    PageEvent::DispatchEnded(result)
}

async fn await_expectation(
    tabs: ResultTabs<'_>,
    expectation: Expectation,
    cursor: u64,
    signal: StepSignal,
) -> PageEvent {
    let result = tabs.wait_for_expectation(&expectation, cursor).await;
    // The page may have started a request in the same task, and the broker must receive it first.
    tabs.flush_requests().await;
    PageEvent::WaitEndReason(result.map_or_else(StepSignal::Failed, |()| signal))
}

async fn await_idle(tab: &Tab, kind: InputKind<'_>, cursor: u64) -> PageEvent {
    let report = kind.wait_for_idle(tab, cursor).await;
    tab.flush_requests().await;
    PageEvent::Idle(report)
}

fn convert_to_instant(timestamp: Millis) -> Instant {
    Instant::now() + Duration::from_millis(timestamp.saturating_sub(now()))
}
