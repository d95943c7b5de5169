//! One request of a transaction, and what its response said.

use crate::decode::{Parameter, Request, get_leaf_key, split_key_path};
use crate::scope::stages::role::StageRole;
use crate::scope::stages::words::WORDS;
use crate::vocabulary::normalize_text;
use std::sync::Arc;

#[derive(Clone)]
pub struct Stage {
    pub request: Arc<Request>,
    pub role: StageRole,
    /// The values of its response. Only a call of a wizard, or the first stage, keeps them.
    pub response: Vec<Parameter>,
}

impl Stage {
    pub fn new(request: Arc<Request>) -> Self {
        Self {
            role: StageRole::from_request(&request),
            request,
            response: Vec::new(),
        }
    }

    /// Whether `next`, in `role`, would send this stage a second time.
    pub fn is_repeated_by(&self, next: &Request, role: StageRole) -> bool {
        let sent = &self.request.write.endpoint;
        let endpoint = &next.write.endpoint;
        let is_same_origin = sent.origin == endpoint.origin;
        let is_same_route = sent.route == endpoint.route && sent.operation == endpoint.operation;
        match role {
            // An issuer may take all messages at one URL, and a gateway may pass one on.
            StageRole::Protocol(_) => self.role == role && is_same_origin && is_same_route,
            StageRole::Capture | StageRole::Authorization(_) if self.role == role => true,
            StageRole::Confirmation(_) if self.role == role && is_same_origin => true,
            _ => is_same_route,
        }
    }
}

/// The state of a payment, as a response gave it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PaymentStatus {
    #[default]
    Open,
    /// The browser is asked for a further stage.
    AwaitingAction,
    Settled,
}

impl PaymentStatus {
    /// `None` if `parameters` have no status.
    pub fn from_response(parameters: &[Parameter]) -> Option<Self> {
        let is_status = |parameter: &&Parameter| {
            let key = normalize_text(get_leaf_key(&parameter.name));
            WORDS.status_key.contains(&key)
        };
        let statuses = parameters.iter().filter(is_status);
        let status = statuses.min_by_key(|status| split_key_path(&status.name).count())?;
        let value = normalize_text(&status.value);
        Some(if WORDS.awaiting_action.contains(&value) {
            Self::AwaitingAction
        } else if WORDS.settled.contains(&value) {
            Self::Settled
        } else {
            Self::Open
        })
    }
}
