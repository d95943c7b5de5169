//! The facts on a card, derived from the page and the request alone.

mod action;
mod address;
mod amount;
mod certainty;
mod description;
mod details;
mod fact;
pub mod fields;
mod items;
mod lines;
mod object;
mod payee;
mod recorded_payment;
mod repeats;
mod request_name;
mod sent_values;
mod sql_statement;
mod stored_record;
mod table_items;
mod tender;
mod warnings;

pub use details::build_approval_details;
pub use repeats::{compute_order_key, may_carry_denied_change};
