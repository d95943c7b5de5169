//! The result of resolving an input's target, which the input is later dispatched to.

use crate::{
    injected::types::{ElementKind, HandleId},
    target::Document,
};
use holdpoint_model::{ElementSnapshot, Field, InputContext, Target};

#[derive(Clone, Default)]
pub struct ResolvedTarget {
    pub input_context: InputContext,
    pub hit: Option<ElementSnapshot>,
    /// The field that receives a fill or a key.
    pub field: Option<Field>,
    pub similar_elements: Vec<ElementSnapshot>,
    pub selector: Option<Target>,
    /// The part of the last observation around the target.
    pub observed: Option<String>,
    pub(super) receiver: InputReceiver,
}

impl ResolvedTarget {
    pub(super) fn element(&self) -> Option<&ElementHandle> {
        match &self.receiver {
            InputReceiver::Element(element)
            | InputReceiver::Drag {
                source: element, ..
            } => Some(element),
            InputReceiver::Dialog { .. } | InputReceiver::FileChooser => None,
        }
    }
}

#[derive(Clone, Default)]
pub(super) enum InputReceiver {
    Element(ElementHandle),
    Drag {
        source: ElementHandle,
        destination: ElementHandle,
    },
    Dialog {
        sequence_number: u64,
    },
    #[default]
    FileChooser,
}

/// An element that the injected script of `document` retains for an input.
#[derive(Clone)]
pub(super) struct ElementHandle {
    pub document: Document,
    pub id: HandleId,
    pub kind: ElementKind,
}
