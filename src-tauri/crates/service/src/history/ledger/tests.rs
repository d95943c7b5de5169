use super::*;
use holdpoint_model::{ApprovalRequest, ApprovalStatus, Confirmation, Outcome, OutcomeState};
use serde_json::{Value, json};

fn create_row(outcome_id: &str, payee: &str, amount: &str, state: OutcomeState) -> LedgerRow {
    let mut card = ApprovalRequest {
        agent: Some(format!("Agent {outcome_id}")),
        ..ApprovalRequest::default()
    };
    card.details.payee = Some(payee.to_owned());
    card.details.amount = Some(amount.to_owned());
    let details = card.details.clone();
    let record = json!({ "card": card, "end": "approved", "changes": [] });
    let approval_record = serde_json::from_value(record).unwrap();
    LedgerRow {
        money: find_money(&approval_record),
        reference: None,
        counted_with: None,
        possible_duplicate_of: None,
        approval_record,
        outcome: Some(Outcome {
            id: outcome_id.into(),
            details,
            state,
            ..Outcome::default()
        }),
        confirmation: Some(Confirmation {
            screenshot: None,
            order_number: Some(format!("ORD-{outcome_id}")),
        }),
        approvers: vec!["First approver".to_owned()],
    }
}

fn query_page(query: Value) -> LedgerPage {
    let rows = vec![
        create_row("a", "Alder Joinery", "1,200.10 EUR", OutcomeState::Verified),
        create_row("a", "Alder Joinery", "1,200.10 EUR", OutcomeState::Verified),
        create_row(
            "b",
            "Alder Joinery",
            "0.20 EUR",
            OutcomeState::SettledHappened,
        ),
        create_row("c", "Birch Supply", "30.00 EUR", OutcomeState::Unknown),
        create_row("d", "Birch Supply", "40.00 EUR", OutcomeState::Rejected),
        create_row("e", "Walnut Dairy", "50.00 GBP", OutcomeState::Verified),
    ];
    let query = serde_json::from_value(query).unwrap();
    build_page(rows, &LedgerFilter::new(&query).unwrap())
}

#[test]
fn totals_count_each_submit_once_and_cover_every_page() {
    let page = query_page(json!({ "offset": 1, "limit": 1 }));
    assert_eq!((page.row_count, page.rows.len()), (6, 1));
    assert_eq!(page.rows[0].outcome.as_ref().unwrap().id.0, "d");
    assert_eq!(
        json!(page.totals),
        json!([
            { "currency": "EUR", "confirmedAmount": "1200.30", "unconfirmedAmount": "30.00" },
            { "currency": "GBP", "confirmedAmount": "50.00", "unconfirmedAmount": "0.00" },
        ])
    );
}

#[test]
fn each_filter_selects_its_rows() {
    let cases = [
        (json!({ "payee": "birch" }), 2),
        (json!({ "currency": "gbp" }), 1),
        (json!({ "agent": "Agent b" }), 1),
        (json!({ "approver": "Second approver" }), 0),
        (json!({ "approver": "first approver" }), 6),
        (json!({ "minAmount": "30", "maxAmount": "40.00" }), 2),
        (json!({ "text": "birch ord-c" }), 1),
        (json!({ "mandate": "m1" }), 0),
        (json!({ "status": "denied" }), 0),
    ];
    for (query, expected_count) in cases {
        let page = query_page(query.clone());
        assert_eq!(page.row_count, expected_count, "{query}");
        assert_eq!(page.currencies, ["EUR", "GBP"]);
    }
}

#[test]
fn waived_submits_that_share_the_amount_of_their_page_count_once() {
    let mut row = create_row("a", "Birch Supply", "30.00 EUR", OutcomeState::Verified);
    row.approval_record.status = ApprovalStatus::Waived;
    assert_eq!(sum_rows(&vec![row; 3])[0].confirmed_amount, "30.00");
}
