//! Classifies one selector or text. The patterns are in `patterns.json`.

use crate::Risk;
use holdpoint_model::{Control, InputContext, Target};
use regex::Regex;
use std::{collections::HashMap, sync::LazyLock};

const MAX_SELECTOR_BYTES: usize = 120;
const MAX_SELECTOR_DEPTH: usize = 5;
const MAX_TEXT_LENGTH: usize = 80;

/// Runs the gate's control classifier on `target`. For a selector, the words of its last compound are the label.
pub fn is_irreversible_target(target: &Target) -> bool {
    static WORD_SEPARATOR: LazyLock<Regex> =
        LazyLock::new(|| compile_pattern(r"\[[\w-]+\W?=|^[a-z]+\b|[\W_]"));
    let (role, label) = match target {
        Target::Role { role, name } => (role.clone(), name.clone()),
        Target::Selector(selector) => {
            let last_compound = split_at_combinators(selector).pop().unwrap_or_default();
            let text = WORD_SEPARATOR.replace_all(last_compound, " ");
            let words: Vec<_> = text.split_whitespace().collect();
            ("button".into(), words.join(" "))
        }
    };
    let context = InputContext {
        control: Control {
            role,
            label,
            ..Control::default()
        },
        ..InputContext::default()
    };
    holdpoint_gate::classify_control(&context).is_some()
}

pub fn find_selector_risks(selector: &str) -> Vec<Risk> {
    let is_long = selector.len() > MAX_SELECTOR_BYTES
        || split_at_combinators(selector).len() > MAX_SELECTOR_DEPTH;
    let matches = |pattern_name| matches_pattern(pattern_name, selector);
    let candidates = [
        (matches("positional"), Risk::PositionalSelector),
        (is_long, Risk::LongSelector),
        (matches("generated"), Risk::GeneratedSelector),
        (matches("byText"), Risk::ChangeableText),
        (matches("personalised"), Risk::Personalised),
        (matches("challenge"), Risk::Challenge),
    ];
    candidates
        .into_iter()
        .filter_map(|(applies, risk)| applies.then_some(risk))
        .collect()
}

pub fn find_text_risk(text: &str) -> Option<Risk> {
    if matches_pattern("challenge", text) {
        Some(Risk::Challenge)
    } else if matches_pattern("personalised", text) {
        Some(Risk::Personalised)
    } else if matches_pattern("changeable", text) {
        Some(Risk::ChangeableText)
    } else if text.chars().count() > MAX_TEXT_LENGTH {
        Some(Risk::FreeText)
    } else {
        None
    }
}

pub fn matches_pattern(pattern_name: &str, text: &str) -> bool {
    static PATTERNS: LazyLock<HashMap<String, Regex>> = LazyLock::new(|| {
        let sources: HashMap<String, String> = serde_json::from_str(include_str!("patterns.json"))
            .expect("patterns.json maps names to strings");
        sources
            .into_iter()
            .map(|(name, source)| (name, compile_pattern(&source)))
            .collect()
    });
    PATTERNS[pattern_name].is_match(text)
}

fn split_at_combinators(selector: &str) -> Vec<&str> {
    static COMPOUND_SELECTOR: LazyLock<Regex> =
        LazyLock::new(|| compile_pattern(r"(\[[^\]]*\]|\([^)]*\)|[^\s>+~,])+"));
    COMPOUND_SELECTOR
        .find_iter(selector)
        .map(|compound| compound.as_str())
        .collect()
}

fn compile_pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}
