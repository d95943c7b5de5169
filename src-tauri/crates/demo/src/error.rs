//! Why the demo ends early.

use holdpoint_model::ErrorReport;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the demo's sites cannot listen on loopback: {0}")]
    Listen(#[from] std::io::Error),
    #[error("the demo's agent cannot reach Holdpoint: {0}")]
    Api(#[from] reqwest::Error),
    #[error("the demo stopped: {0}")]
    Refused(#[from] ErrorReport),
    #[error("the demo stopped: the page has no {node}")]
    NodeNotFound { node: String },
}
