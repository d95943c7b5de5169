//! The JSON Schemas that are published, and that input is checked against.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value, json};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

pub fn get_schema_settings() -> SchemaSettings {
    SchemaSettings::draft2020_12().with_transform(RecursiveTransform(normalize_schema))
}

pub fn get_schema<T: JsonSchema>() -> Arc<Value> {
    static SCHEMA_CACHE: Mutex<BTreeMap<Cow<str>, Arc<Value>>> = Mutex::new(BTreeMap::new());
    let generate_schema = || {
        Arc::new(
            get_schema_settings()
                .into_generator()
                .into_root_schema_for::<T>()
                .to_value(),
        )
    };
    SCHEMA_CACHE
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(T::schema_id())
        .or_insert_with(generate_schema)
        .clone()
}

fn normalize_schema(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    let mut exclusive_keys = merge_variants(schema).unwrap_or_default();
    let Some(Value::Object(properties)) = schema.get_mut("properties") else {
        return;
    };
    // schemars leaves serde's aliases out.
    if let Some(wait_for) = properties.get("waitFor").cloned() {
        properties.insert("waitForSelector".into(), wait_for);
        exclusive_keys.push("waitForSelector".into());
    } else if properties.contains_key("secret")
        && let Some(value) = properties.get("value").cloned()
    {
        properties.insert("text".into(), value);
        exclusive_keys = ["value", "text", "secret"].map(String::from).into();
    }
    if !exclusive_keys.is_empty() {
        let optional_keys: Vec<_> = properties
            .keys()
            .filter(|key| !exclusive_keys.contains(key))
            .cloned()
            .collect();
        // `propertyNames` adds no rule, but lets a generator of test data find valid steps.
        let require_key = |key: String| json!({ "required": [key], "propertyNames": { "enum": ([vec![key], optional_keys.clone()].concat()) } });
        schema.insert(
            "oneOf".into(),
            exclusive_keys.into_iter().map(require_key).collect(),
        );
    }
}

/// Turns "one of these one-key objects" into one object with all of those keys, and returns them. Editors complete
/// that form, and it lets a step list its action beside its options and still refuse unknown keys.
fn merge_variants(schema: &mut Map<String, Value>) -> Option<Vec<String>> {
    let get_single_property = |variant: &Value| {
        let properties = variant["properties"]
            .as_object()
            .filter(|properties| properties.len() == 1)?;
        let (key, mut property) = properties
            .clone()
            .into_iter()
            .next()
            .filter(|(_, property)| property.get("const").is_none())?;
        if let (Some(property), Some(description)) =
            (property.as_object_mut(), variant.get("description"))
        {
            property.insert("description".into(), description.clone());
        }
        Some((key, property))
    };
    let mut properties: Map<_, _> = schema
        .get("oneOf")?
        .as_array()?
        .iter()
        .map(get_single_property)
        .collect::<Option<_>>()?;
    let exclusive_keys = properties.keys().cloned().collect();
    properties.extend(
        schema
            .get("properties")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default(),
    );
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties.into());
    schema.insert("additionalProperties".into(), false.into());
    schema.remove("unevaluatedProperties");
    Some(exclusive_keys)
}
