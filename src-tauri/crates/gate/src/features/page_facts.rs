//! Finds the total, the amount and the payee that the page around a control states.

use super::control::get_control_action;
use super::page::{
    categorize_field, exclude_adverts, get_display_value, iter_lines, iter_visible_fields,
    list_all_texts,
};
use super::table::{find_column_total, find_row_payee};
use crate::text::has_digit;
use crate::values::{is_date, is_id};
use crate::vocabulary::{KEYS, PROSE, cards::CARD_WORDS, category::*};
use holdpoint_model::{Field, InputContext};
use holdpoint_money::{
    find_numbers, find_prices, has_price, is_amount, is_currency_code, is_same_amount,
    is_unambiguous_currency_code, is_zero, sum_amounts,
};

const MAX_TOTAL_LINE_BYTES: usize = 400;
const MAX_CAPTION_WORDS: usize = 6;
const MAX_COMPARED_TOTALS: usize = 20;
const MAX_PAYEE_WORDS: usize = 6;

/// The total of the main content or, if that has none, of the first side panel that has one.
pub fn find_total(input_context: &InputContext) -> Option<String> {
    iter_totals(input_context).next()
}

/// The total of the main content, then that of each side panel.
pub fn iter_totals(input_context: &InputContext) -> impl Iterator<Item = String> {
    find_main_total(input_context)
        .into_iter()
        .chain(iter_panel_totals(&input_context.side_panels))
}

/// The total of the main content or of the control's own form, without the side panels.
pub fn find_main_total(input_context: &InputContext) -> Option<String> {
    find_last_total(&input_context.summary)
        .or_else(|| find_last_total(&input_context.context.lines().collect::<Vec<_>>()))
        .or_else(|| find_column_total(input_context).map(str::to_owned))
}

fn iter_panel_totals(panels: &[Vec<String>]) -> impl Iterator<Item = String> {
    exclude_adverts(panels).filter_map(|panel| find_last_total(panel))
}

/// The last total in `lines`. One such as "Total excl. VAT" counts only if there is no other.
fn find_last_total(lines: &[impl AsRef<str>]) -> Option<String> {
    let totals = iter_captioned_totals(lines);
    let (_, total) = totals.min_by_key(|(caption, _)| is_partial_caption(caption))?;
    Some(total.to_owned())
}

/// Each total in `lines` with the text before it, last first.
fn iter_captioned_totals(lines: &[impl AsRef<str>]) -> impl Iterator<Item = (&str, &str)> {
    let get_line = |index: usize| lines.get(index).map(AsRef::as_ref);
    lines
        .iter()
        .enumerate()
        .rev()
        .filter_map(move |(index, line)| {
            let line = line.as_ref();
            let previous_line = index.checked_sub(1).and_then(get_line);
            let has_note = get_line(index + 1).is_some_and(is_price_note);
            let total = parse_total(line, get_line(index + 1 + usize::from(has_note)))
                .filter(|_| !is_empty_table_footer(line, previous_line))?;
            let before = line.split_once(total).map_or(line, |(before, _)| before);
            // The line may have other captions and prices before this one.
            let caption = find_prices(before)
                .last()
                .and_then(|price| before.rsplit_once(price));
            Some((caption.map_or(before, |(_, caption)| caption), total))
        })
}

/// True for "Total VAT", "Total paid" and "Total before tax", and false for "Total incl. VAT" and "Total due".
fn is_partial_caption(caption: &str) -> bool {
    caption.split_whitespace().count() <= MAX_CAPTION_WORDS
        && (CARD_WORDS.partial_total.matches_part(caption) || CARD_WORDS.fee.matches_part(caption))
        && !CARD_WORDS.inclusion.matches_part(caption)
}

/// Whether the main content has `total` only under captions that make it a part of what is owed.
pub fn is_partial_total(input_context: &InputContext, total: &str) -> bool {
    let mut totals = iter_captioned_totals(&input_context.summary)
        .filter(|(_, price)| *price == total)
        .peekable();
    totals.peek().is_some() && totals.all(|(caption, _)| is_partial_caption(caption))
}

/// Whether an earlier total of the main content is the sum of two or more later ones, which are then those of its rows.
pub fn are_totals_of_rows(input_context: &InputContext) -> bool {
    let totals: Vec<_> = iter_captioned_totals(&input_context.summary)
        .map(|(_, total)| total)
        .filter(|total| !is_zero(total))
        .take(MAX_COMPARED_TOTALS)
        .collect();
    (2..totals.len()).any(|index| {
        sum_amounts(&totals[..index]).is_some_and(|sum| is_same_amount(&sum, totals[index]))
    })
}

/// Whether `line` only qualifies the price beside it, as "(incl. $2.00 tax)" does.
pub fn is_price_note(line: &str) -> bool {
    line.starts_with('(') && line.ends_with(')') && line.contains(char::is_lowercase)
        || line
            .split_whitespace()
            .next()
            .is_some_and(|word| CARD_WORDS.included.matches_whole(word))
}

/// Whether `line` has a zero for each of several columns, directly under the headers.
fn is_empty_table_footer(line: &str, previous_line: Option<&str>) -> bool {
    find_prices(line).count() > 1
        && find_prices(line).all(is_zero)
        && previous_line.is_some_and(|header| !has_digit(header))
}

/// The last price in `line` that follows a word such as "Total". If that word has no price, `next_line` or a bare decimal may give it.
fn parse_total<'a>(line: &'a str, next_line: Option<&'a str>) -> Option<&'a str> {
    if line.len() >= MAX_TOTAL_LINE_BYTES {
        return None;
    }
    let mut rest = line;
    let mut total = None;
    for price in find_prices(line) {
        let (before, after) = rest.split_once(price)?;
        if PROSE.categorize(before).intersects(TOTAL) {
            total = Some(price);
        }
        rest = after;
    }
    if total.is_some() || !PROSE.categorize(rest).intersects(TOTAL) {
        return total;
    }
    // A sentence such as "Select how you want to pay." is no caption, and "+ €2.50" is a surcharge.
    let is_caption = rest.split_whitespace().count() <= MAX_CAPTION_WORDS;
    let lone_price = next_line
        .filter(|next| is_caption && !next.starts_with('+'))
        .and_then(|next| {
            find_prices(next)
                .next()
                .filter(|price| price.len() + 4 >= next.len())
        });
    lone_price.or_else(|| find_bare_total(rest))
}

/// The last decimal in `text` whose own caption is a total. In "Total 9.00 Margin 40.0", the second number has another.
fn find_bare_total(text: &str) -> Option<&str> {
    let mut rest = text;
    let mut follows_total = false;
    let mut total = None;
    for number in find_numbers(text) {
        let (before, after) = rest.split_once(number)?;
        if before.contains(char::is_alphabetic) {
            follows_total = PROSE.categorize(before).intersects(TOTAL);
        }
        // A zero in the middle of a line is one of several unrelated figures.
        let is_inner_zero = is_zero(number) && find_numbers(after).any(|other| !is_zero(other));
        if follows_total && !is_inner_zero {
            total = Some(number);
        }
        rest = after;
    }
    total.filter(|number| number.contains(['.', ',']))
}

/// The price in `lines`, if they have exactly one besides balances, adverts and zeros.
fn find_unique_price<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut prices = lines
        .filter(|line| !PROSE.categorize(line).intersects(SECONDARY_VALUE | ADVERT))
        .flat_map(find_prices)
        .filter(|price| !is_zero(price));
    let first = prices.next()?;
    prices.all(|other| other == first).then(|| first.to_owned())
}

pub fn find_visible_amount_field(input_context: &InputContext) -> Option<&Field> {
    find_amount_field(input_context, |field| !field.hidden)
}

pub fn find_hidden_amount_field(input_context: &InputContext) -> Option<&Field> {
    find_amount_field(input_context, |field| field.hidden)
}

fn find_amount_field(
    input_context: &InputContext,
    is_eligible: fn(&Field) -> bool,
) -> Option<&Field> {
    let is_main_amount = |categories: TermCategories| {
        categories.intersects(AMOUNT | TOTAL) && !categories.intersects(SECONDARY_VALUE)
    };
    // Beside "Withdraw" or "Transfer", a number input with a generic name is the amount.
    let is_payment_value = |field: &Field| {
        field.kind == "number"
            && [&field.label, &field.name]
                .into_iter()
                .any(|name| KEYS.is_single_phrase(name, FIELD_VALUE))
            && get_control_action(input_context).intersects(PAY)
    };
    let is_amount_field = |field: &&Field| {
        is_eligible(field)
            && is_amount(&field.value)
            && !is_zero(&field.value)
            && (is_main_amount(categorize_field(field)) || is_payment_value(field))
    };
    let first = input_context.fields.iter().find(is_amount_field)?;
    // The field that is being edited wins, since another may still display the previous amount.
    let uncommitted = input_context
        .uncommitted_field_index
        .and_then(|index| input_context.fields.get(index as usize))
        .filter(is_amount_field)
        .filter(|field| {
            categorize_field(field).intersects(TOTAL) || !categorize_field(first).intersects(TOTAL)
        });
    Some(uncommitted.unwrap_or(first))
}

/// What marks a number on the page as the amount.
#[derive(Clone, Copy)]
pub enum AmountEvidence {
    Label,
    Field,
    Total,
    /// It is the only price in the control's row or on the page.
    UniquePrice,
}

/// The amount that a person would take the control to commit. Stored keys include it, and a card states it only if `stated_amount` agrees.
pub fn find_amount(input_context: &InputContext) -> Option<String> {
    find_amount_with_evidence(input_context).map(|(amount, _)| amount)
}

pub fn find_amount_with_evidence(input_context: &InputContext) -> Option<(String, AmountEvidence)> {
    if let Some(price) = find_prices(&input_context.control.label).next() {
        return Some((price.to_owned(), AmountEvidence::Label));
    }
    if let Some(amount) = find_entered_amount(input_context) {
        return Some((amount, AmountEvidence::Field));
    }
    if let Some(price) = find_row_price(input_context) {
        return Some((price, AmountEvidence::UniquePrice));
    }
    if let Some(total) =
        find_total(input_context).or_else(|| find_total_behind_dialog(input_context))
    {
        return Some((total, AmountEvidence::Total));
    }
    let context_lines = || input_context.context.lines();
    let summary_lines = input_context.summary.iter().map(String::as_str);
    find_unique_price(context_lines())
        .or_else(|| find_unique_price(context_lines().chain(summary_lines)))
        .or_else(|| find_unique_price(iter_lines(input_context)))
        .map(|price| (price, AmountEvidence::UniquePrice))
}

/// The value of the amount field, with the currency that another field or an equal price on the page gives it.
fn find_entered_amount(input_context: &InputContext) -> Option<String> {
    let amount = &find_visible_amount_field(input_context)?.value;
    let is_currency_field = |field: &&Field| {
        categorize_field(field).intersects(CURRENCY) && is_currency_code(&field.value)
    };
    if let Some(currency) = input_context.fields.iter().find(is_currency_field) {
        return Some(format!("{amount} {}", currency.value));
    }
    let equal_price = list_all_texts(input_context)
        .into_iter()
        .flat_map(find_prices)
        .find(|price| is_same_amount(price, amount));
    Some(equal_price.unwrap_or(amount).to_owned())
}

/// The price in the control's own row, if several rows have the same control and a price.
fn find_row_price(input_context: &InputContext) -> Option<String> {
    let row_count = input_context
        .summary
        .iter()
        .filter(|line| line.contains(&input_context.control.label) && has_price(line))
        .count();
    if row_count > 1 {
        find_unique_price(input_context.context.lines())
    } else {
        None
    }
}

/// The page's total, if the dialog over it prices nothing but delivery.
fn find_total_behind_dialog(input_context: &InputContext) -> Option<String> {
    let mut priced_lines = iter_lines(input_context)
        .filter(|line| has_price(line))
        .peekable();
    let prices_only_delivery = input_context.control.in_dialog
        && priced_lines.peek().is_some()
        && priced_lines.all(|line| PROSE.categorize(line).intersects(ADDRESS));
    if prices_only_delivery {
        iter_panel_totals(&input_context.background).next()
    } else {
        None
    }
}

/// The payee in a visible field or, if there is none, in the label or the page's text.
pub fn find_payee(input_context: &InputContext) -> Option<String> {
    let is_payee_field = |field: &&Field| {
        let categories = categorize_field(field);
        let value = get_display_value(field);
        categories.intersects(PAYEE)
            && !categories.intersects(SECONDARY_VALUE | AMOUNT)
            && !value.is_empty()
            && !is_date(value)
            && !is_unambiguous_currency_code(value)
    };
    let entered_values = iter_visible_fields(input_context)
        .filter(is_payee_field)
        .map(get_display_value);
    let entered_payee = entered_values.min_by_key(|value| is_id(value));
    if let Some(payee) = entered_payee.or_else(|| find_row_payee(input_context)) {
        return Some(payee.to_owned());
    }
    let lines: Vec<_> = [input_context.control.label.as_str()]
        .into_iter()
        .chain(iter_lines(input_context))
        .collect();
    lines.iter().enumerate().find_map(|(index, line)| {
        // A field's value is not in the text, so a line that starts with its label has no name. An option's label may be one.
        let is_field_label = iter_visible_fields(input_context).any(|field| {
            !matches!(field.kind.as_str(), "radio" | "checkbox")
                && !field.label.is_empty()
                && line.starts_with(field.label.trim_end_matches(':'))
        });
        if is_field_label {
            return None;
        }
        let next_line = lines.get(index + 1).copied();
        parse_payee(line, next_line)
            .or_else(|| parse_payee(split_at_first_price(line)?.1, next_line))
    })
}

/// The name under the only caption such as "Vendor", on a page whose title names one bill or order.
pub fn find_counterparty(input_context: &InputContext) -> Option<String> {
    let title = &input_context.title;
    if !CARD_WORDS.payable.matches_part(title) || !has_digit(title) {
        return None;
    }
    let mut captions = input_context
        .summary
        .array_windows()
        .filter(|[caption, _]| CARD_WORDS.counterparty.matches_whole(caption));
    let [caption, name] = captions.next()?;
    // A field's value is not in the text, so the line after its label is something else.
    let is_field_label = input_context
        .fields
        .iter()
        .any(|field| field.label == *caption);
    (captions.next().is_none() && !is_field_label)
        .then(|| parse_name(name).filter(|parsed| parsed == name))?
}

/// The text before and after the first price in `text`.
fn split_at_first_price(text: &str) -> Option<(&str, &str)> {
    text.split_once(find_prices(text).next()?)
}

/// The name after a leading word such as "To" or "Payee:" in `text`, or in `next_line` if nothing follows that word.
fn parse_payee(text: &str, next_line: Option<&str>) -> Option<String> {
    let text = text.trim_start();
    let word_ends = text
        .match_indices([' ', ':', '：', '\t'])
        .map(|(index, _)| index)
        .chain([text.len()])
        .take(3);
    // The vocabulary ignores accents, but "A" is an article or an avatar, and not the French "à".
    let prefix_end = word_ends
        .filter(|end| !text[..*end].eq_ignore_ascii_case("a"))
        .filter(|end| PROSE.is_single_phrase(&text[..*end], PAYEE))
        .last()?;
    let rest = match text[prefix_end..].trim_start_matches([' ', ':', '：', '\t', '|']) {
        "" => next_line?,
        rest => rest,
    };
    parse_name(rest)
}

/// The capitalized words or the email address at the start of `text`, unless they are a label.
fn parse_name(text: &str) -> Option<String> {
    let before_price = split_at_first_price(text).map_or(text, |(before, _)| before);
    let clause = before_price
        .split([',', ';', '?', '(', '|', '\t', '·', '、'])
        .next()?
        .split(". ")
        .next()?;
    let is_name_word = |word: &&str| !word.starts_with(char::is_lowercase) || word.contains('@');
    let name = clause
        .split_whitespace()
        .take_while(is_name_word)
        .take(MAX_PAYEE_WORDS)
        .collect::<Vec<_>>()
        .join(" ");
    let is_label = PROSE
        .parse_phrases(&name)
        .iter()
        .all(|phrase| !phrase.categories.is_empty());
    (name.contains(char::is_alphabetic) && !is_label).then(|| name.trim_end_matches('.').to_owned())
}
