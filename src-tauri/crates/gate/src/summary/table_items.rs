//! The items of an order from the rows under a table's header, which may lack a currency or follow the total.

use crate::text::has_digit;
use crate::vocabulary::{PROSE, cards::CARD_WORDS, category::*};
use holdpoint_model::OrderItem;
use holdpoint_money::{Decimal, find_prices, get_exponent, is_amount, parse_amount};

const MAX_ROWS: usize = 50;
/// The quantity, the unit price and the row's total, in any order of the first two.
const FIGURE_COUNT: usize = 3;

struct Row<'a> {
    name: &'a str,
    quantity: u32,
    price: &'a str,
    value: Decimal,
}

/// Returns `None` unless each row's quantity and unit price give its total, and those add up to `total` or to a subtotal.
pub fn parse_table_items(lines: &[String], total: &str) -> Option<Vec<OrderItem>> {
    let header_index = lines
        .iter()
        .position(|line| !has_digit(line) && CARD_WORDS.quantity.matches_part(line))?;
    let rows: Vec<_> = lines[header_index + 1..]
        .iter()
        .skip_while(|line| PROSE.categorize(line).intersects(TOTAL))
        .map_while(|line| parse_row(line))
        .take(MAX_ROWS)
        .collect();
    let sum = rows
        .iter()
        .try_fold(Decimal::ZERO, |sum, row| sum.checked_add(row.value))?;
    let subtotals = lines
        .iter()
        .filter(|line| CARD_WORDS.subtotal.matches_part(line))
        .flat_map(|line| find_prices(line));
    let mut stated_sums = subtotals.chain([total]);
    // A shop may list the chosen delivery as a row.
    let is_fee = |name: &str| {
        CARD_WORDS.fee.matches_part(name)
            || lines.array_windows().any(|[caption, choice]| {
                choice == name && CARD_WORDS.fee_choice.matches_whole(caption)
            })
    };
    stated_sums
        .any(|price| parse_price(price) == Some(sum))
        .then(|| {
            rows.iter()
                .filter(|row| !row.value.is_zero() && !is_fee(row.name))
                .map(|row| OrderItem {
                    name: row.name.to_owned(),
                    quantity: Some(row.quantity),
                    price: Some(row.price.to_owned()),
                })
                .collect()
        })
}

fn parse_price(text: &str) -> Option<Decimal> {
    parse_amount(text, None, get_exponent(text))
}

fn parse_row(line: &str) -> Option<Row<'_>> {
    let mut name = line.trim_end();
    let mut figures = [""; FIGURE_COUNT];
    for figure in &mut figures {
        let price = find_prices(name)
            .last()
            .filter(|price| name.ends_with(price));
        *figure = price.or(name.rsplit(' ').next().filter(|word| is_amount(word)))?;
        name = name.strip_suffix(*figure)?.trim_end();
    }
    let [price, second, first] = figures;
    let value = parse_price(price)?;
    let quantity =
        [(first, second), (second, first)]
            .into_iter()
            .find_map(|(quantity, unit_price)| {
                let quantity: u32 = quantity.parse().ok()?;
                (parse_price(unit_price)?.checked_mul(quantity.into())? == value)
                    .then_some(quantity)
            })?;
    name.contains(char::is_alphabetic).then_some(Row {
        name,
        quantity,
        price,
        value,
    })
}
