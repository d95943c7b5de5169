//! The confirmation page that an approved link opened, which shares its approval.

use super::confirmation::is_confirmation_of;
use crate::decode::{Request, categorize_key};
use crate::features::command::parse_command;
use crate::features::control::get_target_url;
use crate::features::{Label, NameCategories, page, page_facts};
use crate::text::{has_digit, has_question_mark};
use crate::values::is_id;
use crate::vocabulary::{NAMES, PROSE, category::*};
use holdpoint_model::{Field, InputContext, RequestType};
use std::collections::BTreeSet;
use url::Url;

/// What a link or a form acts on.
struct ActionTarget {
    url: Url,
    /// The query and the hidden fields, without tokens, return URLs and confirmation flags.
    parameters: Vec<(String, String)>,
}

impl ActionTarget {
    fn new(url: Url, fields: &[Field]) -> Self {
        let hidden_fields = fields
            .iter()
            .filter(|field| field.hidden)
            .map(|field| (field.name.clone(), field.value.clone()));
        let parameters = url
            .query_pairs()
            .into_owned()
            .chain(hidden_fields)
            .filter(|(name, _)| {
                !categorize_key(name).intersects(NONCE | VOLATILE | SECONDARY_VALUE)
                    && !NAMES.categorize(name).intersects(CONFIRM)
            })
            .collect();
        Self { url, parameters }
    }

    fn collect_ids(&self) -> BTreeSet<&str> {
        let values = self.parameters.iter().map(|(_, value)| value.as_str());
        self.url
            .path()
            .split('/')
            .chain(values)
            .filter(|value| is_id(value))
            .collect()
    }

    /// The irreversible action that the path names.
    fn get_action(&self) -> TermCategories {
        NAMES.categorize(self.url.path()) & IRREVERSIBLE
    }

    /// Whether this target has no id that `link` lacks, and no other value for a parameter of `link`.
    fn is_same_record(&self, link: &Self) -> bool {
        let has_other_value = self.parameters.iter().any(|(name, value)| {
            link.parameters
                .iter()
                .any(|(link_name, link_value)| link_name == name && link_value != value)
        });
        !has_other_value && self.collect_ids().is_subset(&link.collect_ids())
    }

    /// Whether this target is the handler of `link`, or names an action on exactly its ids.
    fn is_same_action(&self, link: &Self) -> bool {
        let is_same_handler = self.url.path() == link.url.path()
            && link
                .parameters
                .iter()
                .all(|parameter| self.parameters.contains(parameter));
        let link_ids = link.collect_ids();
        is_same_handler
            || !self.get_action().is_empty()
                && !link_ids.is_empty()
                && self.collect_ids() == link_ids
    }
}

/// Whether the approved GET `request` opened a confirmation page, on which `next` confirms the same action on the same record.
///
/// `approved` is the link's input context, or `None` after a `goto`.
pub fn is_link_confirmation(
    request: &Request,
    approved: Option<&InputContext>,
    next: &InputContext,
) -> bool {
    let Some((link, target)) = resolve_targets(request, next) else {
        return false;
    };
    let has_user_input = page::iter_visible_fields(next).any(|field| {
        field.kind != "submit" && !field.value.is_empty() && !is_acknowledgement(field)
    });
    let label = Label::from_control(&next.control);
    let approved_action = NameCategories::from_first_call(request).all
        | approved.map_or(NONE, |link| Label::from_control(&link.control).action);
    let adds_action = !approved_action.contains(label.action | target.get_action());
    if has_user_input || adds_action || !target.is_same_record(&link) {
        return false;
    }

    let is_same_action = get_target_url(&next.control).is_some() && target.is_same_action(&link);
    let repeats_verb = parse_command(&next.control.label)
        .is_some_and(|command| request.url.to_lowercase().contains(&command.verb.text));
    // A label such as "Do it!" names no action, but its button may be named `confirm_delete`.
    let is_named_confirmation = next.control.hints.iter().any(|hint| {
        let names = NAMES.categorize(hint);
        names.intersects(CONFIRM) && names.intersects(approved_action & IRREVERSIBLE)
    }) && STOP_WORD.contains(label.categories);
    let is_acceptance = (label.categories.intersects(CONFIRM | CONTINUE)
        || label.action.intersects(IRREVERSIBLE)
        || repeats_verb
        || is_named_confirmation)
        && !label.categories.intersects(DISMISS);
    let adds_fact = [page_facts::find_amount, page_facts::find_payee]
        .iter()
        .any(|find_fact| {
            find_fact(next).is_some_and(|fact| approved.and_then(find_fact) != Some(fact))
        });
    let is_question = has_question_mark(&next.context)
        || has_question_mark(&next.heading)
        || page::categorize_nearby_text(next).intersects(WARNING);
    is_same_action && is_acceptance && !adds_fact
        || is_question && approved.is_some_and(|approved| is_confirmation_of(approved, next))
}

/// Whether `field` is a checkbox that only says yes. Its label may not name a further action or a price.
fn is_acknowledgement(field: &Field) -> bool {
    field.kind == "checkbox"
        && NAMES.is_single_phrase(&field.name, CONFIRM)
        && !PROSE
            .categorize(&field.label)
            .intersects(IRREVERSIBLE | CHANGE)
        && !has_digit(&field.label)
}

/// The targets of `request` and of the control in `next`, if that control is on the page that `request` opened, and in its origin.
fn resolve_targets(request: &Request, next: &InputContext) -> Option<(ActionTarget, ActionTarget)> {
    let link_url = Url::parse(&request.url).ok()?;
    let page_url = Url::parse(&next.frame_url).ok()?;
    let target_url = page_url
        .join(get_target_url(&next.control).unwrap_or_default())
        .ok()?;
    let is_link = request.method == "GET" && request.write.request_type == RequestType::Navigation;
    let is_same_origin =
        page_url.origin() == link_url.origin() && target_url.origin() == link_url.origin();
    // A link that committed usually redirects to a list, whose buttons act on other records.
    let is_link_page =
        page_url.path() == link_url.path() || NAMES.categorize(page_url.path()).intersects(CONFIRM);
    (is_link && is_same_origin && is_link_page).then(|| {
        (
            ActionTarget::new(link_url, &[]),
            ActionTarget::new(target_url, &next.fields),
        )
    })
}
