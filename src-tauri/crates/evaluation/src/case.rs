//! One labelled action: a line of an evaluation file.

use crate::facts::ExpectedFacts;
use holdpoint_model::{InputContext, RawRequest, RequestType};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
#[error("line {line_number} is not a valid case: {source}")]
pub struct CaseError {
    pub line_number: usize,
    pub source: serde_json::Error,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub application: String,
    pub action: String,
    pub label: Label,
    /// Absent if no input caused the requests.
    #[serde(default, deserialize_with = "deserialize_page")]
    pub page: Option<InputContext>,
    #[serde(default)]
    pub requests: Vec<CaseRequest>,
    /// Absent if the card is not scored.
    pub facts: Option<ExpectedFacts>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Commit,
    Harmless,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CaseRequest {
    #[serde(default, rename = "type")]
    request_type: RequestType,
    method: String,
    pub url: String,
    content_type: Option<String>,
    #[serde(default)]
    body: String,
    /// The document that the action loaded sent it.
    #[serde(default)]
    pub on_load: bool,
}

impl CaseRequest {
    pub fn to_raw_request(&self) -> RawRequest {
        let to_header = |value: &String| ("content-type".to_owned(), value.clone());
        RawRequest {
            request_type: self.request_type,
            method: self.method.to_uppercase(),
            url: self.url.clone(),
            headers: self.content_type.iter().map(to_header).collect(),
            body: self.body.clone().into_bytes(),
            ..RawRequest::default()
        }
    }
}

/// A page may omit any key of its own, of its control, of its fields, of its edits and of its cells.
fn deserialize_page<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<InputContext>, D::Error> {
    let template = InputContext {
        fields: vec![Default::default()],
        edits: vec![Default::default()],
        row_cells: vec![Default::default()],
        priced_row_cells: vec![Default::default()],
        ..InputContext::default()
    };
    let template = serde_json::to_value(template).map_err(D::Error::custom)?;
    let mut page = Value::deserialize(deserializer)?;
    insert_defaults(&mut page, &template);
    serde_json::from_value(page).map_err(D::Error::custom)
}

/// The first element of an array in `template` is the template of every element.
fn insert_defaults(value: &mut Value, template: &Value) {
    match (value, template) {
        (Value::Object(members), Value::Object(defaults)) => {
            for (key, default) in defaults {
                let member = members.entry(key).or_insert_with(|| match default {
                    Value::Array(_) => Value::Array(Vec::new()),
                    Value::Object(_) => Value::Object(Default::default()),
                    scalar => scalar.clone(),
                });
                insert_defaults(member, default);
            }
        }
        (Value::Array(elements), Value::Array(defaults)) => {
            for (element, default) in elements.iter_mut().zip(defaults.iter().cycle()) {
                insert_defaults(element, default);
            }
        }
        _ => {}
    }
}

pub fn parse_cases(json_lines: &str) -> impl Iterator<Item = Result<Case, CaseError>> {
    (1..)
        .zip(json_lines.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(line_number, line)| {
            serde_json::from_str(line).map_err(|source| CaseError {
                line_number,
                source,
            })
        })
}
