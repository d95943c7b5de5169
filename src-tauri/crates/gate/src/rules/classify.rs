//! Applies the rule table to each call of a request.

use super::rule::{Classification, Rule};
use super::table::RULES;
use crate::decode::{Call, CallKind};
use crate::features::{CallFeatures, InputFeatures, RequestFeatures};
use holdpoint_model::RiskClass;

/// Replaces a harmless classification if part of the request was not decoded.
pub const INCOMPLETE_REQUEST_RULE_ID: &str = "request.incomplete";

/// Returns `None` for a read. A batch takes the classification of its riskiest call.
pub fn classify_request(features: &RequestFeatures) -> Option<Classification> {
    // Among equal classes the first gives the reason, which should not be that of a header frame.
    let mut calls: Vec<_> = features.request.body.calls.iter().collect();
    calls.sort_by_key(|call| matches!(call.kind, CallKind::Heartbeat | CallKind::ControlFrame));
    let input = InputFeatures::new(features);
    let classify_call = |call: &Call| {
        let call_features = CallFeatures::new(features, input, call);
        Some(find_rule(&call_features)?.create_classification(&call_features))
    };
    let mut classifications = Vec::new();
    for call in calls {
        match call.split_by_operation(features.request.get_procedure_list()) {
            Some(parts) => classifications.extend(parts.iter().filter_map(classify_call)),
            None => classifications.extend(classify_call(call)),
        }
    }
    if let Some(read) = features.without_override() {
        classifications.extend(classify_request(&read));
    }
    let riskiest = classifications
        .into_iter()
        .min_by_key(|classification| rank_by_risk(classification.class))?;
    if features.request.write.incomplete && riskiest.class.is_harmless() {
        return Some(Classification {
            rule_id: INCOMPLETE_REQUEST_RULE_ID,
            class: RiskClass::Unknown,
            reason: "Part of the request cannot be read.".to_owned(),
        });
    }
    Some(riskiest)
}

/// The first rule that applies to the call and matches it.
pub fn find_rule(features: &CallFeatures) -> Option<&'static Rule> {
    let call_type = features.get_call_type();
    RULES
        .iter()
        .find(|rule| rule.applies_to.contains(&call_type) && (rule.matches)(features))
}

/// The riskiest class ranks first.
fn rank_by_risk(class: RiskClass) -> u8 {
    match class {
        RiskClass::Transaction => 0,
        RiskClass::Unknown => 1,
        RiskClass::Reversible => 2,
        RiskClass::NoSideEffect => 3,
    }
}
