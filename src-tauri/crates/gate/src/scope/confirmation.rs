//! The confirmation that an approved click opened, which shares its approval.

use super::stated_values::is_payee_stated;
use super::transaction::find_stated_row_count;
use crate::features::{Label, page, page_facts};
use crate::text::{has_digit, has_question_mark};
use crate::vocabulary::{PROSE, category::*, normalize_text, split_words};
use holdpoint_model::{InputContext, Origin};
use holdpoint_money::{
    find_numbers, find_prices, has_price, is_currency_code, is_same_amount, may_be_in_currency,
};

/// Whether `next` accepts the confirmation that `approved` opened, and names nothing that the card did not show.
pub fn is_confirmation_of(approved: &InputContext, next: &InputContext) -> bool {
    let label = Label::from_control(&next.control);
    let is_acceptance = (label.categories.intersects(CONFIRM | CONTINUE)
        || label.action.intersects(IRREVERSIBLE))
        && !label.categories.intersects(DISMISS);
    let is_prompt = next.control.in_dialog
        || has_question_mark(&next.context)
        || page::categorize_nearby_text(next).intersects(WARNING)
        || label.categories.intersects(CONFIRM);
    let is_same_control = approved.control.label == next.control.label
        && approved.control.in_dialog == next.control.in_dialog
        && approved.context == next.context;
    let approved_action = Label::from_control(&approved.control).action;
    let prompted_action = label.action | PROSE.categorize(&next.context).intersection(IRREVERSIBLE);
    Origin::from_url(&approved.url) == Origin::from_url(&next.url)
        && is_acceptance
        && is_prompt
        && !is_same_control
        && covers_action(approved_action, label.action)
        && covers_action(approved_action, prompted_action)
        && states_only_known_facts(approved, next)
}

/// Whether `action` is compatible with `approved_action`. "Pay" and "send" are interchangeable.
pub(super) fn covers_action(approved_action: TermCategories, action: TermCategories) -> bool {
    let equivalents = if action.intersects(PAY | SEND) {
        action | PAY | SEND
    } else {
        action
    };
    approved_action.is_empty()
        || !action.intersects(IRREVERSIBLE.difference(COMMIT))
        || equivalents.intersects(approved_action)
}

fn states_only_known_facts(approved: &InputContext, next: &InputContext) -> bool {
    let mut prompt = next.clone();
    // A dialog is over the page that was approved, so only its own text counts.
    if prompt.control.in_dialog {
        prompt.summary.clear();
    }
    has_same_amount(approved, &prompt)
        && has_same_payee(approved, &prompt)
        && has_only_known_names(approved, &prompt)
}

fn has_same_amount(approved: &InputContext, prompt: &InputContext) -> bool {
    match (
        page_facts::find_amount(approved),
        page_facts::find_amount(prompt),
    ) {
        (Some(approved_amount), Some(amount)) => is_same_price(&approved_amount, &amount),
        (None, Some(amount)) => {
            find_prices(&approved.context).all(|price| is_same_amount(price, &amount))
                && find_numbers(&approved.context).any(|number| is_same_amount(number, &amount))
        }
        // A prompt that lists several prices must list the approved one, and no number that the card lacked.
        (approved_amount, None) => {
            let prices: Vec<_> = find_prices(&prompt.context).collect();
            let is_on_card = |price: &&str| {
                page::list_all_texts(approved)
                    .into_iter()
                    .flat_map(find_numbers)
                    .any(|number| is_same_amount(number, price))
            };
            let lists_approved_amount = approved_amount
                .is_none_or(|amount| prices.iter().any(|price| is_same_amount(price, &amount)));
            prices.is_empty() || lists_approved_amount && prices.iter().all(is_on_card)
        }
    }
}

/// Whether both prices have the same number, and no conflicting symbol or currency code.
pub(super) fn is_same_price(approved_price: &str, price: &str) -> bool {
    let approved_symbols = extract_symbols(approved_price);
    let symbols = extract_symbols(price);
    let currency_code = price.split(' ').find(|part| is_currency_code(part));
    is_same_amount(approved_price, price)
        && (approved_symbols.is_empty() || symbols.is_empty() || approved_symbols == symbols)
        && currency_code.is_none_or(|code| may_be_in_currency(approved_price, code))
}

/// The currency symbols and signs in `price`.
fn extract_symbols(price: &str) -> String {
    price
        .chars()
        .filter(|c| !c.is_ascii_alphanumeric() && !" .,\u{a0}".contains(*c))
        .collect()
}

pub(super) fn has_same_payee(approved: &InputContext, prompt: &InputContext) -> bool {
    let Some(payee) = page_facts::find_payee(prompt) else {
        return true;
    };
    let Some(approved_payee) = page_facts::find_payee(approved) else {
        return is_payee_stated(approved, &payee);
    };
    let payee = normalize_text(&payee);
    let approved_payee = normalize_text(&approved_payee);
    approved_payee.contains(&payee) || payee.contains(&approved_payee)
}

/// Whether every name, reference number and row count in `prompt` was on the card.
fn has_only_known_names(approved: &InputContext, prompt: &InputContext) -> bool {
    // Where many rows have the same button, the prompt must be about the approved row.
    let is_row_action = approved
        .summary
        .iter()
        .filter(|line| line.contains(&approved.control.label))
        .count()
        > 1;
    let card_text = if is_row_action {
        approved.context.clone()
    } else {
        page::list_all_texts(approved).join("\n")
    };
    let approved_text = normalize_text(&card_text);
    let approved_words = split_words(&card_text);
    let fields = approved.fields.iter();
    let ticked_count = fields.filter(|field| field.kind == "checkbox").count();
    // Invoice 100 is not invoice 1008, so a number must match whole. A count may be that of the ticked rows.
    let is_known_number = |number: &str| {
        number == "1"
            || approved_words.iter().any(|word| word == number)
            || find_numbers(&card_text).any(|stated| is_same_amount(stated, number))
            || number.parse().is_ok_and(|count: usize| {
                // One of them may be the box that selects all.
                ticked_count > 1 && (ticked_count - 1..=ticked_count).contains(&count)
            })
    };
    let is_known_word = |word: &str, is_question: bool| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()) {
            // A warning has short numbers of its own, as in "for 30 days".
            !is_question && word.len() <= 2 || is_known_number(word)
        } else {
            !is_name_or_reference(word) || approved_text.contains(&normalize_text(word))
        }
    };
    // A long warning has capitalized words of its own, so with no row and no amount only the question is checked.
    let checks_all_sentences = is_row_action || page_facts::find_amount(approved).is_some();
    let has_known_words = split_sentences(&prompt.context).all(|sentence| {
        let is_question = sentence.ends_with('?');
        let mut words = sentence.split_whitespace().skip(1);
        !(checks_all_sentences || is_question) || words.all(|word| is_known_word(word, is_question))
    });
    has_known_words
        && find_stated_row_count(prompt)
            .is_none_or(|count| count <= 1 || is_known_number(&count.to_string()))
}

/// The dot in a file name or an amount ends no sentence.
fn split_sentences(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split_inclusive(['?', '!', ':', '\n']);
    parts.flat_map(|part| part.split(". "))
}

/// `word` has no punctuation around it.
fn is_name_or_reference(word: &str) -> bool {
    let is_proper_noun = word.starts_with(char::is_uppercase) && PROSE.categorize(word).is_empty();
    // A file, a host, an address or a code. Amounts are compared elsewhere, and "e.g" names nothing.
    let has_letter = word.contains(char::is_alphabetic);
    let is_identifier =
        has_letter && word.len() > 3 && word.contains(['.', '@', '_']) && !has_price(word);
    let is_reference = word.len() > 2 && has_digit(word) && !word.contains([',', '.']);
    is_proper_noun || is_identifier || is_reference
}
