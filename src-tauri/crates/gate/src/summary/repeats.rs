//! Compares a card with earlier ones: the same order again, or a change that was denied.

use crate::decode::categorize_key;
use crate::values::{compute_digest, is_timestamp};
use crate::vocabulary::{cards::CARD_WORDS, category::*};
use holdpoint_model::{
    ActionKind, ApprovalDetails, BodyFormat, NamedValue, RequestType, WarningKind, Write,
};
use holdpoint_money::has_price;

/// A page with fewer prices, such as a lone total, does not identify an order.
const MIN_PRICED_LINES: usize = 2;

/// A key that is equal for two orders of the same things, whatever their basket ids and tokens.
///
/// Returns `None` unless `details` state a payment, or a possible one, and what it buys.
pub fn compute_order_key(details: &ApprovalDetails) -> Option<String> {
    let amount = details.amount.as_ref()?;
    if details.action_kind != Some(ActionKind::Pay)
        && !details
            .warning_kinds
            .contains(&WarningKind::PossiblePayment)
    {
        return None;
    }
    let mut contents: Vec<_> = details
        .items
        .iter()
        .map(|item| format!("{} {:?}", item.name, item.quantity))
        .collect();
    contents.sort();
    if contents.is_empty() && details.payee.is_none() {
        contents = details.summary.clone();
        if contents.iter().filter(|line| has_price(line)).count() < MIN_PRICED_LINES {
            return None;
        }
    }
    if contents.is_empty() {
        return None;
    }
    contents.extend([
        details.origin.0.clone(),
        amount.clone(),
        details.payee.clone().unwrap_or_default(),
        details.action.clone().unwrap_or_default(),
    ]);
    Some(compute_digest(&contents))
}

/// Whether `write` may store what `denied` would have. A page that keeps its edits locally sends a denied one again with the next.
pub fn may_carry_denied_change(denied: &Write, write: &Write) -> bool {
    if denied.endpoint != write.endpoint || write.request_type == RequestType::Navigation {
        return false;
    }
    let endpoint = &write.endpoint;
    let is_unreadable = write.incomplete || write.format == BodyFormat::Binary;
    let is_sync = endpoint
        .operation
        .iter()
        .chain([&endpoint.route])
        .any(|name| CARD_WORDS.sync.matches_part(name));
    let replaces_document = endpoint.method == "PUT" && denied.url == write.url;
    is_unreadable || is_sync || replaces_document || extends_values(denied, write)
}

/// Whether `write` has more values than `denied`, and among them each of its stable ones.
fn extends_values(denied: &Write, write: &Write) -> bool {
    let is_stable = |named: &&NamedValue| {
        !categorize_key(&named.name).intersects(NONCE | VOLATILE) && !is_timestamp(&named.value)
    };
    let mut stable_values = denied.values.iter().filter(is_stable).peekable();
    write.values.len() > denied.values.len()
        && stable_values.peek().is_some()
        && stable_values.all(|named| write.values.iter().any(|other| other.value == named.value))
}
