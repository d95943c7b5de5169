//! Reads and exports past runs and approval records. Every call may block on the journal.

mod export;
mod ledger;
mod reader;

pub(crate) use ledger::load_earlier_payments;
pub(crate) use reader::HistoryReader;
