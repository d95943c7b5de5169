//! Delivers screencast frames and screenshots to the web view.

use super::{DesktopState, get_operator_state};
use holdpoint_api::{
    Principal,
    commands::{self, ScreencastRequest},
};
use holdpoint_model::{ErrorReport, ScreenshotRequest};
use holdpoint_service::{LiveFrame, Screencast};
use parking_lot::Mutex;
use serde_json::json;
use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};
use tauri::{
    AppHandle, Manager, State, UriSchemeContext, UriSchemeResponder, Url, Webview, Wry, http,
};
use tokio::sync::{Notify, mpsc};

/// The delay before a frame is sent again to a web view that is still drawing earlier ones.
const FRAME_RETRY_INTERVAL: Duration = Duration::from_millis(5);

/// The window's subscription to one tab's screencast.
struct Feed {
    id: u32,
    screencast: tokio::sync::Mutex<Screencast>,
    closed: Notify,
}

/// The window shows one tab at a time. A new feed closes the previous one, so a reloaded page leaves none behind.
#[derive(Default)]
pub struct FeedSlot {
    current_feed: Mutex<Option<Arc<Feed>>>,
    next_id: AtomicU32,
}

impl FeedSlot {
    fn replace_feed(&self, screencast: Screencast) -> u32 {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let feed = Feed {
            id,
            screencast: screencast.into(),
            closed: Notify::new(),
        };
        if let Some(previous_feed) = self.current_feed.lock().replace(Arc::new(feed)) {
            previous_feed.closed.notify_one();
        }
        id
    }

    fn find_feed(&self, id: u32) -> Option<Arc<Feed>> {
        self.current_feed
            .lock()
            .clone()
            .filter(|feed| feed.id == id)
    }

    fn remove_feed(&self, id: u32) {
        if let Some(feed) = self.current_feed.lock().take_if(|feed| feed.id == id) {
            feed.closed.notify_one();
        }
    }
}

/// Subscribes to a tab's screencast, and returns the feed's id.
#[tauri::command]
#[specta::specta]
pub fn open_feed(
    state: State<DesktopState>,
    slot: State<FeedSlot>,
    request: ScreencastRequest,
) -> Result<u32, ErrorReport> {
    // A synchronous command runs on the main thread, which keeps these calls in order but is outside the runtime.
    let _runtime_guard = state.runtime.enter();
    let operator_state = state.server.operator_state();
    let screencast =
        commands::subscribe_to_screencast(operator_state, &Principal::LOCAL_USER, &request)?;
    Ok(slot.replace_feed(screencast))
}

#[tauri::command]
#[specta::specta]
pub fn close_feed(slot: State<FeedSlot>, feed_id: u32) {
    slot.remove_feed(feed_id);
}

/// Sends the feed's frames until it ends. At most one is in flight, so a slow window skips to the newest.
#[tauri::command]
#[specta::specta]
pub async fn stream_feed(webview: Webview, feed_id: u32) {
    let Some(feed) = webview.state::<FeedSlot>().find_feed(feed_id) else {
        return;
    };
    let send_frames = async {
        let mut screencast = feed.screencast.lock().await;
        while let Some(frame) = screencast.next().await {
            while send_frame(&webview, feed_id, &frame).await == Some(false) {
                tokio::time::sleep(FRAME_RETRY_INTERVAL).await;
            }
        }
    };
    tokio::select! {
        () = feed.closed.notified() => {}
        () = send_frames => {}
    }
}

/// Dispatches `frame` as a DOM event, and returns whether the page accepted it by cancelling the event.
/// Returns `None` if the web view is gone.
/// A script crosses in one message, whereas WebKitGTK streams a response or a channel's payload in small chunks.
async fn send_frame(webview: &Webview, feed_id: u32, frame: &LiveFrame) -> Option<bool> {
    let script = format!(
        "!dispatchEvent(new CustomEvent('frame:{feed_id}', {{ cancelable: true, detail: {} }}))",
        json!(frame)
    );
    let (sender, mut receiver) = mpsc::unbounded_channel();
    // Sending fails only if the feed has closed meanwhile.
    let on_result = move |result: String| sender.send(result == "true").unwrap_or_default();
    webview.eval_with_callback(script, on_result).ok()?;
    receiver.recv().await
}

/// Responds to `picture://localhost/still?of=REQUEST`, where `REQUEST` is a `ScreenshotRequest` in JSON.
pub fn serve_screenshot(
    context: UriSchemeContext<'_, Wry>,
    request: http::Request<Vec<u8>>,
    responder: UriSchemeResponder,
) {
    let app = context.app_handle().clone();
    tauri::async_runtime::spawn(async move {
        let mut response = http::Response::new(Vec::new());
        match load_screenshot(&app, &request.uri().to_string()).await {
            Some(bytes) => {
                response.headers_mut().insert(
                    http::header::CONTENT_TYPE,
                    http::HeaderValue::from_static("image/jpeg"),
                );
                *response.body_mut() = bytes;
            }
            None => *response.status_mut() = http::StatusCode::NOT_FOUND,
        }
        responder.respond(response);
    });
}

async fn load_screenshot(app: &AppHandle, url: &str) -> Option<Vec<u8>> {
    let request = parse_screenshot_url(url)?;
    commands::get_screenshot(&get_operator_state(app), &Principal::LOCAL_USER, request)
        .await
        .inspect_err(|error| tracing::debug!(error_code = %error.code, "screenshot is unavailable"))
        .ok()
}

fn parse_screenshot_url(url: &str) -> Option<ScreenshotRequest> {
    let url = Url::parse(url).ok()?;
    let (_, json) = url.query_pairs().next()?;
    serde_json::from_str(&json).ok()
}
