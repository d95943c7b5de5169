//! Applies a page's CDP events to its state. The event types name only the fields in use, because the generated types reject enum values that are newer than they are.

use super::{
    browser_prompts::{
        EXTERNAL_LINK_BINDING_NAME, PASSKEY_BINDING_NAME, handle_started_navigation,
        report_cancelled_link, report_passkey_request,
    },
    dialogs::{DialogHandling, FileChooser},
    frame_tree::{ExecutionContext, Frame, World},
    logs::{ConsoleEvent, NetworkEvent, RequestStart},
    page::Page,
};
use crate::event::Event;
use chromiumoxide_cdp::cdp::{
    browser_protocol::{
        dom::BackendNodeId,
        input::EventDragIntercepted,
        page::HandleJavaScriptDialogParams,
        target::{GetTargetInfoParams, GetTargetInfoReturns},
    },
    js_protocol::runtime::EventBindingCalled,
};
use holdpoint_cdp::{CdpEvent, CdpSession};
use holdpoint_model::clock::now;
use serde::Deserialize;

/// The isolated world in which the injected script runs.
pub(crate) const ISOLATED_WORLD_NAME: &str = "holdpoint";
/// The function through which the injected script pushes its regions during a held navigation.
pub(crate) const REGIONS_BINDING_NAME: &str = "holdpointReportRegions";

/// Any `Page.frame*` event, `Page.windowOpen` or `Page.navigatedWithinDocument`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameEvent {
    frame_id: String,
    parent_frame_id: Option<String>,
    loader_id: String,
    url: String,
    navigation_type: String,
    reason: String,
}

#[derive(Deserialize)]
struct FrameNavigatedEvent {
    frame: NavigatedFrame,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NavigatedFrame {
    id: String,
    parent_id: Option<String>,
    loader_id: String,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Deserialize)]
struct ContextCreatedEvent {
    context: ContextDescription,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextDescription {
    id: i64,
    name: String,
    unique_id: String,
    /// A worker's context has none.
    #[serde(default)]
    aux_data: ContextOwner,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ContextOwner {
    frame_id: String,
    is_default: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextDestroyedEvent {
    execution_context_unique_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DialogOpeningEvent {
    #[serde(rename = "type")]
    dialog_type: String,
    message: String,
    default_prompt: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileChooserOpenedEvent {
    mode: String,
    backend_node_id: Option<BackendNodeId>,
}

/// `session` is that of the page, or of one of its frames or workers.
pub(crate) fn handle_page_event(page: &Page, session: &CdpSession, event: &CdpEvent) {
    // `None` means that the event was malformed, which `CdpEvent::parse` has logged.
    route_event(page, session, event);
}

fn route_event(page: &Page, session: &CdpSession, event: &CdpEvent) -> Option<()> {
    let is_page_session = session.id() == page.session().id();
    match event.method {
        "Page.frameStartedNavigating" => {
            let frame_event: FrameEvent = event.parse()?;
            handle_started_navigation(page, &frame_event.frame_id, &frame_event.url);
            update_frame_tree(page, session, event.method, frame_event);
        }
        // The prompt belongs to the popup, which stays empty.
        "Page.windowOpen" => report_cancelled_link(page, &event.parse::<FrameEvent>()?.url),
        "Page.frameAttached" | "Page.frameDetached" | "Page.frameStoppedLoading" => {
            update_frame_tree(page, session, event.method, event.parse()?);
        }
        "Page.frameNavigated" => handle_frame_navigated(page, session, event.parse()?),
        "Page.navigatedWithinDocument" => handle_same_document_navigation(page, event.parse()?),
        "Page.domContentEventFired" if is_page_session => {
            page.update_state(|state| state.lifecycle_mut().mark_parsed());
            refresh_title(page);
        }
        "Runtime.executionContextCreated" => handle_context_created(page, session, event.parse()?),
        "Runtime.executionContextDestroyed" => {
            let unique_id = event
                .parse::<ContextDestroyedEvent>()?
                .execution_context_unique_id;
            page.update_state(|state| {
                state
                    .frames_mut()
                    .remove_contexts(session, unique_id.as_deref())
            });
        }
        "Runtime.executionContextsCleared" => {
            page.update_state(|state| state.frames_mut().remove_contexts(session, None))
        }
        "Runtime.bindingCalled" => handle_binding_call(page, session, &event.parse()?),
        "Page.javascriptDialogOpening" => handle_dialog_opening(page, session, event.parse()?),
        "Page.javascriptDialogClosed" => handle_dialog_closed(page),
        "Page.fileChooserOpened" => handle_file_chooser_opened(page, session, event.parse()?),
        "Input.dragIntercepted" => {
            let drag_data = event.parse::<EventDragIntercepted>()?.data;
            page.update_state(|state| state.last_input_mut().set_drag_data(Some(drag_data)));
        }
        "Network.requestWillBeSent"
        | "Network.responseReceived"
        | "Network.loadingFinished"
        | "Network.loadingFailed" => {
            handle_network_event(page, session, event.parse()?);
        }
        // A page may log each key that the operator types.
        "Runtime.consoleAPICalled" | "Runtime.exceptionThrown"
            if !page.redactor().is_operator_typing() =>
        {
            let event: ConsoleEvent = event.parse()?;
            page.update_state(|state| state.logs_mut().record_console_event(&event, now()));
        }
        "Inspector.targetCrashed" if is_page_session => handle_page_crash(page),
        "Inspector.targetCrashed" => {
            tracing::warn!(tab = %page.id(), "a frame or worker crashed");
            page.update_state(|state| state.detach_session(session));
            session.fail_pending_commands();
        }
        _ => {}
    }
    Some(())
}

fn update_frame_tree(page: &Page, session: &CdpSession, method: &str, event: FrameEvent) {
    let frame_id = &event.frame_id;
    page.update_state(|state| match method {
        "Page.frameAttached" => {
            state
                .frames_mut()
                .attach_frame(frame_id, event.parent_frame_id, session)
        }
        // The frame moves to another process.
        "Page.frameDetached" if event.reason == "swap" => {
            state.frames_mut().remove_descendants(frame_id)
        }
        "Page.frameDetached" => state.frames_mut().remove_frame(frame_id),
        "Page.frameStartedNavigating" => {
            if !event
                .navigation_type
                .to_lowercase()
                .contains("samedocument")
                && let Some(frame) = state.frames_mut().get_mut(frame_id)
            {
                frame.start_navigation(event.loader_id);
            }
        }
        "Page.frameStoppedLoading" => {
            if let Some(frame) = state.frames_mut().get_mut(frame_id) {
                frame.end_loading();
                if frame.is_main() {
                    state.lifecycle_mut().mark_parsed();
                }
            }
        }
        _ => {}
    });
}

fn handle_frame_navigated(
    page: &Page,
    session: &CdpSession,
    FrameNavigatedEvent { frame }: FrameNavigatedEvent,
) {
    let url = frame
        .unreachable_url
        .unwrap_or(frame.url + &frame.url_fragment);
    page.update_state(|state| {
        state.lifecycle_mut().count_navigation();
        state
            .frames_mut()
            .attach_frame(&frame.id, frame.parent_id, session);
        state.commit_document(&frame.id, &frame.loader_id, &url);
    });
    if frame.id == page.main_frame_id() {
        tracing::debug!(tab = %page.id(), "the main frame committed a document");
        page.resources().emit(Event::Navigated {
            tab: page.id().clone(),
            url,
            new_document: true,
        });
    }
}

fn handle_same_document_navigation(page: &Page, event: FrameEvent) {
    page.update_state(|state| {
        state.lifecycle_mut().count_navigation();
        if let Some(frame) = state.frames_mut().get_mut(&event.frame_id) {
            frame.set_url(event.url.clone());
        }
    });
    if event.frame_id == page.main_frame_id() {
        page.resources().emit(Event::Navigated {
            tab: page.id().clone(),
            url: event.url,
            new_document: false,
        });
    }
}

/// Chromium reports a target's title when a navigation commits, which is before the page has set it.
fn refresh_title(page: &Page) {
    let command = GetTargetInfoParams {
        target_id: Some(page.id().0.clone().into()),
    };
    let owned_page = page.clone();
    page.resources()
        .browser_session()
        .send_with_callback::<GetTargetInfoReturns>(command, move |reply| match reply {
            Ok(reply) => {
                owned_page.update_state(|state| state.set_title(reply.target_info.title));
                owned_page.emit_tab_changed();
            }
            Err(error) => tracing::debug!(tab = %owned_page.id(), %error, "the title was not read"),
        });
}

fn handle_context_created(
    page: &Page,
    session: &CdpSession,
    ContextCreatedEvent { context }: ContextCreatedEvent,
) {
    let world = if context.aux_data.is_default {
        World::Main
    } else if context.name == ISOLATED_WORLD_NAME {
        World::Isolated
    } else {
        return;
    };
    page.update_state(|state| {
        if let Some(frame) = state.frames_mut().get_mut(&context.aux_data.frame_id) {
            frame.set_context(
                world,
                ExecutionContext::new(session.clone(), context.id, context.unique_id),
            );
        }
    });
}

fn handle_binding_call(page: &Page, session: &CdpSession, event: &EventBindingCalled) {
    match event.name.as_str() {
        REGIONS_BINDING_NAME => store_pushed_regions(page, session, event),
        EXTERNAL_LINK_BINDING_NAME => report_cancelled_link(page, &event.payload),
        PASSKEY_BINDING_NAME => report_passkey_request(page),
        _ => {}
    }
}

fn store_pushed_regions(page: &Page, session: &CdpSession, event: &EventBindingCalled) {
    page.update_state(|state| {
        let sender = state
            .frames()
            .iter()
            .filter_map(Frame::isolated_context)
            .find(|context| context.has_id(session, *event.execution_context_id.inner()));
        if let Some(context) = sender {
            context.set_pushed_regions(&event.payload);
        }
    });
}

fn handle_dialog_opening(page: &Page, session: &CdpSession, event: DialogOpeningEvent) {
    tracing::debug!(tab = %page.id(), dialog_type = event.dialog_type, "a dialog opened");
    let handling = page.update_state(|state| {
        state.last_input_mut().record_dialog(now());
        state
            .dialogs_mut()
            .open_dialog(&event.dialog_type, event.message, event.default_prompt)
    });
    match handling {
        DialogHandling::Accept { notice } => {
            session.send_no_wait(HandleJavaScriptDialogParams::new(true));
            page.emit_notice(notice);
        }
        DialogHandling::KeepOpen => page.emit_tab_changed(),
    }
}

fn handle_dialog_closed(page: &Page) {
    if page.update_state(|state| state.dialogs_mut().close_dialog()) {
        page.emit_tab_changed();
    }
}

fn handle_file_chooser_opened(page: &Page, session: &CdpSession, event: FileChooserOpenedEvent) {
    let file_chooser = FileChooser {
        session: session.clone(),
        input_node_id: event.backend_node_id,
        accepts_multiple: event.mode == "selectMultiple",
    };
    page.update_state(|state| state.dialogs_mut().open_file_chooser(file_chooser));
    page.emit_tab_changed();
}

fn handle_network_event(page: &Page, session: &CdpSession, event: NetworkEvent) {
    let is_private = page.redactor().is_operator_typing();
    let timestamp = now();
    if let Some(url) = event.get_navigation_redirect_url() {
        handle_started_navigation(page, event.frame_id(), url);
    }
    page.update_state(|state| {
        // A navigation's request id is also its loader id.
        if let Some(request_id) = event.failed_request_id() {
            state.frames_mut().cancel_navigation(request_id);
        }
        let start = RequestStart {
            timestamp,
            follows_input: state.last_input().is_recent(timestamp),
            is_private,
        };
        state.logs_mut().record_network_event(session, event, start);
    });
}

fn handle_page_crash(page: &Page) {
    tracing::warn!(tab = %page.id(), "the tab crashed");
    page.update_state(|state| {
        state.lifecycle_mut().mark_crashed();
        state.dialogs_mut().close_dialog();
        state.detach_session(page.session());
    });
    page.session().fail_pending_commands();
    page.resources().emit(Event::TabCrashed {
        tab: page.id().clone(),
    });
}
