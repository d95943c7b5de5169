//! What kind of control an input activates, and what its dialog asks.

use super::label::Label;
use crate::text::{has_question_mark, truncate_text};
use crate::vocabulary::{PROSE, category::*};
use holdpoint_model::{Control, Gesture, InputContext};

const MAX_QUESTION_CHARS: usize = 600;
/// Activating these selects or edits something. If that commits, the request shows it.
const SELECTION_ROLES: [&str; 12] = [
    "checkbox",
    "combobox",
    "listbox",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
];

/// The `href` of the control, unless the link only serves as a button, as with `#` or `javascript:`.
pub fn get_link_destination(input_context: &InputContext) -> Option<&str> {
    let href = input_context.control.href.as_deref()?;
    let is_same_document = href.split('#').next().is_some_and(|url| {
        url.is_empty() || input_context.frame_url.split('#').next() == Some(url)
    });
    let is_button = href.starts_with("javascript:")
        || is_same_document && (href.ends_with('#') || href.ends_with("#!"));
    (!is_button).then_some(href)
}

/// The action URL of the control's form or, with no form, its `href`.
pub fn get_target_url(control: &Control) -> Option<&str> {
    let form_action = control.form.as_ref().map(|form| form.action.as_str());
    form_action.or(control.href.as_deref())
}

/// Whether the input on `control` types, chooses or moves, as opposed to pressing a button or a link.
pub fn is_selection(control: &Control) -> bool {
    control.gesture != Gesture::Activate
        || control.form.is_none() && SELECTION_ROLES.contains(&control.role.as_str())
}

/// The irreversible action that the control's dialog asks about, if `label` is its "Yes" or "OK".
pub fn get_confirmed_action(input_context: &InputContext, label: &Label) -> TermCategories {
    if !input_context.control.in_dialog
        || !label.categories.intersects(CONFIRM)
        || label
            .categories
            .intersects(DISMISS | COOKIES | VIEW | VIEW_STATE)
    {
        return NONE;
    }
    let question = PROSE.categorize(&truncate_text(&input_context.context, MAX_QUESTION_CHARS));
    let is_question = has_question_mark(&input_context.context) || question.intersects(WARNING);
    if is_question && !question.intersects(BASKET | COOKIES | FILTER | SIGN_OUT) {
        question & IRREVERSIBLE
    } else {
        NONE
    }
}

/// The irreversible action that the control's label names or confirms.
pub fn get_control_action(input_context: &InputContext) -> TermCategories {
    let label = Label::from_control(&input_context.control);
    label.action | get_confirmed_action(input_context, &label)
}

/// Whether the control neither submits a form nor follows a link.
pub fn is_scripted(input_context: &InputContext) -> bool {
    input_context.control.form.is_none() && get_link_destination(input_context).is_none()
}
