//! Deletions that lose no data.

use super::{authentication::is_sign_out, basket::is_basket_edit};
use crate::decode::CallKind;
use crate::features::CallFeatures;
use crate::values::is_id;
use crate::vocabulary::category::*;

/// Whether a deletion would only remove a line from a basket, end a session, clear a filter or close a dialog.
pub fn is_low_risk_delete(features: &CallFeatures) -> bool {
    is_basket_edit(features) || is_sign_out(features) || is_dismissal(features)
}

/// Whether a "cancel" or "remove" only closes a dialog or clears a filter.
fn is_dismissal(features: &CallFeatures) -> bool {
    let is_bare_event =
        features.is_frame() && features.call.kind == CallKind::Plain && !features.has_data();
    let answers_question = features.input_context.is_some_and(|input_context| {
        input_context.control.in_dialog || input_context.context.contains('?')
    });
    let names_record = features.request.method == "DELETE"
        || features.has_id_in_path()
        || !features.is_frame()
            && features
                .iter_data()
                .any(|parameter| is_id(&parameter.value));
    features.names.last.intersects(VIEW_STATE) && features.label.is_read_only() && !names_record
        || is_bare_event && answers_question && features.label.categories.intersects(DISMISS)
}
