//! The keys that identify a control and a submit. They are stored, so their inputs must not change.

use super::stated_values::is_volatile_field;
use super::timers::strip_volatile_text;
use crate::features::page_facts;
use crate::text::{has_digit, strip_query};
use crate::values::{compute_digest, normalize_route};
use crate::vocabulary::split_words;
use holdpoint_model::{InputContext, Origin};
use holdpoint_redaction::{Redactor, is_secret_field};
use url::Url;

fn extract_path(url: &str) -> String {
    match Url::parse(url) {
        Ok(parsed) => parsed.path().to_owned(),
        Err(_) => strip_query(url).to_owned(),
    }
}

/// Identifies a control by its origin, route, role and label, whatever the form's values.
pub fn compute_control_key(input_context: &InputContext) -> String {
    let page_url = if input_context.frame_url.is_empty() {
        &input_context.url
    } else {
        &input_context.frame_url
    };
    let mut label_words = split_words(&input_context.control.label);
    label_words.retain(|word| !has_digit(word));
    compute_digest(&[
        Origin::from_url(page_url).0,
        normalize_route(&extract_path(page_url)),
        input_context.control.role.clone(),
        label_words.join(" "),
    ])
}

/// Identifies a control, its form's values and what it acts on. No secret is an input.
pub fn compute_submit_key(input_context: &InputContext) -> String {
    let control = &input_context.control;
    let redactor = Redactor::default();
    redactor.learn_form(&input_context.fields);
    let mut parts = vec![
        compute_control_key(input_context),
        extract_path(&input_context.url),
        strip_volatile_text(&redactor.mask_text(&control.label)),
        strip_volatile_text(&redactor.mask_text(&input_context.context)),
        redactor.mask_text(&page_facts::find_amount(input_context).unwrap_or_default()),
        redactor.mask_text(&page_facts::find_payee(input_context).unwrap_or_default()),
    ];
    for url in control
        .href
        .iter()
        .chain(control.form.iter().map(|form| &form.action))
    {
        parts.push(redactor.mask_text(url));
    }
    for field in &input_context.fields {
        if !is_secret_field(field) && !is_volatile_field(field) {
            parts.push(format!("{}={}", field.name, field.value));
        }
    }
    compute_digest(&parts)
}
