//! Approvals that a step holds. They are not `Clone`, so using one consumes it.

use holdpoint_gate::{self as gate, Request};
use holdpoint_model::{
    ApprovalRecord, ApprovalRequest, ApprovalRequestId, ApprovalStage, InputContext, Millis,
    RequestType, StepId,
};
use std::sync::Arc;

#[derive(PartialEq)]
pub(crate) enum ApprovalSource {
    /// The operator approved this input's own card.
    Decision,
    /// The input confirms a dialog that the approved input opened.
    DialogConfirmation,
    /// The input confirms the approved link to `url`.
    LinkConfirmation { url: String },
}

/// The operator's approval of one input, and of one request that matches it.
pub(crate) struct Approval {
    record: ApprovalRecord,
    /// The page as it was approved. `None` for a script or a navigation.
    input_context: Option<Arc<InputContext>>,
    source: ApprovalSource,
}

impl Approval {
    pub fn new(
        record: ApprovalRecord,
        input_context: Option<Arc<InputContext>>,
        source: ApprovalSource,
    ) -> Self {
        Self {
            record,
            input_context,
            source,
        }
    }

    pub fn record(&self) -> &ApprovalRecord {
        &self.record
    }

    pub fn into_record(self) -> ApprovalRecord {
        self.record
    }

    /// An approval carries over to a confirmation at most once.
    pub fn is_inherited(&self) -> bool {
        self.source != ApprovalSource::Decision
    }

    /// Carries the approval over to `next`, if that confirms the approved input.
    pub fn into_confirmation(self, next: &InputContext) -> Option<Self> {
        gate::is_confirmation_of(self.input_context.as_ref()?, next).then_some(Self {
            source: ApprovalSource::DialogConfirmation,
            ..self
        })
    }

    /// Whether the approval is of an input, and so can cover a request.
    pub fn has_input_context(&self) -> bool {
        self.input_context.is_some()
    }

    /// Why the approval does not cover `request`, which followed the input `dispatched`.
    /// `last_sent_at` is when the same request was last sent as a submit.
    pub fn find_mismatch(
        &self,
        dispatched: &InputContext,
        request: &Request,
        last_sent_at: Option<Millis>,
    ) -> Option<String> {
        let write = &request.write;
        if let ApprovalSource::LinkConfirmation { url } = &self.source
            && write.endpoint.method == "GET"
            && *url == write.url
        {
            return Some("It fetches the approved link a second time.".to_owned());
        }
        // Pages can word one payment differently, so a duplicate that waited in the queue may be
        // recognisable only by its request.
        let created_at = self.record.approval_request.created_at;
        if write.amount.is_some() && last_sent_at.is_some_and(|sent_at| sent_at >= created_at) {
            return Some(
                "The same payment was sent after this input's card was raised.".to_owned(),
            );
        }
        let mut contexts = self
            .input_context
            .as_deref()
            .into_iter()
            .chain([dispatched]);
        contexts.find_map(|context| gate::find_mismatch(context, request))
    }
}

/// The approval of a link that may only have opened a confirmation page. No request can use it;
/// only the session's next input can inherit it.
pub(crate) struct LinkApproval {
    record: ApprovalRecord,
    request: Arc<Request>,
}

impl LinkApproval {
    /// `None` unless `request` is a GET navigation.
    pub fn from_request(request: &Arc<Request>, record: &ApprovalRecord) -> Option<Self> {
        let write = &request.write;
        let is_link =
            write.request_type == RequestType::Navigation && write.endpoint.method == "GET";
        is_link.then(|| Self {
            record: record.clone(),
            request: request.clone(),
        })
    }

    /// Whether the input `next` confirms the link that the input `clicked` followed.
    pub fn is_confirmed_by(&self, clicked: Option<&InputContext>, next: &InputContext) -> bool {
        gate::is_link_confirmation(&self.request, clicked, next)
    }

    /// The link's request was sent, so its receipt stays and the confirmation gets receipt `id`.
    pub fn into_confirmation(
        self,
        id: ApprovalRequestId,
        step: StepId,
        input_context: Arc<InputContext>,
        now: Millis,
    ) -> Approval {
        let link_id = &self.record.approval_request.id;
        let approval_request = ApprovalRequest {
            id,
            step: Some(step),
            stage: ApprovalStage::BeforeInput,
            reason: format!("It confirms the link that was approved on card {link_id}."),
            requests: Vec::new(),
            created_at: now,
            ..self.record.approval_request
        };
        let record = ApprovalRecord {
            approval_request,
            ..self.record
        };
        let url = self.request.write.url.clone();
        Approval::new(
            record,
            Some(input_context),
            ApprovalSource::LinkConfirmation { url },
        )
    }
}
