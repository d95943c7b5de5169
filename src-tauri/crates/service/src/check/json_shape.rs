//! Whether a JSON body has the shape that a check asks for.

use serde_json::Value;

/// An object must have at least the keys of `shape`, every item must match one element of an array
/// shape, a type name requires that type, and any other value must be equal. The error describes
/// the first difference, under `path`.
pub(super) fn match_json_shape(shape: &Value, value: &Value, path: &str) -> Result<(), String> {
    match (shape, value) {
        (Value::Object(expected), Value::Object(actual)) => {
            expected
                .iter()
                .try_for_each(|(key, shape)| match actual.get(key) {
                    Some(value) => match_json_shape(shape, value, &format!("{path}.{key}")),
                    None => Err(format!("{path}.{key} is missing")),
                })
        }
        (Value::Array(shapes), Value::Array(items)) => {
            items.iter().enumerate().try_for_each(|(index, item)| {
                let results = shapes
                    .iter()
                    .map(|shape| match_json_shape(shape, item, &format!("{path}[{index}]")));
                results.reduce(Result::or).unwrap_or(Ok(()))
            })
        }
        (Value::String(name), _) if name == "any" || name == get_type_name(value) => Ok(()),
        (Value::Number(expected), Value::Number(actual))
            if expected.as_f64() == actual.as_f64() =>
        {
            Ok(())
        }
        _ if shape == value => Ok(()),
        (Value::Object(_) | Value::Array(_), _) => Err(format!(
            "{path} is {:.80}, not an {}",
            value.to_string(),
            get_type_name(shape)
        )),
        _ => Err(format!("{path} is {:.80}, not {shape}", value.to_string())),
    }
}

fn get_type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[cfg(test)]
mod tests {
    use super::match_json_shape;
    use serde_json::json;

    #[test]
    fn a_body_matches_its_shape_or_the_difference_is_named() {
        let body = json!({ "ok": true, "total": 5.0, "items": [{ "id": 1 }, { "id": "x" }], "note": null });
        for (shape, expected) in [
            (
                json!({ "ok": true, "total": 5, "items": [], "note": "any" }),
                Ok(()),
            ),
            (
                json!({ "items": [{ "id": "number" }, { "id": "string" }] }),
                Ok(()),
            ),
            (
                json!({ "items": [{ "id": "number" }] }),
                Err(r#"body.items[1].id is "x", not "number""#),
            ),
            (json!({ "ok": false }), Err("body.ok is true, not false")),
            (json!({ "user": "any" }), Err("body.user is missing")),
            (
                json!({ "note": {} }),
                Err("body.note is null, not an object"),
            ),
        ] {
            assert_eq!(
                match_json_shape(&shape, &body, "body"),
                expected.map_err(String::from)
            );
        }
    }
}
