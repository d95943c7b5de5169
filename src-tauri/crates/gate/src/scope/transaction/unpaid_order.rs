//! An order that its approved click only created, and the provider's page on which it is paid.

use super::{Transaction, stage::PaymentStatus};
use crate::features::{Label, page_facts};
use crate::scope::confirmation::{covers_action, has_same_payee, is_same_price};
use crate::scope::stages::recurrence::mentions_recurrence;
use crate::vocabulary::category::PAY;
use holdpoint_model::{Gesture, InputContext};

impl Transaction {
    /// Whether a response has named an order or a payment, and no stage may have moved money.
    pub fn is_unpaid_order(&self) -> bool {
        self.is_payment()
            && self.issued.has_response_identifier()
            && self.status != PaymentStatus::Settled
            && !self.has_charged()
    }

    /// Whether the page of `next` states `card_amount`, and no other payee, action or recurrence than
    /// the approved page did.
    pub fn is_restated_by(&self, card_amount: &str, next: &InputContext) -> bool {
        self.shown.as_deref().is_some_and(|shown| {
            next.control.gesture == Gesture::Activate
                && covers_action(PAY, Label::from_control(&next.control).action)
                && page_facts::find_amount(next)
                    .is_some_and(|amount| is_same_price(card_amount, &amount))
                && has_same_payee(shown, next)
                && (mentions_recurrence(shown) || !mentions_recurrence(next))
        })
    }
}
