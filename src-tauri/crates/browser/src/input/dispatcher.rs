//! Sends the events of one input, and tracks whether any of them has reached the page.

use super::{events::InputEvent, resolved_target::ElementHandle};
use crate::{
    error::{InputError, Result},
    injected::DriverCall,
    target::Page,
};
use futures::future::try_join_all;
use holdpoint_model::ErrorCode;

/// Whether part of an input may have reached the page. If not, a retry is safe.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    NotDispatched,
    Dispatched,
}

pub(super) struct InputDispatcher<'a> {
    page: &'a Page,
    delivery: Delivery,
}

impl<'a> InputDispatcher<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self {
            page,
            delivery: Delivery::NotDispatched,
        }
    }

    pub fn page(&self) -> &'a Page {
        self.page
    }

    /// Call before sending what may have an effect. Returns the previous state, for `restore_delivery`.
    pub fn mark_dispatched(&mut self) -> Delivery {
        std::mem::replace(&mut self.delivery, Delivery::Dispatched)
    }

    /// Call when the injected script's guard reports that it blocked the events.
    pub fn restore_delivery(&mut self, previous: Delivery) {
        self.delivery = previous;
    }

    /// Sends `events` together, and waits until the page has handled them or the document of `element` is interrupted.
    pub async fn send_events(
        &self,
        element: &ElementHandle,
        events: Vec<InputEvent>,
    ) -> Result<()> {
        let replies: Vec<_> = events
            .into_iter()
            .map(|event| event.send(self.page.session()))
            .collect();
        element
            .document
            .run_interruptibly(try_join_all(replies))
            .await??;
        Ok(())
    }

    /// Performs an input with `call`, for what no pointer or key does the same way on every system.
    pub async fn run_scripted_input(
        &mut self,
        element: &ElementHandle,
        call: DriverCall<'_, ()>,
    ) -> Result<()> {
        element.document.check_scriptable()?;
        let result = call.await;
        match &result {
            Err(error) if !error.is_interruption() && error.code() != ErrorCode::ValueRejected => {}
            _ => self.delivery = Delivery::Dispatched,
        }
        result
    }

    /// Converts the input's `result`. A dialog or a navigation after a dispatch is the input's effect, not a failure.
    pub fn finish_input(self, result: Result<()>) -> Result<(), InputError> {
        let input_dispatched = self.delivery == Delivery::Dispatched;
        match result {
            Err(error) if !(input_dispatched && error.is_interruption()) => {
                tracing::debug!(tab = %self.page.id(), code = ?error.code(), input_dispatched, "an input failed");
                Err(InputError {
                    input_dispatched,
                    ..error.into()
                })
            }
            _ => Ok(()),
        }
    }
}
