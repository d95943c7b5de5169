//! Finds a field's value in the requests of a submit.

use crate::decode::Request;
use crate::values::is_date;
use crate::vocabulary::normalize_text;
use holdpoint_money::{convert_minor_units, is_amount, is_same_amount, is_zero};
use std::collections::BTreeSet;

/// A shorter text may be part of another by chance.
const MIN_CONTAINED_VALUE_BYTES: usize = 12;

/// Whether a parameter of `requests` is `value` in any notation: another case or punctuation, minor units, another order of a date, or markup around it.
pub fn is_sent_value(value: &str, requests: &[&Request]) -> bool {
    let normalized = normalize_text(value);
    let is_same_text = |sent: &str| {
        let sent = normalize_text(sent);
        sent == normalized
            || normalized.len() >= MIN_CONTAINED_VALUE_BYTES && sent.contains(&normalized)
    };
    let is_number = is_amount(value) && !is_zero(value);
    let mut sent_values = requests
        .iter()
        .flat_map(|request| request.iter_parameters())
        .map(|parameter| parameter.value.as_str());
    !value.is_empty()
        && sent_values.any(|sent| {
            is_same_text(sent)
                || is_same_date(value, sent)
                || is_number && is_same_number(value, sent)
        })
}

fn is_same_date(left: &str, right: &str) -> bool {
    let collect_parts = |date: &str| -> BTreeSet<u16> {
        let parts = date.split(|c: char| !c.is_ascii_digit()).take(3);
        parts.filter_map(|part| part.parse().ok()).collect()
    };
    is_date(left) && is_date(right) && collect_parts(left) == collect_parts(right)
}

fn is_same_number(value: &str, sent: &str) -> bool {
    is_amount(sent)
        && (is_same_amount(value, sent)
            || convert_minor_units(sent, 2)
                .is_some_and(|units| is_same_amount(value, &units.to_string())))
}
