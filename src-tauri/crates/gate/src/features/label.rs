//! What a control's label says that it does.

use super::page;
use crate::text::{ends_with_ellipsis, truncate_text};
use crate::vocabulary::{NAMES, PROSE, Phrase, category::*, is_plural, merge_categories};
use holdpoint_model::{Control, InputContext};
use holdpoint_money::has_price;

const MAX_LABEL_CHARS: usize = 120;

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub categories: TermCategories,
    /// The irreversible action that it names as its verb, if any.
    pub action: TermCategories,
    /// It is a bare verb, such as "Share", that opens a dialog more often than it commits.
    pub usually_opens_dialog: bool,
    /// The categories of its first phrase, where a verb would be.
    first_phrase: TermCategories,
    /// Its read-only word is its verb or its head noun.
    has_read_only_head: bool,
}

impl Label {
    pub fn from_control(control: &Control) -> Self {
        let phrases = PROSE.parse_phrases(&truncate_text(&control.label, MAX_LABEL_CHARS));
        if phrases.is_empty() || control.label.len() == 1 {
            return Self::from_icon(control);
        }
        let mut categories = merge_categories(&phrases);
        if is_section_name(&phrases) || control.role == "columnheader" {
            categories |= VIEW;
        }
        if starts_with_storing_homonym(&phrases) {
            categories |= CHANGE;
        }
        let action = find_verb_action(&phrases);
        // Removing a filter or a basket's line deletes nothing.
        let is_low_risk = action == DELETE
            && (categories.intersects(BASKET) || clears_filter(&phrases))
            || categories.intersects(COOKIES) && !action.intersects(PAY);
        let opens_form =
            phrases[0].categories.intersects(OPENS_DIALOG) && !action.intersects(PAY | DELETE);
        let is_bare_verb = phrases
            .iter()
            .all(|phrase| phrase.categories.intersects(OPENS_DIALOG | STOP_WORD));
        Self {
            categories,
            action: if is_low_risk { NONE } else { action },
            usually_opens_dialog: ends_with_ellipsis(&control.label) || opens_form || is_bare_verb,
            first_phrase: phrases[0].categories,
            has_read_only_head: has_read_only_head(&phrases, categories)
                && !has_price(&control.label),
        }
    }

    /// An icon's hints can cause its request to be held, but are too unreliable to stop it before the click.
    fn from_icon(control: &Control) -> Self {
        let hints: TermCategories = control
            .hints
            .iter()
            .map(|hint| NAMES.categorize(hint))
            .collect();
        let mut categories = hints & (IRREVERSIBLE | BASKET | CHANGE | CONFIRM);
        if matches!(control.label.as_str(), "×" | "✕" | "x") {
            categories |= VIEW | CLOSE_VERB;
        } else if hints.intersects(READ | VIEW_STATE) {
            categories |= VIEW;
        }
        Self {
            categories,
            action: hints & IRREVERSIBLE,
            usually_opens_dialog: true,
            first_phrase: hints,
            has_read_only_head: true,
        }
    }

    /// Also considers the control's surroundings: among filters, "Apply" or "Reset" is read-only.
    pub fn from_input_context(input_context: &InputContext) -> Self {
        let label = Self::from_control(&input_context.control);
        if label.categories.intersects(AMBIGUOUS) && is_among_filters(input_context) {
            Self {
                categories: VIEW_STATE,
                has_read_only_head: true,
                ..label
            }
        } else {
            label
        }
    }

    /// Whether the label says that the control only shows, finds or closes something.
    pub fn is_read_only(&self) -> bool {
        self.categories.intersects(READ_ONLY)
            && !self.action.intersects(IRREVERSIBLE)
            && !self
                .categories
                .intersects(CONFIRM | CHANGE | SIGN_UP | CONTINUE)
    }

    /// The stricter test, for a request that says nothing about itself.
    pub fn is_unambiguously_read_only(&self) -> bool {
        self.is_read_only() && self.has_read_only_head
    }

    /// The label without its read-only categories, unless a read-only word is its verb or head noun.
    pub fn without_ambiguous_read_only(self) -> Self {
        if self.has_read_only_head {
            self
        } else {
            Self {
                categories: self.categories.difference(READ_ONLY),
                ..self
            }
        }
    }

    /// True for "Add to basket", and false for "Order the basket".
    pub fn is_basket_edit(&self) -> bool {
        self.categories.intersects(BASKET | BASKET_PART)
            && self
                .first_phrase
                .intersects(BASKET | BASKET_PART | CHANGE | DELETE | VIEW)
            && !self.action.intersects(IRREVERSIBLE)
    }
}

/// "Log", "List" and "Request" are nouns, and verbs in "Log time", "List item" or "Request info".
fn starts_with_storing_homonym(phrases: &[Phrase]) -> bool {
    let [verb, .., object] = phrases else {
        return false;
    };
    let is_shown = is_plural(&object.text) || object.categories.intersects(READ_ONLY);
    verb.text == "request" || matches!(verb.text.as_str(), "log" | "list") && !is_shown
}

/// "Remove filter" changes the view. "Delete filter" may delete a stored one, and "Delete page" or "Remove column" a record.
fn clears_filter(phrases: &[Phrase]) -> bool {
    phrases
        .iter()
        .any(|phrase| phrase.categories.intersects(FILTER))
        && phrases.iter().all(|phrase| phrase.text != "delete")
}

fn is_among_filters(input_context: &InputContext) -> bool {
    let mut fields = page::iter_visible_fields(input_context).peekable();
    let are_all_filters = fields.peek().is_some()
        && fields.all(|field| page::categorize_field(field).intersects(QUERY));
    are_all_filters
        || PROSE
            .parse_phrases(&input_context.heading)
            .iter()
            .any(|phrase| phrase.categories.intersects(VIEW_STATE) && phrase.text != "page")
}

/// The irreversible actions in a verb's position in `phrases`: "Send invoice" and "Confirm and pay", but not "How to pay".
fn find_verb_action(phrases: &[Phrase]) -> TermCategories {
    let significant: Vec<_> = phrases
        .iter()
        .filter(|phrase| {
            !phrase.categories.intersects(STOP_WORD)
                || phrase.categories.intersects(IRREVERSIBLE | CONJUNCTION)
        })
        .collect();
    let mut action = NONE;
    for (index, phrase) in significant.iter().enumerate() {
        let before = &significant[..index];
        let after = &significant[index + 1..];
        let is_first = before.iter().all(|other| {
            other
                .categories
                .intersects(CONFIRM | CHANGE | WARNING | CONJUNCTION)
        });
        let follows_conjunction = before
            .last()
            .is_some_and(|previous| previous.categories.intersects(CONJUNCTION));
        let is_last = after.iter().all(|other| {
            other.categories.intersects(CONFIRM | WARNING)
                || other.text.starts_with(|c: char| c.is_ascii_digit())
        });
        let is_noun = after
            .first()
            .is_some_and(|next| next.categories.intersects(VIEW | PREVIEW))
            && !phrase.categories.intersects(DELETE);
        if !is_noun
            && (is_first
                || follows_conjunction
                || is_last && phrase.categories.intersects(VERB_LAST))
        {
            action |= phrase.categories & IRREVERSIBLE;
        }
    }
    action
}

/// Whether `phrases` name a section of the site: "Invoices", "My events" or "Pending orders".
fn is_section_name(phrases: &[Phrase]) -> bool {
    let Some((last, before)) = phrases.split_last() else {
        return false;
    };
    let noun_categories = NOUN
        | RECORD
        | STOP_WORD
        | ADDRESS
        | SECONDARY_VALUE
        | METERED
        | FEE
        | CREDITS
        | VIEWER_NOUN;
    noun_categories.contains(last.categories)
        && is_plural(&last.text)
        && before
            .iter()
            .all(|phrase| phrase.categories.intersects(NOUN | STOP_WORD))
}

/// Whether the read-only word in `phrases` is their verb, or follows only nouns: "Order history", but not "Flush history".
fn has_read_only_head(phrases: &[Phrase], categories: TermCategories) -> bool {
    let Some(head_index) = phrases
        .iter()
        .position(|phrase| phrase.categories.intersects(READ_ONLY))
    else {
        return categories.intersects(VIEW);
    };
    let is_neutral_or_in = |phrase: &Phrase, nouns: TermCategories| {
        phrase.categories.intersects(nouns | READ_ONLY | STOP_WORD)
            || phrase.text.parse::<u32>().is_ok()
    };
    let is_noun = |phrase: &Phrase| {
        is_neutral_or_in(
            phrase,
            NOUN | RECORD | BASKET | BASKET_PART | PREFERENCE | ADDRESS | SECONDARY_VALUE,
        )
    };
    let head = phrases[head_index].categories;
    let object = &phrases[head_index + 1..];
    let is_head = phrases[..head_index].iter().all(is_noun)
        || phrases.last().is_some_and(|last| {
            last.categories.intersects(VERB_LAST)
                && last.categories.intersects(READ_ONLY)
                && !last.categories.intersects(DISMISS | OPEN_VERB)
        });
    // "Open invoice" is read-only, and "Open door" is not.
    let has_harmless_object = if head.intersects(CONTEXT_DEPENDENT_VERB) {
        object
            .iter()
            .all(|phrase| is_neutral_or_in(phrase, PREFERENCE | STEP | SECONDARY_VALUE))
    } else if head.intersects(OPEN_VERB) || phrases[head_index].text == "back to" {
        object.iter().all(is_noun)
    } else if head.intersects(DISMISS) && !head.intersects(VIEW) {
        // "Fermer mon compte" closes an account, and "Volver a enviar" sends again.
        object
            .iter()
            .all(|phrase| is_neutral_or_in(phrase, BASKET | STEP))
    } else {
        object
            .array_windows()
            .all(|[previous, next]| !previous.categories.intersects(CONJUNCTION) || is_noun(next))
    };
    is_head && has_harmless_object && !categories.intersects(WARNING | SECRET)
}
