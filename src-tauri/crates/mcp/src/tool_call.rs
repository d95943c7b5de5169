//! The input and the result of one tool call.

use holdpoint_model::{ErrorReport, Status};
use rmcp::{
    RoleServer,
    model::{CallToolResult, ContentBlock},
    service::RequestContext,
};
use serde_json::Value;

pub type CallContext = RequestContext<RoleServer>;
pub type ToolResult = Result<CallToolResult, ErrorReport>;

pub struct ToolCall<'a> {
    /// Without the `browser_` prefix.
    pub tool_name: &'a str,
    pub arguments: &'a Value,
    pub context: &'a CallContext,
}

pub fn create_text_result(text: String) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(text)])
}

/// The result is marked as an error if `status` is `failed` or `outcome_unknown`.
pub fn create_status_result(status: Status, content: Vec<ContentBlock>) -> CallToolResult {
    match status {
        Status::Failed | Status::OutcomeUnknown => CallToolResult::error(content),
        _ => CallToolResult::success(content),
    }
}
