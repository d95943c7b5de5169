use super::*;
use crate::test_support::create_test_session;

fn create_request_event(request_id: &str, resource_type: &str) -> NetworkEvent {
    NetworkEvent {
        request_id: request_id.into(),
        frame_id: "main".into(),
        resource_type: resource_type.into(),
        request: Some(HttpMessage {
            url: "https://shop.test/a?q=1".into(),
            ..Default::default()
        }),
        ..Default::default()
    }
}

fn create_logs(events: impl IntoIterator<Item = NetworkEvent>, start: RequestStart) -> TabLogs {
    let session = create_test_session("page");
    let mut logs = TabLogs::default();
    for event in events {
        logs.record_network_event(&session, event, start);
    }
    logs
}

#[test]
fn images_are_evicted_before_script_requests() {
    let images = (0..MAX_REQUESTS).map(|_| create_request_event("image", "Image"));
    let events = [create_request_event("call", "Fetch")]
        .into_iter()
        .chain(images);
    let logs = create_logs(events, RequestStart::default());
    assert_eq!(logs.iter_requests().count(), MAX_REQUESTS);
    assert_eq!(logs.iter_requests().next().unwrap().request_id(), "call");
}

#[test]
fn the_document_cursor_precedes_the_first_redirect_hop() {
    let redirect = NetworkEvent {
        redirect_response: Some(HttpMessage::default()),
        ..create_request_event("new", "Document")
    };
    let events = [
        create_request_event("old", "Document"),
        create_request_event("new", "Document"),
        redirect,
    ];
    let logs = create_logs(events, RequestStart::default());
    assert_eq!(logs.find_document_cursor("main"), 1);
}

#[test]
fn the_query_of_a_private_request_is_masked() {
    let start = RequestStart {
        is_private: true,
        ..Default::default()
    };
    let logs = create_logs([create_request_event("call", "Fetch")], start);
    let entry = logs.iter_requests().next().unwrap().to_public_entry();
    assert_eq!(entry.url, format!("https://shop.test/a?{MASK}"));
}

#[test]
fn a_third_request_is_polling_unless_inputs_caused_the_others() {
    for follows_input in [false, true] {
        let events = ["1", "2", "3"].map(|id| create_request_event(id, "Fetch"));
        let logs = create_logs(
            events,
            RequestStart {
                follows_input,
                ..Default::default()
            },
        );
        let third_request = logs.iter_requests().next_back().unwrap();
        assert_eq!(logs.is_polling(third_request, 2), !follows_input);
    }
}
