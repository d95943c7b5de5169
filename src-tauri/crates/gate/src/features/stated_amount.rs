//! Decides whether an amount that `page_facts` or `decode::payment` finds is certain enough for a card to state.

use super::control::{get_control_action, is_selection};
use super::label::Label;
use super::page::{
    categorize_field, get_display_value, has_multiple_units, is_record_form, iter_lines,
    iter_summary_lines, iter_visible_fields,
};
use super::page_facts::{
    AmountEvidence, are_totals_of_rows, find_amount_with_evidence, find_visible_amount_field,
    is_partial_total,
};
use crate::decode::get_leaf_key;
use crate::text::{has_digit, has_question_mark};
use crate::values::is_date;
use crate::vocabulary::{KEYS, NAMES, PROSE, cards::CARD_WORDS, category::*, split_words};
use holdpoint_model::InputContext;
use holdpoint_money::{
    find_currency_mark, find_prices, get_exponent, has_price, is_amount, is_same_amount, is_zero,
    parse_amount, sum_amounts,
};

/// A longer line is prose, unless it says that something is paid.
const MAX_PRICE_LINE_WORDS: usize = 14;

/// The amount of `page_facts::find_amount`, unless it may be a fee, a threshold, a measurement or unrelated text.
///
/// `is_known_payment` is set if a request shows that the input moves money, whatever its control says.
pub fn find_stated_amount(input_context: &InputContext, is_known_payment: bool) -> Option<String> {
    let (amount, evidence) = find_amount_with_evidence(input_context)?;
    let may_pay = is_known_payment || may_commit_money(input_context);
    let is_certain = match evidence {
        // The label of a checkbox or an option may hold the prices of its whole row.
        AmountEvidence::Label => is_known_payment || !is_selection(&input_context.control),
        AmountEvidence::Field => {
            let is_certain = is_known_payment
                || get_control_action(input_context).intersects(PAY)
                || is_only_entered_amount(input_context, &amount);
            return is_certain.then(|| append_label_currency(input_context, amount));
        }
        AmountEvidence::Total
            if is_total_of_something_else(input_context, &amount)
                || is_total_of_other_rows(input_context, &amount)
                || is_partial_total(input_context, &amount)
                || are_totals_of_rows(input_context)
                || precedes_delivery_price(input_context, &amount) =>
        {
            false
        }
        _ if is_partial_movement(input_context, &amount) => false,
        _ if !is_known_payment && sends_mail(input_context) => false,
        _ if !is_known_payment && is_unrelated_price(input_context, &amount) => false,
        // A total of zero is a free order beside a control that pays, and otherwise an empty table's.
        AmountEvidence::Total if is_zero(&amount) => {
            is_known_payment || get_control_action(input_context).intersects(PAY)
        }
        AmountEvidence::Total => {
            let is_sent = get_control_action(input_context).intersects(SEND);
            has_price(&amount) && (may_pay || is_sent)
                || may_pay && ends_line(input_context, &amount)
        }
        AmountEvidence::UniquePrice => {
            may_pay
                && !has_multiple_units(input_context)
                && is_principal_price(input_context, &amount)
                && !has_unread_total(input_context, &amount)
                && !is_below_basket_price(input_context, &amount)
        }
    };
    is_certain.then_some(amount)
}

/// Whether the page's text has a price that a card before the click does not state as its amount.
pub fn is_page_amount_omitted(input_context: &InputContext) -> bool {
    find_amount_with_evidence(input_context).is_some_and(|(_, evidence)| {
        !matches!(evidence, AmountEvidence::Field)
            && find_stated_amount(input_context, false).is_none()
    })
}

/// False if the key `path` holds a fee, as `shipping_total` does, or counts something else, as `TOTAL_FORMS` does.
pub fn is_money_key(path: &str) -> bool {
    let phrases = KEYS.parse_phrases(get_leaf_key(path));
    let Some(index) = phrases
        .iter()
        .rposition(|phrase| phrase.categories.intersects(AMOUNT))
    else {
        // A generic leaf, such as `value`, has the category of its parent.
        return true;
    };
    let is_neutral = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_digit()) || holdpoint_money::is_currency_code(text)
    };
    let qualifiers: Vec<_> = phrases[index + 1..]
        .iter()
        .map(|phrase| phrase.text.as_str())
        .filter(|text| !is_neutral(text))
        .collect();
    let is_fee_key = phrases[..index]
        .iter()
        .any(|phrase| CARD_WORDS.fee.matches_whole(&phrase.text));
    !is_fee_key
        && CARD_WORDS
            .amount_qualifier
            .matches_every_word(&qualifiers.join(" "))
}

/// Whether `amount` is a total, or no visible amount field has another value, as the lines of an invoice have.
fn is_only_entered_amount(input_context: &InputContext, amount: &str) -> bool {
    let Some(field) = find_visible_amount_field(input_context) else {
        return false;
    };
    let has_other_amount = iter_visible_fields(input_context).any(|other| {
        let categories = categorize_field(other);
        categories.intersects(AMOUNT)
            && !categories.intersects(SECONDARY_VALUE)
            && is_amount(&other.value)
            && !is_zero(&other.value)
            && !is_same_amount(&other.value, amount)
    });
    // Another field may still display the previous value of the one being edited. The field of a line has an index in its name.
    let is_edited_copy = input_context
        .uncommitted_field_index
        .and_then(|index| input_context.fields.get(index as usize))
        .is_some_and(|edited| std::ptr::eq(edited, field))
        && !has_digit(&field.name)
        && !field.name.contains('[');
    is_money_key(&field.name)
        && (categorize_field(field).intersects(TOTAL) || is_edited_copy || !has_other_amount)
}

/// Whether `total` is outside the control's form, in which another sum was entered, as a balance is beside a new entry.
fn is_total_of_something_else(input_context: &InputContext, total: &str) -> bool {
    let is_other_sum = |value: &str| {
        let has_cents = value
            .rsplit_once(['.', ','])
            .is_some_and(|(_, cents)| cents.len() == 2);
        has_cents && is_amount(value) && !is_date(value) && !is_same_amount(value, total)
    };
    !input_context.context.contains(total)
        && input_context.edits.iter().any(|edit| {
            is_other_sum(&edit.after) && !CARD_WORDS.fee.matches_part(&edit.field.label)
        })
}

/// Whether `total` is the sum of the goods alone: the last line with it is followed by a delivery's price, and it equals the rows above.
fn precedes_delivery_price(input_context: &InputContext, total: &str) -> bool {
    let lines = &input_context.summary;
    let Some(index) = lines.iter().rposition(|line| line.contains(total)) else {
        return false;
    };
    let is_delivery_price = |line: &String| {
        PROSE.categorize(line).intersects(ADDRESS)
            && CARD_WORDS.fee.matches_part(line)
            && !CARD_WORDS.inclusion.matches_part(line)
            && find_prices(line).any(|price| !is_zero(price))
    };
    let row_prices: Vec<_> = lines[..index]
        .iter()
        .filter_map(|line| find_prices(line).last())
        .collect();
    lines.get(index + 1).is_some_and(is_delivery_price)
        && sum_amounts(&row_prices).is_some_and(|sum| is_same_amount(&sum, total))
}

/// Whether the label or the dialog says that the control sends a message, other than an invoice.
fn sends_mail(input_context: &InputContext) -> bool {
    let InputContext {
        control, context, ..
    } = input_context;
    get_control_action(input_context) == SEND
        && !CARD_WORDS.invoice.matches_part(&control.label)
        && (CARD_WORDS.mail.matches_part(&control.label)
            || control.in_dialog && !has_price(context) && CARD_WORDS.mail.matches_part(context))
}

/// Whether the control refunds, sells or redeems something that may be worth less than `price`: what
/// was entered, or what its script or its link asks for next, if `price` is not beside it.
fn is_partial_movement(input_context: &InputContext, price: &str) -> bool {
    let control = &input_context.control;
    let may_ask_for_amount =
        control.form.is_none() && !control.in_dialog && !input_context.context.contains(price);
    CARD_WORDS.inbound_payment.matches_part(&control.label)
        && (!input_context.edits.is_empty() || may_ask_for_amount)
}

/// Whether the control acts on one row of a table, and `total` is outside that row.
fn is_total_of_other_rows(input_context: &InputContext, total: &str) -> bool {
    let cells = &input_context.row_cells;
    cells.iter().any(|cell| has_digit(&cell.text))
        && cells.iter().all(|cell| !cell.text.contains(total))
}

/// Whether `price` is outside the control's form, and neither the control nor the page's heading concerns money.
///
/// "Submit" on a comment form or under "Add expense", and "Change password" are such controls. "Continue" with no message to send may be a checkout's.
fn is_unrelated_price(input_context: &InputContext, price: &str) -> bool {
    let action = get_control_action(input_context);
    let subject =
        PROSE.categorize(&input_context.heading) | PROSE.categorize(&input_context.control.label);
    let mut edits = input_context.edits.iter();
    let sends_message = edits.any(|edit| categorize_field(&edit.field).intersects(MESSAGE));
    let confirms_change = input_context.control.in_dialog
        && action.is_empty()
        && input_context
            .context
            .lines()
            .filter(|line| has_question_mark(line))
            .any(|question| {
                let categories = PROSE.categorize(question);
                categories.intersects(CHANGE) && !categories.intersects(RECORD)
            });
    let submits_other_form = action.is_empty()
        && !input_context.edits.is_empty()
        && !subject.intersects(CONTINUE)
        && !NAMES
            .categorize(&input_context.url)
            .intersects(CHECKOUT | BASKET | PAY);
    let has_other_purpose =
        (sends_message || confirms_change || submits_other_form || action == COMMIT)
            && !subject.intersects(RECORD | PAY | BASKET | ADDRESS | STEP | LAST_STEP);
    (has_other_purpose || action.is_empty() && is_record_form(input_context))
        && !action.intersects(PAY)
        && !input_context.context.contains(price)
}

/// Adds the currency of a label such as "Amount (EUR)" to a bare `amount`.
fn append_label_currency(input_context: &InputContext, amount: String) -> String {
    let mark = find_visible_amount_field(input_context)
        .filter(|_| !has_price(&amount))
        .and_then(|field| find_currency_mark(&field.label));
    match mark {
        Some(code) if code.contains(char::is_alphabetic) => format!("{amount} {code}"),
        Some(symbol) => format!("{symbol}{amount}"),
        None => amount,
    }
}

fn may_commit_money(input_context: &InputContext) -> bool {
    let action = get_control_action(input_context);
    if action.intersects(PAY | COMMIT) {
        return true;
    }
    let categories = Label::from_control(&input_context.control).categories;
    // A bare "Send" may send money, and "Send message" does not.
    let is_bare_send = action == SEND && !input_context.control.label.contains(' ');
    let only_advances = categories.intersects(CONFIRM | CONTINUE)
        && !CARD_WORDS.save.matches_whole(&input_context.control.label);
    is_bare_send || action.is_empty() && only_advances
}

/// Whether no unit follows `number`, as one does in "Total time 0.02 s".
fn ends_line(input_context: &InputContext, number: &str) -> bool {
    iter_lines(input_context).any(|line| line.trim_end().ends_with(number))
}

/// Whether the page sums up other prices than `price` under a caption whose figure was not found.
///
/// The only price in a checkout's form is then that of one choice, such as the delivery.
fn has_unread_total(input_context: &InputContext, price: &str) -> bool {
    let label = &input_context.control.label;
    let is_in_list = iter_summary_lines(input_context)
        .filter(|line| line.contains(label) && has_price(line))
        .count()
        > 1;
    let is_sum_caption =
        |line: &str| PROSE.is_single_phrase(line, TOTAL) || CARD_WORDS.subtotal.matches_part(line);
    !is_in_list
        && !input_context.control.in_dialog
        && iter_summary_lines(input_context).any(is_sum_caption)
        && iter_summary_lines(input_context)
            .flat_map(find_prices)
            .any(|other| !is_zero(other) && !is_same_amount(other, price))
}

/// Whether a label that does not pay has `price` in its form, and the page's basket has a higher one.
fn is_below_basket_price(input_context: &InputContext, price: &str) -> bool {
    let get_value = |price: &str| parse_amount(price, None, get_exponent(price));
    let lines = iter_summary_lines(input_context);
    get_control_action(input_context).is_empty()
        && !input_context.control.in_dialog
        && lines
            .filter(|line| PROSE.categorize(line).intersects(BASKET))
            .flat_map(find_prices)
            .any(|other| get_value(other) > get_value(price))
}

fn is_principal_price(input_context: &InputContext, price: &str) -> bool {
    let pays_fee = CARD_WORDS.fee.matches_part(&input_context.control.label);
    let is_option_price = input_context.fields.iter().any(|field| {
        (CARD_WORDS.fee_choice.matches_whole(&field.name)
            || CARD_WORDS.fee.matches_whole(&field.name))
            && [field.label.as_str(), get_display_value(field)]
                .iter()
                .any(|text| text.contains(price))
    });
    if is_option_price && !pays_fee {
        return false;
    }
    let lines: Vec<_> = iter_lines(input_context).collect();
    lines.iter().enumerate().any(|(index, line)| {
        let Some((before, after)) = line.split_once(price) else {
            return false;
        };
        // A label may be in the block before its price.
        let caption = match index.checked_sub(1) {
            Some(previous) if line.trim() == price => lines[previous],
            _ => before,
        };
        let names_payment = PROSE.categorize(line).intersects(PAY | WARNING);
        let is_prose = line.split_whitespace().count() > MAX_PRICE_LINE_WORDS && !names_payment;
        // "Standard $5.00" under "Shipping method" is the price of an option.
        let is_fee_option = index
            .checked_sub(1)
            .is_some_and(|previous| CARD_WORDS.fee_choice.matches_whole(lines[previous]));
        let is_surcharge = (is_fee(caption, after) || is_fee_option) && !pays_fee;
        !is_prose && !is_surcharge && !CARD_WORDS.threshold.matches_end(before)
    })
}

/// `before` and `after` surround a price. "$30 incl. tax" is no fee, and "$2 booking fee" is one.
fn is_fee(before: &str, after: &str) -> bool {
    before.trim_end().ends_with('+')
        || CARD_WORDS.fee.matches_part(before)
        || after.trim_start().starts_with([':', '-', '–'])
            && CARD_WORDS.fee.matches_part(after)
            && !CARD_WORDS.inclusion.matches_part(after)
        || split_words(after)
            .iter()
            .take(2)
            .any(|word| matches!(word.as_str(), "fee" | "surcharge"))
}
