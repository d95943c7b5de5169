//! `docs/guarantees.md`: "Limits". The journal's quota is in `journal_cost`.

use crate::{fixtures::*, harness::*};
use holdpoint_model::*;

#[test]
fn request_past_the_open_card_limit_is_aborted() {
    let mut harness = BrokerHarness::new();
    for index in 1..=limits::MAX_APPROVAL_REQUESTS_PER_SESSION {
        harness.pause_request(build_transfer(PAYEE, &format!("{index}.00")));
    }
    let state = harness.route_request(build_transfer(PAYEE, "999.00"));
    assert_eq!(state, RequestState::Aborted);
}

#[test]
fn request_past_the_card_size_limit_gets_another_card() {
    let mut harness = BrokerHarness::new();
    harness.click(&build_button("Apply", &[]));
    for index in 1_000..2_001 {
        harness.pause_request(build_post(&format!("/api/contacts/{index}/archive"), "{}"));
    }
    harness.advance_time(1_000);
    let cards = harness.list_approval_requests();
    let sizes: Vec<_> = cards.iter().map(|card| card.requests.len()).collect();
    assert_eq!(sizes, [1, 1_000]);
}

#[test]
fn background_endpoint_past_the_limit_is_aborted() {
    let mut harness = BrokerHarness::new();
    for length in 1..=limits::MAX_BACKGROUND_ENDPOINTS_PER_SESSION {
        harness.pause_request(build_post(
            &format!("/{}/q", "x".repeat(length)),
            r#"{"k":1}"#,
        ));
    }
    let state = harness.route_request(build_opaque_write());
    assert_eq!(state, RequestState::Aborted);
}

#[test]
fn only_the_latest_background_requests_of_an_endpoint_are_held() {
    let mut harness = BrokerHarness::new();
    let ids: Vec<_> = (0..17)
        .map(|_| harness.pause_request(build_opaque_write()))
        .collect();
    assert_eq!(harness.get_request_state(ids[0]), RequestState::Aborted);
    assert_eq!(harness.get_request_state(ids[1]), RequestState::Held);
}

#[test]
fn write_with_an_incomplete_body_never_passes_as_harmless() {
    let raw = RawRequest {
        body_incomplete: true,
        ..build_telemetry()
    };
    assert_eq!(BrokerHarness::new().route_request(raw), RequestState::Held);
}
