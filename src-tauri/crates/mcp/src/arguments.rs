//! Normalizes a call's arguments before they are validated.

use crate::ToolDefaults;
use serde_json::Value;

/// Parses each argument that `schema` declares as an object or array and that arrived as a JSON string, as some clients send it.
/// A string that is not such JSON is left for validation to refuse.
pub fn parse_stringified_arguments(arguments: &mut Value, schema: &Value) {
    for (name, value) in arguments.as_object_mut().into_iter().flatten() {
        let expected_type = &schema["properties"][name]["type"];
        if (expected_type == "object" || expected_type == "array")
            && let Some(text) = value.as_str()
            && let Ok(parsed) = serde_json::from_str(text)
        {
            *value = parsed;
        }
    }
}

/// Adds the command line's `defaults` for the arguments that the call omits.
pub fn apply_defaults(arguments: &mut Value, tool_name: &str, defaults: &ToolDefaults) {
    let (name, default) = match tool_name {
        "console_messages" => ("level", Value::from(defaults.console_level.clone())),
        "navigate" | "navigate_back" => ("timeout", defaults.navigation_timeout_ms.into()),
        // With `expect`, the timeout is the wait for a submit's result, which a short action timeout would leave unknown.
        _ if arguments.get("expect").is_some() => return,
        "click" | "type" | "fill_form" | "select_option" | "press_key" | "hover" | "drag"
        | "wait_for" => ("timeout", defaults.action_timeout_ms.into()),
        _ => return,
    };
    if arguments.get(name).is_none() && !default.is_null() {
        arguments[name] = default;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_objects_and_arrays_are_parsed_from_strings() {
        let schema = json!({ "properties": {
            "expect": { "type": "object" }, "values": { "type": "array" },
            "rejected": { "type": "object" }, "text": { "type": "string" },
        } });
        let mut arguments =
            json!({ "expect": r#"{"text":"a"}"#, "values": "[1]", "rejected": "{", "text": "[1]" });
        parse_stringified_arguments(&mut arguments, &schema);
        assert_eq!(
            arguments,
            json!({ "expect": { "text": "a" }, "values": [1], "rejected": "{", "text": "[1]" })
        );
    }

    #[test]
    fn the_action_timeout_does_not_shorten_the_wait_for_a_submit() {
        let defaults = ToolDefaults {
            action_timeout_ms: Some(500),
            ..ToolDefaults::default()
        };
        for (mut arguments, expected) in [
            (json!({}), json!(500)),
            (json!({ "timeout": 9 }), json!(9)),
            (json!({ "expect": {} }), Value::Null),
        ] {
            apply_defaults(&mut arguments, "click", &defaults);
            assert_eq!(arguments["timeout"], expected);
        }
    }
}
