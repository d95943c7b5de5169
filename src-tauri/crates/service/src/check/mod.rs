//! Evaluates the checks of a `check` step against a tab.

mod json_shape;
mod runner;

pub(crate) use runner::CheckRunner;
