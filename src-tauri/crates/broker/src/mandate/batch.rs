//! The card of a batch: its lines, flags and totals.

use super::{
    account::{get_payee_key, parse_amount, sum_lines},
    paid::{EarlierPayment, PaidIndex},
    table::MandateTable,
    validation::MandateError,
};
use holdpoint_gate as gate;
use holdpoint_model::{
    ActionKind, ApprovalRequest, ApprovalStage, BatchDetails, BatchFlag, BatchLine, BatchProposal,
    Millis, Money, Origin, Payment,
};
use holdpoint_money::Decimal;
use std::collections::{HashMap, HashSet};

/// An amount is unusual above this multiple of the batch's median, or of the largest earlier
/// payment to its payee.
const UNUSUAL_AMOUNT_FACTOR: u32 = 5;
const MIN_LINES_FOR_MEDIAN: usize = 3;

type PayeeKey = (String, Option<String>);

/// The payee, and the reference or else the amount.
type InvoiceKey = (PayeeKey, String);

fn get_invoice_key(payment: &Payment) -> InvoiceKey {
    let invoice = match &payment.reference {
        Some(reference) => reference.to_lowercase(),
        None => format!("{} {}", payment.amount, payment.currency),
    };
    (get_payee_key(payment), invoice)
}

/// What was paid on one origin, and what its batches may still pay.
#[derive(Default)]
struct PaymentHistory {
    paid: PaidIndex,
    listed: HashSet<InvoiceKey>,
    /// By payee and currency.
    max_amounts: HashMap<(PayeeKey, String), Decimal>,
}

impl PaymentHistory {
    fn new(
        mandates: &MandateTable,
        receipt_payments: Vec<EarlierPayment>,
        origin: &Origin,
        now: Millis,
    ) -> Self {
        let mut history = Self::default();
        let mut reserved_outcomes = HashSet::new();
        for account in mandates.list_on_origin(origin) {
            for reservation in account.list_spent() {
                let payment = &reservation.payment;
                history.paid.insert(reservation.into());
                reserved_outcomes.insert((&reservation.outcome, parse_amount(&payment.amount)));
                let key = (get_payee_key(payment), payment.currency.clone());
                let max_amount = history.max_amounts.entry(key).or_default();
                *max_amount = parse_amount(&payment.amount).max(*max_amount);
            }
            if let Some(batch) = account.as_batch().filter(|_| account.is_in_force(now)) {
                let used_lines = account.collect_used_lines();
                let unused = (0..)
                    .zip(&batch.lines)
                    .filter(|(index, line)| !line.is_struck && !used_lines.contains(index));
                history
                    .listed
                    .extend(unused.map(|(_, line)| get_invoice_key(&line.payment)));
            }
        }
        // A reservation states its payment more exactly than the receipt does.
        for payment in receipt_payments {
            if !reserved_outcomes.contains(&(&payment.outcome, payment.amount)) {
                history.paid.insert(payment);
            }
        }
        history
    }
}

/// The median amount of each currency that has enough `payments`.
fn compute_medians(payments: &[Payment]) -> HashMap<String, Decimal> {
    let mut amounts_by_currency = HashMap::<_, Vec<_>>::new();
    for payment in payments {
        let amounts = amounts_by_currency
            .entry(payment.currency.clone())
            .or_default();
        amounts.push(parse_amount(&payment.amount));
    }
    amounts_by_currency
        .into_iter()
        .filter(|(_, amounts)| amounts.len() >= MIN_LINES_FOR_MEDIAN)
        .map(|(currency, mut amounts)| {
            amounts.sort();
            (currency, amounts[(amounts.len() - 1) / 2])
        })
        .collect()
}

/// Drafts the card of a validated `proposal`. `is_known_payee` takes a name or an account.
pub(crate) fn build_batch_card(
    proposal: BatchProposal,
    mandates: &MandateTable,
    receipt_payments: Vec<EarlierPayment>,
    is_known_payee: impl Fn(&str) -> bool,
    now: Millis,
) -> ApprovalRequest {
    let mut history = PaymentHistory::new(mandates, receipt_payments, &proposal.origin, now);
    let medians = compute_medians(&proposal.payments);
    let build_line = |payment: Payment| {
        let invoice_key = get_invoice_key(&payment);
        let max_paid = history
            .max_amounts
            .get(&(get_payee_key(&payment), payment.currency.clone()));
        let is_unusual = max_paid
            .or(medians.get(&payment.currency))
            .is_some_and(|usual| {
                parse_amount(&payment.amount) > usual * Decimal::from(UNUSUAL_AMOUNT_FACTOR)
            });
        let is_known = is_known_payee(&payment.payee)
            && payment.account.as_deref().is_none_or(&is_known_payee);
        let flags = [
            (BatchFlag::NewPayee, !is_known),
            (BatchFlag::AlreadyPaid, history.paid.contains(&payment, now)),
            (BatchFlag::Duplicate, !history.listed.insert(invoice_key)),
            (BatchFlag::UnusualAmount, is_unusual),
            (
                BatchFlag::MixedScript,
                gate::has_mixed_scripts(&payment.payee),
            ),
        ];
        BatchLine {
            flags: flags
                .into_iter()
                .filter_map(|(flag, is_set)| is_set.then_some(flag))
                .collect(),
            payment,
            is_struck: false,
        }
    };
    let mut card = ApprovalRequest {
        stage: ApprovalStage::Batch,
        reason: "The agent wrote this list. Each approved line covers one request that states \
                 exactly these values."
            .to_owned(),
        batch: Some(BatchDetails {
            lines: proposal.payments.into_iter().map(build_line).collect(),
            totals: Vec::new(),
        }),
        ..ApprovalRequest::default()
    };
    card.details.url = proposal.origin.0.clone();
    card.details.origin = proposal.origin;
    card.details.action_kind = Some(ActionKind::Pay);
    update_totals(&mut card);
    card
}

/// Strikes the lines at `indexes`, in addition to those that an earlier approver struck.
pub(crate) fn strike_lines(
    card: &mut ApprovalRequest,
    indexes: &[u32],
) -> Result<(), MandateError> {
    let batch = card
        .batch
        .as_mut()
        .ok_or(MandateError::StrikeWithoutBatch)?;
    let mut lines = batch.lines.clone();
    let line_count = lines.len();
    for &index in indexes {
        let line = lines.get_mut(index as usize);
        line.ok_or(MandateError::LineOutOfRange { index, line_count })?
            .is_struck = true;
    }
    if lines.iter().all(|line| line.is_struck) {
        return Err(MandateError::AllLinesStruck);
    }
    batch.lines = lines;
    update_totals(card);
    Ok(())
}

/// Makes the facts of `card` state its lines that are not struck.
fn update_totals(card: &mut ApprovalRequest) {
    let Some(batch) = &mut card.batch else { return };
    batch.totals = sum_lines(&batch.lines);
    let format_money = |Money { amount, currency }: &Money| {
        format!("{amount} {}", currency.as_deref().unwrap_or_default())
    };
    let amounts: Vec<_> = batch.totals.iter().map(format_money).collect();
    let amount = amounts.join(" + ");
    let action = match batch.lines.iter().filter(|line| !line.is_struck).count() {
        1 => "Make 1 payment".to_owned(),
        count => format!("Make {count} payments"),
    };
    let details = &mut card.details;
    details.headline = format!("{action} of {amount} in all on {}", details.origin);
    details.action = Some(action);
    details.amount = Some(amount);
    details.money = match batch.totals.as_slice() {
        [total] => Some(total.clone()),
        _ => None,
    };
}
