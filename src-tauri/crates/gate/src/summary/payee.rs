//! The payee on a card.

use super::fact::Fact;
use crate::decode::Request;
use crate::features::{Label, page};
use crate::text::has_digit;
use crate::values::is_id;
use crate::vocabulary::{cards::CARD_WORDS, category::*, normalize_text};
use holdpoint_model::InputContext;

/// A shorter id, such as a row number, tells the operator nothing.
const MIN_DISPLAYED_ID_BYTES: usize = 9;

/// A name in `requests` outranks `page_payee`, which outranks an id.
pub fn resolve_payee(page_payee: Option<String>, requests: &[&Request]) -> Option<Fact> {
    let mut sent_payees: Vec<_> = requests
        .iter()
        .filter_map(|request| request.write.payee.as_deref())
        .collect();
    sent_payees.dedup();
    let (sent_ids, sent_names): (Vec<_>, Vec<_>) =
        sent_payees.into_iter().partition(|payee| is_id(payee));
    if sent_names.is_empty() {
        let are_displayed =
            !sent_ids.is_empty() && sent_ids.iter().all(|id| id.len() >= MIN_DISPLAYED_ID_BYTES);
        return page_payee
            .map(Fact::from_page)
            .or_else(|| are_displayed.then(|| Fact::from_request(sent_ids.join(", "))));
    }
    let mut fact = Fact::from_request(sent_names.join(", "));
    if let Some(page_payee) = page_payee {
        let normalized = normalize_text(&page_payee);
        if matches!(sent_names.as_slice(), [name] if normalized.contains(&normalize_text(name))) {
            fact.value = page_payee;
        } else if !sent_names
            .iter()
            .any(|name| normalize_text(name).contains(&normalized))
        {
            fact.page_value = Some(page_payee);
        }
    }
    Some(fact)
}

/// Whether `name` follows a bare "To" on the page of one invoice. It is then the party that pays.
pub fn is_invoice_addressee(name: &str, input_context: &InputContext) -> bool {
    let is_invoice = [&input_context.heading, &input_context.title]
        .into_iter()
        .any(|text| CARD_WORDS.invoice.matches_part(text) && has_digit(text));
    let is_caption = |text: &str| CARD_WORDS.addressee.matches_whole(text);
    let lines: Vec<_> = page::iter_lines(input_context).collect();
    is_invoice
        && lines
            .iter()
            .enumerate()
            .any(|(index, line)| match line.split_once(name) {
                Some(("", _)) => index > 0 && is_caption(lines[index - 1]),
                Some((before, _)) => is_caption(before),
                None => false,
            })
}

/// Whether the control stores a record that does not have `name`, which is then from a list beside its form.
pub fn is_outside_stored_record(name: &str, input_context: &InputContext) -> bool {
    let label = Label::from_control(&input_context.control).categories;
    let stores_record = label.intersects(CHANGE) && !label.intersects(CONTINUE)
        || page::is_record_form(input_context);
    stores_record
        && !input_context.context.contains(name)
        && !page::iter_visible_fields(input_context)
            .any(|field| page::get_display_value(field) == name)
}
