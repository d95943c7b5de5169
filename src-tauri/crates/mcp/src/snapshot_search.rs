//! Searches a snapshot as Playwright MCP's `browser_find` does.

use crate::error::McpError;
use regex::{Regex, RegexBuilder};
use serde_json::Value;
use std::collections::BTreeSet;

const CONTEXT_LINE_COUNT: usize = 3;
const JAVASCRIPT_REGEX_FLAGS: &str = "dgimsuvy";

pub fn compile_search_pattern(arguments: &Value) -> Result<Regex, McpError> {
    let get_argument = |key: &str| arguments[key].as_str().filter(|text| !text.is_empty());
    match (get_argument("text"), get_argument("regex")) {
        (Some(text), None) => Ok(compile_text_pattern(text)?),
        (None, Some(source)) => Ok(compile_regex(source)?),
        _ => Err(McpError::AmbiguousSearch),
    }
}

/// Matches `text` in any letter case.
pub fn compile_text_pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(&regex::escape(text))
        .case_insensitive(true)
        .build()
}

/// `source` is a pattern, or a JavaScript literal such as `/error/i`. Of its flags only `i` affects a single line.
fn compile_regex(source: &str) -> Result<Regex, regex::Error> {
    let (pattern, flags) = source
        .strip_prefix('/')
        .and_then(|literal| literal.rsplit_once('/'))
        .filter(|(_, flags)| {
            flags
                .chars()
                .all(|flag| JAVASCRIPT_REGEX_FLAGS.contains(flag))
        })
        .unwrap_or((source, ""));
    RegexBuilder::new(pattern)
        .case_insensitive(flags.contains('i'))
        .build()
}

/// Returns the number of lines that match, and the first `max_results` of them with their context lines and ancestors.
pub fn find_excerpts(snapshot: &str, pattern: &Regex, max_results: usize) -> (usize, String) {
    let lines: Vec<&str> = snapshot.lines().collect();
    let get_indent = |index: usize| lines[index].len() - lines[index].trim_start().len();
    let mut ancestor_indexes: Vec<usize> = Vec::new();
    let mut included_indexes = BTreeSet::new();
    let mut match_count = 0;
    for (index, line) in lines.iter().enumerate() {
        ancestor_indexes.retain(|ancestor_index| get_indent(*ancestor_index) < get_indent(index));
        if pattern.is_match(line) {
            match_count += 1;
            if match_count <= max_results {
                let end = lines.len().min(index + 1 + CONTEXT_LINE_COUNT);
                included_indexes.extend(index.saturating_sub(CONTEXT_LINE_COUNT)..end);
                included_indexes.extend(&ancestor_indexes);
            }
        }
        ancestor_indexes.push(index);
    }
    let mut excerpt_lines = Vec::new();
    for &index in &included_indexes {
        if !excerpt_lines.is_empty() && !included_indexes.contains(&(index - 1)) {
            excerpt_lines.push("...");
        }
        excerpt_lines.push(lines[index]);
    }
    (match_count, excerpt_lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regex_may_be_a_literal_with_flags() {
        for (source, text, expected) in [
            ("/error/i", "Error log", true),
            ("/error/g", "Error log", false),
            ("error", "Error log", false),
            (r"/a\/b/", "a/b", true),
            ("/orders/new", "/orders/new", true),
            ("/orders/new", "orders", false),
        ] {
            let is_match = compile_regex(source).unwrap().is_match(text);
            assert_eq!(is_match, expected, "{source} on {text}");
        }
    }

    #[test]
    fn excerpts_merge_and_include_their_ancestors() {
        let snapshot = "main\n 1\n 2\n 3\n 4\n x\n x\n 5\n 6\n 7\n 8\nx";
        let excerpts = "main\n...\n 2\n 3\n 4\n x\n x\n 5\n 6\n 7".to_owned();
        let pattern = Regex::new("x").unwrap();
        assert_eq!(find_excerpts(snapshot, &pattern, 2), (3, excerpts));
    }
}
