//! Queries on the receipts, and their results.

use crate::{
    ApprovalRecord, ApprovalRequestId, ApprovalStatus, MandateId, Millis, Money, Outcome, RuleId,
    ScreenshotId,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Every field that is given must match. Text is compared without regard to case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct LedgerQuery {
    /// The earliest time at which the card was raised, inclusive.
    pub start: Option<Millis>,
    /// The latest time, exclusive.
    pub end: Option<Millis>,
    /// Words that must all occur in the row's facts, fields, names or order number.
    pub text: Option<String>,
    pub agent: Option<String>,
    pub approver: Option<String>,
    pub mandate: Option<MandateId>,
    pub rule: Option<RuleId>,
    /// A substring of the payee.
    pub payee: Option<String>,
    pub currency: Option<String>,
    /// A decimal, inclusive.
    pub min_amount: Option<String>,
    /// A decimal, inclusive.
    pub max_amount: Option<String>,
    pub status: Option<ApprovalStatus>,
    /// The number of matching rows to skip. An export ignores it, and `limit`.
    pub offset: Option<u32>,
    /// The page size: 100 by default, 1,000 at most.
    pub limit: Option<u32>,
}

/// What the site showed when a submit was verified.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Confirmation {
    pub screenshot: Option<ScreenshotId>,
    pub order_number: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct LedgerRow {
    #[serde(rename = "receipt")]
    pub approval_record: ApprovalRecord,
    pub outcome: Option<Outcome>,
    pub confirmation: Option<Confirmation>,
    /// Who decided the card, or approved its mandate.
    pub approvers: Vec<String>,
    pub money: Option<Money>,
    /// The payment's reference or invoice number, if the card's request or form had one.
    pub reference: Option<String>,
    /// The later card of the same submit or purchase, whose amount counts in place of this row's.
    pub counted_with: Option<ApprovalRequestId>,
    /// An earlier card that may be for the same purchase. Both count, since there is no evidence.
    pub possible_duplicate_of: Option<ApprovalRequestId>,
}

/// The sums of one currency. Each submit or purchase counts once, however many cards it had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct LedgerTotal {
    pub currency: Option<String>,
    /// Of the submits that are verified, or that the operator settled as happened.
    pub confirmed_amount: String,
    /// Of the submits that were or may have been sent, and are not verified.
    pub unconfirmed_amount: String,
    /// The part of those two sums that may count one purchase again. Absent if there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub possible_duplicate_amount: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct LedgerPage {
    /// Newest first.
    pub rows: Vec<LedgerRow>,
    /// Of all rows that match, as are `totals`.
    pub row_count: u32,
    pub totals: Vec<LedgerTotal>,
    /// The values that occur between `start` and `end`, whatever the other filters.
    pub agents: Vec<String>,
    pub approvers: Vec<String>,
    pub currencies: Vec<String>,
}
