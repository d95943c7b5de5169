//! Whether a request is a further action that the approved control names, on the same record.

use super::Transaction;
use super::terms::is_instrument;
use crate::decode::payment::{find_main_amount, find_payees};
use crate::decode::{Parameter, Request, get_leaf_key, split_key_path};
use crate::features::page_facts;
use crate::scope::mismatch::find_mismatch;
use crate::scope::named_actions::{NamedActions, to_singular};
use crate::scope::stages::words::WORDS;
use crate::scope::stated_values::is_amount_stated;
use crate::values::is_id;
use crate::vocabulary::{category::*, split_words};
use std::collections::HashSet;

/// An id or a number, with the noun of its key: `line` for `orderLineId` and for `lines[0].id`.
#[derive(PartialEq, Eq, Hash)]
struct KeyedValue {
    noun: String,
    value: String,
}

fn is_identifier_suffix(word: &str) -> bool {
    word == "ids" || WORDS.identifier_suffix.contains(word)
}

fn has_identifier_key(parameter: &Parameter) -> bool {
    let words = split_words(get_leaf_key(&parameter.name));
    words.last().is_some_and(|word| is_identifier_suffix(word))
}

impl KeyedValue {
    fn new(key_path: &str, value: &str) -> Self {
        let words = split_key_path(key_path).flat_map(split_words);
        let noun = words.rev().find(|word| !is_identifier_suffix(word));
        Self {
            noun: to_singular(&noun.unwrap_or_default()).to_owned(),
            value: value.to_owned(),
        }
    }

    fn from_parameter(parameter: &Parameter) -> Self {
        Self::new(&parameter.name, &parameter.value)
    }
}

/// The ids in the path of `request`, and the parameters that `is_included` accepts.
fn collect_values(
    request: &Request,
    is_included: impl Fn(&Parameter) -> bool,
) -> HashSet<KeyedValue> {
    let path_ids = request
        .segments
        .array_windows()
        .filter(|[_, id]| is_id(id))
        .map(|[collection, id]| KeyedValue::new(collection, id));
    let parameters = request.iter_parameters().filter(|parameter| {
        parameter.is_truthy()
            && !parameter.categories.intersects(NONCE | VOLATILE)
            && is_included(parameter)
    });
    path_ids
        .chain(parameters.map(KeyedValue::from_parameter))
        .collect()
}

/// Whether `next` shares a record's id with `first`, and has no id or number that neither `first`
/// nor its `response` had.
fn targets_same_record(first: &Request, response: &[Parameter], next: &Request) -> bool {
    let amount = find_main_amount(next.iter_parameters());
    let carried = collect_values(next, |parameter| {
        let is_amount = amount.is_some_and(|amount| std::ptr::eq(amount, parameter));
        let is_number = is_id(&parameter.value) || parameter.value.parse::<f64>().is_ok();
        !is_amount && (has_identifier_key(parameter) || is_number)
    });
    let sent = collect_values(first, |_| true);
    let sent_nouns: HashSet<_> = sent.iter().map(|keyed| &keyed.noun).collect();
    let issued: HashSet<_> = response.iter().map(KeyedValue::from_parameter).collect();
    // The response also lists the record's other parts, which `first` did not act on.
    let is_known = |keyed: &KeyedValue| {
        sent.contains(keyed) || !sent_nouns.contains(&keyed.noun) && issued.contains(keyed)
    };
    let is_shared_record =
        |keyed: &KeyedValue| carried.contains(keyed) && !WORDS.long_lived.contains(&keyed.noun);
    carried.iter().all(is_known)
        && collect_values(first, has_identifier_key)
            .iter()
            .any(is_shared_record)
}

fn adds_party(first: &Request, next: &Request) -> bool {
    let sent: HashSet<_> = first.iter_parameters().map(|sent| &sent.value).collect();
    let instruments = next.iter_parameters().filter(|sent| is_instrument(sent));
    find_payees(next.iter_parameters())
        .chain(instruments)
        .any(|party| !sent.contains(&party.value))
}

impl Transaction {
    pub(super) fn is_next_action(&self, next: &Request) -> bool {
        let Some((shown, first)) = self.shown.as_deref().zip(self.stages.first()) else {
            return false;
        };
        let Some(named) = NamedActions::from_context(shown) else {
            return false;
        };
        let Some(action) = named.find_action(next) else {
            return false;
        };
        let has_money = page_facts::find_amount(shown).is_some()
            || (named.actions.iter()).any(|action| action.categories.intersects(PAY));
        let may_move_money = has_money && !action.categories.intersects(DELETE);
        // In "Approve and pay" either request may pay, so only a deletion may accompany a payment.
        let follows_other_actions = self.stages.iter().all(|stage| {
            named.find_action(&stage.request).is_some_and(|earlier| {
                let is_deletion =
                    earlier.categories.intersects(DELETE) && stage.request.write.amount.is_none();
                earlier != action && (is_deletion || !may_move_money)
            })
        });
        // A refund with no amount may be for the whole payment.
        let has_stated_amount = match next.write.amount {
            Some(_) => may_move_money && is_amount_stated(shown, next),
            None => !may_move_money,
        };
        follows_other_actions
            && has_stated_amount
            && self.approved_count == 1
            && next.write.endpoint.origin == first.request.write.endpoint.origin
            && find_mismatch(shown, next).is_none()
            && !adds_party(&first.request, next)
            && targets_same_record(&first.request, &first.response, next)
    }
}
