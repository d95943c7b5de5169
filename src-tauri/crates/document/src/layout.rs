//! Arranges a page's glyphs as lines of text. Columns stay aligned, because only its position
//! tells a statement's credit from a debit.

use crate::direction::{
    convert_glyph_to_visual, convert_to_logical, has_right_to_left, is_mark,
    is_mostly_right_to_left,
};
use hayro_interpret::kurbo::{Point, Vec2};

/// Distances, in ems.
const MIN_SPACE_WIDTH: f64 = 0.15;
const MIN_COLUMN_GAP: f64 = 0.9;
const MAX_BASELINE_OFFSET: f64 = 0.4;
const MAX_OVERLAP: f64 = 0.5;
/// Narrower than an average character, so that a cell's text rarely displaces the next cell.
const CHARACTER_WIDTH: f64 = 0.42;
const MAX_COLUMN: f64 = 400.0;

/// Text on one baseline. Its coordinates are rotated so that it runs along the x axis.
pub(crate) struct PlacedText {
    /// In visual order.
    text: String,
    /// In degrees.
    angle: i32,
    start: f64,
    end: f64,
    baseline: f64,
    font_size: f64,
}

impl PlacedText {
    /// `em` is one em along the baseline, and `advance` is the glyph's width in ems.
    pub fn from_glyph(text: String, origin: Point, em: Vec2, advance: f64) -> Self {
        let angle = (em.atan2().to_degrees().round() as i32).rem_euclid(360);
        let direction = Vec2::from_angle(f64::from(angle).to_radians());
        let start = direction.dot(origin.to_vec2());
        Self {
            text: convert_glyph_to_visual(text),
            angle,
            start,
            end: start + advance * em.hypot(),
            baseline: direction.cross(origin.to_vec2()),
            font_size: em.hypot(),
        }
    }

    fn shares_line_with(&self, other: &Self) -> bool {
        let max_offset = MAX_BASELINE_OFFSET * self.font_size.min(other.font_size);
        self.angle == other.angle && (self.baseline - other.baseline).abs() <= max_offset
    }

    /// Returns the distance from the end of this text to `next`, in ems.
    fn measure_gap(&self, next: &Self) -> f64 {
        (next.start - self.end) / self.font_size.max(next.font_size)
    }

    /// A stroked and filled text, or one with simulated bold type, is drawn twice.
    fn is_duplicate_of(&self, other: &Self) -> bool {
        self.text == other.text && (self.start - other.start).abs() < 0.1 * self.font_size
    }
}

pub(crate) fn format_page(glyphs: Vec<PlacedText>) -> String {
    let mut phrases =
        merge_adjacent(attach_marks(glyphs.into_iter().filter(|glyph| {
            glyph.font_size > 0.0 && !glyph.text.trim().is_empty()
        })));
    let mut font_sizes: Vec<_> = phrases.iter().map(|phrase| phrase.font_size).collect();
    font_sizes.sort_by(f64::total_cmp);
    let Some(median_size) = font_sizes.get(font_sizes.len() / 2) else {
        return String::new();
    };
    phrases.sort_by(|a, b| {
        a.angle
            .cmp(&b.angle)
            .then(a.baseline.total_cmp(&b.baseline))
    });
    let is_right_to_left = is_mostly_right_to_left(phrases.iter().map(|phrase| &*phrase.text));
    let mut text = String::new();
    for block in phrases.chunk_by_mut(|a, b| a.angle == b.angle) {
        let starts = block.iter().map(|phrase| phrase.start);
        let margin = starts.fold(f64::INFINITY, f64::min);
        let mut remaining = block;
        while let Some(first) = remaining.first() {
            let others = remaining[1..].iter();
            let count = others
                .take_while(|next| first.shares_line_with(next))
                .count();
            let line;
            (line, remaining) = remaining.split_at_mut(count + 1);
            line.sort_by(|a, b| a.start.total_cmp(&b.start));
            text += &format_line(
                line,
                margin,
                CHARACTER_WIDTH * median_size,
                is_right_to_left,
            );
            text.push('\n');
        }
    }
    text
}

/// A vowel mark of a right-to-left letter is drawn before that letter, anywhere above or below it.
fn attach_marks(glyphs: impl Iterator<Item = PlacedText>) -> Vec<PlacedText> {
    let mut clusters: Vec<PlacedText> = Vec::new();
    for mut glyph in glyphs {
        let is_base = has_right_to_left(&glyph.text);
        let tolerance = MIN_SPACE_WIDTH * glyph.font_size;
        let span = glyph.start - tolerance..=glyph.end + tolerance;
        while let Some(mark) =
            clusters.pop_if(|last| is_base && is_mark(&last.text) && span.contains(&last.start))
        {
            glyph.text.insert_str(0, &mark.text);
        }
        clusters.push(glyph);
    }
    clusters
}

/// Merges in drawing order, so that texts that overlap are not interleaved.
fn merge_adjacent(glyphs: Vec<PlacedText>) -> Vec<PlacedText> {
    let mut phrases: Vec<PlacedText> = Vec::new();
    for glyph in glyphs {
        if let Some(phrase) = phrases.last_mut()
            && phrase.shares_line_with(&glyph)
            && let gap = phrase.measure_gap(&glyph)
            && (-MAX_OVERLAP..MIN_COLUMN_GAP).contains(&gap)
            // Some producers draw right-to-left text in reading order.
            && !(glyph.start < phrase.start && has_right_to_left(&glyph.text))
        {
            if gap > MIN_SPACE_WIDTH {
                phrase.text.push(' ');
            }
            phrase.text += &glyph.text;
            phrase.end = phrase.end.max(glyph.end);
        } else {
            phrases.push(glyph);
        }
    }
    phrases
}

/// Cells stay where they are drawn, and the text of each is in reading order.
fn format_line(
    phrases: &[PlacedText],
    margin: f64,
    character_width: f64,
    is_page_right_to_left: bool,
) -> String {
    let mut line = String::new();
    let mut line_length = 0;
    for cell in phrases.chunk_by(|previous, next| previous.measure_gap(next) < MIN_COLUMN_GAP) {
        let column = ((cell[0].start - margin) / character_width).round();
        let padding = (column.min(MAX_COLUMN) as usize).saturating_sub(line_length);
        let space_count = padding.max(if line.is_empty() { 0 } else { 2 });
        let text = convert_to_logical(join_phrases(cell), is_page_right_to_left);
        line += &" ".repeat(space_count);
        line += &text;
        line_length += space_count + text.chars().count();
    }
    line
}

fn join_phrases(phrases: &[PlacedText]) -> String {
    let mut text = String::new();
    let mut previous: Option<&PlacedText> = None;
    for phrase in phrases {
        match previous {
            Some(previous) if phrase.is_duplicate_of(previous) => continue,
            Some(previous) if previous.measure_gap(phrase).abs() > MIN_SPACE_WIDTH => {
                text.push(' ')
            }
            _ => {}
        }
        text += &phrase.text;
        previous = Some(phrase);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws each text at its point in a 10-unit font whose glyphs are 5 units wide.
    fn format_texts(texts: &[(&str, f64, f64)]) -> String {
        let glyphs = texts.iter().flat_map(|&(text, x, y)| {
            text.chars().enumerate().map(move |(index, character)| {
                let origin = Point::new(x + 5.0 * index as f64, y);
                PlacedText::from_glyph(character.into(), origin, Vec2::new(10.0, 0.0), 0.5)
            })
        });
        format_page(glyphs.collect())
    }

    #[test]
    fn cells_stay_in_their_columns_whatever_the_drawing_order() {
        let text = format_texts(&[
            ("Credit", 126.0, 10.0),
            ("75.00", 126.0, 40.0),
            ("Debit", 63.0, 10.0),
            ("20.00", 63.0, 25.0),
            ("1 March", 0.0, 25.5),
            ("2 March", 0.0, 40.0),
        ]);
        let expected = [
            "               Debit          Credit",
            "1 March        20.00",
            "2 March                       75.00",
        ];
        assert_eq!(Vec::from_iter(text.lines()), expected);
    }

    #[test]
    fn a_text_that_is_drawn_twice_appears_once() {
        let text = format_texts(&[("1100", 0.0, 10.0), ("1100", 0.3, 10.0)]);
        assert_eq!(text, "1100\n");
    }

    #[test]
    fn right_to_left_cells_are_in_reading_order_and_keep_their_columns() {
        let text = format_texts(&[("120.50", 0.0, 10.0), ("17 תינובשח", 63.0, 10.0)]);
        assert_eq!(text, "120.50         חשבונית 17\n");
    }

    #[test]
    fn narrow_right_to_left_glyphs_may_be_drawn_in_reading_order() {
        let glyphs = "יוני".chars().zip([6.0, 4.0, 2.0, 0.0]).map(|(letter, x)| {
            PlacedText::from_glyph(letter.into(), Point::new(x, 0.0), Vec2::new(10.0, 0.0), 0.2)
        });
        assert_eq!(format_page(glyphs.collect()), "יוני\n");
    }

    #[test]
    fn vowel_mark_stays_with_its_letter() {
        let glyphs =
            [("ב", 0.0, 0.5), ("\u{5b7}", 8.0, 0.0), ("ר", 5.0, 0.5)].map(|(text, x, advance)| {
                PlacedText::from_glyph(
                    text.into(),
                    Point::new(x, 0.0),
                    Vec2::new(10.0, 0.0),
                    advance,
                )
            });
        assert_eq!(format_page(glyphs.into()), "ר\u{5b7}ב\n");
    }

    #[test]
    fn arabic_presentation_forms_become_their_letters() {
        let text = format_texts(&[("\u{fee1}\u{fefc}\u{feb3}", 0.0, 10.0)]);
        assert_eq!(text, "سلام\n");
    }
}
