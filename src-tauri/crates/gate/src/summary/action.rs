//! What a submit does, judged by its requests first and its control second.

use super::certainty::{Certainty, assess_certainty};
use super::object::iter_questions;
use super::recorded_payment::is_recorded_payment;
use super::sql_statement::find_sql_write;
use crate::decode::{Request, payment::has_payment_instrument};
use crate::features::control::{get_control_action, get_target_url};
use crate::features::model_call::is_record_button_call;
use crate::features::table::find_column_total;
use crate::features::{Label, NameCategories, page, page_facts};
use crate::vocabulary::{NAMES, PROSE, cards::CARD_WORDS, category::*, split_words};
use holdpoint_model::{ActionKind, FactSource, InputContext, RequestType};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Known(ActionKind),
    /// A refund, a sale, a booked payment or a transfer between own accounts: it has an amount, but the user does not pay.
    OtherMovement,
    /// The requests are named as a payment, and may only open the dialog that makes it.
    PossiblePayment,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Action {
    pub effect: Effect,
    pub source: FactSource,
    pub certainty: Certainty,
    /// The requests do what the control's label says, or there are none yet. Otherwise they only followed the input.
    pub is_label_confirmed: bool,
    /// The label pays and the requests delete, or the reverse.
    pub is_label_contradicted: bool,
    /// It pays or is a step of a checkout, so the page's priced rows are what is bought.
    pub is_purchase: bool,
}

impl Action {
    pub fn get_kind(self) -> Option<ActionKind> {
        match self.effect {
            Effect::Known(kind) => Some(kind),
            Effect::OtherMovement | Effect::PossiblePayment | Effect::Unknown => None,
        }
    }

    /// The kind that a card may state.
    pub fn get_certain_kind(self) -> Option<ActionKind> {
        self.get_kind()
            .filter(|_| matches!(self.certainty, Certainty::Certain | Certainty::MayAskFirst))
    }

    pub fn has_kind(self, kind: ActionKind) -> bool {
        self.effect == Effect::Known(kind)
    }

    pub fn moves_money(self) -> bool {
        self.has_kind(ActionKind::Pay) || self.effect == Effect::OtherMovement
    }
}

pub fn detect_action(input_context: &InputContext, requests: &[&Request]) -> Action {
    let evidence = Evidence {
        input_context,
        requests,
        names: requests.iter().map(|request| categorize(request)).collect(),
        control_action: get_main_action(input_context),
        label: Label::from_control(&input_context.control).categories,
    };
    let is_label_confirmed = evidence.is_label_confirmed();
    let (kind, source) = match evidence.find_request_verb() {
        Some(kind) => (Some(kind), FactSource::Request),
        None => evidence.infer_kind(is_label_confirmed),
    };
    let label_kind = get_kind(evidence.control_action);
    let is_label_contradicted = matches!(
        (label_kind, kind),
        (Some(ActionKind::Pay), Some(ActionKind::Delete))
            | (Some(ActionKind::Delete), Some(ActionKind::Pay))
    );
    let effect = match kind {
        Some(ActionKind::Pay)
            if evidence.is_inbound_payment() || is_recorded_payment(input_context, requests) =>
        {
            Effect::OtherMovement
        }
        Some(ActionKind::Pay) if evidence.may_only_open_dialog() => Effect::PossiblePayment,
        Some(ActionKind::Send)
            if evidence.may_post_to_ledger() || evidence.only_marks_as_sent() =>
        {
            Effect::Unknown
        }
        Some(ActionKind::Delete) if evidence.may_keep_record() => Effect::Unknown,
        Some(kind) => Effect::Known(kind),
        None => Effect::Unknown,
    };
    let is_checkout = evidence
        .names
        .iter()
        .any(|names| names.all.intersects(CHECKOUT))
        || evidence.confirms_order();
    Action {
        is_purchase: effect == Effect::Known(ActionKind::Pay) || is_checkout,
        effect,
        source,
        certainty: assess_certainty(kind, effect, source, input_context, requests),
        is_label_confirmed: is_label_confirmed && !is_label_contradicted,
        is_label_contradicted,
    }
}

/// The action of the label, or of the first verb of its question. A later one may be a side effect: "Archive it? This will remove it from the board."
fn get_main_action(input_context: &InputContext) -> TermCategories {
    let action = get_control_action(input_context);
    if action.intersects(PAY)
        || !Label::from_control(&input_context.control)
            .action
            .is_empty()
    {
        return action;
    }
    let phrases = PROSE.parse_phrases(&input_context.context);
    // In "Send it to the trash?" the destination says what the verb does.
    let first_verb = phrases
        .iter()
        .find(|phrase| phrase.categories.intersects(DELETE) && phrase.text.starts_with("to "))
        .or_else(|| {
            phrases
                .iter()
                .find(|phrase| phrase.categories.intersects(IRREVERSIBLE | CHANGE))
        });
    first_verb.map_or(action, |verb| action & verb.categories)
}

fn get_kind(verbs: TermCategories) -> Option<ActionKind> {
    [
        (DELETE, ActionKind::Delete),
        (PAY, ActionKind::Pay),
        (GRANT, ActionKind::Grant),
        (SEND, ActionKind::Send),
    ]
    .into_iter()
    .find_map(|(category, kind)| verbs.intersects(category).then_some(kind))
}

/// The categories of the names of all the calls of `request`. Its method and its flags count as a last name.
fn categorize(request: &Request) -> NameCategories {
    let mut merged = NameCategories::default();
    if request.method == "DELETE" {
        merged.last = DELETE;
    }
    for call in &request.body.calls {
        let names = NameCategories::from_call(request, call);
        merged.all |= names.all | merged.last;
        merged.last |= names.last;
        merged.operations |= names.operations;
    }
    merged
}

struct Evidence<'a> {
    input_context: &'a InputContext,
    requests: &'a [&'a Request],
    /// Those of the request at each index.
    names: Vec<NameCategories>,
    control_action: TermCategories,
    label: TermCategories,
}

impl Evidence<'_> {
    /// The kind that the verb of every request names.
    fn find_request_verb(&self) -> Option<ActionKind> {
        let mut kinds = self.names.iter().map(|names| {
            // In `pay/confirm` the last name confirms the one before it. A flag such as `delete=1` is its form's pressed button.
            let confirmed = if names.last.intersects(CONFIRM | COMMIT) {
                names.all
            } else {
                names.operations & self.control_action
            };
            get_kind(names.last).or(get_kind(confirmed))
        });
        let first = kinds.next()??;
        let is_unanimous = kinds.all(|kind| kind == Some(first));
        // "Book" and "share" are nouns too, so such a name needs a label or an amount that agrees.
        let is_ambiguous = self.names.iter().all(|names| {
            names.last.intersects(AMBIGUOUS) && !names.last.intersects(self.control_action)
        }) && (self.label.intersects(CHANGE | READ_ONLY)
            || page::is_record_form(self.input_context)
            || first == ActionKind::Pay && !self.has_any_amount());
        let is_noun = first != ActionKind::Delete && self.saves_compound_name();
        (is_unanimous && !is_ambiguous && !is_noun).then_some(first)
    }

    fn has_any_amount(&self) -> bool {
        self.requests
            .iter()
            .any(|request| request.write.amount.is_some())
            || page_facts::find_amount(self.input_context).is_some()
    }

    /// Whether a label such as "Save" posts to a name such as `pay-schedule` or `send_settings`, whose verb is part of a noun.
    fn saves_compound_name(&self) -> bool {
        let is_compound = |request: &&Request| {
            let name = request.segments.iter().rfind(|name| !name.is_empty());
            request.write.endpoint.operation.is_none()
                && name.is_some_and(|name| CARD_WORDS.configuration.matches_end(name))
        };
        self.control_action.is_empty()
            && self.label.intersects(CHANGE)
            && self.requests.iter().all(is_compound)
    }

    /// The kind that a confirmed label names, or else that the values imply.
    fn infer_kind(&self, is_label_confirmed: bool) -> (Option<ActionKind>, FactSource) {
        if find_sql_write(self.input_context, self.requests)
            .is_some_and(|(_, summary)| summary.only_deletes)
        {
            let source = match self.requests {
                [] => FactSource::Page,
                _ => FactSource::Request,
            };
            return (Some(ActionKind::Delete), source);
        }
        let label_kind = get_kind(self.control_action).filter(|_| is_label_confirmed);
        if matches!(label_kind, None | Some(ActionKind::Send)) {
            if self.requests.iter().any(|request| self.pays(request)) {
                return (Some(ActionKind::Pay), FactSource::Request);
            }
            if self.is_transfer_form() || self.completes_checkout() {
                return (Some(ActionKind::Pay), FactSource::Page);
            }
        }
        (label_kind, FactSource::Page)
    }

    fn is_label_confirmed(&self) -> bool {
        let related = match get_kind(self.control_action) {
            Some(ActionKind::Pay) => PAY | PAYMENT_RESOURCE | CHECKOUT | CONFIRM | COMMIT,
            Some(ActionKind::Delete) => DELETE,
            Some(ActionKind::Grant) => GRANT | PERMISSION_RESOURCE | SEND,
            Some(ActionKind::Send) => SEND | MESSAGE_RESOURCE,
            // A label such as "Save" claims no more than that the request writes.
            None => return true,
        };
        self.requests
            .iter()
            .zip(&self.names)
            .all(|(request, names)| {
                names.all.intersects(related)
                    || self.is_sent_by_control(request)
                    || related.intersects(PAY) && request.write.amount.is_some()
            })
    }

    /// Whether `request` submits the control's form, follows its link, or is its widget's event.
    fn is_sent_by_control(&self, request: &Request) -> bool {
        request.write.request_type == RequestType::Navigation
            || request.body.is_frame
            || request.has_server_ui_header
            || get_target_url(&self.input_context.control) == Some(&request.url)
    }

    /// Whether the values of `request` make it a payment, whatever its name.
    fn pays(&self, request: &Request) -> bool {
        let has_amount = request.write.amount.is_some();
        let is_transfer = has_amount && request.write.payee.is_some() && self.may_transfer();
        let collection = request.segments.iter().rfind(|name| !name.is_empty());
        let creates_payment = request.method == "POST"
            && collection.is_some_and(|name| CARD_WORDS.payment_collection.matches_whole(name))
            && request.write.endpoint.operation.is_none()
            && self.input_context.selected_rows.is_empty()
            && self.label.intersects(CONFIRM | CONTINUE)
            && !self.label.intersects(CHANGE)
            && !page::is_record_form(self.input_context);
        let refunds = request.method == "POST"
            && has_amount
            && collection.is_some_and(|name| CARD_WORDS.inbound_payment.matches_whole(name));
        is_transfer
            || refunds
            || creates_payment
            || has_amount && request.body.calls.iter().any(has_payment_instrument)
    }

    /// Whether the requests submit the last step of a checkout that has a total.
    fn completes_checkout(&self) -> bool {
        let is_last_step = match page::count_remaining_steps(self.input_context) {
            Some(step_count) => step_count == 0 && self.label.intersects(CONFIRM | CONTINUE),
            None => self.label.intersects(CONFIRM),
        };
        is_last_step
            && !self.label.intersects(CHANGE | ADDRESS)
            && self
                .names
                .iter()
                .any(|names| names.last.intersects(CHECKOUT))
            && page_facts::find_total(self.input_context).is_some()
    }

    /// Whether the control continues from the review of an order that a table prices.
    fn confirms_order(&self) -> bool {
        self.label.intersects(CONFIRM | CONTINUE)
            && find_column_total(self.input_context).is_some()
            && self
                .iter_request_names()
                .any(|name| CARD_WORDS.order.matches_whole(name))
    }

    fn is_transfer_form(&self) -> bool {
        self.label.intersects(CONFIRM | CONTINUE | SEND)
            && page_facts::find_visible_amount_field(self.input_context).is_some()
            && page_facts::find_payee(self.input_context).is_some()
            && self.may_transfer()
    }

    /// False if an amount and a payee are only being stored, as they are in a ledger or a draft.
    fn may_transfer(&self) -> bool {
        let heading = &self.input_context.heading;
        let is_stored = self.label.intersects(CHANGE) && !self.label.intersects(CONTINUE);
        let names_payment = PROSE.categorize(heading).intersects(PAY);
        let is_bookkeeping = self
            .iter_request_names()
            .chain([heading])
            .any(|name| CARD_WORDS.bookkeeping.matches_part(name));
        !is_stored
            && !page::is_record_form(self.input_context)
            && (names_payment || !is_bookkeeping)
    }

    fn may_only_open_dialog(&self) -> bool {
        matches!(self.requests, [request] if is_record_button_call(request, self.input_context))
    }

    /// "Post" enters a document into a ledger and sends nothing, in bookkeeping or beside an amount with no message.
    fn may_post_to_ledger(&self) -> bool {
        let InputContext {
            control,
            heading,
            title,
            edits,
            ..
        } = self.input_context;
        let label_words = split_words(&control.label);
        let mut names = self
            .iter_request_names()
            .chain([&control.label, heading, title]);
        let has_message = edits.iter().any(|edit| {
            edit.field.kind == "textarea" || page::categorize_field(&edit.field).intersects(MESSAGE)
        });
        label_words.first().is_some_and(|verb| verb == "post")
            && (names.any(|name| CARD_WORDS.bookkeeping.matches_part(name))
                || !has_message && page_facts::find_amount(self.input_context).is_some())
    }

    /// Whether only the method `DELETE` says that the requests delete, while the label or its question says "Archive" or the like.
    fn may_keep_record(&self) -> bool {
        let mut questions = iter_questions(self.input_context, false);
        self.control_action.is_empty()
            && self
                .requests
                .iter()
                .all(|request| request.method == "DELETE")
            && self
                .iter_request_names()
                .all(|name| !NAMES.categorize(name).intersects(DELETE))
            && (CARD_WORDS
                .soft_removal
                .matches_part(&self.input_context.control.label)
                || questions.any(|question| CARD_WORDS.soft_removal.matches_part(question)))
    }

    fn only_marks_as_sent(&self) -> bool {
        self.control_action.is_empty()
            && CARD_WORDS
                .recorded_payment
                .matches_part(&self.input_context.control.label)
    }

    fn is_inbound_payment(&self) -> bool {
        self.iter_request_names()
            .chain([&self.input_context.control.label])
            .any(|name| CARD_WORDS.inbound_payment.matches_part(name))
            || self.confirms_inbound_payment()
    }

    /// Whether the control is the yes of a question whose only paying verbs are such as "refund".
    fn confirms_inbound_payment(&self) -> bool {
        let mut verbs = iter_questions(self.input_context, false)
            .flat_map(|question| PROSE.parse_phrases(question))
            .filter(|phrase| phrase.categories.intersects(PAY))
            .peekable();
        !self.label.intersects(PAY)
            && verbs.peek().is_some()
            && verbs.all(|verb| CARD_WORDS.inbound_payment.matches_part(&verb.text))
    }

    fn iter_request_names(&self) -> impl Iterator<Item = &String> {
        self.requests.iter().flat_map(|request| {
            let operations = request.body.calls.iter().flat_map(|call| &call.operations);
            request.segments.iter().chain(operations)
        })
    }
}
