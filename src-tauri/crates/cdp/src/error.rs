//! The ways in which a command fails.

use holdpoint_model::{ErrorCode, ErrorReport};

/// The JSON-RPC error code for invalid parameters.
const INVALID_PARAMS_CODE: i64 = -32602;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CdpError {
    #[error("the tab or the browser is gone")]
    Disconnected,
    #[error("the browser refused a command: {0}")]
    CommandFailed(String),
    /// Chromium also reports an unknown request, node or object id this way.
    #[error("the browser refused a command: {0}")]
    InvalidParams(String),
    #[error("the browser's response could not be parsed: {0}")]
    InvalidResponse(String),
}

impl From<chromiumoxide_types::Error> for CdpError {
    fn from(error: chromiumoxide_types::Error) -> Self {
        if error.code == INVALID_PARAMS_CODE {
            Self::InvalidParams(error.message)
        } else {
            Self::CommandFailed(error.message)
        }
    }
}

impl From<CdpError> for ErrorReport {
    fn from(error: CdpError) -> Self {
        ErrorCode::BrowserFailed.with_reason(error.to_string())
    }
}
