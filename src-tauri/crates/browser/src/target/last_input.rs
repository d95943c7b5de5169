//! What a tab stores about the agent's latest input.

use chromiumoxide_cdp::cdp::browser_protocol::input::DragData;
use holdpoint_model::{InputContext, Millis, Opener};

/// A request that starts within this time of an input is attributed to it.
const REACTION_WINDOW_MS: Millis = 150;
/// A dialog that opens later than this after an input may have another cause.
const MAX_DIALOG_DELAY_MS: Millis = 1000;

#[derive(Default)]
pub(crate) struct LastInput {
    dispatched_at: Millis,
    input_context: Option<InputContext>,
    drag_data: Option<DragData>,
    has_caused_dialog: bool,
}

impl LastInput {
    pub fn record_input(&mut self, input_context: InputContext, dispatched_at: Millis) {
        self.input_context = Some(input_context);
        self.dispatched_at = dispatched_at;
        self.has_caused_dialog = false;
    }

    pub fn record_dialog(&mut self, opened_at: Millis) {
        self.has_caused_dialog = opened_at < self.dispatched_at + MAX_DIALOG_DELAY_MS;
    }

    /// The control of the input, if that opened the latest native dialog.
    pub fn create_opener(&self) -> Option<Opener> {
        let context = self.input_context().filter(|_| self.has_caused_dialog)?;
        let row = (!context.row_cells.is_empty()).then(|| context.context.clone());
        Some(Opener {
            label: context.control.label.clone(),
            row: row.unwrap_or_default(),
            selected_rows: context.selected_rows.clone(),
        })
    }

    /// A dialog or file chooser that the input opened is described with this context.
    pub fn input_context(&self) -> Option<&InputContext> {
        self.input_context.as_ref()
    }

    pub fn is_recent(&self, now: Millis) -> bool {
        now < self.dispatched_at + REACTION_WINDOW_MS
    }

    /// The payload of the HTML drag that the page started, if any.
    pub fn drag_data(&self) -> Option<&DragData> {
        self.drag_data.as_ref()
    }

    pub fn set_drag_data(&mut self, drag_data: Option<DragData>) {
        self.drag_data = drag_data;
    }
}
