//! Secrets that their own format identifies.

use crate::{card_numbers::find_named_card_numbers, spans::Span};
use regex::Regex;
use std::sync::LazyLock;

/// Where an alternative has a capture group, only that group is secret.
static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?-u:\beyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)
        | (?-u:\b(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-(?:proj|ant)-|AIza)[\w-]{16,})
        | (?-u:\b(?:AKIA|ASIA)[A-Z0-9]{16}\b)
        | -----BEGIN[A-Z\x20]*PRIVATE\x20KEY-----([A-Za-z0-9+/=\s\\]+)
        | (?-u:\b[Bb]earer\x20([\w.~+/=-]{16,}|[\w.~+/=-]{3,}[0-9_][\w.~+/=-]*))
        | (?i-u:authorization["']?[:=,]\x20?["']?(?:basic|bearer|token)\x20([\w.~+/=-]+))
        | (?i-u:\bcookie["']?:\x20?["']?)([A-Za-z0-9_.-]+=[^\n"']+)
        # The password in a URL ends at the last `@` of the authority.
        | ://[^\s/?\#:"<>]*:([^\s/?\#"<>]+)@
        | ://([A-Za-z0-9_-]{20,})@"#;
    Regex::new(pattern).expect("the token pattern is valid")
});

/// `name` is the key or column of `text`, or empty.
pub(crate) fn find_formats(text: &str, name: &str) -> Vec<Span> {
    let card_numbers = find_named_card_numbers(text, name)
        .into_iter()
        .map(|range| {
            let digit_offsets = text[range.clone()]
                .rmatch_indices(|c: char| c.is_ascii_digit())
                .map(|(offset, _)| offset);
            let visible_offset = digit_offsets.take(4).last().unwrap_or_default();
            Span {
                range: range.start..range.start + visible_offset,
                replacement: "•••• ",
            }
        });
    let tokens = TOKENS
        .captures_iter(text)
        .filter_map(|captures| Some(captures.iter().flatten().last()?.range().into()));
    card_numbers.chain(tokens).collect()
}
