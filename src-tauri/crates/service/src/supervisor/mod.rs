//! Takes one input through the broker. Nothing in this module knows plans or their steps, so any
//! client that can resolve a target and dispatch an input can use it.

mod input;
mod input_kind;
mod operation_id;
mod phase;
mod progress;
mod report;
mod result_tabs;
mod timer;

pub(crate) use {
    input::{DialogHandling, InputRequest, InputSupervisor},
    input_kind::{DispatchResult, InputKind, mark_dispatched},
    operation_id::OperationId,
    progress::{DRIVER_GRACE_PERIOD, Progress, ProgressListener},
    report::SupervisionReport,
};
