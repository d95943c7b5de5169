//! Open outcomes: submits that may have been sent, and harmless writes with no response.

mod state;
mod table;
mod unacknowledged;
mod verifiability;
mod views;

pub(crate) use state::Submission;
pub use state::{has_not_paid, may_have_happened};
pub(crate) use table::SubmissionTable;
pub(crate) use unacknowledged::{UnacknowledgedWrite, UnacknowledgedWrites};
pub(crate) use verifiability::{ManualReason, Verifiability};
pub use views::{OutcomeSummary, OutcomeWatch};
