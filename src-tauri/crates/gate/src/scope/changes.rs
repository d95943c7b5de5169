//! Finds what changed on the page while a card was open. Timers, tokens and adverts do not count.

use super::background::find_redrawn_graphics;
use super::line_changes::{PageDiff, diff_by_key};
use super::stated_values::is_volatile_field;
use super::timers::{has_time, is_timer_drift, strip_volatile_text};
use crate::decode::Request;
use crate::features::control::get_target_url;
use crate::features::table::find_column_total;
use crate::features::{page, page_facts};
use crate::summary::fields::{format_field_value, get_field_name};
use crate::text::sanitize_text;
use crate::vocabulary::{PROSE, category::*};
use holdpoint_model::{Change, Field, Gesture, InputContext};
use holdpoint_money::{has_price, is_zero};
use holdpoint_redaction::Redactor;

const MAX_LISTED_CHANGES: usize = 20;
const MAX_CHANGE_CHARS: usize = 300;

/// The masked differences between `shown` and `current`. Any one voids the approval.
///
/// With `held_requests`, the input was already dispatched, so spinners and cleared forms are expected.
pub fn find_changes(
    shown: &InputContext,
    current: &InputContext,
    held_requests: &[&Request],
    redactor: &Redactor,
) -> Vec<Change> {
    let changes = if held_requests.is_empty() {
        find_changes_before_input(shown, current, redactor)
    } else {
        find_changes_after_input(shown, &revert_typed_field(shown, current), held_requests)
    };
    let mask = |text: &str| sanitize_text(&redactor.mask_text(text), MAX_CHANGE_CHARS);
    let mask_change = |change: &Change| Change {
        field: mask(&change.field),
        before: mask(&change.before),
        after: mask(&change.after),
    };
    changes.iter().map(mask_change).collect()
}

fn create_change(field: &str, before: &str, after: &str) -> Change {
    Change {
        field: field.to_owned(),
        before: before.to_owned(),
        after: after.to_owned(),
    }
}

fn find_changes_before_input(
    shown: &InputContext,
    current: &InputContext,
    redactor: &Redactor,
) -> Vec<Change> {
    let mut changes = Vec::new();
    let shown_label = &shown.control.label;
    let current_label = &current.control.label;
    if strip_volatile_text(shown_label) != strip_volatile_text(current_label)
        || !is_timer_drift(shown_label, current_label, shown, current)
    {
        changes.push(create_change("Control", shown_label, current_label));
    }
    // The URLs are compared masked, so that a renewed token is no change.
    let [shown_url, current_url] = [shown, current]
        .map(|page| redactor.mask_text(get_target_url(&page.control).unwrap_or_default()));
    if shown_url != current_url {
        changes.push(create_change("Destination", &shown_url, &current_url));
    }
    changes.extend(find_field_changes(shown, current, redactor));
    changes.extend(find_graphic_changes(shown, current));
    for (before, after) in PageDiff::new(shown, current)
        .find_changes_before_input()
        .into_iter()
        .take(MAX_LISTED_CHANGES)
    {
        let name = if PROSE.categorize(before).intersects(TOTAL) {
            "Total"
        } else {
            "Summary"
        };
        changes.push(create_change(name, before, after));
    }
    // The page as a whole can stay the same while the control moves to another row.
    if changes.is_empty()
        && let Some(before) = page_facts::find_amount(shown)
        && let Some(after) = page_facts::find_amount(current)
        && before != after
    {
        changes.push(create_change("Amount", &before, &after));
    }
    changes
}

/// An amount or a payee in `held_requests` cannot change, so the page's is compared only if they have none.
fn find_changes_after_input(
    shown: &InputContext,
    current: &InputContext,
    held_requests: &[&Request],
) -> Vec<Change> {
    let mut changes = Vec::new();
    if held_requests
        .iter()
        .all(|request| request.write.amount.is_none())
    {
        changes.extend(find_amount_change(shown, current));
    }
    if held_requests
        .iter()
        .all(|request| request.write.payee.is_none())
    {
        changes.extend(compare_fact(
            "Payee",
            find_party(shown),
            find_party(current),
        ));
    }
    for (before, after) in PageDiff::new(shown, current)
        .find_changes_after_input()
        .into_iter()
        .take(MAX_LISTED_CHANGES)
    {
        changes.push(create_change("Summary", before, after));
    }
    changes
}

fn find_party(input_context: &InputContext) -> Option<String> {
    page_facts::find_payee(input_context).or_else(|| page_facts::find_counterparty(input_context))
}

/// A fact that disappears or becomes zero is no change, since a page clears its form after a submit.
fn compare_fact(name: &str, before: Option<String>, after: Option<String>) -> Option<Change> {
    let (before, after) = before.zip(after)?;
    (before != after && !is_zero(&after)).then(|| create_change(name, &before, &after))
}

fn find_amount_change(shown: &InputContext, current: &InputContext) -> Option<Change> {
    compare_fact(
        "Total",
        page_facts::find_total(shown),
        page_facts::find_total(current),
    )
    .or_else(|| find_column_total_change(shown, current))
    .or_else(|| find_panel_total_change(shown, current))
    .or_else(|| {
        compare_fact(
            "Amount",
            page_facts::find_amount(shown),
            page_facts::find_amount(current),
        )
    })
    .or_else(|| find_background_total_change(shown, current))
    .or_else(|| find_graphic_changes(shown, current).into_iter().next())
}

/// A column's total holds only while its row is the page's one priced line, so any other priced line is a change.
fn find_column_total_change(shown: &InputContext, current: &InputContext) -> Option<Change> {
    let before = find_column_total(shown)?;
    let after = page::iter_summary_lines(current)
        .find(|line| has_price(line) && !shown.summary.iter().any(|known| known == line))?;
    Some(create_change("Total", before, after))
}

fn find_panel_total_change(shown: &InputContext, current: &InputContext) -> Option<Change> {
    let diff = diff_by_key(
        page_facts::iter_totals(shown),
        page_facts::iter_totals(current),
        String::clone,
    );
    let before = diff.removed.first()?;
    let after = diff.added.iter().find(|total| !is_zero(total))?;
    Some(create_change("Total", before, after))
}

fn find_background_total_change(shown: &InputContext, current: &InputContext) -> Option<Change> {
    let replaced_lines = PageDiff::new(shown, current).find_replaced_background_lines();
    let (before, after) = replaced_lines
        .into_iter()
        .find(|(_, after)| !has_time(after) && !is_zero(after))?;
    Some(create_change("Total", before, after))
}

fn find_graphic_changes(shown: &InputContext, current: &InputContext) -> Vec<Change> {
    let mut changes = Vec::new();
    for graphic in find_redrawn_graphics(shown, current)
        .into_iter()
        .take(MAX_LISTED_CHANGES)
    {
        let kind = if graphic.is_canvas { "Canvas" } else { "Image" };
        let name = if graphic.caption.is_empty() {
            kind.to_owned()
        } else {
            format!("{kind} at “{}”", graphic.caption)
        };
        changes.push(create_change(
            &name,
            "as in the card's screenshot",
            "redrawn",
        ));
    }
    changes
}

fn iter_compared_fields(input_context: &InputContext) -> impl Iterator<Item = &Field> {
    input_context
        .fields
        .iter()
        .filter(|field| !is_volatile_field(field) && !field.value.is_empty())
}

fn find_field_changes(
    shown: &InputContext,
    current: &InputContext,
    redactor: &Redactor,
) -> Vec<Change> {
    let mut diff = diff_by_key(
        iter_compared_fields(shown),
        iter_compared_fields(current),
        |&field| (&field.name, &field.value, page::get_display_value(field)),
    );
    let mut changes = Vec::new();
    for field in diff.removed {
        let after = match diff.added.iter().position(|added| added.name == field.name) {
            Some(index) => format_field_value(diff.added.remove(index), redactor),
            None => String::new(),
        };
        changes.push(create_change(
            get_field_name(field),
            &format_field_value(field, redactor),
            &after,
        ));
    }
    for field in diff.added {
        changes.push(create_change(
            get_field_name(field),
            "",
            &format_field_value(field, redactor),
        ));
    }
    changes
}

/// `current` with the typed field as it is in `shown`. A card for a request that typing sent shows the page before that typing.
fn revert_typed_field(shown: &InputContext, current: &InputContext) -> InputContext {
    let mut reverted = current.clone();
    let is_typed_field = |field: &Field| {
        shown.control.gesture == Gesture::Type && field.label == shown.control.label
    };
    for (field, shown_field) in reverted.fields.iter_mut().zip(&shown.fields) {
        if is_typed_field(field) && is_typed_field(shown_field) {
            field.clone_from(shown_field);
        }
    }
    reverted
}
