//! A control that names several actions, as "Refund & cancel order" does, and the request of each.

use super::stages::role::{iter_operations, list_last_name_words, list_name_words};
use super::stages::words::WORDS;
use crate::decode::Request;
use crate::features::NameCategories;
use crate::text::has_digit;
use crate::vocabulary::{PROSE, category::*, is_plural, split_words};
use holdpoint_model::InputContext;

#[derive(PartialEq)]
pub struct NamedAction {
    verb: String,
    pub categories: TermCategories,
}

pub struct NamedActions {
    pub actions: Vec<NamedAction>,
    /// The other words of the text, in the singular.
    objects: Vec<String>,
}

pub fn to_singular(word: &str) -> &str {
    &word[..word.len() - usize::from(is_plural(word))]
}

impl NamedActions {
    /// From the control's label, or from the title of its dialog if that has the label's verb.
    pub fn from_context(shown: &InputContext) -> Option<Self> {
        let label = &shown.control.label;
        Self::parse(label).or_else(|| {
            let title = shown.context.lines().next()?;
            let label_verb = split_words(label).into_iter().next()?;
            let is_on_card = shown.summary.iter().any(|line| line == title);
            Self::parse(title).filter(|named| {
                let mut actions = named.actions.iter();
                shown.control.in_dialog
                    && is_on_card
                    && actions.any(|action| action.verb == label_verb)
            })
        })
    }

    /// `None` unless `text` is several phrases joined by "and", each of which starts with a verb.
    fn parse(text: &str) -> Option<Self> {
        let words = split_words(&text.replace('&', " and "));
        let mut actions = Vec::new();
        let mut objects = Vec::new();
        for phrase in words.split(|word| word == "and") {
            let (verb, rest) = phrase.split_first()?;
            let categories = NameCategories::categorize_last_part(verb) | PROSE.categorize(verb);
            if !categories.intersects(IRREVERSIBLE) || categories.intersects(GRANT) {
                return None;
            }
            actions.push(NamedAction {
                verb: verb.clone(),
                categories,
            });
            let nouns = rest
                .iter()
                .filter(|word| !has_digit(word) && !WORDS.determiner.contains(word));
            objects.extend(nouns.map(|word| to_singular(word).to_owned()));
        }
        (actions.len() > 1).then_some(Self { actions, objects })
    }

    /// The action that `request` is named for, if its name adds nothing to the text.
    pub fn find_action(&self, request: &Request) -> Option<&NamedAction> {
        let operations = iter_operations(request);
        let mut words: Vec<_> = operations.flat_map(|name| split_words(name)).collect();
        if words.is_empty() {
            words = list_last_name_words(request);
        }
        let is_object = |word: &String| self.objects.iter().any(|noun| noun == to_singular(word));
        let action = self.actions.iter().find(|action| {
            let is_verb = |word: &String| to_singular(word) == action.verb;
            words.iter().any(is_verb) && words.iter().all(|word| is_verb(word) || is_object(word))
        })?;
        // `/accounts/7/cancel` does not cancel an order.
        let has_object = !action.categories.intersects(DELETE)
            || self.objects.is_empty()
            || list_name_words(request).iter().any(is_object);
        let flags = NameCategories::from_first_call(request).flags;
        let is_plain_call = request.body.calls.len() == 1
            && request.method != "DELETE"
            && !flags.intersects(IRREVERSIBLE);
        (has_object && is_plain_call).then_some(action)
    }
}
