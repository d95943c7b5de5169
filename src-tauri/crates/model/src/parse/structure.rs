//! Validates a value against its JSON Schema. Where a generic validator reports "matches none of 25 variants", this
//! selects the intended variant and reports the invalid key.

use super::error::{PrependPath, ValidationError, ValidationResult};
use serde_json::{Map, Number, Value};

/// Pairs of an alias that other tools use and the equivalent key of a plan.
const SYNONYMS: [(&str, &str); 14] = [
    ("navigate", "goto"),
    ("open", "goto"),
    ("url", "goto"),
    ("visit", "goto"),
    ("type", "fill"),
    ("input", "fill"),
    ("wait", "waitFor"),
    ("sleep", "waitFor"),
    ("key", "press"),
    ("assert", "check"),
    ("evaluate", "eval"),
    ("target", "selector"),
    ("ref", "target"),
    ("ref", "selector"),
];
/// The normalized Damerau-Levenshtein similarity at or above which a known key or value is suggested.
const MIN_SIMILARITY: f64 = 0.6;

/// `root` is the document in which the references of `schema` are resolved.
pub(super) fn validate_value(value: &mut Value, schema: &Value, root: &Value) -> ValidationResult {
    // Some languages serialize every number as a float.
    if value.is_f64()
        && let Some(number) = value.as_f64()
        && number.fract() == 0.0
        && number.abs() < 1e15
    {
        *value = (number as i64).into();
    }
    let mut variants = Vec::new();
    collect_variants(schema, root, &mut variants);
    let candidates: Vec<&Value> = variants
        .iter()
        .copied()
        .filter(|variant| accepts_type(variant, value))
        .collect();
    // `max_by_key` returns the last maximum, so reversing selects the first of equal candidates.
    let best_variant = candidates
        .iter()
        .rev()
        .max_by_key(|variant| count_known_keys(variant, value));
    let Some(variant) = best_variant else {
        return Err(create_type_error(value, &variants));
    };
    match value {
        Value::Object(object) => validate_object(object, variant, &candidates, root),
        Value::Array(items) => validate_array(items, variant, root),
        Value::Number(number) => validate_number(number, variant),
        Value::String(text) => validate_string(text, &candidates),
        Value::Bool(_) | Value::Null => Ok(()),
    }
}

/// Adds the alternatives that `schema` allows to `variants`, resolving each `$ref`.
fn collect_variants<'a>(schema: &'a Value, root: &'a Value, variants: &mut Vec<&'a Value>) {
    let referenced_schema = schema["$ref"]
        .as_str()
        .and_then(|path| root.pointer(path.trim_start_matches('#')));
    let mut alternatives = schema["anyOf"].as_array();
    // Together with a `type`, `oneOf` lists the mutually exclusive keys of one object.
    if schema.get("type").is_none() {
        alternatives = alternatives.or(schema["oneOf"].as_array());
    }
    if let Some(referenced_schema) = referenced_schema {
        collect_variants(referenced_schema, root, variants);
    } else if let Some(alternatives) = alternatives {
        for alternative in alternatives {
            collect_variants(alternative, root, variants);
        }
    } else {
        variants.push(schema);
    }
}

fn count_known_keys(schema: &Value, value: &Value) -> usize {
    list_property_names(schema)
        .filter(|key| value.get(key).is_some())
        .count()
}

fn validate_object(
    object: &mut Map<String, Value>,
    schema: &Value,
    candidates: &[&Value],
    root: &Value,
) -> ValidationResult {
    let Some(properties) = schema["properties"].as_object() else {
        return Ok(());
    };
    if schema["additionalProperties"] == false
        && let Some(unknown_key) = object.keys().find(|key| !properties.contains_key(*key))
    {
        let identifies_variant = object.keys().any(|key| properties.contains_key(key));
        let variants = if identifies_variant {
            &[schema]
        } else {
            candidates
        };
        return Err(create_unknown_key_error(unknown_key, variants));
    }
    object.retain(|_, value| !value.is_null());
    for (key, value) in object.iter_mut() {
        validate_value(value, &schema["properties"][key], root).prepend_path(key.as_str())?;
    }
    if let Some(missing_key) =
        list_strings(&schema["required"]).find(|key| !object.contains_key(*key))
    {
        return Err(ValidationError::new("is missing").prepend_path(missing_key));
    }
    validate_exclusive_keys(object, schema)
}

/// `object` must have exactly one of the keys that the `oneOf` of `schema` requires.
fn validate_exclusive_keys(object: &Map<String, Value>, schema: &Value) -> ValidationResult {
    let Some(alternatives) = schema["oneOf"].as_array() else {
        return Ok(());
    };
    let exclusive_keys: Vec<&str> = alternatives
        .iter()
        .flat_map(|alternative| list_strings(&alternative["required"]))
        .collect();
    let present_keys: Vec<&str> = object
        .keys()
        .map(String::as_str)
        .filter(|key| exclusive_keys.contains(key))
        .collect();
    match present_keys[..] {
        [] if !exclusive_keys.is_empty() => {
            let message = format!("needs one of {}", format_alternatives(&exclusive_keys));
            Err(ValidationError::new(message))
        }
        [first_key, second_key, ..] => {
            let message = format!("cannot be combined with `{first_key}`: specify only one");
            Err(ValidationError::new(message).prepend_path(second_key))
        }
        _ => Ok(()),
    }
}

fn validate_array(items: &mut [Value], schema: &Value, root: &Value) -> ValidationResult {
    let min = schema["minItems"].as_f64();
    let max = schema["maxItems"].as_f64();
    if let Some(bound) = describe_violated_bound(items.len() as f64, min, max) {
        return Err(ValidationError::new(format!("must have {bound} item(s)")));
    }
    for (index, item) in items.iter_mut().enumerate() {
        validate_value(item, &schema["items"], root).prepend_path(index)?;
    }
    Ok(())
}

fn validate_number(number: &Number, schema: &Value) -> ValidationResult {
    let min = schema["minimum"].as_f64();
    let max = if schema["format"] == "uint32" {
        Some(u32::MAX.into())
    } else {
        schema["maximum"].as_f64()
    };
    match describe_violated_bound(number.as_f64().unwrap_or_default(), min, max) {
        Some(bound) => Err(ValidationError::new(format!("must be {bound}"))),
        None => Ok(()),
    }
}

fn validate_string(text: &str, variants: &[&Value]) -> ValidationResult {
    let is_enumeration = |variant: &&Value| variant.get("enum").or(variant.get("const")).is_some();
    let allowed_values: Vec<&str> = variants
        .iter()
        .flat_map(|variant| list_strings(&variant["enum"]).chain(list_strings(&variant["const"])))
        .collect();
    if !variants.iter().all(is_enumeration) || allowed_values.contains(&text) {
        return Ok(());
    }
    let message = format!("must be {}", format_alternatives(&allowed_values));
    Err(ValidationError::new(message).with_suggestion(suggest_correction(text, &allowed_values)))
}

fn accepts_type(schema: &Value, value: &Value) -> bool {
    let has_type = |type_name| match type_name {
        "string" => value.is_string(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => value.is_null(),
    };
    schema
        .get("type")
        .is_none_or(|type_names| list_strings(type_names).any(has_type))
}

fn create_unknown_key_error(unknown_key: &str, variants: &[&Value]) -> ValidationError {
    let known_keys: Vec<&str> = variants
        .iter()
        .copied()
        .flat_map(list_property_names)
        .collect();
    let suggestion = suggest_correction(unknown_key, &known_keys);
    let mut message = "is not a known key".to_owned();
    if suggestion.is_none() && !known_keys.is_empty() {
        message += &format!(". Use {}", format_alternatives(&known_keys));
    }
    ValidationError::new(message)
        .with_suggestion(suggestion)
        .prepend_path(unknown_key)
}

fn create_type_error(value: &Value, variants: &[&Value]) -> ValidationError {
    let describe_type = |variant: &Value, type_name| match type_name {
        "string" if value.is_number() || value.is_boolean() => Some("a quoted string".to_owned()),
        "string" => Some("a string".to_owned()),
        "integer" => Some("an integer".to_owned()),
        "number" => Some("a number".to_owned()),
        "boolean" => Some("true or false".to_owned()),
        "array" => Some("an array".to_owned()),
        "object" if variant.get("required").is_some() => {
            let required_keys: Vec<_> = list_strings(&variant["required"]).collect();
            Some(format!(
                "an object with `{}`",
                required_keys.join("` and `")
            ))
        }
        "object" if variant.get("oneOf").is_some() => list_property_names(variant)
            .next()
            .map(|key| format!("an object such as {{\"{key}\": ...}}")),
        "object" => Some("an object".to_owned()),
        _ => None,
    };
    let mut expected_types = Vec::new();
    for variant in variants {
        let type_names = list_strings(&variant["type"]);
        expected_types.extend(type_names.filter_map(|type_name| describe_type(variant, type_name)));
    }
    expected_types.dedup();
    ValidationError::new(format!("must be {}", expected_types.join(", or ")))
}

fn describe_violated_bound(number: f64, min: Option<f64>, max: Option<f64>) -> Option<String> {
    match (min, max) {
        (Some(min), _) if number < min => Some(format!("at least {min}")),
        (_, Some(max)) if number > max => Some(format!("at most {max}")),
        _ => None,
    }
}

/// The synonym of `input` in `candidates`, or else the most similar of them.
fn suggest_correction(input: &str, candidates: &[&str]) -> Option<String> {
    let input = format!("{input:.80}")
        .to_lowercase()
        .replace(['_', '-', ' '], "");
    let synonym = SYNONYMS
        .iter()
        .find(|(alias, key)| *alias == input && candidates.contains(key))
        .map(|(_, key)| *key);
    let compute_similarity = |key: &str| {
        strsim::normalized_damerau_levenshtein(&input, &key.to_lowercase().replace('_', ""))
    };
    let most_similar = candidates
        .iter()
        .copied()
        .filter(|key| compute_similarity(key) >= MIN_SIMILARITY)
        .max_by(|left, right| compute_similarity(left).total_cmp(&compute_similarity(right)));
    synonym.or(most_similar).map(str::to_owned)
}

fn list_property_names(schema: &Value) -> impl Iterator<Item = &str> {
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| key.as_str())
}

/// `keyword` is a string or an array of strings.
fn list_strings(keyword: &Value) -> impl Iterator<Item = &str> {
    keyword
        .as_array()
        .map_or(std::slice::from_ref(keyword), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

/// Formats `values` as "`a`, `b` or `c`".
fn format_alternatives(values: &[&str]) -> String {
    match values {
        [rest @ .., last] if !rest.is_empty() => format!("`{}` or `{last}`", rest.join("`, `")),
        _ => format!("`{}`", values.concat()),
    }
}
