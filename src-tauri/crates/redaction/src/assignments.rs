//! Values that follow a secret's name in text: in URLs, JSON, scripts, headers, markup and prose.

use crate::names::{KEYWORDS, NameClass, classify_name, is_generated};
use crate::spans::{Span, get_name_context};
use regex::Regex;
use std::sync::LazyLock;

/// From a keyword to the start of its value. The lazy part allows `"]`, `_confirmation` or `').value`.
static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^([^\n=:：&?]{0,20}?|","value")(=>|={1,3}|[:：]|%3[Dd])([ \t]{0,8})"#)
        .expect("the operator pattern is valid")
});

/// A value with no operator: after a space, on the next line, or in the next node of a snapshot.
static ADJACENT_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?: is|:)?\s{1,40}(?:- [a-z]{1,12}: )?([A-Za-z0-9][A-Za-z0-9_.~+/=!-]{10,}[A-Za-z0-9=])",
    )
    .expect("the adjacent value pattern is valid")
});

/// An unquoted value of this length is masked under any listed name, so that no long value is scanned twice.
const LONG_VALUE_BYTES: usize = 256;

pub(crate) fn find_assignments(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut offset = 0;
    while let Some(keyword) = KEYWORDS.find_at(text, offset) {
        let span = find_assigned_value(text, keyword.end())
            .or_else(|| find_adjacent_value(text, keyword.end()));
        offset = span.as_ref().map_or(keyword.end(), |span| span.range.end);
        spans.extend(span);
    }
    spans
}

fn find_adjacent_value(text: &str, keyword_end: usize) -> Option<Span> {
    let value = ADJACENT_VALUE.captures(&text[keyword_end..])?.get(1)?;
    let class = classify_name(get_name_context(&text[..keyword_end]));
    let is_secret =
        matches!(class, NameClass::Secret | NameClass::Token) && is_generated(value.as_str());
    is_secret.then(|| (keyword_end + value.start()..keyword_end + value.end()).into())
}

fn find_assigned_value(text: &str, keyword_end: usize) -> Option<Span> {
    let (matched, [name_suffix, operator, padding]) =
        OPERATOR.captures(&text[keyword_end..])?.extract();
    let name = get_name_context(&text[..keyword_end + name_suffix.len()]);
    let class = classify_name(name);
    if class == NameClass::Public {
        return None;
    }
    let start = keyword_end + matched.len();
    let rest = &text[start..];
    let is_name_quoted = name.ends_with(['"', '\'']);

    if let Some(quote) = ["\\\"", "\"", "'", "`"]
        .into_iter()
        .find(|quote| rest.starts_with(quote))
    {
        let content = &rest[quote.len()..];
        // In `textbox "Password:" [ref=e1]` the quote closes the name's own string.
        let is_closing_quote = !is_name_quoted
            && content.starts_with([' ', '\n', ',', ':', ';', '+', ')', ']', '}', '>']);
        if is_closing_quote || class == NameClass::Ambiguous {
            return None;
        }
        let value = &content[..find_closing_quote(content, quote)];
        return class
            .masks_value(value)
            .then(|| (start + quote.len()..start + quote.len() + value.len()).into());
    }

    let is_parameter = padding.is_empty() && !matches!(operator, ":" | "：");
    let value = if is_parameter {
        read_parameter(rest, operator != "=")
    } else {
        read_word(rest)
    };
    let range = start..start + value.len();
    if is_name_quoted && operator == ":" && value.bytes().all(|byte| byte.is_ascii_digit()) {
        // The quotes keep JSON valid.
        return class.masks_value(value).then_some(Span {
            range,
            replacement: "\"••••\"",
        });
    }
    let is_secret = class.masks_value(value) && (is_parameter || is_secret_in_prose(class, value));
    (is_secret || value.len() >= LONG_VALUE_BYTES).then(|| range.into())
}

/// An unterminated string ends with its line.
fn find_closing_quote(content: &str, quote: &str) -> usize {
    let mut is_escaped = false;
    for (index, current) in content.char_indices() {
        if current == '\n' || !is_escaped && content[index..].starts_with(quote) {
            return index;
        }
        is_escaped = !is_escaped && current == '\\';
    }
    content.len()
}

/// `is_nested` means that the parameter is in a percent-encoded URL, where `%26` ends it.
fn read_parameter(text: &str, is_nested: bool) -> &str {
    let is_end = |(index, current): &(usize, char)| {
        current.is_whitespace()
            || "&#\"'`<>;\\".contains(*current)
            || is_nested && text[*index..].starts_with("%26")
    };
    let end = text
        .char_indices()
        .find(is_end)
        .map_or(text.len(), |(index, _)| index);
    text[..end].trim_end_matches(['.', ',', ':', ')', ']', '}'])
}

fn read_word(text: &str) -> &str {
    let end = text
        .find(|c: char| c.is_whitespace() || "\"'`<,;{}[]\\".contains(c))
        .unwrap_or(text.len());
    text[..end].trim_end_matches(['.', ')', '!', '?'])
}

/// "Password: required", `#pin:nth-child(2)` and `password = form.value` hold no secret.
fn is_secret_in_prose(class: NameClass, value: &str) -> bool {
    match class {
        NameClass::Secret => {
            value.len() >= 3
                && !value.contains('(')
                && value.contains(|c: char| c.is_ascii_digit() || "!@#$%^&_".contains(c))
        }
        NameClass::Token => value.len() >= 8 && is_generated(value),
        NameClass::OneTimeCode | NameClass::Ambiguous | NameClass::Public => false,
    }
}
