//! Reads the one payment of a request.

use super::amount::{is_amount_on_page, parse_currency, parse_plain_amount};
use super::linked::{find_named_record, read_linked_payment};
use super::payee::is_account;
use super::records::SiteRecord;
use super::roles::{Role, find_role, names_other_action};
use crate::decode::{Parameter, Request, get_leaf_key};
use crate::features::NameCategories;
use crate::text::sanitize_text;
use crate::vocabulary::category::*;
use holdpoint_model::{BodyFormat, InputContext, NamedValue, Payment, RequestType};
use holdpoint_money::{Decimal, convert_minor_units};
use std::collections::HashSet;

const MAX_PARAMETERS: usize = 200;
const MAX_QUOTED_KEY_CHARS: usize = 60;

/// The values are as the request has them, and so are not masked.
#[derive(Clone, Debug, PartialEq)]
pub struct StatedPayment {
    /// Positive, with as many decimals as `currency` has.
    pub amount: Decimal,
    pub currency: String,
    /// The name or, if the request has none, the account.
    pub payee: String,
    /// Set if the request has both a name and an account.
    pub account: Option<String>,
    pub reference: Option<String>,
}

impl StatedPayment {
    pub fn to_payment(&self) -> Payment {
        Payment {
            payee: self.payee.clone(),
            account: self.account.clone(),
            amount: self.amount.to_string(),
            currency: self.currency.clone(),
            reference: self.reference.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementError {
    Unreadable,
    AmbiguousEncoding,
    OtherAction,
    Missing(&'static str),
    Several(&'static str),
    InvalidCurrency,
    InvalidAmount,
    AmbiguousUnit,
    /// Holds a key, as does `Unexplained`.
    Recurring(String),
    Unexplained(String),
}

/// Completes the sentence "The request …". It quotes keys, and never a value.
impl std::fmt::Display for StatementError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&match self {
            Self::Unreadable => "is not a single POST or PUT that can be read in full".into(),
            Self::AmbiguousEncoding => "repeats a key, or can be decoded in several ways".into(),
            Self::OtherAction => "does something other than make one payment".into(),
            Self::Missing(noun) => format!("states no {noun}"),
            Self::Several(noun) => format!("states more than one {noun}"),
            Self::InvalidCurrency => "has a currency that is not an ISO 4217 code".into(),
            Self::InvalidAmount => "has an amount that is not a plain positive decimal".into(),
            Self::AmbiguousUnit => "has an amount that may count minor units".into(),
            Self::Recurring(key) => format!("may make the payment recur, by “{key}”"),
            Self::Unexplained(key) => {
                format!("has a value under “{key}” that may change the amount or the payee")
            }
        })
    }
}

/// `input_context` is the page of the input that caused `request`. It supplies no value.
/// `records` are those that the site has returned to that page, oldest first.
pub fn read_payment(
    request: &Request,
    input_context: &InputContext,
    records: &[SiteRecord],
) -> Result<StatedPayment, StatementError> {
    check_structure(request)?;
    let parameters: Vec<_> = list_value_parameters(request).collect();
    let direct = read_direct_payment(&parameters, input_context);
    let stated = match find_named_record(&parameters, records) {
        Some(record) => read_linked_payment(&parameters, record, input_context)
            .or_else(|error| direct.map_err(|_| error)),
        None => direct,
    }?;
    // Only a request that a card would show with an amount has had its encoding examined.
    if request.write.amount.is_none() {
        return Err(StatementError::Missing("amount"));
    }
    Ok(stated)
}

pub(super) fn quote_key(parameter: &Parameter) -> String {
    sanitize_text(&parameter.name, MAX_QUOTED_KEY_CHARS)
}

fn read_direct_payment(
    parameters: &[&Parameter],
    input_context: &InputContext,
) -> Result<StatedPayment, StatementError> {
    let mut amounts = Vec::new();
    let mut currencies = Vec::new();
    let mut payees = Vec::new();
    let mut bank_codes = Vec::new();
    let mut references = Vec::new();
    for &parameter in parameters {
        let value = parameter.value.as_str();

        match find_role(parameter) {
            Role::Amount { is_in_minor_units } => amounts.push((value, is_in_minor_units)),
            Role::Currency => currencies.push(value),
            Role::Payee if is_numbered(parameter) => return Err(StatementError::Several("payee")),
            Role::Payee => payees.push(value),
            Role::BankCode => bank_codes.push(value),
            Role::Reference { rank } => references.push((rank, value)),
            Role::Recurrence => return Err(StatementError::Recurring(quote_key(parameter))),
            Role::Unexplained => return Err(StatementError::Unexplained(quote_key(parameter))),
            Role::Irrelevant => {}
        }
    }
    let (amount_text, is_in_minor_units) = take_only(amounts, "amount")?;
    let amount_text = match amount_text.split_once(' ') {
        Some((number, code)) if parse_currency(code).is_some() => {
            currencies.push(code);
            number
        }
        _ => amount_text,
    };
    currencies.dedup_by(|left, right| left.eq_ignore_ascii_case(right));
    let (currency, exponent) = parse_currency(take_only(currencies, "currency")?)
        .ok_or(StatementError::InvalidCurrency)?;
    let amount = read_amount(amount_text, is_in_minor_units, exponent, input_context)?;
    let (payee, account) = read_payee(payees, bank_codes)?;
    Ok(StatedPayment {
        amount,
        currency,
        payee,
        account,
        reference: read_reference(references),
    })
}

fn check_structure(request: &Request) -> Result<(), StatementError> {
    let write = &request.write;
    let is_readable = matches!(request.method.as_str(), "POST" | "PUT")
        && request.overridden_method.is_none()
        && matches!(
            write.request_type,
            RequestType::Navigation | RequestType::Script
        )
        && !matches!(write.format, BodyFormat::Text | BodyFormat::Binary)
        && !write.incomplete
        && !request.body.is_frame
        && !request.body.is_opaque()
        && request.iter_parameters().count() <= MAX_PARAMETERS;
    let ([call], true) = (request.body.calls.as_slice(), is_readable) else {
        return Err(StatementError::Unreadable);
    };
    // Many servers ignore the case of a key.
    let mut keys = HashSet::new();
    let mut parameters = call.parameters.iter();
    if request.has_ambiguous_encoding
        || !parameters.all(|parameter| keys.insert(parameter.name.to_lowercase()))
    {
        return Err(StatementError::AmbiguousEncoding);
    }
    let mut names = request.segments.iter().chain(&call.operations);
    let is_other_action = call
        .split_by_operation(request.get_procedure_list())
        .is_some()
        || NameCategories::from_call(request, call)
            .all
            .intersects(DELETE | GRANT)
        || names.any(|name| names_other_action(name))
        || write.format == BodyFormat::Graphql && !has_single_field_with_variables(request);
    if is_other_action {
        return Err(StatementError::OtherAction);
    }
    Ok(())
}

fn is_graphql_document(request: &Request, parameter: &Parameter) -> bool {
    request.write.format == BodyFormat::Graphql && parameter.name == "query"
}

/// Whether the GraphQL document calls one field, and has no literal that its variables would not show.
fn has_single_field_with_variables(request: &Request) -> bool {
    let mut parameters = request.iter_parameters();
    let document = parameters.find(|parameter| is_graphql_document(request, parameter));
    document.is_some_and(|document| {
        let text = &document.value;
        // One list declares the variables, and the other passes them.
        text.matches('(').count() == 2
            && !text.contains(|c: char| c.is_ascii_digit() || "\"=".contains(c))
    })
}

fn list_value_parameters(request: &Request) -> impl Iterator<Item = &Parameter> {
    request
        .iter_parameters()
        .filter(|parameter| !is_graphql_document(request, parameter))
}

/// Whether the key counts from one payee to another, as `payee2` and `to[1]` do.
fn is_numbered(parameter: &Parameter) -> bool {
    let leaf_start = parameter
        .name
        .rfind(get_leaf_key(&parameter.name))
        .unwrap_or(0);
    parameter.name[leaf_start..].contains(|c| matches!(c, '1'..='9'))
}

fn take_optional<T>(mut values: Vec<T>, noun: &'static str) -> Result<Option<T>, StatementError> {
    if values.len() > 1 {
        return Err(StatementError::Several(noun));
    }
    Ok(values.pop())
}

pub(super) fn take_only<T>(values: Vec<T>, noun: &'static str) -> Result<T, StatementError> {
    take_optional(values, noun)?.ok_or(StatementError::Missing(noun))
}

pub(super) fn read_amount(
    text: &str,
    is_in_minor_units: bool,
    exponent: u32,
    input_context: &InputContext,
) -> Result<Decimal, StatementError> {
    let amount = parse_plain_amount(text, exponent)
        .filter(|amount| !amount.is_zero())
        .ok_or(StatementError::InvalidAmount)?;
    let from_minor_units = convert_minor_units(text, exponent);
    if is_in_minor_units {
        return from_minor_units.ok_or(StatementError::InvalidAmount);
    }
    // Read as major units, an integer is never less than what the server books.
    match from_minor_units {
        Some(smaller) if smaller != amount && is_amount_on_page(input_context, smaller) => {
            Err(StatementError::AmbiguousUnit)
        }
        _ => Ok(amount),
    }
}

/// Returns the payee, and its account if the request states both a name and an account.
fn read_payee(
    payees: Vec<&str>,
    bank_codes: Vec<&str>,
) -> Result<(String, Option<String>), StatementError> {
    let (accounts, names) = payees.into_iter().partition(|payee| is_account(payee));
    let name = take_optional::<&str>(names, "payee")?.map(str::to_owned);
    let bank_code = take_optional(bank_codes, "payee")?;
    let account = match (bank_code, take_optional::<&str>(accounts, "payee")?) {
        (Some(bank_code), Some(number)) => Some(format!("{bank_code} {number}")),
        (Some(_), None) => return Err(StatementError::Missing("account number")),
        (None, account) => account.map(str::to_owned),
    };
    match (name, account) {
        (Some(payee), account) | (account @ None, Some(payee)) => Ok((payee, account)),
        (None, None) => Err(StatementError::Missing("payee")),
    }
}

/// The reference among the request values or form fields of a card.
pub fn find_reference(values: &[NamedValue]) -> Option<String> {
    let references = values.iter().filter_map(|NamedValue { name, value }| {
        match find_role(&Parameter::new(name, value)) {
            Role::Reference { rank } => Some((rank, value.as_str())),
            _ => None,
        }
    });
    read_reference(references.collect())
}

/// `None` if the keys of the best rank disagree.
fn read_reference(references: Vec<(usize, &str)>) -> Option<String> {
    let &(best_rank, value) = references.iter().min()?;
    references
        .iter()
        .all(|&(rank, other)| rank != best_rank || other == value)
        .then(|| value.to_owned())
}
