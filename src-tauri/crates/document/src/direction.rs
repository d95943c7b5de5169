//! Restores the reading order of right-to-left text, which a PDF stores as it is drawn.

use icu_properties::{
    CodePointMapData,
    props::{BidiClass, BidiMirroringGlyph, BidiPairedBracketType},
};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    LeftToRight,
    RightToLeft,
    /// Part of a number, which runs from left to right in any text.
    Number,
    Neutral,
}

fn get_bidi_class(character: char) -> BidiClass {
    CodePointMapData::<BidiClass>::new().get(character)
}

fn get_direction(character: char) -> Direction {
    match get_bidi_class(character) {
        BidiClass::LeftToRight => Direction::LeftToRight,
        BidiClass::RightToLeft | BidiClass::ArabicLetter => Direction::RightToLeft,
        BidiClass::EuropeanNumber | BidiClass::ArabicNumber => Direction::Number,
        _ => Direction::Neutral,
    }
}

fn count_characters(text: &str, direction: Direction) -> usize {
    let directions = text.chars().map(get_direction);
    directions.filter(|other| *other == direction).count()
}

pub(crate) fn has_right_to_left(text: &str) -> bool {
    !text.is_ascii() && count_characters(text, Direction::RightToLeft) > 0
}

pub(crate) fn is_mark(text: &str) -> bool {
    text.chars()
        .all(|character| get_bidi_class(character) == BidiClass::NonspacingMark)
}

/// Whether most letters of `texts` are read from right to left.
pub(crate) fn is_mostly_right_to_left<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let count_all = |direction| -> usize {
        let counts = texts.clone().map(|text| count_characters(text, direction));
        counts.sum()
    };
    count_all(Direction::RightToLeft) > count_all(Direction::LeftToRight)
}

/// The text of one glyph in visual order. A ligature or a presentation form becomes its letters.
pub(crate) fn convert_glyph_to_visual(text: String) -> String {
    if !has_right_to_left(&text) {
        return text;
    }
    text.nfkc().collect::<String>().chars().rev().collect()
}

/// The direction of each of `characters`. A number includes its separators, sign and unit.
fn resolve_directions(characters: &[char]) -> Vec<Direction> {
    let mut directions: Vec<_> = characters.iter().copied().map(get_direction).collect();
    // From the right, since a mark in right-to-left text is drawn before its letter.
    for index in (0..characters.len()).rev() {
        let previous = index.checked_sub(1).map(|index| directions[index]);
        let next = directions.get(index + 1).copied();
        let [follows_number, precedes_number] =
            [previous, next].map(|neighbour| neighbour == Some(Direction::Number));
        let starts_word = index == 0 || characters[index - 1] == ' ';
        directions[index] = match get_bidi_class(characters[index]) {
            BidiClass::NonspacingMark if next == Some(Direction::RightToLeft) => {
                Direction::RightToLeft
            }
            BidiClass::CommonSeparator if follows_number && precedes_number => Direction::Number,
            BidiClass::EuropeanSeparator if precedes_number && (follows_number || starts_word) => {
                Direction::Number
            }
            BidiClass::EuropeanTerminator if follows_number || precedes_number => Direction::Number,
            _ => directions[index],
        };
    }
    directions
}

/// Reverses a right-to-left span, except for its numbers and its left-to-right phrases.
fn reverse_span(characters: &mut [char], directions: &[Direction]) {
    let mut neutral_indexes = Vec::new();
    let mut start = 0;
    while start < characters.len() {
        let remaining = directions[start..].iter();
        let length = match directions[start] {
            Direction::LeftToRight => measure_span(&directions[start..], Direction::RightToLeft),
            Direction::Number => remaining
                .take_while(|direction| **direction == Direction::Number)
                .count(),
            Direction::RightToLeft => 1,
            Direction::Neutral => {
                neutral_indexes.push(start);
                1
            }
        };
        // "3M" is one word.
        let is_word_prefix = directions[start] == Direction::Number
            && directions.get(start + length) == Some(&Direction::LeftToRight);
        let length = if is_word_prefix {
            measure_span(&directions[start..], Direction::RightToLeft)
        } else {
            length
        };
        characters[start..start + length].reverse();
        start += length;
    }
    mirror_brackets(characters, &neutral_indexes);
    characters.reverse();
}

/// The length of `directions` up to its last letter or number before any `opposite`.
fn measure_span(directions: &[Direction], opposite: Direction) -> usize {
    let limit = directions.iter().position(|other| *other == opposite);
    let span = &directions[..limit.unwrap_or(directions.len())];
    let ends_span = |direction: &Direction| match direction {
        Direction::Neutral => false,
        // Left-to-right text resumes with a number on the right of a right-to-left span.
        Direction::Number => opposite == Direction::RightToLeft,
        _ => true,
    };
    span.iter().rposition(ends_span).map_or(1, |last| last + 1)
}

/// Some producers map a mirrored bracket to its shape, and others to the character that was typed.
/// In the first case the rightmost bracket at `indexes`, which is read first, is a closing one.
fn mirror_brackets(characters: &mut [char], indexes: &[usize]) {
    let get_mirroring = |character| CodePointMapData::<BidiMirroringGlyph>::new().get(character);
    let first_type = indexes
        .iter()
        .map(|index| get_mirroring(characters[*index]).paired_bracket_type)
        .rfind(|bracket_type| *bracket_type != BidiPairedBracketType::None);
    if first_type == Some(BidiPairedBracketType::Close) {
        for &index in indexes {
            let character = characters[index];
            characters[index] = get_mirroring(character)
                .mirroring_glyph
                .unwrap_or(character);
        }
    }
}

/// Converts `text` from visual to reading order. `is_page_right_to_left` decides the direction of
/// a text whose outermost letters disagree.
pub(crate) fn convert_to_logical(text: String, is_page_right_to_left: bool) -> String {
    if !has_right_to_left(&text) {
        return text;
    }
    let mut characters: Vec<_> = text.chars().collect();
    let directions = resolve_directions(&characters);
    let is_letter = |direction: &&Direction| {
        matches!(direction, Direction::LeftToRight | Direction::RightToLeft)
    };
    let letters = directions.iter().filter(is_letter);
    let is_right_to_left = match (letters.clone().next(), letters.clone().next_back()) {
        (first, last) if first == last => first == Some(&Direction::RightToLeft),
        _ => is_page_right_to_left,
    };
    if is_right_to_left {
        reverse_span(&mut characters, &directions);
        return String::from_iter(characters);
    }
    let mut start = 0;
    while start < characters.len() {
        let mut end = start + 1;
        if directions[start] == Direction::RightToLeft {
            end = start + measure_span(&directions[start..], Direction::LeftToRight);
            reverse_span(&mut characters[start..end], &directions[start..end]);
        }
        start = end;
    }
    String::from_iter(characters)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Joins `parts` from left to right. One that starts with `<` is drawn reversed.
    fn draw_parts(parts: &[&str]) -> String {
        let draw_part = |part: &&str| match part.strip_prefix('<') {
            Some(text) => text.chars().rev().collect(),
            None => (*part).to_owned(),
        };
        parts.iter().map(draw_part).collect()
    }

    #[test]
    fn numbers_and_latin_words_keep_their_order_in_right_to_left_text() {
        let cases: [(&[&str], &str); 8] = [
            (&["<חשבונית מס"], "חשבונית מס"),
            (&["₪1,250.90", "<סך הכול: "], "סך הכול: ₪1,250.90"),
            (&["-75.00", "<יתרה "], "יתרה -75.00"),
            (
                &["<שולמה", " INV-2207 ", "<חשבונית"],
                "חשבונית INV-2207 שולמה",
            ),
            (&["3M Supply", "<תשלום עבור "], "תשלום עבור 3M Supply"),
            (&["١٢٥٫٥٠", "<المبلغ "], "المبلغ ١٢٥٫٥٠"),
            (&["(17% ", "<מס", ") ", "<כולל"], "כולל (מס 17%)"),
            (&["<שָׁלוֹם (רב)"], "שָׁלוֹם (רב)"),
        ];
        for (parts, expected) in cases {
            assert_eq!(convert_to_logical(draw_parts(parts), true), expected);
        }
    }

    #[test]
    fn name_in_left_to_right_text_is_reversed_alone() {
        let text = draw_parts(&["Paid 40.00 to ", "<נגריית אלון", " 2 March"]);
        assert_eq!(
            convert_to_logical(text, false),
            "Paid 40.00 to נגריית אלון 2 March"
        );
    }
}
