//! `docs/gate.md`: "Read-only rules".

use crate::{fixtures::*, harness::*};
use holdpoint_broker::StepSignal;
use holdpoint_model::*;

fn build_call(parameters: &str) -> RawRequest {
    let body = format!(r#"{{"method":"ledger.frob","params":{parameters}}}"#);
    build_post("/rpc", &body)
}

fn decide_with_rule(
    harness: &mut BrokerHarness,
    decision: Decision,
    effect: RuleEffect,
) -> Result<(), ErrorReport> {
    let id = harness.list_approval_requests()[0].id.clone();
    let approval_decision = ApprovalDecision {
        decision,
        reason: None,
        remember: Some(effect),
        version: None,
        struck_lines: Vec::new(),
    };
    let decider = build_decider("owner");
    let result = harness
        .broker
        .apply_decision(&id, approval_decision, decider, None);
    harness.apply_effects();
    result
}

fn mark_read_only(harness: &mut BrokerHarness, raw: RawRequest) -> RequestId {
    let id = harness.pause_request(raw);
    harness.broker.promote_background_request(id).unwrap();
    decide_with_rule(harness, Decision::Approve, RuleEffect::ReadOnly).unwrap();
    id
}

#[test]
fn marked_request_is_sent_with_no_outcome_and_passes_in_other_sessions() {
    let mut harness = BrokerHarness::new();
    let id = mark_read_only(&mut harness, build_call("[1]"));
    assert_eq!(harness.sent_ids, [id]);
    assert_eq!(
        harness.broker.list_open_outcomes(&harness.session).count(),
        0
    );
    harness.open_session("second");
    assert_eq!(harness.route_request(build_call("[1]")), RequestState::Sent);
}

#[test]
fn rule_releases_the_held_requests_of_other_sessions() {
    let mut harness = BrokerHarness::new();
    let held_id = harness.pause_request(build_call("[1]"));
    harness.open_session("second");
    mark_read_only(&mut harness, build_call("[2]"));
    assert_eq!(harness.get_request_state(held_id), RequestState::Sent);
    assert_eq!(harness.broker.list_background_requests(), []);
}

#[test]
fn rule_can_be_made_and_applies_while_an_outcome_is_unknown() {
    let mut harness = BrokerHarness::new();
    harness.create_pending_outcome();
    harness.open_session("second");
    let id = mark_read_only(&mut harness, build_call("[1]"));
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
    harness.click(&build_button("Aspen Timber", &[]));
    assert_eq!(harness.route_request(build_call("[2]")), RequestState::Sent);
    assert_eq!(harness.list_pending_outcomes().len(), 1);
}

#[test]
fn plain_approval_sends_nothing_while_an_outcome_is_unknown() {
    let mut harness = BrokerHarness::new();
    harness.create_pending_outcome();
    harness.open_session("second");
    let id = harness.pause_request(build_call("[1]"));
    harness.broker.promote_background_request(id).unwrap();
    let result = harness.decide(Decision::Approve, None);
    assert_eq!(result, Err(ErrorCode::OutcomePending));
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}

#[test]
fn rule_does_not_cover_a_request_with_a_sign_of_a_commit() {
    for parameters in [
        r#"{"amount":"80.00"}"#,
        r#"{"delete":7}"#,
        r#"{"what":"purge"}"#,
        r#"{"sql":"DROP TABLE ledger"}"#,
    ] {
        let mut harness = BrokerHarness::new();
        mark_read_only(&mut harness, build_call("[1]"));
        let state = harness.route_request(build_call(parameters));
        assert_ne!(state, RequestState::Sent, "{parameters}");
    }
}

#[test]
fn rule_does_not_cover_the_first_write_of_a_control_that_commits() {
    for label in ["Save", "Delete", "Confirm"] {
        let mut harness = BrokerHarness::new();
        mark_read_only(&mut harness, build_call("[1]"));
        harness.click(&build_button(label, &[]));
        harness.pause_request(build_call("[2]"));
        let error = decide_with_rule(&mut harness, Decision::Approve, RuleEffect::ReadOnly);
        assert!(error.unwrap_err().reason.contains("saves or commits"));
        assert_eq!(harness.sent_ids.len(), 1, "{label}");
    }
}

#[test]
fn rule_does_not_cover_a_copy_of_an_approved_submit() {
    let mut harness = BrokerHarness::new();
    mark_read_only(&mut harness, build_call("[1]"));
    harness.click(&build_button("Save", &[]));
    let id = harness.pause_request(build_call("[2]"));
    harness.decide(Decision::Approve, None).unwrap();
    harness.respond(id, 200);
    harness.finish_step(StepSignal::ExpectationMet).unwrap();
    harness.open_session("second");
    assert_ne!(harness.route_request(build_call("[2]")), RequestState::Sent);
}

#[test]
fn rule_with_no_effect_is_refused_and_its_card_stays_open() {
    let mut harness = BrokerHarness::new();
    harness.pause_request(build_transfer(PAYEE, "25.00"));
    harness.open_session("second");
    let button = build_send_button(PAYEE, "30.00");
    for (decision, expected) in [
        (Decision::Approve, "it carries an amount"),
        (Decision::Deny, "cannot be combined"),
    ] {
        let error = decide_with_rule(&mut harness, decision, RuleEffect::ReadOnly).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidRequest);
        assert!(error.reason.contains(expected), "{error}");
    }
    harness.decide(Decision::Deny, None).unwrap();
    harness.begin_click(&button).unwrap();
    let error = decide_with_rule(&mut harness, Decision::Approve, RuleEffect::Allow).unwrap_err();
    assert!(error.reason.contains("shows no request"), "{error}");
    assert_eq!(harness.list_approval_requests().len(), 1);
    assert_eq!(harness.broker.policy().rules, []);
}

#[test]
fn settings_refuse_a_read_only_rule_for_a_deletion() {
    let mut harness = BrokerHarness::new();
    mark_read_only(&mut harness, build_call("[1]"));
    let mut policy = harness.broker.policy().clone();
    policy.rules[0].endpoint.route = "/payees/:id/delete".to_owned();
    let error = harness.broker.check_new_rules(&policy).unwrap_err();
    assert!(error.reason.contains("its name says"), "{error}");
}
