//! Classifies a control by its label and its surroundings, before any input.
//!
//! Only a control that certainly commits matches. Any other is left to the request rules, which hold unknown writes.

use super::basket::{is_bare_purchase_label, names_basket_addition};
use super::classify::find_rule;
use super::reasons::describe_control;
use super::rule::Classification;
use super::url_actions;
use crate::decode::{CallKind, decode_request};
use crate::features::control::{get_confirmed_action, get_link_destination, is_selection};
use crate::features::sql::is_read_only_sql;
use crate::features::{
    CallFeatures, Cause, InputFeatures, Label, RequestFeatures, page, page_facts,
};
use crate::text::ends_with_ellipsis;
use crate::vocabulary::{NAMES, category::*};
use holdpoint_model::{Form, InputContext, RawRequest, RequestId, RequestType, RiskClass};
use holdpoint_redaction::Redactor;
use url::Url;

/// What activating a control does.
enum ControlTarget<'a> {
    Link(&'a str),
    GetForm,
    PostForm(&'a Form),
    Script,
}

/// A control whose label names or confirms an irreversible `action`.
struct ControlFeatures<'a> {
    input_context: &'a InputContext,
    label: Label,
    action: TermCategories,
    target: ControlTarget<'a>,
}

pub struct ControlRule {
    pub id: &'static str,
    matches: fn(&ControlFeatures) -> bool,
}

/// Each rule classifies the control as a transaction.
pub const CONTROL_RULES: &[ControlRule] = &[
    ControlRule {
        id: "control.link",
        matches: is_committing_link,
    },
    ControlRule {
        id: "control.get_form",
        matches: is_committing_get_form,
    },
    ControlRule {
        id: "control.post_form",
        matches: is_committing_post_form,
    },
    ControlRule {
        id: "control.script",
        matches: is_committing_script,
    },
];

/// Returns `None` unless the control certainly commits.
pub fn classify_control(input_context: &InputContext) -> Option<Classification> {
    let control = &input_context.control;
    if is_selection(control)
        || control.opens_something
        || control.role == "textbox"
        || ends_with_ellipsis(&control.label)
    {
        return None;
    }
    let label = Label::from_control(control);
    let action = label.action | get_confirmed_action(input_context, &label);
    if action.is_empty() || action == COMMIT && has_only_read_sql(input_context) {
        return None;
    }
    let target = match (get_link_destination(input_context), &control.form) {
        (Some(href), _) => ControlTarget::Link(href),
        (None, Some(form)) if form.method == "GET" => ControlTarget::GetForm,
        (None, Some(form)) => ControlTarget::PostForm(form),
        (None, None) => ControlTarget::Script,
    };
    let features = ControlFeatures {
        input_context,
        label,
        action,
        target,
    };
    let rule = CONTROL_RULES
        .iter()
        .find(|rule| (rule.matches)(&features))?;
    Some(Classification {
        rule_id: rule.id,
        class: RiskClass::Transaction,
        reason: describe_control(&control.label, &label, action),
    })
}

/// Whether the form's SQL only reads. The request then decides, since an editor may replace the field's value on submit.
fn has_only_read_sql(input_context: &InputContext) -> bool {
    let mut statements = input_context
        .fields
        .iter()
        .filter(|field| page::categorize_field(field).intersects(SQL))
        .peekable();
    statements.peek().is_some() && statements.all(|field| is_read_only_sql(&field.value))
}

/// A link without a token, a payment or a dialog may only open a confirmation page, and a bare "Refund" its form.
fn is_committing_link(features: &ControlFeatures) -> bool {
    let ControlTarget::Link(href) = features.target else {
        return false;
    };
    let url = Url::parse(&features.input_context.frame_url)
        .and_then(|base| base.join(href))
        .map_or_else(|_| href.to_owned(), String::from);
    let raw = RawRequest {
        request_type: RequestType::Navigation,
        method: "GET".to_owned(),
        url,
        ..RawRequest::default()
    };
    let request = decode_request(RequestId::default(), &raw, &Redactor::default());
    let link = RequestFeatures::new(&request, Cause::Input(features.input_context), &[]);
    let call = CallFeatures::new(&link, InputFeatures::new(&link), &request.body.calls[0]);
    let is_payment =
        call.action.intersects(PAY) && (!features.label.usually_opens_dialog || call.has_amount());
    (call.has_nonce() || is_payment || call.is_in_dialog()) && is_committing_url(&call)
}

fn is_committing_url(features: &CallFeatures) -> bool {
    if features.call.kind == CallKind::GraphqlMutation {
        return find_rule(features).is_some_and(|rule| !rule.class.is_harmless());
    }
    url_actions::has_amount_and_payee(features)
        || url_actions::is_signed_action(features)
        || url_actions::is_unsigned_action(features)
}

fn is_committing_get_form(features: &ControlFeatures) -> bool {
    matches!(features.target, ControlTarget::GetForm)
        && !features.label.usually_opens_dialog
        && features.action.intersects(PAY)
}

fn is_committing_post_form(features: &ControlFeatures) -> bool {
    let ControlTarget::PostForm(form) = features.target else {
        return false;
    };
    let deletes_from_basket_url =
        features.action == DELETE && NAMES.categorize(&form.action).intersects(BASKET);
    let control = &features.input_context.control;
    let mut names = control.hints.iter().chain([&form.action]);
    let may_fill_basket =
        is_bare_purchase_label(&features.label) && names.any(|name| names_basket_addition(name));
    !control.label.is_empty()
        && !deletes_from_basket_url
        && !may_fill_basket
        && !is_delete_in_basket(features)
}

fn is_committing_script(features: &ControlFeatures) -> bool {
    let pays_entered_amount = || {
        features.action.intersects(PAY)
            && page_facts::find_visible_amount_field(features.input_context).is_some()
    };
    matches!(features.target, ControlTarget::Script)
        && !is_delete_in_basket(features)
        && (!features.label.usually_opens_dialog
            || features.input_context.control.in_dialog
            || pays_entered_amount())
}

/// In a basket, a bare "Delete" removes a line. A checkout has only its coupon to remove.
fn is_delete_in_basket(features: &ControlFeatures) -> bool {
    let removes_coupon = features.label.categories.intersects(BASKET_PART)
        && page::is_in_basket(features.input_context);
    features.action == DELETE
        && (removes_coupon
            || page::categorize_nearby_text(features.input_context).intersects(BASKET))
}
