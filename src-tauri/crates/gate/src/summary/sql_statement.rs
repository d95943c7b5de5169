//! The SQL that a submit runs.

use crate::decode::Request;
use crate::features::Label;
use crate::features::page;
use crate::features::sql::{SqlSummary, summarize_sql};
use crate::vocabulary::category::{QUERY, SAVE, SQL};
use holdpoint_model::InputContext;

/// The text and the summary of the SQL that writes: that of `requests` or, before the click, that of the form.
pub fn find_sql_write<'a>(
    input_context: &'a InputContext,
    requests: &[&'a Request],
) -> Option<(&'a str, SqlSummary)> {
    // "Save" stores the statement and does not run it.
    if Label::from_control(&input_context.control)
        .categories
        .intersects(SAVE)
    {
        return None;
    }
    let sent_values = requests
        .iter()
        .flat_map(|request| request.iter_parameters())
        .map(|parameter| (parameter.categories, parameter.value.as_str()));
    let field_values = page::iter_visible_fields(input_context)
        .filter(|_| requests.is_empty())
        .map(|field| (page::categorize_field(field), field.value.as_str()));
    // A console sends its last statement along with other commands, so only one that was just entered is certain to run.
    let is_entered = |sql: &str| {
        let mut edits = input_context.edits.iter();
        edits.any(|edit| {
            edit.field
                .value
                .split_whitespace()
                .eq(sql.split_whitespace())
        })
    };
    let (_, sql) = sent_values
        .chain(field_values)
        .find(|(categories, sql)| categories.intersects(SQL | QUERY) && is_entered(sql))?;
    Some((sql, summarize_sql(sql)?))
}
