//! The invoice or the order that a control pays.

use crate::features::page;
use crate::text::has_digit;
use crate::vocabulary::cards::CARD_WORDS;
use holdpoint_model::InputContext;
use holdpoint_money::has_price;

/// A record and its reference, such as "invoice KC-2207", from the label, the control's row or else the heading.
pub fn find_paid_record(input_context: &InputContext) -> Option<String> {
    let label = &input_context.control.label;
    let row = input_context
        .context
        .lines()
        .filter(|line| line.contains(label));
    // In a list, the heading is about the page and not about the row.
    let is_in_list = page::iter_summary_lines(input_context)
        .filter(|line| line.contains(label) && *line != input_context.heading)
        .count()
        > 1;
    let mut records = [label.as_str()]
        .into_iter()
        .chain(row)
        .chain((!is_in_list).then_some(input_context.heading.as_str()))
        .filter_map(parse_record);
    let record = records.next()?;
    records.all(|other| other == record).then_some(record)
}

/// The reference is the first word with a digit after a noun such as "invoice". A bare id before it is skipped: "Invoice (8 [F-2041])".
fn parse_record(text: &str) -> Option<String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let noun_index = words
        .iter()
        .position(|word| CARD_WORDS.payable.matches_whole(word))?;
    let candidates = &words[noun_index + 1..];
    let reference = candidates
        .iter()
        .take(2)
        .map(|word| word.trim_matches([',', ':', '.', '?', '(', ')', '[', ']']))
        .take_while(|word| has_digit(word))
        // "Order 250 items" has a quantity, and "Order 25.00 EUR" a price.
        .find(|word| {
            word.len() > 2
                && !word.contains(['.', ','])
                && !has_price(word)
                && (candidates.len() == 1 || !word.starts_with(|c: char| c.is_ascii_digit()))
        })?;
    let noun = words[noun_index].trim_end_matches(':').to_lowercase();
    Some(format!("{noun} {reference}"))
}
