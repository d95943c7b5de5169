//! The facts that a card states.

use crate::{NamedValue, Origin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// What a card states, taken only from the page and the request. Secrets are masked, and look-alike hosts and bidirectional controls are escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Facts")]
pub struct ApprovalDetails {
    /// The action, site, amount and payee in one line.
    pub headline: String,
    #[serde(rename = "site")]
    pub origin: Origin,
    pub url: String,
    pub control: Option<String>,
    pub amount: Option<String>,
    pub payee: Option<String>,
    /// The lines of page text around the control.
    pub summary: Vec<String>,
    /// The visible form fields.
    pub fields: Vec<NamedValue>,
    pub hidden_fields: Vec<NamedValue>,
    pub warnings: Vec<String>,
    /// The kind of the warning at each index of `warnings`. Empty on a card from storage format 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warning_kinds: Vec<WarningKind>,
    /// The headline without the amount, the payee and the site, such as "Pay invoice INV-2417".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action_kind: Option<ActionKind>,
    /// `amount` as a number. Absent if that is unknown, or is in several currencies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub money: Option<Money>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<FactSources>,
    /// The facts for which the page and the request give different values. The card states the request's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disagreements: Vec<Disagreement>,
    /// What is bought, if the page's prices add up to the amount.
    #[serde(default)]
    pub items: Vec<OrderItem>,
    /// The fields that differ from what the page first showed.
    #[serde(default)]
    pub changes: Vec<FieldChange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery_address: Option<String>,
}

impl ApprovalDetails {
    /// Appends a warning, unless one with the same `text` is present.
    pub fn add_warning(&mut self, kind: WarningKind, text: String) {
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
            self.warning_kinds.push(kind);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    /// The page and the request give different values, which `disagreements` lists.
    Disagreement,
    /// The same submit or order was sent recently.
    Repeat,
    /// The request may carry a change that the operator denied.
    DeniedChange,
    /// The request charges again within a transaction that was already approved.
    SecondCharge,
    /// The request starts a recurring payment.
    Subscription,
    /// The request, the form or the control's frame is on another site than the page.
    OtherSite,
    /// An internationalized host name may imitate another.
    LookalikeHost,
    /// Part of the request cannot be decoded.
    UnreadableRequest,
    /// Some text has bidirectional control characters.
    HiddenCharacters,
    /// A fact was read from a page that a CDP client's scripts can rewrite.
    ScriptedPage,
    /// The request is named as a payment and states no amount, so it may only open a dialog.
    PossiblePayment,
}

/// What the submit is known to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    Pay,
    /// Deletes or cancels.
    Delete,
    /// Sends or publishes.
    Send,
    /// Changes who has access.
    Grant,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Money {
    /// A decimal in major units with no grouping, such as "48200.00".
    pub amount: String,
    /// The ISO 4217 code. Null if there is no currency, or only a symbol that several share, such as "$".
    pub currency: Option<String>,
}

/// Where each fact was read. Null for a fact that the card does not state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct FactSources {
    pub action: Option<FactSource>,
    pub amount: Option<FactSource>,
    pub currency: Option<FactSource>,
    pub payee: Option<FactSource>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum FactSource {
    Request,
    Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Disagreement {
    pub fact: FactName,
    pub page: String,
    pub request: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum FactName {
    Action,
    /// The amount or its currency.
    Amount,
    Payee,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct OrderItem {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quantity: Option<u32>,
    /// The price of the whole quantity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct FieldChange {
    pub label: String,
    pub before: String,
    pub after: String,
}
