//! The payments that were or may have been made, and whether a batch line repeats one.

use super::account::parse_amount;
use holdpoint_gate::normalize_payee;
use holdpoint_model::{Millis, OutcomeId, Payment, Reservation, limits::MANDATE_RETENTION_MS};
use holdpoint_money::Decimal;
use std::collections::{HashMap, HashSet};

/// A shorter word, such as a quantity, may equal a reference by chance.
const MIN_REFERENCE_WORD_BYTES: usize = 4;

/// What a receipt or a reservation states about one payment.
#[derive(Clone, Debug, Default)]
pub struct EarlierPayment {
    pub outcome: OutcomeId,
    pub paid_at: Millis,
    pub amount: Decimal,
    pub currency: Option<String>,
    pub payee: Option<String>,
    pub reference: Option<String>,
    /// Its card's action and fields, and its request's values. Any may hold the payee or the reference.
    pub texts: Vec<String>,
}

impl From<&Reservation> for EarlierPayment {
    fn from(reservation: &Reservation) -> Self {
        let payment = reservation.payment.clone();
        Self {
            outcome: reservation.outcome.clone(),
            paid_at: reservation.reserved_at,
            amount: parse_amount(&payment.amount),
            currency: Some(payment.currency),
            payee: Some(payment.payee),
            reference: payment.reference,
            texts: Vec::from_iter(payment.account),
        }
    }
}

fn normalize_reference(text: &str) -> String {
    let characters = text.chars().filter(|c| c.is_alphanumeric());
    characters.flat_map(char::to_lowercase).collect()
}

/// The words of `text` that may be a reference, normalised.
fn iter_reference_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split_whitespace().map(normalize_reference);
    words.filter(|word| word.len() >= MIN_REFERENCE_WORD_BYTES && word.contains(char::is_numeric))
}

/// An [`EarlierPayment`] with its texts normalised.
struct PaidEntry {
    paid_at: Millis,
    amount: Decimal,
    currency: Option<String>,
    /// Absent if the payee is unknown, or is only an account or an id.
    payee_name: Option<String>,
    payee_candidates: HashSet<String>,
    reference: Option<String>,
}

impl PaidEntry {
    /// Whether it went to one of `payees`. A card may give a name with an addition, such as "Ltd".
    fn has_payee(&self, payees: &[String]) -> bool {
        let contains_words =
            |text: &str, part: &str| format!(" {text} ").contains(&format!(" {part} "));
        payees.iter().any(|payee| {
            self.payee_candidates.contains(payee)
                || self
                    .payee_name
                    .as_ref()
                    .is_some_and(|name| contains_words(name, payee) || contains_words(payee, name))
        })
    }

    fn has_amount(&self, payment: &Payment) -> bool {
        let mut currencies = self.currency.iter();
        self.amount == parse_amount(&payment.amount)
            && currencies.all(|currency| *currency == payment.currency)
    }
}

#[derive(Default)]
pub(super) struct PaidIndex {
    entries: Vec<PaidEntry>,
    indexes_by_reference: HashMap<String, Vec<usize>>,
    indexes_by_amount: HashMap<Decimal, Vec<usize>>,
}

impl PaidIndex {
    pub fn insert(&mut self, payment: EarlierPayment) {
        let index = self.entries.len();
        let reference = payment.reference.as_deref().map(normalize_reference);
        let reference = reference.filter(|reference| !reference.is_empty());
        let texts = payment.texts.iter().chain(&payment.reference);
        let words = texts.flat_map(|text| iter_reference_words(text));
        for word in words.chain(reference.clone()).collect::<HashSet<_>>() {
            self.indexes_by_reference
                .entry(word)
                .or_default()
                .push(index);
        }
        self.indexes_by_amount
            .entry(payment.amount)
            .or_default()
            .push(index);
        let payee_candidates = payment.texts.iter().chain(&payment.payee);
        let payee = payment.payee.as_deref().map(normalize_payee);
        self.entries.push(PaidEntry {
            paid_at: payment.paid_at,
            amount: payment.amount,
            currency: payment.currency,
            payee_name: payee
                .filter(|payee| payee.contains(' ') || !payee.contains(char::is_numeric)),
            payee_candidates: payee_candidates.map(|text| normalize_payee(text)).collect(),
            reference,
        });
    }

    /// Whether `payment` has the reference of an earlier one or, unless their references differ,
    /// the amount of a recent one.
    pub fn contains(&self, payment: &Payment, now: Millis) -> bool {
        let payees = payment.account.iter().chain([&payment.payee]);
        let payees: Vec<_> = payees.map(|payee| normalize_payee(payee)).collect();
        let reference = payment.reference.as_deref();
        let matches_by_reference = |entry: &PaidEntry| {
            entry.has_payee(&payees) || entry.payee_name.is_none() && entry.has_amount(payment)
        };
        let matches_by_amount = |entry: &PaidEntry| {
            let references = reference.zip(entry.reference.as_ref());
            entry.paid_at + MANDATE_RETENTION_MS > now
                && entry.has_amount(payment)
                && entry.has_payee(&payees)
                && references
                    .is_none_or(|(text, paid)| iter_reference_words(text).any(|word| word == *paid))
        };
        let by_reference =
            reference.and_then(|text| self.indexes_by_reference.get(&normalize_reference(text)));
        let by_amount = self.indexes_by_amount.get(&parse_amount(&payment.amount));
        self.iter_entries(by_reference).any(matches_by_reference)
            || self.iter_entries(by_amount).any(matches_by_amount)
    }

    fn iter_entries(&self, indexes: Option<&Vec<usize>>) -> impl Iterator<Item = &PaidEntry> {
        let indexes = indexes.into_iter().flatten();
        indexes.map(|index| &self.entries[*index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Millis = 2 * MANDATE_RETENTION_MS;
    const PAYEE: Option<&str> = Some("Aspen Timber");

    fn build_earlier(payee: Option<&str>, amount: &str, reference: Option<&str>) -> EarlierPayment {
        EarlierPayment {
            paid_at: NOW,
            amount: parse_amount(amount),
            payee: payee.map(str::to_owned),
            reference: reference.map(str::to_owned),
            ..EarlierPayment::default()
        }
    }

    fn is_flagged(earlier: EarlierPayment, reference: Option<&str>) -> bool {
        let mut index = PaidIndex::default();
        index.insert(earlier);
        let payment = Payment {
            payee: "Aspen Timber".to_owned(),
            account: Some("DE89 3704 0044 0532 0130 00".to_owned()),
            amount: "40.00".to_owned(),
            currency: "EUR".to_owned(),
            reference: reference.map(str::to_owned),
        };
        index.contains(&payment, NOW)
    }

    #[test]
    fn line_is_compared_by_reference_or_else_by_amount() {
        let reference = Some("AT-2207");
        let cases = [
            (PAYEE, "15", Some("at 2207"), reference, true),
            (PAYEE, "15", Some("Invoice AT-2207"), reference, true),
            (PAYEE, "40", reference, Some("Invoice AT-2207"), true),
            (Some("Aspen Timber Ltd"), "40", reference, reference, true),
            (Some("DE89370400440532013000"), "40", None, None, true),
            (Some("17"), "40", reference, reference, true),
            (PAYEE, "40", None, reference, true),
            (PAYEE, "40", reference, None, true),
            (PAYEE, "40", Some("AT-22070"), reference, false),
            (PAYEE, "41", None, reference, false),
            (Some("Birch Supply"), "40", reference, reference, false),
            (None, "41", reference, reference, false),
            (None, "40", None, None, false),
        ];
        for case @ (payee, amount, paid_reference, line_reference, expected) in cases {
            let earlier = build_earlier(payee, amount, paid_reference);
            assert_eq!(is_flagged(earlier, line_reference), expected, "{case:?}");
        }
    }

    #[test]
    fn reference_is_found_in_the_action_of_a_card() {
        let earlier = EarlierPayment {
            texts: vec!["Pay invoice “AT-2207”".to_owned()],
            ..build_earlier(None, "40", None)
        };
        assert!(is_flagged(earlier, Some("AT-2207")));
    }

    #[test]
    fn old_payment_matches_only_by_its_reference() {
        let earlier = EarlierPayment {
            paid_at: 0,
            ..build_earlier(PAYEE, "40", Some("AT-2207"))
        };
        assert!(is_flagged(earlier.clone(), Some("AT-2207")));
        assert!(!is_flagged(earlier, None));
    }

    #[test]
    fn amount_in_another_currency_does_not_match() {
        let earlier = EarlierPayment {
            currency: Some("GBP".to_owned()),
            ..build_earlier(PAYEE, "40", None)
        };
        assert!(!is_flagged(earlier, None));
    }
}
