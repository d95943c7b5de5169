//! Requests and socket frames: raw, decoded, classified and recorded.

use crate::{Millis, Origin, RequestId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// A request as the browser would send it. It may hold secrets, so it does not implement `Serialize`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawRequest {
    pub request_type: RequestType,
    /// In upper case; `WS` for a socket frame.
    pub method: String,
    pub url: String,
    /// Names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Part of the body, such as a file from disk, could not be read.
    pub body_incomplete: bool,
    /// The request follows a server's redirect.
    pub redirected: bool,
    /// The tracked request whose response began the chain of redirects that leads to this one.
    pub redirect_chain_start: Option<RequestId>,
    /// A script of a CDP client made the request, or called the page's code that did.
    pub is_from_client_script: bool,
}

impl RawRequest {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Road")]
pub enum RequestType {
    /// Loads a document into a tab or frame.
    Navigation,
    /// `fetch` or XHR.
    #[default]
    Script,
    /// A beacon, a ping or a report.
    Beacon,
    Socket,
    /// An image, style, script, font, stream or the like.
    Resource,
}

/// A request, decoded and with its secrets masked: safe to show and to store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Write {
    pub id: RequestId,
    #[serde(rename = "road")]
    pub request_type: RequestType,
    pub url: String,
    pub endpoint: Endpoint,
    pub format: BodyFormat,
    /// The query and the body, flattened.
    pub values: Vec<NamedValue>,
    /// Part of the body is unavailable or was too long to decode.
    pub incomplete: bool,
    /// A digest that is equal for two copies of the same submit, whatever their nonces and timestamps.
    #[serde(rename = "identity")]
    pub digest: String,
    pub amount: Option<String>,
    pub payee: Option<String>,
}

/// The key by which rules match requests and background requests are grouped.
#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Type,
)]
pub struct Endpoint {
    #[serde(rename = "site")]
    pub origin: Origin,
    pub method: String,
    /// The path, with `:id` for each segment that is an identifier.
    pub route: String,
    /// The GraphQL operation, RPC method, action parameter or socket event.
    pub operation: Option<String>,
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}{}", self.method, self.origin, self.route)?;
        if let Some(operation) = &self.operation {
            write!(formatter, " ({operation})")?;
        }
        Ok(())
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type,
)]
#[serde(rename_all = "snake_case")]
pub enum BodyFormat {
    #[default]
    Empty,
    Form,
    Multipart,
    Json,
    Graphql,
    Text,
    Binary,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct NamedValue {
    pub name: String,
    pub value: String,
}

/// The gate's class for a write, before the operator's rules are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Class")]
pub enum RiskClass {
    /// Changes nothing that a later summary depends on: telemetry, search, a query, a keep-alive.
    #[serde(rename = "passing")]
    NoSideEffect,
    /// Harmless, but changes what the site will show or book: a basket edit, a wizard's step, a sign-in.
    Reversible,
    /// No evidence either way.
    Unknown,
    /// Moves money, deletes, publishes, sends a message or grants access.
    Transaction,
}

impl RiskClass {
    pub fn is_harmless(self) -> bool {
        matches!(self, Self::NoSideEffect | Self::Reversible)
    }
}

/// The response to a write that was sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(
    tag = "kind",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
#[schemars(rename = "Answer")]
pub enum ResponseSummary {
    Status {
        status: u16,
        /// The body reports an error, whatever the status.
        error_shaped: bool,
        /// The start of a JSON or plain body, masked.
        excerpt: Option<String>,
    },
    /// A later inbound socket frame that is not a heartbeat.
    Frame {
        error_shaped: bool,
        excerpt: Option<String>,
    },
    /// The connection failed, or the page stopped listening.
    Lost { error: String },
}

impl ResponseSummary {
    pub fn is_success(&self) -> bool {
        matches!(
            self,
            Self::Status {
                status: ..400,
                error_shaped: false,
                ..
            } | Self::Frame {
                error_shaped: false,
                ..
            }
        )
    }

    /// The application itself replied. A timeout or a 5xx says nothing of what it did.
    pub fn is_definite(&self) -> bool {
        match self {
            Self::Status { status, .. } => *status < 500 && *status != 408,
            Self::Frame { .. } => true,
            Self::Lost { .. } => false,
        }
    }
}

impl std::fmt::Display for ResponseSummary {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Status {
                status,
                error_shaped: true,
                ..
            } if *status < 400 => write!(formatter, "{status} with an error in its body"),
            Self::Status { status, .. } => write!(formatter, "{status}"),
            Self::Frame {
                error_shaped: true, ..
            } => formatter.write_str("a frame that reports an error"),
            Self::Frame { .. } => formatter.write_str("a frame"),
            Self::Lost { error } => write!(formatter, "nothing ({error})"),
        }
    }
}

/// A write with its disposition and response.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct WriteRecord {
    pub write: Write,
    #[serde(rename = "at")]
    pub timestamp: Millis,
    #[serde(rename = "fate")]
    pub disposition: Disposition,
    /// The id of the rule that gave the write its class. A read has none, nor has a record of format 1.
    pub deciding_rule: Option<String>,
    /// Why the write was sent, held or refused, as a sentence.
    pub reason: String,
    #[serde(rename = "answer")]
    pub response: Option<ResponseSummary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Fate")]
pub enum Disposition {
    /// Sent with no approval required.
    Passed,
    /// Sent on the operator's approval.
    Approved,
    Held,
    #[serde(rename = "held_quietly")]
    HeldInBackground,
    NotSent,
}

impl Disposition {
    pub fn was_sent(self) -> bool {
        matches!(self, Self::Passed | Self::Approved)
    }
}

/// One request in a tab's network log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Exchange")]
pub struct NetworkLogEntry {
    /// Increases with each request of the tab.
    pub seq: u64,
    #[serde(rename = "at")]
    pub timestamp: Millis,
    #[serde(rename = "road")]
    pub request_type: RequestType,
    pub method: String,
    pub url: String,
    pub status: Option<u16>,
    pub mime: Option<String>,
    pub error: Option<String>,
    pub finished: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct ConsoleLine {
    #[serde(rename = "at")]
    pub timestamp: Millis,
    /// `error`, `warning`, `info` or `debug`.
    pub level: String,
    pub text: String,
}
