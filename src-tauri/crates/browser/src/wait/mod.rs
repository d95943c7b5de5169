//! Waits for the effect of an input: for a stated expectation, or else for the page to become idle.

mod expectation;
mod idle;

pub(crate) use {
    expectation::{check_expectation, wait_for_expectation},
    idle::{list_pending_requests, wait_for_first_content, wait_for_idle},
};
