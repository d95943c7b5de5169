//! Whether the evidence shows that a submit does what it is named for, or only that it may.

use super::action::Effect;
use super::object::{find_announced_deletion, iter_questions};
use crate::decode::{Request, categorize_key};
use crate::features::control::{get_link_destination, get_target_url, is_scripted};
use crate::features::{Label, page, page_facts};
use crate::text::has_question_mark;
use crate::vocabulary::{NAMES, PROSE, cards::CARD_WORDS, category::*};
use holdpoint_model::{ActionKind, FactSource, InputContext, RequestType};
use url::{Position, Url};

/// Such an element selects an option more often than it submits.
const NON_INTERACTIVE_ROLES: [&str; 5] = ["cell", "heading", "img", "listitem", "row"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Certain,
    /// The control is yet to be clicked and may first ask to confirm. Its approval then covers that confirmation.
    MayAskFirst,
    /// The request names the action, but has the form of one that loads its confirmation or its form.
    MayLoadPage,
    /// Only the label names the action, and such a control often leads to a later step.
    LabelOnly,
}

impl Certainty {
    /// What ends a card's action and its headline.
    pub fn get_suffix(self) -> &'static str {
        match self {
            Self::MayAskFirst => ", or open its confirmation",
            Self::MayLoadPage => ", or only open a page",
            Self::Certain | Self::LabelOnly => "",
        }
    }
}

/// `kind` is what the submit is named for, and `source` is where that name was read.
pub fn assess_certainty(
    kind: Option<ActionKind>,
    effect: Effect,
    source: FactSource,
    input_context: &InputContext,
    requests: &[&Request],
) -> Certainty {
    let label = Label::from_control(&input_context.control);
    let is_payment = kind == Some(ActionKind::Pay);
    let has_terms = requests.iter().any(|request| {
        request.write.amount.is_some() && (request.method != "GET" || request.write.payee.is_some())
    });
    let submits_form = requests
        .iter()
        .all(|request| request.write.request_type == RequestType::Navigation);
    if is_payment && (submits_form || !has_terms) && may_advance_form(input_context, &label) {
        Certainty::LabelOnly
    } else if has_terms {
        Certainty::Certain
    } else if is_plain_get(input_context, requests) && !answers_question(input_context, &label)
        || kind == Some(ActionKind::Delete) && is_bulk_menu(input_context, &label, requests)
    {
        Certainty::MayLoadPage
    } else if is_payment && chooses_payment_method(input_context)
        || kind != Some(ActionKind::Delete)
            && (is_payment || source == FactSource::Page)
            && may_open_form(input_context, &label)
    {
        Certainty::LabelOnly
    } else if requests.is_empty()
        && effect != Effect::Known(ActionKind::Pay)
        && may_ask_first(input_context, &label)
    {
        Certainty::MayAskFirst
    } else {
        Certainty::Certain
    }
}

/// Whether the only request, or else the link that is yet to be clicked, is a GET with no token from outside a dialog.
fn is_plain_get(input_context: &InputContext, requests: &[&Request]) -> bool {
    let is_plain = match requests {
        [] => get_link_destination(input_context).is_some_and(|href| {
            let query = href.split_once('?').map_or("", |(_, query)| query);
            url::form_urlencoded::parse(query.as_bytes())
                .all(|(key, _)| !categorize_key(&key).intersects(NONCE | AMOUNT))
        }),
        [request] => {
            let mut parameters = request.iter_parameters();
            request.method == "GET"
                && !parameters.any(|parameter| parameter.categories.intersects(NONCE))
        }
        _ => false,
    };
    is_plain && !input_context.control.in_dialog
}

fn answers_question(input_context: &InputContext, label: &Label) -> bool {
    label.categories.intersects(CONFIRM) && has_question_mark(&input_context.context)
}

/// Whether a button such as "Go" posts an action that was chosen from a list. The server often asks before it deletes.
fn is_bulk_menu(input_context: &InputContext, label: &Label, requests: &[&Request]) -> bool {
    matches!(requests, [request] if request.write.request_type == RequestType::Navigation)
        && !input_context.control.in_dialog
        && label.action.is_empty()
        && page::iter_visible_fields(input_context).any(|field| field.kind == "select")
}

/// Whether the label names no payment, and the page names a later step or does not show that this is the last.
fn may_advance_form(input_context: &InputContext, label: &Label) -> bool {
    let has_later_step = match page::count_remaining_steps(input_context) {
        Some(step_count) => step_count > 0,
        None => {
            label.categories.intersects(CONTINUE)
                && !label.categories.intersects(CONFIRM)
                && !PROSE
                    .categorize(&input_context.heading)
                    .intersects(LAST_STEP)
                && !has_warning(input_context)
        }
    };
    label.action.is_empty() && (has_later_step || label.categories.intersects(NEXT_STEP | PREVIEW))
}

/// Whether the control's role, or a label such as "Pay by card", allows for a form that follows.
fn chooses_payment_method(input_context: &InputContext) -> bool {
    let control = &input_context.control;
    NON_INTERACTIVE_ROLES.contains(&control.role.as_str())
        || CARD_WORDS.payment_choice.matches_part(&control.label) && !has_entry(input_context)
}

/// Whether the label is a verb such as "Subscribe" or "Refund", with nothing entered for it and no question before it.
fn may_open_form(input_context: &InputContext, label: &Label) -> bool {
    let control = &input_context.control;
    let submits_amount =
        control.form.is_some() && page_facts::find_visible_amount_field(input_context).is_some();
    // On a product's page, "Buy now" may only fill the basket.
    let ends_checkout = label.action.intersects(PAY)
        && NAMES.categorize(&input_context.url).intersects(CHECKOUT)
        && page_facts::find_main_total(input_context).is_some();
    !label.action.is_empty()
        && label.usually_opens_dialog
        && !submits_amount
        && !ends_checkout
        && !has_warning(input_context)
        && !has_entry(input_context)
        && !follows_question(input_context)
}

/// Whether only the label names the action: the route of the control's form or link does not.
fn may_ask_first(input_context: &InputContext, label: &Label) -> bool {
    let is_acknowledged = input_context.edits.iter().any(|edit| {
        edit.field.kind == "checkbox" && PROSE.categorize(&edit.field.label).intersects(CONFIRM)
    });
    !label.action.is_empty()
        && !is_acknowledged
        && !label.categories.intersects(CONFIRM)
        && !categorize_target(input_context).intersects(label.action)
        // A warning beside a scripted button, as in a "Danger zone", often precedes a dialog.
        && (is_scripted(input_context) || !has_warning(input_context))
        // So does "Publish" in an editor, whereas "Reply" or "Transfer" submits what was entered for it.
        && (is_scripted(input_context) && !label.usually_opens_dialog || !has_entry(input_context))
        && !follows_question(input_context)
}

fn categorize_target(input_context: &InputContext) -> TermCategories {
    let url = get_target_url(&input_context.control).and_then(|url| Url::parse(url).ok());
    url.map_or(NONE, |url| NAMES.categorize(&url[Position::BeforePath..]))
}

/// Whether the control is in a dialog, or a question or an announcement precedes it.
fn follows_question(input_context: &InputContext) -> bool {
    input_context.control.in_dialog
        || has_question_mark(&input_context.heading)
        || iter_questions(input_context, true).next().is_some()
        || find_announced_deletion(input_context).is_some()
}

fn has_warning(input_context: &InputContext) -> bool {
    page::categorize_nearby_text(input_context).intersects(WARNING)
}

/// Whether a value was typed, other than the quantity or the variant of a product.
fn has_entry(input_context: &InputContext) -> bool {
    input_context.edits.iter().any(|edit| {
        !matches!(edit.field.kind.as_str(), "checkbox" | "radio" | "select")
            && !page::is_quantity_field(&edit.field)
    })
}
