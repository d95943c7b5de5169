//! The operator's control over one session: pause, single step and take-over.

use std::time::Duration;
use tokio::sync::watch;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum RunMode {
    #[default]
    Running,
    Paused,
    /// One step may start, which changes the mode to `Paused`.
    SingleStep,
}

#[derive(Clone, Default)]
enum Controller {
    #[default]
    Agent,
    Operator {
        /// The last alert or download of the take-over, which the operator would otherwise miss.
        notice: Option<String>,
    },
}

#[derive(Clone, Default)]
pub(crate) struct ControlState {
    run_mode: RunMode,
    controller: Controller,
    /// The reason that the agent gave when it requested a take-over.
    handoff_reason: Option<String>,
}

impl ControlState {
    pub fn is_paused(&self) -> bool {
        self.run_mode != RunMode::Running
    }

    pub fn is_taken_over(&self) -> bool {
        matches!(self.controller, Controller::Operator { .. })
    }

    pub fn allows_step(&self) -> bool {
        !self.is_taken_over() && self.run_mode != RunMode::Paused
    }

    pub fn handoff_reason(&self) -> Option<&str> {
        self.handoff_reason.as_deref()
    }

    pub fn notice(&self) -> Option<&str> {
        match &self.controller {
            Controller::Agent => None,
            Controller::Operator { notice } => notice.as_deref(),
        }
    }
}

#[derive(Default)]
pub(crate) struct SessionControl(watch::Sender<ControlState>);

impl SessionControl {
    pub fn get_state(&self) -> ControlState {
        self.0.borrow().clone()
    }

    pub fn is_taken_over(&self) -> bool {
        self.0.borrow().is_taken_over()
    }

    pub fn set_run_mode(&self, run_mode: RunMode) {
        self.0.send_modify(|state| state.run_mode = run_mode);
    }

    pub fn take_over(&self) {
        self.0.send_modify(|state| {
            if !state.is_taken_over() {
                state.controller = Controller::Operator { notice: None };
            }
        });
    }

    pub fn hand_back(&self) {
        self.0.send_modify(|state| {
            state.controller = Controller::Agent;
            state.handoff_reason = None;
        });
    }

    /// Has no effect outside a take-over.
    pub fn set_notice(&self, text: &str) {
        self.0.send_modify(|state| {
            if let Controller::Operator { notice } = &mut state.controller {
                *notice = Some(text.to_owned());
            }
        });
    }

    pub fn set_handoff_reason(&self, reason: Option<String>) {
        self.0.send_modify(|state| state.handoff_reason = reason);
    }

    /// Waits until a step may start, and consumes a `SingleStep`.
    pub async fn acquire_step_permit(&self) {
        self.wait_for_state(ControlState::allows_step).await;
        self.0.send_if_modified(|state| {
            let is_single_step = state.run_mode == RunMode::SingleStep;
            if is_single_step {
                state.run_mode = RunMode::Paused;
            }
            is_single_step
        });
    }

    /// Waits for the end of a handoff. Returns `false` if nobody takes over within `timeout`.
    pub async fn wait_for_hand_back(&self, timeout: Duration) -> bool {
        let take_over =
            self.wait_for_state(|state| state.is_taken_over() || state.handoff_reason.is_none());
        if tokio::time::timeout(timeout, take_over).await.is_err() {
            return false;
        }
        self.wait_for_state(|state| state.handoff_reason.is_none())
            .await;
        true
    }

    async fn wait_for_state(&self, predicate: fn(&ControlState) -> bool) {
        // `self` holds the sender, so the channel cannot close.
        let _ = self.0.subscribe().wait_for(predicate).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures::FutureExt;

    fn try_start_step(control: &SessionControl) -> bool {
        control.acquire_step_permit().now_or_never().is_some()
    }

    #[test]
    fn single_step_mode_allows_exactly_one_step() {
        let control = SessionControl::default();
        control.set_run_mode(RunMode::SingleStep);
        assert!(try_start_step(&control));
        assert!(!try_start_step(&control));
    }

    #[test]
    fn a_take_over_blocks_steps_until_the_hand_back() {
        let control = SessionControl::default();
        control.take_over();
        assert!(!try_start_step(&control));
        control.hand_back();
        assert!(try_start_step(&control));
    }

    #[test]
    fn a_hand_back_keeps_a_paused_session_paused() {
        let control = SessionControl::default();
        control.set_run_mode(RunMode::Paused);
        control.take_over();
        control.hand_back();
        assert!(!try_start_step(&control));
    }

    #[tokio::test]
    async fn a_handoff_times_out_without_a_take_over() {
        let control = SessionControl::default();
        control.set_handoff_reason(Some("Sign in".to_owned()));
        assert!(!control.wait_for_hand_back(Duration::ZERO).await);
    }
}
