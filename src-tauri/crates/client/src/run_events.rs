//! Decodes the server-sent events of a run.

use crate::{
    ClientError,
    messages::{STATUS_EVENT_NAME, STEP_EVENT_NAME, StepEvent},
};
use futures::TryStreamExt;
use holdpoint_model::Run;
use sse_stream::{Sse, SseStream};

pub enum RunEvent {
    StepChanged(StepEvent),
    StatusChanged(Box<Run>),
}

/// Calls `on_event` with each event in `body`, and returns the run once it has ended.
pub(crate) async fn read_run_events(
    body: reqwest::Body,
    mut on_event: impl FnMut(&RunEvent),
) -> Result<Run, ClientError> {
    let mut messages = SseStream::new(body).map_err(ClientError::response_lost);
    while let Some(message) = messages.try_next().await? {
        let Some(event) = parse_event(message).map_err(ClientError::response_lost)? else {
            continue;
        };
        on_event(&event);
        if let RunEvent::StatusChanged(run) = event
            && run.status.has_ended()
        {
            return Ok(*run);
        }
    }
    Err(ClientError::response_lost("the stream ended early"))
}

/// Returns `None` for a `message` whose event name is unknown.
fn parse_event(message: Sse) -> serde_json::Result<Option<RunEvent>> {
    let data = message.data.unwrap_or_default();
    Ok(match message.event.as_deref() {
        Some(STEP_EVENT_NAME) => Some(RunEvent::StepChanged(serde_json::from_str(&data)?)),
        Some(STATUS_EVENT_NAME) => Some(RunEvent::StatusChanged(serde_json::from_str(&data)?)),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures::executor::block_on;
    use holdpoint_model::{ErrorCode, ErrorReport, Status};

    fn format_status_event(status: Status) -> String {
        let run = Run {
            status,
            ..Run::default()
        };
        format!("event: run\ndata: {}\n\n", serde_json::json!(run))
    }

    #[test]
    fn comments_and_unknown_events_are_skipped() {
        let running = format_status_event(Status::Running);
        let completed = format_status_event(Status::Completed);
        let body = format!("{running}:\n\nevent: other\ndata: x\n\n{completed}");
        let mut event_count = 0;
        let run = block_on(read_run_events(body.into(), |_| event_count += 1)).unwrap();
        assert_eq!(run.status, Status::Completed);
        assert_eq!(event_count, 2);
    }

    #[test]
    fn a_stream_that_ends_before_the_run_is_an_unknown_outcome() {
        let body = format_status_event(Status::Running);
        let error = block_on(read_run_events(body.into(), |_| {})).unwrap_err();
        assert_eq!(ErrorReport::from(error).code, ErrorCode::OutcomeUnknown);
    }
}
