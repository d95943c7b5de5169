//! Assembles the facts of a card and masks them.

use super::action::{Action, Effect, detect_action};
use super::address::find_delivery_address;
use super::amount::{
    is_count, is_unedited_value, is_unit_price, parse_money, resolve_amount, resolve_currency,
};
use super::certainty::Certainty;
use super::description::describe_action;
use super::fact::Fact;
use super::fields::{format_edit, format_field_value, get_field_name, mask_for_display};
use super::items::find_items;
use super::lines::select_summary_lines;
use super::payee::{is_invoice_addressee, is_outside_stored_record, resolve_payee};
use super::stored_record::{find_counterparty, find_record_amount};
use super::tender::find_owed_price;
use super::warnings::{get_host, list_warnings};
use crate::decode::Request;
use crate::features::control::get_control_action;
use crate::features::page_facts;
use crate::features::stated_amount::find_stated_amount;
use crate::text::escape_invisible;
use crate::vocabulary::{
    PROSE,
    cards::CARD_WORDS,
    category::{PAY, SAVE, SEARCH},
    split_words,
};
use holdpoint_model::{
    ActionKind, ApprovalDetails, Disagreement, FactName, FactSources, Field, InputContext,
    NamedValue, OrderItem, Origin, WarningKind,
};
use holdpoint_redaction::Redactor;

const MAX_LISTED_FIELDS: usize = 100;

/// `input_context` is absent if no input caused the `requests`. `requests` is empty before the click.
pub fn build_approval_details(
    input_context: Option<&InputContext>,
    page_url: &str,
    requests: &[&Request],
    redactor: &Redactor,
) -> ApprovalDetails {
    let empty_context = InputContext::default();
    let input_context = input_context.unwrap_or(&empty_context);
    let action = detect_action(input_context, requests);
    // This discloses the amount and the payee, so it precedes all masking.
    let (amount, payee) = resolve_amount_and_payee(action, input_context, requests, redactor);
    // A tendered amount is not what is paid, and the lower price does not bound the request, so neither is the card's amount.
    let tender_description = amount
        .as_ref()
        .filter(|fact| action.has_kind(ActionKind::Pay) && fact.page_value.is_none())
        .and_then(|fact| {
            let price = find_owed_price(&fact.value, input_context)?;
            Some(format!("Pay {price} with {} tendered", fact.value))
        });
    let amount = amount.filter(|_| tender_description.is_none());
    let mask = |text: &str| mask_for_display(text, redactor);
    let mut details = ApprovalDetails {
        origin: find_origin(page_url, requests),
        url: escape_invisible(&redactor.mask_text(page_url)),
        amount: amount.as_ref().map(|fact| mask(&fact.value)),
        payee: payee.as_ref().map(|fact| mask(&fact.value)),
        action_kind: action.get_certain_kind(),
        ..describe_page(input_context, redactor)
    };
    let (currency, currency_source) = details
        .amount
        .as_deref()
        .and_then(|amount| resolve_currency(amount, requests))
        .unzip();
    if let Some(amount) = &details.amount {
        details.money = parse_money(amount, currency.as_deref(), input_context);
    }
    if let Some(amount) = details.amount.as_ref().filter(|_| action.is_purchase) {
        details.delivery_address = find_delivery_address(input_context).as_deref().map(mask);
        let mask_item = |item: OrderItem| OrderItem {
            name: mask(&item.name),
            ..item
        };
        let items = find_items(input_context, amount);
        details.items = items.into_iter().map(mask_item).collect();
    }
    details.sources = Some(FactSources {
        action: Some(action.source),
        amount: amount.as_ref().map(|fact| fact.source),
        currency: currency_source,
        payee: payee.as_ref().map(|fact| fact.source),
    });

    let description = match tender_description {
        Some(description) => mask(&description),
        None => describe_action(action, &details, input_context, requests, redactor),
    };
    let verb = split_words(&description).into_iter().next();
    if verb.is_some_and(|verb| CARD_WORDS.ending.matches_whole(&verb)) {
        details
            .action_kind
            .take_if(|kind| *kind == ActionKind::Delete);
    }
    let action_fact = Fact {
        page_value: details
            .control
            .as_ref()
            .filter(|_| action.is_label_contradicted)
            .map(|label| format!("“{label}”")),
        ..Fact::from_request(description.clone())
    };
    for (name, fact) in [
        (FactName::Action, Some(action_fact)),
        (FactName::Amount, amount),
        (FactName::Payee, payee),
    ] {
        if let Some(Fact {
            value,
            page_value: Some(page_value),
            ..
        }) = fact
        {
            add_disagreement(&mut details, name, mask(&page_value), mask(&value));
        }
    }
    if action.effect == Effect::PossiblePayment {
        let text = describe_possible_payment(input_context);
        details.add_warning(WarningKind::PossiblePayment, mask(&text));
    } else if action.has_kind(ActionKind::Pay) && action.certainty != Certainty::Certain {
        let text = "This may pay at once, or only lead to a later step.";
        details.add_warning(WarningKind::PossiblePayment, text.to_owned());
    }
    for (kind, text) in list_warnings(&details.origin, input_context, requests) {
        details.add_warning(kind, mask(&text));
    }
    details.headline = build_headline(&description, action, &details, requests);
    details.action = Some(description + action.certainty.get_suffix());
    details
}

fn resolve_amount_and_payee(
    action: Action,
    input_context: &InputContext,
    requests: &[&Request],
    redactor: &Redactor,
) -> (Option<Fact>, Option<Fact>) {
    // The values of a record that is deleted, or may only be opened, are not what the submit moves.
    if action.has_kind(ActionKind::Delete) || action.effect == Effect::PossiblePayment {
        return (None, None);
    }
    let page_amount = find_stated_amount(input_context, action.moves_money());
    let page_payee = page_facts::find_payee(input_context)
        .filter(|payee| !(action.moves_money() && is_invoice_addressee(payee, input_context)))
        .filter(|payee| {
            action.get_kind().is_some() || !is_outside_stored_record(payee, input_context)
        });
    // A card must state these even if the operator typed them.
    for fact in page_amount.iter().chain(&page_payee) {
        redactor.disclose_operator_input(fact);
    }
    let amount = resolve_amount(page_amount, input_context, requests, action.moves_money())
        .or_else(|| find_record_amount(input_context, requests))
        .filter(|amount| {
            action.moves_money()
                || !is_unedited_value(&amount.value, input_context)
                    && !is_unit_price(&amount.value, input_context)
                    && !is_count(&amount.value, input_context)
        });
    // Without an amount or a verb, "to" or "destination" may be a directory, a status or an assignee.
    let has_recipient = amount.is_some()
        || action.moves_money()
        || action.get_kind().is_some()
        || get_control_action(input_context).intersects(PAY);
    let payee = resolve_payee(page_payee, requests)
        .filter(|payee| has_recipient || payee.value.contains('@'))
        .or_else(|| {
            let is_priced_record = amount.is_some() && action.effect == Effect::Unknown;
            is_priced_record.then(|| find_counterparty(input_context, requests))?
        });
    (amount, payee)
}

fn describe_possible_payment(input_context: &InputContext) -> String {
    let warning = "The request states no amount. It may only open a payment form, or pay at once.";
    match find_stated_amount(input_context, true) {
        Some(amount) => format!("{warning} The page shows {amount}."),
        None => warning.to_owned(),
    }
}

/// The origin of `page_url` or, if that has none, of the first request.
fn find_origin(page_url: &str, requests: &[&Request]) -> Origin {
    let origin = Origin::from_url(page_url);
    match requests.first() {
        Some(request) if origin.0 == "null" => request.write.endpoint.origin.clone(),
        _ => origin,
    }
}

/// The facts that only quote the page.
fn describe_page(input_context: &InputContext, redactor: &Redactor) -> ApprovalDetails {
    let mask = |text: &str| mask_for_display(text, redactor);
    let (hidden_fields, visible_fields): (Vec<_>, Vec<_>) = input_context
        .fields
        .iter()
        .filter(|field| !field.value.is_empty())
        .partition(|field| field.hidden);
    ApprovalDetails {
        control: Some(mask(&input_context.control.label)).filter(|label| !label.is_empty()),
        summary: select_summary_lines(input_context)
            .into_iter()
            .map(mask)
            .collect(),
        fields: format_fields(&visible_fields, redactor),
        hidden_fields: format_fields(&hidden_fields, redactor),
        changes: input_context
            .edits
            .iter()
            .filter(|edit| !only_selects_rows(&edit.field, input_context))
            .take(MAX_LISTED_FIELDS)
            .map(|edit| format_edit(edit, redactor))
            .collect(),
        ..ApprovalDetails::default()
    }
}

/// Ticking a row or searching a list changes no record. Beside "Save", a ticked row may be a granted right.
fn only_selects_rows(field: &Field, input_context: &InputContext) -> bool {
    let is_search_box = field.kind == "search" || PROSE.is_single_phrase(&field.label, SEARCH);
    field.kind == "checkbox"
        && !input_context.selected_rows.is_empty()
        && !PROSE
            .categorize(&input_context.control.label)
            .intersects(SAVE)
        || is_search_box && input_context.control.form.is_none()
}

fn format_fields(fields: &[&Field], redactor: &Redactor) -> Vec<NamedValue> {
    let format_field = |field: &&Field| NamedValue {
        name: mask_for_display(get_field_name(field), redactor),
        value: format_field_value(field, redactor),
    };
    fields
        .iter()
        .take(MAX_LISTED_FIELDS)
        .map(format_field)
        .collect()
}

fn add_disagreement(details: &mut ApprovalDetails, fact: FactName, page: String, request: String) {
    details.add_warning(
        WarningKind::Disagreement,
        format!("The page shows {page}, but the request says {request}."),
    );
    details.disagreements.push(Disagreement {
        fact,
        page,
        request,
    });
}

/// `description`, then the amount, the payee and the host of `details`.
fn build_headline(
    description: &str,
    action: Action,
    details: &ApprovalDetails,
    requests: &[&Request],
) -> String {
    let mut headline = description.to_owned();
    if let Some(amount) = &details.amount
        && !description.contains(amount)
    {
        let separator = if action.moves_money() && !description.contains(' ') {
            ""
        } else {
            ":"
        };
        headline += &format!("{separator} {amount}");
    }
    if let Some(payee) = &details.payee
        && !description.contains(payee)
    {
        // The other party of a booked payment may be the one that paid.
        let is_recipient = action.get_kind().is_some()
            || action.moves_money() && !CARD_WORDS.recorded_payment.matches_part(description);
        let preposition = if is_recipient { "to" } else { "for" };
        headline += &format!(" {preposition} {payee}");
    }
    headline += &format!(" on {}", get_host(&details.origin));
    headline += action.certainty.get_suffix();
    if requests.len() > 1 {
        headline += &format!(" ({} requests)", requests.len());
    } else if action.get_kind().is_none()
        && requests.iter().any(|request| request.method == "DELETE")
    {
        headline += " (a DELETE request)";
    }
    headline
}
