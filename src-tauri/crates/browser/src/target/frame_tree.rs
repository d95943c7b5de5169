//! A tab's frames, and the JavaScript execution contexts of each.

use holdpoint_cdp::CdpSession;
use parking_lot::Mutex;
use std::{collections::HashSet, sync::Arc, time::Instant};

/// What the driver stores about one document. It is dropped with the document's execution context.
#[derive(Default)]
struct DocumentCache {
    /// The prefix of the document's refs. `None` until the document is observed.
    ref_prefix: Option<String>,
    /// The tab's URL when the document was last observed.
    observed_tab_url: String,
    /// The child frames whose owner elements the injected script knows.
    registered_frame_ids: HashSet<String>,
    has_searched_closed_roots: bool,
    /// The JSON that the document last pushed for screenshots during a held navigation.
    pushed_regions: Option<Arc<str>>,
}

/// A JavaScript execution context. It lives as long as its document.
#[derive(Clone)]
pub(crate) struct ExecutionContext {
    session: CdpSession,
    id: i64,
    unique_id: String,
    cache: Arc<Mutex<DocumentCache>>,
}

impl ExecutionContext {
    pub fn new(session: CdpSession, id: i64, unique_id: String) -> Self {
        Self {
            session,
            id,
            unique_id,
            cache: Arc::default(),
        }
    }

    pub fn session(&self) -> &CdpSession {
        &self.session
    }

    pub fn id(&self) -> i64 {
        self.id
    }

    /// An `id` is unique only within its `session`.
    pub fn has_id(&self, session: &CdpSession, id: i64) -> bool {
        self.id == id && self.session.id() == session.id()
    }

    /// Unlike `id`, it is never reused by another process.
    pub fn unique_id(&self) -> &str {
        &self.unique_id
    }

    pub fn ref_prefix(&self) -> Option<String> {
        self.cache.lock().ref_prefix.clone()
    }

    pub fn observed_tab_url(&self) -> String {
        self.cache.lock().observed_tab_url.clone()
    }

    /// Returns the document's ref prefix, from `allocate_prefix` on the first observation.
    pub fn record_observation(
        &self,
        tab_url: String,
        allocate_prefix: impl FnOnce() -> String,
    ) -> String {
        let mut cache = self.cache.lock();
        cache.observed_tab_url = tab_url;
        cache.ref_prefix.get_or_insert_with(allocate_prefix).clone()
    }

    pub fn is_frame_registered(&self, frame_id: &str) -> bool {
        self.cache.lock().registered_frame_ids.contains(frame_id)
    }

    pub fn mark_frame_registered(&self, frame_id: &str) {
        self.cache
            .lock()
            .registered_frame_ids
            .insert(frame_id.to_owned());
    }

    /// Returns true only on the first call for this document.
    pub fn claim_closed_root_search(&self) -> bool {
        !std::mem::replace(&mut self.cache.lock().has_searched_closed_roots, true)
    }

    pub fn pushed_regions(&self) -> Option<Arc<str>> {
        self.cache.lock().pushed_regions.clone()
    }

    /// An empty `payload` withdraws the last report.
    pub fn set_pushed_regions(&self, payload: &str) {
        self.cache.lock().pushed_regions = (!payload.is_empty()).then(|| payload.into());
    }
}

#[derive(Clone, Copy)]
pub(crate) enum World {
    /// Where the page's own scripts run.
    Main,
    /// Where the injected script runs.
    Isolated,
}

pub(crate) struct Frame {
    id: String,
    parent_id: Option<String>,
    session: CdpSession,
    url: String,
    main_context: Option<ExecutionContext>,
    isolated_context: Option<ExecutionContext>,
    /// The loader of a navigation that has started and not committed.
    pending_loader_id: Option<String>,
    /// `None` once the document and its resources have loaded.
    load_started_at: Option<Instant>,
}

impl Frame {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn parent_id(&self) -> Option<&str> {
        self.parent_id.as_deref()
    }

    pub fn session(&self) -> &CdpSession {
        &self.session
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn main_context(&self) -> Option<&ExecutionContext> {
        self.main_context.as_ref()
    }

    pub fn isolated_context(&self) -> Option<&ExecutionContext> {
        self.isolated_context.as_ref()
    }

    pub fn is_main(&self) -> bool {
        self.parent_id.is_none()
    }

    pub fn is_navigating(&self) -> bool {
        self.pending_loader_id.is_some()
    }

    pub fn pending_loader_id(&self) -> Option<&str> {
        self.pending_loader_id.as_deref()
    }

    pub fn load_started_at(&self) -> Option<Instant> {
        self.load_started_at
    }

    pub fn set_url(&mut self, url: String) {
        self.url = url;
    }

    pub fn start_navigation(&mut self, loader_id: String) {
        self.pending_loader_id = Some(loader_id);
        self.load_started_at = Some(Instant::now());
    }

    pub fn end_navigation(&mut self) {
        self.pending_loader_id = None;
    }

    pub fn end_loading(&mut self) {
        self.end_navigation();
        self.load_started_at = None;
    }

    pub fn set_context(&mut self, world: World, context: ExecutionContext) {
        match world {
            World::Main => self.main_context = Some(context),
            World::Isolated => self.isolated_context = Some(context),
        }
    }
}

pub(crate) struct FrameTree {
    /// The main frame is first, and a parent precedes its children.
    frames: Vec<Frame>,
}

impl FrameTree {
    pub fn new(main_frame_id: &str, url: &str, session: &CdpSession) -> Self {
        let mut tree = Self { frames: Vec::new() };
        tree.attach_frame(main_frame_id, None, session);
        tree.frames[0].url = url.to_owned();
        tree
    }

    pub fn main_frame(&self) -> &Frame {
        &self.frames[0]
    }

    /// The main frame is first, and a parent precedes its children.
    pub fn iter(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter()
    }

    pub fn get(&self, frame_id: &str) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.id == frame_id)
    }

    pub fn get_mut(&mut self, frame_id: &str) -> Option<&mut Frame> {
        self.frames.iter_mut().find(|frame| frame.id == frame_id)
    }

    /// Lists each distinct session that hosts a frame.
    pub fn list_sessions(&self) -> Vec<CdpSession> {
        let mut sessions: Vec<_> = self.iter().map(Frame::session).cloned().collect();
        sessions.sort_by(|first, second| first.id().cmp(&second.id()));
        sessions.dedup_by(|first, second| first.id() == second.id());
        sessions
    }

    /// Whether a navigation blocks calls to `frame`. Chromium defers every command to a session while that session's root frame navigates.
    pub fn is_suspended(&self, frame: &Frame) -> bool {
        self.iter()
            .filter(|other| other.is_navigating())
            .any(|other| {
                other.is_main()
                    || (other.session.id() == frame.session.id() && self.is_session_root(other))
            })
    }

    fn is_session_root(&self, frame: &Frame) -> bool {
        let parent = frame.parent_id().and_then(|id| self.get(id));
        parent.is_none_or(|parent| parent.session.id() != frame.session.id())
    }

    /// A known frame is attached again when it moves to another process.
    pub fn attach_frame(
        &mut self,
        frame_id: &str,
        parent_id: Option<String>,
        session: &CdpSession,
    ) {
        match self.get_mut(frame_id) {
            Some(frame) => frame.session = session.clone(),
            None => self.frames.push(Frame {
                id: frame_id.to_owned(),
                parent_id,
                session: session.clone(),
                url: String::new(),
                main_context: None,
                isolated_context: None,
                pending_loader_id: None,
                load_started_at: None,
            }),
        }
    }

    pub fn remove_descendants(&mut self, frame_id: &str) {
        let mut subtree_ids = vec![frame_id.to_owned()];
        self.frames.retain(|frame| {
            let is_descendant = frame
                .parent_id
                .as_ref()
                .is_some_and(|id| subtree_ids.contains(id));
            if is_descendant {
                subtree_ids.push(frame.id.clone());
            }
            !is_descendant
        });
    }

    /// Also removes the frame's descendants. The main frame itself is never removed.
    pub fn remove_frame(&mut self, frame_id: &str) {
        self.remove_descendants(frame_id);
        self.frames
            .retain(|frame| frame.id != frame_id || frame.is_main());
    }

    /// Removes the execution context `unique_id` of `session`, or all of its contexts for `None`.
    pub fn remove_contexts(&mut self, session: &CdpSession, unique_id: Option<&str>) {
        for frame in &mut self.frames {
            for slot in [&mut frame.isolated_context, &mut frame.main_context] {
                slot.take_if(|context| {
                    context.session.id() == session.id()
                        && unique_id.is_none_or(|id| context.unique_id == id)
                });
            }
        }
    }

    /// A frame that leaves its process returns to its parent's session, which the next event reports.
    pub fn detach_session(&mut self, session: &CdpSession) {
        self.remove_contexts(session, None);
        for frame in &mut self.frames {
            if frame.session.id() == session.id() {
                frame.end_navigation();
            }
        }
    }

    pub fn cancel_navigation(&mut self, loader_id: &str) {
        for frame in &mut self.frames {
            frame.pending_loader_id.take_if(|id| id == loader_id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::create_test_session;

    /// `main` holds `local` and the out-of-process `remote`, which holds `nested`.
    fn create_tree() -> FrameTree {
        let page = create_test_session("page");
        let iframe = create_test_session("iframe");
        let mut tree = FrameTree::new("main", "about:blank", &page);
        tree.attach_frame("local", Some("main".into()), &page);
        tree.attach_frame("remote", Some("main".into()), &iframe);
        tree.attach_frame("nested", Some("remote".into()), &iframe);
        tree
    }

    fn list_ids(tree: &FrameTree) -> Vec<&str> {
        tree.iter().map(Frame::id).collect()
    }

    #[test]
    fn removing_a_frame_removes_its_descendants() {
        let mut tree = create_tree();
        tree.remove_frame("remote");
        assert_eq!(list_ids(&tree), ["main", "local"]);
    }

    #[test]
    fn the_main_frame_is_never_removed() {
        let mut tree = create_tree();
        tree.remove_frame("main");
        assert_eq!(list_ids(&tree), ["main"]);
    }

    #[test]
    fn only_the_navigation_of_a_session_root_suspends_frames() {
        for (navigating_id, expected) in [
            ("main", vec!["main", "local", "remote", "nested"]),
            ("remote", vec!["remote", "nested"]),
            ("local", vec![]),
            ("nested", vec![]),
        ] {
            let mut tree = create_tree();
            tree.get_mut(navigating_id)
                .unwrap()
                .start_navigation("loader".into());
            let suspended: Vec<_> = tree
                .iter()
                .filter(|frame| tree.is_suspended(frame))
                .map(Frame::id)
                .collect();
            assert_eq!(suspended, expected, "{navigating_id}");
        }
    }

    #[test]
    fn detaching_a_session_keeps_the_contexts_of_other_sessions() {
        let mut tree = create_tree();
        for frame_id in ["main", "remote"] {
            let frame = tree.get_mut(frame_id).unwrap();
            let context = ExecutionContext::new(frame.session().clone(), 1, frame_id.into());
            frame.set_context(World::Isolated, context);
        }
        tree.detach_session(&create_test_session("iframe"));
        assert!(tree.get("remote").unwrap().isolated_context().is_none());
        assert!(tree.main_frame().isolated_context().is_some());
    }
}
