//! A tab's network and console logs. Both are bounded, and share one sequence of cursors.

use holdpoint_cdp::CdpSession;
use holdpoint_model::{ConsoleLine, Millis, NetworkLogEntry, RequestType};
use holdpoint_redaction::MASK;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{HashMap, VecDeque};

const MAX_REQUESTS: usize = 1000;
const MAX_CONSOLE_LINES: usize = 500;
const MAX_TEXT_BYTES: usize = 2000;
/// A body of at most this size arrives in the same packet as its headers.
const MAX_INLINE_BODY_BYTES: usize = 1200;
/// Two earlier requests to an endpoint within this time make it a polled endpoint.
const POLL_WINDOW_MS: Millis = 10_000;

/// The fields used from `Network.requestWillBeSent`, `responseReceived`, `loadingFinished` and `loadingFailed`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NetworkEvent {
    request_id: String,
    frame_id: String,
    loader_id: String,
    #[serde(rename = "type")]
    resource_type: String,
    request: Option<HttpMessage>,
    response: Option<HttpMessage>,
    redirect_response: Option<HttpMessage>,
    error_text: Option<String>,
}

impl NetworkEvent {
    pub fn frame_id(&self) -> &str {
        &self.frame_id
    }

    pub fn get_navigation_redirect_url(&self) -> Option<&str> {
        let is_redirect = self.redirect_response.is_some() && self.resource_type == "Document";
        let request = self.request.as_ref().filter(|_| is_redirect)?;
        Some(&request.url)
    }

    pub fn failed_request_id(&self) -> Option<&str> {
        self.error_text.as_ref().map(|_| self.request_id.as_str())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HttpMessage {
    url: String,
    method: String,
    status: u16,
    mime_type: String,
    headers: HashMap<String, String>,
}

impl HttpMessage {
    fn has_inline_body(&self) -> bool {
        self.headers
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case("content-length"))
            .and_then(|(_, length)| length.parse::<usize>().ok())
            .is_some_and(|length| length <= MAX_INLINE_BODY_BYTES)
    }
}

/// The fields used from `Runtime.consoleAPICalled` and `Runtime.exceptionThrown`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ConsoleEvent {
    /// `None` for an exception.
    #[serde(rename = "type")]
    call_type: Option<String>,
    args: Vec<Value>,
    exception_details: Value,
}

/// The circumstances in which a request started.
#[derive(Clone, Copy, Default)]
pub(crate) struct RequestStart {
    pub timestamp: Millis,
    /// It started right after an input.
    pub follows_input: bool,
    /// It started after the operator typed in a take-over, so its query and its response may repeat that text.
    pub is_private: bool,
}

pub(crate) struct LoggedRequest {
    entry: NetworkLogEntry,
    start: RequestStart,
    request_id: String,
    session: CdpSession,
    frame_id: String,
    loader_id: String,
    response_cursor: Option<u64>,
    responded_at: Option<Millis>,
    has_inline_body: bool,
    affects_dom: bool,
}

impl LoggedRequest {
    pub fn entry(&self) -> &NetworkLogEntry {
        &self.entry
    }

    pub fn request_id(&self) -> &str {
        &self.request_id
    }

    pub fn session(&self) -> &CdpSession {
        &self.session
    }

    pub fn frame_id(&self) -> &str {
        &self.frame_id
    }

    pub fn loader_id(&self) -> &str {
        &self.loader_id
    }

    /// The URL without its query.
    pub fn endpoint(&self) -> &str {
        self.entry.url.split('?').next().unwrap_or_default()
    }

    pub fn is_private(&self) -> bool {
        self.start.is_private
    }

    pub fn is_navigation(&self) -> bool {
        self.entry.request_type == RequestType::Navigation
    }

    /// Whether it can change the DOM, as a script does and an image does not.
    pub fn affects_dom(&self) -> bool {
        self.affects_dom
    }

    /// Whether it is a script's request whose body is short enough to have arrived with its headers.
    pub fn has_inline_body(&self) -> bool {
        self.has_inline_body
    }

    pub fn responded_at(&self) -> Option<Millis> {
        self.responded_at
    }

    pub fn has_response_after(&self, cursor: u64) -> bool {
        self.response_cursor > Some(cursor)
    }

    /// Masks the query of a private request.
    pub fn to_public_entry(&self) -> NetworkLogEntry {
        let mut entry = self.entry.clone();
        if self.is_private() && entry.url.contains('?') {
            entry.url = format!("{}?{MASK}", self.endpoint());
        }
        entry
    }
}

#[derive(Default)]
pub(crate) struct TabLogs {
    cursor: u64,
    requests: VecDeque<LoggedRequest>,
    console_lines: VecDeque<(u64, ConsoleLine)>,
}

impl TabLogs {
    /// The position of the latest event.
    pub fn cursor(&self) -> u64 {
        self.cursor
    }

    /// Oldest first.
    pub fn iter_requests(&self) -> impl DoubleEndedIterator<Item = &LoggedRequest> {
        self.requests.iter()
    }

    /// The requests that started after `cursor`, oldest first.
    pub fn iter_requests_since(&self, cursor: u64) -> impl Iterator<Item = &LoggedRequest> {
        let start_index = self
            .requests
            .partition_point(|request| request.entry.seq <= cursor);
        self.requests.range(start_index..)
    }

    pub fn list_console_lines(&self, cursor: u64) -> Vec<ConsoleLine> {
        self.console_lines
            .iter()
            .filter(|(line_cursor, _)| *line_cursor > cursor)
            .map(|(_, line)| line.clone())
            .collect()
    }

    /// Returns the cursor just before the first redirect hop of the current document of `frame_id`.
    pub fn find_document_cursor(&self, frame_id: &str) -> u64 {
        let Some(last_hop) = self.iter_requests().rfind(|request| {
            request.frame_id == frame_id && request.is_navigation() && request.entry.error.is_none()
        }) else {
            return 0;
        };
        let first_hop = self
            .iter_requests()
            .find(|hop| hop.request_id == last_hop.request_id);
        first_hop.unwrap_or(last_hop).entry.seq - 1
    }

    /// Whether `request` polls its endpoint. Requests up to `cursor` that an input caused do not count, however often the agent has clicked.
    pub fn is_polling(&self, request: &LoggedRequest, cursor: u64) -> bool {
        let earlier_requests = self
            .iter_requests()
            .rev()
            .take_while(|other| other.entry.timestamp + POLL_WINDOW_MS > request.entry.timestamp)
            .filter(|other| {
                other.entry.seq < request.entry.seq && other.endpoint() == request.endpoint()
            })
            .filter(|other| other.entry.seq > cursor || !other.start.follows_input);
        earlier_requests.count() >= 2
    }

    pub fn record_network_event(
        &mut self,
        session: &CdpSession,
        event: NetworkEvent,
        start: RequestStart,
    ) {
        self.cursor += 1;
        // A redirect both ends one hop and starts the next.
        if event.request.is_none() || event.redirect_response.is_some() {
            self.update_request(session, &event, start.timestamp);
        }
        self.add_request(session, event, start);
    }

    fn update_request(&mut self, session: &CdpSession, event: &NetworkEvent, timestamp: Millis) {
        let Some(request) = self
            .requests
            .iter_mut()
            .rfind(|request| request.request_id == event.request_id)
        else {
            return;
        };
        request.entry.finished = event.response.is_none();
        request.entry.error.clone_from(&event.error_text);
        if let Some(response) = event.response.as_ref().or(event.redirect_response.as_ref()) {
            request.has_inline_body =
                request.entry.request_type == RequestType::Script && response.has_inline_body();
            request.entry.status = Some(response.status);
            request.entry.mime = Some(response.mime_type.clone());
            request.response_cursor = Some(self.cursor);
            request.responded_at = Some(timestamp);
            // A frame's document is requested by its parent's process and read by its own.
            request.session = session.clone();
        }
    }

    fn add_request(&mut self, session: &CdpSession, event: NetworkEvent, start: RequestStart) {
        let Some(request) = event
            .request
            .filter(|request| request.url.starts_with("http"))
        else {
            return;
        };
        if self.requests.len() >= MAX_REQUESTS {
            // Images are evicted first, so that a page full of them cannot push out a failed call.
            let evicted_index = self
                .iter_requests()
                .take(MAX_REQUESTS / 2)
                .position(|request| !request.affects_dom);
            self.requests.remove(evicted_index.unwrap_or(0));
        }
        let resource_type = event.resource_type.as_str();
        self.requests.push_back(LoggedRequest {
            entry: NetworkLogEntry {
                seq: self.cursor,
                timestamp: start.timestamp,
                request_type: match resource_type {
                    "Document" => RequestType::Navigation,
                    "XHR" | "Fetch" => RequestType::Script,
                    "Ping" | "CSPViolationReport" => RequestType::Beacon,
                    _ => RequestType::Resource,
                },
                method: request.method,
                url: truncate_text(&request.url),
                ..Default::default()
            },
            start,
            request_id: event.request_id,
            session: session.clone(),
            frame_id: event.frame_id,
            loader_id: event.loader_id,
            response_cursor: None,
            responded_at: None,
            has_inline_body: false,
            affects_dom: matches!(
                resource_type,
                "Document" | "XHR" | "Fetch" | "Script" | "Stylesheet"
            ),
        });
    }

    /// Marks requests as finished. Chromium reports nothing more about a request whose document is gone.
    pub fn finish_requests(&mut self, is_orphaned: impl Fn(&LoggedRequest) -> bool) {
        for request in &mut self.requests {
            if !request.entry.finished && is_orphaned(request) {
                request.entry.finished = true;
            }
        }
    }

    pub fn record_console_event(&mut self, event: &ConsoleEvent, timestamp: Millis) {
        let level = match event.call_type.as_deref() {
            None | Some("error" | "assert") => "error",
            Some(level @ ("warning" | "debug")) => level,
            Some(_) => "info",
        };
        let text = match event.call_type {
            None => format!(
                "Uncaught {}",
                format_remote_object(&event.exception_details["exception"])
            ),
            Some(_) => event
                .args
                .iter()
                .map(format_remote_object)
                .collect::<Vec<_>>()
                .join(" "),
        };
        self.cursor += 1;
        if self.console_lines.len() >= MAX_CONSOLE_LINES {
            self.console_lines.pop_front();
        }
        let line = ConsoleLine {
            timestamp,
            level: level.to_owned(),
            text: truncate_text(&text),
        };
        self.console_lines.push_back((self.cursor, line));
    }
}

fn format_remote_object(object: &Value) -> String {
    match (&object["value"], object["description"].as_str()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(description)) => description.to_owned(),
        (value, None) => value.to_string(),
    }
}

fn truncate_text(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}

#[cfg(test)]
mod tests;
