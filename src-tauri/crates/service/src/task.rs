//! Helpers for asynchronous work.

use crate::error::ServiceError;
use holdpoint_model::ErrorReport;
use std::time::Duration;
use tokio::{runtime::Handle, time::timeout};

/// The interval for polling a condition that has no event, such as the removal of an element.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// The timeout for a page read whose result is optional, such as the details of a failed run.
pub(crate) const OPTIONAL_READ_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs `work` to completion even if the returned future is dropped, as when a client disconnects.
pub(crate) async fn spawn_uncancellable<T: Send + 'static>(
    runtime: &Handle,
    work: impl Future<Output = Result<T, ErrorReport>> + Send + 'static,
) -> Result<T, ErrorReport> {
    runtime.spawn(work).await.unwrap_or_else(|error| {
        tracing::error!(is_panic = error.is_panic(), "a task did not complete");
        Err(ServiceError::ShuttingDown.into())
    })
}

/// Returns `None`, and logs the cause under `operation`, if `read` fails or exceeds `duration`.
pub(crate) async fn read_optional<T, E: Into<ErrorReport>>(
    operation: &'static str,
    duration: Duration,
    read: impl Future<Output = Result<T, E>>,
) -> Option<T> {
    match timeout(duration, read).await {
        Ok(result) => discard_error(operation, result),
        Err(_) => {
            tracing::debug!(operation, ?duration, "an optional operation timed out");
            None
        }
    }
}

/// Converts `result` to an option, and logs the code of its error under `operation`.
pub(crate) fn discard_error<T>(
    operation: &'static str,
    result: Result<T, impl Into<ErrorReport>>,
) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err(error) => {
            let code = error.into().code;
            tracing::debug!(operation, ?code, "an optional operation failed");
            None
        }
    }
}
