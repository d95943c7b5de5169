//! Analytics events and error reports.

use super::record_writes::is_field_of_record;
use crate::decode::{CallKind, payment::has_payment_instrument};
use crate::features::CallFeatures;
use crate::features::route::has_path_word;
use crate::vocabulary::category::*;
use holdpoint_model::RequestType;

/// Telemetry reports purchases and deletions without making them, so the event names in its body are ignored.
pub fn is_telemetry(features: &CallFeatures) -> bool {
    let is_named_in_body = features.is_frame() || features.call.kind == CallKind::GraphqlMutation;
    let name = if is_named_in_body {
        features.names.all.difference(TRACKING | WEAK_TELEMETRY)
    } else {
        features.names.path
    };
    let last = features.names.last;
    let is_beacon = features.request_type() == RequestType::Beacon;
    let is_automatic = is_beacon || !features.may_commit() && !is_field_of_record(features);
    let has_event_key = features.call.parameters.iter().any(|parameter| {
        parameter.categories.intersects(TELEMETRY | WEAK_TELEMETRY)
            && !parameter.categories.intersects(RECORD)
    });
    // One key such as `device_id` or `website` is also a field of a record that the input stores.
    let may_be_field =
        !has_event_key && !is_beacon && (features.may_commit() || features.is_selection());
    let key_count = match features.count_keys(TELEMETRY) {
        1 if may_be_field => 0,
        count => count,
    };

    let by_name = name.intersects(TELEMETRY)
        && (is_automatic || last.intersects(TELEMETRY | TRACKING | WEAK_TELEMETRY))
        || name.intersects(TRACKING)
            && is_automatic
            && (last.intersects(TRACKING) || !name.intersects(SENSITIVE_RESOURCE));
    let has_telemetry_keys =
        key_count > 0 || is_automatic && !may_be_field && features.keys.intersects(WEAK_TELEMETRY);
    let by_name_and_keys =
        name.intersects(TELEMETRY | TRACKING | WEAK_TELEMETRY) && has_telemetry_keys;
    let by_keys = key_count >= 3 && is_automatic && !is_named_in_body;
    let has_evidence = by_name || by_name_and_keys || by_keys || features.request.is_browser_report;

    let manages_telemetry = name
        .intersects(IRREVERSIBLE.difference(SEND) | CHANGE | CONFIRM | ADMIN)
        || name.intersects(SEND) && !by_keys;
    let writes_record = key_count == 0
        && (features.label.categories.intersects(CHANGE) && !is_automatic
            || name.intersects(SENSITIVE_RESOURCE) && !name.intersects(TELEMETRY));
    let manages_record = key_count == 0
        && !is_automatic
        && (features.has_id_in_path()
            || has_path_word(features, &["settings"])
            || features.names.operations.intersects(IRREVERSIBLE) && !has_event_key);
    let is_payment = (features.has_amount_and_payee() || has_payment_instrument(features.call))
        && !(by_name_and_keys && key_count >= 2);
    let is_contradicted = manages_telemetry
        || writes_record
        || manages_record
        || is_payment
        || name.intersects(SENSITIVE_RESOURCE) && !(by_name || by_name_and_keys)
        || features.is_navigation();
    has_evidence && features.is_post_or_frame() && !is_contradicted
}
