//! Edits of a shopping basket.

use super::form_steps::may_submit_total;
use crate::features::route::{find_record_kind, has_path_word, is_part_of_record};
use crate::features::{CallFeatures, Label, page, page_facts};
use crate::vocabulary::{NAMES, PROSE, category::*, normalize_text, split_words};
use holdpoint_money::has_price;

pub fn is_basket_edit(features: &CallFeatures) -> bool {
    let CallFeatures {
        names, keys, label, ..
    } = *features;
    let enters_coupon = matches!(&features.iter_data().collect::<Vec<_>>()[..], [code] if code.name.ends_with("code"))
        && features
            .input_context
            .and_then(page_facts::find_total)
            .is_some()
        && !features.has_id_in_path();
    let is_in_shop = names.all.intersects(CHECKOUT) || is_beside_basket(features) || enters_coupon;
    // A past order is put in the basket again. A stock item's reorder has a quantity.
    let repeats_order = label.categories.intersects(REORDER)
        && names.path.intersects(PAYMENT_RESOURCE)
        && !features.has_data();
    let by_name = names.all.intersects(BASKET)
        || names.all.intersects(BASKET_PART) && (is_in_shop || repeats_order);
    let by_item = keys.intersects(ITEM)
        && label.is_basket_edit()
        && !may_be_trash(features)
        && is_in_shop
        && !names.all.intersects(DELETE);
    if !by_name && !by_item {
        return false;
    }

    // `/cart/checkout` and `/cart?cancel_order=1` start at the basket, but act on an order.
    let targets_basket = names.last.intersects(BASKET | BASKET_PART)
        && !names.operations.intersects(SENSITIVE_RESOURCE)
        || names.operations.intersects(BASKET | BASKET_PART)
        || names.all.intersects(BASKET_PART)
            && label.categories.intersects(BASKET | BASKET_PART)
            && !label.action.intersects(IRREVERSIBLE);
    let targets_order = (names.last | names.operations).intersects(SENSITIVE_RESOURCE | CHECKOUT)
        && !targets_basket
        && !label.categories.intersects(NEXT_STEP);
    let is_continue =
        label.categories.intersects(CONTINUE | CONFIRM) && !label.categories.intersects(NEXT_STEP);
    let chooses_payment = keys.intersects(PAYMENT_METHOD)
        && features.is_activation()
        && !label
            .categories
            .intersects(NEXT_STEP | BASKET | BASKET_PART | AMBIGUOUS | DELETE);
    let is_final_step = chooses_payment
        || is_continue && (features.is_last_step() || keys.intersects(PAYMENT_METHOD | TERMS));
    let is_edit =
        names.last.intersects(CHANGE | DELETE | BASKET_PART) || features.request.method == "DELETE";
    let is_confirmation =
        label.categories.intersects(CONFIRM) && (!is_edit || label.categories.intersects(BASKET));
    !(names.all.intersects(ADMIN | CONFIRM)
        || manages_baskets(features)
        || targets_order
        || features.is_enquiry()
        || is_final_step
        || is_confirmation
        || label.categories.intersects(WARNING)
        || !is_edit && may_order_basket(features))
}

/// Whether the call is about a shop's rules or its customers' baskets, or about a bag on a booking.
fn manages_baskets(features: &CallFeatures) -> bool {
    let is_unknown_action = is_part_of_record(features)
        && features.is_activation()
        && features.names.last.is_empty()
        && features.label.categories.is_empty()
        && !features.get_label_text().is_empty();
    has_path_word(features, &["rule", "rules", "settings", "abandoned"])
        || find_record_kind(features).is_some_and(|kind| {
            PROSE.is_single_phrase(kind, RECORD)
                && !is_beside_basket(features)
                && features.names.last.intersects(BASKET)
        })
        || is_unknown_action
}

/// In Russian the basket and the trash have one name, and only the basket has prices.
pub fn may_be_trash(features: &CallFeatures) -> bool {
    features.input_context.is_some_and(|input_context| {
        let texts = page::list_all_texts(input_context);
        texts
            .iter()
            .any(|text| normalize_text(text).contains("корзин"))
            && !texts.iter().any(|text| has_price(text))
    })
}

pub fn is_beside_basket(features: &CallFeatures) -> bool {
    features.label.categories.intersects(BASKET)
        || features.input_context.is_some_and(page::is_in_basket)
}

/// Whether `name` says that an item is added to the basket: `add_cart`, `addToBasket` or `/cart/add`.
pub fn names_basket_addition(name: &str) -> bool {
    let categories = NAMES.categorize(name);
    categories.intersects(BASKET)
        && !categories.intersects(IRREVERSIBLE | CONFIRM | CHECKOUT | PAYMENT_RESOURCE)
        && split_words(name).iter().any(|word| word == "add")
}

/// Whether `label` is only a verb such as "Buy", which many shops put on the button that fills the basket.
pub fn is_bare_purchase_label(label: &Label) -> bool {
    label.action == PAY && label.usually_opens_dialog
}

/// Whether "Buy" only adds an item to the basket, as its request says.
pub fn is_purchase_of_basket_item(features: &CallFeatures) -> bool {
    let path = features.request.segments.join("/");
    let parameters = features.call.parameters.iter();
    let flags = parameters
        .filter(|parameter| parameter.is_truthy())
        .map(|parameter| &parameter.name);
    let mut names = flags.chain(&features.call.operations).chain([&path]);
    is_bare_purchase_label(&features.label)
        && names.any(|name| names_basket_addition(name))
        && !features.keys.intersects(PAYMENT_METHOD | TERMS | ADDRESS)
        && !features.names.path.intersects(PAYMENT_RESOURCE | CHECKOUT)
        && !features.has_amount()
        && !features.is_last_step()
        && is_basket_edit(features)
}

/// Whether a button under a total posts to the basket's own route, with no sign of an edit or of a later step.
fn may_order_basket(features: &CallFeatures) -> bool {
    let Some(input_context) = features.input_context else {
        return false;
    };
    let label = features.label.categories;
    if label.intersects(CONTINUE) {
        let edits_items = page::iter_visible_fields(input_context)
            .any(|field| page::categorize_field(field).intersects(ITEM));
        // The pressed button's name says that it leaves the basket for the checkout.
        let enters_checkout = NAMES.is_single_phrase(&input_context.control.label, CHECKOUT)
            && features
                .call
                .parameters
                .iter()
                .any(|parameter| NAMES.is_single_phrase(&parameter.name, CHECKOUT));
        return may_submit_total(features) && !edits_items && !enters_checkout;
    }
    let has_unknown_label = input_context.control.label.contains(char::is_alphabetic)
        && !label
            .intersects(BASKET | BASKET_PART | CHANGE | DELETE | READ_ONLY | AMBIGUOUS | NEXT_STEP);
    // A product's own button sends an item too, with the basket's total in a side panel.
    let total = if features.keys.intersects(ITEM) {
        page_facts::find_main_total(input_context)
    } else {
        page_facts::find_total(input_context)
    };
    has_unknown_label
        && features.is_activation()
        && features.is_post_or_frame()
        && !features.has_remaining_steps()
        && total.is_some()
}
