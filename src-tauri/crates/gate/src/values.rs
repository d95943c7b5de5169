//! Recognises ids, dates and names by their format, and derives routes and digests from values.

use crate::vocabulary::split_words;
use sha2::{Digest, Sha256};

/// A path that ends with one of these names a script on the server.
pub const HANDLER_EXTENSIONS: [&str; 11] = [
    "php", "asp", "aspx", "ashx", "jsp", "do", "action", "cgi", "pl", "py", "cfm",
];
const DIGEST_BYTES: usize = 16;

/// Whether `text` is a number or a generated key, as opposed to a word such as `v1`, `oauth2` or `3ds`.
pub fn is_id(text: &str) -> bool {
    let digit_count = text.bytes().filter(u8::is_ascii_digit).count();
    let is_token = text.is_ascii() && !text.contains([' ', '@']);
    is_token
        && digit_count > 0
        && (digit_count == text.len()
            || digit_count >= 3
            || text.len() >= 8 && digit_count >= 2
            || text.len() >= 20)
}

/// Replaces each segment of `path` that is an id with `:id`: `/invoices/7/pay` becomes `/invoices/:id/pay`.
pub fn normalize_route(path: &str) -> String {
    join_route(path.split('/'))
}

/// [`normalize_route`] for percent-decoded `segments`, which may themselves contain a slash.
pub fn join_route<'a>(segments: impl Iterator<Item = &'a str>) -> String {
    let route: Vec<_> = segments
        .map(|segment| if is_id(segment) { ":id" } else { segment })
        .collect();
    route.join("/")
}

/// Whether `value` is a time with millisecond precision, in epoch or ISO 8601 format.
pub fn is_timestamp(value: &str) -> bool {
    let is_epoch = value.len() == 13
        && value.starts_with('1')
        && value.bytes().all(|byte| byte.is_ascii_digit());
    is_epoch
        || is_date(value)
            && value.len() > 20
            && value.as_bytes()[19] == b'.'
            && !value.contains(":00.000")
}

/// Whether `value` starts with three numbers, of which one is a four-digit year.
pub fn is_date(value: &str) -> bool {
    let groups: Vec<_> = value.split(['-', '/', '.', 'T', ' ']).take(3).collect();
    let is_number = |group: &&str| {
        (1..=4).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    groups.len() == 3
        && groups.iter().all(is_number)
        && groups.iter().filter(|group| group.len() == 4).count() == 1
}

/// Whether `value` could name an operation: it is short, and is not a sentence, a number, a URL or an email address.
pub fn is_operation_name(value: &str) -> bool {
    let is_short = value.len() <= 200 && value.split_whitespace().count() <= 3;
    is_short
        && !value.contains("://")
        && !value.contains('@')
        && split_words(value)
            .iter()
            .any(|word| word.chars().all(char::is_alphabetic))
}

/// A hexadecimal hash of `parts`. Digests are stored, so the encoding must not change.
pub fn compute_digest(parts: &[String]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..DIGEST_BYTES]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
