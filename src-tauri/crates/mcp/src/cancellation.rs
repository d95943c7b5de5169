//! Stops a call's run when the client cancels the call or disconnects.

use crate::{error::McpError, session::Session, tool_call::CallContext};
use holdpoint_model::{ErrorReport, Run, RunId, parse::RunRequest};
use std::{
    io,
    pin::{Pin, pin},
    task::{self, Poll},
    time::Duration,
};
use tokio::{
    io::{AsyncRead, ReadBuf},
    sync::watch,
};

const RUN_ID_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Chained after standard input, it reports end-of-file at once. `rmcp` lets calls continue for five more seconds.
pub struct EofNotifier(pub watch::Sender<bool>);

impl AsyncRead for EofNotifier {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut task::Context,
        _: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.0.send_replace(true);
        Poll::Ready(Ok(()))
    }
}

/// Drops `future` if the call is cancelled, so it must be one that starts no run.
pub async fn abort_on_cancel<T>(
    context: &CallContext,
    future: impl Future<Output = Result<T, ErrorReport>>,
) -> Result<T, ErrorReport> {
    context
        .ct
        .run_until_cancelled(future)
        .await
        .ok_or(McpError::Cancelled)?
}

/// As `abort_on_cancel`, and also stops the run `run_id`, which closes its cards and revokes its unused approvals.
pub async fn stop_run_on_cancel<T>(
    session: &Session,
    run_id: &RunId,
    context: &CallContext,
    future: impl Future<Output = Result<T, ErrorReport>>,
) -> Result<T, ErrorReport> {
    let result = abort_on_cancel(context, future).await;
    if context.ct.is_cancelled() {
        session.client().stop_run(run_id).await?;
    }
    result
}

/// Starts a run unless the call is already cancelled. The request is never dropped, since the app would still run it.
pub async fn start_cancellable_run(
    session: &Session,
    request: &RunRequest,
    context: &CallContext,
) -> Result<Run, ErrorReport> {
    if context.ct.is_cancelled() {
        return Err(McpError::Cancelled.into());
    }
    let mut response = pin!(session.client().start_run(request, None));
    tokio::select! {
        run = &mut response => return run,
        () = async {
            context.ct.cancelled().await;
            // If this fails, `stop_run_on_cancel` stops the run once the response names it.
            stop_starting_run(session).await.ok();
        } => {}
    }
    response.await
}

/// Steps run before the response names their run, so its id is read from the session.
async fn stop_starting_run(session: &Session) -> Result<Run, ErrorReport> {
    loop {
        if let Some(run_id) = session.fetch_view().await?.run
            && !session.is_run_recorded(&run_id)
        {
            return session.client().stop_run(&run_id).await;
        }
        tokio::time::sleep(RUN_ID_POLL_INTERVAL).await;
    }
}
