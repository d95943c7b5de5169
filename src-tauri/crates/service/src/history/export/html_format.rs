//! A run as one self-contained HTML file.

use super::timestamp::format_timestamp;
use crate::error::ServiceError;
use base64::{Engine, prelude::BASE64_STANDARD};
use holdpoint_model::{AuditEntry, ScreenshotId, Trace};
use minijinja::{Environment, Value, context, value::Serde};
use serde_json::json;

/// `load_screenshot` returns a stored screenshot or, given a second id, its difference from that one.
pub(crate) fn render_html(
    trace: &Trace,
    entries: &[AuditEntry],
    load_screenshot: impl Fn(ScreenshotId, Option<ScreenshotId>) -> Option<Vec<u8>>
    + Send
    + Sync
    + 'static,
) -> Result<String, ServiceError> {
    let mut environment = Environment::new();
    environment.add_filter("format_timestamp", format_timestamp);
    environment.add_function(
        "load_screenshot",
        move |id: Option<String>, before: Option<String>| {
            embed_image(&load_screenshot(
                ScreenshotId(id?),
                before.map(ScreenshotId),
            )?)
        },
    );
    let data = Serde(json!({ "trace": trace, "receipts": entries }));
    // The `.html` suffix of the name enables escaping.
    environment
        .render_named_str("run.html", include_str!("run.html.jinja"), data)
        .map_err(|error| ServiceError::ExportFailed(error.into()))
}

/// Returns the data URL and size of an image. `None` omits an unreadable image from the export.
fn embed_image(bytes: &[u8]) -> Option<Value> {
    let reader = image::ImageReader::new(std::io::Cursor::new(bytes))
        .with_guessed_format()
        .ok()?;
    let mime_type = reader.format()?.to_mime_type();
    let (width, height) = reader.into_dimensions().ok()?;
    let url = Value::from_safe_string(format!(
        "data:{mime_type};base64,{}",
        BASE64_STANDARD.encode(bytes)
    ));
    Some(context! { url, width, height })
}
