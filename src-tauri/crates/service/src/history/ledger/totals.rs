//! Decides which receipts count, and sums them.

use super::{get_amount, get_currency};
use holdpoint_model::{
    ActionKind, ApprovalStatus, Endpoint, LedgerRow, LedgerTotal, Millis, Outcome, OutcomeId,
    OutcomeState, SessionId, WarningKind,
};
use holdpoint_money::Decimal;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The longest interval between two cards that may be for one purchase.
const MAX_PURCHASE_INTERVAL_MS: Millis = 1_800_000;

struct CountedRow<'a> {
    index: usize,
    row: &'a LedgerRow,
    outcome: &'a Outcome,
    amount: Decimal,
}

impl CountedRow<'_> {
    fn may_have_happened(&self) -> bool {
        holdpoint_broker::may_have_happened(self.outcome.state)
    }

    fn find_endpoint(&self) -> Option<&Endpoint> {
        let card = &self.row.approval_record.approval_request;
        let sent = self.outcome.requests.iter().map(|record| &record.write);
        Some(&card.requests.iter().chain(sent).next()?.endpoint)
    }
}

#[derive(Default)]
struct RowSelection<'a> {
    /// Oldest first.
    counted_rows: Vec<CountedRow<'a>>,
    /// Pairs of a row's index, and that of the later row that counts in its place.
    replacements: Vec<(usize, usize)>,
}

fn has_request_amount(row: &LedgerRow) -> bool {
    let mut writes = row.approval_record.approval_request.requests.iter();
    writes.any(|write| write.amount.is_some())
}

/// A later card of a submit restates or corrects an earlier one, so only the newest with an amount
/// counts, and each that is a further charge. A waived submit whose amount is only the page's counts
/// if nothing else of its outcome does.
fn select_rows_by_outcome(rows: &[LedgerRow]) -> RowSelection<'_> {
    let is_waived = |row: &LedgerRow| row.approval_record.status == ApprovalStatus::Waived;
    let (fallback_rows, main_rows): (Vec<_>, Vec<_>) = rows
        .iter()
        .enumerate()
        .rev()
        .partition(|(_, row)| is_waived(row) && !has_request_amount(row));
    let mut counted_outcomes = HashSet::new();
    let mut newest_card_indexes = HashMap::new();
    let mut selection = RowSelection::default();
    for (index, row) in main_rows.into_iter().chain(fallback_rows) {
        let (Some(outcome), Some(amount)) = (&row.outcome, get_amount(row)) else {
            continue;
        };
        // The card of a click that only opened a dialog stated an amount that it did not send.
        if outcome.details.amount.is_none() && !has_request_amount(row) {
            continue;
        }
        let warning_kinds = &row.approval_record.approval_request.details.warning_kinds;
        if is_waived(row) {
            if !has_request_amount(row) && counted_outcomes.contains(&outcome.id) {
                continue;
            }
        } else if !warning_kinds.contains(&WarningKind::SecondCharge) {
            let newest_index = *newest_card_indexes.entry(&outcome.id).or_insert(index);
            if newest_index != index {
                selection.replacements.push((index, newest_index));
                continue;
            }
        }
        counted_outcomes.insert(&outcome.id);
        selection.counted_rows.push(CountedRow {
            index,
            row,
            outcome,
            amount,
        });
    }
    selection.counted_rows.sort_by_key(|counted| counted.index);
    selection
}

/// The rows that state what their submits sent, each with its outcome.
pub(super) fn list_counted_rows(
    rows: &[LedgerRow],
) -> impl Iterator<Item = (&LedgerRow, &Outcome)> {
    let counted_rows = select_rows_by_outcome(rows).counted_rows.into_iter();
    counted_rows.map(|counted| (counted.row, counted.outcome))
}

/// Of the outcomes of one purchase, only the newest counts, and any that had several charges.
fn select_rows(rows: &[LedgerRow]) -> RowSelection<'_> {
    let mut selection = select_rows_by_outcome(rows);
    fn get_purchase<'a>(counted: &CountedRow<'a>) -> &'a OutcomeId {
        let outcome = counted.outcome;
        outcome.purchase.as_ref().unwrap_or(&outcome.id)
    }
    let mut row_counts = HashMap::<_, usize>::new();
    let mut newest_indexes = HashMap::new();
    for counted in &selection.counted_rows {
        *row_counts.entry(&counted.outcome.id).or_default() += 1;
        newest_indexes.insert(get_purchase(counted), counted.index);
    }
    selection.counted_rows.retain(|counted| {
        let newest_index = newest_indexes[get_purchase(counted)];
        let is_replaced = newest_index != counted.index && row_counts[&counted.outcome.id] == 1;
        if is_replaced {
            selection.replacements.push((counted.index, newest_index));
        }
        !is_replaced
    });
    selection
}

/// Whether nothing on the two cards says that they are for different purchases.
fn may_be_same_purchase(earlier: &CountedRow, later: &CountedRow) -> bool {
    let cards = [earlier, later].map(|counted| &counted.row.approval_record.approval_request);
    let has_other_payee =
        match cards.map(|card| card.details.payee.as_deref().map(str::to_lowercase)) {
            [Some(first), Some(second)] => !first.contains(&second) && !second.contains(&first),
            _ => false,
        };
    let currencies = get_currency(earlier.row).zip(get_currency(later.row));
    earlier.amount == later.amount
        && currencies.is_none_or(|(first, second)| first == second)
        && !has_other_payee
        && cards[1].created_at.saturating_sub(cards[0].created_at) <= MAX_PURCHASE_INTERVAL_MS
        && cards
            .iter()
            .all(|card| matches!(card.details.action_kind, None | Some(ActionKind::Pay)))
}

/// Pairs of a row's index and that of its session's previous payment, which may be the same
/// purchase. A purchase sends to each endpoint once, so a repeated endpoint begins another.
fn list_possible_duplicates(counted_rows: &[CountedRow]) -> Vec<(usize, usize)> {
    let mut purchases = HashMap::<&SessionId, (&CountedRow, HashSet<_>)>::new();
    let mut pairs = Vec::new();
    for counted in counted_rows.iter().filter(|row| row.may_have_happened()) {
        let endpoint = counted.find_endpoint();
        let (previous, endpoints) = purchases
            .entry(&counted.outcome.session)
            .or_insert_with(|| (counted, HashSet::from([endpoint])));
        if !endpoints.contains(&endpoint) && may_be_same_purchase(previous, counted) {
            pairs.push((counted.index, previous.index));
        } else {
            endpoints.clear();
        }
        endpoints.insert(endpoint);
        *previous = counted;
    }
    pairs
}

/// Sets `counted_with` and `possible_duplicate_of` of `rows`, which are oldest first.
pub(super) fn relate_rows(rows: &mut [LedgerRow]) {
    let selection = select_rows(rows);
    let duplicates = list_possible_duplicates(&selection.counted_rows);
    let replacements = selection.replacements;
    let get_card_id = |row: &LedgerRow| Some(row.approval_record.approval_request.id.clone());
    for (index, later_index) in replacements {
        rows[index].counted_with = get_card_id(&rows[later_index]);
    }
    for (index, earlier_index) in duplicates {
        rows[index].possible_duplicate_of = get_card_id(&rows[earlier_index]);
    }
}

/// `rows` are oldest first, and have been through [`relate_rows`].
pub(super) fn sum_rows(rows: &[LedgerRow]) -> Vec<LedgerTotal> {
    let mut sums = BTreeMap::<Option<&str>, [Decimal; 3]>::new();
    let mut summed_cards = HashSet::new();
    let counted_rows = select_rows(rows).counted_rows;
    for counted in counted_rows.iter().filter(|row| row.may_have_happened()) {
        let CountedRow { row, amount, .. } = *counted;
        let zero = Decimal::new(0, amount.scale());
        let [confirmed, unconfirmed, duplicate] =
            sums.entry(get_currency(row)).or_insert([zero; 3]);
        let sum = match counted.outcome.state {
            OutcomeState::Verified | OutcomeState::SettledHappened => confirmed,
            _ => unconfirmed,
        };
        *sum = sum.saturating_add(amount);
        let earlier_card = row.possible_duplicate_of.as_ref();
        if earlier_card.is_some_and(|id| summed_cards.contains(id)) {
            *duplicate = duplicate.saturating_add(amount);
        }
        summed_cards.insert(&row.approval_record.approval_request.id);
    }
    let to_total = |(currency, sums): (Option<&str>, [Decimal; 3])| {
        let [confirmed, unconfirmed, duplicate] = sums;
        LedgerTotal {
            currency: currency.map(str::to_owned),
            confirmed_amount: confirmed.to_string(),
            unconfirmed_amount: unconfirmed.to_string(),
            possible_duplicate_amount: (!duplicate.is_zero()).then(|| duplicate.to_string()),
        }
    };
    sums.into_iter().map(to_total).collect()
}
