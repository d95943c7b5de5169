//! The agent routes about the app itself.

use super::{AgentRoute, SharedState};
use crate::http::route::Route;
use axum::{Json, http::Method};
use holdpoint_client::messages::AppStatus;

pub fn list_routes() -> Vec<AgentRoute> {
    vec![
        Route::new(Method::GET, "/v1/app", get_app_status)
            .with_json_response::<AppStatus>("The running app."),
        Route::new(Method::POST, "/v1/app/focus", focus_window)
            .with_json_response::<AppStatus>("Brings the window, if any, to the front."),
    ]
}

async fn get_app_status(state: SharedState) -> Json<AppStatus> {
    Json(AppStatus {
        version: env!("CARGO_PKG_VERSION").into(),
        process_id: std::process::id(),
        has_window: state.focus_requests.receiver_count() > 0,
        has_operator_token: state.has_operator_token,
        problems: state.service.list_problems(),
    })
}

async fn focus_window(state: SharedState) -> Json<AppStatus> {
    // This fails only if there is no window, which the response reports.
    state.focus_requests.send(()).ok();
    get_app_status(state).await
}
