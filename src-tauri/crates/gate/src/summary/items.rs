//! The items of an order. They are listed only if their prices add up to a sum that the page states.

use super::table_items::parse_table_items;
use crate::features::page::{self, is_quantity_field};
use crate::features::page_facts::is_price_note;
use crate::features::table::{find_column_total, find_priced_row_name};
use crate::vocabulary::{PROSE, cards::CARD_WORDS, category::*};
use holdpoint_model::{InputContext, OrderItem};
use holdpoint_money::{
    Decimal, detect_decimal_separator, find_prices, get_exponent, has_price, is_same_amount,
    parse_amount,
};
use regex::Regex;
use std::sync::LazyLock;

const MAX_ITEMS: usize = 50;
const MAX_ADJUSTMENTS: usize = 4;

struct PricedLine<'a> {
    index: usize,
    /// The text before the line's first price.
    caption: &'a str,
    /// The last price, since a row's total follows its unit price.
    price: &'a str,
    value: Decimal,
}

/// The unmasked items that make up `total`, from the main content or else from a side panel.
pub fn find_items(input_context: &InputContext, total: &str) -> Vec<OrderItem> {
    // A quantity in a field is not in its row's text, where a number then belongs to the name.
    let has_quantity_field = page::iter_visible_fields(input_context)
        .any(|field| field.kind == "number" || is_quantity_field(field));
    [&input_context.summary]
        .into_iter()
        .chain(page::exclude_adverts(&input_context.side_panels))
        .find_map(|lines| {
            let mut lines = lines.clone();
            lines.retain(|line| !is_price_note(line));
            parse_items(&lines, total, has_quantity_field)
        })
        .or_else(|| Some(vec![find_only_item(input_context, total)?]))
        .or_else(|| parse_table_items(&input_context.summary, total))
        .unwrap_or_default()
}

/// The row of a table whose "Total" column is `total`.
fn find_only_item(input_context: &InputContext, total: &str) -> Option<OrderItem> {
    let price = find_column_total(input_context).filter(|price| is_same_amount(price, total))?;
    let mut cells = input_context.priced_row_cells.iter();
    let quantity_cell = cells.find(|cell| CARD_WORDS.quantity.matches_whole(&cell.header));
    Some(OrderItem {
        name: find_priced_row_name(input_context)?.to_owned(),
        quantity: quantity_cell.and_then(|cell| cell.text.parse().ok()),
        price: Some(price.to_owned()),
    })
}

fn parse_items<'a>(
    lines: &'a [String],
    total: &str,
    has_quantity_field: bool,
) -> Option<Vec<OrderItem>> {
    let separator = detect_decimal_separator(lines.iter().flat_map(|line| find_prices(line)));
    let parse_price = |price: &str| parse_amount(price, separator, get_exponent(price));
    let mut priced_lines: Vec<_> = (0..lines.len())
        .filter_map(|index| {
            let line = &lines[index];
            let (before, _) = line.split_once(find_prices(line).next()?)?;
            let price = find_prices(line).last()?;
            Some(PricedLine {
                index,
                caption: before.trim_matches(|c: char| c.is_whitespace() || ":-–—·|".contains(c)),
                price,
                value: parse_price(price)?.abs(),
            })
        })
        .collect();
    let total_value = parse_price(total)?;
    let get_caption = |line: &PricedLine<'a>| match line.index.checked_sub(1) {
        Some(previous) if line.caption.is_empty() => lines[previous].as_str(),
        _ => line.caption,
    };
    let get_categories = |line: &PricedLine<'a>| categorize_caption(get_caption(line));
    let total_index = priced_lines
        .iter()
        .rposition(|line| line.value == total_value && get_categories(line).intersects(TOTAL))?;
    priced_lines.truncate(total_index);

    let mut expected_sums = vec![total_value];
    let mut subtotal = None;
    for _ in 0..=MAX_ADJUSTMENTS {
        let Some(adjustment) = priced_lines.pop_if(|line| !get_categories(line).is_empty()) else {
            break;
        };
        if CARD_WORDS.subtotal.matches_part(get_caption(&adjustment)) {
            subtotal = Some(adjustment.value);
        }
        if get_categories(&adjustment).intersects(FEE) {
            // It may be added, deducted or already included.
            expected_sums = expected_sums
                .iter()
                .flat_map(|sum| {
                    [
                        sum.saturating_sub(adjustment.value),
                        sum.saturating_add(adjustment.value),
                        *sum,
                    ]
                })
                .collect();
        }
    }
    // The longest run of rows is taken, since a shorter one may match by coincidence.
    let mut sum = Decimal::ZERO;
    let mut first_index = None;
    for (index, line) in priced_lines.iter().enumerate().rev().take(MAX_ITEMS) {
        // The price of a delivery option above the items may make their sum the total.
        let previous_line = lines[..line.index].last();
        if previous_line.is_some_and(|caption| CARD_WORDS.fee_choice.matches_whole(caption)) {
            break;
        }
        sum = sum.checked_add(line.value)?;
        if expected_sums.contains(&sum) {
            first_index = Some(index);
            if subtotal == Some(sum) {
                break;
            }
        }
    }
    let rows = &priced_lines[first_index?..];
    let has_quantity_column = !has_quantity_field
        && lines[..rows[0].index]
            .last()
            .is_some_and(|header| is_quantity_header(header));
    // A price alone on its line belongs to the line before it, if that states a quantity or every row has just that one.
    let are_pairs = rows.len() > 1
        && rows
            .array_windows()
            .all(|[row, next]| row.index + 2 == next.index);
    let parse_row = |row: &PricedLine| {
        if !row.caption.is_empty() {
            return parse_item(row.caption, row.price, has_quantity_column);
        }
        let previous = lines[..row.index].last().filter(|line| !has_price(line))?;
        parse_item(previous, row.price, false).filter(|item| are_pairs || item.quantity.is_some())
    };
    let is_item = |row: &&PricedLine| !is_method_row(row.caption);
    rows.iter().filter(is_item).map(parse_row).collect()
}

/// Before "Price", a column called "Amount" counts the units.
fn is_quantity_header(header: &str) -> bool {
    let phrases = PROSE.parse_phrases(header);
    let mut from_amount = phrases
        .iter()
        .skip_while(|phrase| !phrase.categories.intersects(AMOUNT));
    CARD_WORDS.quantity.matches_part(header) || from_amount.any(|phrase| phrase.text == "price")
}

/// True for "Shipping: Standard" and "Payment (Prepayment)", which some shops list among the items.
fn is_method_row(caption: &str) -> bool {
    caption.split_once([':', '(']).is_some_and(|(kind, _)| {
        CARD_WORDS.fee.matches_whole(kind) || CARD_WORDS.payment_noun.matches_whole(kind)
    })
}

/// The categories that make a line a fee, a subtotal or a total, and so no item.
fn categorize_caption(caption: &str) -> TermCategories {
    let fee = if CARD_WORDS.fee.matches_part(caption) {
        FEE
    } else {
        NONE
    };
    fee | PROSE.categorize(caption) & (TOTAL | AMOUNT | SECONDARY_VALUE)
}

/// Returns `None` if `caption` has no name.
fn parse_item(caption: &str, price: &str, has_quantity_column: bool) -> Option<OrderItem> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"^(?<quantity>[0-9]{1,4}) ?[×x] (?<name>[^0-9].*)$",
            r"^(?<name>.*[^0-9]) (?:× ?|(?i-u:qty|quantity):? )(?<quantity>[0-9]{1,4})$",
            r"^(?<name>.+) (?<quantity>[0-9]{1,4})$",
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let pattern_count = if has_quantity_column { 3 } else { 2 };
    let captures = PATTERNS[..pattern_count]
        .iter()
        .find_map(|pattern| pattern.captures(caption));
    let name = captures
        .as_ref()
        .map_or(caption, |captures| &captures["name"]);
    name.contains(char::is_alphabetic).then(|| OrderItem {
        name: name.to_owned(),
        quantity: captures
            .as_ref()
            .and_then(|captures| captures["quantity"].parse().ok()),
        price: Some(price.to_owned()),
    })
}
