//! Reports what would open one of the browser's own prompts: a link to another application, or a passkey request.

use super::page::Page;
use url::Url;

/// The function through which the injected script reports the URL of a navigation that it cancelled.
pub(crate) const EXTERNAL_LINK_BINDING_NAME: &str = "holdpointReportExternalLink";
pub(crate) const PASSKEY_BINDING_NAME: &str = "holdpointReportPasskeyRequest";

/// The schemes that Chromium loads itself.
pub(crate) const BROWSER_SCHEMES: &[&str] = &[
    "http",
    "https",
    "about",
    "blob",
    "data",
    "file",
    "filesystem",
    "javascript",
    "chrome",
    "chrome-error",
    "chrome-extension",
    "chrome-untrusted",
    "devtools",
    "edge",
    "view-source",
];
/// Chromium opens these with no prompt, so the profile's URL blocklist has them. A wildcard would need
/// an allowlist, which conflicts with an administrator's policies.
pub(crate) const BLOCKLISTED_SCHEMES: &[&str] = &["mailto", "news", "snews"];
const MAX_SCHEME_LENGTH: usize = 40;

/// Only the scheme is reported, because the rest of such a URL often is a token.
pub(crate) fn find_external_scheme(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    (!BROWSER_SCHEMES.contains(&url.scheme()))
        .then(|| url.scheme().chars().take(MAX_SCHEME_LENGTH).collect())
}

pub(super) fn report_passkey_request(page: &Page) {
    page.emit_notice(
        "The page asked for a passkey, which a headless browser cannot provide, so the request was \
         declined. Use another sign-in method."
            .into(),
    );
}

pub(crate) fn describe_cancelled_link(scheme: &str) -> String {
    format!(
        "The page tried to open another application with a \"{scheme}:\" link. It was not opened."
    )
}

pub(super) fn report_cancelled_link(page: &Page, url: &str) {
    if let Some(scheme) = find_external_scheme(url) {
        page.emit_notice(describe_cancelled_link(&scheme));
    }
}

/// Handles a navigation of `frame_id` to `url` that has reached the browser process.
pub(super) fn handle_started_navigation(page: &Page, frame_id: &str, url: &str) {
    let Some(scheme) = find_external_scheme(url) else {
        return;
    };
    // The injected content security policy blocks it in a subframe.
    if frame_id != page.main_frame_id() || BLOCKLISTED_SCHEMES.contains(&scheme.as_str()) {
        return page.emit_notice(describe_cancelled_link(&scheme));
    }
    page.emit_notice(format!(
        "The page tried to open another application with a \"{scheme}:\" link. The browser may \
         show a prompt that blocks all input to this tab; in that case, continue in a new tab."
    ));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_scheme_of_an_external_url_is_found() {
        assert_eq!(
            find_external_scheme("Meeting://join?token=1").as_deref(),
            Some("meeting")
        );
        for url in ["https://example.test/", "about:blank", ""] {
            assert_eq!(find_external_scheme(url), None);
        }
    }
}
