//! Writing to a terminal or a pipe. Page text may hold control characters, which a terminal would obey, so none is printed.

use crate::error::AppError;
use serde::Serialize;
use std::{fmt::Display, io::Write, path::Path};

/// Write errors are ignored here and below, since a reader such as `head` may close the pipe early.
pub fn print_line(text: impl Display) {
    writeln!(std::io::stdout(), "{}", sanitize_line(text)).ok();
}

/// Keeps the line breaks of `text`, so none of them may come from a page.
pub fn print_lines(text: impl Display) {
    for line in text.to_string().lines() {
        print_line(line);
    }
}

pub fn print_error(text: impl Display) {
    writeln!(std::io::stderr(), "holdpoint: {}", sanitize_line(text)).ok();
}

pub fn print_json(value: &impl Serialize) {
    writeln!(
        std::io::stdout(),
        "{}",
        escape_json(&serde_json::to_string_pretty(value).unwrap_or_default())
    )
    .ok();
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), AppError> {
    std::fs::write(path, bytes).map_err(|error| AppError::file_write_failed(path, error))
}

/// Writes each control character in serialized JSON or JSON Lines as `\uXXXX`, which parses to the same value.
/// `serde_json` escapes only C0, so a line feed here is outside any string.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_terminal_control(character) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Replaces the control characters in an HTML document, except line feeds.
pub fn sanitize_html(html: &str) -> String {
    html.lines()
        .map(|line| sanitize_line(line) + "\n")
        .collect()
}

/// Replaces line feeds and tabs with spaces, and other control characters with U+FFFD.
pub fn sanitize_line(text: impl Display) -> String {
    text.to_string()
        .replace(['\n', '\t'], " ")
        .replace(is_terminal_control, "\u{fffd}")
}

/// C0, DEL, C1, Unicode's `Bidi_Control` characters, and the line and paragraph separators.
fn is_terminal_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE_TEXT: &str = "é\u{1b}[2J\u{7f}\u{9b}\u{202e}\u{2066}\r\n\tcompleted";

    #[test]
    fn a_line_has_no_control_character() {
        assert_eq!(sanitize_line(PAGE_TEXT), "é�[2J�����  completed");
    }

    #[test]
    fn escaped_json_parses_to_the_same_value() {
        let escaped = escape_json(&serde_json::to_string(PAGE_TEXT).unwrap());
        assert_eq!(
            escaped,
            r#""é\u001b[2J\u007f\u009b\u202e\u2066\r\n\tcompleted""#
        );
        assert_eq!(serde_json::from_str::<String>(&escaped).unwrap(), PAGE_TEXT);
    }
}
