//! Distinguishes numbers that change by themselves, such as countdowns, from those that someone changed.
//!
//! The injected script makes the same distinction. Both are tested against `tests/time_vectors.json`.

use crate::features::page;
use crate::vocabulary::{PROSE, Phrase, category::*, merge_categories};
use holdpoint_model::InputContext;
use holdpoint_money::{find_numbers, find_prices, has_price};
use regex::{Captures, Regex};
use std::sync::LazyLock;

const MINUTES_PER_DAY: i64 = 24 * 60;

/// The normalized words of `text`, without clocks, countdowns, relative times and viewer counts.
pub fn strip_volatile_text(text: &str) -> String {
    static TIMER_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\d{1,2}(?::\d{1,2}){1,2}(?:\.\d+)?(?: ?[AaPp][Mm]\b)?|\b\d+ ?(?:s|ms)\b|\b\d+[hm] ?\d+[ms]\b|\(\d{1,3}\)\s*$").expect("a valid pattern")
    });
    let text = TIMER_PATTERN.replace_all(text, " ");
    let prices: Vec<_> = find_prices(&text).collect();
    let mut phrases = PROSE.parse_phrases(&text);
    remove_viewer_count(&mut phrases);
    // "2 hours" may be what is bought, unless the line says that it counts up or down.
    let time_words = if merge_categories(&phrases).intersects(TIMER) {
        SECONDS | MINUTES | TIMER | HOURS
    } else {
        SECONDS | MINUTES
    };
    let mut parts = Vec::new();
    for (index, phrase) in phrases.iter().enumerate() {
        let is_time_count = phrases
            .get(index + 1)
            .is_some_and(|next| next.categories.intersects(time_words))
            && phrase.text.len() <= 4
            && !phrase.categories.intersects(PAYEE)
            && !prices.iter().any(|price| price.contains(&phrase.text));
        if !phrase.categories.intersects(time_words) && !is_time_count {
            parts.push(phrase.text.as_str());
        }
    }
    // Normalized words lose signs and separators, so prices and decimals are appended as written.
    parts.extend(&prices);
    parts.extend(find_numbers(&text).filter(|number| number.contains(['.', ','])));
    if !prices.is_empty() {
        parts.extend(text.matches(['-', '−']).next());
    }
    parts.join(" ")
}

/// Reduces "12 other people are looking" in `phrases` to its last word.
fn remove_viewer_count(phrases: &mut Vec<Phrase>) {
    let range = (0..phrases.len())
        .filter(|index| phrases[*index].categories.intersects(VIEWER_ACTIVITY))
        .find_map(|end| {
            let start = phrases[..end]
                .iter()
                .rposition(|phrase| !phrase.categories.intersects(VIEWER_NOUN))?;
            phrases[start]
                .text
                .parse::<u32>()
                .is_ok()
                .then_some(start..end)
        });
    if let Some(range) = range {
        phrases.drain(range);
    }
}

/// A time such as "10:30", which may be a time of day or the remainder of a countdown.
struct ClockTime {
    text: String,
    /// Hours, or the minutes of a countdown.
    first_part: i64,
    second_part: i64,
    third_part: Option<i64>,
    /// `None` without "AM" or "PM".
    is_pm: Option<bool>,
    /// Its clause says that it runs, as in "09:59 left".
    has_timer_word: bool,
}

/// The second reading of a line, against which the times of the first are checked.
struct LaterReading<'a> {
    page: &'a InputContext,
    elapsed_seconds: i64,
    /// The line is a time alone, with no label before it.
    is_unlabelled: bool,
}

fn parse_clock_times(text: &str) -> Vec<ClockTime> {
    static TIME_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(\d{1,2}):(\d{1,2})(?::(\d{1,2}))?(?: ?([AaPp])[Mm]\b)?")
            .expect("a valid pattern")
    });
    let mut times = Vec::new();
    for clause in text.split([',', ';', '·', '|', '(', '、', '，']) {
        times.extend(
            TIME_PATTERN
                .captures_iter(clause)
                .filter_map(|captures| ClockTime::from_captures(&captures, clause)),
        );
    }
    times
}

impl ClockTime {
    fn from_captures(captures: &Captures, clause: &str) -> Option<Self> {
        let parse_group = |index| captures.get(index)?.as_str().parse().ok();
        Some(Self {
            text: captures[0]
                .trim_end_matches(|c: char| !c.is_ascii_digit())
                .to_owned(),
            first_part: parse_group(1)?,
            second_part: parse_group(2)?,
            third_part: parse_group(3),
            is_pm: captures
                .get(4)
                .map(|meridiem| meridiem.as_str().eq_ignore_ascii_case("p")),
            has_timer_word: PROSE.categorize(clause).intersects(TIMER),
        })
    }

    fn to_minute_of_day(&self) -> i64 {
        let hour = match self.is_pm {
            Some(true) => self.first_part % 12 + 12,
            Some(false) => self.first_part % 12,
            None => self.first_part,
        };
        hour * 60 + self.second_part
    }

    fn to_countdown_seconds(&self) -> i64 {
        let leading = self.first_part * 60 + self.second_part;
        self.third_part
            .map_or(leading, |seconds| leading * 60 + seconds)
    }

    /// Whether this is the time at which `page` was read, in the page's time zone or in UTC.
    fn is_current_time(&self, page: &InputContext) -> bool {
        let utc_minute = (page.read_at / 60_000) as i64;
        let local_minute = utc_minute + i64::from(page.utc_offset_minutes);
        [utc_minute, local_minute]
            .into_iter()
            .any(|minute| (minute - self.to_minute_of_day()).rem_euclid(MINUTES_PER_DAY / 2) <= 1)
    }

    /// Whether a clock or a countdown explains the change to `later`. A booked time can move as far, so there must be a sign that this one runs.
    fn could_advance_to(&self, later: &Self, reading: &LaterReading) -> bool {
        let elapsed_seconds = reading.elapsed_seconds;
        let fits_clock = (later.to_minute_of_day() - self.to_minute_of_day())
            .rem_euclid(MINUTES_PER_DAY)
            <= elapsed_seconds / 60 + 1;
        let shows_seconds = [self, later]
            .iter()
            .any(|time| time.third_part.is_some_and(|seconds| seconds != 0));
        let is_running = self.has_timer_word
            || shows_seconds
            || reading.page.running_times.contains(&later.text);
        if !is_running && !reading.is_unlabelled {
            return fits_clock && (self.text == later.text || later.is_current_time(reading.page));
        }
        // Appointments are on multiples of five minutes, and a countdown is seldom read on them twice.
        let are_round = self.second_part % 5 == 0 && later.second_part % 5 == 0;
        let decrease = self.to_countdown_seconds() - later.to_countdown_seconds();
        // A page's timer drifts, and catches up in jumps.
        let fits_countdown = if is_running || self.first_part == 0 {
            (-elapsed_seconds - 5..=12 * elapsed_seconds + 5).contains(&decrease)
        } else {
            !are_round && (0..=3 * elapsed_seconds + 5).contains(&decrease)
        };
        fits_clock || fits_countdown && self.is_pm.is_none()
    }
}

/// Each number in `text` that precedes a word such as "minutes".
fn parse_minute_counts(text: &str) -> Vec<i64> {
    PROSE
        .parse_phrases(text)
        .array_windows()
        .filter(|[_, unit]| unit.categories.intersects(MINUTES))
        .filter_map(|[count, _]| count.text.parse().ok())
        .collect()
}

pub fn has_time(text: &str) -> bool {
    text.contains(':') && !parse_clock_times(text).is_empty()
}

/// Whether `line` is a time alone, with no label such as "Departure" on the line before it.
fn is_unlabelled_time(line: &str, input_context: &InputContext) -> bool {
    let background_lines = input_context
        .background
        .iter()
        .flatten()
        .map(String::as_str);
    let lines: Vec<_> = page::iter_summary_lines(input_context)
        .chain(background_lines)
        .collect();
    let is_label = |text: &str| {
        text != input_context.heading
            && text.split_whitespace().count() <= 3
            && !has_price(text)
            && !PROSE.categorize(text).intersects(TIMER)
    };
    strip_volatile_text(line).is_empty()
        && !lines
            .array_windows()
            .any(|[previous, next]| *next == line && is_label(previous))
}

/// Whether the time between `shown` and `current` explains how `before` and `after` differ.
///
/// The texts must be equal after [`strip_volatile_text`].
pub fn is_timer_drift(
    before: &str,
    after: &str,
    shown: &InputContext,
    current: &InputContext,
) -> bool {
    let elapsed_ms = current.read_at.saturating_sub(shown.read_at);
    let elapsed_seconds = i64::from(u32::try_from(elapsed_ms.div_ceil(1000)).unwrap_or(u32::MAX));
    let reading = LaterReading {
        page: current,
        elapsed_seconds,
        is_unlabelled: is_unlabelled_time(before, shown),
    };
    let are_times_explained = parse_clock_times(before)
        .iter()
        .zip(parse_clock_times(after))
        .all(|(earlier, later)| earlier.could_advance_to(&later, &reading));
    // Booked durations are multiples of five minutes.
    let is_count_explained = |(earlier, later): (i64, i64)| {
        earlier == later
            || (earlier - later).abs() <= elapsed_seconds / 60 + 1
                && (earlier % 5 != 0 || later % 5 != 0)
    };
    let mut minute_counts = parse_minute_counts(before)
        .into_iter()
        .zip(parse_minute_counts(after));
    are_times_explained
        && (PROSE.categorize(before).intersects(TIMER) || minute_counts.all(is_count_explained))
}
