//! Classifies names and labels with the word lists in `names.toml`.

use regex::Regex;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

const MAX_PHRASE_WORDS: usize = 10;
const MAX_NAME_CHARS: usize = 256;

/// Each variant is a list in `names.toml`, where a comment defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameClass {
    Secret,
    OneTimeCode,
    Token,
    Ambiguous,
    Public,
}

impl NameClass {
    pub fn masks_value(self, value: &str) -> bool {
        if value.is_empty()
            || value.starts_with(crate::MASK)
            || matches!(value, "true" | "false" | "null" | "undefined")
        {
            return false;
        }
        match self {
            Self::Secret | Self::OneTimeCode => true,
            Self::Token => {
                value.len() >= 3 && !value.contains(char::is_whitespace) && !is_proper_name(value)
            }
            Self::Ambiguous => {
                value.len() >= 16 && is_generated(value) && value.contains(char::is_lowercase)
            }
            Self::Public => false,
        }
    }
}

/// `USDC` or `Ethereum`.
fn is_proper_name(value: &str) -> bool {
    let is_capitalized =
        value.starts_with(char::is_uppercase) && value.chars().skip(1).all(char::is_lowercase);
    value.len() <= 12 && (is_capitalized || value.chars().all(char::is_uppercase))
}

/// `value` mixes letters and digits, and is neither a UUID nor a slug or path made of words and numbers.
pub(crate) fn is_generated(value: &str) -> bool {
    let is_mixed = |part: &str| {
        part.contains(|c: char| c.is_ascii_digit())
            && part.contains(|c: char| c.is_ascii_alphabetic())
    };
    let mut parts = value.split(|c: char| !c.is_ascii_alphanumeric());
    !is_uuid(value)
        && !value.contains(char::is_whitespace)
        && parts.any(|part| part.len() >= 6 && is_mixed(part))
}

pub(crate) fn is_uuid(value: &str) -> bool {
    value.len() == 36 && value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

static LISTS: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
    let lists: HashMap<String, String> =
        toml::from_str(include_str!("../names.toml")).expect("names.toml is valid TOML");
    lists
        .into_iter()
        .map(|(name, list)| {
            (
                name,
                list.split(',')
                    .map(|entry| entry.trim().to_owned())
                    .collect(),
            )
        })
        .collect()
});

/// Keyed by the entry's words without spaces, after a `=` if it must be the whole identifier.
static CLASSES: LazyLock<HashMap<String, NameClass>> = LazyLock::new(|| {
    list_entries()
        .map(|(entry, class)| {
            let prefix = if entry.starts_with('=') { "=" } else { "" };
            (format!("{prefix}{}", split_words(entry).concat()), class)
        })
        .collect()
});

/// Matches the last word of every entry, so that text with no such word costs one regex pass.
pub(crate) static KEYWORDS: LazyLock<Regex> = LazyLock::new(|| {
    let words: BTreeSet<_> = list_entries()
        .filter_map(|(entry, _)| entry.rsplit([' ', '=']).next())
        .collect();
    // In reverse order a word precedes its prefixes, so the longest alternative matches.
    let alternatives: Vec<_> = words.into_iter().rev().map(regex::escape).collect();
    Regex::new(&format!("(?i){}", alternatives.join("|")))
        .expect("escaped words form a valid pattern")
});

fn list_entries() -> impl Iterator<Item = (&'static str, NameClass)> {
    use NameClass::*;
    [
        ("secret", Secret),
        ("one_time_code", OneTimeCode),
        ("token", Token),
        ("ambiguous", Ambiguous),
        ("public", Public),
    ]
    .into_iter()
    .flat_map(|(list, class)| LISTS[list].iter().map(move |entry| (entry.as_str(), class)))
}

fn is_listed(list: &str, word: &str) -> bool {
    LISTS[list].iter().any(|entry| entry == word)
}

/// Lower-case words without trailing digits. `camelCase` is split, and each Chinese or Japanese character is a word.
fn split_words(text: &str) -> Vec<String> {
    let is_unspaced = |c: char| matches!(c, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let mut words = Vec::<String>::new();
    let mut previous = ' ';
    for current in text.chars().take(MAX_NAME_CHARS) {
        if current.is_alphanumeric() {
            let starts_word = !previous.is_alphanumeric()
                || current.is_uppercase() && previous.is_lowercase()
                || is_unspaced(current)
                || is_unspaced(previous);
            match words.last_mut() {
                Some(word) if !starts_word => word.extend(current.to_lowercase()),
                _ => words.push(current.to_lowercase().collect()),
            }
        }
        previous = current;
    }
    words.retain_mut(|word| {
        word.truncate(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        !word.is_empty()
    });
    words
}

fn classify_suffix(words: &[String]) -> Option<NameClass> {
    let last_word = words.last()?;
    let mut starts = words.len().saturating_sub(MAX_PHRASE_WORDS)..words.len();
    starts
        .find_map(|start| CLASSES.get(&words[start..].concat()).copied())
        .or_else(|| {
            let suffix = LISTS["suffixes"]
                .iter()
                .find(|suffix| last_word.ends_with(*suffix))?;
            CLASSES.get(suffix).copied()
        })
}

/// Classifies `name` by its last words: `user[password]` is a secret, and `password_length` is not.
pub(crate) fn classify_name(name: &str) -> NameClass {
    if !KEYWORDS.is_match(name) {
        return NameClass::Public;
    }
    let mut words = split_words(name);
    while words.pop_if(|word| is_listed("filler", word)).is_some() {}
    let classify_identifier = || {
        let identifier = name
            .rsplit(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'))
            .find(|part| !part.is_empty())?;
        CLASSES
            .get(&format!("={}", split_words(identifier).concat()))
            .copied()
    };
    classify_suffix(&words)
        .or_else(classify_identifier)
        .unwrap_or(NameClass::Public)
}

/// `label` names a secret anywhere, as "Enter the verification code that we sent" does.
pub(crate) fn mentions_secret(label: &str) -> bool {
    let is_secret = |class| matches!(class, NameClass::Secret | NameClass::OneTimeCode);
    if !KEYWORDS.is_match(label) {
        return false;
    }
    let words = split_words(label);
    is_secret(classify_name(label))
        || (1..=words.len())
            .filter_map(|end| classify_suffix(&words[..end]))
            .any(is_secret)
}

/// `name` ends like "Order no." or `tracking_number`.
pub(crate) fn is_reference_name(name: &str) -> bool {
    split_words(name)
        .iter()
        .rfind(|word| !is_listed("reference_filler", word))
        .is_some_and(|word| is_listed("reference", word))
}

pub(crate) fn is_card_code_name(name: &str) -> bool {
    let words = split_words(name);
    words.iter().any(|word| is_listed("card_code", word))
        && !words.iter().any(|word| is_listed("other_code", word))
}
