//! Routes each paused request and CDP event to its context. A request with no context is failed.

use super::{
    context_network::{ContextNetwork, NetworkTarget, RequestOwner, TargetLookup},
    error::NetworkError,
    fetch,
    paused_request::PausedRequest,
    proxy::{BrowserProxy, ContextRelays},
    target_info::TargetInfo,
    transport_shim::TransportShim,
};
use crate::{Event, target::browser_prompts::describe_cancelled_link};
use chromiumoxide_cdp::cdp::browser_protocol::fetch::EnableParams;
use holdpoint_cdp::{CdpError, CdpEvent, CdpSession};
use holdpoint_model::RequestType;
use parking_lot::Mutex;
use serde::{Deserialize, de::IgnoredAny};
use std::{
    sync::{Arc, Weak},
    time::Duration,
};

/// How long a request waits for its frame to be reported.
const ATTRIBUTION_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetEvent {
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameAttachedEvent {
    frame_id: String,
}

/// The fields of `Fetch.requestPaused` that a page cannot influence, which suffice to fail it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MinimalPausedRequest {
    request_id: String,
    resource_type: Option<String>,
}

/// The network interception of one browser process.
pub(crate) struct NetworkInterceptor {
    root: CdpSession,
    targets: Arc<dyn TargetLookup>,
    proxy: BrowserProxy,
    shim: Arc<TransportShim>,
    contexts: Mutex<Vec<Weak<ContextNetwork>>>,
    /// The browser process can pause a frame's first request before the renderer reports the frame.
    unattributed_requests: Arc<Mutex<Vec<PausedRequest>>>,
}

impl NetworkInterceptor {
    pub fn new(proxy: BrowserProxy, root: CdpSession, targets: Arc<dyn TargetLookup>) -> Self {
        Self {
            root,
            targets,
            proxy,
            shim: Arc::new(TransportShim::new()),
            contexts: Mutex::default(),
            unattributed_requests: Arc::default(),
        }
    }

    /// Call it before any page exists, since an earlier page is not intercepted. It uses the root
    /// session: on a page's session, `Fetch` misses workers, popups and cross-site frames.
    pub async fn enable(&self) -> Result<(), CdpError> {
        self.root
            .send_as::<IgnoredAny, _>(EnableParams::default())
            .await?;
        Ok(())
    }

    /// For the default browser context, which uses the relays named on the command line.
    pub fn create_default_context_network(
        &self,
        sink: impl Fn(Event) + Send + Sync + 'static,
    ) -> Arc<ContextNetwork> {
        self.add_context(self.proxy.default_relays().clone(), sink)
    }

    /// For a new browser context, which gets relays of its own.
    pub async fn create_isolated_context_network(
        &self,
        sink: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Arc<ContextNetwork>, NetworkError> {
        Ok(self.add_context(self.proxy.create_relays().await?, sink))
    }

    /// Call it while `target` is paused, with the `Page`, `Runtime` and `Network` domains enabled.
    pub fn prepare_target(&self, target: &NetworkTarget) {
        record_frame_owner(&target.id, &target.owner);
        self.shim.install(target.as_event_source());
    }

    /// Call it for every event, after the targets and frames have been updated from it. `target` is
    /// `None` for an event of the root session.
    pub fn handle_event(&self, target: Option<&NetworkTarget>, event: &CdpEvent) {
        match (event.method, target) {
            ("Fetch.requestPaused", None) => match event.parse::<PausedRequest>() {
                Some(paused) if paused.is_response() => self.route_response(&paused),
                Some(paused) => self.route_request(paused),
                None => fail_unparsable_request(&self.root, event),
            },
            ("Target.targetCreated", _) => {
                if let Some(TargetEvent { target_info }) = event.parse() {
                    self.record_target_initiator(&target_info);
                    self.inherit_parent_owner(&target_info);
                }
            }
            ("Target.attachedToTarget", _) => {
                if let Some(TargetEvent { target_info }) = event.parse() {
                    self.record_target_initiator(&target_info);
                }
                self.retry_unattributed_requests();
            }
            ("Target.detachedFromTarget", _) => {
                for network in self.list_contexts() {
                    network.handle_target_detached();
                }
            }
            (_, Some(target)) => self.handle_target_event(target, event),
            _ => {}
        }
    }

    fn add_context(
        &self,
        relays: Arc<ContextRelays>,
        sink: impl Fn(Event) + Send + Sync + 'static,
    ) -> Arc<ContextNetwork> {
        let network = Arc::new(ContextNetwork::open(
            self.root.clone(),
            self.targets.clone(),
            relays,
            self.shim.clone(),
            Arc::new(sink),
        ));
        let mut contexts = self.contexts.lock();
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(&network));
        network
    }

    fn list_contexts(&self) -> Vec<Arc<ContextNetwork>> {
        self.contexts
            .lock()
            .iter()
            .filter_map(Weak::upgrade)
            .collect()
    }

    fn handle_target_event(&self, target: &NetworkTarget, event: &CdpEvent) {
        let network = &target.owner.network;
        // A new frame needs its initiator before its waiting requests are checked.
        network.update_initiators(target.as_event_source(), event);
        if event.method == "Page.frameAttached"
            && let Some(FrameAttachedEvent { frame_id }) = event.parse()
        {
            record_frame_owner(&frame_id, &target.owner);
            self.retry_unattributed_requests();
        }
        network.handle_target_event(target.as_event_source(), event);
    }

    fn record_target_initiator(&self, info: &TargetInfo) {
        let owner = info
            .get_creator_ids()
            .chain([info.id()])
            .find_map(|id| self.targets.find_frame_owner(id));
        if let Some(owner) = owner {
            owner.network.handle_new_target(info);
        }
    }

    /// A worker that another worker starts fetches its script under its own id, before it attaches.
    fn inherit_parent_owner(&self, info: &TargetInfo) {
        if let Some(owner) = info.parent_id().and_then(|id| self.find_owner(id)) {
            record_frame_owner(info.id(), &owner);
            self.retry_unattributed_requests();
        }
    }

    fn route_response(&self, paused: &PausedRequest) {
        let external_scheme = paused.find_external_redirect_scheme();
        if let Some(scheme) = &external_scheme
            && let Some(RequestOwner { network, tab_id }) = self.find_owner(&paused.frame_id)
        {
            network.emit_notice(tab_id, describe_cancelled_link(scheme));
        }
        for network in self.list_contexts() {
            if network.try_handle_response(paused) {
                return;
            }
        }
        fetch::resolve_response(&self.root, &paused.fetch_id, external_scheme.is_some());
    }

    fn route_request(&self, paused: PausedRequest) {
        match paused.url().split(':').next() {
            Some("http" | "https") => match self.find_owner(&paused.frame_id) {
                Some(owner) => owner.network.handle_request(owner.tab_id, paused),
                None => self.defer_request(paused),
            },
            // These schemes never reach the network. The PDF viewer loads from the last two.
            Some("blob" | "data" | "chrome-extension" | "chrome") => {
                fetch::continue_request(&self.root, &paused.fetch_id)
            }
            _ => fetch::fail_request(&self.root, &paused.fetch_id, paused.request_type()),
        }
    }

    /// Keeps `paused` until its frame is reported, and fails it after `ATTRIBUTION_TIMEOUT`.
    fn defer_request(&self, paused: PausedRequest) {
        let fetch_id = paused.fetch_id.clone();
        let root = self.root.clone();
        let requests = self.unattributed_requests.clone();
        requests.lock().push(paused);
        tokio::spawn(async move {
            tokio::time::sleep(ATTRIBUTION_TIMEOUT).await;
            for paused in requests
                .lock()
                .extract_if(.., |paused| paused.fetch_id == fetch_id)
            {
                tracing::debug!(fetch_id, "failed a request that belongs to no context");
                fetch::fail_request(&root, &fetch_id, paused.request_type());
            }
        });
    }

    fn retry_unattributed_requests(&self) {
        let attributable: Vec<_> = self
            .unattributed_requests
            .lock()
            .extract_if(.., |paused| self.find_owner(&paused.frame_id).is_some())
            .collect();
        for paused in attributable {
            self.route_request(paused);
        }
    }

    /// Looks among the attached frames and workers, and then among the recent ones.
    fn find_owner(&self, frame_id: &str) -> Option<RequestOwner> {
        self.targets.find_frame_owner(frame_id).or_else(|| {
            self.list_contexts().into_iter().find_map(|network| {
                let tab_id = network.recent_frames().find(frame_id)?.tab_id;
                Some(RequestOwner { network, tab_id })
            })
        })
    }
}

fn record_frame_owner(frame_id: &str, owner: &RequestOwner) {
    owner
        .network
        .recent_frames()
        .insert(frame_id, owner.tab_id.clone());
}

/// The gate cannot classify such a request, and it would otherwise stay paused indefinitely.
fn fail_unparsable_request(root: &CdpSession, event: &CdpEvent) {
    let Some(MinimalPausedRequest {
        request_id,
        resource_type,
    }) = event.parse()
    else {
        return;
    };
    tracing::warn!(
        fetch_id = request_id,
        "failed a paused request that could not be parsed"
    );
    let request_type = match resource_type.as_deref() {
        Some("Document") => RequestType::Navigation,
        _ => RequestType::Resource,
    };
    fetch::fail_request(root, &request_id, request_type);
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_cdp::{Connection, PipeTransport};
    use serde_json::{Value, json, value::RawValue};
    use std::io::{BufRead, BufReader};

    #[test]
    fn unparsable_paused_request_is_failed() {
        let (command_reader, command_writer) = std::io::pipe().unwrap();
        let (message_reader, _message_writer) = std::io::pipe().unwrap();
        let (connection, _event_loop) =
            Connection::open(PipeTransport::new(message_reader, command_writer, 1024));
        let unpaired_surrogate =
            r#"{"requestId":"job-1","resourceType":"XHR","request":{"url":"\ud800"}}"#;
        let event = CdpEvent {
            method: "Fetch.requestPaused",
            session_id: None,
            params: serde_json::from_str::<&RawValue>(unpaired_surrogate).unwrap(),
        };
        assert!(event.parse::<PausedRequest>().is_none());

        fail_unparsable_request(&CdpSession::root(connection), &event);

        let message = BufReader::new(command_reader)
            .split(0)
            .next()
            .unwrap()
            .unwrap();
        let command: Value = serde_json::from_slice(&message).unwrap();
        assert_eq!(command["method"], "Fetch.failRequest");
        assert_eq!(
            command["params"],
            json!({ "requestId": "job-1", "errorReason": "BlockedByClient" })
        );
    }
}
