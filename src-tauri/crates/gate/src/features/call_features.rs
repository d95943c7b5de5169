//! The features of one call, as the rules read them: its names, its keys, the control and the page.

use super::control::{get_confirmed_action, is_selection};
use super::label::Label;
use super::names::NameCategories;
use super::page;
use super::record::CauseKind;
use super::request_features::RequestFeatures;
use crate::decode::payment::{find_main_amount, find_payees};
use crate::decode::{Call, CallKind, Parameter, Request, is_read_method, split_key_path};
use crate::text::strip_query;
use crate::values::{is_id, is_operation_name};
use crate::vocabulary::{NAMES, PROSE, category::*, normalize_text, split_words};
use holdpoint_model::{Gesture, InputContext, RequestType};
use std::collections::BTreeSet;

/// Selects the rules that apply to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallType {
    SocketHandshake,
    SocketClose,
    /// A GET or a HEAD.
    Get,
    /// Another method that only reads, such as `OPTIONS`. No rule applies to it.
    OtherRead,
    /// A method that writes, a socket frame, or a GraphQL mutation in a GET.
    Write,
}

/// The features of the control and the page, which are computed once for all the calls of a request.
#[derive(Clone, Copy, Default)]
pub struct InputFeatures {
    label: Label,
    action: TermCategories,
    nearby: TermCategories,
}

impl InputFeatures {
    pub fn new(features: &RequestFeatures) -> Self {
        let Some(input_context) = features.input_context.as_deref() else {
            return Self::default();
        };
        let label = Label::from_input_context(input_context);
        Self {
            label,
            action: get_activated_action(input_context, &label),
            nearby: page::categorize_nearby_text(input_context),
        }
    }
}

#[derive(Clone, Copy)]
pub struct CallFeatures<'a> {
    pub request: &'a Request,
    pub call: &'a Call,
    pub typed_values: &'a [String],
    pub input_context: Option<&'a InputContext>,
    pub names: NameCategories,
    /// The categories of the keys that have a value.
    pub keys: TermCategories,
    pub label: Label,
    /// The irreversible action that the activated control names or confirms.
    pub action: TermCategories,
    /// The categories of the text near the control.
    pub nearby: TermCategories,
    cause: CauseKind,
}

impl<'a> CallFeatures<'a> {
    pub fn new(features: &'a RequestFeatures, input: InputFeatures, call: &'a Call) -> Self {
        let mut call_features = Self {
            request: &features.request,
            call,
            typed_values: &features.typed_values,
            input_context: features.input_context.as_deref(),
            names: NameCategories::from_call(&features.request, call),
            keys: call.collect_key_categories(),
            label: input.label,
            action: input.action,
            nearby: input.nearby,
            cause: features.cause,
        };
        if call_features.sends_page_state() && call_features.is_activation() {
            call_features.label = input.label.without_ambiguous_read_only();
        }
        call_features
    }

    pub fn get_call_type(&self) -> CallType {
        match (self.request_type(), self.request.method.as_str()) {
            (RequestType::Socket, "GET") => CallType::SocketHandshake,
            (RequestType::Socket, "CLOSE") => CallType::SocketClose,
            (_, "GET" | "HEAD") if self.call.kind == CallKind::GraphqlMutation => CallType::Write,
            (_, "GET" | "HEAD") => CallType::Get,
            (_, method) if is_read_method(method) => CallType::OtherRead,
            _ => CallType::Write,
        }
    }

    pub fn request_type(&self) -> RequestType {
        self.request.write.request_type
    }

    pub fn is_navigation(&self) -> bool {
        self.request_type() == RequestType::Navigation
    }

    pub fn is_frame(&self) -> bool {
        self.request.body.is_frame
    }

    pub fn is_post_or_frame(&self) -> bool {
        matches!(self.request.method.as_str(), "POST" | "WS")
    }

    /// Whether the page has had no input since it loaded.
    pub fn is_page_load(&self) -> bool {
        self.cause == CauseKind::Load
    }

    /// The control's role, or an empty string if no input caused the request.
    pub fn get_role(&self) -> &str {
        self.input_context
            .map_or("", |input_context| &input_context.control.role)
    }

    /// The control's label, or an empty string if no input caused the request.
    pub fn get_label_text(&self) -> &'a str {
        self.input_context
            .map_or("", |input_context| &input_context.control.label)
    }

    pub fn categorize_heading(&self) -> TermCategories {
        self.input_context.map_or(NONE, |input_context| {
            PROSE.categorize(&input_context.heading)
        })
    }

    pub fn is_in_dialog(&self) -> bool {
        self.input_context
            .is_some_and(|input_context| input_context.control.in_dialog)
    }

    pub fn is_typing(&self) -> bool {
        self.input_context
            .is_some_and(|input_context| input_context.control.gesture == Gesture::Type)
    }

    /// Whether a button or link was pressed, or Enter in a field.
    pub fn is_activation(&self) -> bool {
        self.input_context.is_some() && !self.is_selection()
    }

    /// Whether a field was filled or an option chosen.
    pub fn is_selection(&self) -> bool {
        self.input_context.is_some_and(|input_context| {
            is_selection(&input_context.control) && !self.submits_typed_text(input_context)
        })
    }

    /// A text field with suggestions is a combobox too, and Enter in it may submit what was typed.
    fn submits_typed_text(&self, input_context: &InputContext) -> bool {
        let control = &input_context.control;
        control.gesture == Gesture::Activate
            && matches!(control.role.as_str(), "combobox" | "spinbutton")
            && input_context.fields.iter().any(|field| {
                field.label == control.label
                    && field.kind != "select"
                    && !field.value.is_empty()
                    && self.typed_values.contains(&field.value)
            })
    }

    /// Whether the cause may be a control that commits: one whose label is not read-only, or is unknown.
    pub fn may_commit(&self) -> bool {
        // A script, or a form that submits itself, can activate any control.
        let is_automatic_submit =
            self.input_context.is_none() && self.is_navigation() && self.request.method != "GET";
        self.cause == CauseKind::Script
            || is_automatic_submit
            || self.is_activation() && !self.label.is_read_only()
    }

    pub fn is_last_step(&self) -> bool {
        self.nearby.intersects(WARNING)
            || self.categorize_heading().intersects(LAST_STEP)
            || self.input_context.and_then(page::count_remaining_steps) == Some(0)
    }

    /// Whether a step counter on the page says that another step follows.
    pub fn has_remaining_steps(&self) -> bool {
        self.input_context
            .and_then(page::count_remaining_steps)
            .is_some_and(|count| count > 0)
    }

    /// Whether the operation or the last path segment is the first word of the control's label, which makes it that control's request.
    pub fn is_named_after_label(&self) -> bool {
        let Some(input_context) = self.input_context else {
            return false;
        };
        let last_segment = if self.is_frame() {
            None
        } else {
            self.request.segments.last()
        };
        let mut names = self.call.operations.iter().chain(last_segment);
        self.may_commit()
            && split_words(&input_context.control.label)
                .first()
                .is_some_and(|verb| {
                    names.any(|name| {
                        name.rsplit('.')
                            .next()
                            .is_some_and(|part| normalize_text(part) == *verb)
                    })
                })
    }

    /// The last word of the route, or of the parameter that replaces it, such as `route=/table/change`.
    pub fn get_last_word(&self) -> Option<String> {
        let mut names = self.request.segments.iter().chain(&self.call.operations);
        names
            .rfind(|name| !name.is_empty())
            .and_then(|name| split_words(name).pop())
    }

    /// Whether the request goes to the URL of the control's own page, apart from its query.
    pub fn targets_own_page(&self) -> bool {
        self.input_context.is_some_and(|input_context| {
            strip_query(&input_context.frame_url) == strip_query(&self.request.url)
        })
    }

    /// Whether the control itself leads to the request, as opposed to a later redirect or refresh.
    pub fn is_control_target(&self) -> bool {
        let Some(InputContext { control, .. }) = self.input_context else {
            return false;
        };
        let get_form = control.form.as_ref().filter(|form| form.method == "GET");
        let target = control
            .href
            .as_deref()
            .or(get_form.map(|form| form.action.as_str()));
        self.request_type() == RequestType::Script
            || target
                .is_some_and(|target| strip_query(&self.request.url).ends_with(strip_query(target)))
    }

    /// Whether the method, the protocol or the name says that the call stores something.
    pub fn declares_write(&self) -> bool {
        let is_search_button = self.keys.intersects(QUERY) && self.label.is_read_only();
        let write_verbs = if is_search_button {
            CHANGE
        } else {
            CHANGE | CONFIRM
        };
        let is_unknown_verb = |parameter: &Parameter| {
            parameter.categories.intersects(VERB_KEY)
                && is_operation_name(&parameter.value)
                && NAMES.categorize(&parameter.value).is_empty()
                && parameter.is_top_level()
        };
        (self.names.last | self.names.operations).intersects(write_verbs)
            || self.call.parameters.iter().any(is_unknown_verb)
            || !self.is_post_or_frame()
            || self.call.kind == CallKind::GraphqlMutation
    }

    /// Whether the call carries a message, a permission, a new password or an acceptance of terms.
    pub fn has_content(&self) -> bool {
        let is_search_term = self.names.last.intersects(READ) && self.label.is_read_only();
        // `content=1` is a flag.
        let is_message = |parameter: &Parameter| {
            parameter.categories.intersects(MESSAGE)
                && !matches!(parameter.value.as_str(), "" | "0" | "1")
        };
        let has_text = self.keys.intersects(MESSAGE)
            && !is_search_term
            && self.call.parameters.iter().any(is_message);
        let sets_permission = self.keys.intersects(PERMISSION_RESOURCE)
            && !self.keys.intersects(QUERY)
            && !self.names.last.intersects(VALIDATE);
        (has_text || sets_permission || self.keys.intersects(NEW_PASSWORD | TERMS))
            && !self.sends_page_state()
    }

    /// Whether a quote is requested with an email address, which sends it to a person.
    pub fn is_enquiry(&self) -> bool {
        self.names.last.intersects(PREVIEW)
            && self.iter_data().any(|parameter| {
                parameter.categories.intersects(USER)
                    && parameter.value.contains('@')
                    && parameter.is_top_level()
            })
            && self.is_activation()
            && !self.names.all.intersects(CHECKOUT)
    }

    /// Whether the path names one record, as in `/invoices/7/validate`.
    pub fn has_id_in_path(&self) -> bool {
        !self.is_frame() && self.request.segments.iter().any(|segment| is_id(segment))
    }

    /// Whether the call has a parameter that is not a return URL or a display preference.
    pub fn has_significant_parameters(&self) -> bool {
        self.iter_data().any(|parameter| {
            !parameter
                .categories
                .intersects(SECONDARY_VALUE | PREFERENCE)
        })
    }

    /// Whether the call names something to act on.
    pub fn has_object(&self) -> bool {
        self.has_significant_parameters() || self.has_id_in_path()
    }

    pub fn iter_nonces(&self) -> impl Iterator<Item = &'a Parameter> + use<'a> {
        self.call.parameters.iter().filter(|parameter| {
            parameter.categories.intersects(NONCE) && parameter.value.len() >= 4
        })
    }

    /// Whether there is a token in the query, or in the path as in a link from an email.
    pub fn has_nonce(&self) -> bool {
        let is_token = |segment: &String| {
            segment.len() >= 20 && is_id(segment) && segment.matches('-').count() < 3
        };
        self.iter_nonces().next().is_some()
            || self.request.segments.iter().any(is_token) && !self.names.last.intersects(AMBIGUOUS)
    }

    /// Whether a name that could be a read creates a record: `POST /list` with a `name` creates a list.
    pub fn creates_named_record(&self) -> bool {
        self.names.last.intersects(AMBIGUOUS)
            && !self.names.operations.intersects(READ)
            && self.iter_data().any(|parameter| parameter.name == "name")
    }

    pub fn has_amount(&self) -> bool {
        find_main_amount(self.call.parameters.iter()).is_some()
    }

    pub fn has_payee(&self) -> bool {
        find_payees(self.call.parameters.iter()).next().is_some()
    }

    pub fn has_amount_and_payee(&self) -> bool {
        self.has_amount() && self.has_payee()
    }

    /// Whether the page's whole state is sent with each of its events.
    pub fn sends_page_state(&self) -> bool {
        matches!(
            self.call.kind,
            CallKind::WidgetPress | CallKind::WidgetValues
        ) || self.keys.intersects(SERVER_UI)
    }

    /// The number of distinct leaf keys in any of `categories`.
    pub fn count_keys(&self, categories: TermCategories) -> usize {
        let parameters = self
            .call
            .parameters
            .iter()
            .filter(|parameter| parameter.categories.intersects(categories));
        let keys: BTreeSet<_> = parameters
            .filter_map(|parameter| split_key_path(&parameter.name).next_back())
            .collect();
        keys.len()
    }

    /// The parameters that have a value, without tokens, timestamps, page state and operation names.
    pub fn iter_data(&self) -> impl Iterator<Item = &'a Parameter> + use<'a> {
        let call = self.call;
        call.parameters.iter().filter(move |parameter| {
            !parameter.value.is_empty()
                && !parameter
                    .categories
                    .intersects(NONCE | VOLATILE | SERVER_UI | OPERATION)
                && !call.operations.contains(&parameter.value)
        })
    }

    /// Whether the call carries a value that was typed in the tab, other than a search term.
    pub fn carries_typed_value(&self) -> bool {
        self.iter_data().any(|parameter| {
            self.typed_values.contains(&parameter.value) && !parameter.categories.intersects(QUERY)
        })
    }

    pub fn has_data(&self) -> bool {
        self.iter_data().next().is_some()
    }

    /// [`Self::iter_data`] without the `id` of the widget or call.
    pub fn iter_data_without_id(&self) -> impl Iterator<Item = &'a Parameter> + use<'a> {
        self.iter_data().filter(|parameter| parameter.name != "id")
    }
}

/// The action that `label` names or confirms, if the input activates the control and does not only select or open something.
fn get_activated_action(input_context: &InputContext, label: &Label) -> TermCategories {
    let control = &input_context.control;
    let is_activated = control.gesture == Gesture::Activate
        && (control.role == "switch" || !is_selection(control))
        && !control.opens_something;
    if is_activated {
        label.action | get_confirmed_action(input_context, label)
    } else {
        NONE
    }
}
