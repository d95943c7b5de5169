//! Parses amounts as people and programs write them. The gate and the driver both use it, so they cannot disagree.

mod currency;

use regex::Regex;
use std::{collections::BTreeMap, sync::LazyLock};

pub use currency::{
    find_currency, find_currency_by_name, find_currency_mark, get_exponent, is_currency_code,
    is_unambiguous_currency_code, may_be_in_currency,
};
pub use rust_decimal::Decimal;

const NUMBER: &str =
    r"[0-9]{1,3}(?:[ \u{a0}\u{202f}'’][0-9]{3})+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*";

/// Each amount in `text` that has a currency, as written.
pub fn find_prices(text: &str) -> impl Iterator<Item = &str> {
    static PRICE: LazyLock<Regex> = LazyLock::new(|| {
        let codes = currency::build_code_pattern(|code| !currency::is_ambiguous_code(code));
        let words = currency::build_code_pattern(currency::is_ambiguous_code);
        let currency_first = format!(
            r"(?:(?-u:\b)(?:(?:{codes})\s?\p{{Sc}}?|R[sp]\.?)|(?:R|US|CA|AU|NZ|HK)?\p{{Sc}})\s?-?(?:{NUMBER})"
        );
        let currency_last = format!(
            r"(?:{NUMBER})\s?(?:(?:{codes}|{words}|kr|sats|[Ee]uros?|[Dd]ollars?)(?-u:\b)|[円元원]|zł|Kč)"
        );
        // A code that is also a word precedes a price only if the number has a separator: "TOP 10" is none.
        let word_first =
            format!(r"(?-u:\b)(?:{words})\s?[0-9]+(?:[ \u{{a0}}][0-9]{{3}})*(?:[.,][0-9]+)+");
        // A symbol between two numbers belongs to the second: "2 $5.00".
        let symbol_last = format!(r"((?:{NUMBER})\s?\p{{Sc}})(?:$|[^0-9])");
        // So does a spaced one between a quantity and the decimal that ends the text: "2 € 5.00".
        let after_quantity = r"[0-9]{1,3}\s(\p{Sc}\s[0-9]+(?:[.,][0-9]{3})*[.,][0-9]{2})$";
        Regex::new(&format!(
            "{currency_first}|{currency_last}|{word_first}|{after_quantity}|{symbol_last}"
        ))
        .expect("a valid pattern")
    });
    PRICE
        .captures_iter(text)
        .filter_map(|captures| captures.iter().flatten().last())
        .map(|matched| matched.as_str())
}

/// Whether `text` contains an amount with a currency.
pub fn has_price(text: &str) -> bool {
    find_prices(text).next().is_some()
}

/// Each number in `text`, as written.
pub fn find_numbers(text: &str) -> impl Iterator<Item = &str> {
    static NUMBERS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(NUMBER).expect("a valid pattern"));
    NUMBERS.find_iter(text).map(|matched| matched.as_str())
}

/// Whether `text` is a single number, with or without a currency.
pub fn is_amount(text: &str) -> bool {
    text.len() <= 32
        && find_numbers(text).count() == 1
        && text
            .chars()
            .filter(|character| character.is_alphabetic())
            .count()
            <= 4
}

/// The magnitude of the first number in `text`, if it is well formed with this `decimal_separator`.
fn parse_with_separator(text: &str, decimal_separator: char) -> Option<Decimal> {
    let number = find_numbers(text).next()?;
    let prefix = text[..text.find(number)?].strip_suffix(['.', ',']);
    // ".50" is a half, but the dot of "Rs.50" ends an abbreviation.
    if prefix.is_some_and(|prefix| !prefix.ends_with(char::is_alphabetic))
        && !number.contains(['.', ','])
    {
        return Decimal::from_str_exact(&format!("0.{number}")).ok();
    }
    let (integer, fraction) = number.split_once(decimal_separator).unwrap_or((number, ""));
    let groups: Vec<_> = integer
        .split(|character: char| !character.is_ascii_digit())
        .collect();
    let is_grouping_valid = match groups.as_slice() {
        // Indian grouping has pairs before the last three digits.
        [first, middle @ .., last] => {
            first.len() <= 3
                && *first != "0"
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    let point = if fraction.is_empty() { "" } else { "." };
    (is_grouping_valid && !fraction.contains(['.', ',']))
        .then(|| Decimal::from_str_exact(&format!("{}{point}{fraction}", groups.concat())).ok())?
}

/// The magnitudes that the first number in `text` can have: "1,250" is 1250 or 1.25.
pub fn parse_candidates(text: &str) -> Vec<Decimal> {
    let mut candidates: Vec<_> = ['.', ',']
        .into_iter()
        .filter_map(|separator| parse_with_separator(text, separator))
        .collect();
    candidates.dedup();
    candidates
}

/// The decimal separator of the first of `amounts` that leaves no doubt about it.
pub fn detect_decimal_separator<'a>(amounts: impl IntoIterator<Item = &'a str>) -> Option<char> {
    amounts.into_iter().find_map(|amount| {
        match ['.', ','].map(|separator| parse_with_separator(amount, separator)) {
            [Some(_), None] => Some('.'),
            [None, Some(_)] => Some(','),
            _ => None,
        }
    })
}

/// The magnitude of the first number in `text`.
///
/// For an ambiguous one such as "1.250", `decimal_separator` decides. Without it, three digits are a group in a currency
/// whose `exponent` is below 3, and otherwise the dot is the decimal separator.
pub fn parse_amount(
    text: &str,
    decimal_separator: Option<char>,
    exponent: Option<u32>,
) -> Option<Decimal> {
    let candidates = parse_candidates(text);
    match (candidates.as_slice(), decimal_separator) {
        ([_, _], Some(separator)) => parse_with_separator(text, separator),
        ([first, second], None) if exponent.is_some_and(|exponent| exponent < 3) => {
            Some(*first.max(second))
        }
        _ => candidates.first().copied(),
    }
}

/// Whether the two texts can denote the same magnitude.
pub fn is_same_amount(left: &str, right: &str) -> bool {
    let others = parse_candidates(right);
    parse_candidates(left)
        .iter()
        .any(|candidate| others.contains(candidate))
}

/// Converts a count of minor units, which is digits only, to major units.
pub fn convert_minor_units(count: &str, exponent: u32) -> Option<Decimal> {
    let count = count.parse::<u64>().ok()?;
    Decimal::try_from_i128_with_scale(count.into(), exponent).ok()
}

pub fn is_zero(amount: &str) -> bool {
    is_same_amount(amount, "0")
}

/// The sum of `amounts`, with a separate total for each currency.
pub fn sum_amounts(amounts: &[&str]) -> Option<String> {
    let mut totals = BTreeMap::<String, Decimal>::new();
    for amount in amounts {
        let unit = amount.replacen(find_numbers(amount).next()?, "", 1);
        let total = totals.entry(unit.trim().to_owned()).or_default();
        *total = total.checked_add(parse_amount(amount, None, get_exponent(amount))?)?;
    }
    let format_total = |(unit, total): (&String, &Decimal)| {
        let precision = get_exponent(unit)
            .unwrap_or(2)
            .min(3)
            .max(total.normalize().scale()) as usize;
        format!("{total:.precision$} {unit}").trim_end().to_owned()
    };
    let formatted: Vec<_> = totals.iter().map(format_total).collect();
    (!formatted.is_empty()).then(|| formatted.join(" + "))
}
