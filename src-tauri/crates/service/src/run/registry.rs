//! Finds runs: recent ones in memory, and older ones in the journal.

use super::live_run::LiveRun;
use crate::error::ServiceError;
use holdpoint_journal::Journal;
use holdpoint_model::{ErrorReport, Run, RunId, SessionId, Status};
use holdpoint_redaction::Redactor;
use parking_lot::Mutex;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::watch;

/// Past either limit, ended runs are evicted from memory and can no longer be resumed.
const MAX_RUNS_IN_MEMORY: usize = 256;
const MAX_RESULT_BYTES_IN_MEMORY: usize = 128 << 20;

#[derive(Clone)]
pub(crate) struct RunRegistry {
    /// Oldest first.
    live_runs: Arc<Mutex<VecDeque<Arc<LiveRun>>>>,
    journal: Journal,
}

impl RunRegistry {
    pub fn new(journal: Journal) -> Self {
        Self {
            live_runs: Arc::default(),
            journal,
        }
    }

    pub fn insert(&self, run: Arc<LiveRun>) {
        let mut live_runs = self.live_runs.lock();
        while is_full(&live_runs)
            && let Some(index) = find_eviction_index(&live_runs)
        {
            live_runs.remove(index);
        }
        live_runs.push_back(run);
    }

    pub fn find_live_run(&self, id: &RunId) -> Option<Arc<LiveRun>> {
        self.live_runs
            .lock()
            .iter()
            .rfind(|run| run.id() == id)
            .cloned()
    }

    pub fn find_redactor(&self, session: &SessionId) -> Option<Redactor> {
        let live_runs = self.live_runs.lock();
        let run = live_runs.iter().rfind(|run| run.session_id() == session)?;
        Some(run.redactor().clone())
    }

    /// The result is not redacted.
    pub fn get_run(&self, id: &RunId) -> Result<Run, ErrorReport> {
        match self.find_live_run(id) {
            Some(run) => Ok(run.state().clone()),
            None => Ok(self
                .journal
                .find_run(id)?
                .ok_or_else(|| ServiceError::UnknownRun(id.clone()))?),
        }
    }

    /// The run without its `values` and `observation`.
    pub fn get_run_outline(&self, id: &RunId) -> Result<Run, ErrorReport> {
        let run = match self.find_live_run(id) {
            Some(run) => run.clone_without_values(),
            None => self.get_run(id)?,
        };
        Ok(Run {
            observation: None,
            values: Default::default(),
            ..run
        })
    }

    /// For a run from the journal, the channel holds its final state and is closed.
    pub fn subscribe_to_run(&self, id: &RunId) -> Result<watch::Receiver<Run>, ErrorReport> {
        match self.find_live_run(id) {
            Some(run) => Ok(run.subscribe()),
            None => Ok(watch::channel(self.get_run(id)?).1),
        }
    }
}

fn is_full(runs: &VecDeque<Arc<LiveRun>>) -> bool {
    runs.len() >= MAX_RUNS_IN_MEMORY
        || runs.iter().map(|run| run.result_bytes()).sum::<usize>() > MAX_RESULT_BYTES_IN_MEMORY
}

/// The oldest ended run. One with an unknown outcome is evicted last, since it may be resumed.
fn find_eviction_index(runs: &VecDeque<Arc<LiveRun>>) -> Option<usize> {
    let find_oldest = |statuses: &[Status]| {
        runs.iter()
            .position(|run| statuses.contains(&run.state().status))
    };
    find_oldest(&[Status::Completed, Status::Failed])
        .or_else(|| find_oldest(&[Status::OutcomeUnknown]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::live_run::SessionOwnership;
    use holdpoint_model::Plan;

    fn create_runs(statuses: &[Status]) -> VecDeque<Arc<LiveRun>> {
        let create_run = |&status| {
            let run = Run {
                status,
                ..Run::default()
            };
            Arc::new(LiveRun::new(
                run,
                Plan {
                    steps: Vec::new(),
                    interrupts: Default::default(),
                },
                SessionOwnership::Borrowed,
                Redactor::default(),
            ))
        };
        statuses.iter().map(create_run).collect()
    }

    #[test]
    fn a_run_with_an_unknown_outcome_is_evicted_after_other_ended_runs() {
        let runs = create_runs(&[Status::OutcomeUnknown, Status::Failed, Status::Completed]);
        assert_eq!(find_eviction_index(&runs), Some(1));
    }

    #[test]
    fn a_run_that_has_not_ended_is_never_evicted() {
        let runs = create_runs(&[Status::Running, Status::AwaitingApproval]);
        assert_eq!(find_eviction_index(&runs), None);
    }
}
