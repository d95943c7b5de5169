//! Selects the redactor for data that leaves the service. Runs and broker state hold raw text in
//! memory until then.

use crate::{run::RunRegistry, session::SessionRegistry};
use holdpoint_model::{Entry, ErrorReport, Run, SessionId};
use holdpoint_redaction::{Redacted, Redactor};

#[derive(Clone)]
pub(crate) struct RedactorLookup {
    sessions: SessionRegistry,
    runs: RunRegistry,
}

impl RedactorLookup {
    pub fn new(sessions: SessionRegistry, runs: RunRegistry) -> Self {
        Self { sessions, runs }
    }

    /// The redactor of a closed session lasts as long as one of its runs is in memory. This locks
    /// the run registry, so it must not be called while a run is being modified.
    pub fn get_redactor(&self, id: &SessionId) -> Redactor {
        self.sessions
            .find(id)
            .map(|session| session.redactor().clone())
            .or_else(|| self.runs.find_redactor(id))
            .unwrap_or_default()
    }

    pub fn redact_run(&self, run: Run) -> Redacted<Run> {
        self.get_redactor(&run.session).redact(run)
    }

    /// Masks the error of `result`, which can quote a page of `session`.
    pub fn redact_error<T>(
        &self,
        session: &SessionId,
        result: Result<T, ErrorReport>,
    ) -> Result<T, ErrorReport> {
        result.map_err(|error| self.get_redactor(session).redact(error).into_inner())
    }

    pub fn redact_entry(&self, entry: Entry) -> Redacted<Entry> {
        self.get_entry_redactor(std::slice::from_ref(&entry))
            .redact(entry)
    }

    /// All `entries` of one commit belong to one session.
    pub fn redact_entries(&self, entries: Vec<Entry>) -> Redacted<Vec<Entry>> {
        self.get_entry_redactor(&entries).redact(entries)
    }

    fn get_entry_redactor(&self, entries: &[Entry]) -> Redactor {
        let session = entries.iter().find_map(get_entry_session);
        session.map(|id| self.get_redactor(id)).unwrap_or_default()
    }
}

fn get_entry_session(entry: &Entry) -> Option<&SessionId> {
    match entry {
        Entry::Run(run) => Some(&run.session),
        Entry::Step(step) => Some(&step.session),
        Entry::Write { session, .. } | Entry::OutcomeRequest { session, .. } => Some(session),
        Entry::ApprovalRecord(record) => Some(&record.approval_request.session),
        Entry::Outcome(outcome) => Some(&outcome.session),
        Entry::RunOutput { .. }
        | Entry::OutcomeReceipt { .. }
        | Entry::Mandate(_)
        | Entry::Reservation(_)
        | Entry::Confirmation { .. }
        | Entry::Policy(_)
        | Entry::Memory { .. } => None,
    }
}
