//! The network interception of one browser context, and its view of the browser's targets.

use super::{
    client_requests::ClientRequests,
    error::NetworkError,
    fetch,
    http_requests::HttpRequestTracker,
    initiators::InitiatorTracker,
    local_network::LocalNetworkGuard,
    paused_request::PausedRequest,
    proxy::ContextRelays,
    recent_frames::RecentFrames,
    response_body::{self, ResponseBodyReader},
    route_check,
    started_requests::StartedRequests,
    target_info::TargetInfo,
    transport_shim::TransportShim,
    types::{EmitEvent, EventSource, InterceptAction},
    uploads::Uploads,
    websockets::WebSocketTracker,
};
use crate::{Event, TargetKind};
use chromiumoxide_cdp::cdp::browser_protocol::target::CreateBrowserContextParams;
use holdpoint_cdp::{CdpEvent, CdpSession};
use holdpoint_model::{Origin, RequestId, RequestType, TabId};
use holdpoint_relay::{HandshakeMonitor, HostPort};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};
use tokio::sync::OnceCell;

/// The context and tab to which a frame or worker belongs.
#[derive(Clone)]
pub(crate) struct RequestOwner {
    pub network: Arc<ContextNetwork>,
    /// `None` for shared and service workers, and for the workers that they start.
    pub tab_id: Option<TabId>,
}

/// An attached page, out-of-process frame or worker.
#[derive(Clone)]
pub(crate) struct NetworkTarget {
    pub id: String,
    pub kind: TargetKind,
    pub session: CdpSession,
    pub owner: RequestOwner,
}

impl NetworkTarget {
    pub(super) fn as_event_source(&self) -> EventSource<'_> {
        EventSource {
            target_id: &self.id,
            kind: self.kind,
            session: &self.session,
            tab_id: self.owner.tab_id.as_ref(),
        }
    }
}

/// What interception needs to know of the attached targets. Its methods are called with locks of
/// this module held, so the implementer must hold none of its own locks when it calls this module.
pub(crate) trait TargetLookup: Send + Sync {
    /// `frame_id` can also be the id of a worker.
    fn find_frame_owner(&self, frame_id: &str) -> Option<RequestOwner>;
    /// Lists the targets of all contexts.
    fn list_network_targets(&self) -> Vec<NetworkTarget>;
    fn is_session_attached(&self, session_id: &str) -> bool;
    fn is_tab_open(&self, tab_id: &TabId) -> bool;
    /// Returns the frame whose main world is `execution_context_id` in `session`.
    fn find_frame_id(&self, session: &CdpSession, execution_context_id: i64) -> Option<String>;
}

pub(crate) struct ContextNetwork {
    root: CdpSession,
    targets: Arc<dyn TargetLookup>,
    relays: Arc<ContextRelays>,
    http_requests: Arc<HttpRequestTracker>,
    websockets: Arc<WebSocketTracker>,
    initiators: Arc<InitiatorTracker>,
    local_network: Arc<LocalNetworkGuard>,
    shim: Arc<TransportShim>,
    emit_event: EmitEvent,
    client_requests: ClientRequests,
    started_requests: StartedRequests,
    recent_frames: RecentFrames,
    uploads: Uploads,
    route_verification: OnceCell<()>,
    is_closed: AtomicBool,
}

impl ContextNetwork {
    /// Opens `relays`.
    pub(super) fn open(
        root: CdpSession,
        targets: Arc<dyn TargetLookup>,
        relays: Arc<ContextRelays>,
        shim: Arc<TransportShim>,
        emit_event: EmitEvent,
    ) -> Self {
        relays.open();
        let initiators = Arc::new(InitiatorTracker::default());
        let local_network = Arc::new(LocalNetworkGuard::new(
            relays.dialer().clone(),
            initiators.clone(),
            emit_event.clone(),
        ));
        let body_reader = ResponseBodyReader::new(root.clone(), initiators.clone());
        let http_requests = HttpRequestTracker::new(
            root.clone(),
            relays.clone(),
            body_reader,
            emit_event.clone(),
        );
        let websockets = WebSocketTracker::new(
            shim.clone(),
            relays.clone(),
            initiators.clone(),
            local_network.clone(),
            emit_event.clone(),
        );
        Self {
            root,
            targets,
            relays,
            http_requests: Arc::new(http_requests),
            websockets: Arc::new(websockets),
            initiators,
            local_network,
            shim,
            emit_event,
            client_requests: ClientRequests::default(),
            started_requests: StartedRequests::default(),
            recent_frames: RecentFrames::default(),
            uploads: Uploads::default(),
            route_verification: OnceCell::new(),
            is_closed: AtomicBool::new(false),
        }
    }

    /// Builds the command that creates a browser context whose only way out is these relays.
    pub fn build_context_command(&self) -> CreateBrowserContextParams {
        CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            proxy_server: Some(self.relays.format_proxy_rules()),
            // Chromium otherwise bypasses the proxy for loopback addresses.
            proxy_bypass_list: Some("<-loopback>".into()),
            ..Default::default()
        }
    }

    pub fn client_requests(&self) -> &ClientRequests {
        &self.client_requests
    }

    /// Returns the transport shim's source and the name of its binding.
    pub fn describe_shim(&self) -> (String, String) {
        (
            self.shim.source().to_owned(),
            self.shim.binding_name().to_owned(),
        )
    }

    /// Fails unless the context's traffic goes through its relay. After one success it returns at
    /// once.
    pub async fn verify_route(
        &self,
        session: &CdpSession,
        tab_id: &TabId,
    ) -> Result<(), NetworkError> {
        self.route_verification
            .get_or_try_init(|| route_check::verify_route(self.relays.http(), session, tab_id))
            .await
            .copied()
    }

    pub fn set_basic_credentials(&self, origin: Origin, credentials: &str) {
        self.http_requests
            .set_basic_credentials(origin, credentials);
    }

    /// Call it before `paths` are set on a file input, so that the gate receives their bytes.
    pub fn register_uploads(&self, paths: &[String]) {
        self.uploads.add_paths(paths);
    }

    /// Does nothing unless the request or WebSocket message `id` is held. It emits no event before
    /// it returns.
    pub fn apply_action(&self, id: RequestId, action: InterceptAction) {
        match action {
            InterceptAction::Continue => self.http_requests.continue_request(id),
            InterceptAction::Abort => self.http_requests.abort_request(id),
            InterceptAction::ContinueAndTrack => {
                self.http_requests.release_request(id, |request| {
                    if request.request_type == RequestType::Script {
                        self.enable_durable_bodies(request.tab_id.as_ref());
                    }
                })
            }
        }
        self.websockets.apply_action(id, action);
    }

    /// Whether `id` is a held synchronous XHR, which blocks the thread that sent it.
    pub fn is_synchronous_request_held(&self, id: RequestId) -> bool {
        self.http_requests.is_synchronous_request_held(id)
    }

    /// Responds to request `id` with an empty page, so that it is never sent.
    pub fn fulfill_with_blank_page(&self, id: RequestId) {
        self.http_requests.fulfill_with_blank_page(id);
    }

    /// Stops reporting the inbound WebSocket frames that follow the released frame `id`.
    pub fn stop_frame_tracking(&self, id: RequestId) {
        self.websockets.stop_tracking(id);
    }

    /// Returns why the latest connection to the host and port of `url` failed, if it did.
    pub fn get_connection_failure(&self, url: &str) -> Option<String> {
        self.relays.http().get_connection_failure(url)
    }

    pub fn handshake_monitor(&self) -> &HandshakeMonitor {
        self.relays.http().handshake_monitor()
    }

    /// Whether stopping `tab_id`, which waits for `destination`, would lose no write's response. It is
    /// also false while a request to `destination` is held, since that explains the wait.
    pub fn can_stop_loading(&self, tab_id: &TabId, destination: &HostPort) -> bool {
        !self.http_requests.has_request(|request| {
            let is_to_destination =
                HostPort::from_url(&request.info.url).as_ref() == Some(destination);
            request.info.tab_id.as_ref() == Some(tab_id) && request.is_held() == is_to_destination
        })
    }

    /// See [`StartedRequests::flush_requests`].
    pub async fn flush_requests(
        &self,
        tab_id: &TabId,
        frame_sessions: &[CdpSession],
        scripts_blocked: impl Future<Output = ()>,
    ) {
        self.started_requests
            .flush_requests(tab_id, frame_sessions, scripts_blocked)
            .await;
    }

    /// Call it before the context's tabs close, or after the browser exits. The relays close first,
    /// so no held request can be sent.
    pub fn close(&self) {
        self.relays.close();
        self.is_closed.store(true, Ordering::SeqCst);
        self.http_requests.end_all_requests();
        self.websockets.end_all_messages();
    }

    pub(super) fn recent_frames(&self) -> &RecentFrames {
        &self.recent_frames
    }

    /// Holds and emits `paused`, or fails it if the local network guard denies it. As in Chromium,
    /// that guard allows every top-level navigation.
    pub(super) fn handle_request(self: &Arc<Self>, tab_id: Option<TabId>, paused: PausedRequest) {
        let is_navigation = paused.request_type() == RequestType::Navigation;
        let is_main_frame = tab_id
            .as_ref()
            .is_some_and(|tab_id| tab_id.0 == paused.frame_id);
        let candidates = if is_navigation && is_main_frame {
            Vec::new()
        } else {
            self.initiators.get_request_candidates(&paused)
        };
        if is_navigation {
            self.initiators.record_navigation(&paused);
        }
        // Only the renderer's report says whether a client's script made the request.
        let awaits_report = self.client_requests.is_enabled()
            && paused.request_type() == RequestType::Script
            && paused.method() != "OPTIONS"
            && paused
                .network_id
                .as_deref()
                .is_some_and(|id| self.initiators.find_reporting_session(id).is_none());
        if !awaits_report
            && self
                .local_network
                .is_allowed_without_lookup(&candidates, paused.url())
        {
            return self.hold_request(tab_id, &paused);
        }
        let network = self.clone();
        tokio::spawn(async move {
            // The initiator tracker does not record the renderer's report of a navigation.
            let network_id = if is_navigation {
                None
            } else {
                paused.network_id.as_deref()
            };
            if let Some(network_id) = network_id.filter(|_| awaits_report) {
                network.initiators.wait_for_candidates(network_id).await;
            }
            if network
                .local_network
                .check_access(tab_id.as_ref(), &candidates, paused.url(), network_id)
                .await
            {
                network.hold_request(tab_id, &paused);
            } else {
                fetch::fail_request(&network.root, &paused.fetch_id, paused.request_type());
            }
        });
    }

    /// Returns false, and does nothing, unless `paused` responds to one of this context's requests.
    pub(super) fn try_handle_response(&self, paused: &PausedRequest) -> bool {
        self.http_requests.try_handle_response(paused)
    }

    pub(super) fn emit_notice(&self, tab_id: Option<TabId>, text: String) {
        (self.emit_event)(Event::Notice { tab: tab_id, text });
    }

    pub(super) fn update_initiators(&self, source: EventSource, event: &CdpEvent) {
        self.client_requests.handle_event(event);
        self.initiators
            .handle_event(source, event, |scope_id| self.is_scope_attached(scope_id));
    }

    pub(super) fn handle_new_target(&self, info: &TargetInfo) {
        self.initiators
            .add_target(info, |scope_id| self.is_scope_attached(scope_id));
    }

    pub(super) fn handle_target_event(&self, source: EventSource, event: &CdpEvent) {
        if let Some(tab_id) = source.tab_id {
            self.started_requests.handle_event(tab_id, event);
        }
        self.http_requests.handle_event(source, event);
        self.websockets
            .handle_event(source, event, |execution_context_id| {
                self.targets
                    .find_frame_id(source.session, execution_context_id)
            });
    }

    /// The detached target can belong to any context.
    pub(super) fn handle_target_detached(&self) {
        self.http_requests.start_liveness_probes(|_| true);
        self.websockets
            .end_detached_messages(|session_id| self.targets.is_session_attached(session_id));
    }

    fn hold_request(&self, tab_id: Option<TabId>, paused: &PausedRequest) {
        if self.is_closed.load(Ordering::SeqCst) {
            return fetch::fail_request(&self.root, &paused.fetch_id, paused.request_type());
        }
        // A request that a service worker forwards is reported as the worker's own, with no tab.
        let tab_id = tab_id.or_else(|| self.started_requests.find_requesting_tab(paused.url()));
        let mut raw = paused.to_raw_request(&self.uploads);
        raw.is_from_client_script = paused
            .network_id
            .as_deref()
            .is_some_and(|id| self.client_requests.contains(id));
        self.http_requests.hold_request(tab_id.clone(), paused, raw);
        self.started_requests.record_paused(paused);
        if tab_id.is_some_and(|tab_id| !self.targets.is_tab_open(&tab_id)) {
            self.http_requests
                .start_liveness_probes(|request| request.fetch_id == paused.fetch_id);
        }
    }

    /// Covers the targets of `tab_id`, and the shared and service workers, which can send for any
    /// tab.
    fn enable_durable_bodies(&self, tab_id: Option<&TabId>) {
        for NetworkTarget { session, owner, .. } in self.targets.list_network_targets() {
            let is_possible_sender = owner.tab_id.is_none() || owner.tab_id.as_ref() == tab_id;
            if std::ptr::eq(&*owner.network, self) && is_possible_sender {
                response_body::enable_durable_bodies(&session);
            }
        }
    }

    fn is_scope_attached(&self, scope_id: &str) -> bool {
        self.targets.find_frame_owner(scope_id).is_some()
    }
}
