//! The one Tauri command through which the window runs every operator command.

use super::get_operator_state;
use holdpoint_api::{Principal, commands::dispatch_command};
use holdpoint_model::ErrorReport;
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use specta::Type;
use specta_typescript::Unknown;
use tauri::AppHandle;

/// The type that `CommandRequests` gives for the command.
#[derive(Deserialize, Type)]
#[serde(transparent)]
pub struct UntypedRequest(#[specta(type = Unknown)] Value);

/// The type that `CommandResponses` gives for the command.
#[derive(Serialize, Type)]
#[serde(transparent)]
pub struct UntypedResponse(#[specta(type = Unknown)] Box<RawValue>);

#[tauri::command]
#[specta::specta]
pub async fn invoke_operator_command(
    app: AppHandle,
    name: String,
    request: UntypedRequest,
) -> Result<UntypedResponse, ErrorReport> {
    let state = get_operator_state(&app);
    let response = dispatch_command(state, Principal::LOCAL_USER, name, request.0).await?;
    Ok(UntypedResponse(response))
}
