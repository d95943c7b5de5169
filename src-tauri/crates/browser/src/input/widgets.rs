//! Inputs of several steps whose effect is read back: overlays, checkboxes, ARIA lists and file inputs.

use super::{
    dialogs::answer_file_chooser,
    dispatcher::InputDispatcher,
    keys::Chord,
    pointer::{Click, click_element},
    resolved_target::ElementHandle,
    text::{TypingMode, press_chord, replace_text},
};
use crate::{
    error::{BrowserError, Result},
    injected::{InjectedNodes, InjectedScript, is_document_visible, types::ElementKind},
    network::ContextNetwork,
};
use chromiumoxide_cdp::cdp::browser_protocol::dom::SetFileInputFilesParams;
use holdpoint_model::ErrorCode;
use std::time::Duration;

/// How long a page may take to show the effect of an input.
const EFFECT_TIMEOUT_MS: u64 = 2000;
const DISMISSAL_CHECK_COUNT: u64 = 10;

pub(super) async fn dismiss_overlay(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
) -> Result<()> {
    match element.kind {
        ElementKind::Overlay => press_chord(dispatcher, element, &Chord::parse("Escape")?).await?,
        _ => click_element(dispatcher, element, Click::SINGLE).await?,
    }
    let document = &element.document;
    // An overlay in a frame does not notice when the page around it hides the frame.
    for _ in 0..DISMISSAL_CHECK_COUNT {
        let timeout_ms = EFFECT_TIMEOUT_MS / DISMISSAL_CHECK_COUNT;
        if document.wait_for_dismissal(element.id, timeout_ms).await?
            || !is_document_visible(document).await
        {
            return Ok(());
        }
    }
    Err(BrowserError::OverlayNotDismissed)
}

pub(super) async fn set_checked_state(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
    expected: bool,
) -> Result<()> {
    let document = &element.document;
    if document
        .wait_for_checked_state(element.id, expected, 0)
        .await?
    {
        return Ok(());
    }
    click_element(dispatcher, element, Click::SINGLE).await?;
    if document
        .wait_for_checked_state(element.id, expected, EFFECT_TIMEOUT_MS)
        .await?
    {
        return Ok(());
    }
    Err(BrowserError::CheckedStateUnchanged {
        is_checked: !expected,
    })
}

/// Opens the ARIA `list`, filters it by typing if it is searchable, and clicks the option for each of `values`.
pub(super) async fn select_aria_options(
    dispatcher: &mut InputDispatcher<'_>,
    list: &ElementHandle,
    values: &[String],
) -> Result<()> {
    let document = &list.document;
    for value in values {
        let list_state = document.get_list_state(list.id).await?;
        if !list_state.is_open {
            click_element(dispatcher, list, Click::SINGLE).await?;
        }
        let timeout_ms = if list_state.is_searchable {
            0
        } else {
            EFFECT_TIMEOUT_MS
        };
        let option_id = match document.resolve_option(list.id, value, timeout_ms).await {
            Err(error) if error.code() == ErrorCode::NotFound && list_state.is_searchable => {
                // This refreshes the list's fingerprint, which opening it may have changed.
                document.get_list_state(list.id).await?;
                replace_text(dispatcher, list, value, TypingMode::Insert).await?;
                document
                    .resolve_option(list.id, value, 2 * EFFECT_TIMEOUT_MS)
                    .await?
            }
            result => result?,
        };
        if let Some(id) = option_id {
            click_element(
                dispatcher,
                &ElementHandle { id, ..list.clone() },
                Click::SINGLE,
            )
            .await?;
        }
    }
    Ok(())
}

/// `element` is a file input, or a control that opens a file chooser.
pub(super) async fn upload_files(
    dispatcher: &mut InputDispatcher<'_>,
    network: &ContextNetwork,
    element: &ElementHandle,
    paths: &[String],
) -> Result<()> {
    if element.kind != ElementKind::FileInput {
        click_element(dispatcher, element, Click::SINGLE).await?;
        let page = dispatcher.page();
        page.wait_with_timeout(Duration::from_millis(EFFECT_TIMEOUT_MS), |state| {
            state.dialogs().has_file_chooser()
        })
        .await;
        return answer_file_chooser(page, network, paths).await;
    }
    let document = &element.document;
    if paths.is_empty() {
        let call = document.clear_file_input(element.id);
        return dispatcher.run_scripted_input(element, call).await;
    }
    document.check_file_count(element.id, paths.len()).await?;
    let object_id = document
        .run_interruptibly(document.get_element(element.id).send())
        .await??;
    dispatcher.mark_dispatched();
    network.register_uploads(paths);
    let command = SetFileInputFilesParams {
        object_id,
        ..SetFileInputFilesParams::new(paths.to_vec())
    };
    document
        .run_interruptibly(document.session().send(command))
        .await??;
    Ok(())
}
