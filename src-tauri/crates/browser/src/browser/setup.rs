//! The commands that configure a target while it is still paused. Chromium runs commands in order, so none waits for a reply, which a paused worker would not send.

use super::registry::AttachedTarget;
use crate::{
    geometry::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH},
    injected::{enable_scripted_input_reports, install_scripts},
    target::TargetKind,
};
use chromiumoxide_cdp::cdp::{
    browser_protocol::{
        emulation::{SetDeviceMetricsOverrideParams, SetFocusEmulationEnabledParams},
        inspector, network, page,
        target::{FilterEntry, SetAutoAttachParams, SetDiscoverTargetsParams, TargetFilter},
    },
    js_protocol::runtime::{self, RunIfWaitingForDebuggerParams},
};
use holdpoint_cdp::{CdpError, CdpSession};
use serde::de::IgnoredAny;

/// Makes every page, shared worker and service worker attach, paused, before it runs.
pub(super) async fn enable_auto_attach(browser_session: &CdpSession) -> Result<(), CdpError> {
    // Discovery is what reports titles.
    browser_session.send_no_wait(SetDiscoverTargetsParams::new(true));
    browser_session
        .send(create_auto_attach_command(&[
            "page",
            "shared_worker",
            "service_worker",
        ]))
        .await?;
    Ok(())
}

fn create_auto_attach_command(target_types: &[&str]) -> SetAutoAttachParams {
    let entries = target_types
        .iter()
        .map(|target_type| FilterEntry::builder().r#type(*target_type).build());
    SetAutoAttachParams {
        auto_attach: true,
        wait_for_debugger_on_start: true,
        flatten: Some(true),
        filter: Some(TargetFilter::new(entries.collect::<Vec<_>>())),
    }
}

pub(super) fn configure_target(target: &AttachedTarget) {
    let session = &target.session;
    if matches!(target.kind, TargetKind::Page | TargetKind::Iframe) {
        session.send_no_wait(page::EnableParams::default());
        session.send_no_wait(page::SetInterceptFileChooserDialogParams::new(true));
        install_scripts(session, target.context.is_headless());
        if target.context.network().client_requests().is_enabled() {
            enable_scripted_input_reports(session);
            if let Some(tab) = &target.tab {
                tab.page()
                    .update_state(|state| state.dialogs_mut().keep_alerts_open());
            }
        }
    }
    if target.kind == TargetKind::Page {
        session.send_no_wait(inspector::EnableParams::default());
        session.send_no_wait(SetFocusEmulationEnabledParams::new(true));
        if target.context.is_headless() {
            let device_scale_factor = target
                .context
                .resources()
                .device_scale_factor()
                .unwrap_or(1.0);
            session.send_no_wait(SetDeviceMetricsOverrideParams::new(
                VIEWPORT_WIDTH,
                VIEWPORT_HEIGHT,
                device_scale_factor,
                false,
            ));
        }
    }
    session.send_no_wait(runtime::EnableParams::default());
    // Request bodies arrive through `Fetch`, so `Network` need not repeat them.
    session.send_no_wait(network::EnableParams {
        max_post_data_size: Some(1),
        ..Default::default()
    });
    session.send_no_wait(create_auto_attach_command(&["iframe", "worker"]));
}

pub(super) fn resume_target(session: &CdpSession) {
    session.send_no_wait(RunIfWaitingForDebuggerParams::default());
}

/// Resumes a popup that shares its opener's process, once that process has acknowledged the setup. A page's next process gets only the acknowledged setup, and would otherwise run unguarded.
pub(super) fn resume_target_after_setup(session: &CdpSession) {
    let paused_session = session.clone();
    session.send_with_callback::<IgnoredAny>(page::GetFrameTreeParams::default(), move |_| {
        resume_target(&paused_session)
    });
}
