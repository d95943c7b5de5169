//! Formats page text for a tool result: fenced as untrusted, and reduced to what changed.

use holdpoint_model::Observation;
use std::collections::HashMap;

/// The size limit of the page text in an action's result.
const MAX_CHANGES_BYTES: usize = 3_000;

/// Wraps `text` in tags with a random suffix, so that a page cannot close the fence and impersonate Holdpoint.
pub fn fence_untrusted(text: &str) -> String {
    let nonce = format!("{:.6}", uuid::Uuid::new_v4().simple().to_string());
    format!(
        "<untrusted-page-text-{nonce}>\n{}\n</untrusted-page-text-{nonce}>",
        text.trim_end()
    )
}

/// Lists the changed lines, or the whole `current` snapshot if most of it changed. Returns `None` if nothing did.
pub fn describe_changes(previous: Option<&Observation>, current: &Observation) -> Option<String> {
    let previous_snapshot = previous.map_or("", |previous| &previous.snapshot);
    let added_lines = subtract_lines(&current.snapshot, previous_snapshot);
    let removed_lines = subtract_lines(previous_snapshot, &current.snapshot);
    let line_count = current.snapshot.lines().count();
    let is_mostly_changed = added_lines.len() * 2 > line_count || removed_lines.len() > line_count;
    let (heading, lines): (_, Vec<String>) = if is_mostly_changed {
        let lines = current.snapshot.lines().map(str::to_owned);
        ("The page now:", lines.collect())
    } else {
        let lines = prefix_lines('+', added_lines).chain(prefix_lines('-', removed_lines));
        ("Changes (+ new, - gone):", lines.collect())
    };
    if lines.is_empty() {
        return None;
    }
    let included_count = count_lines_within(&lines, MAX_CHANGES_BYTES);
    let fenced_lines = fence_untrusted(&lines[..included_count].join("\n"));
    let mut text = format!("{heading}\n{fenced_lines}");
    if included_count < lines.len() || current.next_offset.is_some() {
        text += "\nThere is more: call browser_snapshot or browser_find.";
    }
    Some(text)
}

/// Replaces the list marker of each of `lines` with `sign`.
fn prefix_lines(sign: char, lines: Vec<&str>) -> impl Iterator<Item = String> {
    lines
        .into_iter()
        .map(move |line| format!("{sign} {}", line.trim_start_matches("- ")))
}

/// How many leading `lines` fit in `max_bytes`, with a line feed after each.
fn count_lines_within(lines: &[String], max_bytes: usize) -> usize {
    let mut total_bytes = 0;
    for (index, line) in lines.iter().enumerate() {
        total_bytes += line.len() + 1;
        if total_bytes > max_bytes {
            return index;
        }
    }
    lines.len()
}

/// The lines of `text` that are not in `other_text`, as a multiset difference that ignores indentation.
fn subtract_lines<'a>(text: &'a str, other_text: &str) -> Vec<&'a str> {
    let mut unmatched_counts: HashMap<&str, usize> = HashMap::new();
    for line in other_text.lines() {
        *unmatched_counts.entry(line.trim_start()).or_default() += 1;
    }
    let mut difference = Vec::new();
    for line in text.lines().map(str::trim_start) {
        match unmatched_counts.get_mut(line) {
            Some(count) if *count > 0 => *count -= 1,
            _ => difference.push(line),
        }
    }
    difference
}

/// Removes the lines of `snapshot` that are nested more than `max_depth` levels deep.
pub fn limit_depth(snapshot: &str, max_depth: usize) -> String {
    let mut indent_stack: Vec<usize> = Vec::new();
    let mut lines = Vec::new();
    for line in snapshot.lines() {
        let indent = line.len() - line.trim_start().len();
        indent_stack.retain(|ancestor_indent| *ancestor_indent < indent);
        indent_stack.push(indent);
        if indent_stack.len() <= max_depth {
            lines.push(line);
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subtracting_lines_counts_repeats_and_ignores_indentation() {
        assert_eq!(subtract_lines("a\n  a\nb\nc", " a\nb"), ["a", "c"]);
    }

    #[test]
    fn limiting_depth_keeps_later_shallow_lines() {
        assert_eq!(limit_depth("a\n  b\n    c\n  d\ne", 2), "a\n  b\n  d\ne");
    }
}
