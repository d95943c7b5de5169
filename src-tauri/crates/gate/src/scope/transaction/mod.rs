//! The requests of one transaction, which share its approval.
//!
//! A request joins if there is evidence that it belongs, and it keeps the transaction's terms.

mod bulk;
mod identifiers;
mod next_action;
mod payment;
mod purchase;
mod redirects;
mod stage;
mod terms;
mod unpaid_order;
mod wizard;

pub use bulk::{count_selected_rows, find_stated_row_count};
pub use wizard::{compute_call_shape, is_same_wizard, is_wizard_call, is_wizard_cleanup};

use crate::decode::payment::find_main_amount;
use crate::decode::{Call, Parameter, Request, split_key_path};
use crate::response::ResponseValues;
use crate::scope::stages::role::StageRole;
use holdpoint_model::{Endpoint, InputContext, RequestId};
use identifiers::IssuedIdentifiers;
use redirects::Redirect;
use stage::{PaymentStatus, Stage};
use std::sync::Arc;

/// Why a request is a stage of a transaction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StageEvidence {
    Protocol,
    Identifier,
    Name,
    Wizard,
    SelectedRow,
    NamedAction,
}

impl StageEvidence {
    pub fn get_reason(self) -> &'static str {
        match self {
            Self::Protocol => "It is a 3-D Secure stage of the payment that was approved.",
            Self::Identifier => "It carries an identifier of the payment that was approved.",
            Self::Name => "It is the next stage of the payment that was approved.",
            Self::Wizard => "It opens the wizard of the call that was approved.",
            Self::SelectedRow => "It is the approved action, for another of the selected rows.",
            Self::NamedAction => {
                "It is another action that the approved control names, on the same record."
            }
        }
    }
}

/// What a request may cost beyond the payment that was approved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AdditionalPayment {
    SecondCharge,
    Subscription,
}

impl AdditionalPayment {
    pub fn get_warning(self) -> &'static str {
        match self {
            Self::SecondCharge => {
                "This may be a second charge: the approved payment was already sent."
            }
            Self::Subscription => {
                "This request names a subscription, which the approved payment did not include."
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Transaction {
    shown: Option<Arc<InputContext>>,
    /// No request joins once `bulk::MAX_ROWS` are stored, and no more are.
    stages: Vec<Stage>,
    /// How many requests did not join on evidence, and so had an approval of their own.
    approved_count: usize,
    issued: IssuedIdentifiers,
    redirects: Vec<Redirect>,
    status: PaymentStatus,
    /// The amount at which a response last priced the payment.
    response_amount: Option<Parameter>,
}

impl Transaction {
    pub fn new(shown: Option<Arc<InputContext>>) -> Self {
        Self {
            shown,
            ..Self::default()
        }
    }

    /// Adds a request that had an approval of its own. A further charge gets its own authentication.
    pub fn add_approved_request(&mut self, request: Arc<Request>) {
        self.approved_count += 1;
        if self.is_full() {
            return;
        }
        if !StageRole::from_request(&request).is_preliminary() && self.has_charged() {
            self.stages.retain(|stage| !stage.role.is_preliminary());
            self.status = PaymentStatus::Open;
        }
        self.add_stage(request);
    }

    /// Adds a request that joined on evidence.
    pub fn add_stage(&mut self, request: Arc<Request>) {
        if !self.is_full() {
            self.issued.add_request(&request);
            self.stages.push(Stage::new(request));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// Whether no further request can join.
    pub fn is_full(&self) -> bool {
        self.stages.len() >= bulk::MAX_ROWS
    }

    /// Whether a later stage was sent, or is to be expected.
    pub fn has_several_stages(&self) -> bool {
        self.stages.len() > 1
            || self.status == PaymentStatus::AwaitingAction
            || !self.is_empty() && self.is_only_prepared()
    }

    pub fn has_endpoint(&self, endpoint: &Endpoint) -> bool {
        let mut stages = self.stages.iter();
        stages.any(|stage| stage.request.write.endpoint == *endpoint)
    }

    pub fn has_stage(&self, id: RequestId) -> bool {
        self.stages.iter().any(|stage| stage.request.write.id == id)
    }

    /// Reads the successful response to the stage `id`.
    pub fn record_response(&mut self, id: RequestId, ResponseValues(values): ResponseValues) {
        let mut stages = self.stages.iter_mut().enumerate();
        let Some((index, stage)) = stages.find(|(_, stage)| stage.request.write.id == id) else {
            return;
        };
        self.issued.add_response(&stage.request, &values);
        // An authentication that succeeded has not settled the payment.
        match PaymentStatus::from_response(&values) {
            Some(status) if status == PaymentStatus::AwaitingAction => self.status = status,
            Some(status) if !stage.role.is_preliminary() => self.status = status,
            _ => {}
        }
        let is_own = |value: &&Parameter| split_key_path(&value.name).count() <= 2;
        if let Some(amount) = find_main_amount(values.iter().filter(is_own)) {
            self.response_amount = Some(amount.clone());
        }
        if index == 0 || is_wizard_call(&stage.request) {
            stage.response = values;
        }
    }

    /// Returns `None` if `next` needs an approval of its own. The caller checks that no stage has
    /// failed, and lists those with no response yet in `unanswered_ids`.
    pub fn find_stage_evidence(
        &self,
        next: &Request,
        unanswered_ids: &[RequestId],
    ) -> Option<StageEvidence> {
        if self.is_empty() || self.is_full() || !is_single_call(next) {
            None
        } else if self.is_next_row(next) {
            Some(StageEvidence::SelectedRow)
        } else if unanswered_ids.is_empty() && self.is_next_action(next) {
            Some(StageEvidence::NamedAction)
        } else if is_wizard_call(next) {
            (unanswered_ids.is_empty() && self.opens_wizard(next)).then_some(StageEvidence::Wizard)
        } else {
            self.find_payment_evidence(next, unanswered_ids)
        }
    }

    /// Whether the request `id` is a stage that moves no money and places no order.
    pub fn is_preliminary_stage(&self, id: RequestId) -> bool {
        let mut stages = self.stages.iter();
        stages.any(|stage| stage.request.write.id == id && stage.role.is_preliminary())
    }
}

/// Each call of a batch would need evidence of its own.
fn is_single_call(request: &Request) -> bool {
    let is_batch = |call: &Call| {
        call.split_by_operation(request.get_procedure_list())
            .is_some_and(|calls| calls.len() > 1)
    };
    matches!(request.body.calls.as_slice(), [call] if !is_batch(call)) && !request.write.incomplete
}
