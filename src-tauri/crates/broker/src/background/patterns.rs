//! The shapes of a session's recurring background writes, which are not attributed to an input.

use holdpoint_model::{RequestType, Write};
use std::collections::HashMap;

const MIN_OCCURRENCES: u32 = 2;
const MAX_PATTERNS: usize = 256;

#[derive(Clone)]
struct Pattern {
    occurrence_count: u32,
    /// The digest of all occurrences, if it never varied. A write with another does not match.
    constant_digest: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct BackgroundPatterns(HashMap<String, Pattern>);

/// One endpoint may carry both background traffic and submits, so a shape has the field names too.
pub(crate) fn compute_write_shape(write: &Write) -> String {
    let mut names: Vec<String> = write
        .values
        .iter()
        .map(|value| {
            value
                .name
                .replace(|character: char| character.is_ascii_digit(), "")
        })
        .collect();
    names.sort();
    names.dedup();
    format!("{} {}", write.endpoint, names.join(" "))
}

impl BackgroundPatterns {
    pub fn record_write(&mut self, write: &Write) {
        if self.0.len() >= MAX_PATTERNS {
            self.0
                .retain(|_, pattern| pattern.occurrence_count >= MIN_OCCURRENCES);
        }
        if self.0.len() >= MAX_PATTERNS {
            return;
        }
        let pattern = self.0.entry(compute_write_shape(write)).or_insert(Pattern {
            occurrence_count: 0,
            constant_digest: Some(write.digest.clone()),
        });
        pattern.occurrence_count = pattern.occurrence_count.saturating_add(1);
        pattern
            .constant_digest
            .take_if(|digest| *digest != write.digest);
    }

    pub fn matches_write(&self, write: &Write) -> bool {
        if write.request_type == RequestType::Navigation || self.0.is_empty() {
            return false;
        }
        self.0
            .get(&compute_write_shape(write))
            .is_some_and(|pattern| {
                let digest = pattern.constant_digest.as_ref();
                pattern.occurrence_count >= MIN_OCCURRENCES
                    && digest.is_none_or(|digest| *digest == write.digest)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::build_request;

    fn record_writes(values: &[u64]) -> BackgroundPatterns {
        let mut patterns = BackgroundPatterns::default();
        for value in values {
            patterns.record_write(build_request(*value, "/q").write());
        }
        patterns
    }

    #[test]
    fn single_occurrence_is_no_pattern() {
        assert!(!record_writes(&[1]).matches_write(build_request(1, "/q").write()));
    }

    #[test]
    fn pattern_with_constant_values_matches_only_those() {
        let patterns = record_writes(&[1, 1]);
        assert!(patterns.matches_write(build_request(1, "/q").write()));
        assert!(!patterns.matches_write(build_request(2, "/q").write()));
    }

    #[test]
    fn pattern_with_varying_values_matches_any() {
        assert!(record_writes(&[1, 2]).matches_write(build_request(3, "/q").write()));
    }
}
