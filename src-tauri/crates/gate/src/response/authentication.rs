//! Recognises sign-in pages, error pages and authentication challenges.

use super::failure::is_failure_name;
use crate::decode::{Request, decode_query};
use crate::text::sanitize_text;
use crate::vocabulary::{PROSE, category::*, merge_categories};
use url::Url;

const SIGN_IN_PATH_SUFFIXES: [&str; 4] = ["/session/new", "/sessions/new", "/sso", "/auth"];
/// Snapshot lines for these roles offer a feature, such as "Two-factor settings", and do not demand it.
const NAVIGATION_LINE_PREFIXES: [&str; 4] = ["- link", "- menuitem", "- tab ", "- option"];
const MAX_CHALLENGE_CHARS: usize = 160;

pub fn is_sign_in_url(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else {
        return false;
    };
    let operations = decode_query(url.query().unwrap_or_default()).operations;
    let subdomain = url.host_str().and_then(|host| host.split('.').next());
    let mut parts = url
        .path()
        .split('/')
        .chain(url.fragment())
        .chain(subdomain)
        .chain(operations.iter().map(String::as_str));
    let names_sign_in = |part: &str| {
        let phrases = PROSE.parse_phrases(part.split(['.', '?']).next().unwrap_or(part));
        phrases.len() <= 2 && merge_categories(&phrases).intersects(SIGN_IN)
    };
    parts.any(names_sign_in)
        || SIGN_IN_PATH_SUFFIXES
            .iter()
            .any(|suffix| url.path().trim_end_matches('/').ends_with(suffix))
}

/// The text in `snapshot` that asks for a code, a push approval or 3-D Secure.
pub fn detect_challenge(snapshot: &str) -> Option<String> {
    let is_challenge = |text: &&str| PROSE.categorize(text).intersects(CHALLENGE);
    let line = snapshot
        .lines()
        .map(str::trim)
        .filter(|line| {
            line.len() < 400
                && !NAVIGATION_LINE_PREFIXES
                    .iter()
                    .any(|prefix| line.starts_with(prefix))
        })
        .find(is_challenge)?;
    let accessible_name = line.split('"').nth(1).filter(is_challenge);
    let content = line.split_once(": ").map(|(_, text)| text);
    let text = accessible_name
        .or(content)
        .unwrap_or(line.trim_start_matches("- "));
    Some(sanitize_text(text, MAX_CHALLENGE_CHARS))
}

/// Describes the page at `url` if a redirect to it suggests that `request` was not executed.
pub fn detect_auth_or_error_redirect(request: &Request, url: &str) -> Option<&'static str> {
    // After a password is set, a redirect to the sign-in page is normal.
    if is_sign_in_url(url)
        && !request
            .iter_parameters()
            .any(|parameter| parameter.categories.intersects(PASSWORD | NEW_PASSWORD))
    {
        return Some("its sign-in page");
    }
    let url = Url::parse(url).ok()?;
    let last_segment = url.path_segments()?.rfind(|segment| !segment.is_empty())?;
    is_failure_name(last_segment).then_some("an error page")
}
