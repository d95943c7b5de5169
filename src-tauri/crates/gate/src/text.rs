//! Prepares text from a page or a request for display.

const MAX_QUOTED_LABEL_CHARS: usize = 60;

/// The first `max_chars` characters of `text`, with an ellipsis if any were removed.
pub fn truncate_text(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Replaces each character that would reorder or hide text with its code point, such as `[U+202E]`.
pub fn escape_invisible(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) {
            escaped.push_str(&format!("[U+{:04X}]", character as u32));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Truncates `text` to `max_chars` and escapes its invisible characters.
pub fn sanitize_text(text: &str, max_chars: usize) -> String {
    escape_invisible(&truncate_text(text, max_chars))
}

/// A control's `label` as the subject of a sentence.
pub fn quote_label(label: &str) -> String {
    match label.trim() {
        "" => "The control".to_owned(),
        label => format!("“{}”", sanitize_text(label, MAX_QUOTED_LABEL_CHARS)),
    }
}

pub fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_invisible(character: char) -> bool {
    let is_zero_width = matches!(
        character,
        '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{e0000}'
            ..='\u{e007f}'
    );
    is_zero_width
        || is_bidi_control(character)
        || character.is_control() && !character.is_whitespace()
}

pub fn has_question_mark(text: &str) -> bool {
    text.contains(['?', '？'])
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub fn ends_with_ellipsis(text: &str) -> bool {
    text.ends_with('…') || text.ends_with("...")
}

/// `url` without its query and its fragment.
pub fn strip_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}
