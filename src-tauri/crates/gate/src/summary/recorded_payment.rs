//! Tells a payment by the user from the record of one, and from a transfer between the user's own accounts.

use crate::decode::{Request, payment::has_payment_instrument};
use crate::features::{Label, page};
use crate::text::has_digit;
use crate::vocabulary::{NAMES, PROSE, cards::CARD_WORDS, category::*, split_words};
use holdpoint_model::{Field, InputContext};
use holdpoint_money::has_price;

/// Whether a submit that is named as a payment may only enter it in the application's books.
pub fn is_recorded_payment(input_context: &InputContext, requests: &[&Request]) -> bool {
    let mut calls = requests.iter().flat_map(|request| &request.body.calls);
    if calls.any(has_payment_instrument) {
        return false;
    }
    let label_text = &input_context.control.label;
    let label = Label::from_control(&input_context.control);
    let is_bookkeeping = requests
        .iter()
        .flat_map(|request| &request.segments)
        .chain([&input_context.url, &input_context.heading])
        .any(|name| CARD_WORDS.bookkeeping.matches_part(name));
    let only_stores = label.action.is_empty()
        && label.categories.intersects(CHANGE | FINAL_STATUS)
        && !label.categories.intersects(CONTINUE);
    let names_record = CARD_WORDS.recorded_payment.matches_part(label_text)
        || label.action.is_empty()
            && CARD_WORDS
                .recorded_payment
                .matches_part(&input_context.heading);
    // Staff enter the orders and payments of others.
    let is_entered_by_staff =
        label.action.is_empty() && NAMES.categorize(&input_context.url).intersects(ADMIN);
    names_record
        || is_entered_by_staff
        || reviews_existing_record(input_context)
        || is_bookkeeping && (only_stores || CARD_WORDS.booking_verb.matches_part(label_text))
        || is_between_listed_accounts(input_context)
}

/// Whether "Confirm order" or "Approve payment" is on an administrative page or on that of a numbered record, where staff set a status.
fn reviews_existing_record(input_context: &InputContext) -> bool {
    let heading = &input_context.heading;
    let is_record_page = has_digit(heading)
        && PROSE.categorize(heading).intersects(RECORD)
        && !PROSE.categorize(heading).intersects(STEP | PAY | LAST_STEP)
        && !has_price(heading);
    let label_words = split_words(&input_context.control.label);
    matches!(label_words.as_slice(), [verb, _] if PROSE.is_single_phrase(verb, CONFIRM | COMMIT) && verb != "submit")
        && (is_record_page || NAMES.categorize(&input_context.url).intersects(ADMIN))
}

/// Whether the source and the destination are both chosen from lists, and the destination is not called a payee.
fn is_between_listed_accounts(input_context: &InputContext) -> bool {
    let iter_lists =
        || page::iter_visible_fields(input_context).filter(|field| field.kind == "select");
    let is_source = |field: &Field| {
        [&field.name, &field.label]
            .into_iter()
            .any(|name| CARD_WORDS.source_account.matches_part(name))
    };
    let is_destination = |field: &Field| {
        page::categorize_field(field).intersects(PAYEE)
            && [&field.name, &field.label]
                .into_iter()
                .all(|name| !CARD_WORDS.third_party.matches_part(name))
    };
    iter_lists().any(is_source) && iter_lists().any(is_destination)
}
