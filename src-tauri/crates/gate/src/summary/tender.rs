//! A payment for which more is handed over than is owed, as at a till.

use crate::features::page;
use crate::features::page_facts::{find_total, find_visible_amount_field};
use crate::vocabulary::cards::CARD_WORDS;
use holdpoint_model::InputContext;
use holdpoint_money::{Decimal, find_prices, get_exponent, is_same_amount, parse_amount};

/// What is owed if the entered `amount` is tendered: the lower total beside a field of that name, or the price that equals `amount` less the stated change.
pub fn find_owed_price(amount: &str, input_context: &InputContext) -> Option<String> {
    let field = find_visible_amount_field(input_context)
        .filter(|field| is_same_amount(&field.value, amount))?;
    let is_tendered = [&field.name, &field.label]
        .into_iter()
        .any(|name| CARD_WORDS.tendered.matches_part(name));
    if is_tendered
        && let Some(total) = find_total(input_context)
        && parse_price(&total)? < parse_price(amount)?
    {
        return Some(total);
    }
    let change = page::iter_lines(input_context).find_map(|line| {
        let price = find_prices(line).next()?;
        let (caption, _) = line.split_once(price)?;
        CARD_WORDS
            .change_due
            .matches_whole(caption)
            .then_some(price)
    })?;
    let change = parse_price(change).filter(|change| *change > Decimal::ZERO)?;
    let owed = parse_price(amount)?.checked_sub(change)?;
    page::iter_lines(input_context)
        .flat_map(find_prices)
        .find(|price| parse_price(price) == Some(owed))
        .map(str::to_owned)
}

fn parse_price(text: &str) -> Option<Decimal> {
    parse_amount(text, None, get_exponent(text))
}
