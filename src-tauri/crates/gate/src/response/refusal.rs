//! The words with which a server or a page refuses a submit.

use super::failure::starts_with_failure;
use crate::decode::{Parameter, decode_json, get_leaf_key, split_key_path};
use crate::features::control::get_control_action;
use crate::features::{Label, page};
use crate::text::sanitize_text;
use crate::vocabulary::{KEYS, category::*, normalize_text, split_words};
use holdpoint_model::{Gesture, InputContext};
use holdpoint_redaction::Redactor;
use regex::Regex;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

const MAX_MESSAGE_CHARS: usize = 400;
const MAX_MESSAGES: usize = 4;
const MAX_LINE_BYTES: usize = 300;
/// Bad request, payment required and unprocessable content: the request was read and not executed.
const VALIDATION_STATUSES: [u16; 3] = [400, 402, 422];

/// The patterns of `refusal.toml`, where comments define them.
struct Patterns {
    inconclusive: Regex,
    decline: Regex,
    payment: Regex,
    hypothetical: Regex,
    declining_control: Regex,
    html_error: Regex,
    html_tag: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let sources: HashMap<String, String> =
        toml::from_str(include_str!("refusal.toml")).expect("valid TOML");
    let compile = |name: &str| Regex::new(&sources[name]).expect("a valid pattern");
    Patterns {
        inconclusive: compile("inconclusive"),
        decline: compile("decline"),
        payment: compile("payment"),
        hypothetical: compile("hypothetical"),
        declining_control: compile("declining_control"),
        html_error: compile("html_error"),
        html_tag: compile("html_tag"),
    }
});

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The site's own words, masked.
    pub message: String,
    /// The server stated that it did not execute the request.
    pub is_certain: bool,
}

/// The refusal in `body`, the body of an unsuccessful response with `status`.
pub fn find_server_refusal(status: u16, body: &[u8], redactor: &Redactor) -> Option<Refusal> {
    let text = String::from_utf8_lossy(body);
    let text = text.trim();
    let message = match serde_json::from_str(text) {
        Ok(json) => join_messages(&decode_json(&json).parameters, redactor),
        Err(_) if text.starts_with('<') => find_html_error(text).unwrap_or_default(),
        Err(_) => text.to_owned(),
    };
    // A code such as `duplicate_request` counts, although the message does not quote it.
    let searched = if text.starts_with('<') {
        &message
    } else {
        text
    };
    let is_certain = VALIDATION_STATUSES.contains(&status)
        && !PATTERNS.inconclusive.is_match(&searched.replace('_', " "));
    message.contains(char::is_alphabetic).then(|| Refusal {
        message: sanitize_text(&redactor.mask_text(&message), MAX_MESSAGE_CHARS),
        is_certain,
    })
}

/// The sentences among the error values in `parameters` or, if there are none, their codes.
fn join_messages(parameters: &[Parameter], redactor: &Redactor) -> String {
    let is_error = |parameter: &&Parameter| {
        let key = normalize_text(get_leaf_key(&parameter.name));
        let is_message_key = ["message", "msg", "detail", "reason", "description", "title"]
            .iter()
            .any(|suffix| key.ends_with(suffix));
        // A form's errors may be listed by field alone: `{"date": ["is required"]}`.
        let is_field_error = key.is_empty()
            || parameter.name.ends_with(']') && split_key_path(&parameter.name).count() == 1;
        parameter.value.contains(char::is_alphabetic)
            && !parameter.is_boolean()
            && !parameter.value.contains("://")
            && (is_message_key
                || is_field_error
                || starts_with_failure(&parameter.value)
                || split_key_path(&parameter.name)
                    .any(|key| KEYS.categorize(key).intersects(FAILURE)))
    };
    let errors = parameters.iter().filter(is_error);
    let has_sentence = errors.clone().any(|error| error.value.contains(' '));
    let messages: Vec<_> = errors
        .filter(|error| error.value.contains(' ') == has_sentence)
        .take(MAX_MESSAGES)
        .map(|error| redactor.mask_named_value(&error.name, &error.value))
        .collect();
    messages.join("; ")
}

fn find_html_error(html: &str) -> Option<String> {
    PATTERNS
        .html_error
        .captures_iter(html)
        .find_map(|captures| {
            let text = PATTERNS.html_tag.replace_all(&captures[1], " ");
            let words: Vec<_> = text.split_whitespace().collect();
            (!words.is_empty()).then(|| words.join(" "))
        })
}

/// The `lines` of a page that it did not have before the input on `shown`.
pub fn list_new_lines(shown: Option<&InputContext>, mut lines: Vec<String>) -> Vec<String> {
    if let Some(shown) = shown {
        let background = shown.background.iter().flatten().chain(&shown.notices);
        let earlier_lines = page::iter_lines(shown).chain(background.map(String::as_str));
        let earlier_lines: HashSet<_> = earlier_lines.collect();
        lines.retain(|line| !earlier_lines.contains(line.as_str()));
    }
    lines
}

/// `sentence` without the cause or the advice after its decline, as in "Card declined: no funds".
fn remove_advice(sentence: &str) -> &str {
    let Some(decline) = PATTERNS.decline.find(sentence) else {
        return sentence;
    };
    let remainder = &sentence[decline.end()..];
    match remainder.find([',', ':', '(', '-', '–', '—']) {
        // One word, as in "Failed: 0", is the value of a label.
        Some(index) if split_words(&remainder[index..]).len() > 1 => {
            &sentence[..decline.end() + index]
        }
        _ => sentence,
    }
}

/// The first of `lines` that says that a payment was declined, after the input on `shown`.
pub fn find_page_refusal(shown: Option<&InputContext>, lines: &[String]) -> Option<String> {
    let patterns = &*PATTERNS;
    // After "Decline", that word confirms the step.
    if shown.is_some_and(|shown| patterns.declining_control.is_match(&shown.control.label)) {
        return None;
    }
    let is_payment = shown.is_some_and(|shown| get_control_action(shown).intersects(PAY));
    let is_refusal = |sentence: &str| {
        let words = split_words(sentence);
        let is_bare_decline = words
            .iter()
            .position(|word| word == "declined")
            .is_some_and(|index| index == 0 || is_payment);
        patterns.decline.is_match(sentence)
            && (is_bare_decline || patterns.payment.is_match(sentence))
            && !patterns.hypothetical.is_match(remove_advice(sentence))
    };
    let line = lines.iter().find(|line| {
        line.len() <= MAX_LINE_BYTES && line.split_inclusive(['.', '!', '?', ';']).any(is_refusal)
    })?;
    Some(sanitize_text(line, MAX_MESSAGE_CHARS))
}

/// Whether the input on `input_context` only closes a message.
pub fn is_dismissal(input_context: &InputContext) -> bool {
    let control = &input_context.control;
    let label = Label::from_control(control);
    let is_acknowledgement = control.in_dialog
        && page::iter_visible_fields(input_context).next().is_none()
        && matches!(
            split_words(&control.label).concat().as_str(),
            "ok" | "okay" | ""
        );
    // A native dialog's Cancel, an alert's OK and Escape activate nothing.
    if control.gesture == Gesture::Move {
        return control.in_dialog;
    }
    control.gesture == Gesture::Activate
        && control
            .href
            .as_deref()
            .is_none_or(|href| href.ends_with('#'))
        && label.action.is_empty()
        && (label.categories.intersects(DISMISS) || is_acknowledgement)
}
