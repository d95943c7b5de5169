//! Reads the body of a paused response, without withholding a stream from the page.
//!
//! `Fetch.getResponseBody` blocks the page until the body ends. The network service's durable copy
//! does not, and it is available even if the page never reads the body or navigates away.

use super::{
    fetch,
    initiators::InitiatorTracker,
    paused_request::{BodyReadMode, MAX_RESPONSE_BODY_BYTES, PausedRequest},
};
use base64::prelude::*;
use chromiumoxide_cdp::cdp::browser_protocol::{fetch::GetResponseBodyParams, network};
use holdpoint_cdp::{CdpEvent, CdpSession};
use holdpoint_model::RequestType;
use parking_lot::Mutex;
use serde::{Deserialize, de::IgnoredAny};
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::time::timeout;

/// A body that ends within this time is reported before the page receives it.
const HOLD_TIMEOUT: Duration = Duration::from_millis(100);
/// A body that takes longer is treated as a stream, and the bytes received so far are reported.
const STREAM_TIMEOUT: Duration = Duration::from_secs(2);
const COMMAND_TIMEOUT: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(15);
const DURABLE_BUFFER_BYTES: i64 = 8 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EncodedBody {
    body: String,
    base64_encoded: bool,
}

impl EncodedBody {
    fn decode(self) -> Option<Vec<u8>> {
        if self.base64_encoded {
            BASE64_STANDARD.decode(self.body).ok()
        } else {
            Some(self.body.into_bytes())
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DataReceivedEvent {
    request_id: String,
    /// Present only after `Network.streamResourceContent`.
    data: Option<String>,
}

/// Call it before a request that `session` may have sent is continued.
pub(super) fn enable_durable_bodies(session: &CdpSession) {
    session.send_no_wait(network::ConfigureDurableMessagesParams {
        max_total_buffer_size: Some(DURABLE_BUFFER_BYTES),
        max_resource_buffer_size: Some(MAX_RESPONSE_BODY_BYTES as i64),
    });
}

pub(super) struct ResponseBodyReader {
    root: CdpSession,
    initiators: Arc<InitiatorTracker>,
    /// The first bytes of each response that is being streamed to its page, by `Network` id.
    stream_prefixes: Mutex<HashMap<String, Vec<u8>>>,
}

impl ResponseBodyReader {
    pub fn new(root: CdpSession, initiators: Arc<InitiatorTracker>) -> Self {
        Self {
            root,
            initiators,
            stream_prefixes: Mutex::default(),
        }
    }

    /// Passes the body of `paused` to `callback`, or `None` if it is skipped or too long. After a
    /// timeout `callback` can run a second time, and must ignore that call.
    pub fn read_body(
        self: &Arc<Self>,
        paused: &PausedRequest,
        callback: impl FnOnce(Option<Vec<u8>>) + Clone + Send + 'static,
    ) {
        if let Some(trailers) = paused.format_grpc_trailers() {
            return callback(Some(trailers));
        }
        match paused.select_body_read_mode() {
            BodyReadMode::Skip => callback(None),
            BodyReadMode::Complete => self.read_complete_body(paused, callback),
            BodyReadMode::PossibleStream => self.read_possible_stream(paused, callback),
        }
    }

    pub fn handle_data_received(&self, event: &CdpEvent) {
        if let Some(DataReceivedEvent {
            request_id,
            data: Some(data),
        }) = event.parse()
            && let Some(prefix) = self.stream_prefixes.lock().get_mut(&request_id)
            && prefix.len() < MAX_RESPONSE_BODY_BYTES
        {
            prefix.extend(BASE64_STANDARD.decode(data).unwrap_or_default());
            prefix.truncate(MAX_RESPONSE_BODY_BYTES);
        }
    }

    /// A failed read gives an empty body, which the caller compares with the expected length.
    fn read_complete_body(
        &self,
        paused: &PausedRequest,
        callback: impl FnOnce(Option<Vec<u8>>) + Send + 'static,
    ) {
        let command = GetResponseBodyParams::new(paused.fetch_id.clone());
        self.root
            .send_with_callback(command, |result: Result<EncodedBody, _>| {
                let body = result
                    .ok()
                    .and_then(EncodedBody::decode)
                    .unwrap_or_default();
                callback(discard_if_too_long(body));
            });
    }

    fn read_possible_stream(
        self: &Arc<Self>,
        paused: &PausedRequest,
        callback: impl FnOnce(Option<Vec<u8>>) + Clone + Send + 'static,
    ) {
        if paused.request_type() == RequestType::Script
            && let Some(network_id) = paused.network_id.clone()
            && let Some(session) = self.initiators.find_reporting_session(&network_id)
        {
            let reader = self.clone();
            let fetch_id = paused.fetch_id.clone();
            tokio::spawn(async move {
                let body = reader
                    .read_durable_body(&session, &network_id, &fetch_id)
                    .await;
                callback(body.and_then(discard_if_too_long));
            });
        } else {
            // No script reads this response, so blocking it delays nothing.
            self.read_complete_body(paused, callback.clone());
            tokio::spawn(async move {
                tokio::time::sleep(STREAM_TIMEOUT).await;
                callback(None);
            });
        }
    }

    /// Returns the whole body, or the start of a stream. Continues the paused response `fetch_id`
    /// if the body does not end within `HOLD_TIMEOUT`.
    async fn read_durable_body(
        &self,
        session: &CdpSession,
        network_id: &str,
        fetch_id: &str,
    ) -> Option<Vec<u8>> {
        if let Ok(body) = timeout(HOLD_TIMEOUT, poll_durable_body(session, network_id)).await {
            return body;
        }
        // The renderer reports only the chunks that arrive after this command.
        self.stream_prefixes
            .lock()
            .insert(network_id.to_owned(), Vec::new());
        let command = network::StreamResourceContentParams::new(network_id.to_owned());
        let subscription = session.send_as::<IgnoredAny, _>(command);
        if !matches!(timeout(STREAM_TIMEOUT, subscription).await, Ok(Ok(_))) {
            tracing::debug!(network_id, "the response stream could not be subscribed to");
        }
        fetch::continue_request(&self.root, fetch_id);
        let body = timeout(STREAM_TIMEOUT, poll_durable_body(session, network_id)).await;
        let prefix = self.stream_prefixes.lock().remove(network_id);
        body.unwrap_or(prefix)
    }
}

fn discard_if_too_long(body: Vec<u8>) -> Option<Vec<u8>> {
    (body.len() <= MAX_RESPONSE_BODY_BYTES).then_some(body)
}

/// Returns once the whole body is available.
async fn poll_durable_body(session: &CdpSession, network_id: &str) -> Option<Vec<u8>> {
    loop {
        let command = network::GetResponseBodyParams::new(network_id.to_owned());
        // On a miss the command goes to the renderer, which is silent during a navigation or
        // dialog.
        if let Ok(Ok(body)) =
            timeout(COMMAND_TIMEOUT, session.send_as::<EncodedBody, _>(command)).await
        {
            return body.decode();
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
