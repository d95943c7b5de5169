//! Payment card numbers, told apart from order numbers, UUIDs, IBANs and tracking numbers.

use crate::names::{is_reference_name, is_uuid};
use crate::spans::get_name_context;
use regex::Regex;
use std::{ops::Range, sync::LazyLock};

const MAX_CARD_NUMBER_BYTES: usize = 48;

/// The first two alternatives consume UUIDs and IBANs, so that no digits inside them are a candidate.
static CANDIDATES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        [[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}
        | (?-u:\b)[A-Z]{2}[0-9]{2}(?:\x20[A-Z0-9]{4}){3,7}
        | [0-9]{4}(?:(?:[\s+-]|%20)[0-9]{4,6}){2,}(?:[\x20-][0-9]{3}(?-u:\b))?
        | [0-9]{13,}";
    Regex::new(pattern).expect("the card number pattern is valid")
});

/// The digits of `value`, if all of it is a card number: an issuer's prefix, that issuer's length, and a Luhn checksum.
pub fn parse_card_number(value: &str) -> Option<String> {
    if value.len() > MAX_CARD_NUMBER_BYTES {
        return None;
    }
    let digits: String = value
        .chars()
        .filter(|c| !c.is_whitespace() && *c != '-')
        .collect();
    let has_issuer_length = match digits.as_bytes() {
        [b'3', b'4' | b'7', ..] => digits.len() == 15,
        [b'3', b'0' | b'6' | b'8' | b'9', ..] => matches!(digits.len(), 14 | 16),
        [b'2', b'2'..=b'7', ..] | [b'5', b'1'..=b'5', ..] => digits.len() == 16,
        [b'4', ..] => matches!(digits.len(), 16 | 19),
        [b'3', b'5', ..] | [b'5' | b'6', ..] => (16..=19).contains(&digits.len()),
        _ => false,
    };
    (has_issuer_length
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && has_luhn_checksum(&digits))
    .then_some(digits)
}

fn has_luhn_checksum(digits: &str) -> bool {
    let weigh_digit = |(index, byte): (usize, u8)| {
        let product = u32::from(byte - b'0') << (index % 2);
        product / 10 + product % 10
    };
    digits
        .bytes()
        .rev()
        .enumerate()
        .map(weigh_digit)
        .sum::<u32>()
        % 10
        == 0
}

/// The byte ranges of the card numbers in `text`.
pub fn find_card_numbers(text: &str) -> Vec<Range<usize>> {
    find_named_card_numbers(text, "")
}

/// `name` is the key or column of `text`, and labels a number at its start.
pub(crate) fn find_named_card_numbers(text: &str, name: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for candidate in CANDIDATES.find_iter(text) {
        let (before, after) = (&text[..candidate.start()], &text[candidate.end()..]);
        let is_fraction = before
            .strip_suffix('.')
            .is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
        let is_in_identifier = before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && !ends_with_escape(before)
            || after.starts_with(|c: char| c.is_ascii_alphanumeric());
        if is_fraction || is_in_identifier || is_uuid(candidate.as_str()) {
            continue;
        }
        let label = if before.is_empty() {
            name
        } else {
            get_name_context(before)
        };
        let starts_with_year = matches!(
            candidate.as_str().as_bytes(),
            [b'2', b'0', _, _, b' ' | b'\t' | b'\n', ..]
        );
        let mut offset = candidate.start() + if starts_with_year { "2000 ".len() } else { 0 };
        // Grouped digits may go on with a security code, a year or another card number.
        while let Some(length) = measure_card_number(&text[offset..candidate.end()]) {
            if !is_reference_name(label) {
                ranges.push(offset..offset + length);
            }
            let rest = &text[offset + length..candidate.end()];
            offset = candidate.end() - rest.trim_start().len();
        }
    }
    ranges
}

/// `text` ends with `%3D` or `\n`, whose last character is not part of what follows.
fn ends_with_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'%', _, _] | [.., b'\\', b'n' | b't'])
}

/// The byte length of the shortest run of whole groups at the start of `groups` that is a card number.
fn measure_card_number(groups: &str) -> Option<usize> {
    let is_digit_at = |index: usize| groups.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    (14..=groups.len().min(MAX_CARD_NUMBER_BYTES))
        .filter(|end| is_digit_at(end - 1) && !is_digit_at(*end))
        .find(|end| {
            parse_card_number(&groups[..*end].replace("%20", "").replace('+', "")).is_some()
        })
}

/// The index ranges of consecutive `values` that together are one card number, as in a form with a box for each group.
pub(crate) fn find_split_card_numbers(values: &[&str]) -> Vec<Range<usize>> {
    let is_group = |value: &&str| {
        (4..=6).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < values.len() {
        let is_card_number = |range: &Range<usize>| {
            values.get(range.clone()).is_some_and(|groups| {
                let has_card_layout =
                    || groups.iter().all(|group| group.len() == 4) || groups[1].len() == 6;
                groups.iter().all(is_group)
                    && has_card_layout()
                    && parse_card_number(&groups.concat()).is_some()
            })
        };
        let range = [start..start + 4, start..start + 3]
            .into_iter()
            .find(is_card_number);
        start = range.as_ref().map_or(start + 1, |range| range.end);
        ranges.extend(range);
    }
    ranges
}
