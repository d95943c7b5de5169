//! Protocol events and their subscribers.

use crate::LOG_TARGET;
use serde::Deserialize;
use serde_json::value::RawValue;

/// An event whose parameters have not been parsed.
pub struct CdpEvent<'a> {
    pub method: &'a str,
    /// `None` for an event of the root session.
    pub session_id: Option<&'a str>,
    pub params: &'a RawValue,
}

impl<'a> CdpEvent<'a> {
    /// Parses the parameters, and logs a failure. `T` should declare only the fields that the
    /// caller needs, since the generated types reject enum values from a newer Chromium.
    pub fn parse<T: Deserialize<'a>>(&self) -> Option<T> {
        match serde_json::from_str(self.params.get()) {
            Ok(params) => Some(params),
            Err(error) => {
                // The error's text can quote a value.
                tracing::warn!(
                    target: LOG_TARGET,
                    method = self.method,
                    category = ?error.classify(),
                    "event parameters could not be parsed"
                );
                None
            }
        }
    }
}

/// Its methods run on the event loop's thread with no lock held, and must not block.
pub trait EventSubscriber: Send + Sync {
    fn handle_event(&self, event: &CdpEvent);

    /// Called once, after the transport has closed and all pending commands have failed.
    fn handle_close(&self) {}
}
