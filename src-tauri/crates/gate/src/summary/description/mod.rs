//! Describes a submit as a verb and its object, such as "Delete “payroll.xlsx”".

mod edits;
mod questions;

use super::action::{Action, Effect};
use super::certainty::Certainty;
use super::fields::mask_for_display;
use super::object::{
    find_editor_field, find_listed_name, find_location, find_login_field, find_name_field,
    find_note_field, find_only_sent_field, find_page_heading, find_paid_record, find_row_name,
    format_record_name, is_repeated_control, is_section_heading, list_selected_rows,
    strip_row_links,
};
use super::request_name::{
    find_request_noun, find_request_object, find_request_verb, find_sent_name, get_request_name,
    is_update, may_store_record,
};
use super::sql_statement::find_sql_write;
use crate::decode::Request;
use crate::features::control::{get_target_url, is_selection};
use crate::features::table::find_priced_row_name;
use crate::features::{Label, page_facts};
use crate::text::truncate_text;
use crate::values::is_id;
use crate::vocabulary::{PROSE, cards::CARD_WORDS, category::*, normalize_text, split_words};
use holdpoint_model::{ActionKind, ApprovalDetails, FactSource, InputContext};
use holdpoint_money::has_price;
use holdpoint_redaction::Redactor;

const MAX_QUOTED_CHARS: usize = 60;
const MAX_QUESTION_CHARS: usize = 120;

/// `details` has the card's amount and changes. The result is masked.
pub fn describe_action(
    action: Action,
    details: &ApprovalDetails,
    input_context: &InputContext,
    requests: &[&Request],
    redactor: &Redactor,
) -> String {
    let describer = Describer {
        action,
        input_context,
        label: Label::from_control(&input_context.control),
        requests,
        redactor,
    };
    if action.effect == Effect::PossiblePayment {
        return describer.describe_possible_payment();
    }
    match action.certainty {
        Certainty::Certain | Certainty::MayAskFirst | Certainty::MayLoadPage => {
            describer.describe_effect(details)
        }
        Certainty::LabelOnly => describer.describe_activation(),
    }
}

struct Describer<'a> {
    action: Action,
    input_context: &'a InputContext,
    label: Label,
    requests: &'a [&'a Request],
    redactor: &'a Redactor,
}

impl Describer<'_> {
    fn describe_effect(&self, details: &ApprovalDetails) -> String {
        if self.action.has_kind(ActionKind::Pay) {
            return self.describe_payment(details.amount.is_some());
        }
        // "Save" in the form of a refund makes it, and changes no field.
        if self.action.moves_money()
            && self.action.source == FactSource::Request
            && self.is_save_label()
            && let Some(verb) = find_request_verb(self.requests, self.action)
                .filter(|verb| CARD_WORDS.inbound_payment.matches_whole(verb))
        {
            return self.append_location(capitalize(&verb));
        }
        let exact_description = self
            .describe_sql()
            .or_else(|| self.describe_changes(&details.changes))
            .or_else(|| self.describe_filled_field(&details.changes))
            .or_else(|| self.describe_sent_value())
            .or_else(|| self.describe_question());
        if let Some(description) = exact_description {
            return description;
        }
        let description = self
            .describe_label()
            .or_else(|| self.describe_request_verb())
            .unwrap_or_else(|| self.describe_unknown_submit());
        if self.action.has_kind(ActionKind::Delete) {
            return match find_listed_name(self.input_context) {
                Some(name) => format!("{description}: {}", self.quote(name)),
                None => self.append_acknowledgement(description),
            };
        }
        let stated_values =
            [&details.amount, &details.payee].map(|value| value.as_deref().unwrap_or_default());
        self.append_entered_values(description, &stated_values)
    }

    /// Quotes the label, and so claims only that its control is activated.
    fn describe_activation(&self) -> String {
        let description = match self.get_label_text() {
            "" => return self.describe_unknown_submit(),
            label => format!("Submit {}", self.quote(label)),
        };
        match find_paid_record(self.input_context).filter(|_| self.action.moves_money()) {
            Some(record) => format!("{description} for {}", self.abbreviate(&record)),
            None => self.append_object(description),
        }
    }

    /// The statement is quoted up to its first string literal, which may be a password.
    fn describe_sql(&self) -> Option<String> {
        let (sql, summary) = find_sql_write(self.input_context, self.requests)?;
        let text = sql.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = match text.split_once('\'') {
            Some((start, _)) => format!("{start}…"),
            None => text,
        };
        let text = self.abbreviate_to(&text, MAX_QUESTION_CHARS);
        Some(match summary.statement_count {
            1 => format!("Submit SQL “{text}”"),
            count => format!("Submit {count} SQL statements “{text}”"),
        })
    }

    fn abbreviate(&self, text: &str) -> String {
        self.abbreviate_to(text, MAX_QUOTED_CHARS)
    }

    fn abbreviate_to(&self, text: &str, max_chars: usize) -> String {
        truncate_text(&mask_for_display(text.trim(), self.redactor), max_chars)
    }

    fn quote(&self, text: &str) -> String {
        format!("“{}”", self.abbreviate(text))
    }

    fn get_label_text(&self) -> &str {
        let label = self.input_context.control.label.as_str();
        let inner = label
            .strip_prefix(['(', '['])
            .and_then(|rest| rest.strip_suffix([')', ']']));
        inner.unwrap_or(label)
    }

    fn find_record_name(&self) -> Option<String> {
        let field = find_name_field(self.input_context, self.requests)
            .or_else(|| find_note_field(self.input_context, self.requests))?;
        let name = format_record_name(field, self.redactor);
        // Two accounts may have one name, but not one login.
        let login = find_login_field(self.input_context)
            .filter(|login| login.value != field.value)
            .map(|login| format_record_name(login, self.redactor));
        Some(match login {
            Some(login) => format!("{name} ({login})"),
            None => name,
        })
    }

    /// Whether the label only says "OK", "Submit" or "Continue".
    fn is_label_generic(&self) -> bool {
        self.label.categories.intersects(CONFIRM | CONTINUE) && self.label.action.is_empty()
    }

    /// True for "Save" and "Save invoice", and false for "Save and publish".
    fn is_save_label(&self) -> bool {
        let label = self.get_label_text();
        let verb = match label.split_once(' ') {
            Some((verb, noun)) if !noun.contains(' ') => verb,
            _ => label,
        };
        // Beside "Post" or "Save", "Update" may only compute the form again.
        let has_other_submit = !self.label.categories.intersects(SAVE)
            && self.input_context.summary.iter().any(|line| {
                line.starts_with(&format!("{label} "))
                    && PROSE.categorize(line).intersects(SAVE | SEND)
            });
        let may_only_filter = self.label.categories.intersects(AMBIGUOUS)
            && !self
                .requests
                .iter()
                .all(|request| may_store_record(request));
        (CARD_WORDS.save.matches_whole(verb) || CARD_WORDS.save.matches_whole(label))
            && !has_other_submit
            && !may_only_filter
    }

    /// "Pay" replaces the label only if the request or the page agrees with it.
    fn describe_payment(&self, has_amount: bool) -> String {
        let context = self.input_context;
        let label = self.get_label_text();
        let first_word = split_words(label).into_iter().next().unwrap_or_default();
        let record = find_paid_record(context);
        let is_corroborated = self.action.source == FactSource::Request
            || has_amount
                && (first_word == "pay"
                    || has_price(label)
                    || record.is_some()
                    || self
                        .requests
                        .iter()
                        .any(|request| request.write.amount.is_some())
                    || context.control.in_dialog
                    || page_facts::find_total(context).is_some()
                    || page_facts::find_payee(context).is_some()
                    || page_facts::find_visible_amount_field(context).is_some());
        if !is_corroborated {
            return self.describe_activation();
        }
        match record {
            Some(record) => format!("Pay {}", self.abbreviate(&record)),
            None if CARD_WORDS.transfer_verb.matches_whole(label) => {
                capitalize(&self.abbreviate(label))
            }
            None if has_amount => "Pay".to_owned(),
            None => self.describe_label().unwrap_or_else(|| "Pay".to_owned()),
        }
    }

    fn describe_possible_payment(&self) -> String {
        let name = match self.get_label_text() {
            label if label.is_empty() || self.label.action.is_empty() => self.name_requests(),
            label => label.to_owned(),
        };
        let description = format!("Run {}", self.quote(&name));
        match find_paid_record(self.input_context) {
            Some(record) => format!("{description} for {}", self.abbreviate(&record)),
            None => self.append_location(description),
        }
    }

    fn quote_rows(&self, rows: &[impl AsRef<str>]) -> Option<String> {
        let (first, others) = rows.split_first()?;
        let first = self.quote(strip_row_links(first.as_ref()));
        Some(match others.len() {
            0 => first,
            count => format!("{first} and {count} more"),
        })
    }

    /// Returns `None` unless the label names a change that the requests make.
    fn describe_label(&self) -> Option<String> {
        let categories = self.label.categories;
        let names_change = !self.label.action.is_empty()
            || categories.intersects(CHANGE) && !categories.intersects(BASKET | CONTINUE);
        let hides_deletion = self.action.has_kind(ActionKind::Delete)
            && !categories.intersects(DELETE | CANCEL_VERB);
        let has_words = self.get_label_text().chars().count() > 1;
        (names_change
            && has_words
            && self.action.is_label_confirmed
            && !hides_deletion
            && !is_selection(&self.input_context.control))
        .then(|| {
            // A verb such as "Create" or "Add" may only return the next form, so it is quoted.
            let is_asserted = !self.label.action.is_empty()
                || self.is_save_label()
                || self.action.has_kind(ActionKind::Delete)
                || self.action.certainty == Certainty::MayLoadPage;
            if is_asserted {
                self.append_object(capitalize(&self.abbreviate(self.get_label_text())))
            } else {
                self.describe_activation()
            }
        })
    }

    /// The page's object is named only if its control agrees with the request, which may act on something else.
    fn describe_request_verb(&self) -> Option<String> {
        // A label such as "Accept" says more than the method does.
        let is_plain_update = !self.requests.is_empty()
            && self.requests.iter().all(|request| is_update(request))
            && (self.get_label_text().is_empty() || is_selection(&self.input_context.control));
        let verb = find_request_verb(self.requests, self.action)
            .or_else(|| is_plain_update.then(|| "save".to_owned()))?;
        let verb = capitalize(&verb);
        let target_url = get_target_url(&self.input_context.control);
        let is_control_target = matches!(self.requests, [request] if target_url == Some(&request.url))
            && (!self.label.is_read_only() || self.get_label_text().eq_ignore_ascii_case(&verb));
        let does_control_agree = self.action.is_label_confirmed
            && (self.is_label_generic()
                || !list_selected_rows(self.input_context, &self.label).is_empty()
                || !self.label.action.is_empty()
                || is_control_target);
        Some(match find_request_object(self.requests) {
            Some(object) if !does_control_agree => format!("{verb} {}", self.quote(&object)),
            // A route such as `/table/replace` also inserts.
            None if !does_control_agree && self.action.effect == Effect::Unknown => return None,
            None if !does_control_agree => format!("{verb} {}", self.quote(&self.name_requests())),
            _ => self.append_object(match find_request_noun(self.requests) {
                Some(noun) => format!("{verb} {noun}"),
                None => verb,
            }),
        })
    }

    /// Claims only that the control was activated, or that the requests are sent.
    fn describe_unknown_submit(&self) -> String {
        let label = self.get_label_text();
        if self.is_label_generic() {
            let is_neutral = CARD_WORDS.neutral_label.matches_part(label)
                || label.chars().count() <= 1
                || self.label.categories.intersects(CONTINUE);
            let description = self.append_object(if is_neutral {
                "Submit".to_owned()
            } else {
                format!("Submit {}", self.quote(label))
            });
            // With no object, the request's name says more.
            return match self.requests {
                [_, ..] if description == "Submit" => {
                    format!("Submit {}", self.quote(&self.name_requests()))
                }
                _ => description,
            };
        }
        if self.requests.is_empty() {
            return match label {
                "" => "Submit a change".to_owned(),
                label => self.append_location(format!("Submit {}", self.quote(label))),
            };
        }
        let request = format!("Send request {}", self.quote(&self.name_requests()));
        match label {
            "" => match self
                .find_record_name()
                .or_else(|| find_row_name(self.input_context))
            {
                Some(name) => format!("{request} for {}", self.quote(&name)),
                None => match find_only_sent_field(self.input_context, self.requests) {
                    Some(field) => {
                        let value = format_record_name(field, self.redactor);
                        format!("{request} with {}", self.quote(&value))
                    }
                    None => request,
                },
            },
            label if self.label.is_read_only() || !self.action.is_label_confirmed => {
                format!("{request} after {}", self.quote(label))
            }
            label => {
                let description = format!("Submit {}", self.quote(label));
                match (find_row_name(self.input_context), self.find_record_name()) {
                    (Some(row), _) => format!("{description} in {}", self.quote(&row)),
                    (None, Some(name)) => {
                        self.append_location(format!("{description} for {}", self.quote(&name)))
                    }
                    (None, None) => self.append_location(description),
                }
            }
        }
    }

    fn name_requests(&self) -> String {
        let mut names: Vec<_> = self
            .requests
            .iter()
            .map(|request| get_request_name(request))
            .collect();
        names.dedup();
        names.join(", ")
    }

    fn append_object(&self, verb: String) -> String {
        // A quoted label takes no direct object: Submit “Done” for “Audit”.
        let preposition = if verb.ends_with('”') { " for" } else { "" };
        let describe = |name: &str| format!("{verb}{preposition} {}", self.quote(name));
        let rows = list_selected_rows(self.input_context, &self.label);
        if let Some(rows) = self.quote_rows(rows) {
            return format!("{verb}{preposition} {rows}");
        }
        let request_object = find_request_object(self.requests);
        if let Some(file_name) = request_object.as_ref().filter(|name| name.contains('.')) {
            return describe(file_name);
        }
        // The form that has a "Delete" button may be for adding another record.
        let record_name = if self.action.has_kind(ActionKind::Delete) {
            find_editor_field(self.input_context)
                .filter(|_| self.label.usually_opens_dialog)
                .map(|field| format_record_name(field, self.redactor))
        } else {
            let is_stored = self.label.categories.intersects(CHANGE);
            let sent_name = find_sent_name(self.input_context, self.requests, self.redactor)
                .filter(|_| is_stored);
            self.find_record_name().or(sent_name)
        };
        if let Some(name) = record_name {
            return self.append_location(describe(&name));
        }
        if let Some(name) = find_row_name(self.input_context) {
            return describe(&name);
        }
        if let Some(name) = find_priced_row_name(self.input_context)
            && self.is_label_generic()
            && self.input_context.context.contains(name)
        {
            return describe(name);
        }
        // A lower-case word in a path, as in `/shipping/zone/add`, may be a kind of record and not its name.
        let is_name =
            |object: &String| object.contains(char::is_uppercase) || object.split('/').any(is_id);
        match request_object.filter(is_name) {
            Some(object) if find_location(self.input_context).is_none() => describe(&object),
            _ => self.append_location(verb),
        }
    }

    /// A heading may name a list and not the object, so it is given as a location.
    fn append_location(&self, description: String) -> String {
        // The heading "Delete invoice" says all that "Delete" does.
        let extends_verb = |location: &str| {
            location.starts_with(&format!("{description} "))
                && !is_repeated_control(self.input_context)
        };
        let location = find_location(self.input_context)
            .filter(|location| extends_verb(location) || !is_restatement(&description, location))
            .or_else(|| find_page_heading(self.input_context));
        match location {
            Some(location) if extends_verb(location) => {
                self.abbreviate(location.trim_end_matches(['?', '？']))
            }
            Some(location) if !is_restatement(&description, location) => {
                // The nearest heading may be that of one section, which the control only follows.
                let preposition = if is_section_heading(location, self.input_context) {
                    "under"
                } else {
                    "in"
                };
                format!("{description} {preposition} {}", self.quote(location))
            }
            _ => description,
        }
    }
}

/// Whether `description` has `location` already, or was taken from that question.
fn is_restatement(description: &str, location: &str) -> bool {
    let is_question = location.ends_with(['?', '？']);
    let [description, location] = [description, location].map(normalize_text);
    description.contains(&location) || is_question && location.ends_with(&description)
}

fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    let initial = characters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(characters).collect()
}
