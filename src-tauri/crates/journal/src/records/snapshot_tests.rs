//! Pins the serialized names of every stored record. A new optional field only changes a snapshot. A removed or renamed
//! field or variant, or a new required field, also needs a migration.

use super::Stored;
use holdpoint_model::{
    ApprovalRecord, Outcome, Policy, Run, RunOutput, RunSummary, StepDetail, WriteRecord,
};
use schemars::{JsonSchema, schema_for};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A JSON Schema as the types and constants at each JSON path. It has no Rust type names, so renaming a type changes nothing.
#[derive(Default)]
struct SchemaOutline {
    types_by_path: BTreeMap<String, BTreeSet<String>>,
    first_path_by_reference: HashMap<String, String>,
}

impl SchemaOutline {
    fn add_type(&mut self, path: &str, name: String) {
        self.types_by_path
            .entry(path.to_owned())
            .or_default()
            .insert(name);
    }

    fn add_schema(&mut self, root: &Value, schema: &Value, path: &str) {
        let get_items = |key: &str| schema[key].as_array().into_iter().flatten();
        if let Some(reference) = schema["$ref"].as_str() {
            match self.first_path_by_reference.get(reference) {
                Some(first_path) => self.add_type(path, format!("same as {first_path}")),
                None => {
                    self.first_path_by_reference
                        .insert(reference.to_owned(), path.to_owned());
                    self.add_schema(root, root.pointer(&reference[1..]).unwrap(), path);
                }
            }
        }
        if schema == &Value::Bool(true)
            || schema
                .as_object()
                .is_some_and(|object| object.keys().all(|key| key == "description"))
        {
            self.add_type(path, "any".to_owned());
        }
        let constants: Vec<_> = get_items("enum").chain(schema.get("const")).collect();
        if constants.is_empty() {
            for name in get_items("type")
                .chain([&schema["type"]])
                .filter_map(Value::as_str)
            {
                self.add_type(path, name.to_owned());
            }
        }
        for constant in constants {
            self.add_type(path, constant.to_string());
        }
        for variant in ["oneOf", "anyOf", "allOf"].into_iter().flat_map(get_items) {
            self.add_schema(root, variant, path);
        }
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let suffix = if get_items("required").any(|required_key| required_key == key) {
                ""
            } else {
                "?"
            };
            self.add_schema(root, property, &format!("{path}.{key}{suffix}"));
        }
        for (key, suffix) in [("items", "[]"), ("additionalProperties", ".*")] {
            if let Some(child) = schema.get(key).filter(|child| **child != false) {
                self.add_schema(root, child, &format!("{path}{suffix}"));
            }
        }
    }
}

fn assert_contains(actual: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(object) => {
            for (key, child) in object {
                assert_contains(&actual[key], child, &format!("{path}.{key}"));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_contains(&actual[index], item, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(actual, expected, "{path} was lost in a round trip"),
    }
}

fn assert_record_is_pinned<T: Stored<Record: JsonSchema>>(name: &str) {
    // The samples are records as released, with every field set. They change only together with a migration.
    let samples: Value =
        serde_json::from_str(include_str!("../../tests/samples/records.json")).unwrap();
    let sample = &samples[name];
    let model = T::from_json(&sample.to_string()).expect("a released record must still parse");
    let round_trip = serde_json::from_str(&model.to_json().unwrap()).unwrap();
    assert_contains(&round_trip, sample, name);

    let mut schema = schema_for!(T::Record).to_value();
    schema.sort_all_objects();
    let mut outline = SchemaOutline::default();
    outline.add_schema(&schema, &schema, "$");
    let lines: Vec<_> = outline
        .types_by_path
        .into_iter()
        .map(|(path, types)| format!("{path}: {}", Vec::from_iter(types).join(" | ")))
        .collect();
    insta::with_settings!({
        snapshot_path => "../../tests/snapshots",
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, lines.join("\n"));
    });
}

#[test]
fn run_matches_snapshot() {
    assert_record_is_pinned::<Run>("run");
}

#[test]
fn run_summary_matches_snapshot() {
    assert_record_is_pinned::<RunSummary>("run_summary");
}

#[test]
fn step_matches_snapshot() {
    assert_record_is_pinned::<StepDetail>("step");
}

#[test]
fn write_matches_snapshot() {
    assert_record_is_pinned::<WriteRecord>("write");
}

#[test]
fn approval_record_matches_snapshot() {
    assert_record_is_pinned::<ApprovalRecord>("receipt");
}

#[test]
fn outcome_matches_snapshot() {
    assert_record_is_pinned::<Outcome>("outcome");
}

#[test]
fn policy_matches_snapshot() {
    assert_record_is_pinned::<Policy>("policy");
}

#[test]
fn run_output_matches_snapshot() {
    assert_record_is_pinned::<RunOutput>("run_output");
}
