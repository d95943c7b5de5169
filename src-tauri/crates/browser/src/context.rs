//! A browser context: one session's cookies, storage and tabs.

use crate::{
    certificate_prompt::spawn_picker_watcher,
    downloads::{DownloadPreview, Downloads},
    error::BrowserError,
    event::{Event, EventSink},
    geometry::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH},
    network::{ContextNetwork, InterceptAction},
    process::LaunchOptions,
    storage,
    tab::Tab,
    target::{ContextResources, Document, Page},
};
use chromiumoxide_cdp::cdp::browser_protocol::{
    browser::{BrowserContextId, EventDownloadProgress},
    page::GetFrameTreeParams,
    target::{CreateTargetParams, DisposeBrowserContextParams},
};
use futures::future::join_all;
use holdpoint_cdp::CdpSession;
use holdpoint_model::{ErrorReport, Origin, RequestId, StorageInventory, TabId, limits};
use holdpoint_redaction::Redactor;
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

/// A page expects its window to be as large as its viewport and a toolbar.
const TOOLBAR_HEIGHT: u32 = 90;

/// Clones refer to the same context. It works only while its `Browser` exists.
#[derive(Clone)]
pub struct Context(Arc<ContextInner>);

struct ContextInner {
    /// `None` for the persistent context of a profile.
    id: Option<BrowserContextId>,
    /// Further browser contexts, each with its own cookies and storage, which share all else with this one.
    partition_ids: Mutex<Vec<BrowserContextId>>,
    /// The partitions that plans have named, by their ids.
    partition_names: Mutex<HashMap<String, String>>,
    /// The name of each open tab that is in a named partition.
    tab_partition_names: Mutex<HashMap<TabId, String>>,
    is_headless: bool,
    resources: Arc<ContextResources>,
    network: Arc<ContextNetwork>,
    tabs: Mutex<Vec<Tab>>,
    is_closed: AtomicBool,
}

/// How the browser refers to a context, which closes without telling the browser.
#[derive(Clone)]
pub(crate) struct WeakContext(Weak<ContextInner>);

impl WeakContext {
    /// `None` once the context is closed or dropped.
    pub fn upgrade(&self) -> Option<Context> {
        let inner = self.0.upgrade()?;
        (!inner.is_closed.load(Ordering::SeqCst)).then_some(Context(inner))
    }
}

impl Context {
    pub(crate) fn new(
        id: Option<BrowserContextId>,
        browser_session: &CdpSession,
        options: &LaunchOptions,
        network: Arc<ContextNetwork>,
        download_directory: PathBuf,
        sink: EventSink,
    ) -> Self {
        let downloads = Downloads::enable(browser_session.clone(), id.clone(), download_directory);
        let resources =
            ContextResources::new(browser_session.clone(), options.density, downloads, sink);
        let context = Self(Arc::new(ContextInner {
            id,
            partition_ids: Mutex::default(),
            partition_names: Mutex::default(),
            tab_partition_names: Mutex::default(),
            is_headless: !options.headed,
            resources: Arc::new(resources),
            network,
            tabs: Mutex::default(),
            is_closed: AtomicBool::new(false),
        }));
        // In a window, the operator can answer the picker.
        if context.is_headless() {
            let weak_context = context.downgrade();
            spawn_picker_watcher(context.network(), move || {
                let tabs = weak_context.upgrade().map(|context| context.list_tabs());
                tabs.iter()
                    .flatten()
                    .map(|tab| tab.page().clone())
                    .collect()
            });
        }
        context
    }

    /// It learns the secret values that this context's pages report, and what the operator types into them.
    pub fn redactor(&self) -> &Redactor {
        self.resources().redactor()
    }

    pub fn list_tabs(&self) -> Vec<Tab> {
        self.0.tabs.lock().clone()
    }

    pub fn find_tab(&self, id: &TabId) -> Option<Tab> {
        self.0
            .tabs
            .lock()
            .iter()
            .find(|tab| tab.id() == id)
            .cloned()
    }

    pub async fn open_tab(&self) -> Result<Tab, ErrorReport> {
        self.open_tab_in(None).await
    }

    /// `context_id` names one of the context's partitions, or the context itself as `None` does.
    pub async fn open_tab_in(&self, context_id: Option<String>) -> Result<Tab, ErrorReport> {
        let context_id = context_id
            .map(BrowserContextId::from)
            .or_else(|| self.0.id.clone());
        let tab = self.create_page_target(context_id).await?;
        if let Err(error) = self
            .network()
            .verify_route(tab.page().session(), tab.id())
            .await
        {
            tab.close().await;
            return Err(error.into());
        }
        Ok(tab)
    }

    /// Adds the partition if none has `name` yet. It then lasts as long as the context.
    pub async fn open_tab_in_named_partition(&self, name: &str) -> Result<Tab, ErrorReport> {
        let existing_id = self
            .0
            .partition_names
            .lock()
            .iter()
            .find_map(|(id, other)| (other == name).then(|| id.clone()));
        let id = match existing_id {
            Some(id) => id,
            None => self.add_partition().await?,
        };
        self.0
            .partition_names
            .lock()
            .insert(id.clone(), name.to_owned());
        self.open_tab_in(Some(id)).await
    }

    pub fn find_partition_name(&self, tab: &TabId) -> Option<String> {
        self.0.tab_partition_names.lock().get(tab).cloned()
    }

    /// Adds a partition that uses this context's relays, and returns its id.
    pub async fn add_partition(&self) -> Result<String, ErrorReport> {
        if self.0.partition_ids.lock().len() >= limits::MAX_TABS_PER_SESSION {
            return Err(BrowserError::TooManyPartitions.into());
        }
        let session = self.resources().browser_session();
        let id = session
            .send(self.network().build_context_command())
            .await?
            .browser_context_id;
        self.resources().downloads().add_context(Some(id.clone()));
        self.0.partition_ids.lock().push(id.clone());
        Ok(id.into())
    }

    pub fn list_partitions(&self) -> Vec<String> {
        let ids = self.0.partition_ids.lock();
        ids.iter().map(|id| id.inner().clone()).collect()
    }

    /// Closes the partition's tabs, and deletes its cookies and storage.
    pub async fn remove_partition(&self, id: &str) -> Result<(), ErrorReport> {
        let command = DisposeBrowserContextParams::new(id.to_owned());
        self.resources().browser_session().send(command).await?;
        self.0
            .partition_ids
            .lock()
            .retain(|other| other.inner() != id);
        self.resources().downloads().remove_context(id);
        Ok(())
    }

    async fn create_page_target(
        &self,
        context_id: Option<BrowserContextId>,
    ) -> Result<Tab, BrowserError> {
        if self.is_at_tab_limit() {
            return Err(BrowserError::TooManyTabs);
        }
        let mut command = CreateTargetParams::new("about:blank");
        command.browser_context_id = context_id;
        if self.is_headless() {
            // A tab behind another in its window is not painted.
            command.new_window = Some(true);
            command.width = Some(VIEWPORT_WIDTH.into());
            command.height = Some((VIEWPORT_HEIGHT + TOOLBAR_HEIGHT).into());
        }
        // The target attaches before the reply arrives.
        let target_id = self
            .resources()
            .browser_session()
            .send(command)
            .await?
            .target_id;
        let tab = self
            .find_tab(&TabId(target_id.into()))
            .ok_or(BrowserError::NewTabClosed)?;
        // This reply follows those of the setup commands, which a navigation must not overtake.
        tab.page()
            .session()
            .send_as::<IgnoredAny, _>(GetFrameTreeParams::default())
            .await?;
        Ok(tab)
    }

    /// Lists names only, never values. Storage is listed for the origins that are open.
    pub async fn list_storage(&self) -> StorageInventory {
        let documents = self
            .list_tabs()
            .iter()
            .flat_map(|tab| Document::list_scriptable(tab.page()))
            .collect();
        storage::list_storage(
            self.resources().browser_session(),
            self.0.id.clone(),
            documents,
        )
        .await
    }

    /// Waits for the latest download with file name or path `name`, and returns its text.
    pub async fn read_download(
        &self,
        name: &str,
        encoding: Option<&str>,
    ) -> Result<String, ErrorReport> {
        let result = match self.resources().downloads().wait_for_file(name).await {
            Some(path) => holdpoint_document::read_text(&path, encoding)
                .await
                .map_err(|error| error.to_string()),
            None => Err("it was not saved".to_owned()),
        };
        Ok(result.map_err(|cause| BrowserError::DownloadUnreadable {
            name: name.to_owned(),
            cause,
        })?)
    }

    /// Sends `credentials`, which are `USER:PASSWORD`, with every later HTTP request to `origin`.
    pub fn set_basic_credentials(&self, origin: Origin, credentials: &str) {
        self.network().set_basic_credentials(origin, credentials);
    }

    /// The network closes first, so that no held request is sent.
    pub async fn close(&self) {
        self.network().close();
        for id in self.list_partitions() {
            if let Err(error) = self.remove_partition(&id).await {
                tracing::debug!(%error, "the partition was already gone");
            }
        }
        if let Some(id) = self.0.id.clone() {
            let reply = self
                .resources()
                .browser_session()
                .send(DisposeBrowserContextParams::new(id));
            if let Err(error) = reply.await {
                tracing::debug!(%error, "the context was already gone");
            }
        } else {
            if let Err(error) =
                storage::persist_session_cookies(self.resources().browser_session()).await
            {
                tracing::warn!(code = ?error.code(), "a session cookie was not persisted");
            }
            join_all(self.list_tabs().iter().map(Tab::close)).await;
        }
        self.mark_closed();
    }

    /// Continues a read, for which no further event is emitted. Like `continue_and_track_request` and `abort_request`, it ignores an `id` that is no longer held, and never calls the sink.
    pub fn continue_request(&self, id: RequestId) {
        self.network().apply_action(id, InterceptAction::Continue);
    }

    /// Continues a write, which ends in `Answered`, `Frame` or `Lost`. Chromium cannot retry it.
    pub fn continue_and_track_request(&self, id: RequestId) {
        self.network()
            .apply_action(id, InterceptAction::ContinueAndTrack);
    }

    /// An aborted navigation leaves the current document in place.
    pub fn abort_request(&self, id: RequestId) {
        self.network().apply_action(id, InterceptAction::Abort);
    }

    /// Stops reporting the inbound WebSocket frames that follow the released frame `id`.
    pub fn stop_frame_tracking(&self, id: RequestId) {
        self.network().stop_frame_tracking(id);
    }

    /// Whether `id` is a held synchronous XHR, which blocks the thread that sent it.
    pub fn is_synchronous_request_held(&self, id: RequestId) -> bool {
        self.network().is_synchronous_request_held(id)
    }

    /// Returns why the latest connection to the host and port of `url` failed, if it did.
    pub fn get_connection_failure(&self, url: &str) -> Option<String> {
        self.network().get_connection_failure(url)
    }

    pub(crate) fn downgrade(&self) -> WeakContext {
        WeakContext(Arc::downgrade(&self.0))
    }

    pub(crate) fn id(&self) -> Option<&BrowserContextId> {
        self.0.id.as_ref()
    }

    pub(crate) fn resources(&self) -> &ContextResources {
        &self.0.resources
    }

    pub(crate) fn network(&self) -> &Arc<ContextNetwork> {
        &self.0.network
    }

    pub(crate) fn is_headless(&self) -> bool {
        self.0.is_headless
    }

    /// A persistent context is its browser's only one, so it owns every target.
    pub(crate) fn owns_target(&self, target_context_id: Option<&BrowserContextId>) -> bool {
        self.0.id.is_none()
            || self.0.id.as_ref() == target_context_id
            || target_context_id.is_some_and(|id| self.0.partition_ids.lock().contains(id))
    }

    pub(crate) fn is_at_tab_limit(&self) -> bool {
        self.0.tabs.lock().len() >= limits::MAX_TABS_PER_SESSION
    }

    pub(crate) fn add_tab(
        &self,
        target_id: &str,
        url: &str,
        context_id: Option<&BrowserContextId>,
        session: CdpSession,
    ) -> Tab {
        let page = Page::new(target_id, url, session, self.0.resources.clone());
        let tab = Tab::new(page, self.network().clone());
        let name = context_id.and_then(|id| self.0.partition_names.lock().get(id.inner()).cloned());
        if let Some(name) = name {
            self.0
                .tab_partition_names
                .lock()
                .insert(tab.id().clone(), name);
        }
        self.0.tabs.lock().push(tab.clone());
        tab
    }

    pub(crate) fn remove_tab(&self, id: &TabId) {
        self.0.tabs.lock().retain(|tab| tab.id() != id);
        self.0.tab_partition_names.lock().remove(id);
    }

    pub(crate) fn handle_download_progress(&self, event: &EventDownloadProgress) {
        let downloads = self.resources().downloads();
        let Some(download) = downloads.update_progress(event) else {
            return;
        };
        // The notice comes first, so that the step that waits for the download includes it.
        self.resources().emit(Event::Notice {
            tab: download.tab_id.clone(),
            text: download.notice,
        });
        // A popup closes when its first navigation becomes a download.
        let tab = download
            .tab_id
            .and_then(|id| self.find_tab(&id))
            .or_else(|| self.list_tabs().pop());
        if let (Some(tab), Some(path)) = (&tab, &download.saved_path) {
            tab.page().update_state(|state| {
                let preview =
                    DownloadPreview::new(path.clone(), state.lifecycle().document_count());
                state.observations_mut().set_download(preview);
            });
        }
        downloads.end_download(&event.guid, download.saved_path);
        if let Some(tab) = tab {
            tab.page().wake_waiters();
        }
    }

    pub(crate) fn handle_browser_exit(&self) {
        self.network().close();
        self.mark_closed();
        self.resources().emit(Event::BrowserGone);
    }

    fn mark_closed(&self) {
        let tabs = std::mem::take(&mut *self.0.tabs.lock());
        for tab in tabs {
            tab.page()
                .update_state(|state| state.lifecycle_mut().mark_closed());
        }
        self.0.is_closed.store(true, Ordering::SeqCst);
    }
}
