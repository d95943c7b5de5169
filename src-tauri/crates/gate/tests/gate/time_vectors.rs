//! The gate agrees with the injected script on which texts differ only by the passage of time.

use crate::support::create_page;
use holdpoint_gate::find_changes;
use holdpoint_model::InputContext;
use holdpoint_redaction::Redactor;

#[derive(Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct TimeVector {
    before: String,
    after: String,
    elapsed_seconds: u64,
    is_same: bool,
}

#[test]
fn time_like_text_matches_the_shared_vectors() {
    let vectors: Vec<TimeVector> =
        serde_json::from_str(include_str!("../time_vectors.json")).unwrap();
    for vector in vectors {
        let shown = create_page("Pay", &["Review", &vector.before]);
        let current = InputContext {
            read_at: vector.elapsed_seconds * 1000,
            ..create_page("Pay", &["Review", &vector.after])
        };
        let changes = find_changes(&shown, &current, &[], &Redactor::default());
        assert_eq!(changes.is_empty(), vector.is_same, "{vector:?}");
    }
}
