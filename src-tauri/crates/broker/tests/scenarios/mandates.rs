//! `docs/mandates.md`.

use crate::{fixtures::*, harness::*};
use holdpoint_broker::StepSignal;
use holdpoint_model::*;

const SUPPLIER: &str = "Aspen Timber";

fn create_limit(harness: &mut BrokerHarness, update: fn(&mut SpendingLimit)) -> MandateId {
    let mut limit = SpendingLimit {
        origin: ORIGIN.into(),
        payees: vec![SUPPLIER.to_owned()],
        currency: "EUR".to_owned(),
        max_amount: "100".to_owned(),
        total_amount: "150".to_owned(),
        expires_at: 3_600_000,
        ..SpendingLimit::default()
    };
    update(&mut limit);
    let view = harness
        .broker
        .create_mandate(limit, build_decider("first").signature);
    harness.apply_effects();
    view.unwrap().id
}

fn create_harness_with_limit() -> BrokerHarness {
    let mut harness = BrokerHarness::new();
    create_limit(&mut harness, |_| {});
    harness
}

fn build_payment(payee: &str, amount: &str, reference: &str) -> Payment {
    Payment {
        payee: payee.to_owned(),
        amount: amount.to_owned(),
        currency: "EUR".to_owned(),
        reference: Some(reference.to_owned()),
        account: None,
    }
}

fn build_request(payment: &Payment) -> RawRequest {
    let Payment {
        payee,
        amount,
        currency,
        ..
    } = payment;
    let [account, reference] =
        [&payment.account, &payment.reference].map(|text| text.as_deref().unwrap_or_default());
    let body = format!(
        r#"{{"payee":"{payee}","account":"{account}","amount":"{amount}","currency":"{currency}","reference":"{reference}"}}"#
    );
    build_post("/transfers", &body)
}

/// Clicks "Send money" with no approval, and pauses its request.
fn start_payment(harness: &mut BrokerHarness, payment: &Payment) -> RequestId {
    harness.click(&build_send_button(&payment.payee, &payment.amount));
    harness.pause_request(build_request(payment))
}

fn finish_payment(harness: &mut BrokerHarness, id: RequestId) {
    assert_eq!(harness.get_request_state(id), RequestState::Sent);
    harness.respond(id, 200);
    assert_eq!(
        harness.finish_step(StepSignal::ExpectationMet),
        Ok(Phase::Verified)
    );
}

#[track_caller]
fn assert_covered(harness: &mut BrokerHarness, payment: &Payment) {
    let id = start_payment(harness, payment);
    assert_eq!(harness.list_approval_requests(), []);
    finish_payment(harness, id);
}

/// Denies the card of `payment`, which must say `expected_miss`.
#[track_caller]
fn assert_missed(harness: &mut BrokerHarness, payment: &Payment, expected_miss: &str) {
    let id = start_payment(harness, payment);
    assert_eq!(harness.get_request_state(id), RequestState::Held);
    let miss = harness.list_approval_requests()[0]
        .mandate_miss
        .clone()
        .unwrap();
    assert!(miss.contains(expected_miss), "{miss}");
    harness.decide(Decision::Deny, None).unwrap();
    assert_eq!(
        harness.finish_step(StepSignal::Poll),
        Err(ErrorCode::ApprovalDenied)
    );
}

fn get_spent_amount(harness: &BrokerHarness) -> String {
    harness.broker.list_mandates()[0]
        .spent_amount
        .clone()
        .unwrap()
}

fn propose_batch(harness: &mut BrokerHarness, payments: &[Payment]) -> ApprovalRequest {
    let proposal = BatchProposal {
        origin: ORIGIN.into(),
        payments: payments.to_vec(),
    };
    let session = harness.session.clone();
    harness
        .broker
        .propose_batch(&session, None, proposal, Vec::new(), None)
        .unwrap();
    harness.apply_effects();
    harness.list_approval_requests().remove(0)
}

fn approve_batch(harness: &mut BrokerHarness, payments: &[Payment]) {
    propose_batch(harness, payments);
    harness.decide(Decision::Approve, None).unwrap();
}

#[test]
fn limit_covers_up_to_the_last_cent() {
    let mut harness = create_harness_with_limit();
    assert_missed(
        &mut harness,
        &build_payment(SUPPLIER, "100.01", "A"),
        "maximum of 100.00 EUR",
    );
    assert_missed(
        &mut harness,
        &build_payment("Delta Fixings", "5.00", "B"),
        "payees",
    );
    assert_covered(&mut harness, &build_payment(SUPPLIER, "100.00", "C"));
    harness.restart();
    assert_missed(
        &mut harness,
        &build_payment(SUPPLIER, "50.01", "D"),
        "Only 50.00 EUR remains",
    );
    assert_covered(&mut harness, &build_payment(SUPPLIER, "50.00", "E"));
    assert_eq!(
        harness.broker.list_mandates()[0].status,
        MandateStatus::Exhausted
    );
}

#[test]
fn unlisted_account_is_not_covered_by_a_listed_name() {
    let payment = Payment {
        account: Some("DE89370400440532013000".to_owned()),
        ..build_payment(SUPPLIER, "5.00", "A")
    };
    assert_missed(&mut create_harness_with_limit(), &payment, "account");
}

#[test]
fn count_and_total_apply_to_each_period() {
    let mut harness = BrokerHarness::new();
    create_limit(&mut harness, |limit| {
        limit.max_count = Some(1);
        limit.period_ms = Some(60_000);
    });
    assert_covered(&mut harness, &build_payment(SUPPLIER, "100.00", "A"));
    harness.advance_time(59_999);
    assert_missed(
        &mut harness,
        &build_payment(SUPPLIER, "1.00", "B"),
        "count of 1",
    );
    harness.advance_time(1);
    assert_covered(&mut harness, &build_payment(SUPPLIER, "100.00", "C"));
}

#[test]
fn repeat_gets_a_card() {
    let mut harness = create_harness_with_limit();
    let payment = build_payment(SUPPLIER, "10.00", "A");
    assert_covered(&mut harness, &payment);
    assert_missed(&mut harness, &payment, "already sent");
}

#[test]
fn one_input_uses_a_mandate_once() {
    let mut harness = create_harness_with_limit();
    assert_covered(&mut harness, &build_payment(SUPPLIER, "10.00", "A"));
    let state = harness.route_request(build_request(&build_payment(SUPPLIER, "10.00", "B")));
    assert_eq!(state, RequestState::Held);
}

#[test]
fn payment_that_no_input_caused_is_not_covered() {
    let mut harness = create_harness_with_limit();
    let state = harness.route_request(build_request(&build_payment(SUPPLIER, "10.00", "A")));
    assert_eq!(state, RequestState::Held);
}

#[test]
fn request_to_another_site_is_not_covered() {
    let mut harness = create_harness_with_limit();
    harness.click(&build_send_button(SUPPLIER, "10.00"));
    let request = RawRequest {
        url: "https://other.example/transfers".to_owned(),
        ..build_request(&build_payment(SUPPLIER, "10.00", "A"))
    };
    assert_eq!(harness.route_request(request), RequestState::Held);
}

#[test]
fn control_that_does_not_pay_still_stops_before_the_click() {
    let control = build_button("Delete account", &["Balance 10.00 EUR"]);
    create_harness_with_limit().assert_stops_before_click(&control);
}

#[test]
fn unapproved_click_sends_nothing_that_may_be_its_submit() {
    let requests = [
        build_get("/x/7", RequestType::Script),
        build_get("/x/7", RequestType::Navigation),
        build_get("/x/7", RequestType::Resource),
        build_basket_edit(),
        build_opaque_write(),
    ];
    for request in requests {
        let mut harness = create_harness_with_limit();
        harness.click(&build_send_button(SUPPLIER, "10.00"));
        assert_eq!(
            harness.route_request(build_get("/wait.png", RequestType::Resource)),
            RequestState::Sent
        );
        assert_eq!(
            harness.route_request(request.clone()),
            RequestState::Held,
            "{request:?}"
        );
        assert_eq!(harness.list_approval_requests().len(), 1);
    }
}

#[test]
fn form_with_no_method_is_covered_if_a_script_posts_it_and_held_if_it_navigates() {
    let mut control = build_send_button(SUPPLIER, "10.00");
    control.control.form = Some(Form {
        method: "GET".to_owned(),
        action: format!("{ORIGIN}/x/7"),
    });
    let mut harness = create_harness_with_limit();
    harness.click(&control);
    let id = harness.pause_request(build_request(&build_payment(SUPPLIER, "10.00", "A")));
    finish_payment(&mut harness, id);

    for path in [
        "/x/7?",
        "/search?q=10.00",
        "/collect?event=click",
        "/receipt.png",
        "/x/7?payee=Aspen+Timber&amount=10.00&currency=EUR",
    ] {
        let mut harness = create_harness_with_limit();
        harness.click(&control);
        let state = harness.route_request(build_get(path, RequestType::Navigation));
        assert_eq!(state, RequestState::Held, "{path}");
        assert_eq!(harness.list_approval_requests().len(), 1, "{path}");
    }
}

#[test]
fn expired_or_revoked_mandate_covers_nothing_until_it_is_restored() {
    let mut harness = create_harness_with_limit();
    harness.advance_time(3_600_000);
    harness.assert_stops_before_click(&build_send_button(SUPPLIER, "10.00"));

    let mut harness = BrokerHarness::new();
    let id = create_limit(&mut harness, |_| {});
    harness.broker.revoke_mandates(None);
    harness.apply_effects();
    harness.restart();
    harness.assert_stops_before_click(&build_send_button(SUPPLIER, "10.00"));
    harness.stop_session();
    harness.broker.restore_mandate(&id).unwrap();
    harness.open_session("second");
    assert_covered(&mut harness, &build_payment(SUPPLIER, "10.00", "A"));
}

#[test]
fn revocation_aborts_a_covered_request_before_it_is_sent() {
    let mut harness = create_harness_with_limit();
    harness.journal_mode = JournalMode::Stalled;
    let id = start_payment(&mut harness, &build_payment(SUPPLIER, "10.00", "A"));
    harness.broker.revoke_mandates(None);
    harness.resume_journal();
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
}

#[test]
fn stopped_step_cannot_use_a_mandate() {
    let mut harness = create_harness_with_limit();
    harness.click(&build_send_button(SUPPLIER, "10.00"));
    harness.stop_session();
    let state = harness.route_request(build_request(&build_payment(SUPPLIER, "10.00", "A")));
    assert_eq!(state, RequestState::Held);
}

#[test]
fn failed_commit_sends_and_spends_nothing() {
    let mut harness = create_harness_with_limit();
    harness.journal_mode = JournalMode::Failing;
    let id = start_payment(&mut harness, &build_payment(SUPPLIER, "10.00", "A"));
    assert_eq!(harness.get_request_state(id), RequestState::Aborted);
    assert_eq!(
        harness.finish_step(StepSignal::Poll),
        Err(ErrorCode::JournalFailed)
    );
    assert_eq!(get_spent_amount(&harness), "0.00");
}

#[test]
fn unknown_outcome_is_spent_until_it_is_settled_as_not_happened() {
    let mut harness = create_harness_with_limit();
    let payment = build_payment(SUPPLIER, "100.00", "A");
    start_payment(&mut harness, &payment);
    assert_eq!(
        harness.finish_step(StepSignal::TimedOut),
        Err(ErrorCode::OutcomeUnknown)
    );
    assert_eq!(get_spent_amount(&harness), "100.00");
    let id = harness.list_pending_outcomes().remove(0).id;
    let resolution = ManualResolution {
        result: Settled::DidNotHappen,
        note: String::new(),
    };
    harness
        .broker
        .resolve_outcome(&id, resolution, Signature::default())
        .unwrap();
    assert_eq!(get_spent_amount(&harness), "0.00");
    assert_covered(&mut harness, &payment);
}

#[test]
fn rejection_that_only_the_agent_declares_stays_spent() {
    for (status, expected_spent) in [(200, "100.00"), (402, "0.00")] {
        let mut harness = create_harness_with_limit();
        let id = start_payment(&mut harness, &build_payment(SUPPLIER, "100.00", "A"));
        harness.respond(id, status);
        assert_eq!(
            harness.finish_step(StepSignal::Rejected),
            Err(ErrorCode::Rejected)
        );
        assert_eq!(get_spent_amount(&harness), expected_spent);
    }
}

#[test]
fn concurrent_payments_are_matched_in_turn() {
    let mut harness = create_harness_with_limit();
    let ids = ["A", "B", "C"].map(|name| {
        harness.open_session(name);
        start_payment(&mut harness, &build_payment(SUPPLIER, "60.00", name))
    });
    assert_eq!(harness.sent_ids, ids[..1]);
    for (name, id) in ["A", "B"].into_iter().zip(ids) {
        harness.select_session(name);
        finish_payment(&mut harness, id);
    }
    assert_eq!(harness.sent_ids, ids[..2]);
    let miss = harness.list_approval_requests()[0]
        .mandate_miss
        .clone()
        .unwrap();
    assert!(miss.contains("Only 30.00 EUR remains"), "{miss}");
}

#[test]
fn limit_above_the_threshold_needs_a_second_person() {
    let mut harness = BrokerHarness::new();
    harness.update_policy(|policy| {
        policy.second_approval = vec![ApprovalThreshold {
            currency: "EUR".to_owned(),
            above_amount: "149.99".to_owned(),
        }];
    });
    let id = create_limit(&mut harness, |_| {});
    assert!(
        harness
            .broker
            .approve_mandate(&id, build_decider("first").signature)
            .is_err()
    );
    assert_missed(
        &mut harness,
        &build_payment(SUPPLIER, "10.00", "A"),
        "second approver",
    );
    harness
        .broker
        .approve_mandate(&id, build_decider("second").signature)
        .unwrap();
    assert_covered(&mut harness, &build_payment(SUPPLIER, "10.00", "B"));
}

#[test]
fn each_line_covers_one_exact_payment() {
    let mut harness = BrokerHarness::new();
    let lines = [
        build_payment(SUPPLIER, "10.00", "A"),
        build_payment(SUPPLIER, "10.00", "B"),
    ];
    approve_batch(&mut harness, &lines);
    assert_missed(
        &mut harness,
        &build_payment(SUPPLIER, "9.99", "B"),
        "Line 2 of the batch has the amount 10.00",
    );
    assert_missed(
        &mut harness,
        &build_payment(SUPPLIER, "10.00", "C"),
        "another reference",
    );
    assert_missed(
        &mut harness,
        &build_payment("Delta", "10.00", "A"),
        "No line",
    );
    assert_covered(&mut harness, &lines[1]);
    harness.restart();
    assert_missed(
        &mut harness,
        &lines[1],
        "Line 2 of the batch is already used",
    );
    assert_covered(&mut harness, &lines[0]);
}

#[test]
fn line_that_is_paid_on_a_card_is_used() {
    let mut harness = BrokerHarness::new();
    let payment = build_payment(SUPPLIER, "10.00", "A");
    approve_batch(&mut harness, std::slice::from_ref(&payment));
    let id = harness.pause_request(build_request(&payment));
    harness.decide(Decision::Approve, None).unwrap();
    harness.respond(id, 200);
    assert_missed(&mut harness, &payment, "already used");
}

#[test]
fn batch_is_not_shared_while_its_session_is_open() {
    let mut harness = BrokerHarness::new();
    approve_batch(&mut harness, &[build_payment(SUPPLIER, "10.00", "A")]);
    harness.open_session("second");
    harness.assert_stops_before_click(&build_send_button(SUPPLIER, "10.00"));
}

#[test]
fn batch_card_flags_lines_and_sums_each_currency() {
    use BatchFlag::*;
    let mut harness = BrokerHarness::new();
    let paid = build_payment(SUPPLIER, "10.00", "A");
    approve_batch(&mut harness, std::slice::from_ref(&paid));
    assert_covered(&mut harness, &paid);
    let payments = [
        paid,
        build_payment(SUPPLIER, "11", "B"),
        build_payment("aspen timber", "12.00", "b"),
        build_payment(SUPPLIER, "50.01", "C"),
        Payment {
            currency: "gbp".to_owned(),
            ..build_payment("\u{410}spen Timber", "7.5", "D")
        },
    ];
    let card = propose_batch(&mut harness, &payments);
    let lines = card.batch.unwrap().lines;
    let flags: Vec<_> = lines.into_iter().map(|line| line.flags).collect();
    assert_eq!(flags[0], [AlreadyPaid]);
    assert_eq!(flags[1], []);
    assert!(flags[2].contains(&Duplicate));
    assert_eq!(flags[3], [UnusualAmount]);
    assert_eq!(flags[4], [NewPayee, MixedScript]);
    assert_eq!(card.details.amount.unwrap(), "83.01 EUR + 7.50 GBP");
}
