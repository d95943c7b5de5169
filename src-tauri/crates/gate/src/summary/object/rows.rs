//! The row, or the ticked rows, that a control or the opener of its dialog acts on.

use crate::features::table::find_cell_name;
use crate::features::{Label, page};
use crate::values::is_date;
use crate::vocabulary::cards::CARD_WORDS;
use crate::vocabulary::category::*;
use crate::vocabulary::{PROSE, split_words};
use holdpoint_model::{InputContext, Opener};

const MAX_ROW_LINES: usize = 3;

/// The name in the control's row, or else its first line without the labels of the row's controls. A form with text fields is no row.
pub fn find_row_name(input_context: &InputContext) -> Option<String> {
    if let Some(name) = find_cell_name(&input_context.row_cells) {
        return Some(strip_control_labels(name, &input_context.control.label).to_owned())
            .filter(|name| !name.is_empty());
    }
    // The label of an icon is not in the page's text, so only its cells show that it is in a row.
    let is_in_list = is_repeated_control(input_context)
        || input_context
            .row_cells
            .iter()
            .any(|cell| !cell.header.is_empty());
    if page::iter_visible_fields(input_context).any(|field| field.kind != "checkbox") && !is_in_list
    {
        return None;
    }
    let label = input_context.control.label.as_str();
    let lines: Vec<_> = input_context
        .context
        .lines()
        .map(|line| strip_control_labels(line, label))
        .filter(|line| !line.is_empty())
        .collect();
    let name = *lines.first().filter(|_| lines.len() <= MAX_ROW_LINES)?;
    // A date alone does not tell one record from another.
    let description = match lines.as_slice() {
        [first, rest @ ..] if is_date(first) && !rest.is_empty() => rest.join(" "),
        _ => name.to_owned(),
    };
    let is_command = PROSE.parse_phrases(name).iter().all(|phrase| {
        phrase
            .categories
            .intersects(IRREVERSIBLE | CHANGE | READ_ONLY)
    });
    // Outside a list, only text on the control's own line is its object.
    let is_on_control_line = input_context
        .context
        .lines()
        .any(|line| line.contains(name) && line.trim_end().ends_with(label));
    // A dialog's title bar has its heading and its controls on one line.
    let heading = input_context.heading.as_str();
    let is_heading = name == heading
        || !heading.is_empty() && name.ends_with(heading) && !is_repeated_control(input_context);
    // The text beside the button of a confirmation page is its way back.
    let is_confirmation_page = heading.ends_with(['?', '？']);
    let is_row = is_on_control_line && !is_confirmation_page || is_in_list;
    // A dialog's title starts with the verb of its button, and so may a row of buttons.
    let is_title = !label.is_empty() && name.starts_with(label);
    (!is_command && !is_heading && !is_title && is_row).then_some(description)
}

/// `line` up to a row's links, such as "Edit | Delete" or "(edit)".
pub fn strip_row_links(line: &str) -> &str {
    let is_link = |(index, _): &(usize, &str)| {
        let mut words = line[*index..].split_whitespace();
        let word = words.next().unwrap_or_default();
        CARD_WORDS.row_action.matches_whole(word)
            && (word.starts_with('(') || words.next() == Some("|"))
    };
    line.match_indices(' ')
        .find(is_link)
        .map_or(line, |(index, _)| &line[..index])
}

fn strip_control_labels<'a>(line: &'a str, label: &str) -> &'a str {
    let line = strip_row_links(line);
    let is_row_action = |word: &str| {
        word.starts_with(char::is_uppercase) && CARD_WORDS.row_action.matches_whole(word)
    };
    let Some((before, _)) = line
        .rsplit_once(label)
        .filter(|(_, after)| !label.is_empty() && after.split_whitespace().all(is_row_action))
    else {
        return line.trim();
    };
    let mut rest = before.trim();
    while let Some((before, word)) = rest.rsplit_once(' ')
        && is_row_action(word)
    {
        rest = before;
    }
    rest
}

/// Whether several lines of the page have the control's label, as the rows of a list do.
pub fn is_repeated_control(input_context: &InputContext) -> bool {
    let label = input_context.control.label.as_str();
    // A confirmation page has the label in its heading, and in a breadcrumb that ends with that.
    let heading = input_context.heading.as_str();
    let is_heading = |line: &str| heading.contains(label) && line.ends_with(heading);
    !label.is_empty()
        && page::iter_summary_lines(input_context)
            .filter(|line| line.contains(label) && !is_heading(line))
            .count()
            > 1
}

/// What the control that opened the dialog acts on, if its label has one of `verbs`.
pub fn list_opener_objects(input_context: &InputContext, verbs: TermCategories) -> Vec<&str> {
    let opener = input_context.opener.as_ref();
    opener
        .filter(|opener| PROSE.categorize(&opener.label).intersects(verbs))
        .map_or_else(Vec::new, |opener| list_opener_rows(opener, input_context))
}

/// The ticked rows if the dialog states their count, or else the row of `opener`.
pub fn list_opener_rows<'a>(opener: &'a Opener, input_context: &InputContext) -> Vec<&'a str> {
    let rows = &opener.selected_rows;
    if !rows.is_empty() {
        let states_count = split_words(&input_context.context).contains(&rows.len().to_string());
        // A row's own button may be in a row that is not ticked.
        let is_outside_rows = rows.iter().all(|row| !row.contains(&opener.label));
        let rows = rows.iter().map(String::as_str);
        return rows.filter(|_| states_count && is_outside_rows).collect();
    }
    let first_line = opener.row.lines().next().unwrap_or_default();
    let name = strip_control_labels(first_line, &opener.label);
    let is_command = PROSE.parse_phrases(name).first().is_none_or(|phrase| {
        phrase
            .categories
            .intersects(IRREVERSIBLE | CHANGE | READ_ONLY)
    });
    Vec::from_iter((!is_command).then_some(name))
}

/// The ticked rows, if the control is outside them and its `label` names no object of its own.
pub fn list_selected_rows<'a>(input_context: &'a InputContext, label: &Label) -> &'a [String] {
    let is_bare_verb = PROSE
        .parse_phrases(&input_context.control.label)
        .iter()
        .all(|phrase| {
            phrase.categories.intersects(IRREVERSIBLE | STOP_WORD)
                || CARD_WORDS.any_row.matches_whole(&phrase.text)
                || phrase.text == input_context.selected_rows.len().to_string()
        });
    // A list of actions is often above the rows and below them too.
    let applies_chosen_action = label.categories.intersects(AMBIGUOUS)
        && input_context.edits.iter().any(|edit| {
            edit.field.kind == "select"
                && PROSE
                    .categorize(&edit.after)
                    .intersects(IRREVERSIBLE | CHANGE)
        });
    if applies_chosen_action
        || is_bare_verb && !label.action.is_empty() && !is_repeated_control(input_context)
    {
        &input_context.selected_rows
    } else {
        &[]
    }
}
