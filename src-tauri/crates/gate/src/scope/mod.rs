//! What one approval covers: this control, these values and this summary.
//!
//! `shown` is always the input context that the card was built from.

mod background;
mod changes;
mod confirmation;
mod keys;
mod line_changes;
mod link_confirmation;
mod mismatch;
mod named_actions;
mod stages;
mod stated_values;
mod timers;
mod transaction;

pub use changes::find_changes;
pub use confirmation::is_confirmation_of;
pub use keys::{compute_control_key, compute_submit_key};
pub use link_confirmation::is_link_confirmation;
pub use mismatch::find_mismatch;
pub use stages::recurrence::find_added_subscription;
pub use stages::role::{LogEvidence, find_log_evidence, is_fingerprint_message};
pub use transaction::{
    AdditionalPayment, StageEvidence, Transaction, compute_call_shape, count_selected_rows,
    is_same_wizard, is_wizard_call, is_wizard_cleanup,
};
