//! The classifier's input.

use super::record::{CauseKind, FeatureRecord};
use crate::decode::Request;
use holdpoint_model::InputContext;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

/// What made the page send a request.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Input(&'a InputContext),
    /// The agent's own script.
    Script,
    Goto,
    /// The page has had no input since it loaded.
    Load,
    Background,
}

/// Everything on which the classification of a request depends.
///
/// It is always serialized with its secrets masked, and a deserialized value can be classified again. In memory the values are
/// unmasked and private, because masking a password such as "delete" would also hide that word in the request's path.
#[derive(Clone)]
pub struct RequestFeatures<'a> {
    pub(crate) request: Cow<'a, Request>,
    pub(super) cause: CauseKind,
    pub(super) input_context: Option<Cow<'a, InputContext>>,
    pub(super) typed_values: Cow<'a, [String]>,
}

impl<'a> RequestFeatures<'a> {
    /// `typed_values` are the values that were recently typed in the tab.
    pub fn new(request: &'a Request, cause: Cause<'a>, typed_values: &'a [String]) -> Self {
        let (cause, input_context) = match cause {
            Cause::Input(input_context) => (CauseKind::Input, Some(Cow::Borrowed(input_context))),
            Cause::Script => (CauseKind::Script, None),
            Cause::Goto => (CauseKind::Goto, None),
            Cause::Load => (CauseKind::Load, None),
            Cause::Background => (CauseKind::Background, None),
        };
        Self {
            request: Cow::Borrowed(request),
            cause,
            input_context,
            typed_values: Cow::Borrowed(typed_values),
        }
    }

    /// The features of the read that a server would see if it ignored the method override.
    pub(crate) fn without_override(&self) -> Option<Self> {
        Some(Self {
            request: Cow::Owned(self.request.without_override()?),
            cause: self.cause,
            input_context: self.input_context.clone(),
            typed_values: self.typed_values.clone(),
        })
    }
}

impl Serialize for RequestFeatures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FeatureRecord::new(
            &self.request,
            self.cause,
            self.input_context.as_deref(),
            &self.typed_values,
        )
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RequestFeatures<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = FeatureRecord::deserialize(deserializer)?;
        let request = record
            .request
            .into_request()
            .ok_or_else(|| serde::de::Error::custom("request.body.calls must not be empty"))?;
        Ok(Self {
            request: Cow::Owned(request),
            cause: record.cause,
            input_context: record.input_context.map(Cow::Owned),
            typed_values: Cow::Owned(record.typed_values),
        })
    }
}
