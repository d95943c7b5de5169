//! Parses the sites that the operator enters.

use crate::{ErrorCode, ErrorReport, Origin};
use url::Url;

/// No variant for a valid URL holds the input, since its credentials or query may be secret.
#[derive(Debug, thiserror::Error)]
enum OriginError {
    #[error("\"{text}\" is no site. Write it as https://shop.example.")]
    NotHttpUrl { text: String },
    #[error(
        "A site cannot have a wildcard, since `*` matches no host. Enter each site, such as https://shop.example."
    )]
    Wildcard,
    #[error(
        "A site cannot have {component}: the setting would apply to all of {origin}. If that is intended, enter {origin}."
    )]
    ExtraComponent {
        component: &'static str,
        origin: Origin,
    },
}

impl From<OriginError> for ErrorReport {
    fn from(error: OriginError) -> Self {
        ErrorCode::InvalidRequest.with_reason(error.to_string())
    }
}

impl Origin {
    /// Parses `text` as a whole origin. A URL with credentials, a path, a query or a fragment is an error.
    pub fn parse_origin(text: &str) -> Result<Self, ErrorReport> {
        let origin = Self::parse_url(text)?;
        match Url::parse(text.trim())
            .ok()
            .and_then(|url| find_extra_component(&url))
        {
            Some(component) => Err(OriginError::ExtraComponent { component, origin }.into()),
            None => Ok(origin),
        }
    }

    /// Returns the origin of the HTTP or WebSocket URL `text`.
    pub(crate) fn parse_url(text: &str) -> Result<Self, ErrorReport> {
        let origin = Self::from_url(text.trim());
        let is_http = origin.0.starts_with("http");
        // The URL standard allows `*` in a host, and origins are compared exactly.
        if origin.0.contains('*') || !is_http && text.contains('*') {
            return Err(OriginError::Wildcard.into());
        }
        if !is_http {
            let text = text.to_owned();
            return Err(OriginError::NotHttpUrl { text }.into());
        }
        Ok(origin)
    }
}

fn find_extra_component(url: &Url) -> Option<&'static str> {
    if !url.username().is_empty() || url.password().is_some() {
        Some("credentials")
    } else if url.path() != "/" {
        Some("a path")
    } else if url.query().is_some() {
        Some("a query")
    } else if url.fragment().is_some() {
        Some("a fragment")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_in_the_host_or_port_is_refused() {
        for text in [
            "https://*.example",
            "https://%2A.example",
            "wss://a*.example",
            "*.example",
            "http://localhost:*",
        ] {
            let error = Origin::parse_url(text).unwrap_err();
            assert!(error.reason.contains("wildcard"), "{text}: {error}");
        }
    }

    #[test]
    fn an_asterisk_in_a_discarded_path_is_accepted() {
        assert_eq!(
            Origin::parse_url("https://shop.example/*"),
            Ok("https://shop.example".into())
        );
    }
}
