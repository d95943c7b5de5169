//! Tracks which document each frame, worker and request belongs to, for the local network check.

use super::{paused_request::PausedRequest, target_info::TargetInfo, types::EventSource};
use crate::TargetKind;
use holdpoint_cdp::{CdpEvent, CdpSession};
use holdpoint_model::RequestType;
use holdpoint_relay::HostPort;
use parking_lot::Mutex;
use serde::Deserialize;
use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::Duration,
};
use tokio::{sync::Notify, time::Instant};

/// The CSP directive with which a document gives up access to local addresses.
const PUBLIC_DIRECTIVE: &str = "treat-as-public-address";
/// The longest expected delay between the renderer's and the browser's report of the same request.
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_REQUEST_COUNT: usize = 1024;
const MAX_SCOPE_COUNT: usize = 4096;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Initiator {
    /// None for the blank document of a tab that has no opener.
    origin: Option<HostPort>,
    /// Also the `Network` id of the document's request.
    loader_id: String,
}

impl Initiator {
    pub fn origin(&self) -> Option<&HostPort> {
        self.origin.as_ref()
    }
}

/// A frame or worker. Around a navigation, the browser's report of a request can precede or follow
/// the renderer's report of the commit, so the request may belong to any of three documents.
#[derive(Default)]
struct Scope {
    /// A worker or popup that is created around its creator's navigation inherits both documents.
    current: Vec<Initiator>,
    pending: Option<Initiator>,
    previous: Option<(Vec<Initiator>, Instant)>,
    /// The embedding document, which can navigate the frame.
    parent: Vec<Initiator>,
    is_worker: bool,
}

struct ReportedRequest {
    network_id: String,
    candidates: Option<Vec<Initiator>>,
    session: CdpSession,
}

#[derive(Default)]
pub(super) struct InitiatorTracker {
    /// By frame id or worker id.
    scopes: Mutex<HashMap<String, Scope>>,
    requests: Mutex<VecDeque<ReportedRequest>>,
    request_reported: Notify,
    /// The loader ids of responses with `PUBLIC_DIRECTIVE`.
    public_loader_ids: Mutex<HashSet<String>>,
}

impl InitiatorTracker {
    pub fn is_declared_public(&self, initiator: &Initiator) -> bool {
        self.public_loader_ids.lock().contains(&initiator.loader_id)
    }

    /// Returns the session that reported the request with `network_id`.
    pub fn find_reporting_session(&self, network_id: &str) -> Option<CdpSession> {
        self.requests
            .lock()
            .iter()
            .find(|request| request.network_id == network_id)
            .map(|request| request.session.clone())
    }

    pub fn record_navigation(&self, paused: &PausedRequest) {
        if let Some(scope) = self.scopes.lock().get_mut(&paused.frame_id) {
            let loader_id = paused.network_id.clone().unwrap_or_default();
            scope.pending = Some(Initiator {
                origin: HostPort::from_url(paused.url()),
                loader_id,
            });
        }
    }

    /// Returns every document that may have started `paused`.
    pub fn get_request_candidates(&self, paused: &PausedRequest) -> Vec<Initiator> {
        if let Some(candidates) = paused
            .network_id
            .as_deref()
            .and_then(|id| self.get_reported_candidates(id))
        {
            return candidates;
        }
        let mut candidates = self.collect_candidates(&paused.frame_id, |scope| {
            if paused.request_type() == RequestType::Navigation {
                return scope.parent.clone();
            }
            let previous = scope
                .previous
                .as_ref()
                .filter(|(_, replaced_at)| replaced_at.elapsed() < REPORT_TIMEOUT);
            scope
                .pending
                .iter()
                .chain(previous.into_iter().flat_map(|(initiators, _)| initiators))
                .cloned()
                .collect()
        });
        // A page can suppress these headers, but cannot set them to another origin.
        let origin = ["origin", "referer"]
            .into_iter()
            .find_map(|name| HostPort::from_url(paused.get_request_header(name)?));
        if origin.is_some()
            && candidates
                .iter()
                .any(|candidate| candidate.origin == origin)
        {
            candidates.retain(|candidate| candidate.origin == origin);
        }
        candidates
    }

    /// Returns every document that may be running in the frame or worker `scope_id`, for an event
    /// from its renderer.
    pub fn get_scope_candidates(&self, scope_id: &str) -> Vec<Initiator> {
        self.collect_candidates(scope_id, |_| Vec::new())
    }

    /// Returns the candidates for `network_id` once the renderer has reported it, or None after
    /// `REPORT_TIMEOUT`.
    pub async fn wait_for_candidates(&self, network_id: &str) -> Option<Vec<Initiator>> {
        let deadline = Instant::now() + REPORT_TIMEOUT;
        loop {
            let request_reported = self.request_reported.notified();
            if let Some(candidates) = self.get_reported_candidates(network_id) {
                return Some(candidates);
            }
            tokio::time::timeout_at(deadline, request_reported)
                .await
                .ok()?;
        }
    }

    /// `is_attached` tells which frames and workers still exist, so that the others can be evicted.
    pub fn handle_event(
        &self,
        source: EventSource,
        event: &CdpEvent,
        is_attached: impl Fn(&str) -> bool,
    ) {
        let parse_params = || event.parse::<EventParams>().unwrap_or_default();
        match event.method {
            "Page.frameAttached" => {
                let params = parse_params();
                if let Some(parent) = self.get_current_initiators(&params.parent_frame_id) {
                    let scope = Scope {
                        current: parent.clone(),
                        parent,
                        ..Scope::default()
                    };
                    self.add_scope(&params.frame_id, scope, is_attached);
                }
            }
            "Page.frameNavigated" => self.commit_navigation(parse_params().frame),
            "Network.loadingFailed" => self.cancel_navigation(&parse_params().request_id),
            "Network.requestWillBeSent" => self.record_request(source, parse_params()),
            "Network.responseReceived" | "Network.responseReceivedExtraInfo"
                if event.params.get().contains(PUBLIC_DIRECTIVE) =>
            {
                let params = parse_params();
                if params.has_public_directive() {
                    self.public_loader_ids.lock().insert(params.request_id);
                }
            }
            _ => {}
        }
    }

    /// A popup, frame or dedicated worker inherits the initiators of its creator.
    pub fn add_target(&self, info: &TargetInfo, is_attached: impl Fn(&str) -> bool) {
        let inherited = info
            .get_creator_ids()
            .find_map(|id| self.get_current_and_pending_initiators(id));
        let current = match info.kind() {
            TargetKind::SharedWorker | TargetKind::ServiceWorker => {
                HostPort::from_url(info.url().trim_start_matches("blob:")).map(|origin| {
                    vec![Initiator {
                        origin: Some(origin),
                        loader_id: String::new(),
                    }]
                })
            }
            TargetKind::Page if info.get_creator_ids().next().is_none() => {
                Some(vec![Initiator::default()])
            }
            _ => inherited,
        };
        let Some(current) = current else {
            return;
        };
        let parent = match info.kind() {
            TargetKind::Iframe => current.clone(),
            _ => Vec::new(),
        };
        let is_worker = info.kind() == TargetKind::Worker;
        self.add_scope(
            info.id(),
            Scope {
                current,
                parent,
                is_worker,
                ..Scope::default()
            },
            is_attached,
        );
    }

    fn record_request(&self, source: EventSource, params: EventParams) {
        if params.resource_type == "Document" {
            return;
        }
        let scope_id = if source.has_frames() && !params.frame_id.is_empty() {
            &params.frame_id
        } else {
            source.target_id
        };
        let candidates = self.get_current_initiators(scope_id);
        let mut requests = self.requests.lock();
        if requests.len() == MAX_REQUEST_COUNT {
            requests.pop_front();
        }
        requests.push_back(ReportedRequest {
            network_id: params.request_id,
            candidates,
            session: source.session.clone(),
        });
        self.request_reported.notify_waiters();
    }

    fn cancel_navigation(&self, loader_id: &str) {
        for scope in self.scopes.lock().values_mut() {
            scope
                .pending
                .take_if(|pending| pending.loader_id == loader_id);
        }
    }

    /// An unknown `scope_id` may belong to any document of the context.
    fn collect_candidates(
        &self,
        scope_id: &str,
        get_others: impl Fn(&Scope) -> Vec<Initiator>,
    ) -> Vec<Initiator> {
        let scopes = self.scopes.lock();
        let get_all = |scope: &Scope| [scope.current.clone(), get_others(scope)].concat();
        scopes
            .get(scope_id)
            .map_or_else(|| scopes.values().flat_map(get_all).collect(), get_all)
    }

    fn get_reported_candidates(&self, network_id: &str) -> Option<Vec<Initiator>> {
        self.requests
            .lock()
            .iter()
            .find(|request| request.network_id == network_id)?
            .candidates
            .clone()
    }

    fn get_current_initiators(&self, scope_id: &str) -> Option<Vec<Initiator>> {
        self.scopes
            .lock()
            .get(scope_id)
            .map(|scope| scope.current.clone())
    }

    fn get_current_and_pending_initiators(&self, scope_id: &str) -> Option<Vec<Initiator>> {
        self.scopes.lock().get(scope_id).map(|scope| {
            scope
                .current
                .iter()
                .chain(&scope.pending)
                .cloned()
                .collect()
        })
    }

    fn add_scope(&self, scope_id: &str, scope: Scope, is_attached: impl Fn(&str) -> bool) {
        if self.scopes.lock().len() >= MAX_SCOPE_COUNT {
            self.scopes.lock().retain(|id, _| is_attached(id));
        }
        self.scopes
            .lock()
            .entry(scope_id.to_owned())
            .or_insert(scope);
    }

    fn commit_navigation(&self, frame: FrameInfo) {
        let mut scopes = self.scopes.lock();
        // A document with no network origin, such as `about:blank`, `data:` or `blob:`, keeps the
        // inherited initiator.
        let Some(origin) = HostPort::from_url(&frame.url) else {
            return;
        };
        let committed = Initiator {
            origin: Some(origin),
            loader_id: frame.loader_id,
        };
        // A worker of the replaced document ends with it, so a worker that inherited both belongs
        // to the new one.
        for worker in scopes
            .values_mut()
            .filter(|scope| scope.is_worker && scope.current.contains(&committed))
        {
            worker.current = vec![committed.clone()];
        }
        let scope = scopes.entry(frame.id).or_default();
        scope.pending.take_if(|pending| *pending == committed);
        let replaced = std::mem::replace(&mut scope.current, vec![committed]);
        scope.previous = Some((replaced, Instant::now()));
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameInfo {
    id: String,
    url: String,
    loader_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventParams {
    request_id: String,
    frame_id: String,
    parent_frame_id: String,
    #[serde(rename = "type")]
    resource_type: String,
    frame: FrameInfo,
    headers: HashMap<String, String>,
    response: Option<Box<EventParams>>,
}

impl EventParams {
    fn has_public_directive(&self) -> bool {
        let headers = self
            .response
            .as_ref()
            .map_or(&self.headers, |response| &response.headers);
        headers.iter().any(|(name, value)| {
            name.eq_ignore_ascii_case("content-security-policy") && value.contains(PUBLIC_DIRECTIVE)
        })
    }
}
