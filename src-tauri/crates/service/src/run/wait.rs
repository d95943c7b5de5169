//! Waits on one run. It receives only a read-only view of that run, so it cannot dispatch input.

use crate::error::ServiceError;
use holdpoint_model::{ErrorCode, ErrorReport, Millis, Run, Status};
use std::time::Duration;
use tokio::sync::watch;

#[derive(Clone, Copy, Debug)]
pub enum WaitMode {
    UntilEnd,
    /// Also returns when the run awaits approval, or after this timeout.
    UntilApprovalOr(Millis),
    /// Waits through an approval, up to this timeout.
    AtMost(Millis),
}

impl WaitMode {
    fn timeout(self) -> Duration {
        match self {
            Self::UntilEnd => Duration::MAX,
            Self::UntilApprovalOr(timeout) | Self::AtMost(timeout) => {
                Duration::from_millis(timeout)
            }
        }
    }

    fn is_satisfied_by(self, status: Status) -> bool {
        status.has_ended()
            || (matches!(self, Self::UntilApprovalOr(_)) && status == Status::AwaitingApproval)
    }
}

/// Returns the state of the run at the end of the wait.
pub(crate) async fn wait_for_run(
    mut updates: watch::Receiver<Run>,
    wait_mode: WaitMode,
) -> Result<Run, ErrorReport> {
    let run_id = updates.borrow().id.clone();
    let session_id = updates.borrow().session.clone();
    let is_replaced = |run: &Run| run.id != run_id || run.session != session_id;
    let wait = async {
        let run = updates
            .wait_for(|run| wait_mode.is_satisfied_by(run.status) || is_replaced(run))
            .await;
        run.map(|run| run.clone())
    };
    let mut run = match tokio::time::timeout(wait_mode.timeout(), wait).await {
        Ok(Ok(run)) => run,
        // The wait timed out, or the run is from the journal and cannot change.
        Ok(Err(_)) | Err(_) => updates.borrow().clone(),
    };
    if is_replaced(&run) {
        return Err(ServiceError::RunReplaced(run_id).into());
    }
    if run.status == Status::Completed && run.steps.iter().any(|step| !step.done) {
        run.status = Status::OutcomeUnknown;
        run.code = Some(ErrorCode::OutcomeUnknown);
        run.reason = Some("The run ended, but not every step of it was seen to finish.".to_owned());
    }
    Ok(run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_model::StepRecord;

    fn create_run(status: Status, done: bool) -> Run {
        Run {
            id: "r1".into(),
            session: "s1".into(),
            status,
            steps: vec![StepRecord {
                done,
                ..Default::default()
            }],
            ..Default::default()
        }
    }

    /// Starts waiting on a running run, then sends each of `updates`.
    async fn wait_through_updates(
        wait_mode: WaitMode,
        updates: Vec<Run>,
    ) -> Result<Run, ErrorReport> {
        let (sender, receiver) = watch::channel(create_run(Status::Running, false));
        let send_updates = async {
            for run in updates {
                tokio::task::yield_now().await;
                sender.send_replace(run);
                tokio::task::yield_now().await;
            }
        };
        tokio::join!(biased; wait_for_run(receiver, wait_mode), send_updates).0
    }

    #[tokio::test]
    async fn a_timeout_returns_the_current_state() {
        assert_eq!(
            wait_through_updates(WaitMode::AtMost(1), vec![])
                .await
                .unwrap()
                .status,
            Status::Running
        );
    }

    #[tokio::test]
    async fn an_approval_ends_only_the_wait_that_asked_for_it() {
        let updates = || {
            vec![
                create_run(Status::AwaitingApproval, false),
                create_run(Status::Completed, true),
            ]
        };
        assert_eq!(
            wait_through_updates(WaitMode::UntilApprovalOr(60_000), updates())
                .await
                .unwrap()
                .status,
            Status::AwaitingApproval
        );
        assert_eq!(
            wait_through_updates(WaitMode::UntilEnd, updates())
                .await
                .unwrap()
                .status,
            Status::Completed
        );
    }

    #[tokio::test]
    async fn the_success_of_a_run_in_another_session_is_rejected() {
        let other = Run {
            session: "s2".into(),
            ..create_run(Status::Completed, true)
        };
        assert_eq!(
            wait_through_updates(WaitMode::UntilEnd, vec![other])
                .await
                .unwrap_err()
                .code,
            ErrorCode::UnknownId
        );
    }

    #[tokio::test]
    async fn a_success_after_a_stop_is_not_reported() {
        let updates = vec![
            create_run(Status::Failed, false),
            create_run(Status::Completed, true),
        ];
        assert_eq!(
            wait_through_updates(WaitMode::UntilEnd, updates)
                .await
                .unwrap()
                .status,
            Status::Failed
        );
    }

    #[tokio::test]
    async fn a_success_with_an_unfinished_step_is_unknown() {
        let result = wait_through_updates(
            WaitMode::UntilEnd,
            vec![create_run(Status::Completed, false)],
        )
        .await;
        assert_eq!(result.unwrap().status, Status::OutcomeUnknown);
    }
}
