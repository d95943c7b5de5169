//! Fills and key presses.

use super::{
    dispatcher::InputDispatcher,
    events::InputEvent,
    keys::{Chord, create_character_events, create_insertion_events},
    resolved_target::{ElementHandle, ResolvedTarget},
    values::{check_value_after_blur, check_value_after_input, has_number_separator},
};
use crate::{
    error::{BrowserError, Result},
    injected::{
        InjectedScript,
        types::{FillMethod, FillPreparation},
    },
    target::{Document, Page},
    wait::wait_for_idle,
};
use futures::future::join_all;
use holdpoint_model::{Action, ErrorCode, Gesture};
use std::time::Duration;
use tokio::time::timeout;

/// A frame that is too busy to start blocking keys is also too busy to take the focus.
const BLOCK_KEYS_TIMEOUT: Duration = Duration::from_millis(200);
/// A frame that takes longer to reply holds no field that the agent has just typed into.
const BLUR_TIMEOUT: Duration = Duration::from_millis(500);
/// A longer value that the field rejected is not typed again key by key.
const MAX_RETYPED_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TypingMode {
    /// The whole value in one insertion.
    Insert,
    KeyByKey,
}

/// Until it is dropped, the frames other than the target's block every key, in case one of them takes the focus.
struct KeyBlockGuard(Vec<Document>);

impl KeyBlockGuard {
    async fn block_other_frames(target_document: &Document) -> Self {
        let mut documents = Document::list_scriptable(target_document.page());
        documents.retain(|document| document.frame_id() != target_document.frame_id());
        let guard = Self(documents);
        let replies: Vec<_> = guard
            .0
            .iter()
            .map(|document| document.block_keys().send())
            .collect();
        if timeout(BLOCK_KEYS_TIMEOUT, join_all(replies))
            .await
            .is_err()
        {
            tracing::debug!("a frame did not confirm that it blocks keys");
        }
        guard
    }
}

impl Drop for KeyBlockGuard {
    fn drop(&mut self) {
        for document in &self.0 {
            document.disarm_guard().send_no_wait();
        }
    }
}

pub(crate) async fn commit_edited_field(
    page: &Page,
    target: &ResolvedTarget,
    action: &Action,
) -> Result<bool> {
    let control = &target.input_context.control;
    let (Some(element), Gesture::Activate) = (target.element(), control.gesture) else {
        return Ok(false);
    };
    let is_key_press = matches!(action, Action::Press(_));
    let needs_suggestions = is_key_press || matches!(control.role.as_str(), "option" | "menuitem");
    let log_cursor = page.log_cursor();
    let blurs = Document::list_scriptable(page)
        .into_iter()
        .map(|document| async move {
            let was_blurred =
                match timeout(BLUR_TIMEOUT, document.blur_edited_field(needs_suggestions)).await {
                    Ok(Ok(was_blurred)) => was_blurred,
                    // The target's own frame may be slow because its blur handler is running.
                    _ => document.frame_id() == element.document.frame_id(),
                };
            was_blurred.then_some(document)
        });
    let Some(document) = join_all(blurs).await.into_iter().flatten().next() else {
        return Ok(false);
    };
    wait_for_idle(page, log_cursor, Gesture::Activate).await;
    if let Some(report) = document.report_blurred_field(is_key_press).await? {
        check_value_after_blur(&report)?;
    }
    Ok(true)
}

/// Sends each batch once the page has rendered the previous one, and fails if the armed guard blocked the keys.
async fn send_key_batches(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
    batches: Vec<Vec<InputEvent>>,
) -> Result<()> {
    let previous_delivery = dispatcher.mark_dispatched();
    let batch_count = batches.len();
    for batch in batches {
        dispatcher.send_events(element, batch).await?;
        if batch_count > 1 {
            element.document.wait_for_render().await?;
        }
    }
    if element.document.finish_key_input(element.id).await? {
        return Ok(());
    }
    dispatcher.restore_delivery(previous_delivery);
    Err(BrowserError::KeysBlocked)
}

pub(super) async fn press_chord(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
    chord: &Chord,
) -> Result<()> {
    let _key_block = KeyBlockGuard::block_other_frames(&element.document).await;
    element.document.arm_key_guard(element.id).await?;
    send_key_batches(dispatcher, element, vec![chord.create_events()]).await
}

/// Replaces the text of `field` with `value`, and fails if the field does not keep it.
pub(super) async fn fill_field(
    dispatcher: &mut InputDispatcher<'_>,
    field: &ElementHandle,
    value: &str,
    mode: TypingMode,
) -> Result<()> {
    let read_back = || {
        field
            .document
            .read_back_field(field.id, value, has_number_separator(value))
    };
    let was_inserted = replace_text(dispatcher, field, value, mode).await?;
    let mut reports = read_back().await?;
    let was_rejected = reports.after_input.as_ref().is_some_and(|report| {
        report.exceeded_max_length.is_none() && check_value_after_input(report).is_err()
    });
    // Many input masks only handle one key at a time.
    if was_inserted && was_rejected && value.len() <= MAX_RETYPED_BYTES {
        replace_text(dispatcher, field, value, TypingMode::KeyByKey).await?;
        reports = read_back().await?;
    }
    if let Some(report) = &reports.after_input {
        check_value_after_input(report)?;
    }
    if let Some(report) = &reports.after_blur {
        check_value_after_blur(report)?;
    }
    Ok(())
}

/// Replaces the text of `field` without reading it back. Returns whether `value` went in as one insertion.
pub(super) async fn replace_text(
    dispatcher: &mut InputDispatcher<'_>,
    field: &ElementHandle,
    value: &str,
    mode: TypingMode,
) -> Result<bool> {
    let document = &field.document;
    let _key_block = KeyBlockGuard::block_other_frames(document).await;
    let preparation = document.prepare_fill(field.id, value).await;
    let may_have_assigned = match &preparation {
        Ok(preparation) => preparation.method == FillMethod::Assigned,
        Err(error) => error.code() == ErrorCode::DialogOpen,
    };
    if may_have_assigned {
        dispatcher.mark_dispatched();
    }
    let preparation = preparation?;
    if let Some(report) = &preparation.previous_field
        && let Err(error) = check_value_after_blur(report)
    {
        document.disarm_guard().send_no_wait();
        return Err(error);
    }
    if preparation.method == FillMethod::Assigned {
        return Ok(false);
    }
    let is_insertion =
        preparation.method == FillMethod::Text && mode == TypingMode::Insert && !value.is_empty();
    let batches = if is_insertion {
        vec![create_insertion_events(value)]
    } else {
        create_typing_batches(&preparation, value)?
    };
    match send_key_batches(dispatcher, field, batches).await {
        // A full field fires no event for text that does not fit, which the read-back then reports.
        Err(error) if !error.is_interruption() && document.has_focus(field.id).await? => {
            Ok(is_insertion)
        }
        result => result.map(|()| is_insertion),
    }
}

/// Returns one batch of events for each key that clears the field or types `value`.
fn create_typing_batches(
    preparation: &FillPreparation,
    value: &str,
) -> Result<Vec<Vec<InputEvent>>> {
    let is_segmented = preparation.method == FillMethod::Segments;
    let mut batches = Vec::new();
    if is_segmented && value.is_empty() {
        batches.push(Chord::parse("ControlOrMeta+a")?.create_events());
    }
    if value.is_empty() || (!is_segmented && !preparation.is_empty) {
        batches.push(Chord::parse("Backspace")?.create_events());
    }
    let characters = value
        .chars()
        .filter(|character| !is_segmented || character.is_alphanumeric());
    batches.extend(characters.map(create_character_events));
    Ok(batches)
}
