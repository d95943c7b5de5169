//! The agent's own scripts, which run in the page's main world.

use crate::{
    error::{BrowserError, Result},
    injected::{InjectedNodes, InjectedScript, call_for_target},
    target::{Document, Page},
};
use chromiumoxide_cdp::cdp::{
    browser_protocol::dom::{BackendNodeId, DescribeNodeParams, ResolveNodeParams},
    js_protocol::runtime::{
        CallFunctionOnParams, CompileScriptParams, EvaluateParams, RemoteObjectId,
    },
};
use futures::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use holdpoint_cdp::CdpError;
use holdpoint_model::{Target, limits};
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use std::{borrow::Cow, sync::LazyLock};

/// How V8 reports that it stopped a script before its first side effect. It has no error code for that.
const SIDE_EFFECT_ERROR_PREFIX: &str = "EvalError: Possible side-effect";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SideEffects {
    Forbidden,
    Allowed,
}

/// The generated result type rejects pseudo-element types that are newer than it is.
#[derive(Deserialize)]
struct DescribeNodeReply {
    node: NodeDescription,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeDescription {
    backend_node_id: BackendNodeId,
}

/// Returns `None` if the script was stopped before a forbidden side effect, or if an allowed one interrupted the page.
pub(crate) async fn evaluate_script(
    page: &Page,
    script: &str,
    target: Option<&Target>,
    side_effects: SideEffects,
) -> Result<Option<Value>> {
    page.wait_until_scriptable().await;
    let document = Document::from_main_frame(page)?;
    let reply = match target {
        Some(target) => call_on_object(
            page,
            script,
            resolve_main_world_object(page, target).await?,
            side_effects,
        ),
        None => evaluate_expression(page, wrap_script(&document, script).await?, side_effects),
    };
    match document.run_interruptibly(reply).await {
        Ok(Ok(reply)) => parse_result(&reply, side_effects),
        Err(interruption) if side_effects == SideEffects::Forbidden => Err(interruption.into()),
        Ok(Err(error)) if document.check_scriptable().is_ok() => {
            Err(BrowserError::UnserializableResult {
                cause: error.to_string(),
            })
        }
        _ => Ok(None),
    }
}

/// It stays unparsed until its size is checked, since a parsed value can take many times the memory of its JSON.
type RawReply = BoxFuture<'static, Result<Box<RawValue>, CdpError>>;

fn evaluate_expression(page: &Page, expression: String, side_effects: SideEffects) -> RawReply {
    let command = EvaluateParams {
        return_by_value: Some(true),
        await_promise: Some(true),
        throw_on_side_effect: Some(side_effects == SideEffects::Forbidden),
        user_gesture: Some(side_effects == SideEffects::Allowed),
        ..EvaluateParams::new(expression)
    };
    page.session().send_as(command).boxed()
}

/// Calls the function in `script` with the object as its argument.
fn call_on_object(
    page: &Page,
    script: &str,
    object_id: RemoteObjectId,
    side_effects: SideEffects,
) -> RawReply {
    let function = format!(
        "function () {{ return ({}\n)(this) }}",
        trim_to_expression(script)
    );
    let command = CallFunctionOnParams {
        object_id: Some(object_id),
        return_by_value: Some(true),
        await_promise: Some(true),
        throw_on_side_effect: Some(side_effects == SideEffects::Forbidden),
        user_gesture: Some(side_effects == SideEffects::Allowed),
        ..CallFunctionOnParams::new(function)
    };
    page.session().send_as(command).boxed()
}

fn trim_to_expression(script: &str) -> &str {
    script.trim().trim_end_matches(';')
}

/// Returns `script` in the first wrapper that compiles: for an expression or a function, for statements, and then for either with `return` or `await`.
async fn wrap_script(document: &Document, script: &str) -> Result<String> {
    let expression = trim_to_expression(script);
    let block = format!("{{{script}\n}}");
    let candidates = [
        format!("((value) => typeof value === 'function' ? value() : value)(({expression}\n))"),
        block.clone(),
        format!("(() => {block})()"),
        format!("(async () => ({expression}\n))()"),
        format!("(async () => {block})()"),
    ];
    let mut compilations = Vec::new();
    for candidate in &candidates {
        compilations.push(document.page().session().send(CompileScriptParams {
            expression: candidate.clone(),
            source_url: String::new(),
            persist_script: false,
            execution_context_id: None,
        }));
    }
    let replies = document.run_interruptibly(join_all(compilations)).await?;
    let compiled = candidates.into_iter().zip(replies).find(|(_, reply)| {
        reply
            .as_ref()
            .is_ok_and(|reply| reply.exception_details.is_none())
    });
    // If none compiles, evaluating the block reports the syntax error.
    Ok(compiled.map_or(block, |(candidate, _)| candidate))
}

/// Returns `target` as the page's own scripts see it. It must be in the main frame, whose origin the script is classified by.
async fn resolve_main_world_object(page: &Page, target: &Target) -> Result<RemoteObjectId> {
    let (document, handle) =
        call_for_target(page, target, |document| document.retain_element(target)).await?;
    if !document.is_main() {
        return Err(BrowserError::ScriptTargetInFrame {
            target: target.clone(),
        });
    }
    let resolution = async {
        let object_id = document.get_element(handle).send().await?;
        let description: DescribeNodeReply = page
            .session()
            .send_as(DescribeNodeParams {
                object_id,
                ..Default::default()
            })
            .await?;
        let backend_node_id = Some(description.node.backend_node_id);
        page.session()
            .send(ResolveNodeParams {
                backend_node_id,
                ..Default::default()
            })
            .await
    };
    let reply = document.run_interruptibly(resolution).await?;
    reply
        .ok()
        .and_then(|reply| reply.object.object_id)
        .ok_or_else(|| BrowserError::ScriptTargetDetached {
            target: target.clone(),
        })
}

/// Replaces each escaped lone surrogate in `json` with U+FFFD, since a Rust string cannot hold one.
fn replace_lone_surrogates(json: &str) -> Cow<'_, str> {
    // An escaped backslash and a whole pair match first, so that no part of either is replaced.
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(?<lone>\\ud[89a-f]..)").unwrap()
    });
    ESCAPE.replace_all(json, |captures: &Captures| match captures.name("lone") {
        Some(_) => char::REPLACEMENT_CHARACTER.to_string(),
        None => captures[0].to_owned(),
    })
}

/// The reply is read untyped, because the generated type rejects object subtypes that are newer than it is.
fn parse_result(reply: &RawValue, side_effects: SideEffects) -> Result<Option<Value>> {
    limits::check_result_size(reply.get().len()).map_err(BrowserError::Limit)?;
    let mut reply: Value =
        serde_json::from_str(&replace_lone_surrogates(reply.get())).map_err(|error| {
            BrowserError::UnserializableResult {
                cause: error.to_string(),
            }
        })?;
    let Some(details) = reply.get("exceptionDetails") else {
        let result = &mut reply["result"];
        let unserializable_value = result.get("unserializableValue").cloned();
        return Ok(Some(
            unserializable_value.unwrap_or_else(|| result["value"].take()),
        ));
    };
    let exception = &details["exception"];
    let description = exception["description"]
        .as_str()
        .map_or_else(|| exception["value"].to_string(), str::to_owned);
    if side_effects == SideEffects::Forbidden && description.starts_with(SIDE_EFFECT_ERROR_PREFIX) {
        return Ok(None);
    }
    Err(BrowserError::ScriptThrew {
        exception: description.lines().next().unwrap_or_default().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let json = replace_lone_surrogates(r#""\ud83c\uddee\ud83c C:\\ud83c \uddee""#);
        assert_eq!(
            serde_json::from_str::<String>(&json).unwrap(),
            "\u{1f1ee}\u{fffd} C:\\ud83c \u{fffd}"
        );
    }
}
