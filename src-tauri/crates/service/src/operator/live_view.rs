//! What the operator's view of a page needs besides its screencast.

use crate::{
    error::ServiceError,
    screenshot::{ScreenshotReader, capture_viewport},
    session::{Session, SessionRegistry},
    task::OPTIONAL_READ_TIMEOUT,
};
use holdpoint_browser::Tab;
use holdpoint_model::{ElementSnapshot, ErrorReport, Rect, ScreenshotRequest};
use holdpoint_redaction::Redacted;
use tokio::{task::spawn_blocking, time::timeout};

pub(super) async fn get_next_target_bounds(session: &Session, tab: &Tab) -> Option<Rect> {
    let run = session.active_run()?.run;
    let index = run.state().steps.iter().position(|step| !step.done)?;
    let target = run.plan().steps.get(index)?.action.target()?;
    // A busy page only leaves the target without an outline.
    timeout(OPTIONAL_READ_TIMEOUT, tab.get_bounds(target))
        .await
        .ok()?
}

pub(super) async fn list_visible_elements(
    session: &Session,
    tab: &Tab,
) -> Result<Redacted<Vec<ElementSnapshot>>, ErrorReport> {
    if tab.is_navigating() || tab.dialog().is_some() {
        return Err(ServiceError::PageUnreadable.into());
    }
    let elements = timeout(OPTIONAL_READ_TIMEOUT, tab.list_visible_elements())
        .await
        .map_err(|_| ServiceError::PageUnreadable)??;
    Ok(session.redactor().redact(elements))
}

pub(super) async fn get_screenshot(
    sessions: &SessionRegistry,
    reader: ScreenshotReader,
    request: ScreenshotRequest,
) -> Result<Vec<u8>, ErrorReport> {
    for session in sessions.list_sessions() {
        session
            .screenshots()
            .wait_until_stored(|id| request.depends_on(id))
            .await;
    }
    let task = match request {
        ScreenshotRequest::Now { place: address, .. } => {
            let (_, tab) = sessions.get_tab(&address)?;
            return Ok(capture_viewport(&tab)
                .await
                .ok_or(ServiceError::ScreenshotUnavailable)?);
        }
        ScreenshotRequest::Stored { id } => spawn_blocking(move || reader.read_screenshot(&id)),
        ScreenshotRequest::Difference { before, after } => {
            spawn_blocking(move || reader.render_difference(&before, &after))
        }
        ScreenshotRequest::Crop { id, around } => {
            spawn_blocking(move || reader.render_crop(&id, around))
        }
    };
    task.await
        .map_err(|error| ServiceError::ScreenshotUnreadable(error.into()))?
}
