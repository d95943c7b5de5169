//! Compares a request with the card that was approved before its click.

use super::named_actions::NamedActions;
use super::stages::recurrence::find_added_subscription;
use super::stated_values::{
    is_amount_stated, is_currency_stated, is_payee_stated, is_volatile_field, matches_field_value,
};
use crate::decode::payment::{find_currency_code, find_main_amount, find_payees};
use crate::decode::{Parameter, Request, split_key_path};
use crate::features::amount_notation::{AmountNotation, collect_amounts};
use crate::features::control::get_control_action;
use crate::features::payment_stage::{is_payment, is_preparation};
use crate::features::stated_amount::{find_stated_amount, is_page_amount_omitted};
use crate::features::{NameCategories, page, page_facts};
use crate::summary::fields::get_field_name;
use crate::text::escape_invisible;
use crate::values::is_id;
use crate::vocabulary::category::*;
use holdpoint_model::{BodyFormat, Field, InputContext};
use holdpoint_redaction::is_secret_field;

const MAX_LISTED_AMOUNTS: usize = 5;

/// A sentence that says how `request` differs from the card, if it does. It quotes masked values only.
pub fn find_mismatch(shown: &InputContext, request: &Request) -> Option<String> {
    find_value_mismatch(shown, request)
        .or_else(|| check_readability(shown, request))
        .or_else(|| find_added_subscription(shown, request).map(str::to_owned))
}

/// [`find_mismatch`] for the part of `request` that can be decoded.
pub fn find_value_mismatch(shown: &InputContext, request: &Request) -> Option<String> {
    find_action_mismatch(shown, request)
        .or_else(|| find_field_mismatch(shown, request))
        .or_else(|| find_amount_mismatch(shown, request))
        .or_else(|| find_payee_mismatch(shown, request))
}

/// A body that cannot be read may hold any amount or payee, so an approval that stated one does not cover it.
fn check_readability(shown: &InputContext, request: &Request) -> Option<String> {
    // A file attached to a form that states its amount hides nothing that the card stated.
    let only_lacks_files = request.write.format == BodyFormat::Multipart
        && request.write.amount.is_some()
        && !request.body.is_truncated();
    // Preparing a payment moves no money, whatever the body holds.
    let only_prepares_payment = || is_preparation(request) && is_payment(request);
    let is_unreadable = request.write.incomplete && !only_lacks_files
        || request.body.is_opaque() && !only_prepares_payment();
    (is_unreadable && (page_facts::find_amount(shown).is_some() || page_facts::find_payee(shown).is_some()))
        .then(|| "The request's body cannot be read, so it cannot be checked against the amount or payee on the card.".to_owned())
}

/// The masked copy of `parameter`, which must be borrowed from `request`.
fn get_masked_value<'a>(request: &'a Request, parameter: &Parameter) -> &'a str {
    let index = request
        .iter_parameters()
        .position(|other| std::ptr::eq(other, parameter));
    index
        .and_then(|index| request.write.values.get(index))
        .map_or("something else", |masked| &masked.value)
}

fn find_action_mismatch(shown: &InputContext, request: &Request) -> Option<String> {
    let approved_action = get_control_action(shown);
    let names: TermCategories = request
        .body
        .calls
        .iter()
        .map(|call| NameCategories::from_call(request, call).last)
        .collect();
    if approved_action == PAY
        && (request.method == "DELETE" || names.intersection(IRREVERSIBLE) == DELETE)
        && NamedActions::from_context(shown)
            .is_none_or(|named| named.find_action(request).is_none())
    {
        return Some("The request deletes something, but the card showed a payment.".to_owned());
    }
    let amount = find_main_amount(request.iter_parameters())?;
    let moves_money =
        approved_action.intersects(PAY) || find_payees(request.iter_parameters()).next().is_some();
    let is_unstated = if is_page_amount_omitted(shown) {
        // The card left the page's price out, so matching that price is not enough.
        (moves_money || names.intersects(PAY | PAYMENT_RESOURCE)) && !names.intersects(DELETE)
    } else {
        moves_money && page_facts::find_amount(shown).is_none() && !is_amount_stated(shown, request)
    };
    is_unstated.then(|| {
        format!(
            "The request moves {}, but the card showed no amount.",
            get_masked_value(request, amount)
        )
    })
}

fn find_field_mismatch(shown: &InputContext, request: &Request) -> Option<String> {
    let notation = AmountNotation::new(shown, request);
    for parameter in request
        .iter_parameters()
        .filter(|parameter| !parameter.value.is_empty())
    {
        let fields: Vec<_> = shown
            .fields
            .iter()
            .filter(|field| is_source_field(field, parameter))
            .collect();
        if let Some(first) = fields.first()
            && is_binding_field(first, parameter)
            && !fields.iter().any(|field| {
                matches_field_value(field, parameter, request.write.request_type, &notation)
            })
        {
            return Some(format!(
                "The request gives “{}” as {}, which the card did not show.",
                escape_invisible(get_field_name(first)),
                get_masked_value(request, parameter)
            ));
        }
    }
    None
}

fn is_payment_field(field: &Field) -> bool {
    page::categorize_field(field).intersects(AMOUNT | PAYEE | CURRENCY)
}

/// Whether `parameter` has the name of `field`. A payment field's name may be nested, as in `transfer.amount`.
fn is_source_field(field: &Field, parameter: &Parameter) -> bool {
    let is_nested = parameter
        .name
        .strip_suffix(&field.name)
        .is_some_and(|parent| parent.ends_with('.'));
    !field.name.is_empty()
        && (field.name == parameter.name
            || is_nested && is_payment_field(field) && split_key_path(&parameter.name).count() <= 3)
}

/// Whether `parameter` must match `field`. Scripts fill empty and hidden fields on submit, and encode checkboxes and files in their own ways.
fn is_binding_field(field: &Field, parameter: &Parameter) -> bool {
    !field.value.is_empty()
        && !is_secret_field(field)
        && !is_volatile_field(field)
        && !matches!(field.kind.as_str(), "checkbox" | "file" | "submit")
        && (is_payment_field(field)
            || !parameter.categories.intersects(OPERATION)
                && (!field.hidden || is_id(&field.value)))
}

fn find_amount_mismatch(shown: &InputContext, request: &Request) -> Option<String> {
    // The stated amount has the currency of its field's label too.
    let stated_amount =
        find_stated_amount(shown, true).or_else(|| page_facts::find_amount(shown))?;
    let displayed_amount = escape_invisible(&stated_amount);
    let amounts = collect_amounts(request);
    if !amounts.is_empty() && !is_amount_stated(shown, request) {
        let mut sent_amounts: Vec<_> = amounts
            .iter()
            .take(MAX_LISTED_AMOUNTS)
            .map(|parameter| get_masked_value(request, parameter))
            .collect();
        if amounts.len() > MAX_LISTED_AMOUNTS {
            sent_amounts.push("more");
        }
        return Some(format!(
            "The request is for {}, but the card showed {displayed_amount}.",
            sent_amounts.join(" + ")
        ));
    }
    let currency_code = find_currency_code(request.iter_parameters())?;
    (!is_currency_stated(shown, &stated_amount, currency_code)).then(|| {
        format!(
            "The request is in {}, but the card showed {displayed_amount}.",
            currency_code.to_uppercase()
        )
    })
}

fn find_payee_mismatch(shown: &InputContext, request: &Request) -> Option<String> {
    if page_facts::find_payee(shown).is_none()
        && find_main_amount(request.iter_parameters()).is_none()
    {
        return None;
    }
    let payee = find_payees(request.iter_parameters())
        .find(|parameter| !is_payee_stated(shown, &parameter.value))?;
    Some(format!(
        "The request goes to {}, which the card did not show.",
        get_masked_value(request, payee)
    ))
}
