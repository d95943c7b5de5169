//! Steps, approvals and outcomes as a state machine. It has no sockets and no clock: time and
//! events go in, [`Effect`]s come out, and the service executes them in order.
//!
//! Each module below `broker` owns one kind of state and imports nothing from `broker`, which only
//! coordinates them.

mod approval;
mod background;
mod broker;
mod classification;
mod denied_writes;
mod drafts;
mod effect;
mod error;
mod follow_up;
mod history;
mod ids;
mod mandate;
mod origins;
mod readiness;
mod request;
mod session;
mod step;
mod submission;
#[cfg(test)]
mod test_support;

pub use broker::Broker;
pub use classification::{
    ClassificationJob, ClassificationResult, ClassifiedIntent, PausedRequest,
};
pub use effect::{CommitToken, Effect, InterceptAction};
pub use mandate::EarlierPayment;
pub use step::{StepAction, StepIntent, StepProgress, StepResult, StepSignal};
pub use submission::{OutcomeSummary, OutcomeWatch, has_not_paid, may_have_happened};
