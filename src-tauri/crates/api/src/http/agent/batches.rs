//! The agent routes that propose a batch of payments, and report its state.

use super::{AgentRoute, Scope, SharedState};
use crate::http::{
    extractors::{JsonBody, Path},
    response::JsonResult,
    route::Route,
};
use axum::{Json, http::Method};
use holdpoint_model::{ApprovalRequestId, BatchProposal, BatchReport, Origin, Payment, SessionId};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BatchRequest {
    session: SessionId,
    #[serde(rename = "site")]
    origin: Origin,
    payments: Vec<Payment>,
    /// Shown to the operator, marked as the agent's words.
    #[serde(default)]
    note: Option<String>,
}

pub fn list_routes() -> Vec<AgentRoute> {
    vec![
        Route::new(Method::POST, "/v1/batches", propose_batch)
            .with_body::<BatchRequest>()
            .with_json_response::<BatchReport>(
                "Raises one card for a list of payments, and returns at once.",
            ),
        Route::new(Method::GET, "/v1/batches/{id}", get_batch_report)
            .with_json_response::<BatchReport>("The decision on a batch, and its used lines."),
    ]
}

async fn propose_batch(
    state: SharedState,
    scope: Scope,
    JsonBody(request): JsonBody<BatchRequest>,
) -> JsonResult<BatchReport> {
    scope.check_id(&request.session.0)?;
    let proposal = BatchProposal {
        origin: request.origin,
        payments: request.payments,
    };
    let note = request.note.as_deref();
    let id = state
        .service
        .propose_batch(&request.session, proposal, note)
        .await?;
    Ok(Json(state.service.get_batch_report(&id)?.into_inner()))
}

async fn get_batch_report(
    state: SharedState,
    scope: Scope,
    Path(id): Path<ApprovalRequestId>,
) -> JsonResult<BatchReport> {
    let report = state.service.get_batch_report(&id)?.into_inner();
    scope.check_id(&report.session.0)?;
    Ok(Json(report))
}
