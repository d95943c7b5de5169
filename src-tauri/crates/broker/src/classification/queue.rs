//! Requests that await classification. A session has one job out at a time, so its requests are
//! routed in the order in which they were paused.

use super::{attribution::Attribution, job::PausedRequest};
use holdpoint_model::{Millis, RequestId, SessionId, StepId};
use std::collections::{BTreeMap, VecDeque};

/// A job that returns no result within this time is taken to be lost.
pub(crate) const CLASSIFICATION_TIMEOUT_MS: Millis = 60_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JobState {
    Active,
    /// The page aborted the request before its result arrived.
    Abandoned,
}

enum JobPhase {
    Waiting(Box<(PausedRequest, Attribution)>),
    Running { deadline: Millis },
}

struct QueuedRequest {
    id: RequestId,
    causing_step: Option<StepId>,
    phase: JobPhase,
    state: JobState,
}

/// No session has an empty queue.
#[derive(Default)]
pub(crate) struct ClassificationQueue(BTreeMap<SessionId, VecDeque<QueuedRequest>>);

impl ClassificationQueue {
    pub fn push(&mut self, paused: PausedRequest, attribution: Attribution) {
        let queue = self.0.entry(paused.session.clone()).or_default();
        queue.push_back(QueuedRequest {
            id: paused.id,
            causing_step: attribution.find_causing_step_id().cloned(),
            phase: JobPhase::Waiting(Box::new((paused, attribution))),
            state: JobState::Active,
        });
    }

    /// Takes the input of the session's oldest request, unless its job is already running.
    pub fn start_next_job(
        &mut self,
        session: &SessionId,
        now: Millis,
    ) -> Option<(PausedRequest, Attribution)> {
        let oldest = self.0.get_mut(session)?.front_mut()?;
        let deadline = oldest
            .get_deadline()
            .unwrap_or(now + CLASSIFICATION_TIMEOUT_MS);
        match std::mem::replace(&mut oldest.phase, JobPhase::Running { deadline }) {
            JobPhase::Waiting(input) => Some(*input),
            JobPhase::Running { .. } => None,
        }
    }

    /// Removes request `id`. Returns `None` if it is not the session's oldest.
    pub fn finish_job(&mut self, session: &SessionId, id: RequestId) -> Option<JobState> {
        let queue = self.0.get_mut(session)?;
        let finished = queue.pop_front_if(|oldest| oldest.id == id)?;
        if queue.is_empty() {
            self.0.remove(session);
        }
        Some(finished.state)
    }

    /// Returns whether request `id` is in the queue.
    pub fn mark_abandoned(&mut self, id: RequestId) -> bool {
        let Some(queued) = self.0.values_mut().flatten().find(|queued| queued.id == id) else {
            return false;
        };
        queued.state = JobState::Abandoned;
        true
    }

    pub fn contains(&self, session: &SessionId, id: RequestId) -> bool {
        self.0
            .get(session)
            .is_some_and(|queue| queue.iter().any(|queued| queued.id == id))
    }

    pub fn find_newest_id(&self, session: &SessionId) -> Option<RequestId> {
        Some(self.0.get(session)?.back()?.id)
    }

    /// Returns the removed requests, each with the step that may have caused it.
    pub fn remove_session(&mut self, session: &SessionId) -> Vec<(RequestId, Option<StepId>)> {
        let queue = self.0.remove(session).unwrap_or_default();
        queue
            .into_iter()
            .map(|queued| (queued.id, queued.causing_step))
            .collect()
    }

    pub fn list_timed_out_sessions(&self, now: Millis) -> Vec<SessionId> {
        let timed_out = self
            .list_deadlines()
            .filter(|(_, deadline)| *deadline <= now);
        timed_out.map(|(session, _)| session.clone()).collect()
    }

    pub fn get_next_deadline(&self) -> Option<Millis> {
        self.list_deadlines().map(|(_, deadline)| deadline).min()
    }

    fn list_deadlines(&self) -> impl Iterator<Item = (&SessionId, Millis)> {
        self.0
            .iter()
            .filter_map(|(session, queue)| Some((session, queue.front()?.get_deadline()?)))
    }
}

impl QueuedRequest {
    fn get_deadline(&self) -> Option<Millis> {
        match self.phase {
            JobPhase::Waiting(_) => None,
            JobPhase::Running { deadline } => Some(deadline),
        }
    }
}
