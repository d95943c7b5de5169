//! The `Fetch` commands that resolve a paused request. They go to the root session.

use chromiumoxide_cdp::cdp::browser_protocol::{
    fetch::{ContinueRequestParams, FailRequestParams, FulfillRequestParams, HeaderEntry},
    network::ErrorReason,
};
use holdpoint_cdp::CdpSession;
use holdpoint_model::RequestType;

/// Resumes a request that is paused at either the request or the response stage.
pub(super) fn continue_request(root: &CdpSession, fetch_id: &str) {
    root.send_no_wait(ContinueRequestParams::new(fetch_id.to_owned()));
}

/// Builds a command that sends the request and pauses it again at its response.
pub(super) fn build_tracked_continue(fetch_id: &str) -> ContinueRequestParams {
    ContinueRequestParams {
        intercept_response: Some(true),
        ..ContinueRequestParams::new(fetch_id.to_owned())
    }
}

/// Lets the page receive a paused response, unless it redirects a navigation to another application.
pub(super) fn resolve_response(root: &CdpSession, fetch_id: &str, is_external_redirect: bool) {
    if is_external_redirect {
        fail_request(root, fetch_id, RequestType::Navigation);
    } else {
        continue_request(root, fetch_id);
    }
}

pub(super) fn fail_request(root: &CdpSession, fetch_id: &str, request_type: RequestType) {
    // For a navigation, any other reason replaces the current document with an error page.
    let reason = match request_type {
        RequestType::Navigation => ErrorReason::Aborted,
        _ => ErrorReason::BlockedByClient,
    };
    root.send_no_wait(FailRequestParams::new(fetch_id.to_owned(), reason));
}

pub(super) fn fulfill_with_blank_page(root: &CdpSession, fetch_id: &str) {
    root.send_no_wait(FulfillRequestParams {
        response_headers: Some(vec![HeaderEntry::new("content-type", "text/html")]),
        body: Some(String::new().into()),
        ..FulfillRequestParams::new(fetch_id.to_owned(), 200)
    });
}
