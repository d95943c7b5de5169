//! Currency codes, symbols and minor-unit exponents.

use iso_currency::{Currency, IntoEnumIterator};
use std::sync::LazyLock;

/// Codes outside ISO 4217, with their exponents.
const CRYPTOCURRENCIES: [(&str, u32); 5] = [
    ("BTC", 8),
    ("SATS", 0),
    ("ETH", 18),
    ("USDT", 6),
    ("USDC", 6),
];
/// Spellings that the ISO 4217 table lacks, each with the code or symbol that it stands for.
const ALIASES: [(&str, &str); 7] = [
    ("RMB", "CNY"),
    ("￥", "¥"),
    ("円", "JPY"),
    ("元", "CNY"),
    ("元", "TWD"),
    ("원", "KRW"),
    ("euro", "EUR"),
];
/// The currencies that are written "Rs".
const RUPEE_CODES: [&str; 6] = ["INR", "LKR", "MUR", "NPR", "PKR", "SCR"];
/// Codes that are also words or names, as in "TOP 10" or a payee called Bob.
const AMBIGUOUS_CODES: [&str; 12] = [
    "ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "RON", "SOS", "TOP",
];

pub(crate) struct CurrencyInfo {
    pub code: &'static str,
    symbol: String,
    pub exponent: u32,
}

static CURRENCIES: LazyLock<Vec<CurrencyInfo>> = LazyLock::new(|| {
    // Metals and test codes have no exponent.
    let iso = Currency::iter().filter_map(|currency| {
        Some(CurrencyInfo {
            code: currency.code(),
            symbol: currency.symbol().symbol,
            exponent: currency.exponent()?.into(),
        })
    });
    iso.chain(CRYPTOCURRENCIES.map(|(code, exponent)| CurrencyInfo {
        code,
        symbol: String::new(),
        exponent,
    }))
    .collect()
});

fn find_by_code(code: &str) -> Option<&'static CurrencyInfo> {
    let code = if code.eq_ignore_ascii_case("RMB") {
        "CNY"
    } else {
        code
    };
    CURRENCIES
        .iter()
        .find(|currency| currency.code.eq_ignore_ascii_case(code))
}

/// A regex alternation of the codes that `include` accepts.
pub(crate) fn build_code_pattern(include: fn(&str) -> bool) -> String {
    let codes = CURRENCIES
        .iter()
        .map(|currency| currency.code)
        .chain(["RMB"]);
    codes
        .filter(|code| include(code))
        .collect::<Vec<_>>()
        .join("|")
}

/// The code of the currency whose English name is `name`, such as "Euro".
pub fn find_currency_by_name(name: &str) -> Option<&'static str> {
    let mut matches =
        Currency::iter().filter(|currency| currency.name().eq_ignore_ascii_case(name));
    let currency = matches.next()?;
    matches.next().is_none().then(|| currency.code())
}

pub fn is_currency_code(text: &str) -> bool {
    find_by_code(text).is_some()
}

/// Whether `text` is a currency code that cannot also be a word or a name.
pub fn is_unambiguous_currency_code(text: &str) -> bool {
    is_currency_code(text) && !is_ambiguous_code(text)
}

pub(crate) fn is_ambiguous_code(text: &str) -> bool {
    AMBIGUOUS_CODES
        .iter()
        .any(|code| code.eq_ignore_ascii_case(text))
}

/// The currencies that the code or symbol in `price` can denote. Empty if it has none, or an unknown one.
fn find_candidates(price: &str) -> Vec<&'static CurrencyInfo> {
    if let Some(currency) = price
        .split(|character: char| !character.is_ascii_alphabetic())
        .find_map(find_by_code)
    {
        return vec![currency];
    }
    let symbol = price.trim_matches(|character: char| {
        character.is_ascii_digit() || character.is_whitespace() || ".,'-−".contains(character)
    });
    if symbol.is_empty() {
        return Vec::new();
    }
    let word = symbol.to_lowercase();
    let word = word.trim_end_matches('s');
    let aliases: Vec<_> = ALIASES
        .iter()
        .filter(|(alias, _)| *alias == word)
        .map(|(_, target)| *target)
        .collect();
    let dollar_prefix = if word == "dollar" {
        Some("")
    } else {
        symbol.strip_suffix('$').filter(|prefix| *prefix != "R")
    };
    let is_candidate = |currency: &&CurrencyInfo| match dollar_prefix {
        Some(prefix) => {
            currency.symbol.contains('$')
                && currency.symbol != "R$"
                && currency.code.starts_with(prefix)
        }
        None if symbol == "Rs" => RUPEE_CODES.contains(&currency.code),
        None => {
            currency.symbol == symbol
                || aliases.contains(&currency.code)
                || aliases.contains(&currency.symbol.as_str())
        }
    };
    CURRENCIES.iter().filter(is_candidate).collect()
}

/// The code of the currency in `text`, which is a code or a price. Returns `None` for a symbol that several currencies share.
///
/// "£" is taken for sterling: the other pounds are pegged to it or are written with a prefix.
pub fn find_currency(text: &str) -> Option<&'static str> {
    match find_candidates(text).as_slice() {
        [currency] => Some(currency.code),
        _ => (text.contains('£') && !text.contains(char::is_alphabetic)).then_some("GBP"),
    }
}

/// The currency code or symbol in a field's `label`, such as "Amount (EUR)".
pub fn find_currency_mark(label: &str) -> Option<&str> {
    label.split([' ', '(', ')', ',', ':']).find(|word| {
        let is_symbol =
            !word.contains(char::is_alphanumeric) && crate::has_price(&format!("{word}1"));
        is_symbol || !word.contains(char::is_lowercase) && is_unambiguous_currency_code(word)
    })
}

/// Whether a written price can be in the currency with this code.
pub fn may_be_in_currency(price: &str, code: &str) -> bool {
    let candidates = find_candidates(price);
    candidates.is_empty()
        || find_by_code(code)
            .is_some_and(|currency| candidates.iter().any(|other| other.code == currency.code))
}

/// The number of minor-unit digits of the currency in `text`, which is a code or a price.
///
/// A shared symbol takes the exponent of most of its currencies. A tie, as for "¥", is decided by whether `text` has cents.
pub fn get_exponent(text: &str) -> Option<u32> {
    let exponents: Vec<_> = find_candidates(text)
        .iter()
        .map(|currency| currency.exponent)
        .collect();
    let has_cents = crate::detect_decimal_separator([text]).is_some();
    let rank = |exponent: &u32| {
        (
            exponents.iter().filter(|other| *other == exponent).count(),
            (*exponent > 0) == has_cents,
        )
    };
    exponents.iter().copied().max_by_key(rank)
}
