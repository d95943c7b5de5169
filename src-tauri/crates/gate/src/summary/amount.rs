//! The amount on a card.

use super::fact::Fact;
use crate::decode::payment::{append_currency_code, find_amounts, find_currency_code};
use crate::decode::{Parameter, Request};
use crate::features::amount_notation::{AmountNotation, collect_amounts};
use crate::features::stated_amount::is_money_key;
use crate::features::{Label, page};
use crate::vocabulary::cards::CARD_WORDS;
use crate::vocabulary::category::{CHANGE, CONTINUE, TOTAL};
use holdpoint_model::{FactSource, InputContext, Money};
use holdpoint_money::{
    detect_decimal_separator, find_currency, find_numbers, find_prices, get_exponent, has_price,
    is_amount, is_same_amount, may_be_in_currency, parse_amount, parse_candidates, sum_amounts,
};

const MAX_COMPARED_PRICES: usize = 200;
const MAX_ROW_QUANTITY: u32 = 20;

/// The amount in `requests` outranks `page_amount`, but takes the page's formatting if they agree.
pub fn resolve_amount(
    page_amount: Option<String>,
    input_context: &InputContext,
    requests: &[&Request],
    moves_money: bool,
) -> Option<Fact> {
    let priced_requests: Vec<_> = requests
        .iter()
        .map(|request| {
            let mut amounts = select_amounts(input_context, request, moves_money);
            amounts.retain(|parameter| !is_row_quantity(parameter, input_context));
            (*request, amounts)
        })
        .filter(|(_, amounts)| !amounts.is_empty())
        .collect();
    let sent_amounts: Vec<_> = priced_requests
        .iter()
        .flat_map(|(request, amounts)| format_amounts(input_context, request, amounts))
        .collect();
    let sent_total = match sent_amounts.as_slice() {
        [amount] => Some(amount.clone()),
        amounts => sum_amounts(&amounts.iter().map(String::as_str).collect::<Vec<_>>()),
    };
    let ([(request, amounts)], Some(sent_total)) = (priced_requests.as_slice(), &sent_total) else {
        return sent_total
            .map(Fact::from_request)
            .or(page_amount.map(Fact::from_page));
    };
    let notation = AmountNotation::new(input_context, request);
    let currency_code = find_currency_code(request.iter_parameters());
    let matches_request = |price: &str| {
        notation.matches_sum(price, amounts)
            && currency_code.is_none_or(|code| may_be_in_currency(price, code))
    };
    if let Some(page_amount) = &page_amount
        && matches_request(page_amount)
    {
        let missing_code = currency_code.filter(|_| !has_price(page_amount));
        return Some(Fact::from_request(append_currency_code(
            page_amount,
            missing_code,
        )));
    }
    // If the page states a different amount, another price may supply the formatting only for exactly the same number.
    let equal_price = page::list_all_texts(input_context)
        .into_iter()
        .flat_map(find_prices)
        .take(MAX_COMPARED_PRICES)
        .find(|price| {
            matches_request(price) && (page_amount.is_none() || is_same_amount(price, sent_total))
        });
    Some(Fact {
        page_value: page_amount,
        ..Fact::from_request(equal_price.unwrap_or(sent_total).to_owned())
    })
}

/// Whether the control saves edits, of which none is `amount`. That is then just another field of the record.
pub fn is_unedited_value(amount: &str, input_context: &InputContext) -> bool {
    let edits = &input_context.edits;
    let categories = Label::from_control(&input_context.control).categories;
    let is_entered = |value: &str| is_amount(value) && is_same_amount(value, amount);
    categories.intersects(CHANGE)
        && !categories.intersects(CONTINUE)
        && !has_price(&input_context.control.label)
        && !edits.is_empty()
        && !edits.iter().any(|edit| is_entered(&edit.after))
}

/// Whether `amount` is in a field that is no total, in a form with a quantity above one.
pub fn is_unit_price(amount: &str, input_context: &InputContext) -> bool {
    page::has_multiple_units(input_context)
        && page::iter_visible_fields(input_context).any(|field| {
            is_amount(&field.value)
                && is_same_amount(&field.value, amount)
                && !page::categorize_field(field).intersects(TOTAL)
        })
}

/// Whether `amount` is a whole number in a form that counts something other than money.
pub fn is_count(amount: &str, input_context: &InputContext) -> bool {
    let field_labels = page::iter_visible_fields(input_context)
        .filter(|field| field.value == amount)
        .map(|field| &field.label);
    amount.parse::<i64>().is_ok()
        && field_labels
            .chain([&input_context.control.label, &input_context.heading])
            .any(|text| CARD_WORDS.non_monetary.matches_part(text))
}

/// The parameters whose sum is the amount of `request`.
///
/// The amounts of a stored record, such as the two sides of a journal entry, have no meaningful sum. One stands for the record
/// only if it is a total, or all are equal.
fn select_amounts<'a>(
    input_context: &InputContext,
    request: &'a Request,
    moves_money: bool,
) -> Vec<&'a Parameter> {
    if moves_money {
        let mut amounts = collect_amounts(request);
        amounts.retain(|parameter| is_money_key(&parameter.name));
        if !amounts.is_empty() {
            return amounts;
        }
    }
    let amounts: Vec<_> = find_amounts(request.iter_parameters())
        .filter(|parameter| is_money_key(&parameter.name))
        .collect();
    if amounts.is_empty() {
        return Vec::from_iter(find_record_value(input_context, request));
    }
    let (totals, parts): (Vec<_>, Vec<_>) = amounts
        .into_iter()
        .partition(|parameter| parameter.categories.intersects(TOTAL));
    let mut candidates = if totals.is_empty() { parts } else { totals };
    let are_equal = candidates
        .array_windows()
        .all(|[left, right]| is_same_amount(&left.value, &right.value));
    candidates.truncate(usize::from(are_equal));
    candidates
}

/// Whether `parameter` is a small whole number under an indexed key, as `amount[2]=1` is, on a page whose prices are all others.
fn is_row_quantity(parameter: &Parameter, input_context: &InputContext) -> bool {
    let is_indexed = parameter
        .name
        .trim_end_matches(']')
        .ends_with(|c: char| c.is_ascii_digit());
    let mut prices = page::iter_lines(input_context)
        .flat_map(find_prices)
        .take(MAX_COMPARED_PRICES)
        .peekable();
    is_indexed
        && parameter
            .value
            .parse()
            .is_ok_and(|count: u32| count <= MAX_ROW_QUANTITY)
        && prices.peek().is_some()
        && prices.all(|price| !is_same_amount(price, &parameter.value))
}

/// The `value` from a number input, if the last path segment of `request` names a record such as a transaction.
fn find_record_value<'a>(
    input_context: &InputContext,
    request: &'a Request,
) -> Option<&'a Parameter> {
    let name = request.segments.iter().rfind(|name| !name.is_empty())?;
    let field = page::iter_visible_fields(input_context)
        .find(|field| field.kind == "number" && field.name == "value")?;
    let mut parameters = request.iter_parameters();
    parameters
        .find(|parameter| parameter.name == field.name && is_amount(&parameter.value))
        .filter(|_| CARD_WORDS.money_record.matches_end(name))
}

/// Each of `amounts` with its currency code, in major units where its key says that it counts minor ones.
fn format_amounts(
    input_context: &InputContext,
    request: &Request,
    amounts: &[&Parameter],
) -> Vec<String> {
    let notation = AmountNotation::new(input_context, request);
    let currency_code = find_currency_code(request.iter_parameters());
    let format_amount = |parameter: &&Parameter| {
        let major_units = notation
            .convert_by_key(parameter, "")
            .map(|value| value.to_string());
        append_currency_code(
            major_units.as_deref().unwrap_or(&parameter.value),
            currency_code,
        )
    };
    amounts.iter().map(format_amount).collect()
}

/// The ISO 4217 code of `amount`: that of the requests if they agree with it, or else the one that its own symbol determines.
pub fn resolve_currency(amount: &str, requests: &[&Request]) -> Option<(String, FactSource)> {
    let mut sent_codes = requests
        .iter()
        .filter_map(|request| find_currency_code(request.iter_parameters()));
    let sent_code = sent_codes.next().filter(|code| {
        may_be_in_currency(amount, code) && sent_codes.all(|other| other.eq_ignore_ascii_case(code))
    });
    match sent_code {
        Some(code) => Some((find_currency(code)?.to_owned(), FactSource::Request)),
        None => Some((find_currency(amount)?.to_owned(), FactSource::Page)),
    }
}

/// Returns `None` if `amount` has several numbers, or one such as "1.250" whose separator nothing explains.
pub fn parse_money(
    amount: &str,
    currency: Option<&str>,
    input_context: &InputContext,
) -> Option<Money> {
    let exponent = get_exponent(currency.unwrap_or(amount));
    let page_prices = page::iter_lines(input_context).flat_map(find_prices);
    let separator = detect_decimal_separator(page_prices.take(MAX_COMPARED_PRICES));
    let is_ambiguous =
        parse_candidates(amount).len() > 1 && separator.is_none() && exponent.is_none();
    if find_numbers(amount).count() != 1 || is_ambiguous {
        return None;
    }
    Some(Money {
        amount: parse_amount(amount, separator, exponent)?.to_string(),
        currency: currency.map(str::to_owned),
    })
}
