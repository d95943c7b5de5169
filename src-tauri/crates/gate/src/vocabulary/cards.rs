//! The word lists that decide only what a card states. `vocabulary/cards.toml` defines each.

use super::category::{NOUN, TermCategories};
use super::lexicon::Lexicon;
use serde::Deserialize;
use std::sync::LazyLock;

/// Marks a match. Each list has a lexicon of its own, so any category would do.
const MATCH: TermCategories = NOUN;

pub static CARD_WORDS: LazyLock<CardWords> = LazyLock::new(|| {
    toml::from_str(include_str!("../../vocabulary/cards.toml"))
        .expect("cards.toml has exactly the lists of `CardWords`")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardWords {
    pub fee: PhraseList,
    pub fee_choice: PhraseList,
    pub included: PhraseList,
    pub subtotal: PhraseList,
    pub change_due: PhraseList,
    pub threshold: PhraseList,
    pub amount_qualifier: PhraseList,
    pub inbound_payment: PhraseList,
    pub recorded_payment: PhraseList,
    pub booking_verb: PhraseList,
    pub transfer_verb: PhraseList,
    pub payment_choice: PhraseList,
    pub payment_noun: PhraseList,
    pub source_account: PhraseList,
    pub third_party: PhraseList,
    pub partial_total: PhraseList,
    pub inclusion: PhraseList,
    pub unit_count: PhraseList,
    pub non_monetary: PhraseList,
    pub announcement: PhraseList,
    pub soft_removal: PhraseList,
    pub ending: PhraseList,
    pub deletion_caption: PhraseList,
    pub mail: PhraseList,
    pub edit_note: PhraseList,
    pub tendered: PhraseList,
    pub payment_collection: PhraseList,
    pub order: PhraseList,
    pub bookkeeping: PhraseList,
    pub money_record: PhraseList,
    pub configuration: PhraseList,
    pub save: PhraseList,
    pub new_record: PhraseList,
    pub row_action: PhraseList,
    pub payable: PhraseList,
    pub invoice: PhraseList,
    pub addressee: PhraseList,
    pub record_name: PhraseList,
    pub primary_name: PhraseList,
    pub login_name: PhraseList,
    pub record_note: PhraseList,
    pub counterparty: PhraseList,
    pub debit: PhraseList,
    pub credit: PhraseList,
    pub assent: PhraseList,
    pub neutral_label: PhraseList,
    pub quantity: PhraseList,
    pub address_caption: PhraseList,
    pub address_part: PhraseList,
    pub any_row: PhraseList,
    pub file_key: PhraseList,
    pub sync: PhraseList,
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct PhraseList(Lexicon);

impl From<String> for PhraseList {
    fn from(list: String) -> Self {
        let mut lexicon = Lexicon::default();
        lexicon.add_phrases(&list, MATCH);
        Self(lexicon)
    }
}

impl PhraseList {
    pub fn matches_part(&self, text: &str) -> bool {
        self.0.categorize(text).intersects(MATCH)
    }

    /// Whether `text` is exactly one phrase of the list.
    pub fn matches_whole(&self, text: &str) -> bool {
        self.0.is_single_phrase(text, MATCH)
    }

    /// Whether `text` has no word outside the list's phrases.
    pub fn matches_every_word(&self, text: &str) -> bool {
        let phrases = self.0.parse_phrases(text);
        phrases.iter().all(|phrase| phrase.categories == MATCH)
    }

    pub fn matches_end(&self, text: &str) -> bool {
        let phrases = self.0.parse_phrases(text);
        phrases.last().is_some_and(|last| last.categories == MATCH)
    }
}
