//! Events of a server-driven UI. The request often says only that a widget was pressed, so the control must show what it does.

use super::basket::{is_beside_basket, may_be_trash};
use super::form_steps::leads_to_later_step;
use crate::features::{CallFeatures, control::get_link_destination, page};
use crate::text::{ends_with_ellipsis, has_question_mark, truncate_text};
use crate::vocabulary::{PROSE, category::*, split_words};
use holdpoint_model::{Gesture, InputContext};

const MAX_SURROUNDING_CHARS: usize = 900;
const MAX_OPENING_VALUES: usize = 2;

/// Whether the request reports a DOM event and leaves its meaning to the server.
pub fn is_server_ui_event(features: &CallFeatures) -> bool {
    features.is_frame() && features.names.all.intersects(UI_EVENT)
        || features.sends_page_state()
        || features.request.has_server_ui_header
}

/// Whether an input caused the request, and the request does not name an effect of its own.
fn is_widget_event(features: &CallFeatures) -> bool {
    let has_harmless_name = features
        .names
        .last
        .intersects(VIEW_STATE | OPENS_FORM | STEP | DISMISS)
        && !features.keys.intersects(MESSAGE | AMOUNT | ITEM)
        && !(features.names.last.intersects(OPENS_FORM) && may_create_record(features));
    features.input_context.is_some()
        && (is_server_ui_event(features) || features.is_frame() && has_harmless_name)
        && !features.names.operations.intersects(CONFIRM | SIGN_UP)
}

/// `order.new` or `openPosition` with values of its own does more than open a form.
fn may_create_record(features: &CallFeatures) -> bool {
    features.iter_data_without_id().count() > MAX_OPENING_VALUES
        || features.names.all.intersects(PERMISSION_RESOURCE)
            && features.iter_data_without_id().count() > 1
}

/// Whether the request is a widget event whose label neither confirms nor warns, except about cookies.
fn is_unconfirmed_widget_event(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    is_widget_event(features) && (!label.intersects(CONFIRM | WARNING) || label.intersects(COOKIES))
}

pub fn is_read_only_event(features: &CallFeatures) -> bool {
    let names_no_change = !features.names.operations.intersects(CHANGE)
        || features
            .names
            .last
            .intersects(VIEW_STATE | EDIT_EVENT | STEP);
    is_widget_event(features) && names_no_change && is_read_only_control(features)
}

pub fn is_basket_event(features: &CallFeatures) -> bool {
    let label = features.label;
    let is_quantity_stepper = features
        .input_context
        .is_some_and(|input_context| matches!(input_context.control.label.trim(), "+" | "-" | "−"));
    let edits_line =
        (label.action == DELETE || is_quantity_stepper) && features.nearby.intersects(BASKET);
    is_unconfirmed_widget_event(features)
        && is_beside_basket(features)
        && !may_be_trash(features)
        && (label.is_basket_edit() && !label.categories.intersects(REORDER) || edits_line)
}

pub fn is_sign_in_or_out_event(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    let is_sign_in = label.intersects(SIGN_IN)
        && !label.intersects(SIGN_UP)
        && !features.nearby.intersects(ACCESS_REQUEST);
    is_unconfirmed_widget_event(features) && (is_sign_in || label.intersects(SIGN_OUT))
}

pub fn is_early_step_event(features: &CallFeatures) -> bool {
    is_unconfirmed_widget_event(features) && leads_to_later_step(features)
}

/// Whether typing or a selection takes effect with no further click, as a "Publish" switch or a "Role" list may.
pub fn is_applied_immediately(features: &CallFeatures) -> bool {
    if features.is_typing() {
        saves_typed_text(features)
    } else {
        features.is_selection() && is_consequential_selection(features)
    }
}

/// Whether the page or the operation name says that the field is stored as it is typed.
fn saves_typed_text(features: &CallFeatures) -> bool {
    let mut operation_words = features
        .call
        .operations
        .iter()
        .flat_map(|operation| split_words(operation));
    let is_stored = features.nearby.intersects(AUTO_APPLY)
        || operation_words.any(|word| matches!(word.as_str(), "save" | "persist"));
    is_stored
        && !(features.nearby | features.names.all).intersects(DRAFT)
        && !features.label.is_read_only()
}

/// Whether the control is a setting with an irreversible effect, or the page says that it is applied at once.
fn is_consequential_selection(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    let is_in_form = features
        .input_context
        .is_some_and(|input_context| input_context.control.form.is_some());
    let is_sensitive =
        features.label.action.intersects(IRREVERSIBLE) || label.intersects(PERMISSION_RESOURCE);
    let is_setting = matches!(features.get_role(), "switch" | "combobox" | "listbox")
        || !is_in_form && label.intersects(PERMISSION_RESOURCE);
    let is_state_switch = features.get_role() == "switch"
        && label.intersects(CHANGE)
        && !label.intersects(PREFERENCE);
    let is_auto_applied = if features.is_typing() {
        saves_typed_text(features)
    } else {
        !is_in_form && features.nearby.intersects(AUTO_APPLY)
    };
    (is_sensitive && is_setting || is_state_switch) && !label.intersects(VIEW_STATE | VIEW | PAYEE)
        || is_auto_applied
}

/// Whether the control only shows, opens or selects something.
fn is_read_only_control(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let control = &input_context.control;
    let is_link = get_link_destination(input_context).is_some()
        && !features.label.categories.intersects(CHANGE | CONFIRM);
    let is_page_number = control.label.len() <= 3
        && control.label.parse::<u16>().is_ok()
        && !features.nearby.intersects(SEND | MESSAGE | PAY | COMMIT);
    let is_harmless_selection = features.is_selection() && !is_consequential_selection(features);
    let may_be_command = features
        .label
        .categories
        .intersects(CONFIRM | CHANGE | CONTINUE | IRREVERSIBLE)
        || features.is_named_after_label()
        || control.label.is_empty();
    // A row or a channel is labelled with its name, and its event says what happens to it.
    let opens_row = features.names.last.intersects(OPENS_FORM)
        && !features.names.operations.intersects(CHANGE)
        && !may_be_command;
    let opens_dialog =
        ends_with_ellipsis(&control.label) && !may_be_command || control.opens_something;
    let has_read_only_label =
        features.label.is_unambiguously_read_only() && !may_cancel_record(features, input_context);
    has_read_only_label
        || opens_dialog
        || opens_row
        || is_link
        || is_page_number
        || is_harmless_selection
}

/// Whether the control leads to another part of the page or of the site.
pub fn is_view_navigation(features: &CallFeatures) -> bool {
    let is_menu_item = features.get_role() == "option"
        && features
            .input_context
            .is_some_and(|input_context| input_context.control.gesture == Gesture::Activate)
        && features.label.is_unambiguously_read_only();
    features.get_role() == "tab"
        || is_menu_item
        || !features.is_selection() && is_read_only_control(features)
}

/// "Cancel" beside a booking cancels it. In a dialog, or beside "Yes" or "Save", it only dismisses.
fn may_cancel_record(features: &CallFeatures, input_context: &InputContext) -> bool {
    if !features
        .label
        .categories
        .intersects(CLOSE_VERB | CANCEL_VERB)
        || input_context.control.in_dialog
        || features.names.last.intersects(VIEW_STATE)
    {
        return false;
    }
    let label = input_context.control.label.as_str();
    let lines = &input_context.summary;
    let mut label_indexes = (0..lines.len())
        .filter(|index| lines[*index].contains(label) && !has_question_mark(&lines[*index]));
    let adjacent_lines = label_indexes.next().map_or(&[][..], |index| {
        &lines[index.saturating_sub(2)..lines.len().min(index + 2)]
    });
    let text = [adjacent_lines, std::slice::from_ref(&input_context.context)]
        .concat()
        .join("\n");
    let surrounding = PROSE.categorize(&truncate_text(
        &text.replace(label, " "),
        MAX_SURROUNDING_CHARS,
    ));
    let heading = features.categorize_heading();

    let answers_question = has_question_mark(&text)
        || surrounding.intersects(CONFIRM | CONTINUE)
        || heading.intersects(LAST_STEP);
    let is_in_form = surrounding.intersects(CHANGE | IRREVERSIBLE)
        && page::iter_visible_fields(input_context).next().is_some();
    let is_beside_record = (surrounding | heading).intersects(RECORD);
    let is_row_action =
        label_indexes.next().is_some() && !has_question_mark(&input_context.context);
    is_row_action
        || !answers_question
            && (is_beside_record
                || features.label.categories.intersects(CANCEL_VERB) && !is_in_form)
}
