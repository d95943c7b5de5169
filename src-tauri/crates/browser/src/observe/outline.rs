//! Builds one outline from the outlines of a document and its descendant frames.

use crate::{
    error::Result,
    injected::{
        FRAME_TIMEOUT, InjectedNodes, InjectedScript, RemoteShadowRoot, call_with_node,
        mark_event_listeners, register_child_frames, types::OutlineOptions,
    },
    target::{Document, Page, TabState},
};
use chromiumoxide_cdp::cdp::{
    browser_protocol::dom::BackendNodeId,
    js_protocol::runtime::{
        EvaluateParams, ReleaseObjectGroupParams, SerializationOptions,
        SerializationOptionsSerialization,
    },
};
use futures::future::join_all;
use holdpoint_model::Target;
use serde_json::json;
use std::time::Duration;
use tokio::time::timeout;

const SHADOW_HOSTS_OBJECT_GROUP: &str = "hosts";
/// Counted from the start of a frame's navigation, so a frame that never loads delays only one observation.
const FRAME_LOAD_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct OutlineRequest<'a> {
    pub within: Option<&'a Target>,
    pub include_selectors: bool,
    /// The limit for each document's traversal, in characters.
    pub max_length: usize,
    /// The indentation level of the document's top lines.
    pub depth: usize,
}

pub(super) struct RenderedOutline {
    pub title: String,
    pub text: String,
    /// The execution context ids of the documents in `text`.
    pub context_ids: Vec<String>,
    pub is_truncated: bool,
}

pub(super) async fn render_outline(
    document: &Document,
    request: OutlineRequest<'_>,
) -> Result<RenderedOutline> {
    let page = document.page();
    let prefix = document
        .context()
        .record_observation(page.url(), || page.resources().allocate_ref_prefix());
    mark_event_listeners(document);
    tokio::join!(
        register_child_frames(document),
        register_closed_shadow_roots(document)
    );
    let options = OutlineOptions {
        prefix,
        max_length: request.max_length,
        include_selectors: request.include_selectors,
    };
    let outline = document.build_outline(&options, request.within).await?;

    let mut child_outlines = Vec::new();
    for line in &outline.lines {
        if let Some(frame_id) = &line.frame_id {
            let child_request = OutlineRequest {
                within: None,
                depth: request.depth + line.depth + 1,
                ..request
            };
            child_outlines.push(render_child_outline(page, frame_id, child_request));
        }
    }
    let mut child_outlines = join_all(child_outlines).await.into_iter();

    let mut text = String::new();
    let mut context_ids = vec![document.context().unique_id().to_owned()];
    for line in &outline.lines {
        text.extend(std::iter::repeat_n("  ", request.depth + line.depth));
        text.extend(["- ", &line.text]);
        if line.frame_id.is_none() {
            text.push('\n');
        } else if let Some(child) = child_outlines.next().flatten() {
            text.extend(["\n", &child.text]);
            context_ids.extend(child.context_ids);
        } else {
            text.push_str(" [not loaded]\n");
        }
    }
    Ok(RenderedOutline {
        title: outline.title,
        text,
        context_ids,
        is_truncated: outline.is_truncated,
    })
}

/// `None` if the frame fails or times out, which its line in the outline then says.
async fn render_child_outline(
    page: &Page,
    frame_id: &str,
    request: OutlineRequest<'_>,
) -> Option<RenderedOutline> {
    wait_for_frame_load(page, frame_id).await;
    let document = Document::from_frame_id(page, frame_id).ok()?;
    timeout(FRAME_TIMEOUT, Box::pin(render_outline(&document, request)))
        .await
        .ok()?
        .ok()
}

/// A document is parsed before its frames are, and a cross-site frame must first get a process.
async fn wait_for_frame_load(page: &Page, frame_id: &str) {
    let get_start = |state: &TabState| state.frames().get(frame_id)?.load_started_at();
    let Some(started_at) = get_start(&page.read_state()) else {
        return;
    };
    let remaining = FRAME_LOAD_TIMEOUT.saturating_sub(started_at.elapsed());
    page.wait_with_timeout(remaining, |state| {
        get_start(state).is_none() || state.is_blocked()
    })
    .await;
}

/// A closed shadow root that came as markup was never attached by a script, so only CDP can find it.
async fn register_closed_shadow_roots(document: &Document) {
    if !document.context().claim_closed_root_search() {
        return;
    }
    let mut registrations = Vec::new();
    for node_id in find_shadow_roots(document).await.unwrap_or_default() {
        registrations.push(call_with_node(document, node_id, |object_id| {
            document.register_shadow_root(RemoteShadowRoot(object_id))
        }));
    }
    // A registration fails only if the document is interrupted, which the next call reports.
    join_all(registrations).await;
}

async fn find_shadow_roots(document: &Document) -> Option<Vec<BackendNodeId>> {
    let reply = document.session().send(EvaluateParams {
        object_group: Some(SHADOW_HOSTS_OBJECT_GROUP.into()),
        serialization_options: Some(SerializationOptions {
            serialization: SerializationOptionsSerialization::Deep,
            max_depth: None,
            additional_parameters: Some(json!({ "includeShadowTree": "all", "maxNodeDepth": 0 })),
        }),
        ..document.list_empty_hosts().into_command()
    });
    document
        .session()
        .send_no_wait(ReleaseObjectGroupParams::new(SHADOW_HOSTS_OBJECT_GROUP));
    let reply = document.run_interruptibly(reply).await.ok()?.ok()?;
    let hosts = reply.result.deep_serialized_value?.value?;
    let node_ids = hosts
        .as_array()?
        .iter()
        .filter_map(|host| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_i64());
    Some(node_ids.map(BackendNodeId::new).collect())
}
