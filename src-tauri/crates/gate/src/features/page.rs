//! The text and fields of the page around a control.

use crate::decode::categorize_key;
use crate::text::truncate_text;
use crate::vocabulary::{KEYS, NAMES, PROSE, cards::CARD_WORDS, category::*, split_words};
use holdpoint_model::{Field, InputContext};
use url::Url;

const MAX_SHORT_PAGE_LINES: usize = 8;
const MAX_NEARBY_CHARS: usize = 1500;
const MAX_STEP_COUNT: u32 = 20;

/// The categories of the name and the label of `field`.
pub fn categorize_field(field: &Field) -> TermCategories {
    let phrases = PROSE.parse_phrases(&field.label);
    // In a sentence, such as "I agree to the terms", a word like "to" names nothing.
    let first_phrase = if phrases.len() <= 3 {
        phrases.first().map_or(NONE, |first| first.categories)
    } else {
        NONE
    };
    categorize_key(&field.name)
        | KEYS.categorize(&field.label).intersection(QUERY)
        | first_phrase.intersection(AMOUNT | TOTAL | PAYEE | CURRENCY | ADDRESS | MESSAGE)
}

pub fn is_quantity_field(field: &Field) -> bool {
    [&field.name, &field.label].into_iter().any(|name| {
        CARD_WORDS.quantity.matches_part(name) || CARD_WORDS.unit_count.matches_whole(name)
    })
}

/// Whether the form has a quantity above one, so that a price beside it may be that of one unit.
pub fn has_multiple_units(input_context: &InputContext) -> bool {
    iter_visible_fields(input_context).any(|field| {
        let is_unnamed_counter =
            field.kind == "number" && field.name.is_empty() && field.label.is_empty();
        (is_quantity_field(field) || is_unnamed_counter)
            && field
                .value
                .parse::<f64>()
                .is_ok_and(|quantity| quantity > 1.0)
    })
}

pub fn get_display_value(field: &Field) -> &str {
    field.display_value.as_deref().unwrap_or(&field.value)
}

pub fn iter_visible_fields(input_context: &InputContext) -> impl Iterator<Item = &Field> {
    input_context.fields.iter().filter(|field| !field.hidden)
}

/// The lines of the control's own row or form, then those of the rest of the page.
pub fn iter_lines(input_context: &InputContext) -> impl Iterator<Item = &str> + Clone {
    input_context
        .context
        .lines()
        .chain(iter_summary_lines(input_context))
}

/// The lines of the main content, then those of the side panels and frames.
pub fn iter_summary_lines(input_context: &InputContext) -> impl Iterator<Item = &str> + Clone {
    input_context
        .summary
        .iter()
        .chain(exclude_adverts(&input_context.side_panels).flatten())
        .map(String::as_str)
}

pub fn exclude_adverts(panels: &[Vec<String>]) -> impl Iterator<Item = &Vec<String>> + Clone {
    panels.iter().filter(|panel| !is_advert(&panel.join("\n")))
}

pub fn is_advert(text: &str) -> bool {
    let categories = PROSE.categorize(text);
    categories.intersects(ADVERT) && !categories.intersects(TOTAL)
}

/// Every text that the page shows or would submit.
pub fn list_all_texts(input_context: &InputContext) -> Vec<&str> {
    let values = input_context
        .fields
        .iter()
        .flat_map(|field| [field.value.as_str(), get_display_value(field)]);
    iter_lines(input_context)
        .chain([input_context.control.label.as_str(), &input_context.heading])
        .chain(values)
        .collect()
}

/// The categories of the heading and the control's own row or form. On a short page, those of all its text.
pub fn categorize_nearby_text(input_context: &InputContext) -> TermCategories {
    let mut texts = vec![&input_context.heading, &input_context.context];
    if input_context.summary.len() <= MAX_SHORT_PAGE_LINES {
        texts.extend(&input_context.summary);
    }
    texts
        .into_iter()
        .map(|text| PROSE.categorize(&truncate_text(text, MAX_NEARBY_CHARS)))
        .collect()
}

/// Whether the control is beside a basket, or its page is a basket or a checkout by its path or its heading.
pub fn is_in_basket(input_context: &InputContext) -> bool {
    let path = Url::parse(&input_context.url).map_or(NONE, |url| NAMES.categorize(url.path()));
    let names = path | NAMES.categorize(&input_context.heading);
    (categorize_nearby_text(input_context).intersects(BASKET)
        || names.intersects(BASKET | CHECKOUT))
        && !path.intersects(ADMIN)
}

/// Whether the heading is that of a record's form, such as "Add subscription" or "Edit order", and not that of a payment.
pub fn is_record_form(input_context: &InputContext) -> bool {
    let heading = &input_context.heading;
    let first_word = split_words(heading).into_iter().next().unwrap_or_default();
    (is_new_record_heading(heading) || PROSE.is_single_phrase(&first_word, OPENS_FORM))
        && !PROSE.categorize(heading).intersects(PAY)
        && !CARD_WORDS.payment_noun.matches_part(heading)
}

/// Whether `heading` starts with "New", "Add" or "Create".
pub fn is_new_record_heading(heading: &str) -> bool {
    split_words(heading)
        .first()
        .is_some_and(|word| CARD_WORDS.new_record.matches_whole(word))
}

/// The number of steps after this one, from a counter such as "Step 2 of 4".
pub fn count_remaining_steps(input_context: &InputContext) -> Option<u32> {
    [input_context.heading.as_str()]
        .into_iter()
        .chain(iter_lines(input_context))
        .chain([input_context.title.as_str()])
        .find_map(parse_remaining_steps)
}

fn parse_remaining_steps(line: &str) -> Option<u32> {
    if line.len() >= 200 || !PROSE.categorize(line).intersects(STEP) {
        return None;
    }
    let words = split_words(line);
    let mut numbers = words
        .iter()
        .enumerate()
        .filter_map(|(index, word)| Some((index, word.parse::<u32>().ok()?)));
    let (step_index, step) = numbers.next()?;
    let (count_index, step_count) = numbers.next()?;
    let has_third_number = numbers
        .next()
        .is_some_and(|(index, _)| index <= count_index + 2);
    if count_index - step_index > 2 || step_count > MAX_STEP_COUNT || has_third_number {
        return None;
    }
    step_count.checked_sub(step)
}
