//! The secret values that one session has seen.
//!
//! A distinctive value is searched for in all text. A short or common one, such as `admin` or `739`, also occurs in ordinary
//! data, so it is masked only where its source is known: under its field's name, in its form's request, and in console output.

use crate::Redactor;
use crate::operator_input::{MIN_UNNAMED_CHARS, OperatorInput};
use crate::spans::Span;
use aho_corasick::{AhoCorasick, MatchKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};
use std::{collections::VecDeque, sync::OnceLock};

/// The limit for each `ValueSource`. Beyond it the oldest value is dropped, so tokens in URLs never displace a typed password.
const MAX_VALUE_COUNT: usize = 256;
/// A longer value is masked by its name and format only.
const MAX_VALUE_BYTES: usize = 4096;
/// A shorter value matches only as a whole word.
const MIN_SUBSTRING_BYTES: usize = 8;
/// What `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

#[derive(Clone, Copy)]
pub(crate) enum ValueSource {
    Field,
    Url,
}

struct LearnedValue {
    /// The name of its field, or empty.
    name: String,
    value: SecretString,
}

#[derive(Default)]
pub(crate) struct LearnedValues {
    by_source: [VecDeque<LearnedValue>; 2],
    /// The secret values of the form that received the latest input.
    pub form_values: Vec<SecretString>,
    operator_input: OperatorInput,
    /// Built at the first search after a change.
    matcher: OnceLock<Matcher>,
}

struct Matcher {
    automaton: AhoCorasick,
    /// For each pattern, the length of the `name=` that precedes the secret.
    prefix_lengths: Vec<usize>,
}

impl LearnedValues {
    pub fn insert(&mut self, source: ValueSource, name: &str, value: &str) {
        let values = &mut self.by_source[source as usize];
        let is_known = values
            .iter()
            .any(|known| known.name == name && known.value.expose_secret() == value);
        if is_known
            || value.trim().is_empty()
            || value.len() > MAX_VALUE_BYTES
            || value.contains(crate::MASK)
        {
            return;
        }
        if values.len() == MAX_VALUE_COUNT {
            values.pop_front();
        }
        values.push_back(LearnedValue {
            name: name.to_owned(),
            value: value.into(),
        });
        self.matcher.take();
    }

    /// `value` was seen in a secret field called `name`.
    pub fn contains_field(&self, name: &str, value: &str) -> bool {
        let mut values = self.by_source[ValueSource::Field as usize].iter();
        !name.is_empty()
            && values.any(|known| known.name == name && known.value.expose_secret() == value)
    }

    pub fn list_field_values(&self) -> impl Iterator<Item = &str> {
        self.by_source[ValueSource::Field as usize]
            .iter()
            .map(|known| known.value.expose_secret())
    }

    pub fn get_operator_input(&self) -> &OperatorInput {
        &self.operator_input
    }

    pub fn edit_operator_input(&mut self) -> &mut OperatorInput {
        self.matcher.take();
        &mut self.operator_input
    }

    fn is_empty(&self) -> bool {
        self.by_source.iter().all(VecDeque::is_empty)
            && self.operator_input.list_values().next().is_none()
    }

    pub fn find_values(&self, text: &str) -> Vec<Span> {
        if self.is_empty() {
            return Vec::new();
        }
        let matcher = self.matcher.get_or_init(|| self.build_matcher());
        let spans = matcher.automaton.find_iter(text).filter_map(|found| {
            let prefix_length = matcher.prefix_lengths[found.pattern().as_usize()];
            let is_in_word = text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric())
                || text[found.end()..].starts_with(|c: char| c.is_ascii_alphanumeric());
            let matches_in_word = prefix_length == 0 && found.len() >= MIN_SUBSTRING_BYTES;
            (matches_in_word || !is_in_word)
                .then(|| (found.start() + prefix_length..found.end()).into())
        });
        spans.collect()
    }

    fn build_matcher(&self) -> Matcher {
        let mut patterns = Vec::new();
        let mut prefix_lengths = Vec::new();
        let named_values = self
            .by_source
            .iter()
            .flatten()
            .map(|LearnedValue { name, value }| {
                let prefixes = [
                    format!("{}=", encode_form_value(name)),
                    format!("\"{name}\":\""),
                ];
                (
                    value.expose_secret(),
                    if name.is_empty() {
                        Vec::new()
                    } else {
                        prefixes.into()
                    },
                )
            });
        // A script may put the operator's text in a URL under any name.
        let operator_values = (self.operator_input.list_values())
            .filter(|value| (MIN_UNNAMED_CHARS..=MAX_VALUE_BYTES).contains(&value.len()))
            .map(|value| (value, vec!["=".to_owned()]));
        for (value, name_prefixes) in named_values.chain(operator_values) {
            let prefixes = if is_distinctive(value) {
                vec![String::new()]
            } else {
                name_prefixes
            };
            for encoding in list_encodings(value) {
                for prefix in &prefixes {
                    patterns.push(format!("{prefix}{encoding}"));
                    prefix_lengths.push(prefix.len());
                }
            }
        }
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(patterns);
        Matcher {
            automaton: automaton.expect("MAX_VALUE_COUNT and MAX_VALUE_BYTES bound the automaton"),
            prefix_lengths,
        }
    }
}

impl Redactor {
    pub fn has_learned_values(&self) -> bool {
        !self.0.read().is_empty()
    }

    /// `text` repeats a value that this session has learned.
    pub fn contains_learned_value(&self, text: &str) -> bool {
        !self.0.read().find_values(text).is_empty()
    }
}

fn encode_form_value(value: &str) -> String {
    url::form_urlencoded::byte_serialize(value.as_bytes()).collect()
}

/// `value` as it is, and as it appears in JSON, a form body and a URL.
fn list_encodings(value: &str) -> Vec<String> {
    let json = serde_json::Value::from(value).to_string();
    let mut encodings = vec![
        value.to_owned(),
        json[1..json.len() - 1].to_owned(),
        encode_form_value(value),
        utf8_percent_encode(value, URI_COMPONENT).to_string(),
    ];
    encodings.dedup();
    encodings
}

/// `value` is unlikely to occur in a page by coincidence: it is neither short, nor one word, nor a round or counting number.
pub(crate) fn is_distinctive(value: &str) -> bool {
    let char_count = value.chars().count();
    if value.bytes().all(|byte| byte.is_ascii_digit()) {
        let distinct_count = ('0'..='9').filter(|digit| value.contains(*digit)).count();
        return char_count >= 6 && distinct_count > 2 && !"01234567890 9876543210".contains(value);
    }
    let is_word =
        value.chars().skip(1).all(char::is_lowercase) || value.chars().all(char::is_uppercase);
    char_count >= if is_word { 14 } else { 6 }
}

/// The occurrences of `value` that stand alone in `text`, as a printed argument does and a path segment does not.
pub(crate) fn find_delimited(text: &str, value: &str) -> Vec<Span> {
    let is_delimiter = |c: char| c.is_whitespace() || "\"'`=:,;&|()[]{}".contains(c);
    let ranges = text
        .match_indices(value)
        .map(|(start, _)| start..start + value.len());
    ranges
        .filter(|range| {
            text[..range.start]
                .chars()
                .next_back()
                .is_none_or(is_delimiter)
        })
        .filter(|range| text[range.end..].chars().next().is_none_or(is_delimiter))
        .map(Span::from)
        .collect()
}
