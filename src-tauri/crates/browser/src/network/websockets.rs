//! Follows WebSocket handshakes, frames and close reasons, which `Fetch` does not intercept. The
//! transport shim holds and reports each one, and sends it only when told to.

use super::{
    initiators::InitiatorTracker,
    local_network::LocalNetworkGuard,
    proxy::ContextRelays,
    transport_shim::{OutboundKind, ShimDecision, ShimMessage, TransportShim},
    types::{EmitEvent, EventSource, InterceptAction, allocate_request_id},
};
use crate::{Event, TargetKind};
use base64::prelude::*;
use chromiumoxide_cdp::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use holdpoint_cdp::{CdpError, CdpEvent, CdpSession};
use holdpoint_model::{RawRequest, RequestId, RequestType};
use parking_lot::Mutex;
use serde::{Deserialize, de::IgnoredAny};
use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

const BINARY_OPCODE: u8 = 2;

#[derive(PartialEq, Eq)]
enum MessageState {
    Held,
    Released,
    /// `socket_id` is the socket's `Network` id.
    Sent {
        socket_id: String,
    },
}

struct OutboundMessage {
    session: CdpSession,
    execution_context_id: i64,
    /// The shim's id for the message.
    key: String,
    kind: OutboundKind,
    state: MessageState,
}

impl OutboundMessage {
    fn is_from(&self, source: EventSource) -> bool {
        self.session.id() == source.session.id()
    }

    fn was_sent_on(&self, source: EventSource, expected_socket_id: &str) -> bool {
        self.is_from(source)
            && matches!(&self.state, MessageState::Sent { socket_id } if socket_id == expected_socket_id)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventParams {
    name: String,
    payload: String,
    execution_context_id: i64,
    #[serde(rename = "requestId")]
    socket_id: String,
    response: SocketResponse,
}

/// A handshake response or an inbound frame.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SocketResponse {
    opcode: u8,
    status: u16,
    payload_data: String,
}

pub(super) struct WebSocketTracker {
    shim: Arc<TransportShim>,
    relays: Arc<ContextRelays>,
    initiators: Arc<InitiatorTracker>,
    local_network: Arc<LocalNetworkGuard>,
    emit_event: EmitEvent,
    messages: Mutex<BTreeMap<RequestId, OutboundMessage>>,
    /// By session id, the key of the message that the shim is passing to a native socket.
    sending_keys: Mutex<HashMap<String, String>>,
}

impl WebSocketTracker {
    pub fn new(
        shim: Arc<TransportShim>,
        relays: Arc<ContextRelays>,
        initiators: Arc<InitiatorTracker>,
        local_network: Arc<LocalNetworkGuard>,
        emit_event: EmitEvent,
    ) -> Self {
        Self {
            shim,
            relays,
            initiators,
            local_network,
            emit_event,
            messages: Mutex::default(),
            sending_keys: Mutex::default(),
        }
    }

    /// `find_frame_id` maps an execution context id of `source` to the frame whose main world it
    /// is.
    pub fn handle_event(
        self: &Arc<Self>,
        source: EventSource,
        event: &CdpEvent,
        find_frame_id: impl FnOnce(i64) -> Option<String>,
    ) {
        let parse_params = || event.parse::<EventParams>().unwrap_or_default();
        match event.method {
            "Runtime.bindingCalled" => {
                let call = parse_params();
                if call.name == self.shim.binding_name() {
                    self.handle_shim_call(source, &call, find_frame_id);
                }
            }
            "Network.webSocketCreated" | "Network.webSocketFrameSent" => {
                self.handle_message_sent(source, parse_params().socket_id);
            }
            "Network.webSocketHandshakeResponseReceived" => {
                self.handle_handshake_response(source, &parse_params())
            }
            "Network.webSocketFrameReceived" if !self.messages.lock().is_empty() => {
                self.handle_inbound_frame(source, parse_params());
            }
            // Chromium itself refuses WebTransport behind a proxy, so the page can use a fallback.
            "Network.webTransportCreated" => self.report_blocked_transport(source, "WebTransport"),
            "Network.webSocketClosed" => {
                let socket_id = parse_params().socket_id;
                self.end_messages("the socket closed", |message| {
                    message.was_sent_on(source, &socket_id)
                });
            }
            "Runtime.executionContextDestroyed" => {
                let destroyed_id = parse_params().execution_context_id;
                self.end_messages("the page was left", |message| {
                    message.is_from(source) && message.execution_context_id == destroyed_id
                });
            }
            "Runtime.executionContextsCleared" | "Inspector.targetCrashed" => {
                self.end_messages("the page was left", |message| message.is_from(source));
            }
            // A stopped shared or service worker restarts in the same target, paused and with a new
            // global object.
            "Inspector.targetReloadedAfterCrash"
                if matches!(
                    source.kind,
                    TargetKind::SharedWorker | TargetKind::ServiceWorker
                ) =>
            {
                self.shim.install(source);
                source
                    .session
                    .send_no_wait(RunIfWaitingForDebuggerParams::default());
            }
            _ => {}
        }
    }

    /// Does nothing unless message `id` is held.
    pub fn apply_action(self: &Arc<Self>, id: RequestId, action: InterceptAction) {
        let mut messages = self.messages.lock();
        let Some(message) = messages
            .get_mut(&id)
            .filter(|message| message.state == MessageState::Held)
        else {
            return;
        };
        let decision = match action {
            InterceptAction::Continue | InterceptAction::ContinueAndTrack => ShimDecision::Send,
            InterceptAction::Abort => ShimDecision::Discard,
        };
        let command =
            self.shim
                .build_decision_command(message.execution_context_id, &message.key, decision);
        let session = message.session.clone();
        let key = message.key.clone();
        let cause_if_not_sent = match message.kind {
            OutboundKind::CloseReason => "a closing reason has no response",
            OutboundKind::Handshake | OutboundKind::DataFrame => {
                "the page was left before it was sent"
            }
        };
        if action == InterceptAction::ContinueAndTrack {
            message.state = MessageState::Released;
            tracing::debug!(request_id = id.0, "WebSocket message released");
        } else {
            messages.remove(&id);
        }
        drop(messages);
        let tracker = self.clone();
        session.send_with_callback(command, move |result: Result<IgnoredAny, _>| {
            // The event that reports a send precedes this response. A disconnection has its own
            // event.
            if !matches!(result, Err(CdpError::Disconnected)) {
                tracker.end_messages(cause_if_not_sent, |message| {
                    message.key == key && message.state == MessageState::Released
                });
            }
        });
    }

    /// Stops reporting the inbound frames that follow message `id`, unless it is still held.
    pub fn stop_tracking(&self, id: RequestId) {
        let mut messages = self.messages.lock();
        if messages
            .get(&id)
            .is_some_and(|message| message.state != MessageState::Held)
        {
            messages.remove(&id);
        }
    }

    pub fn end_detached_messages(&self, is_session_attached: impl Fn(&str) -> bool) {
        self.end_messages("the page was closed", |message| {
            message
                .session
                .id()
                .is_some_and(|session_id| !is_session_attached(session_id))
        });
    }

    pub fn end_all_messages(&self) {
        self.end_messages("the session ended", |_| true);
    }

    fn handle_shim_call(
        self: &Arc<Self>,
        source: EventSource,
        call: &EventParams,
        find_frame_id: impl FnOnce(i64) -> Option<String>,
    ) {
        match ShimMessage::parse(&call.payload) {
            Some(ShimMessage::Held {
                kind,
                key,
                url,
                body,
            }) => {
                let id = allocate_request_id();
                let message = OutboundMessage {
                    session: source.session.clone(),
                    execution_context_id: call.execution_context_id,
                    key: key.to_owned(),
                    kind,
                    state: MessageState::Held,
                };
                self.messages.lock().insert(id, message);
                let event = Event::Request {
                    id,
                    tab: source.tab_id.cloned(),
                    raw: build_raw_request(kind, url, body),
                    redirect_of: None,
                };
                if kind == OutboundKind::Handshake {
                    let frame_id = find_frame_id(call.execution_context_id);
                    let scope_id = frame_id.as_deref().unwrap_or(source.target_id);
                    self.emit_handshake_if_allowed(source, scope_id, id, url, event);
                } else {
                    (self.emit_event)(event);
                }
            }
            Some(ShimMessage::Sending { key }) => {
                self.sending_keys
                    .lock()
                    .insert(get_session_id(source).to_owned(), key.to_owned());
            }
            Some(ShimMessage::Dropped { key }) => {
                self.end_messages("the socket closed before it was sent", |message| {
                    message.key == key
                });
            }
            Some(ShimMessage::TransportBlocked { transport }) => {
                self.report_blocked_transport(source, transport)
            }
            None => tracing::warn!("a transport shim message could not be parsed"),
        }
    }

    /// Emits `event` for handshake `id`, unless the local network guard denies the frame or worker
    /// `scope_id` access to `url`.
    fn emit_handshake_if_allowed(
        self: &Arc<Self>,
        source: EventSource,
        scope_id: &str,
        id: RequestId,
        url: &str,
        event: Event,
    ) {
        let candidates = self.initiators.get_scope_candidates(scope_id);
        if self
            .local_network
            .is_allowed_without_lookup(&candidates, url)
        {
            return (self.emit_event)(event);
        }
        let tracker = self.clone();
        let tab_id = source.tab_id.cloned();
        let url = url.to_owned();
        tokio::spawn(async move {
            if !tracker
                .local_network
                .check_access(tab_id.as_ref(), &candidates, &url, None)
                .await
            {
                return tracker.apply_action(id, InterceptAction::Abort);
            }
            let is_tracked = || tracker.messages.lock().contains_key(&id);
            if is_tracked() {
                (tracker.emit_event)(event);
                // The event loop may have emitted `Abandoned` before this task emitted the request.
                if !is_tracked() {
                    (tracker.emit_event)(Event::Abandoned { id });
                }
            }
        });
    }

    /// Chromium reports a socket from inside its constructor and a frame from inside `send`, so the
    /// event belongs to the message that the shim has just announced.
    fn handle_message_sent(&self, source: EventSource, socket_id: String) {
        let Some(key) = self.sending_keys.lock().remove(get_session_id(source)) else {
            self.relays.websocket().close();
            tracing::error!("a WebSocket message bypassed the transport shim");
            return self.report_blocked_transport(
                source,
                "a socket or frame that bypassed the gate and may have been sent, so this session's sockets are closed",
            );
        };
        if let Some(message) = self
            .messages
            .lock()
            .values_mut()
            .find(|message| message.key == key)
        {
            message.state = MessageState::Sent { socket_id };
        }
    }

    fn handle_handshake_response(&self, source: EventSource, params: &EventParams) {
        let is_handshake = |_: &RequestId, message: &mut OutboundMessage| {
            message.kind == OutboundKind::Handshake
                && message.was_sent_on(source, &params.socket_id)
        };
        let Some((id, _)) = self.messages.lock().extract_if(.., is_handshake).next() else {
            return;
        };
        (self.emit_event)(Event::Answered {
            id,
            // Over HTTP/2 the status of an accepted handshake is 200.
            status: params.response.status,
            content_type: String::new(),
            body: Vec::new(),
            landed: None,
        });
    }

    fn handle_inbound_frame(&self, source: EventSource, params: EventParams) {
        let sent_ids: Vec<_> = self
            .messages
            .lock()
            .iter()
            .filter(|(_, message)| message.was_sent_on(source, &params.socket_id))
            .map(|(id, _)| *id)
            .collect();
        if sent_ids.is_empty() {
            return;
        }
        let frame = params.response;
        let payload = if frame.opcode == BINARY_OPCODE {
            BASE64_STANDARD
                .decode(frame.payload_data)
                .unwrap_or_default()
        } else {
            frame.payload_data.into_bytes()
        };
        (self.emit_event)(Event::Frame {
            after: sent_ids,
            payload,
        });
    }

    /// Ends the messages that match `predicate`. Those that were released are lost because of
    /// `cause`.
    fn end_messages(&self, cause: &str, predicate: impl Fn(&OutboundMessage) -> bool) {
        let ended: Vec<_> = self
            .messages
            .lock()
            .extract_if(.., |_, message| predicate(message))
            .collect();
        for (id, message) in ended {
            tracing::debug!(request_id = id.0, cause, "WebSocket message ended");
            (self.emit_event)(match message.state {
                MessageState::Held => Event::Abandoned { id },
                MessageState::Released | MessageState::Sent { .. } => Event::Lost {
                    id,
                    error: cause.to_owned(),
                },
            });
        }
    }

    fn report_blocked_transport(&self, source: EventSource, transport: &str) {
        (self.emit_event)(Event::TransportBlocked {
            tab: source.tab_id.cloned(),
            request_type: transport.to_owned(),
        });
    }
}

fn build_raw_request(kind: OutboundKind, url: &str, body: Vec<u8>) -> RawRequest {
    let method = match kind {
        OutboundKind::Handshake => "GET",
        OutboundKind::DataFrame => "WS",
        OutboundKind::CloseReason => "CLOSE",
    };
    RawRequest {
        request_type: RequestType::Socket,
        method: method.into(),
        url: url.to_owned(),
        body,
        ..RawRequest::default()
    }
}

fn get_session_id<'a>(source: EventSource<'a>) -> &'a str {
    source.session.id().unwrap_or_default()
}
