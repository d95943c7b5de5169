//! Pins the names and types of the HTTP API.

use serde_json::Value;

/// Removes documentation. A property that is named `description` or `summary` has an object as its value, and stays.
fn remove_descriptions(value: &mut Value) {
    match value {
        Value::Object(object) => {
            object.retain(|key, child| {
                !(matches!(key.as_str(), "description" | "summary") && child.is_string())
            });
            object.values_mut().for_each(remove_descriptions);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_descriptions),
        _ => {}
    }
}

#[test]
fn openapi_document_matches_snapshot() {
    let mut document = holdpoint_api::build_openapi_document();
    remove_descriptions(&mut document);
    document["info"]["version"] = "[version]".into();
    document.sort_all_objects();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("openapi", format!("{document:#}"));
    });
}
