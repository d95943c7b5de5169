//! Classifies controls and requests outside the broker's lock.
//!
//! A request's cause is fixed when it is paused, so the gate judges it as if it had been classified
//! at that moment, whatever the session does while the job runs.

mod attribution;
mod intent;
mod job;
mod queue;

pub(crate) use attribution::{Attribution, RequestCause};
pub(crate) use intent::ClassifiedControl;
pub use intent::ClassifiedIntent;
pub use job::{ClassificationJob, ClassificationResult, PausedRequest};
pub(crate) use queue::{CLASSIFICATION_TIMEOUT_MS, ClassificationQueue, JobState};
