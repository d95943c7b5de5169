//! Splits text into normalized words.

use unicode_normalization::UnicodeNormalization;

/// The words of `text`, in lower case and without accents. `camelCase` is split, and each Chinese or Japanese character is a word.
pub fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut previous = ' ';
    let mut characters = text.nfkd().filter(|c| !is_ignorable(*c)).peekable();
    while let Some(current) = characters.next() {
        let is_cjk =
            matches!(current, '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}');
        let ends_acronym = previous.is_uppercase()
            && word.len() > 1
            && characters.peek().is_some_and(|next| next.is_lowercase());
        let is_case_boundary = current.is_uppercase() && (previous.is_lowercase() || ends_acronym);
        if (is_cjk || is_case_boundary || !current.is_alphanumeric()) && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if is_cjk {
            words.push(current.to_string());
        } else if current.is_alphanumeric() {
            word.extend(current.to_lowercase());
        }
        previous = current;
    }
    if !word.is_empty() {
        words.push(word);
    }
    words
}

/// Whether `character` is an accent, or has no width and would otherwise split a word.
fn is_ignorable(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The letters and digits of `text` in lower case, for comparing texts whatever their formatting.
pub fn normalize_text(text: &str) -> String {
    split_words(text).concat()
}

/// Whether `word` looks like an English plural, such as "invoices". No imperative verb does.
pub fn is_plural(word: &str) -> bool {
    word.len() > 3
        && word.is_ascii()
        && word.ends_with('s')
        && !word.ends_with("ss")
        && !word.ends_with("us")
}
