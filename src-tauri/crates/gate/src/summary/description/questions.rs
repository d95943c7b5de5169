//! Describes a submit by the question that its control answers.

use super::{Describer, MAX_QUESTION_CHARS, capitalize};
use crate::summary::object::{
    find_announced_deletion, find_captioned_name, find_deletion_prompt, find_question_clause,
    iter_questions, list_opener_objects, list_opener_rows,
};
use crate::summary::request_name::find_request_verb;
use crate::text::has_digit;
use crate::vocabulary::{PROSE, category::*, split_words};
use holdpoint_model::ActionKind;

impl Describer<'_> {
    /// Returns `None` unless the control answers a question.
    pub(super) fn describe_question(&self) -> Option<String> {
        let is_deletion = self.action.has_kind(ActionKind::Delete);
        let is_answer = self.is_label_generic() || !self.label.action.is_empty();
        if !self.action.is_label_confirmed {
            return None;
        }
        if !is_deletion && let Some(description) = self.describe_repeated_verb() {
            return Some(description);
        }
        if !is_answer {
            return None;
        }
        let mut questions = iter_questions(self.input_context, is_deletion);
        if is_deletion {
            // "Drop" deletes in "drop the table?" if the button says "Drop table", or the request is named so.
            let label_verb = split_words(self.get_label_text()).into_iter().next();
            let verbs = [
                label_verb.filter(|_| !self.label.action.is_empty()),
                find_request_verb(self.requests, self.action),
            ];
            let has_known_verb = |clause: &&str| {
                verbs.contains(&split_words(clause).into_iter().next())
                    || PROSE.categorize(clause).intersects(DELETE)
            };
            let clause = questions.find_map(|question| {
                find_question_clause(question, DELETE).or_else(|| {
                    find_question_clause(question, CHANGE | SEND).filter(has_known_verb)
                })
            });
            // "Delete this page?" may precede "You are about to delete “Prices”."
            let announced = find_announced_deletion(self.input_context);
            let clauses = [clause, announced].into_iter().flatten();
            let Some(clause) = clauses.min_by_key(|clause| !has_name(clause)) else {
                return self.describe_unworded_deletion();
            };
            let description = capitalize(&self.abbreviate_to(clause, MAX_QUESTION_CHARS));
            return Some(match find_captioned_name(self.input_context) {
                _ if has_name(clause) => description,
                Some(name) => format!("{description}: {}", self.quote(name)),
                None => match self.quote_rows(&list_opener_objects(self.input_context, DELETE)) {
                    None if has_digit(clause) => description,
                    Some(rows) => format!("{description}: {rows}"),
                    None => self.append_location(description),
                },
            });
        }
        let question = questions.next().filter(|_| self.is_label_generic())?;
        let description = format!(
            "Agree to “{}”",
            self.abbreviate_to(question, MAX_QUESTION_CHARS)
        );
        Some(if has_name(question) {
            description
        } else {
            self.append_opener(description)
        })
    }

    /// "Archive “Lease”" for the button "Archive" under "Do you want to archive “Lease”?".
    fn describe_repeated_verb(&self) -> Option<String> {
        let verb = split_words(self.get_label_text()).into_iter().next()?;
        let clause = iter_questions(self.input_context, false)
            .filter_map(|question| find_question_clause(question, IRREVERSIBLE | CHANGE))
            .find(|clause| split_words(clause).first() == Some(&verb))?;
        let description = capitalize(&self.abbreviate_to(clause, MAX_QUESTION_CHARS));
        let rows = list_opener_objects(self.input_context, IRREVERSIBLE | CHANGE);
        Some(match self.quote_rows(&rows) {
            _ if has_name(clause) => description,
            Some(rows) => format!("{description}: {rows}"),
            None => self.append_location(description),
        })
    }

    /// "Are you sure?" says neither what is done nor to what, and the control that opened it does.
    fn append_opener(&self, description: String) -> String {
        let opener = self.input_context.opener.as_ref();
        let Some(opener) = opener.filter(|opener| !opener.label.is_empty()) else {
            return self.append_location(description);
        };
        let description = format!("{description} after {}", self.quote(&opener.label));
        match self.quote_rows(&list_opener_rows(opener, self.input_context)) {
            Some(rows) => format!("{description} for {rows}"),
            None => self.append_location(description),
        }
    }

    /// A deletion whose question does not say "delete": "Are you sure?", or one with another verb.
    fn describe_unworded_deletion(&self) -> Option<String> {
        // "Delete posts" in a user's row does not delete the user, so the opener's own label is the verb.
        if let Some(opener) = &self.input_context.opener
            && let Some(rows) = self.quote_rows(&list_opener_objects(self.input_context, DELETE))
        {
            let verb = capitalize(&self.abbreviate(&opener.label));
            return Some(format!("{verb} {rows}"));
        }
        let title = self
            .input_context
            .context
            .lines()
            .next()
            .unwrap_or_default();
        if self.input_context.control.in_dialog
            && has_digit(title)
            && title.starts_with(&format!("{} ", self.get_label_text()))
            && !self.is_label_generic()
        {
            return Some(self.abbreviate(title));
        }
        if let Some(prompt) = find_deletion_prompt(self.input_context) {
            return Some(self.append_location(format!("Delete after {}", self.quote(prompt))));
        }
        let question = iter_questions(self.input_context, false)
            .find(|question| find_question_clause(question, CHANGE).is_some())?;
        let question = self.abbreviate_to(question, MAX_QUESTION_CHARS);
        Some(format!("Delete after “{question}”"))
    }

    /// Appends the label of the only ticked checkbox, if that confirms the deletion of something that it names.
    pub(super) fn append_acknowledgement(&self, description: String) -> String {
        let [edit] = self.input_context.edits.as_slice() else {
            return description;
        };
        let label = &edit.field.label;
        let is_new_name = |word: &str| {
            word.starts_with(char::is_uppercase)
                && word.len() > 1
                && !description.contains(word.trim_end_matches('.'))
        };
        let names_object = edit.field.kind == "checkbox"
            && edit.after == "on"
            && PROSE.categorize(label).intersects(CONFIRM)
            && label.split_whitespace().skip(1).any(is_new_name);
        if names_object {
            format!("{description} after {}", self.quote(label))
        } else {
            description
        }
    }
}

/// Whether `text` has a quotation, a file's name or a reference. "Delete this page" and "Delete 2 pages" do not say which.
fn has_name(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_count = matches!(words[..], [_, count, noun, ..] if count.parse::<u16>().is_ok() && noun.starts_with(char::is_lowercase));
    text.contains(['"', '“', '„', '«', '\'', '.']) || has_digit(text) && !is_count
}
