//! The parameters of `Fetch.requestPaused`.

use super::{fetch, uploads::Uploads};
use crate::target::browser_prompts::find_external_scheme;
use base64::prelude::*;
use chromiumoxide_cdp::cdp::browser_protocol::fetch::{ContinueRequestParams, HeaderEntry};
use holdpoint_model::{RawRequest, RequestType, limits};
use serde::Deserialize;
use std::collections::BTreeMap;
use url::Url;

/// The longest response body that is read and reported.
pub(super) const MAX_RESPONSE_BODY_BYTES: usize = 256 << 10;
const MAX_REQUEST_BODY_BYTES: usize = 2 * limits::MAX_DECODED_BODY_BYTES;

/// A request that is paused before it is sent, or at its response.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PausedRequest {
    /// The `Fetch` domain's id. Each hop of a redirect has a new one.
    #[serde(rename = "requestId")]
    pub fetch_id: String,
    /// The `Network` domain's id, which all hops share.
    pub network_id: Option<String>,
    #[serde(rename = "redirectedRequestId")]
    pub previous_hop_fetch_id: Option<String>,
    /// The id of a frame or of a worker.
    pub frame_id: String,
    request: RequestData,
    resource_type: String,
    pub response_error_reason: Option<String>,
    pub response_status_code: Option<u16>,
    response_headers: Vec<HeaderEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RequestData {
    url: String,
    method: String,
    headers: BTreeMap<String, String>,
    initial_priority: String,
    has_post_data: bool,
    post_data_entries: Vec<PostDataEntry>,
}

#[derive(Deserialize)]
struct PostDataEntry {
    /// In base64. It is absent for a file from disk, and for a part that the transport dropped.
    bytes: Option<String>,
}

/// How a response body is read.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum BodyReadMode {
    Skip,
    /// The response is reported once the whole body has arrived.
    Complete,
    /// The body has no declared length, and may never end.
    PossibleStream,
}

impl PausedRequest {
    pub fn url(&self) -> &str {
        &self.request.url
    }

    pub fn method(&self) -> &str {
        &self.request.method
    }

    pub fn is_response(&self) -> bool {
        self.response_status_code.is_some() || self.response_error_reason.is_some()
    }

    pub fn is_redirect(&self) -> bool {
        matches!(self.response_status_code, Some(301..=303 | 307 | 308))
            && self.get_response_header("location").is_some()
    }

    /// Returns the scheme to which a navigation is redirected, if only another application handles it.
    pub fn find_external_redirect_scheme(&self) -> Option<String> {
        if self.request_type() != RequestType::Navigation || !self.is_redirect() {
            return None;
        }
        find_external_scheme(self.get_response_header("location")?)
    }

    pub fn request_type(&self) -> RequestType {
        match self.resource_type.as_str() {
            "Document" => RequestType::Navigation,
            "Ping" | "CSPViolationReport" => RequestType::Beacon,
            _ if self.method() != "GET" => RequestType::Script,
            "XHR" | "Fetch" if self.get_request_header("accept") != Some("text/event-stream") => {
                RequestType::Script
            }
            _ => RequestType::Resource,
        }
    }

    /// CDP has no flag for a synchronous XHR, but Blink gives it the highest priority. An
    /// asynchronous XHR or `fetch` gets at most `High`, even with a priority hint.
    pub fn is_synchronous(&self) -> bool {
        self.resource_type == "XHR" && self.request.initial_priority == "VeryHigh"
    }

    pub fn get_request_header(&self, name: &str) -> Option<&str> {
        self.request
            .headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn get_response_header(&self, name: &str) -> Option<&str> {
        self.response_headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| header.value.as_str())
    }

    /// Builds the command that releases the request.
    ///
    /// Chromium first sends a request without the credentials in its URL, and repeats it with them
    /// after a 401. Moving them to an `Authorization` header makes the first attempt the only one.
    pub fn build_release_command(&self) -> ContinueRequestParams {
        let mut command = fetch::build_tracked_continue(&self.fetch_id);
        let has_credentials = |url: &Url| !url.username().is_empty() || url.password().is_some();
        let Some(url) = Url::parse(self.url()).ok().filter(has_credentials) else {
            return command;
        };
        let credentials = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let decoded: Vec<_> = percent_encoding::percent_decode_str(&credentials).collect();
        command.headers = Some(self.build_authorized_headers(&decoded));
        command.url = Some(strip_credentials(self.url()));
        command
    }

    /// Returns the request's headers with Basic `credentials`, unless the page set its own.
    pub fn build_authorized_headers(&self, credentials: &[u8]) -> Vec<HeaderEntry> {
        let mut headers = self.request.headers.clone();
        if self.get_request_header("authorization").is_none() {
            headers.insert(
                "Authorization".into(),
                format!("Basic {}", BASE64_STANDARD.encode(credentials)),
            );
        }
        headers
            .into_iter()
            .map(|(name, value)| HeaderEntry { name, value })
            .collect()
    }

    pub fn to_raw_request(&self, uploads: &Uploads) -> RawRequest {
        let request = &self.request;
        let mut body = Vec::new();
        let mut body_incomplete = request.has_post_data && request.post_data_entries.is_empty();
        for entry in &request.post_data_entries {
            body_incomplete |= !entry.try_append_to(&mut body, uploads);
        }
        RawRequest {
            request_type: self.request_type(),
            method: request.method.to_uppercase(),
            url: request.url.clone(),
            headers: request
                .headers
                .iter()
                .map(|(name, value)| (name.to_lowercase(), value.clone()))
                .collect(),
            body,
            body_incomplete,
            redirected: self.previous_hop_fetch_id.is_some(),
            redirect_chain_start: None,
            is_from_client_script: false,
        }
    }

    /// A gRPC call that fails before its first message has its trailers in the headers. Returns
    /// them as they appear in a body.
    pub fn format_grpc_trailers(&self) -> Option<Vec<u8>> {
        let status = self.get_response_header("grpc-status")?;
        let message = self.get_response_header("grpc-message").unwrap_or_default();
        Some(format!("grpc-status: {status}\r\ngrpc-message: {message}").into_bytes())
    }

    /// Returns the length of the decoded response body, if the headers determine it.
    pub fn get_expected_body_length(&self) -> Option<usize> {
        match self.get_response_header("content-encoding") {
            Some(_) => None,
            None => self.get_content_length(),
        }
    }

    /// Reading a body withholds it from the page until it ends, so a declared stream is skipped.
    pub fn select_body_read_mode(&self) -> BodyReadMode {
        let content_type = self
            .get_response_header("content-type")
            .unwrap_or_default()
            .to_lowercase();
        let mime = content_type.split(';').next().unwrap_or_default().trim();
        let is_json = mime.ends_with("/json") || mime.ends_with("+json");
        let is_text = (mime.is_empty() || mime.starts_with("text/") || mime.ends_with("xml"))
            && self.request_type() != RequestType::Navigation;
        // A gRPC-Web body ends with the call's status.
        let is_grpc = mime.starts_with("application/grpc-web");
        let is_readable = (is_json || is_text || is_grpc)
            && !mime.contains("stream")
            && self.get_response_header("location").is_none();
        match self.get_content_length() {
            Some(1..=MAX_RESPONSE_BODY_BYTES) if is_readable => BodyReadMode::Complete,
            None if is_readable && is_json => BodyReadMode::Complete,
            None if is_readable => BodyReadMode::PossibleStream,
            _ => BodyReadMode::Skip,
        }
    }

    fn get_content_length(&self) -> Option<usize> {
        self.get_response_header("content-length")?.parse().ok()
    }
}

impl PostDataEntry {
    /// Returns false if the entry's bytes are unavailable or exceed `MAX_REQUEST_BODY_BYTES`.
    fn try_append_to(&self, body: &mut Vec<u8>, uploads: &Uploads) -> bool {
        let max_bytes = MAX_REQUEST_BODY_BYTES.saturating_sub(body.len());
        if let Some(encoded) = &self.bytes {
            return encoded.len() / 4 * 3 <= max_bytes
                && BASE64_STANDARD.decode_vec(encoded, body).is_ok();
        }
        let Some(file_bytes) = uploads.read_next_file(body, max_bytes) else {
            return false;
        };
        body.extend(file_bytes);
        true
    }
}

/// Removes the user information from `url`, and keeps Chromium's spelling of the rest.
fn strip_credentials(url: &str) -> String {
    let (scheme, authority_and_path) = url.split_once("://").unwrap_or_default();
    let host_and_path = authority_and_path
        .split_once('@')
        .map_or(authority_and_path, |(_, rest)| rest);
    format!("{scheme}://{host_and_path}")
}

#[cfg(test)]
impl PausedRequest {
    /// Builds a request from a script, with the `Network` id `network`.
    pub fn from_script(fetch_id: &str, method: &str, url: &str) -> Self {
        Self {
            fetch_id: fetch_id.into(),
            network_id: Some("network".into()),
            resource_type: "Fetch".into(),
            request: RequestData {
                url: url.into(),
                method: method.into(),
                ..RequestData::default()
            },
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn url_credentials_move_to_a_header() {
        let paused = PausedRequest::from_script("1", "POST", "http://ann:p%40ss@shop.test/a@b");
        let command = paused.build_release_command();
        assert_eq!(command.url.unwrap(), "http://shop.test/a@b");
        assert_eq!(
            command.headers.unwrap(),
            [HeaderEntry::new("Authorization", "Basic YW5uOnBAc3M=")]
        );
    }

    #[test]
    fn unavailable_entry_marks_the_body_incomplete() {
        let mut paused = PausedRequest::from_script("1", "POST", "http://shop.test/");
        paused.request.post_data_entries = vec![
            PostDataEntry {
                bytes: Some("YT0x".into()),
            },
            PostDataEntry { bytes: None },
        ];
        let raw = paused.to_raw_request(&Uploads::default());
        assert_eq!(raw.body, b"a=1");
        assert!(raw.body_incomplete);
    }

    #[test]
    fn read_mode_of_a_body_without_a_length_depends_on_its_type() {
        for (content_type, expected) in [
            ("application/json; charset=utf-8", BodyReadMode::Complete),
            ("text/plain", BodyReadMode::PossibleStream),
            ("text/event-stream", BodyReadMode::Skip),
            ("image/png", BodyReadMode::Skip),
        ] {
            let mut paused = PausedRequest::from_script("1", "POST", "http://shop.test/");
            paused.response_headers = vec![HeaderEntry::new("Content-Type", content_type)];
            assert_eq!(paused.select_body_read_mode(), expected, "{content_type}");
        }
    }
}
