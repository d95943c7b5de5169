//! Cancellation that carries its cause.

use crate::error::ServiceError;
use holdpoint_model::ErrorReport;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub(crate) struct StopSignal(watch::Sender<Option<ErrorReport>>);

impl StopSignal {
    /// Only the first `cause` is kept.
    pub fn stop(&self, cause: ErrorReport) {
        self.0.send_modify(|first_cause| {
            first_cause.get_or_insert(cause);
        });
    }

    pub async fn wait_for_stop(&self) -> ErrorReport {
        let mut receiver = self.0.subscribe();
        let cause = receiver.wait_for(Option::is_some).await;
        // `self` holds a sender, so the channel cannot close.
        cause
            .ok()
            .and_then(|cause| cause.clone())
            .unwrap_or_else(|| ServiceError::RunStopped.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_first_cause_is_kept() {
        let signal = StopSignal::default();
        signal.stop(ServiceError::StoppedByOperator.into());
        signal.stop(ServiceError::SessionClosed.into());
        assert_eq!(
            signal.wait_for_stop().await,
            ServiceError::StoppedByOperator.into()
        );
    }
}
