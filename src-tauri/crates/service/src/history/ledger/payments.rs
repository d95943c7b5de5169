//! The payments in the receipts, with which a batch's lines are compared.

use super::{load_rows, parse_money, totals::list_counted_rows};
use crate::error::ServiceError;
use holdpoint_broker::{EarlierPayment, has_not_paid};
use holdpoint_gate as gate;
use holdpoint_journal::Journal;
use holdpoint_model::{
    ActionKind, Disposition, ErrorReport, LedgerQuery, LedgerRow, Money, NamedValue, Origin,
    Outcome, Write,
};
use holdpoint_money::Decimal;

/// The payments on `site` that were or may have been made, whatever released them.
pub(crate) async fn load_earlier_payments(
    journal: &Journal,
    site: &Origin,
) -> Result<Vec<EarlierPayment>, ErrorReport> {
    let origin = Origin::parse_origin(&site.0)?;
    let journal = journal.clone();
    let load = tokio::task::spawn_blocking(move || {
        let rows = load_rows(&journal, &LedgerQuery::default())?;
        let payments = list_counted_rows(&rows)
            .filter(|(_, outcome)| outcome.origins.contains(&origin) && !has_not_paid(outcome))
            .flat_map(|(row, outcome)| list_payments(row, outcome));
        Ok(payments.collect())
    });
    load.await.map_err(|_| ServiceError::ShuttingDown)?
}

fn iter_texts(values: &[NamedValue]) -> impl Iterator<Item = String> {
    values.iter().map(|named| named.value.clone())
}

fn list_payments(row: &LedgerRow, outcome: &Outcome) -> Vec<EarlierPayment> {
    let card = &row.approval_record.approval_request;
    let details = &card.details;
    if !matches!(details.action_kind, None | Some(ActionKind::Pay)) {
        return Vec::new();
    }
    let build_payment = |money: Money| {
        Some(EarlierPayment {
            outcome: outcome.id.clone(),
            paid_at: card.created_at,
            amount: Decimal::from_str_exact(&money.amount).ok()?,
            currency: money.currency,
            ..EarlierPayment::default()
        })
    };
    let convert_write = |write: &Write| {
        Some(EarlierPayment {
            payee: write.payee.clone(),
            reference: gate::find_reference(&write.values),
            texts: iter_texts(&write.values).collect(),
            ..build_payment(parse_money(write.amount.as_deref()?)?)?
        })
    };
    // Requests that were held together share a card, whose amount is their sum.
    let payments: Vec<_> = card.requests.iter().filter_map(convert_write).collect();
    if payments.len() > 1 {
        return payments;
    }
    // A card from before the click has no request, so the outcome supplies the values.
    let sent_writes = outcome
        .requests
        .iter()
        .filter(|record| card.requests.is_empty() && record.disposition == Disposition::Approved)
        .map(|record| &record.write);
    let writes: Vec<_> = card.requests.iter().chain(sent_writes).collect();
    let sent_payee = writes.iter().find_map(|write| write.payee.clone());
    let sent_reference = writes
        .iter()
        .find_map(|write| gate::find_reference(&write.values));
    let texts = writes
        .iter()
        .flat_map(|write| iter_texts(&write.values))
        .chain(iter_texts(&details.fields))
        .chain(details.action.clone());
    let payment = row.money.clone().and_then(build_payment);
    Vec::from_iter(payment.map(|payment| EarlierPayment {
        payee: details.payee.clone().or(sent_payee),
        reference: row.reference.clone().or(sent_reference),
        texts: texts.collect(),
        ..payment
    }))
}
