//! Mandates: approvals that the operator gives in advance, for a list of payments or within limits.

use crate::{
    ApprovalRequestId, ErrorReport, MandateId, Millis, Money, Origin, OutcomeId, SessionId,
    Signature,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Covers each payment on `site` that is within all of these limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SpendingLimit {
    #[serde(rename = "site")]
    pub origin: Origin,
    /// Names and account numbers. Each one that a request states must be listed.
    pub payees: Vec<String>,
    /// An ISO 4217 code.
    pub currency: String,
    /// The maximum for one payment, as a decimal such as "100.00".
    pub max_amount: String,
    /// The maximum for all payments together.
    pub total_amount: String,
    /// The maximum number of payments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_count: Option<u32>,
    /// `totalAmount` and `maxCount` apply to every interval of this length. By default they apply once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period_ms: Option<Millis>,
    pub expires_at: Millis,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Payment {
    /// The name or account number, as the site's request will state it.
    pub payee: String,
    /// The account number, if the request states one beside the payee's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    /// A decimal such as "120.50".
    pub amount: String,
    /// An ISO 4217 code.
    pub currency: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

/// The payments that an agent asks the operator to approve on one card.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BatchProposal {
    #[serde(rename = "site")]
    pub origin: Origin,
    pub payments: Vec<Payment>,
}

/// What the card of a batch lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct BatchDetails {
    pub lines: Vec<BatchLine>,
    /// Of the lines that are not struck, by currency.
    pub totals: Vec<Money>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct BatchLine {
    pub payment: Payment,
    pub flags: Vec<BatchFlag>,
    /// An approver removed the line, so it covers nothing.
    pub is_struck: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum BatchFlag {
    /// No payment to this payee and account was approved on this site before.
    NewPayee,
    /// An earlier line, or an unused line of another batch, has the same payee, and the same reference or else amount.
    Duplicate,
    /// A payment that was or may have been made has the same payee, and the same reference or else amount.
    AlreadyPaid,
    /// The amount is far above the batch's median, or above the earlier payments to this payee.
    UnusualAmount,
    /// The payee mixes Latin letters with Greek or Cyrillic ones, so it may imitate another.
    MixedScript,
}

/// A batch as the operator approved it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ApprovedBatch {
    pub approval_request: ApprovalRequestId,
    pub origin: Origin,
    /// The session that proposed it. After that has ended, one with the same `agent` and `profile` can use it.
    pub session: SessionId,
    pub agent: Option<String>,
    pub profile: Option<String>,
    pub lines: Vec<BatchLine>,
    pub expires_at: Millis,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MandateTerms {
    Limit(SpendingLimit),
    Batch(ApprovedBatch),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mandate {
    pub id: MandateId,
    pub terms: MandateTerms,
    /// From distinct approvers.
    pub approvals: Vec<Signature>,
    pub created_at: Millis,
    pub revoked_at: Option<Millis>,
}

impl Mandate {
    pub fn origin(&self) -> &Origin {
        match &self.terms {
            MandateTerms::Limit(limit) => &limit.origin,
            MandateTerms::Batch(batch) => &batch.origin,
        }
    }

    pub fn expires_at(&self) -> Millis {
        match &self.terms {
            MandateTerms::Limit(limit) => limit.expires_at,
            MandateTerms::Batch(batch) => batch.expires_at,
        }
    }
}

/// The part of a mandate that one submit uses. It is stored before that submit is sent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reservation {
    pub mandate: MandateId,
    pub outcome: OutcomeId,
    /// Set for a batch.
    pub line_index: Option<u32>,
    pub payment: Payment,
    pub reserved_at: Millis,
    /// When the payment became known not to have happened. From then on it does not count.
    pub released_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum MandateKind {
    Limit,
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum MandateStatus {
    Active,
    /// Its total is above the policy's threshold, and only one person has approved it.
    AwaitingSecondApproval,
    /// Every line, or the whole total or count, is used.
    Exhausted,
    Expired,
    Revoked,
}

/// A mandate and how much of it is used. A payment whose outcome is unknown counts as spent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct MandateView {
    pub id: MandateId,
    pub kind: MandateKind,
    pub status: MandateStatus,
    #[serde(rename = "site")]
    pub origin: Origin,
    /// Empty for a batch. `currency` to `spentAmount` are null for a batch.
    pub payees: Vec<String>,
    pub currency: Option<String>,
    pub max_amount: Option<String>,
    pub total_amount: Option<String>,
    pub max_count: Option<u32>,
    pub period_ms: Option<Millis>,
    /// In the current period, if the limit has one.
    pub spent_amount: Option<String>,
    /// In the current period, if the limit has one.
    pub payment_count: u32,
    pub batch: Option<BatchDetails>,
    /// The indexes in `batch.lines` that have covered a payment.
    pub used_lines: Vec<u32>,
    /// The agent that proposed the batch.
    pub agent: Option<String>,
    pub approvals: Vec<Signature>,
    pub created_at: Millis,
    pub expires_at: Millis,
    pub revoked_at: Option<Millis>,
}

/// A proposed batch, as its agent sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BatchReport {
    /// The id of its card.
    pub id: ApprovalRequestId,
    /// The session that proposed it.
    pub session: SessionId,
    pub status: BatchStatus,
    /// The indexes of the payments that the operator did not approve.
    pub struck_lines: Vec<u32>,
    /// The indexes of the payments that were or may have been sent.
    pub used_lines: Vec<u32>,
    /// Why the batch is `refused`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<ErrorReport>,
}

impl BatchReport {
    /// The report of a batch that awaits its decision.
    pub fn new(id: &ApprovalRequestId, session: &SessionId) -> Self {
        Self {
            id: id.clone(),
            session: session.clone(),
            status: BatchStatus::AwaitingApproval,
            struck_lines: Vec::new(),
            used_lines: Vec::new(),
            refusal: None,
        }
    }

    pub fn with_refusal(self, error: ErrorReport) -> Self {
        Self {
            status: BatchStatus::Refused,
            refusal: Some(error),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BatchStatus {
    AwaitingApproval,
    Approved,
    /// It was denied, withdrawn or revoked, or has expired.
    Refused,
}
