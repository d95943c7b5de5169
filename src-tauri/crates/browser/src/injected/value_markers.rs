//! Resolves the marked field values in a page's reply to their text or a mask.

use holdpoint_model::Field;
use holdpoint_redaction::{Redactor, find_secret_fields};
use regex::{Captures, Regex};
use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

/// Has a fixed length, and no last digits, whatever the field holds.
const FIELD_MASK: &str = "••••••";

/// A marked span is `MARKER_START`, the field's id, `MARKER_SEPARATOR`, the value and `MARKER_END`. All three are Unicode noncharacters.
pub(super) const MARKER_START: char = '\u{fdd0}';
pub(super) const MARKER_SEPARATOR: char = '\u{fdd1}';
pub(super) const MARKER_END: char = '\u{fdd2}';

/// Matches inside a JSON string. Truncation can remove the end of a span, which then extends to the end of that string.
static MARKED_SPAN: LazyLock<Regex> = LazyLock::new(|| {
    let value = format!(r#"(?:[^"\\{MARKER_START}{MARKER_END}]|\\.)*"#);
    Regex::new(&format!(
        "{MARKER_START}([0-9]*)(?:{MARKER_SEPARATOR}({value}){MARKER_END}?)?"
    ))
    .expect("the span pattern is valid")
});

/// Whether the value of each of `fields` must stay out of replies and screenshots.
pub(crate) fn find_masked_fields(fields: &[Field]) -> impl Iterator<Item = bool> {
    fields
        .iter()
        .zip(find_secret_fields(fields))
        .map(|(field, is_secret)| is_secret || field.signals.entered_by_operator)
}

/// `reply` is one line of JSON, followed by a line with the fields by id if it has markers.
pub(crate) fn resolve_markers<'a>(
    reply: &'a str,
    redactor: &Redactor,
) -> serde_json::Result<Cow<'a, str>> {
    let Some((json, fields_json)) = reply.split_once('\n') else {
        return Ok(reply.into());
    };
    let (ids, fields): (Vec<_>, Vec<_>) =
        serde_json::from_str::<BTreeMap<u64, Field>>(fields_json)?
            .into_iter()
            .unzip();
    redactor.learn_fields(&fields);
    let is_masked_by_id: HashMap<_, _> = ids.into_iter().zip(find_masked_fields(&fields)).collect();
    Ok(MARKED_SPAN.replace_all(json, |span: &Captures| {
        let value = span.get(2).map_or("", |value| value.as_str());
        let is_public = span[1]
            .parse::<u64>()
            .is_ok_and(|id| is_masked_by_id.get(&id) == Some(&false));
        if is_public { value } else { FIELD_MASK }.to_owned()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn resolve_text(text: &str) -> String {
        let create_field = |kind: &str| Field {
            kind: kind.to_owned(),
            value: "x".to_owned(),
            ..Field::default()
        };
        let reply = format!(
            "{}\n{}",
            json!([text, "next"]),
            json!({ "0": create_field("text"), "1": create_field("password") })
        );
        let resolved = resolve_markers(&reply, &Redactor::default()).unwrap();
        let [text, next]: [String; 2] = serde_json::from_str(&resolved).unwrap();
        assert_eq!(next, "next");
        text
    }

    #[test]
    fn keeps_public_values_and_masks_secret_and_unknown_ones() {
        let text = "\u{fdd0}0\u{fdd1}a \"b\" \\\u{fdd2}, \u{fdd0}1\u{fdd1}c\"d\u{fdd2}, \u{fdd0}7\u{fdd1}e\u{fdd2}.";
        assert_eq!(resolve_text(text), "a \"b\" \\, ••••••, ••••••.");
    }

    #[test]
    fn masks_a_truncated_span() {
        assert_eq!(resolve_text("from \u{fdd0}1\u{fdd1}hunt…"), "from ••••••");
    }
}
