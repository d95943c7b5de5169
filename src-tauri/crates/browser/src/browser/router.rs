//! Routes each CDP event to its target, and is the only handler of `Target.*` events.

use super::{
    registry::{AttachedTarget, TargetRegistry},
    setup::{configure_target, resume_target, resume_target_after_setup},
};
use crate::{
    client, context::Context, event::Event, network::NetworkInterceptor, target::TargetKind,
};
use chromiumoxide_cdp::cdp::browser_protocol::{
    browser::{BrowserContextId, EventDownloadProgress, EventDownloadWillBegin},
    emulation::SetUserAgentOverrideParams,
    target::{CloseTargetParams, DetachFromTargetParams},
};
use holdpoint_cdp::{CdpEvent, CdpSession};
use holdpoint_model::limits;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: String,
    #[serde(rename = "type")]
    kind: TargetKind,
    title: String,
    url: String,
    opener_id: Option<String>,
    #[serde(default)]
    can_access_opener: bool,
    parent_frame_id: Option<String>,
    browser_context_id: Option<BrowserContextId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetAttachedEvent {
    session_id: String,
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetDetachedEvent {
    session_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfoChangedEvent {
    target_info: TargetInfo,
}

pub(super) struct EventRouter<'a> {
    pub browser_session: &'a CdpSession,
    pub registry: &'a TargetRegistry,
    pub interceptor: &'a NetworkInterceptor,
    pub user_agent_command: Option<&'a SetUserAgentOverrideParams>,
}

impl EventRouter<'_> {
    pub fn route_event(&self, event: &CdpEvent) {
        let source = event.session_id.and_then(|id| self.registry.get_target(id));
        // The sessions of CDP clients share the connection.
        if event.session_id.is_some()
            && source.is_none()
            && event.method != "Target.detachedFromTarget"
        {
            return;
        }
        // `None` means that the event was malformed, which `CdpEvent::parse` has logged.
        self.update_targets(source.as_deref(), event);
        // The interceptor comes second, because it looks up the frames and targets that the event adds.
        let source = source.map(|target| target.to_network_target());
        self.interceptor.handle_event(source.as_ref(), event);
    }

    fn update_targets(&self, source: Option<&AttachedTarget>, event: &CdpEvent) -> Option<()> {
        match event.method {
            "Target.attachedToTarget" => self.handle_attach(source, event.parse()?),
            "Target.detachedFromTarget" => self.handle_detach(&event.parse()?),
            "Target.targetInfoChanged" => self.update_title(event.parse()?),
            "Browser.downloadWillBegin" => self.handle_download_start(event.parse()?),
            "Browser.downloadProgress" => {
                let progress: EventDownloadProgress = event.parse()?;
                for context in self.registry.list_contexts() {
                    context.handle_download_progress(&progress);
                }
            }
            _ => {
                if let Some(AttachedTarget {
                    tab: Some(tab),
                    session,
                    ..
                }) = source
                {
                    tab.handle_event(session, event);
                    if event.method == "Runtime.bindingCalled" {
                        client::handle_binding_call(tab, event);
                    }
                }
            }
        }
        Some(())
    }

    fn handle_attach(&self, parent: Option<&AttachedTarget>, event: TargetAttachedEvent) {
        let TargetAttachedEvent {
            session_id,
            target_info: info,
        } = event;
        // A CDP client has attached its own session to the browser.
        if info.kind == TargetKind::Browser {
            return;
        }
        let session = self.browser_session.create_child_session(&session_id);
        let Some(context) = self.find_context(parent, &info) else {
            // The target belongs to the browser itself. The interceptor finds no owner for its requests.
            resume_target(&session);
            self.browser_session.send_no_wait(DetachFromTargetParams {
                session_id: Some(session_id.into()),
            });
            return;
        };
        let tab = match info.kind {
            TargetKind::Page if context.is_at_tab_limit() => {
                return self.close_excess_popup(&context, info.target_id);
            }
            TargetKind::Page => Some(context.add_tab(
                &info.target_id,
                &info.url,
                info.browser_context_id.as_ref(),
                session.clone(),
            )),
            _ => parent.and_then(|parent| parent.tab.clone()),
        };
        tracing::debug!(target_id = info.target_id, kind = ?info.kind, "a target attached");
        let target = Arc::new(AttachedTarget {
            id: info.target_id,
            kind: info.kind,
            session,
            context,
            tab,
        });
        self.registry.add_target(&session_id, target.clone());
        match (&target.tab, target.kind) {
            (Some(tab), TargetKind::Page) => {
                let opener = info
                    .opener_id
                    .and_then(|id| self.registry.find_frame_target(&id)?.tab_id().cloned());
                target.context.resources().emit(Event::TabOpened {
                    tab: tab.id().clone(),
                    opener,
                });
            }
            (Some(tab), TargetKind::Iframe) => {
                tab.page().update_state(|state| {
                    state.frames_mut().attach_frame(
                        &target.id,
                        info.parent_frame_id,
                        &target.session,
                    )
                });
            }
            _ => {}
        }
        configure_target(&target);
        if let Some(command) = self.user_agent_command {
            target.session.send_no_wait(command.clone());
        }
        self.interceptor.prepare_target(&target.to_network_target());
        if info.can_access_opener {
            resume_target_after_setup(&target.session);
        } else {
            // A popup with no opener has no process yet, so it would not reply. Its first process gets the whole setup.
            resume_target(&target.session);
        }
    }

    fn find_context(&self, parent: Option<&AttachedTarget>, info: &TargetInfo) -> Option<Context> {
        match parent {
            Some(parent) => Some(parent.context.clone()),
            None => self
                .registry
                .list_contexts()
                .into_iter()
                .find(|context| context.owns_target(info.browser_context_id.as_ref())),
        }
    }

    fn close_excess_popup(&self, context: &Context, target_id: String) {
        tracing::info!(target_id, "closing a popup past the tab limit");
        self.browser_session
            .send_no_wait(CloseTargetParams::new(target_id));
        let text = format!(
            "A popup was closed: a session can have {} tabs.",
            limits::MAX_TABS_PER_SESSION
        );
        context.resources().emit(Event::Notice { tab: None, text });
    }

    fn handle_detach(&self, event: &TargetDetachedEvent) {
        let Some(target) = self.registry.remove_target(&event.session_id) else {
            return;
        };
        tracing::debug!(target_id = target.id, kind = ?target.kind, "a target detached");
        if let Some(tab) = &target.tab {
            tab.page()
                .update_state(|state| state.detach_session(&target.session));
            if target.kind == TargetKind::Page {
                // Removed first, so that no task that waits for the closure can select the tab again.
                target.context.remove_tab(tab.id());
                tab.page()
                    .update_state(|state| state.lifecycle_mut().mark_closed());
                for child in self
                    .registry
                    .remove_targets(|child| child.tab_id() == Some(tab.id()))
                {
                    child.session.fail_pending_commands();
                }
                target.context.resources().emit(Event::TabClosed {
                    tab: tab.id().clone(),
                });
            }
        }
        target.session.fail_pending_commands();
    }

    fn update_title(&self, TargetInfoChangedEvent { target_info: info }: TargetInfoChangedEvent) {
        if info.kind == TargetKind::Page
            && let Some(target) = self.registry.find_frame_target(&info.target_id)
            && let Some(tab) = &target.tab
            && tab.title() != info.title
        {
            tab.page().update_state(|state| state.set_title(info.title));
            tab.page().emit_tab_changed();
        }
    }

    fn handle_download_start(&self, event: EventDownloadWillBegin) {
        if let Some(target) = self.registry.find_frame_target(event.frame_id.inner()) {
            let downloads = target.context.resources().downloads();
            downloads.add_download(
                event.guid,
                target.tab_id().cloned(),
                &event.suggested_filename,
            );
        }
    }
}
