//! Finds the amount, currency, payee and payment instrument among a request's parameters.

use super::call::Call;
use super::parameter::{Parameter, split_key_path};
use crate::values::{is_date, is_id};
use crate::vocabulary::{KEYS, category::*};
use holdpoint_money::{is_amount, is_currency_code, is_unambiguous_currency_code, is_zero};

/// Whether `parameter` has a value and is not under a key such as `tax`, `limit` or `filter`.
fn is_primary_value(parameter: &Parameter) -> bool {
    !parameter.value.is_empty()
        && !parameter.categories.intersects(SECONDARY_VALUE)
        && !split_key_path(&parameter.name)
            .rev()
            .skip(1)
            .any(|parent| KEYS.categorize(parent).intersects(SECONDARY_VALUE))
}

fn has_id_suffix(parameter: &Parameter) -> bool {
    parameter.name.to_lowercase().ends_with("id")
}

pub fn find_amounts<'a>(
    parameters: impl Iterator<Item = &'a Parameter>,
) -> impl Iterator<Item = &'a Parameter> {
    parameters.filter(|parameter| {
        parameter.categories.intersects(AMOUNT)
            && !parameter.categories.intersects(CURRENCY)
            && !has_id_suffix(parameter)
            && is_amount(&parameter.value)
            && !is_zero(&parameter.value)
            && is_primary_value(parameter)
    })
}

/// The amount of the whole request: the least nested one, and of those a total.
pub fn find_main_amount<'a>(
    parameters: impl Iterator<Item = &'a Parameter>,
) -> Option<&'a Parameter> {
    find_amounts(parameters).min_by_key(|parameter| {
        (
            split_key_path(&parameter.name).count(),
            !parameter.categories.intersects(TOTAL),
        )
    })
}

pub fn find_currency_code<'a>(
    mut parameters: impl Iterator<Item = &'a Parameter>,
) -> Option<&'a str> {
    parameters
        .find(|parameter| {
            parameter.categories.intersects(CURRENCY)
                && is_currency_code(&parameter.value)
                && is_primary_value(parameter)
        })
        .map(|parameter| parameter.value.as_str())
}

/// Appends `currency_code` to `amount`, unless that names a currency itself.
pub fn append_currency_code(amount: &str, currency_code: Option<&str>) -> String {
    match currency_code {
        Some(code) if !amount.contains(char::is_alphabetic) => {
            format!("{amount} {}", code.to_uppercase())
        }
        _ => amount.to_owned(),
    }
}

/// The value is checked too, because a key such as `to` can also hold a date, a currency or a path.
pub fn find_payees<'a>(
    parameters: impl Iterator<Item = &'a Parameter>,
) -> impl Iterator<Item = &'a Parameter> {
    parameters.filter(|parameter| {
        parameter.categories.intersects(PAYEE)
            && !parameter.categories.intersects(AMOUNT | CURRENCY)
            && !is_date(&parameter.value)
            && !is_unambiguous_currency_code(&parameter.value)
            && !parameter.is_boolean()
            && !parameter.value.starts_with('/')
            && is_primary_value(parameter)
    })
}

/// The first payee that is a name or, if there is none, the first that is an id.
pub fn find_main_payee<'a>(
    parameters: impl Iterator<Item = &'a Parameter>,
) -> Option<&'a Parameter> {
    find_payees(parameters).min_by_key(|parameter| is_id(&parameter.value))
}

pub fn has_payment_instrument(call: &Call) -> bool {
    call.parameters.iter().any(|parameter| {
        parameter.is_truthy() && parameter.categories.intersects(PAYMENT_INSTRUMENT)
            || parameter.is_card_number && !has_id_suffix(parameter)
    })
}
