//! Whether a value in a request is one that a card stated.

use crate::decode::{Parameter, Request, categorize_key};
use crate::features::amount_notation::{AmountNotation, collect_amounts};
use crate::features::{page, page_facts};
use crate::text::has_digit;
use crate::values::{is_date, is_id, is_timestamp};
use crate::vocabulary::{category::*, normalize_text, split_words};
use holdpoint_model::{Field, InputContext, RequestType};
use holdpoint_money::{find_prices, has_price, is_amount, is_same_amount, may_be_in_currency};
use regex::Regex;
use std::sync::LazyLock;

/// Whether `field` is a token or a timestamp that the page renews by itself.
pub fn is_volatile_field(field: &Field) -> bool {
    field.hidden
        && (categorize_key(&field.name).intersects(NONCE | VOLATILE) || is_timestamp(&field.value))
}

/// Whether the total of `request` is the card's amount or, on a card with none, the value of a hidden field that it lists.
pub fn is_amount_stated(shown: &InputContext, request: &Request) -> bool {
    let amounts = collect_amounts(request);
    match page_facts::find_amount(shown) {
        Some(stated) => AmountNotation::new(shown, request).matches_sum(&stated, &amounts),
        None => page_facts::find_hidden_amount_field(shown).is_some_and(
            |field| matches!(amounts.as_slice(), [amount] if amount.value == field.value),
        ),
    }
}

/// Whether `stated_amount` may be in `currency_code`. Other prices on the page count only if it has no currency itself.
pub fn is_currency_stated(shown: &InputContext, stated_amount: &str, currency_code: &str) -> bool {
    if has_price(stated_amount) {
        return may_be_in_currency(stated_amount, currency_code);
    }
    let texts = page::list_all_texts(shown);
    let prices: Vec<_> = texts.iter().flat_map(|text| find_prices(text)).collect();
    prices.is_empty()
        || prices
            .iter()
            .any(|price| may_be_in_currency(price, currency_code))
        || texts
            .iter()
            .any(|text| text.eq_ignore_ascii_case(currency_code))
}

fn has_iban(text: &str) -> bool {
    static IBAN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b[A-Z]{2}\d{2}(?: ?[A-Z\d]){11,30}\b").expect("a valid pattern")
    });
    IBAN.is_match(text)
}

/// Whether the card is consistent with `payee`. An id cannot contradict a name, but an IBAN can contradict another IBAN.
pub fn is_payee_stated(shown: &InputContext, payee: &str) -> bool {
    let texts = page::list_all_texts(shown);
    let page_text = texts.join("\n");
    if has_iban(payee) {
        return normalize_text(&page_text).contains(&normalize_text(payee))
            || !has_iban(&page_text);
    }
    if payee.contains('@') {
        let page_names_owner = split_words(payee)
            .first()
            .is_some_and(|name| split_words(&page_text).contains(name));
        return page_text.to_lowercase().contains(&payee.to_lowercase())
            || !page_text.contains('@') && page_names_owner;
    }
    // Only texts about the card's payee count, so that another name on the page, such as a recent payee's, does not.
    let card_payee = page_facts::find_payee(shown);
    let stated_words: Vec<_> = texts
        .into_iter()
        .filter(|text| card_payee.as_deref().is_none_or(|name| text.contains(name)))
        .chain(shown.fields.iter().map(|field| field.value.as_str()))
        .flat_map(split_words)
        .collect();
    let is_identifier = !payee.contains(' ') && has_digit(payee);
    is_identifier
        || split_words(payee)
            .iter()
            .all(|word| stated_words.contains(word))
        || payee.len() > 8 && stated_words.concat().contains(&normalize_text(payee))
}

/// Whether `parameter` is the value of `field`. A script may reformat it, count in minor units, or send an id for a name; a form may not.
pub fn matches_field_value(
    field: &Field,
    parameter: &Parameter,
    request_type: RequestType,
    notation: &AmountNotation,
) -> bool {
    let is_form_submit = request_type == RequestType::Navigation;
    let categories = page::categorize_field(field);
    let sent = parameter.value.as_str();
    let normalized_sent = normalize_text(sent);
    [field.value.as_str(), page::get_display_value(field)]
        .into_iter()
        .any(|entered| {
            let are_amounts = is_amount(entered) && is_amount(sent);
            if are_amounts && categories.intersects(AMOUNT | TOTAL) {
                let is_equal = if is_form_submit {
                    is_same_amount(entered, sent)
                } else {
                    notation.matches_sum(entered, &[parameter])
                };
                return entered == sent || is_equal;
            }
            let normalized = normalize_text(entered);
            let is_id_for_name = !is_form_submit && is_id(sent) && !is_id(&normalized);
            let is_embedded = !categories.intersects(PAYEE)
                && normalized.len() > 3
                && normalized_sent.contains(normalized.trim_start_matches('0'));
            normalized == normalized_sent
                || are_amounts && is_same_amount(entered, sent)
                || may_be_same_date(entered, sent)
                || is_id_for_name
                || is_embedded
        })
}

/// Whether `entered` is a date, and `sent` has the same components or is in a format that cannot be compared.
fn may_be_same_date(entered: &str, sent: &str) -> bool {
    if !is_date(entered) {
        return false;
    }
    let split_components = |date: &str| -> Vec<String> {
        split_words(date)
            .iter()
            .map(|word| word.trim_start_matches('0').to_owned())
            .collect()
    };
    let sent_components = split_components(&sent.replace('T', " "));
    !is_date(sent)
        || split_components(entered)
            .iter()
            .all(|component| sent_components.contains(component))
}
