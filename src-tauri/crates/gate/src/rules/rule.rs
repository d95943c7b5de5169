//! A request rule, and the classification that a rule gives.

use crate::features::{CallFeatures, CallType};
use holdpoint_model::RiskClass;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Classification {
    /// Identifies the rule that matched. It does not change between releases.
    pub rule_id: &'static str,
    pub class: RiskClass,
    /// A sentence for the operator.
    pub reason: String,
}

pub enum Reason {
    Fixed(&'static str),
    /// A sentence that names the control or the action.
    Formatted(fn(&CallFeatures) -> String),
}

pub struct Rule {
    pub id: &'static str,
    pub applies_to: &'static [CallType],
    pub class: RiskClass,
    pub reason: Reason,
    /// May assume that no earlier rule matched.
    pub matches: fn(&CallFeatures) -> bool,
}

impl Rule {
    pub fn create_classification(&self, features: &CallFeatures) -> Classification {
        let reason = match self.reason {
            Reason::Fixed(reason) => reason.to_owned(),
            Reason::Formatted(format_reason) => format_reason(features),
        };
        Classification {
            rule_id: self.id,
            class: self.class,
            reason,
        }
    }
}
