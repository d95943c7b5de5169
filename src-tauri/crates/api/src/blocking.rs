//! Keeps blocking calls, such as journal reads, off the runtime's worker threads.

use crate::error::ApiError;
use holdpoint_model::ErrorReport;

/// Runs `task` on the blocking thread pool. A panic in `task` resumes in the caller.
pub async fn run_blocking<T: Send + 'static>(
    task: impl FnOnce() -> Result<T, ErrorReport> + Send + 'static,
) -> Result<T, ErrorReport> {
    match tokio::task::spawn_blocking(task).await {
        Ok(result) => result,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        Err(_) => Err(ApiError::ShuttingDown.into()),
    }
}
