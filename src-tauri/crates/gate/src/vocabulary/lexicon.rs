//! Matches the phrases of word lists in a text.

use super::category::*;
use super::words::{normalize_text, split_words};
use std::collections::HashMap;

/// Shorter foreign words collide with English ones.
const MIN_TRANSLATION_BYTES: usize = 5;
const MAX_COMPOUND_BYTES: usize = 32;

/// A known phrase, or one unknown word with no categories.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    pub categories: TermCategories,
}

pub fn merge_categories(phrases: &[Phrase]) -> TermCategories {
    phrases.iter().map(|phrase| phrase.categories).collect()
}

/// Both maps are keyed without spaces, so that `addtocart` matches `add to cart`.
#[derive(Default)]
pub struct Lexicon {
    /// Phrases that match anywhere in a text.
    phrases: HashMap<String, TermCategories>,
    /// Phrases that match only a whole text. A list marks them with `=`.
    exact_phrases: HashMap<String, TermCategories>,
    max_phrase_words: usize,
    splits_compounds: bool,
}

impl Lexicon {
    /// Makes the lexicon split words that programmers join, such as `deleteproduct`.
    pub(super) fn with_compound_splitting(self) -> Self {
        Self {
            splits_compounds: true,
            ..self
        }
    }

    /// Adds each entry of the comma-separated `list`.
    pub(super) fn add_phrases(&mut self, list: &str, categories: TermCategories) {
        for entry in split_entries(list) {
            self.add_phrase(entry, categories);
        }
    }

    /// Adds the entries of a foreign `list` that are long enough and not yet known.
    pub(super) fn add_translations(&mut self, list: &str, categories: TermCategories) {
        for entry in split_entries(list) {
            let key = normalize_text(entry);
            if key.len() >= MIN_TRANSLATION_BYTES && !self.phrases.contains_key(&key) {
                self.add_phrase(entry, categories);
            }
        }
    }

    fn add_phrase(&mut self, entry: &str, categories: TermCategories) {
        let words = split_words(entry);
        self.max_phrase_words = self.max_phrase_words.max(words.len());
        let phrases = if entry.starts_with('=') {
            &mut self.exact_phrases
        } else {
            &mut self.phrases
        };
        *phrases.entry(words.concat()).or_default() |= categories;
    }

    /// Splits `text` into phrases. The longest match wins, so "order history" hides "order".
    pub fn parse_phrases(&self, text: &str) -> Vec<Phrase> {
        let words = split_words(text);
        let whole_key = words.concat();
        if let Some(exact) = self.exact_phrases.get(&whole_key) {
            // "Close" alone dismisses, while "Close ticket" changes something.
            let categories = *exact | self.get_categories(&whole_key).difference(CHANGE);
            return vec![Phrase {
                text: words.join(" "),
                categories,
            }];
        }
        let mut phrases = Vec::new();
        let mut remaining = &words[..];
        while let Some(first) = remaining.first() {
            if let Some((word_count, categories)) = self.find_longest_match(remaining) {
                phrases.push(Phrase {
                    text: remaining[..word_count].join(" "),
                    categories,
                });
                remaining = &remaining[word_count..];
            } else {
                phrases.extend(self.split_compound(first));
                remaining = &remaining[1..];
            }
        }
        phrases
    }

    /// The categories of all the phrases in `text`.
    pub fn categorize(&self, text: &str) -> TermCategories {
        merge_categories(&self.parse_phrases(text))
    }

    /// Whether the whole of `text` is one phrase in any of the `expected` categories.
    pub fn is_single_phrase(&self, text: &str, expected: TermCategories) -> bool {
        matches!(self.parse_phrases(text).as_slice(), [phrase] if phrase.categories.intersects(expected))
    }

    fn get_categories(&self, key: &str) -> TermCategories {
        self.phrases.get(key).copied().unwrap_or_default()
    }

    /// The word count and categories of the longest phrase with which `words` starts.
    fn find_longest_match(&self, words: &[String]) -> Option<(usize, TermCategories)> {
        let mut key = String::new();
        let mut longest = None;
        for (index, word) in words.iter().take(self.max_phrase_words).enumerate() {
            key.push_str(word);
            if let Some(categories) = self.phrases.get(&key) {
                longest = Some((index + 1, *categories));
            }
        }
        longest
    }

    /// Splits `deleteproduct` after its verb. "deleted" and "sender" stay whole.
    fn split_compound(&self, word: &str) -> Vec<Phrase> {
        let create_phrase = |text: &str| Phrase {
            text: text.to_owned(),
            categories: self.get_categories(text),
        };
        if self.splits_compounds && word.is_ascii() && word.len() <= MAX_COMPOUND_BYTES {
            for index in (3..word.len().saturating_sub(2)).rev() {
                let head = create_phrase(&word[..index]);
                let tail = create_phrase(&word[index..]);
                let has_long_verb = head.text.len() > 5
                    && head.categories.intersects(IRREVERSIBLE | CHANGE | VALIDATE)
                    && tail.text.len() > 3;
                let are_both_known = !head.categories.is_empty() && !tail.categories.is_empty();
                if has_long_verb || head.text == "get" || are_both_known {
                    return vec![head, tail];
                }
            }
        }
        vec![create_phrase(word)]
    }
}

fn split_entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',')
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_lexicon() -> Lexicon {
        let mut lexicon = Lexicon::default();
        lexicon.add_phrases("order, =book", PAY);
        lexicon.add_phrases("order history", VIEW);
        lexicon.add_phrases("delete", DELETE);
        lexicon
    }

    #[test]
    fn the_longest_phrase_wins() {
        assert_eq!(create_lexicon().categorize("Order history"), VIEW);
    }

    #[test]
    fn an_exact_phrase_matches_only_a_whole_text() {
        assert_eq!(create_lexicon().categorize("Book"), PAY);
        assert_eq!(create_lexicon().categorize("Address book"), NONE);
    }

    #[test]
    fn a_compound_is_split_and_an_inflected_verb_is_not() {
        let lexicon = create_lexicon().with_compound_splitting();
        assert_eq!(lexicon.categorize("deleteproduct"), DELETE);
        assert_eq!(lexicon.categorize("deleted"), NONE);
    }
}
