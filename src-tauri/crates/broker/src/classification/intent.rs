//! The work on a step's control that needs no access to the broker.

use crate::step::StepIntent;
use holdpoint_gate as gate;
use holdpoint_model::TabId;

/// A step's intent with the gate's result for its control. Construct it with no lock held, and pass
/// it to [`crate::Broker::begin_step`].
pub struct ClassifiedIntent {
    pub(crate) intent: StepIntent,
    /// `None` for a script or a navigation.
    pub(crate) control: Option<ClassifiedControl>,
    pub(crate) opener: Option<TabId>,
}

pub(crate) struct ClassifiedControl {
    /// See [`gate::compute_control_key`].
    pub key: String,
    /// `None` unless the gate stops the control before its input.
    pub classification: Option<gate::Classification>,
}

impl ClassifiedIntent {
    pub fn new(intent: StepIntent) -> Self {
        let input_context = intent.action.input_context();
        let control = input_context.map(|context| ClassifiedControl {
            key: gate::compute_control_key(context),
            classification: gate::classify_control(context),
        });
        Self {
            intent,
            control,
            opener: None,
        }
    }

    /// `opener` comes from [`crate::Broker::find_order_opener`], and the step's expectations must be
    /// false there too.
    pub fn with_opener(self, opener: Option<TabId>) -> Self {
        Self { opener, ..self }
    }
}
