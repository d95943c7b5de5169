//! The handlers that inspect a live tab, or send it the operator's input during a take-over.

use super::{OperatorState, Result};
use crate::Principal;
use holdpoint_model::{ElementSnapshot, OperatorInput, Picker, Rect, TabAddress};
use serde::Deserialize;
use specta::Type;

#[derive(Deserialize, Type)]
pub struct DispatchInputRequest {
    pub tab: TabAddress,
    pub input: OperatorInput,
}

pub async fn list_element_snapshots(
    state: &OperatorState,
    _: &Principal,
    tab: TabAddress,
) -> Result<Vec<ElementSnapshot>> {
    let snapshots = state.operator.list_visible_elements(&tab).await?;
    Ok(snapshots.into_inner())
}

pub async fn get_next_target_bounds(
    state: &OperatorState,
    _: &Principal,
    tab: TabAddress,
) -> Result<Option<Rect>> {
    Ok(state.operator.get_next_target_bounds(&tab).await)
}

/// Returns the native picker that the input opened, if any.
pub async fn dispatch_input(
    state: &OperatorState,
    _: &Principal,
    DispatchInputRequest { tab, input }: DispatchInputRequest,
) -> Result<Option<Picker>> {
    state.operator.dispatch_operator_input(&tab, input).await
}

pub async fn get_selected_text(
    state: &OperatorState,
    _: &Principal,
    tab: TabAddress,
) -> Result<String> {
    state.operator.read_selected_text(&tab).await
}
