//! Tells the agent what it lost with a session that ended under it.

use crate::{
    run_report::VERIFY_ADVICE,
    session::Session,
    tool_call::{ToolResult, create_status_result},
};
use holdpoint_model::{ErrorReport, SessionId, Status};
use parking_lot::Mutex;
use rmcp::model::ContentBlock;

pub const CRASH_ADVICE: &str = "The browser crashed. browser_navigate starts a new session.";
pub const CRASH_NOTICE: &str = "Notice: The browser crashed, so this is a new session. The earlier tabs, refs and \
    typed text are lost, and so are logins that no profile stored.";

/// The sessions of this connection that crashed or were closed by the operator. Their outcomes may still be pending.
#[derive(Default)]
pub struct LostSessions(Mutex<Vec<SessionId>>);

impl LostSessions {
    pub fn record_session(&self, session: &Session) {
        self.0.lock().push(session.id().clone());
    }

    /// Describes the unknown outcomes of the lost sessions, if there are any.
    pub async fn describe_pending_outcomes(
        &self,
        session: &Session,
    ) -> Result<Option<String>, ErrorReport> {
        let session_ids = self.0.lock().clone();
        if session_ids.is_empty() {
            return Ok(None);
        }
        let mut outcomes = session.client().list_pending_outcomes().await?;
        outcomes.retain(|outcome| session_ids.contains(&outcome.session));
        Ok((!outcomes.is_empty()).then(|| {
            format!(
                "The outcome of {} submit(s) from before this session is unknown, and their tab is gone. \
                 They may have gone through, so do not repeat them. Submits to those sites stay blocked until \
                 the operator settles them in the Holdpoint window.",
                outcomes.len()
            )
        }))
    }

    /// Replaces the error of a verification that found nothing in `session`, if a lost session has an unknown outcome.
    pub async fn explain_verification_error(
        &self,
        session: &Session,
        error: ErrorReport,
    ) -> ToolResult {
        let reason = self
            .describe_pending_outcomes(session)
            .await?
            .ok_or(error)?;
        let status = Status::OutcomeUnknown;
        let text = format!("Status: {status}\nReason: {reason}\nNext: {VERIFY_ADVICE}");
        Ok(create_status_result(status, vec![ContentBlock::text(text)]))
    }
}
