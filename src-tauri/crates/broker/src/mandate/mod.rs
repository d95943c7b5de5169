//! Mandates: what each covers, and what is spent under it.

mod account;
mod batch;
mod miss;
mod paid;
mod table;
mod validation;

pub(crate) use account::MandateAccount;
pub(crate) use batch::{build_batch_card, strike_lines};
pub(crate) use miss::{Miss, describe_misses};
pub use paid::EarlierPayment;
pub(crate) use table::{Coverage, MandateTable, PaymentAttempt};
pub(crate) use validation::{MandateError, validate_batch, validate_limit};
