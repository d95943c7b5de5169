//! What the actions of a step work with.

use super::recorder::StepRecorder;
use crate::{
    action::navigates,
    anomaly::NavigationTimings,
    broker_handle::BrokerHandle,
    error::ServiceError,
    run::{ActiveRun, LiveRun},
    session::Session,
    supervisor::Progress,
    task::{OPTIONAL_READ_TIMEOUT, discard_error},
};
use holdpoint_browser::Tab;
use holdpoint_journal::Journal;
use holdpoint_model::{
    ErrorReport, Millis, Run, Screenshot, ScreenshotId, ScreenshotOptions, Step, StepDetail,
};

/// A navigation's default timeout is this multiple of a step's.
const NAVIGATION_TIMEOUT_FACTOR: Millis = 3;

/// What all runs share.
pub(crate) struct ExecutorResources {
    pub broker: BrokerHandle,
    pub journal: Journal,
    pub navigation_timings: NavigationTimings,
}

pub(super) struct StepContext<'a> {
    journal: &'a Journal,
    run: &'a LiveRun,
    index: usize,
    progress: Progress<'a, StepRecorder<'a>>,
    /// This step's wait also met the condition of the `waitFor` step after it.
    has_met_next_wait: bool,
}

impl<'a> StepContext<'a> {
    pub fn new(
        resources: &'a ExecutorResources,
        session: &'a Session,
        active: &'a ActiveRun,
        index: usize,
        default_timeout: Millis,
    ) -> Self {
        let step = &active.run.plan().steps[index];
        let factor = if navigates(&step.action) {
            NAVIGATION_TIMEOUT_FACTOR
        } else {
            1
        };
        let timeout = step.timeout.unwrap_or(default_timeout * factor);
        let recorder = StepRecorder::new(&resources.journal, session, &active.run, index);
        Self {
            journal: &resources.journal,
            run: &active.run,
            index,
            progress: Progress::new(
                &resources.broker,
                session,
                &active.stop_signal,
                timeout,
                recorder,
            ),
            has_met_next_wait: false,
        }
    }

    pub fn broker(&self) -> &'a BrokerHandle {
        self.progress.broker()
    }

    pub fn journal(&self) -> &'a Journal {
        self.journal
    }

    pub fn session(&self) -> &'a Session {
        self.progress.session()
    }

    pub fn run(&self) -> &'a LiveRun {
        self.run
    }

    pub fn step(&self) -> &'a Step {
        &self.run.plan().steps[self.index]
    }

    pub fn remaining_steps(&self) -> &'a [Step] {
        &self.run.plan().steps[self.index + 1..]
    }

    pub fn progress(&mut self) -> &mut Progress<'a, StepRecorder<'a>> {
        &mut self.progress
    }

    pub fn recorder(&mut self) -> &mut StepRecorder<'a> {
        self.progress.listener_mut()
    }

    pub fn detail(&self) -> &StepDetail {
        self.progress.listener().detail()
    }

    pub fn detail_mut(&mut self) -> &mut StepDetail {
        self.recorder().detail_mut()
    }

    pub fn update_run(&self, modify: impl FnOnce(&mut Run)) {
        self.progress.listener().update_run(modify);
    }

    pub fn has_met_next_wait(&self) -> bool {
        self.has_met_next_wait
    }

    pub fn mark_next_wait_met(&mut self) {
        self.has_met_next_wait = true;
    }

    /// Captures `tab`, and adds the screenshot to the run's output.
    pub async fn capture_screenshot(
        &mut self,
        tab: &Tab,
        options: &ScreenshotOptions,
    ) -> Result<ScreenshotId, ErrorReport> {
        let timer = self.progress.timer_mut();
        timer.extend_to(OPTIONAL_READ_TIMEOUT);
        let bytes = tokio::time::timeout_at(timer.resume(), tab.capture_screenshot(options))
            .await
            .map_err(|_| ServiceError::PageUnresponsive)??;
        self.session().check_agent_access()?;
        let (ScreenshotOptions::Viewport(name) | ScreenshotOptions::Detailed { name, .. }) =
            options;
        let id = self.journal.put_screenshot(bytes);
        let screenshot = Screenshot {
            name: name.clone(),
            url: format!("/v1/pictures/{id}"),
            screenshot: id.clone(),
        };
        self.update_run(|run| run.screenshots.push(screenshot));
        Ok(id)
    }

    /// Captures the viewport as `<name_prefix>-<step index>`, if the page allows it.
    pub async fn capture_failure_screenshot(&mut self, tab: &Tab, name_prefix: &str) {
        let options = ScreenshotOptions::Viewport(format!("{name_prefix}-{}", self.index));
        let result = self.capture_screenshot(tab, &options).await;
        self.detail_mut().screenshot = discard_error("capture a failure", result);
    }
}
