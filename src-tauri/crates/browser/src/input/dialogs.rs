//! Inputs that answer a dialog or a file chooser.

use super::resolved_target::{InputReceiver, ResolvedTarget};
use crate::{
    error::{BrowserError, Result},
    network::ContextNetwork,
    target::{Document, Page},
};
use chromiumoxide_cdp::cdp::browser_protocol::{
    dom::SetFileInputFilesParams, page::HandleJavaScriptDialogParams,
};
use holdpoint_model::{Control, DialogKind, Gesture, InputContext};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DialogButton {
    Ok,
    Cancel,
}

impl From<bool> for DialogButton {
    fn from(accept: bool) -> Self {
        if accept { Self::Ok } else { Self::Cancel }
    }
}

/// The page cannot be read behind a dialog, so the dialog's message joins the context of the input that opened it.
pub(super) fn resolve_dialog(page: &Page, button: DialogButton) -> Result<ResolvedTarget> {
    let state = page.read_state();
    let dialog = state.dialogs().get_answerable_dialog()?;
    let mut input_context = match state.last_input().input_context() {
        Some(input_context) if input_context.url == state.url() => InputContext {
            opener: state.last_input().create_opener(),
            ..input_context.clone()
        },
        _ => InputContext {
            url: state.url().to_owned(),
            frame_url: state.url().to_owned(),
            title: state.title().to_owned(),
            ..Default::default()
        },
    };
    let label = match button {
        DialogButton::Ok => "OK",
        DialogButton::Cancel => "Cancel",
    };
    let mut control = Control {
        role: "button".into(),
        label: label.into(),
        gesture: Gesture::Move,
        in_dialog: true,
        ..Default::default()
    };
    if button == DialogButton::Ok && matches!(dialog.kind, DialogKind::Confirm | DialogKind::Prompt)
    {
        control.gesture = Gesture::Activate;
        control.form = input_context.control.form;
        control.href = input_context.control.href;
    }
    input_context.control = control;
    input_context.summary.insert(0, dialog.message.clone());
    input_context.context = format!("{}\n{}", dialog.message, input_context.context)
        .trim()
        .to_owned();
    input_context.heading = dialog.message;
    let receiver = InputReceiver::Dialog {
        sequence_number: state.dialogs().sequence_number(),
    };
    Ok(ResolvedTarget {
        input_context,
        receiver,
        ..Default::default()
    })
}

/// Fails if the dialog for which `target` was resolved has been replaced.
pub(super) async fn answer_dialog(
    page: &Page,
    target: &ResolvedTarget,
    button: DialogButton,
    text: Option<&str>,
) -> Result<()> {
    let InputReceiver::Dialog { sequence_number } = target.receiver else {
        return Err(BrowserError::MismatchedTarget);
    };
    let needs_open_dialog = target.input_context.control.gesture == Gesture::Activate;
    let default_prompt = page.update_state(|state| {
        if state.dialogs().sequence_number() != sequence_number
            || (needs_open_dialog && !state.dialogs().is_modal_open())
        {
            return Err(BrowserError::DialogClosed);
        }
        state.observations_mut().clear_url_assumption();
        Ok(state.dialogs_mut().begin_answer())
    })?;
    let Some(default_prompt) = default_prompt else {
        return Ok(());
    };
    let command = HandleJavaScriptDialogParams {
        accept: button == DialogButton::Ok,
        prompt_text: Some(text.map_or(default_prompt, str::to_owned)),
    };
    page.session().send(command).await?;
    page.wait_until(|state| {
        !state.dialogs().is_modal_open()
            || state.dialogs().sequence_number() != sequence_number
            || state.lifecycle().is_closed()
    })
    .await;
    Ok(())
}

pub(super) fn resolve_file_chooser(page: &Page) -> Result<ResolvedTarget> {
    let state = page.read_state();
    if !state.dialogs().has_file_chooser() {
        return Err(BrowserError::NoFileChooser);
    }
    let mut input_context = state
        .last_input()
        .input_context()
        .cloned()
        .unwrap_or_default();
    input_context.control.gesture = Gesture::Choose;
    input_context.control.form = None;
    Ok(ResolvedTarget {
        input_context,
        receiver: InputReceiver::FileChooser,
        ..Default::default()
    })
}

/// With no `paths`, it cancels the chooser.
pub(super) async fn answer_file_chooser(
    page: &Page,
    network: &ContextNetwork,
    paths: &[String],
) -> Result<()> {
    let chooser = page.update_state(|state| state.dialogs_mut().take_file_chooser(paths.len()))?;
    if paths.is_empty() {
        return Ok(());
    }
    network.register_uploads(paths);
    let reply = chooser.session.send(SetFileInputFilesParams {
        backend_node_id: chooser.input_node_id,
        ..SetFileInputFilesParams::new(paths.to_vec())
    });
    let document = Document::from_main_frame(page).map_err(BrowserError::UploadInterrupted)?;
    // An interruption from here on is the page's reaction to the files.
    if let Ok(reply) = document.run_interruptibly(reply).await {
        reply?;
    }
    Ok(())
}
