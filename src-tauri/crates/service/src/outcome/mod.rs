//! Monitors, verifies and resolves unknown outcomes. Nothing in this module dispatches input.

mod amendment;
mod monitor;
mod verifier;

pub(crate) use {monitor::monitor_outcome, verifier::OutcomeVerifier};
