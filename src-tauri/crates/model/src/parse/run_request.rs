//! The body of a request to run a plan.

use crate::{InterruptOptions, Millis, Plan, SessionId, Step, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A plan, with its session and reply options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunRequest {
    /// For editors. It is not read.
    #[serde(default, rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    #[schemars(length(min = 1, max = limits::MAX_PLAN_STEPS))]
    pub steps: Vec<Step>,
    #[serde(default)]
    pub wake: InterruptOptions,
    /// If omitted, the run gets a new session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    /// Also reply when an approval is needed or this time has passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait_ms: Option<Millis>,
    /// Adds an `observation` to a run that has ended, if the page changed since the session's last one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub observe: bool,
}

impl RunRequest {
    pub fn into_plan(self) -> Plan {
        Plan {
            steps: self.steps,
            interrupts: self.wake,
        }
    }
}
