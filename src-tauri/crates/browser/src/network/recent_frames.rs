//! Remembers the tabs of recent frames and workers, since a keepalive request outlives its sender.

use holdpoint_model::TabId;
use parking_lot::Mutex;
use std::collections::VecDeque;

const MAX_FRAME_COUNT: usize = 1024;

#[derive(Clone)]
pub(super) struct FrameRecord {
    frame_id: String,
    /// `None` for a shared or service worker.
    pub tab_id: Option<TabId>,
}

/// Ordered from newest to oldest.
#[derive(Default)]
pub(super) struct RecentFrames(Mutex<VecDeque<FrameRecord>>);

impl RecentFrames {
    pub fn insert(&self, frame_id: &str, tab_id: Option<TabId>) {
        let mut records = self.0.lock();
        records.truncate(MAX_FRAME_COUNT);
        records.push_front(FrameRecord {
            frame_id: frame_id.to_owned(),
            tab_id,
        });
    }

    pub fn find(&self, frame_id: &str) -> Option<FrameRecord> {
        self.0
            .lock()
            .iter()
            .find(|record| record.frame_id == frame_id)
            .cloned()
    }
}
