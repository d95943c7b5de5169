//! The amount and the counterparty of a record that is stored or changed, such as a ledger entry or a bill.

use super::fact::Fact;
use super::fields::get_field_name;
use super::sent_values::is_sent_value;
use crate::decode::{Request, get_leaf_key};
use crate::features::{page, page_facts};
use crate::vocabulary::cards::{CARD_WORDS, PhraseList};
use crate::vocabulary::{PROSE, category::*};
use holdpoint_model::InputContext;
use holdpoint_money::{is_amount, is_same_amount, is_zero};

/// An amount that `requests` carry under a key that does not name it.
pub fn find_record_amount(input_context: &InputContext, requests: &[&Request]) -> Option<Fact> {
    let amount = find_labelled_amount(input_context, requests)
        .or_else(|| find_balanced_amount(input_context, requests))?;
    Some(create_fact(amount, requests))
}

fn create_fact(value: &str, requests: &[&Request]) -> Fact {
    match requests {
        [] => Fact::from_page(value.to_owned()),
        _ => Fact::from_request(value.to_owned()),
    }
}

fn is_nonzero_amount(value: &str) -> bool {
    is_amount(value) && !is_zero(value)
}

/// The value of the only filled field that is labelled "Amount".
fn find_labelled_amount<'a>(
    input_context: &'a InputContext,
    requests: &[&Request],
) -> Option<&'a str> {
    let mut fields = page::iter_visible_fields(input_context).filter(|field| {
        PROSE.is_single_phrase(&field.label, AMOUNT) && is_nonzero_amount(&field.value)
    });
    let value = &fields.next()?.value;
    let is_sent = requests
        .iter()
        .flat_map(|request| request.iter_parameters())
        .any(|parameter| parameter.value == *value);
    (fields.next().is_none() && is_sent).then_some(value)
}

/// The amount of a journal entry that has one debit and one equal credit.
fn find_balanced_amount<'a>(
    input_context: &'a InputContext,
    requests: &[&'a Request],
) -> Option<&'a str> {
    let values: Vec<_> = match requests {
        [] => page::iter_visible_fields(input_context)
            .map(|field| (&field.name, &field.value))
            .collect(),
        [request] => request
            .iter_parameters()
            .map(|parameter| (&parameter.name, &parameter.value))
            .collect(),
        _ => return None,
    };
    let find_only_value = |keys: &PhraseList| {
        let mut matches = values.iter().filter(|(name, value)| {
            let key = get_leaf_key(name).trim_end_matches(|c: char| c.is_ascii_digit());
            is_nonzero_amount(value) && keys.matches_end(key)
        });
        let (_, value) = *matches.next()?;
        matches.next().is_none().then_some(value.as_str())
    };
    let debit = find_only_value(&CARD_WORDS.debit)?;
    is_same_amount(debit, find_only_value(&CARD_WORDS.credit)?).then_some(debit)
}

/// The value of a field such as "Merchant" that `requests` carry, or else the name that the page gives under such a caption.
pub fn find_counterparty(input_context: &InputContext, requests: &[&Request]) -> Option<Fact> {
    let field = page::iter_visible_fields(input_context).find(|field| {
        let name = page::get_display_value(field);
        matches!(field.kind.as_str(), "text" | "select")
            && CARD_WORDS.counterparty.matches_whole(get_field_name(field))
            && name.contains(char::is_alphabetic)
            && !field.value.is_empty()
            && (requests.is_empty() || is_sent_value(&field.value, requests))
    });
    match field {
        Some(field) => Some(create_fact(page::get_display_value(field), requests)),
        None => page_facts::find_counterparty(input_context).map(Fact::from_page),
    }
}
