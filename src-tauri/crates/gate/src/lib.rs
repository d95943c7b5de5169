//! Classifies controls and requests, and decides what an approval covers. It does no I/O and has no rule for a particular site.
//!
//! Each module imports only from those before it in this list:
//!
//! - `text`, `vocabulary`, `values`: string helpers, word categories, and recognisers for ids and dates.
//! - `decode`: a raw request as calls and parameters, with a masked copy for display.
//! - `features`: what the request, the control and the page say.
//! - `rules`: the ordered tables that classify a request or a control.
//! - `summary`: the facts on a card.
//! - `statement`: the one payment that a request states, read strictly for mandates.
//! - `response`: whether a response or a page reports a failure.
//! - `scope`: what an approval covers, and what voids it.

mod decode;
mod features;
mod order_number;
mod response;
mod rules;
mod scope;
mod statement;
mod summary;
mod text;
mod values;
mod vocabulary;

pub use decode::{Request, decode_request, is_plain_read, is_preflight};
pub use features::{Cause, RequestFeatures};
pub use order_number::find_order_number;
pub use response::{
    Refusal, ResponseContent, ResponseValues, decode_response, detect_auth_or_error_redirect,
    detect_challenge, find_page_refusal, is_dismissal, is_sign_in_url, list_new_lines,
    summarize_frame, summarize_response,
};
pub use rules::{
    Classification, classify_control, classify_request, find_endpoint_conflict,
    find_read_only_conflict, list_rule_ids, may_queue_write,
};
pub use scope::{
    AdditionalPayment, LogEvidence, StageEvidence, Transaction, compute_call_shape,
    compute_control_key, compute_submit_key, count_selected_rows, find_added_subscription,
    find_changes, find_log_evidence, find_mismatch, is_confirmation_of, is_fingerprint_message,
    is_link_confirmation, is_same_wizard, is_wizard_call, is_wizard_cleanup,
};
pub use statement::{
    SiteRecord, StatedPayment, StatementError, extract_records, find_reference,
    has_hidden_characters, has_mixed_scripts, is_payment_control, normalize_payee, parse_currency,
    parse_plain_amount, read_payment,
};
pub use summary::{build_approval_details, compute_order_key, may_carry_denied_change};
pub use values::normalize_route;
