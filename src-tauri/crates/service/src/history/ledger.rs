//! Filters and sums the receipts.

mod payments;
mod totals;

pub(crate) use payments::load_earlier_payments;

use crate::error::ServiceError;
use holdpoint_gate as gate;
use holdpoint_journal::Journal;
use holdpoint_model::{
    ApprovalRecord, ErrorReport, LedgerPage, LedgerQuery, LedgerRow, Millis, Money,
};
use holdpoint_money::{self as money, Decimal};
use std::collections::BTreeSet;
use totals::{relate_rows, sum_rows};

const DEFAULT_PAGE_SIZE: u32 = 100;
const MAX_PAGE_SIZE: u32 = 1_000;

/// The rows between `query.start` and `query.end`, oldest first.
pub(super) fn load_rows(
    journal: &Journal,
    query: &LedgerQuery,
) -> Result<Vec<LedgerRow>, ErrorReport> {
    let (start, end) = (query.start.unwrap_or(0), query.end.unwrap_or(Millis::MAX));
    let confirmations = journal.list_confirmations(start, end)?;
    let records = journal.list_approval_records(start, end)?.into_iter();
    let rows = records.map(|(approval_record, outcome)| LedgerRow {
        confirmation: outcome
            .as_ref()
            .and_then(|outcome| confirmations.get(&outcome.id).cloned()),
        approvers: list_approvers(&approval_record),
        money: find_money(&approval_record),
        reference: find_reference(&approval_record),
        approval_record,
        outcome,
        counted_with: None,
        possible_duplicate_of: None,
    });
    let mut rows: Vec<_> = rows.collect();
    relate_rows(&mut rows);
    Ok(rows)
}

fn list_approvers(record: &ApprovalRecord) -> Vec<String> {
    let signatures = record
        .approval_request
        .approvals
        .iter()
        .chain(&record.decided_by);
    let mut names: Vec<_> = signatures.map(|signature| signature.name.clone()).collect();
    names.dedup();
    names
}

/// The request's own reference, or else the form's. A card with several requests has none.
fn find_reference(record: &ApprovalRecord) -> Option<String> {
    let card = &record.approval_request;
    let request_values = match card.requests.as_slice() {
        [] => &[][..],
        [write] => &write.values,
        _ => return None,
    };
    card.details.amount.as_ref()?;
    gate::find_reference(request_values).or_else(|| gate::find_reference(&card.details.fields))
}

/// A receipt of storage format 1 has its amount only as text.
fn find_money(record: &ApprovalRecord) -> Option<Money> {
    let details = &record.approval_request.details;
    let parse_text = || parse_money(details.amount.as_deref()?);
    details.money.clone().or_else(parse_text)
}

fn parse_money(text: &str) -> Option<Money> {
    if !money::is_amount(text) {
        return None;
    }
    let amount = money::parse_amount(text, None, money::get_exponent(text))?;
    let code = text
        .split_whitespace()
        .find(|word| money::is_currency_code(word));
    Some(Money {
        amount: amount.to_string(),
        currency: code.map(str::to_uppercase),
    })
}

fn get_amount(row: &LedgerRow) -> Option<Decimal> {
    Decimal::from_str_exact(&row.money.as_ref()?.amount).ok()
}

fn get_currency(row: &LedgerRow) -> Option<&str> {
    row.money.as_ref()?.currency.as_deref()
}

pub(super) struct LedgerFilter<'a> {
    query: &'a LedgerQuery,
    /// In lower case.
    words: Vec<String>,
    min_amount: Option<Decimal>,
    max_amount: Option<Decimal>,
}

impl<'a> LedgerFilter<'a> {
    pub fn new(query: &'a LedgerQuery) -> Result<Self, ServiceError> {
        let parse_bound = |text: &Option<String>, field| {
            let result = text
                .as_deref()
                .map(|text| Decimal::from_str_exact(text.trim()));
            result
                .transpose()
                .map_err(|_| ServiceError::InvalidAmountFilter { field })
        };
        let text = query.text.as_deref().unwrap_or_default();
        Ok(Self {
            query,
            words: text.split_whitespace().map(str::to_lowercase).collect(),
            min_amount: parse_bound(&query.min_amount, "minAmount")?,
            max_amount: parse_bound(&query.max_amount, "maxAmount")?,
        })
    }

    pub fn matches_row(&self, row: &LedgerRow) -> bool {
        let query = self.query;
        let card = &row.approval_record.approval_request;
        let is_named = |expected: &Option<String>, actual: Option<&str>| {
            expected.as_ref().is_none_or(|expected| {
                actual.is_some_and(|actual| actual.to_lowercase() == expected.to_lowercase())
            })
        };
        let payee = card
            .details
            .payee
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let amount = get_amount(row);
        query
            .status
            .is_none_or(|status| status == row.approval_record.status)
            && (query.mandate.is_none() || query.mandate == card.mandate)
            && (query.rule.is_none() || query.rule == card.rule)
            && is_named(&query.agent, card.agent.as_deref())
            && is_named(&query.currency, get_currency(row))
            && (query.approver.is_none()
                || row
                    .approvers
                    .iter()
                    .any(|name| is_named(&query.approver, Some(name))))
            && query
                .payee
                .as_ref()
                .is_none_or(|part| payee.contains(&part.trim().to_lowercase()))
            && self
                .min_amount
                .is_none_or(|min| amount.is_some_and(|amount| amount >= min))
            && self
                .max_amount
                .is_none_or(|max| amount.is_some_and(|amount| amount <= max))
            && self.matches_words(row)
    }

    fn matches_words(&self, row: &LedgerRow) -> bool {
        if self.words.is_empty() {
            return true;
        }
        let card = &row.approval_record.approval_request;
        let details = &card.details;
        let request_values = card.requests.iter().flat_map(|write| &write.values);
        let payments = card
            .batch
            .iter()
            .flat_map(|batch| &batch.lines)
            .map(|line| &line.payment);
        let texts: Vec<_> = [&details.headline, &details.url, &card.id.0]
            .into_iter()
            .chain(
                [&details.payee, &details.amount, &card.agent]
                    .into_iter()
                    .flatten(),
            )
            .chain(&details.summary)
            .chain(
                details
                    .fields
                    .iter()
                    .chain(request_values)
                    .map(|field| &field.value),
            )
            .chain(payments.flat_map(|payment| payment.reference.iter().chain([&payment.payee])))
            .chain(&row.approvers)
            .chain(row.money.as_ref().map(|money| &money.amount))
            .chain(
                row.confirmation
                    .iter()
                    .flat_map(|found| &found.order_number),
            )
            .map(|text| text.to_lowercase())
            .collect();
        self.words
            .iter()
            .all(|word| texts.iter().any(|text| text.contains(word)))
    }
}

/// `rows` are oldest first, and not yet filtered.
pub(super) fn build_page(mut rows: Vec<LedgerRow>, filter: &LedgerFilter) -> LedgerPage {
    let collect_distinct = |list_values: fn(&LedgerRow) -> Vec<String>| {
        Vec::from_iter(rows.iter().flat_map(list_values).collect::<BTreeSet<_>>())
    };
    let agents =
        collect_distinct(|row| Vec::from_iter(row.approval_record.approval_request.agent.clone()));
    let approvers = collect_distinct(|row| row.approvers.clone());
    let currencies = collect_distinct(|row| Vec::from_iter(get_currency(row).map(str::to_owned)));
    rows.retain(|row| filter.matches_row(row));
    let offset = filter.query.offset.unwrap_or(0) as usize;
    let page_size = filter
        .query
        .limit
        .unwrap_or(DEFAULT_PAGE_SIZE)
        .min(MAX_PAGE_SIZE) as usize;
    LedgerPage {
        row_count: rows.len() as u32,
        totals: sum_rows(&rows),
        rows: rows
            .into_iter()
            .rev()
            .skip(offset)
            .take(page_size)
            .collect(),
        agents,
        approvers,
        currencies,
    }
}

#[cfg(test)]
mod tests;
