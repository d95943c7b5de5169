//! The word lists of `words.toml`, where comments define them.

use serde::Deserialize;
use std::sync::LazyLock;

pub static WORDS: LazyLock<TransactionWords> = LazyLock::new(|| {
    toml::from_str(include_str!("words.toml")).expect("the transaction vocabulary is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TransactionWords {
    pub authentication: WordList,
    pub configuration: WordList,
    pub authorization: WordList,
    pub capture: WordList,
    pub confirmation: WordList,
    pub order: WordList,
    pub charge: WordList,
    pub intent: WordList,
    pub log: WordList,
    pub recurring: WordList,
    pub separate_payment: WordList,
    pub refund: WordList,
    pub plan: WordList,
    pub mailing: WordList,
    pub recurring_text: WordList,
    pub party: WordList,
    pub record: WordList,
    pub handle: WordList,
    pub identifier_suffix: WordList,
    pub long_lived: WordList,
    pub protocol_message: WordList,
    pub protocol_field: WordList,
    pub status_key: WordList,
    pub awaiting_action: WordList,
    pub settled: WordList,
    pub wizard: WordList,
    pub wizard_open: WordList,
    pub wizard_close: WordList,
    pub selected: WordList,
    pub determiner: WordList,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct WordList(String);

impl WordList {
    pub fn find(&self, word: &str) -> Option<&str> {
        self.0.split_whitespace().find(|entry| *entry == word)
    }

    pub fn contains(&self, word: &str) -> bool {
        self.find(word).is_some()
    }

    pub fn find_any(&self, words: &[String]) -> Option<&str> {
        words.iter().find_map(|word| self.find(word))
    }

    pub fn contains_any(&self, words: &[String]) -> bool {
        self.find_any(words).is_some()
    }
}
