//! The values that only the header of a table's column captions.

use super::control::get_control_action;
use super::page::iter_summary_lines;
use crate::values::is_date;
use crate::vocabulary::{PROSE, cards::CARD_WORDS, category::*};
use holdpoint_model::{InputContext, TableCell};
use holdpoint_money::{find_prices, has_price};

fn is_text(cell: &TableCell) -> bool {
    cell.text.contains(char::is_alphabetic) && !is_date(&cell.text) && !has_price(&cell.text)
}

/// The price under "Total" in a table with one row, if no other line of the page has a price that could add to it.
pub fn find_column_total(input_context: &InputContext) -> Option<&str> {
    let mut cells = input_context.priced_row_cells.iter();
    let cell = cells.rfind(|cell| PROSE.is_single_phrase(&cell.header, TOTAL))?;
    let total = find_prices(&cell.text).next()?;
    let mut priced_lines = iter_summary_lines(input_context).filter(|line| has_price(line));
    (priced_lines.next()?.contains(total) && priced_lines.next().is_none()).then_some(total)
}

/// The name of what the row of [`find_column_total`] prices.
pub fn find_priced_row_name(input_context: &InputContext) -> Option<&str> {
    find_column_total(input_context)?;
    let cells = &input_context.priced_row_cells;
    let first_cell = || cells.first().filter(|cell| is_text(cell));
    find_cell_name(cells).or_else(|| Some(&first_cell()?.text))
}

/// The text under a header such as "Name" or "Subject".
pub fn find_cell_name(cells: &[TableCell]) -> Option<&str> {
    cells
        .iter()
        .find(|cell| CARD_WORDS.record_name.matches_whole(&cell.header) && is_text(cell))
        .map(|cell| cell.text.as_str())
}

/// The text under a header such as "To" in the row of a control that pays or sends.
pub fn find_row_payee(input_context: &InputContext) -> Option<&str> {
    let mut cells = input_context.row_cells.iter();
    let cell = cells.find(|cell| PROSE.is_single_phrase(&cell.header, PAYEE) && is_text(cell))?;
    get_control_action(input_context)
        .intersects(PAY | SEND)
        .then_some(&cell.text)
}
