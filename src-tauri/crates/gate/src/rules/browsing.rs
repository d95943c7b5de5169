//! Writes that only preview something, keep a draft or record what was seen.

use crate::features::CallFeatures;
use crate::features::route::{has_id_key, has_last_word, has_path_word, is_part_of_record};
use crate::vocabulary::{PROSE, category::*};

pub fn is_cookie_choice(features: &CallFeatures) -> bool {
    let CallFeatures {
        names,
        keys,
        label,
        nearby,
        ..
    } = *features;
    let page_mentions_cookies = (label.categories | nearby).intersects(COOKIES);
    let targets_record = features.has_id_in_path() && !label.categories.intersects(COOKIES);
    let may_be_consent = names.all.intersects(ACCESS_REQUEST | PREFERENCE) && !targets_record
        || keys.intersects(COOKIES);
    let has_evidence = names.all.intersects(COOKIES)
        && (page_mentions_cookies || !features.may_commit())
        || page_mentions_cookies && may_be_consent
        || features.count_keys(COOKIES) > 1 && !features.may_commit();
    let is_contradicted = nearby.intersects(ACCESS_REQUEST | WARNING)
        || targets_record && features.input_context.is_some() && features.request.method != "POST"
        || names.all.intersects(PAYMENT_RESOURCE | SIGN_UP | ADMIN)
        || keys.intersects(PASSWORD | MESSAGE | AMOUNT | USER) && !names.all.intersects(COOKIES);
    has_evidence && !is_contradicted
}

/// Whether a truthy parameter has a key in `category`, or `value` as its value.
fn has_flag(features: &CallFeatures, category: TermCategories, value: &str) -> bool {
    features.call.parameters.iter().any(|parameter| {
        parameter.is_truthy()
            && (parameter.categories.intersects(category)
                || parameter.value.eq_ignore_ascii_case(value))
    })
}

/// A shop's last page is often called its preview, so the name alone is not enough where a button was pressed.
pub fn is_preview(features: &CallFeatures) -> bool {
    let CallFeatures { names, label, .. } = *features;
    // In "Create quote" or "Win quote", the word names a record.
    let is_preview_label = label.categories.intersects(PREVIEW) && label.is_read_only();
    let acts_on_record = is_part_of_record(features)
        && !names.all.intersects(BASKET | CHECKOUT)
        && features.is_activation()
        && (!names.last.intersects(PREVIEW)
            || has_path_word(features, &["calculate", "recalculate"]));
    let is_named_preview = names.last.intersects(PREVIEW)
        || names.all.intersects(PREVIEW) && is_preview_label
        || names.last.intersects(VALIDATE) && label.is_read_only();
    let is_expected =
        is_preview_label || label.categories.intersects(NEXT_STEP) || !features.may_commit();
    let is_incidental = features.input_context.is_some()
        && !features.is_navigation()
        && !label.categories.intersects(CONTINUE | SIGN_UP)
        && !names.last.intersects(PAYMENT_RESOURCE)
        && !features.nearby.intersects(WARNING);
    let by_name = is_named_preview
        && (is_expected || is_incidental)
        && !(names.last | names.operations).intersects(CHANGE | CONFIRM)
        && !features.keys.intersects(TERMS)
        && !acts_on_record
        && !features.is_enquiry();
    (by_name || is_preview_button(features))
        && features.is_post_or_frame()
        && !label.categories.intersects(CONFIRM)
}

/// Whether both the label and a flag of the request ask for a preview.
pub fn is_preview_button(features: &CallFeatures) -> bool {
    let label = features.label.categories;
    label.intersects(PREVIEW)
        && !label.intersects(CHANGE | CONFIRM)
        && has_flag(features, PREVIEW, "preview")
}

pub fn is_draft_save(features: &CallFeatures) -> bool {
    let CallFeatures { names, label, .. } = *features;
    // A record's `autosave` stores the record, unless the page calls it a draft.
    let saves_record = is_part_of_record(features)
        && features.is_selection()
        && !features.nearby.intersects(DRAFT);
    let is_autosave = names.last.intersects(DRAFT)
        && !features.may_commit()
        && !saves_record
        && !(features.is_activation() && label.categories.intersects(DRAFT));
    // "Issue draft" and "Reset to draft" change a record's state.
    let only_saves = label.categories.intersects(SAVE)
        || PROSE.is_single_phrase(features.get_label_text(), DRAFT);
    let by_button = (names.all.intersects(DRAFT | OPENS_FORM | CHANGE)
        || has_flag(features, DRAFT, "draft"))
        && label.categories.intersects(DRAFT)
        && only_saves
        && !label.categories.intersects(CONFIRM);
    (is_autosave || by_button) && !names.last.intersects(CONFIRM)
}

pub fn is_mark_as_read(features: &CallFeatures) -> bool {
    let by_label =
        features.label.categories.intersects(MARK_READ) && features.names.last.intersects(CHANGE);
    let is_contradicted = features.names.all.intersects(CONFIRM)
        || features.keys.intersects(MESSAGE | AMOUNT | PAYEE)
        || features.label.categories.intersects(SAVE) && !features.iter_data().all(has_id_key)
        || features.label.categories.intersects(CONFIRM);
    let dismisses_notice = features.names.path.intersects(NOTICE)
        && features.label.categories.intersects(DISMISS)
        && has_last_word(features, &["dismiss"]);
    (features.names.last.intersects(MARK_READ) || by_label || dismisses_notice) && !is_contradicted
}
