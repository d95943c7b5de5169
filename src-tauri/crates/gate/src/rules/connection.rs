//! A WebSocket's handshake URL and closing reason. Both pass unless they name a state change.

use super::{links, transactions};
use crate::decode::CallKind;
use crate::features::CallFeatures;
use crate::features::command::{is_unambiguous_command, parse_command};
use crate::vocabulary::{PROSE, category::*, split_words};

/// A closing reason with one of these words describes the connection itself, as in "terminate connection".
const CONNECTION_WORDS: [&str; 8] = [
    "connection",
    "socket",
    "websocket",
    "client",
    "stream",
    "session",
    "timeout",
    "error",
];

pub fn handshake_names_command(features: &CallFeatures) -> bool {
    let has_irreversible_operation = features
        .call
        .operations
        .iter()
        .any(|operation| PROSE.categorize(operation).intersects(PAY | SEND | GRANT));
    features.has_amount_and_payee()
        || features.call.kind == CallKind::GraphqlMutation
        || has_irreversible_operation && features.has_object()
        || links::url_names_command(features)
}

pub fn close_reason_names_command(features: &CallFeatures) -> bool {
    if let [parameter] = features.call.parameters.as_slice()
        && parameter.name == "text"
    {
        return text_names_command(&parameter.value);
    }
    let has_command = features
        .call
        .operations
        .iter()
        .any(|operation| is_unambiguous_command(operation));
    transactions::has_irreversible_payload(features)
        || features.call.kind != CallKind::ControlFrame
            && (features.names.operations.intersects(IRREVERSIBLE) || has_command)
}

/// A `reason` that is a single verb, such as "cancel" or "destroy", refers to the socket.
fn text_names_command(reason: &str) -> bool {
    let words = split_words(reason);
    let starts_with_action = PROSE
        .parse_phrases(reason)
        .first()
        .is_some_and(|phrase| phrase.categories.intersects(IRREVERSIBLE));
    let is_command =
        parse_command(reason).is_some_and(|command| command.has_object && command.is_unambiguous());
    let is_about_connection = words
        .iter()
        .any(|word| CONNECTION_WORDS.contains(&word.as_str()));
    (is_command || starts_with_action && words.len() > 1) && !is_about_connection
}
