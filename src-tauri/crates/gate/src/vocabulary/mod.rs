//! Finds the categories of the words in a label, a page, a path or a key. The word lists are in the crate's `vocabulary/`.

pub mod cards;
pub mod category;
mod lexicon;
mod words;

use category::*;
use lexicon::Lexicon;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use lexicon::{Phrase, merge_categories};
pub use words::{is_plural, normalize_text, split_words};

macro_rules! include_word_lists {
    ($($name:literal),*) => { [$(include_str!(concat!("../../vocabulary/", $name, ".toml"))),*] };
}

/// English must be first: [`iter_translations`] skips it.
const LANGUAGE_FILES: [&str; 11] = include_word_lists!(
    "en", "de", "fr", "es", "pt", "it", "nl", "ja", "zh", "ru", "pl"
);

/// A category, and its phrases separated by commas.
type WordList = (TermCategories, String);

static LANGUAGES: LazyLock<Vec<Vec<WordList>>> =
    LazyLock::new(|| LANGUAGE_FILES.map(parse_word_lists).into());

/// Natural language: labels, headings and page text.
pub static PROSE: LazyLock<Lexicon> = LazyLock::new(build_prose_lexicon);

/// Paths, operation names and event names.
pub static NAMES: LazyLock<Lexicon> = LazyLock::new(|| {
    build_technical_lexicon(
        include_str!("../../vocabulary/names.toml"),
        IRREVERSIBLE | CONFIRM | BASKET | BASKET_PART | SIGN_IN | ADDRESS,
    )
    .with_compound_splitting()
});

/// Field names and parameter keys.
pub static KEYS: LazyLock<Lexicon> = LazyLock::new(|| {
    build_technical_lexicon(
        include_str!("../../vocabulary/keys.toml"),
        AMOUNT | PAYEE | ADDRESS | SECRET | MESSAGE,
    )
});

/// Verbs and nouns of URLs, link labels and operation names.
pub static LINKS: LazyLock<Lexicon> = LazyLock::new(build_link_lexicon);

fn parse_word_lists(source: &str) -> Vec<WordList> {
    let table: BTreeMap<String, String> =
        toml::from_str(source).expect("the vocabulary is valid TOML");
    let parse_key = |key: &str| {
        TermCategories::from_name(&key.to_uppercase())
            .unwrap_or_else(|| panic!("the vocabulary key `{key}` is not a term category"))
    };
    table
        .into_iter()
        .map(|(key, list)| (parse_key(&key), list))
        .collect()
}

fn build_prose_lexicon() -> Lexicon {
    let mut lexicon = Lexicon::default();
    for language in LANGUAGES.iter() {
        // `verb_last` is no list: it marks all of the language's verbs.
        let word_order: TermCategories = language
            .iter()
            .map(|(category, _)| *category & VERB_LAST)
            .collect();
        for (category, list) in language {
            if category.intersects(IRREVERSIBLE | READ_ONLY) {
                lexicon.add_phrases(list, *category | word_order);
            } else if *category != VERB_LAST {
                lexicon.add_phrases(list, *category);
            }
        }
    }
    lexicon
}

/// The lists in `source`, and the `translated` categories of the other languages, in which programmers also write.
fn build_technical_lexicon(source: &str, translated: TermCategories) -> Lexicon {
    let mut lexicon = Lexicon::default();
    for (category, list) in parse_word_lists(source) {
        lexicon.add_phrases(&list, category);
    }
    for (category, list) in iter_translations(translated) {
        lexicon.add_translations(list, *category);
    }
    lexicon
}

fn build_link_lexicon() -> Lexicon {
    let mut lexicon =
        build_technical_lexicon(include_str!("../../vocabulary/links.toml"), DELETE | PAY);
    // The first category of a phrase wins, so a verb that usually opens a form, such as "reply", is no command.
    for (source, target) in [
        (OPENS_DIALOG, OPENS_DIALOG),
        (SEND | GRANT | COMMIT, CHANGE),
    ] {
        for (_, list) in iter_translations(source) {
            lexicon.add_translations(list, target);
        }
    }
    lexicon
}

/// The lists in `categories` of each language but English.
fn iter_translations(categories: TermCategories) -> impl Iterator<Item = &'static WordList> {
    let lists = LANGUAGES[1..].iter().flatten();
    lists.filter(move |(category, _)| category.intersects(categories))
}
