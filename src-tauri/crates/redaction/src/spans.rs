//! The parts of a text to mask. Every detector reads the original text, and all replacements are made in one pass.

use crate::MASK;
use std::ops::Range;

pub(crate) struct Span {
    pub range: Range<usize>,
    pub replacement: &'static str,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            range,
            replacement: MASK,
        }
    }
}

/// Overlapping `spans` get one replacement.
pub(crate) fn replace_spans(text: &str, mut spans: Vec<Span>) -> String {
    spans.sort_by_key(|span| span.range.start);
    let mut output = String::with_capacity(text.len());
    let mut offset = 0;
    for Span { range, replacement } in spans {
        if range.start >= offset {
            output.extend([&text[offset..range.start], replacement]);
        }
        offset = offset.max(range.end);
    }
    output + &text[offset..]
}

/// The end of the last line of `text`, which is where the name of a value that follows `text` is.
pub(crate) fn get_name_context(text: &str) -> &str {
    const MAX_CONTEXT_BYTES: usize = 64;
    let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_CONTEXT_BYTES))..];
    tail.rsplit('\n').next().unwrap_or(tail)
}
