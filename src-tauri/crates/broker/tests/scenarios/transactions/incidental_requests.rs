//! Polls, log events and reads that follow a submit.

use super::*;
use crate::{harness::*, stages::*};
use holdpoint_broker::StepSignal;
use holdpoint_model::*;

#[test]
fn status_poll_may_repeat_and_restarts_no_timeout() {
    let poll = ("/payments/status", r#"{"payment_id":"pay_4004dd"}"#, "{}");
    let harness = start_payment(&[SETTLED_PAYMENT, poll, poll]);
    assert_eq!(harness.broker.count_stage_events(&harness.session), 0);
    start_payment(&[SETTLED_PAYMENT])
        .assert_own_card("/payments/pay_4004dd/status", r#"{"status":"void"}"#);
}

#[test]
fn log_event_and_read_pass_after_the_submit() {
    let log_event = (
        "/platform/logger",
        r#"{"events":[{"level":"info","event":"latency"}]}"#,
        "{}",
    );
    let preview = ("/receipt/preview", r#"{"format":"pdf"}"#, "{}");
    let mut harness = start_payment(&[SETTLED_PAYMENT, log_event, log_event, preview]);
    harness.assert_own_card(
        "/platform/logger",
        r#"{"event":"x","amount":"9.00","payee":"Walnut Dairy"}"#,
    );
}

#[test]
fn abandoned_request_makes_a_payment_partial_unless_it_is_a_log_event() {
    for (body, expected) in [
        (r#"{"event":"latency","duration":81}"#, Ok(Phase::Verified)),
        (r#"{"k":1}"#, Err(ErrorCode::OutcomeUnknown)),
    ] {
        for is_classified in [true, false] {
            let mut harness = start_payment(&[SETTLED_PAYMENT]);
            let (id, mut job) = harness.begin_request(build_request("/sdk/q", body));
            if is_classified {
                harness.run_jobs(job.take());
                assert_eq!(harness.get_request_state(id), RequestState::Held);
            }
            harness.broker.handle_request_abandoned(id);
            harness.run_jobs(job);
            assert_eq!(harness.finish_step(StepSignal::ExpectationMet), expected);
        }
    }
}
