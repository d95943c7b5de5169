//! Converts the completed steps of a run into a plan that can run again.

use holdpoint_model::{Action, Dismiss, Plan, Step, StepDetail, Target};
use holdpoint_redaction::MASK;

const DEFAULT_SECRET_NAME: &str = "password";

pub fn build_replay_plan(details: Vec<StepDetail>) -> Plan {
    Plan {
        steps: details
            .into_iter()
            .filter(|detail| detail.record.done)
            .map(build_replay_step)
            .collect(),
        ..Plan::default()
    }
}

fn build_replay_step(mut detail: StepDetail) -> Step {
    if let Some(step) = &mut detail.step
        && let Action::Fill(fill) = &mut step.action
    {
        fill.value.take_if(|value| value.contains(MASK));
    }
    let Some(mut step) = detail.step.filter(|step| !has_masked_secret(step)) else {
        return Action::Handoff(format!(
            "\"{}\" was not kept, since it may hold a secret. Do it by hand.",
            detail.record.title
        ))
        .into();
    };
    if let Some(target) = get_replaceable_target(&mut step.action)
        && let Some(robust_selector) = detail.selector
    {
        *target = robust_selector;
    }
    // The recorded selector of a dismissal is that of the overlay's button, so it cannot replace the overlay's ref.
    if let Action::Dismiss(Dismiss::Overlay(target)) = &step.action
        && target.as_ref_name().is_some()
    {
        step.action = Action::Dismiss(Dismiss::Topmost(true));
    }
    // The value of a secret field is not stored, so the plan names a secret for the operator to store.
    if let Action::Fill(fill) = &mut step.action
        && fill.value.is_none()
        && fill.secret.is_none()
    {
        let field_label = detail.hit.map(|hit| hit.fingerprint.name);
        fill.secret = Some(derive_secret_name(&field_label.unwrap_or_default()));
    }
    step
}

fn derive_secret_name(field_label: &str) -> String {
    let label = field_label.to_lowercase();
    let words: Vec<_> = label
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        DEFAULT_SECRET_NAME.into()
    } else {
        words.join("_")
    }
}

/// A mask before a space or a digit does not count, because pages themselves show a payment card as `•••• 4242`.
fn has_masked_secret(step: &Step) -> bool {
    let json = serde_json::to_string(step).unwrap_or_default();
    json.split(MASK).skip(1).any(|text_after_mask| {
        text_after_mask.starts_with(|character: char| !matches!(character, ' ' | '•' | '0'..='9'))
    })
}

/// The target of `action` that the recorded selector describes.
fn get_replaceable_target(action: &mut Action) -> Option<&mut Target> {
    use Action::*;
    match action {
        Click(target)
        | DoubleClick(target)
        | RightClick(target)
        | Hover(target)
        | Drag { from: target, .. } => Some(target),
        ClickWith { selector, .. } | Select { selector, .. } | SetChecked { selector, .. } => {
            Some(selector)
        }
        Scroll { selector, .. } | Upload { selector, .. } => selector.as_mut(),
        Fill(fill) => Some(&mut fill.selector),
        _ => None,
    }
}
