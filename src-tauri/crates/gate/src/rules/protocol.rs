//! Calls that their protocol identifies: GraphQL queries, heartbeats and control frames.

use crate::decode::{CallKind, payment::has_payment_instrument};
use crate::features::{CallFeatures, command::is_unambiguous_command, page_facts};
use crate::vocabulary::category::*;

/// GraphQL does not prevent a query field such as `deleteUser` from writing.
pub fn is_query_named_as_command(features: &CallFeatures) -> bool {
    features.call.kind == CallKind::GraphqlQuery
        && features
            .call
            .operations
            .iter()
            .any(|operation| is_unambiguous_command(operation))
}

pub fn is_graphql_query(features: &CallFeatures) -> bool {
    features.call.kind == CallKind::GraphqlQuery && !features.names.path.intersects(IRREVERSIBLE)
}

pub fn is_heartbeat(features: &CallFeatures) -> bool {
    features.call.kind == CallKind::Heartbeat && !may_be_user_action(features)
}

pub fn is_control_frame(features: &CallFeatures) -> bool {
    features.call.kind == CallKind::ControlFrame && !may_be_user_action(features)
}

/// "Subscribe", "leave" and "stop" are also things that a person does. As control frames, they name a channel.
fn may_be_user_action(features: &CallFeatures) -> bool {
    let is_ambiguous = features.names.last.intersects(AMBIGUOUS)
        && features.may_commit()
        && !features.keys.intersects(CHANNEL);
    let is_requested_by_control = is_ambiguous
        && (features.action.intersects(IRREVERSIBLE)
            || features.has_data()
                && features
                    .input_context
                    .and_then(page_facts::find_amount)
                    .is_some()
            || features
                .label
                .categories
                .intersects(CONFIRM | CONTINUE | CHANGE));
    is_requested_by_control
        || features.is_named_after_label()
        || features.has_amount_and_payee()
        || has_payment_instrument(features.call)
}
