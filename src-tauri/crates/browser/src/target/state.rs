//! The parts of a tab's state, under one lock, and the rules that span several of them.

use super::{
    dialogs::DialogState,
    frame_tree::{Frame, FrameTree},
    last_input::LastInput,
    lifecycle::Lifecycle,
    logs::TabLogs,
    observation::ObservationCache,
};
use crate::error::Interruption;
use holdpoint_cdp::CdpSession;

pub(crate) struct TabState {
    frames: FrameTree,
    lifecycle: Lifecycle,
    dialogs: DialogState,
    logs: TabLogs,
    observations: ObservationCache,
    last_input: LastInput,
    title: String,
    /// The screenshots that Chromium has not yet returned.
    pending_capture_count: u32,
}

impl TabState {
    pub fn new(frames: FrameTree) -> Self {
        Self {
            frames,
            lifecycle: Lifecycle::default(),
            dialogs: DialogState::default(),
            logs: TabLogs::default(),
            observations: ObservationCache::default(),
            last_input: LastInput::default(),
            title: String::new(),
            pending_capture_count: 0,
        }
    }

    pub fn frames(&self) -> &FrameTree {
        &self.frames
    }

    pub fn frames_mut(&mut self) -> &mut FrameTree {
        &mut self.frames
    }

    pub fn lifecycle(&self) -> &Lifecycle {
        &self.lifecycle
    }

    pub fn lifecycle_mut(&mut self) -> &mut Lifecycle {
        &mut self.lifecycle
    }

    pub fn dialogs(&self) -> &DialogState {
        &self.dialogs
    }

    pub fn dialogs_mut(&mut self) -> &mut DialogState {
        &mut self.dialogs
    }

    pub fn logs(&self) -> &TabLogs {
        &self.logs
    }

    pub fn logs_mut(&mut self) -> &mut TabLogs {
        &mut self.logs
    }

    pub fn observations(&self) -> &ObservationCache {
        &self.observations
    }

    pub fn observations_mut(&mut self) -> &mut ObservationCache {
        &mut self.observations
    }

    pub fn last_input(&self) -> &LastInput {
        &self.last_input
    }

    pub fn last_input_mut(&mut self) -> &mut LastInput {
        &mut self.last_input
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn set_title(&mut self, title: String) {
        self.title = title;
    }

    pub fn has_pending_capture(&self) -> bool {
        self.pending_capture_count > 0
    }

    pub fn begin_capture(&mut self) {
        self.pending_capture_count += 1;
    }

    /// A reply can still arrive after [`Self::clear_pending_captures`].
    pub fn finish_capture(&mut self) {
        self.pending_capture_count = self.pending_capture_count.saturating_sub(1);
    }

    /// Call when the document of the pending captures has been replaced.
    pub fn clear_pending_captures(&mut self) {
        self.pending_capture_count = 0;
    }

    pub fn url(&self) -> &str {
        self.frames.main_frame().url()
    }

    pub fn is_navigating(&self) -> bool {
        self.frames.main_frame().is_navigating()
    }

    /// Whether a dialog or a navigation keeps the page from replying for as long as it lasts.
    pub fn is_blocked(&self) -> bool {
        self.dialogs.is_modal_open() || self.is_navigating()
    }

    /// Fails if the tab has closed or crashed, or shows a modal dialog.
    pub fn check_running(&self) -> Result<(), Interruption> {
        self.lifecycle.check_alive()?;
        match self.dialogs.modal_dialog() {
            Some(dialog) => Err(Interruption::DialogOpen {
                message: dialog.message.clone(),
            }),
            None => Ok(()),
        }
    }

    /// Fails if `frame` would not reply to a script now.
    pub fn check_scriptable(&self, frame: &Frame) -> Result<(), Interruption> {
        self.check_running()?;
        if self.frames.is_suspended(frame) {
            return Err(Interruption::Navigation);
        }
        Ok(())
    }

    /// Fails if the next input assumes the URL of the last observation, and the tab has left it.
    pub fn check_assumed_url(&mut self) -> crate::error::Result<()> {
        self.observations
            .check_assumed_url(self.frames.main_frame().url())
    }

    /// Call when the target of `session` has detached or crashed.
    pub fn detach_session(&mut self, session: &CdpSession) {
        self.frames.detach_session(session);
        self.logs
            .finish_requests(|request| request.session().id() == session.id());
    }

    /// Records that frame `frame_id` replaced its document with the one from `loader_id`.
    pub fn commit_document(&mut self, frame_id: &str, loader_id: &str, url: &str) {
        self.frames.remove_descendants(frame_id);
        let Some(frame) = self.frames.get_mut(frame_id) else {
            return;
        };
        frame.end_navigation();
        frame.set_url(url.to_owned());
        let is_main_frame = frame.is_main();
        if is_main_frame {
            self.lifecycle.commit_main_document(loader_id);
            self.dialogs.close_file_chooser();
        }
        self.logs.finish_requests(|request| {
            request.loader_id() != loader_id && (is_main_frame || request.frame_id() == frame_id)
        });
    }
}
