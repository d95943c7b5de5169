//! The requests of a bulk action: the same call, once for each row that the card showed as selected.

use super::Transaction;
use crate::decode::{Parameter, Request};
use crate::features::page;
use crate::features::payment_stage::is_payment;
use crate::scope::stages::words::WORDS;
use crate::values::is_id;
use crate::vocabulary::{PROSE, category::*, is_plural, split_words};
use holdpoint_model::InputContext;

pub const MAX_ROWS: usize = 200;
const MAX_COUNT_LINE_BYTES: usize = 200;

/// The path segments and the parameters that tell one call from another, each with its key.
fn iter_row_values(request: &Request) -> impl Iterator<Item = (&str, &str)> {
    let has_envelope = request
        .iter_parameters()
        .any(|parameter| parameter.name == "method");
    let is_data = move |parameter: &&Parameter| {
        !(parameter.categories.intersects(NONCE | VOLATILE)
            || has_envelope && parameter.name == "id")
    };
    let segments = request.segments.iter().map(|id| ("", id.as_str()));
    let parameters = request.iter_parameters().filter(is_data);
    segments.chain(parameters.map(|parameter| (parameter.name.as_str(), parameter.value.as_str())))
}

/// The row of each request, if they differ in that one value alone.
fn find_rows<'a>(first: &'a Request, next: &'a Request) -> Option<(&'a str, &'a str)> {
    let is_comparable = first.write.endpoint.origin == next.write.endpoint.origin
        && first.method == next.method
        && first.write.endpoint.operation == next.write.endpoint.operation
        && iter_row_values(first).count() == iter_row_values(next).count();
    let pairs = iter_row_values(first).zip(iter_row_values(next));
    let mut differences = pairs.filter(|(sent, value)| sent != value);
    let ((sent_key, sent_row), (key, row)) = differences.next()?;
    (is_comparable && sent_key == key && differences.next().is_none()).then_some((sent_row, row))
}

/// A card lists only the checkboxes that are ticked.
fn iter_selected_values(shown: &InputContext) -> impl Iterator<Item = &str> + Clone {
    let checkboxes = shown.fields.iter().filter(|field| field.kind == "checkbox");
    checkboxes.map(|field| field.value.as_str())
}

/// The count in "3 selected" or, if `is_command`, in "Delete these 3 files" or "Delete selected (3)".
fn parse_row_count(text: &str, is_command: bool) -> Option<usize> {
    let words = split_words(text);
    words.iter().enumerate().find_map(|(index, word)| {
        let count = word.parse().ok()?;
        let following = &words[index + 1..words.len().min(index + 3)];
        let previous = words[..index]
            .iter()
            .rfind(|word| !WORDS.determiner.contains(word));
        let is_object = previous.is_some_and(|previous| {
            WORDS.selected.contains(previous)
                || PROSE.categorize(previous).intersects(IRREVERSIBLE | CHANGE)
                    && following.iter().any(|word| is_plural(word))
        });
        (WORDS.selected.contains_any(following) || is_command && is_object).then_some(count)
    })
}

/// How many rows the card says that its control acts on.
pub fn find_stated_row_count(shown: &InputContext) -> Option<usize> {
    let label = &shown.control.label;
    let is_short = |line: &&str| line.len() <= MAX_COUNT_LINE_BYTES;
    parse_row_count(label, true).or_else(|| {
        if shown.control.in_dialog {
            let mut lines = shown.context.lines().filter(is_short);
            return lines.find_map(|line| parse_row_count(line, true));
        }
        // A row's own button does not act on the selection.
        let names_selection = WORDS.selected.contains_any(&split_words(label));
        let mut lines = page::iter_lines(shown).filter(is_short);
        let stated_count = if names_selection {
            lines.find_map(|line| parse_row_count(line, false))
        } else {
            parse_row_count(&shown.context, false).filter(|_| is_short(&shown.context.as_str()))
        };
        stated_count.or_else(|| {
            let is_row = |field: &&holdpoint_model::Field| {
                field.kind == "checkbox"
                    && !split_words(&format!("{} {}", field.name, field.label))
                        .iter()
                        .any(|word| word == "all")
            };
            names_selection.then(|| shown.fields.iter().filter(is_row).count())
        })
    })
}

/// The rows that the approval of a request covers.
enum Selection<'a> {
    /// The ticked checkboxes have these values, and the request names one.
    Values(Vec<&'a str>),
    Count(usize),
}

impl<'a> Selection<'a> {
    /// Each request with an amount is a payment of its own, and a count of items is no count of payments.
    fn new(shown: &'a InputContext, first: &Request) -> Option<Self> {
        if first.write.amount.is_some() {
            return None;
        }
        let values: Vec<_> = iter_selected_values(shown)
            .filter(|value| !matches!(*value, "on" | "true"))
            .collect();
        let named_count = iter_row_values(first)
            .filter(|(_, value)| values.contains(value))
            .count();
        match named_count {
            0 if !is_payment(first) || first.method == "DELETE" => {
                find_stated_row_count(shown).map(Self::Count)
            }
            1 => Some(Self::Values(values)),
            _ => None,
        }
    }

    fn get_row_count(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Count(count) => *count,
        }
    }
}

/// How many rows an approval of `first` covers in all, if `shown` has several selected.
pub fn count_selected_rows(shown: &InputContext, first: &Request) -> Option<usize> {
    let row_count = Selection::new(shown, first)?.get_row_count();
    (2..=MAX_ROWS).contains(&row_count).then_some(row_count)
}

impl Transaction {
    pub(super) fn is_next_row(&self, next: &Request) -> bool {
        let Some((shown, first)) = self.shown.as_deref().zip(self.stages.first()) else {
            return false;
        };
        let Some((first_row, row)) = find_rows(&first.request, next) else {
            return false;
        };
        let is_selected = match Selection::new(shown, &first.request) {
            Some(Selection::Values(values)) => values.contains(&first_row) && values.contains(&row),
            Some(Selection::Count(count)) => {
                is_id(first_row) && is_id(row) && self.stages.len() < count && count <= MAX_ROWS
            }
            None => false,
        };
        let mut stages = self.stages.iter();
        is_selected
            && stages
                .all(|stage| find_rows(&stage.request, next).is_some_and(|(_, other)| other == row))
    }
}
