//! The question or the announcement that a control answers, and the name that it gives.

use super::rows::is_repeated_control;
use crate::features::page;
use crate::vocabulary::cards::CARD_WORDS;
use crate::vocabulary::category::*;
use crate::vocabulary::{NAMES, PROSE, split_words};
use holdpoint_model::InputContext;

const MAX_UNMARKED_DIALOG_LINES: usize = 5;

/// The questions in the control's dialog. With `is_deletion`, those of a confirmation page too.
pub fn iter_questions(
    input_context: &InputContext,
    is_deletion: bool,
) -> impl Iterator<Item = &str> {
    let in_dialog = input_context.control.in_dialog;
    let is_confirmation_page = is_deletion && !in_dialog && !is_repeated_control(input_context);
    let is_deletion_page = is_deletion_page(input_context);
    let page_lines = input_context
        .summary
        .iter()
        .map(String::as_str)
        .filter(move |line| {
            is_confirmation_page
                && (*line == input_context.heading
                    || PROSE.categorize(line).intersects(WARNING)
                    || is_deletion_page && PROSE.categorize(line).intersects(DELETE))
        });
    // A dialog with no role is known by its "Yes" or "OK", with nothing to enter.
    let is_unmarked_dialog = CARD_WORDS
        .assent
        .matches_whole(&input_context.control.label)
        && input_context.context.lines().count() <= MAX_UNMARKED_DIALOG_LINES
        && page::iter_visible_fields(input_context).next().is_none();
    let dialog_lines = input_context
        .context
        .lines()
        .filter(move |_| in_dialog || is_unmarked_dialog);
    dialog_lines.chain(page_lines).filter_map(|line| {
        let sentence = line.trim().split_inclusive(['?', '？']).next()?;
        sentence.ends_with(['?', '？']).then_some(sentence)
    })
}

/// Whether the URL or the heading shows that the whole page confirms a deletion.
fn is_deletion_page(input_context: &InputContext) -> bool {
    NAMES.categorize(&input_context.url).intersects(DELETE)
        || PROSE.categorize(&input_context.heading).intersects(DELETE)
}

/// "delete Fuel" for "You are about to delete Fuel." in a dialog or on a confirmation page.
pub fn find_announced_deletion(input_context: &InputContext) -> Option<&str> {
    let lines: Vec<_> = if input_context.control.in_dialog {
        input_context.context.lines().collect()
    } else if is_deletion_page(input_context) {
        input_context.summary.iter().map(String::as_str).collect()
    } else {
        return None;
    };
    lines
        .into_iter()
        .flat_map(|line| line.split(". "))
        .find_map(|sentence| {
            let sentence = sentence.trim_end_matches(['.', ':']);
            let clause = find_question_clause(sentence, DELETE)?;
            CARD_WORDS
                .announcement
                .matches_end(sentence.strip_suffix(clause)?)
                .then_some(clause)
        })
}

/// The one line between a caption such as "This user will be deleted:" and the button of a confirmation page.
pub fn find_listed_name(input_context: &InputContext) -> Option<&str> {
    let lines: Vec<_> = input_context.context.lines().collect();
    let [.., caption, name, button] = lines[..] else {
        return None;
    };
    let is_listed = is_deletion_page(input_context)
        && caption.ends_with(':')
        && CARD_WORDS.deletion_caption.matches_part(caption)
        && button.starts_with(&input_context.control.label)
        && page::iter_visible_fields(input_context).next().is_none();
    is_listed.then_some(name)
}

/// The line before a bare pair of buttons, if it names a deletion. A dialog with no role has its question there.
pub fn find_deletion_prompt(input_context: &InputContext) -> Option<&str> {
    let mut pairs = input_context.summary.array_windows();
    let [prompt, buttons] = pairs.find(|[_, line]| *line == input_context.context)?;
    let label = input_context.control.label.as_str();
    let are_buttons = matches!(
        buttons.split_whitespace().collect::<Vec<_>>()[..],
        [left, right] if [left, right].contains(&label)
    );
    let categories = PROSE.categorize(prompt);
    (are_buttons && categories.intersects(DELETE) && categories.intersects(CONFIRM | WARNING))
        .then_some(prompt)
}

/// The value of the only line such as "Plan name: Legacy" in the control's form.
pub fn find_captioned_name(input_context: &InputContext) -> Option<&str> {
    let heading_words = split_words(&input_context.heading);
    let mut names = input_context.context.lines().filter_map(|line| {
        let (caption, value) = line.split_once(": ")?;
        let key = match caption.split_once(' ') {
            Some((kind, rest)) if heading_words.contains(&kind.to_lowercase()) => rest,
            _ => caption,
        };
        CARD_WORDS.primary_name.matches_whole(key).then_some(value)
    });
    names.next().filter(|_| names.next().is_none())
}

/// The part of `question` from its verb in `verbs`: "delete the note" for "Do you want to delete the note?".
pub fn find_question_clause(question: &str, verbs: TermCategories) -> Option<&str> {
    let sentence = question.trim_end_matches(['?', '？', ' ']);
    let word_starts = sentence.match_indices(' ').map(|(index, _)| index + 1);
    [0].into_iter()
        .chain(word_starts)
        // "Delete 1 vendor. Are you sure?"
        .map(|start| {
            sentence[start..]
                .split(". Are you sure")
                .next()
                .unwrap_or_default()
        })
        .find(|clause| {
            let phrases = PROSE.parse_phrases(clause);
            phrases.len() > 1
                && phrases[0].categories.intersects(verbs)
                && !phrases[0].categories.intersects(VERB_LAST)
                && !clause.starts_with("to ")
        })
}
