//! What a request itself states about one payment, read strictly enough to match it against a
//! mandate. Whatever a server could read in two ways is an error.

mod amount;
mod control;
mod linked;
mod payee;
mod read;
mod records;
mod roles;

pub use amount::{parse_currency, parse_plain_amount};
pub use control::is_payment_control;
pub use payee::{has_hidden_characters, has_mixed_scripts, normalize_payee};
pub use read::{StatedPayment, StatementError, find_reference, read_payment};
pub use records::{SiteRecord, extract_records};
