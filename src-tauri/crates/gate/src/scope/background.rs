//! Totals and times that a card's summary does not hold: those behind a dialog, and those drawn in a canvas or an image.

use super::timers::has_time;
use crate::features::{Label, page, page_facts};
use crate::text::has_digit;
use crate::vocabulary::{PROSE, category::*};
use holdpoint_model::{Graphic, InputContext};
use holdpoint_money::{detect_decimal_separator, has_price, is_amount};

/// The background lines that hold a price, a total or a time, each after its label if that has its own line.
pub fn select_background_lines(input_context: &InputContext) -> Vec<&str> {
    let has_amount_or_time = |line: &str| {
        let is_bare_amount = is_amount(line) && detect_decimal_separator([line]).is_some();
        has_price(line)
            || has_time(line)
            || is_bare_amount
            || PROSE.categorize(line).intersects(TOTAL)
    };
    let mut selected = Vec::new();
    for panel in page::exclude_adverts(&input_context.background) {
        for (index, line) in panel.iter().enumerate() {
            let previous = index.checked_sub(1).map_or("", |previous| &panel[previous]);
            let is_time_label =
                !has_digit(line) && panel.get(index + 1).is_some_and(|next| has_time(next));
            if is_time_label
                || has_amount_or_time(line)
                || is_amount(line) && PROSE.categorize(previous).intersects(TOTAL)
            {
                selected.push(line.as_str());
            }
        }
    }
    selected
}

/// The canvases and images of `shown` that may state the total and that look different in `current`.
pub fn find_redrawn_graphics<'a>(
    shown: &'a InputContext,
    current: &InputContext,
) -> Vec<&'a Graphic> {
    let is_new = |graphic: &&Graphic| {
        shown
            .graphics
            .iter()
            .all(|old| old.id != graphic.id && old.digest != graphic.digest)
    };
    let find_successor = |old: &Graphic| {
        let same_element = current.graphics.iter().find(|graphic| graphic.id == old.id);
        same_element.or_else(|| {
            current
                .graphics
                .iter()
                .filter(is_new)
                .find(|graphic| graphic.caption == old.caption)
        })
    };
    let is_redrawn = |old: &&Graphic| {
        find_successor(old)
            .is_some_and(|new| new.digest != old.digest && may_state_total(shown, new))
    };
    shown.graphics.iter().filter(is_redrawn).collect()
}

fn may_state_total(shown: &InputContext, graphic: &Graphic) -> bool {
    let caption = PROSE.categorize(&graphic.caption);
    if caption.intersects(TOTAL | AMOUNT) && !has_price(&graphic.caption) {
        return true;
    }
    if graphic.is_animated || caption.intersects(ADVERT | TIMER) {
        return false;
    }
    // Carousels swap images, so an image without such a caption counts only where no text states the amount to pay.
    let has_written_total =
        page_facts::find_total(shown).is_some() || has_price(&shown.control.label);
    graphic.is_canvas
        || !has_written_total
            && !Label::from_control(&shown.control)
                .action
                .intersects(DELETE | GRANT)
}
