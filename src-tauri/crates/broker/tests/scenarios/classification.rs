//! Events between the start of a request's classification and its result.

use crate::{fixtures::*, harness::*};
use holdpoint_broker::{ClassificationJob, StepProgress, StepSignal};
use holdpoint_model::*;

fn begin_job(harness: &mut BrokerHarness, raw: RawRequest) -> (RequestId, ClassificationJob) {
    let (id, job) = harness.begin_request(raw);
    (id, job.expect("the request has no job"))
}

fn finish_job(harness: &mut BrokerHarness, job: ClassificationJob) -> Option<ClassificationJob> {
    let next_job = harness.broker.finish_request(job.run());
    harness.apply_effects();
    next_job
}

#[test]
fn plain_read_is_sent_with_no_job() {
    let mut harness = BrokerHarness::new();
    let (id, job) = harness.begin_request(build_get("/logo.png", RequestType::Resource));
    assert!(job.is_none());
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
}

#[test]
fn writes_of_a_session_are_sent_in_order() {
    let mut harness = BrokerHarness::new();
    let (first_id, first_job) = begin_job(&mut harness, build_basket_edit());
    let (second_id, second_job) = harness.begin_request(build_telemetry());
    assert!(second_job.is_none());
    harness.run_jobs(Some(first_job));
    assert_eq!(harness.sent_ids, [first_id, second_id]);
}

#[test]
fn job_does_not_delay_another_session() {
    let mut harness = BrokerHarness::new();
    let _unfinished = begin_job(&mut harness, build_basket_edit());
    harness.open_session("second");
    assert_eq!(harness.route_request(build_telemetry()), RequestState::Sent);
}

#[test]
fn request_paused_before_the_dispatch_cannot_use_the_approval() {
    let mut harness = BrokerHarness::new();
    let (id, job) = begin_job(&mut harness, build_transfer(PAYEE, "10.00"));
    harness.click_with_approval(&build_send_button(PAYEE, "10.00"));
    harness.run_jobs(Some(job));
    assert_eq!(harness.get_request_state(id), RequestState::Held);
}

#[test]
fn request_keeps_its_cause_when_the_attribution_window_closes() {
    let mut harness = BrokerHarness::new();
    harness.click(&build_button("Apply", &[]));
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    let (_, job) = begin_job(&mut harness, build_opaque_write());
    harness.advance_time(10_000);
    harness.run_jobs(Some(job));
    assert_eq!(harness.list_approval_requests().len(), 1);
}

#[test]
fn step_waits_only_for_requests_paused_before_its_result() {
    let mut harness = BrokerHarness::new();
    harness.click(&build_button("Apply", &[]));
    let (_, job) = begin_job(&mut harness, build_telemetry());
    let progress = harness.advance_step(StepSignal::ExpectationMet);
    assert!(matches!(progress, StepProgress::Wait(None)), "{progress:?}");
    harness.begin_request(build_telemetry());
    let _unfinished = finish_job(&mut harness, job);
    assert_eq!(harness.finish_step(StepSignal::Poll), Ok(Phase::Verified));
}

#[test]
fn revocation_during_classification_applies_to_the_request() {
    let mut harness = BrokerHarness::new();
    harness.click_with_approval(&build_send_button(PAYEE, "10.00"));
    let (id, job) = begin_job(&mut harness, build_transfer(PAYEE, "10.00"));
    harness.stop_session();
    harness.run_jobs(Some(job));
    assert_eq!(harness.get_request_state(id), RequestState::Held);
}

#[test]
fn gated_request_of_a_replaced_page_is_aborted() {
    let mut harness = BrokerHarness::new();
    let (id, job) = begin_job(&mut harness, build_transfer(PAYEE, "10.00"));
    harness.load_page(PAGE_URL);
    harness.run_jobs(Some(job));
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}

#[test]
fn request_abandoned_during_classification_is_aborted() {
    let mut harness = BrokerHarness::new();
    let (id, job) = begin_job(&mut harness, build_basket_edit());
    harness.broker.handle_request_abandoned(id);
    harness.run_jobs(Some(job));
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}

#[test]
fn late_job_fails_its_step_and_sends_nothing() {
    let mut harness = BrokerHarness::new();
    harness.click(&build_button("Add to basket", &[]));
    let (id, job) = begin_job(&mut harness, build_basket_edit());
    harness.advance_time(60_000);
    harness.run_jobs(Some(job));
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
    assert_eq!(
        harness.finish_step(StepSignal::ExpectationMet),
        Err(ErrorCode::LimitReached)
    );
}

#[test]
fn operator_input_stays_out_of_the_journal_when_the_take_over_ends() {
    let mut harness = BrokerHarness::new();
    harness.broker.set_taken_over(&harness.session, true);
    let (id, job) = begin_job(&mut harness, build_basket_edit());
    harness.broker.set_taken_over(&harness.session, false);
    harness.run_jobs(Some(job));
    assert_eq!(harness.journal.writes[&id].write.values, []);
}
