//! The fields of `Target.TargetInfo` that identify a new target and its creator.

use crate::TargetKind;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TargetInfo {
    target_id: String,
    #[serde(rename = "type")]
    kind: TargetKind,
    #[serde(default)]
    url: String,
    parent_frame_id: Option<String>,
    parent_id: Option<String>,
    opener_frame_id: Option<String>,
    opener_id: Option<String>,
}

impl TargetInfo {
    pub fn id(&self) -> &str {
        &self.target_id
    }

    pub fn kind(&self) -> TargetKind {
        self.kind
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn parent_id(&self) -> Option<&str> {
        self.parent_id.as_deref()
    }

    /// Returns the ids of the frames and targets that created this target, most specific first.
    pub fn get_creator_ids(&self) -> impl Iterator<Item = &str> {
        [
            &self.parent_frame_id,
            &self.parent_id,
            &self.opener_frame_id,
            &self.opener_id,
        ]
        .into_iter()
        .filter_map(Option::as_deref)
        .filter(|id| !id.is_empty())
    }
}
