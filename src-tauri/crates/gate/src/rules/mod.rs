//! Classifies requests and controls. An unknown write is held: it passes only on evidence in the request, with nothing against it.
//!
//! `table` holds the request rules in order, and `control` those for controls. The other modules hold their predicates.

mod authentication;
mod basket;
mod browsing;
mod classify;
mod connection;
mod control;
mod deletion;
mod field_sync;
mod form_steps;
mod fragments;
mod link_targets;
mod links;
mod lookup_forms;
mod page_signals;
mod passive;
mod payment_setup;
mod preferences;
mod protocol;
mod queries;
mod queued_write;
mod read_only;
mod reasons;
mod record_writes;
mod rpc_reads;
mod rule;
mod search;
mod socket_reads;
mod table;
mod telemetry;
mod transactions;
mod url_actions;
mod widgets;

pub use classify::classify_request;
pub use control::classify_control;
pub use queued_write::may_queue_write;
pub use read_only::{find_endpoint_conflict, find_read_only_conflict};
pub use rule::Classification;

/// The id of every request rule and control rule, in the order of evaluation.
pub fn list_rule_ids() -> Vec<&'static str> {
    let request_ids = table::RULES.iter().map(|rule| rule.id);
    let control_ids = control::CONTROL_RULES.iter().map(|rule| rule.id);
    request_ids
        .chain([classify::INCOMPLETE_REQUEST_RULE_ID])
        .chain(control_ids)
        .collect()
}
