//! The entries that the journal stores. A later entry with the same id replaces the earlier one.

use crate::{
    ApprovalRecord, ApprovalRequestId, Confirmation, Expectation, Mandate, Millis, Origin, Outcome,
    OutcomeId, Policy, Reservation, RuleId, Run, RunId, RunOutput, SessionId, StepDetail, StepId,
    WriteRecord,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Run(Box<Run>),
    /// Appended to a run that has not ended. The next `Run` entry supersedes it.
    RunOutput {
        run: RunId,
        output: RunOutput,
    },
    Step(Box<StepDetail>),
    /// The disposition of a write, including one that needed no approval.
    Write {
        session: SessionId,
        step: Option<StepId>,
        record: Box<WriteRecord>,
    },
    ApprovalRecord(Box<ApprovalRecord>),
    Outcome(Box<Outcome>),
    /// Adds or replaces one request of a stored, open outcome. The next `Outcome` entry supersedes it.
    OutcomeRequest {
        session: SessionId,
        outcome: OutcomeId,
        record: Box<WriteRecord>,
    },
    /// Adds a receipt to a stored outcome that is too large to be stored again for each one.
    OutcomeReceipt {
        outcome: OutcomeId,
        approval_request: ApprovalRequestId,
    },
    Policy(Box<Policy>),
    Mandate(Box<Mandate>),
    /// Identified by its outcome.
    Reservation(Box<Reservation>),
    Confirmation {
        outcome: OutcomeId,
        confirmation: Confirmation,
    },
    /// A key-value pair that outlasts a restart, such as an approved payee.
    Memory {
        key: MemoryKey,
        value: MemoryValue,
    },
}

/// The key of an [`Entry::Memory`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MemoryKey {
    /// The operator has approved a submit on this origin.
    ApprovedOrigin(Origin),
    /// The operator has approved a payment to `payee` on `origin`.
    ApprovedPayee { origin: Origin, payee: String },
    /// The page has aborted a held write of this control.
    AbortsHeldRequests { control_key: String },
    /// The value is the expectation that last verified this control.
    VerifiedExpectation { control_key: String },
    /// The value is the shapes of the calls with which this control opens a dialog, or a marker if
    /// the control has also sent a submit.
    OpensDialog { control_key: String },
    /// The value identifies the run that was started with this key.
    IdempotencyKey(String),
    /// The value is the number of requests that the rule has matched.
    RuleUseCount(RuleId),
}

/// The value of an [`Entry::Memory`].
#[derive(Clone, Debug, PartialEq)]
pub enum MemoryValue {
    /// Only the presence of the key matters.
    Marker,
    Expectation(Expectation),
    Count(u32),
    /// Digests, in the order of the calls.
    CallShapes(Vec<String>),
    Run {
        id: RunId,
        started_at: Millis,
    },
}

/// The state that the journal restores at start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recovered {
    pub policy: Policy,
    /// Every open outcome, and the recently ended ones, whose digests identify a repeat.
    pub outcomes: Vec<Outcome>,
    /// Oldest first, as are `reservations`.
    pub mandates: Vec<Mandate>,
    pub reservations: Vec<Reservation>,
    pub memory: Vec<(MemoryKey, MemoryValue)>,
    /// The runs that had not ended, with the progress that their steps stored. Their status is not yet final.
    pub interrupted_runs: Vec<Run>,
    /// Messages for the operator, such as the path of an archived damaged journal.
    pub problems: Vec<String>,
}
