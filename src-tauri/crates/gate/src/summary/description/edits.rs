//! Describes a submit by the values that it stores.

use super::{Describer, MAX_QUOTED_CHARS};
use crate::features::control::is_selection;
use crate::summary::fields::format_edit;
use crate::summary::object::{find_name_field, is_new_record, is_prefilled};
use crate::summary::request_name::{find_request_object, find_updated_value};
use crate::summary::sent_values::is_sent_value;
use crate::values::is_date;
use crate::vocabulary::cards::CARD_WORDS;
use holdpoint_model::{FieldChange, FieldEdit};
use holdpoint_redaction::is_secret_field;

const MAX_NAMED_CHANGES: usize = 3;

impl Describer<'_> {
    /// Nothing shows otherwise before the click, or for a field with no value, such as a custom list.
    fn is_edit_sent(&self, edit: &FieldEdit) -> bool {
        let value = &edit.field.value;
        self.requests.is_empty() || value.is_empty() || is_sent_value(value, self.requests)
    }

    /// Returns `None` unless the control saves a few edits to an existing record, and the requests carry them.
    pub(super) fn describe_changes(&self, changes: &[FieldChange]) -> Option<String> {
        let mut edits = self.input_context.edits.iter();
        let are_edits_sent =
            edits.all(|edit| edit.field.kind == "checkbox" || self.is_edit_sent(edit));
        // A new record's form has defaults too, so filling an empty field is a change only if the page supplied the record's name.
        let has_existing_values = changes.iter().all(|change| !change.before.is_empty())
            || find_name_field(self.input_context, self.requests)
                .is_some_and(|field| is_prefilled(field, self.input_context));
        if self.action.get_kind().is_some()
            || !self.is_save_label()
            || !are_edits_sent
            || is_new_record(self.input_context)
            || !(1..=MAX_NAMED_CHANGES).contains(&changes.len())
            || !has_existing_values
            || changes.iter().any(|change| change.label.is_empty())
        {
            return None;
        }
        let describe_change = |change: &FieldChange| {
            let [before, after] = [&change.before, &change.after].map(|value| value.trim());
            let label = self.abbreviate(&change.label);
            if before.len().max(after.len()) > MAX_QUOTED_CHARS / changes.len() {
                label
            } else if before.is_empty() || changes.len() > 1 {
                format!("{label} to “{after}”")
            } else {
                format!("{label} from “{before}” to “{after}”")
            }
        };
        let clauses: Vec<_> = changes.iter().map(describe_change).collect();
        let description = format!("Change {}", clauses.join(", "));
        let record_name = self
            .find_record_name()
            .filter(|name| changes.iter().all(|change| change.after != *name));
        Some(match record_name {
            Some(name) => format!("{description} in {}", self.quote(&name)),
            None => self.append_location(description),
        })
    }

    /// Returns `None` unless the only request updates one short value of a record, and no label says more.
    pub(super) fn describe_sent_value(&self) -> Option<String> {
        let (key, value) = find_updated_value(self.requests, self.redactor)?;
        let object = find_request_object(self.requests)?;
        let is_choice =
            is_selection(&self.input_context.control) && self.action.get_kind().is_none();
        is_choice.then(|| {
            let key = self.abbreviate(key);
            format!(
                "Set {key} to {} in {}",
                self.quote(&value),
                self.quote(&object)
            )
        })
    }

    /// Returns `None` unless the control saves one field of a record that has no name, and the requests carry it.
    pub(super) fn describe_filled_field(&self, changes: &[FieldChange]) -> Option<String> {
        let ([change], [edit]) = (changes, self.input_context.edits.as_slice()) else {
            return None;
        };
        let is_named = !edit.field.label.is_empty()
            && !CARD_WORDS.edit_note.matches_part(&edit.field.label)
            && self.is_save_label()
            && self.action.get_kind().is_none()
            && edit.field.kind == "text"
            && is_sent_value(&edit.field.value, self.requests)
            && self.find_record_name().is_none()
            && !is_new_record(self.input_context);
        is_named.then(|| {
            let label = self.abbreviate(&change.label);
            self.append_location(format!("Set {label} to {}", self.quote(&change.after)))
        })
    }

    /// Appends the first entered values that the submit carries and that neither `description` nor `stated_values` has.
    pub(super) fn append_entered_values(
        &self,
        description: String,
        stated_values: &[&str],
    ) -> String {
        let is_omitted = |edit: &FieldEdit, change: &FieldChange| {
            let value = change.after.as_str();
            !matches!(edit.field.kind.as_str(), "checkbox" | "file")
                && !is_secret_field(&edit.field)
                && self.is_edit_sent(edit)
                // A value that differs from the edit's is masked or cut.
                && value == edit.after
                && (1..=MAX_QUOTED_CHARS).contains(&value.len())
                && !value.contains('\n')
                && !description.contains(value)
                && !stated_values.iter().any(|stated| stated.contains(value))
        };
        let mut changes: Vec<_> = self
            .input_context
            .edits
            .iter()
            .map(|edit| (edit, format_edit(edit, self.redactor)))
            .filter(|(edit, change)| is_omitted(edit, change))
            .map(|(_, change)| change)
            .collect();
        // A date tells records apart least.
        changes.sort_by_key(|change| is_date(&change.after));
        let format_clause = |change: &FieldChange| {
            let clause = format!(
                "{} {}",
                self.abbreviate(&change.label),
                self.quote(&change.after)
            );
            clause.trim_start().to_owned()
        };
        let clauses: Vec<_> = changes
            .iter()
            .take(MAX_NAMED_CHANGES)
            .map(format_clause)
            .collect();
        if clauses.is_empty() {
            description
        } else {
            format!("{description} with {}", clauses.join(", "))
        }
    }
}
