//! The ways in which a context's network setup fails.

use holdpoint_cdp::CdpError;
use holdpoint_model::{ErrorCode, ErrorReport};
use holdpoint_relay::RelayError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NetworkError {
    #[error(transparent)]
    Cdp(#[from] CdpError),
    #[error(transparent)]
    Relay(#[from] RelayError),
    #[error(
        "The session was refused: the browser's request for {scheme}://{host} bypassed Holdpoint's \
         relay, so an approved request could be sent twice. A managed proxy policy (ProxySettings, \
         ProxyMode or ProxyOverrideRules) causes this. Use a session without a profile, or set \
         HOLDPOINT_BROWSER to a browser without that policy."
    )]
    RelayBypassed {
        scheme: &'static str,
        host: &'static str,
    },
}

impl From<NetworkError> for ErrorReport {
    fn from(error: NetworkError) -> Self {
        ErrorCode::BrowserFailed.with_reason(error.to_string())
    }
}
