//! The open sessions, by id.

use super::state::Session;
use crate::{error::BrokerError, step::StepExecution};
use holdpoint_model::{SessionId, StepId};
use std::collections::HashMap;

#[derive(Default)]
pub(crate) struct SessionTable(HashMap<SessionId, Session>);

impl SessionTable {
    pub fn insert(&mut self, id: SessionId, session: Session) {
        self.0.insert(id, session);
    }

    pub fn remove(&mut self, id: &SessionId) -> Option<Session> {
        self.0.remove(id)
    }

    /// Logs a missing session, since events can still arrive after its removal.
    pub fn get(&self, id: &SessionId) -> Result<&Session, BrokerError> {
        self.0.get(id).ok_or_else(|| report_missing_session(id))
    }

    pub fn get_mut(&mut self, id: &SessionId) -> Result<&mut Session, BrokerError> {
        self.0.get_mut(id).ok_or_else(|| report_missing_session(id))
    }

    pub fn is_taken_over(&self, id: &SessionId) -> bool {
        self.0.get(id).is_some_and(Session::is_taken_over)
    }

    /// The session's running step, or else its last one.
    pub fn find_step(&self, id: &SessionId) -> Option<&StepExecution> {
        self.0.get(id)?.step()
    }

    pub fn find_step_mut(&mut self, id: &SessionId) -> Option<&mut StepExecution> {
        self.0.get_mut(id)?.step_mut()
    }

    pub fn find_running_step(&mut self, id: &SessionId) -> Option<&mut StepExecution> {
        self.find_step_mut(id).filter(|step| step.is_running())
    }

    /// The session's running step, if its id is `step_id`.
    pub fn find_running_step_by_id(
        &mut self,
        id: &SessionId,
        step_id: Option<&StepId>,
    ) -> Option<&mut StepExecution> {
        self.find_running_step(id)
            .filter(|step| step.has_id(step_id))
    }
}

fn report_missing_session(id: &SessionId) -> BrokerError {
    tracing::debug!(session = %id, "session is not open");
    BrokerError::SessionEnded
}
