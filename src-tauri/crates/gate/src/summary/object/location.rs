//! The heading or the title that says where a control is.

use crate::text::has_digit;
use crate::vocabulary::PROSE;
use crate::vocabulary::category::*;
use holdpoint_model::InputContext;

const MAX_LINES_BEFORE_PAGE_HEADING: usize = 3;
/// Between the name of a page and that of its site.
const TITLE_SEPARATORS: [&str; 8] = [" | ", " • ", " ‹ ", " - ", " – ", " — ", " · ", " :: "];

/// The name of the control's dialog, form or page, unless that could be part of any site, as "Settings" could.
pub fn find_location(input_context: &InputContext) -> Option<&str> {
    let heading = input_context.heading.trim();
    let title = input_context.title.trim();
    // In "Holidays [Handbook]", the brackets have the site's name, which may be its heading too.
    if let Some((page_name, site_name)) = title
        .strip_suffix(']')
        .and_then(|title| title.rsplit_once(" ["))
        && site_name == heading
    {
        return Some(page_name);
    }
    // The nearest heading may be that of another form, or of the form's last section. A title is always the page's.
    let page_name = TITLE_SEPARATORS
        .iter()
        .filter_map(|separator| title.rsplit_once(separator))
        .map(|(page_name, _)| page_name)
        .max_by_key(|page_name| page_name.len());
    let is_dialog_question = input_context.control.in_dialog && heading.ends_with(['?', '？']);
    let mut first_lines = input_context.context.lines().take(2);
    // A native dialog's message stands in for the heading, and names no page.
    let is_own_heading = first_lines.any(|line| line == heading) && !is_dialog_question
        || has_digit(heading)
        || heading.ends_with(['"', '”', '»'])
        || heading.trim_end_matches('.').contains('.')
        || title.contains(heading);
    // A form's heading that repeats its button names no record, and a title that has the page's first line does.
    let repeats_label = heading.eq_ignore_ascii_case(&input_context.control.label)
        && (input_context.control.in_dialog && page_name.is_some()
            || input_context
                .summary
                .first()
                .is_some_and(|line| line != heading && title.contains(line.as_str())));
    let location = match page_name {
        _ if repeats_label => page_name.unwrap_or(title),
        Some(page_name) if heading.is_empty() || !is_own_heading => page_name,
        // "Settings: Depot North" names the record, and the one word of a form's heading does not.
        Some(page_name)
            if page_name.contains(": ")
                && !input_context.control.in_dialog
                && heading.chars().all(char::is_alphabetic) =>
        {
            page_name
        }
        None if !is_own_heading && !title.is_empty() && is_inner_heading(input_context) => title,
        _ => heading,
    };
    // A title that is the same on each page, as that of many scripted applications is, gives way to the page's own heading.
    let location = match find_page_heading(input_context) {
        Some(page_heading)
            if !is_own_heading && !location.contains(page_heading) && !has_digit(location) =>
        {
            page_heading
        }
        _ => location,
    };
    (!is_generic_location(location)).then(|| location.trim_end_matches(':'))
}

/// The page's top-level heading, unless that is only the site's name at the end of its title.
pub fn find_page_heading(input_context: &InputContext) -> Option<&str> {
    let heading = input_context.page_heading.as_str();
    let is_site_name = TITLE_SEPARATORS.iter().any(|separator| {
        input_context
            .title
            .ends_with(&format!("{separator}{heading}"))
    });
    (!is_site_name && !is_generic_location(heading)).then_some(heading)
}

fn is_generic_location(location: &str) -> bool {
    PROSE.parse_phrases(location).iter().all(|phrase| {
        phrase
            .categories
            .intersects(READ_ONLY | LAST_STEP | WARNING)
    })
}

/// Whether `location` is a heading far down the page that its title does not have.
pub fn is_section_heading(location: &str, input_context: &InputContext) -> bool {
    location == input_context.heading
        && !input_context.control.in_dialog
        && !has_digit(location)
        && !input_context.title.contains(location)
        && is_inner_heading(input_context)
}

/// Whether the heading is far down the page's text, where it may be that of the last record before an unmarked dialog.
fn is_inner_heading(input_context: &InputContext) -> bool {
    let lines = input_context.summary.iter();
    lines
        .filter(|line| !input_context.navigation_lines.contains(line))
        .position(|line| *line == input_context.heading)
        .is_some_and(|index| index > MAX_LINES_BEFORE_PAGE_HEADING)
}
