//! The CDP commands that carry input.

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchKeyEventParams, DispatchMouseEventParams, InsertTextParams,
};
use futures::{FutureExt, future::BoxFuture};
use holdpoint_cdp::{CdpError, CdpSession};
use serde::de::IgnoredAny;
use serde_json::json;

pub(super) enum InputEvent {
    Mouse(DispatchMouseEventParams),
    Drag(DispatchDragEventParams),
    Key(DispatchKeyEventParams),
    Text(InsertTextParams),
}

impl InputEvent {
    /// Sends the event at once. Chromium replies when the page has handled it, and not at all behind a dialog.
    /// It fails only if Chromium refuses the event's parameters.
    pub fn send(
        self,
        session: &CdpSession,
    ) -> impl Future<Output = Result<(), CdpError>> + Send + use<> {
        let reply: BoxFuture<_> = match self {
            Self::Mouse(command) => session.send_as::<IgnoredAny, _>(command).boxed(),
            Self::Drag(command) => {
                let mut params = json!(command);
                // Chromium requires `items`, which the generated type omits for a drag with no data.
                params["data"]["items"] = json!(command.data.items);
                session
                    .send_untyped(DispatchDragEventParams::IDENTIFIER, params)
                    .boxed()
            }
            Self::Key(command) => session.send_as(command).boxed(),
            Self::Text(command) => session.send_as(command).boxed(),
        };
        reply.map(|reply| match reply {
            Ok(_) => Ok(()),
            Err(error @ CdpError::InvalidParams(_)) => Err(error),
            // Whether the event arrived is read from the page, not from this reply.
            Err(error) => {
                tracing::debug!(%error, "an input event failed");
                Ok(())
            }
        })
    }
}
