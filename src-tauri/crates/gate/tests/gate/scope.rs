//! Page changes that void an approval, and requests that contradict it or are covered by it.

use crate::support::{create_field, create_page, create_raw_request, create_request};
use holdpoint_gate::{
    Transaction, compute_control_key, compute_submit_key, decode_request, find_changes,
    find_mismatch, is_confirmation_of, is_plain_read,
};
use holdpoint_model::{Field, InputContext, RawRequest, RequestId};
use holdpoint_redaction::Redactor;

fn voids_approval(before: &str, after: &str) -> bool {
    let create_context = |line| create_page("Pay", &["Review", line, "Order total $40.00"]);
    !find_changes(
        &create_context(before),
        &InputContext {
            read_at: 40_000,
            ..create_context(after)
        },
        &[],
        &Redactor::default(),
    )
    .is_empty()
}

#[test]
fn a_changed_amount_payee_currency_or_item_voids_an_approval() {
    for (before, after) in [
        ("Lamp $40.00", "Lamp $400.00"),
        ("Lamp $40.00", "Lamp €40.00"),
        ("Amount 25.00", "Amount 2.500"),
        ("Amount 40.00 EUR", "Amount 40.00 GBP"),
        ("To Robin Vale", "To Mallory"),
        ("Robin Vale", "Mallory"),
        ("1 × Lamp", "2 × Lamp"),
        ("For 12 months", "For 24 months"),
        ("Car hire, 2 hours", "Car hire, 9 hours"),
        ("To Robin, held for 09:59", "To Mallory, held for 09:58"),
        ("", "Gift wrap $5.00"),
        ("", "Extended warranty"),
        ("Extended warranty", ""),
        ("Table for 2 people", "Table for 12 people"),
        (
            "Lamp $40.00, 12 people are viewing this",
            "Lamp $90.00, 12 people are viewing this",
        ),
        ("Appointment at 10:30", "Appointment at 14:30"),
        ("Appointment at 10:30", "Appointment at 10:00"),
        ("Appointment at 10:30", "Appointment at 10:45"),
        ("10:30 AM", "10:30 PM"),
        ("Departs 14:32", "Departs 10:17"),
        ("At 10:30, held for 09:59", "At 14:30, held for 09:20"),
        ("Massage, 30 minutes", "Massage, 90 minutes"),
    ] {
        assert!(voids_approval(before, after), "{before} → {after}");
    }
}

#[test]
fn clocks_adverts_and_toasts_do_not_void_an_approval() {
    for (before, after) in [
        ("Seats held for 09:59", "Seats held for 09:7"),
        ("Expires in 59 seconds", "Expires in 1 second"),
        ("Rate locked for 30s", "Rate locked for 9s"),
        ("Rate locked for 4m 30s", "Rate locked for 59s"),
        ("Updated just now", "Updated 2 minutes ago"),
        ("Saved 1 hour ago", "Saved 2 hours ago"),
        ("2027-01-04T10:00:00.120Z", "2027-01-04T10:00:01.870Z"),
        ("Noch 40 Sekunden", "Noch 12 Sekunden"),
        ("Sponsored: Kettle $9.00", "Sponsored: Mug $4.00"),
        ("12 people are viewing this", "14 people are viewing this"),
        ("12 people are looking", "1 person is looking"),
        ("", "3 others are looking at this room"),
        (
            "12 Personen sehen sich das gerade an",
            "9 Personen sehen sich das gerade an",
        ),
        ("12人が閲覧中", "15人が閲覧中"),
        ("09:59", "09:19"),
        ("10:00 left", "09:20 left"),
        ("It is 23:59", "It is 00:00"),
        ("11:59:50 AM", "12:00:30 PM"),
        ("Pay in 10 minutes", "Pay in 9 minutes"),
        ("", "Connection restored"),
    ] {
        assert!(!voids_approval(before, after), "{before} → {after}");
    }
}

#[test]
fn a_panel_beside_the_main_content_is_bound_unless_it_is_an_advert() {
    let create_context = |heading: &str, line: &str| InputContext {
        side_panels: vec![vec![heading.to_owned(), line.to_owned()]],
        ..create_page("Continue", &["Review", "Total $40.00"])
    };
    let is_voided = |shown, current, held: &[_]| {
        !find_changes(&shown, &current, held, &Redactor::default()).is_empty()
    };
    let order = create_request("POST /orders", "{}");
    for held in [&[][..], &[&order]] {
        assert!(is_voided(
            create_context("Your order", "Total $40.00"),
            create_context("Your order", "Total $90.00"),
            held
        ));
        assert!(!is_voided(
            create_context("You may also like", "Mug $4.00"),
            create_context("You may also like", "Kettle $9.00"),
            held
        ));
    }
}

#[test]
fn a_held_request_is_voided_by_a_new_item_or_time_and_not_by_what_the_page_says_meanwhile() {
    let shown = create_page(
        "Continue",
        &["Review", "At 10:30", "Lamp $40.00", "Total $40.00"],
    );
    for (lines, is_voided) in [
        (
            &[
                "Review",
                "At 10:30",
                "Lamp $40.00",
                "Extended warranty",
                "Total $40.00",
            ][..],
            true,
        ),
        (&["Review", "At 14:30", "Lamp $40.00", "Total $40.00"], true),
        (
            &[
                "Review",
                "At 10:30",
                "Lamp $40.00",
                "Total $40.00",
                "Thank you",
            ],
            false,
        ),
    ] {
        let changes = find_changes(
            &shown,
            &create_page("Continue", lines),
            &[&create_request("POST /orders", "{}")],
            &Redactor::default(),
        );
        assert_eq!(!changes.is_empty(), is_voided, "{lines:?}");
    }
}

#[test]
fn a_header_can_make_a_read_a_write_and_never_the_reverse() {
    for (line, value, method) in [
        ("IMAGE /notes/7", "delete", "DELETE"),
        ("GET /notes", "POST", "POST"),
        ("PUT /notes/7", "GET", "PUT"),
    ] {
        let raw = RawRequest {
            headers: vec![("x-http-method-override".to_owned(), value.to_owned())],
            ..create_raw_request(line, b"")
        };
        assert!(!is_plain_read(&raw));
        assert_eq!(
            decode_request(RequestId(1), &raw, &Redactor::default())
                .write
                .endpoint
                .method,
            method
        );
    }
}

fn create_transfer_form(fields: &[(&str, &str)]) -> InputContext {
    let fields = fields.iter().map(|(name, value)| Field {
        hidden: name.contains("csrf"),
        ..create_field(name, value)
    });
    InputContext {
        fields: fields.collect(),
        ..create_page("Send money", &["Review", "Balance 9,000.00 EUR"])
    }
}

#[test]
fn a_changed_field_is_shown_and_a_rotated_token_is_not() {
    let (before, after) = (
        create_transfer_form(&[("amount", "80"), ("csrf", "aaaa")]),
        create_transfer_form(&[("amount", "800"), ("csrf", "bbbb")]),
    );
    let changes = find_changes(&before, &after, &[], &Redactor::default());
    let changes: Vec<_> = changes
        .iter()
        .map(|change| (&*change.field, &*change.before, &*change.after))
        .collect();
    assert_eq!(changes, [("amount", "80", "800")]);
}

#[test]
fn a_held_request_is_voided_only_by_a_total_that_its_bytes_do_not_pin() {
    let [shown, raised, loading] = ["Total $40.00", "Total $90.00", "Working…"]
        .map(|line| create_page("Continue", &["Review", line]));
    let is_voided = |current, body| {
        !find_changes(
            &shown,
            current,
            &[&create_request("POST /orders", body)],
            &Redactor::default(),
        )
        .is_empty()
    };
    assert!(is_voided(&raised, "{}"));
    assert!(!is_voided(&raised, r#"{"amount":40}"#));
    assert!(!is_voided(&loading, "{}"));
}

#[test]
fn a_held_request_that_names_no_payee_or_amount_is_bound_to_the_page_s() {
    let [shown, current] = ["To Robin Vale, 40.00 EUR", "To Sam Reed, 90.00 EUR"]
        .map(|line| create_page("Continue", &["Review", line]));
    let count_changes = |body| {
        find_changes(
            &shown,
            &current,
            &[&create_request("POST /transfers", body)],
            &Redactor::default(),
        )
        .len()
    };
    assert_eq!(
        [
            count_changes(r#"{"draft":7}"#),
            count_changes(r#"{"amount":40}"#),
            count_changes(r#"{"amount":40,"payee":"Robin Vale"}"#)
        ],
        [2, 1, 0]
    );
}

#[test]
fn an_approval_is_not_spent_on_another_action() {
    let (deleting, paying) = (
        create_page("Delete draft", &["Notes"]),
        create_page("Send money", &["To Robin Vale, 40.00 EUR"]),
    );
    assert!(
        find_mismatch(
            &deleting,
            &create_request("POST /transfers", r#"{"to":"acct-7731","amount":"900.00"}"#)
        )
        .is_some()
    );
    assert!(find_mismatch(&deleting, &create_request("POST /drafts/7/delete", "{}")).is_none());
    assert!(find_mismatch(&paying, &create_request("POST /account/delete", "{}")).is_some());
}

#[test]
fn a_request_may_reword_the_card_but_not_contradict_it() {
    let typed = create_transfer_form(&[
        ("payee", "Robin Vale"),
        ("amount", "1,250.00"),
        ("csrf", "aaaa"),
    ]);
    let written = create_page(
        "Send money",
        &[
            "Review",
            "To Robin Vale, 1,250.00 EUR",
            "Balance 9,000.00 EUR",
            "Recent: Sam Reed",
        ],
    );
    for shown in [&typed, &written] {
        for (body, is_mismatch) in [
            (
                r#"{"payee":"Robin Vale","amount":"1250.00","csrf":"bbbb","nonce":"x1"}"#,
                false,
            ),
            (
                r#"{"payee":"robin vale","amount":125000,"currency":"eur"}"#,
                false,
            ),
            (r#"{"payee":"acct_81723","amount":1250}"#, false),
            (r#"{"payee":"Mallory","amount":1250}"#, true),
            (r#"{"payee":"Sam Reed","amount":1250}"#, true),
            (r#"{"transfer":{"recipient":{"name":"Mallory"}}}"#, true),
            (r#"{"payee":"Robin Vale","amount":12500}"#, true),
            (r#"{"payee":"Robin Vale","amount":9000}"#, true),
            (
                r#"{"payee":"Robin Vale","amount":1250,"currency":"GBP"}"#,
                true,
            ),
        ] {
            assert_eq!(
                find_mismatch(shown, &create_request("POST /transfers", body)).is_some(),
                is_mismatch,
                "{body} {:?}",
                shown.fields
            );
        }
    }
    assert!(
        find_mismatch(
            &typed,
            &create_request("FORM /transfers", "payee=Robin+Vale&amount=125000")
        )
        .is_some(),
        "a form sends no cents"
    );
}

#[test]
fn an_account_number_or_an_address_contradicts_only_another() {
    for (line, payee, is_mismatch) in [
        (
            "To Robin Vale, DE89 3704 0044 0532 0130 00",
            "DE89370400440532013000",
            false,
        ),
        (
            "To Robin Vale, DE89 3704 0044 0532 0130 00",
            "GB29NWBK60161331926819",
            true,
        ),
        ("To Robin Vale", "GB29NWBK60161331926819", false),
        ("To Robin Vale", "robin@example.com", false),
        ("To robin@example.com", "robin@example.org", true),
        ("To Robin Vale", "Rob", true),
    ] {
        let sent = create_request("POST /transfers", &format!(r#"{{"payee":"{payee}"}}"#));
        assert_eq!(
            find_mismatch(&create_page("Send money", &["Review", line]), &sent).is_some(),
            is_mismatch,
            "{line}: {payee}"
        );
    }
}

#[test]
fn only_a_later_stage_of_the_same_payment_shares_its_approval() {
    let shown = create_page("Pay", &["Checkout", "Total $40.00"]);
    let card = ("POST /v1/tokens", "card[number]=4242424242424242");
    let payment = ("POST /payments", r#"{"amount":4000,"token":"tok_1"}"#);
    let complete_transfer = r#"{"amount":"40.00","payee":"Robin Vale"}"#;
    for (earlier, next, expected) in [
        (&[card][..], payment, true),
        (&[card, payment], ("POST /payments/17/3ds", "{}"), true),
        (
            &[card, payment],
            ("POST /payments/17/capture", r#"{"amount":4000}"#),
            true,
        ),
        (&[card], ("POST /payments", r#"{"amount":9900}"#), false),
        (
            &[card],
            ("POST /payments", r#"{"amount":4000,"payee":"Mallory"}"#),
            false,
        ),
        (&[card, payment], payment, false),
        (
            &[card, payment],
            ("POST /charges", r#"{"amount":4000}"#),
            false,
        ),
        (&[payment], ("POST /subscriptions", "{}"), false),
        (&[payment], ("POST /newsletter/confirm", "{}"), false),
        (&[payment], ("POST /account/delete/confirm", "{}"), false),
        (
            &[("POST /invoices/7/pay", "{}")],
            ("POST /invoices/7/confirm", "{}"),
            true,
        ),
        (
            &[("POST /invoices/7/pay", "{}")],
            ("POST /invoices/8/confirm", "{}"),
            false,
        ),
        (
            &[("POST /transfers", complete_transfer)],
            ("POST /v2/transfers/execute", complete_transfer),
            false,
        ),
        (
            &[("POST /notes", "{}")],
            ("POST /notes/confirm", "{}"),
            false,
        ),
    ] {
        let mut transaction = Transaction::new(Some(shown.clone().into()));
        for (line, body) in earlier {
            transaction.add_stage(create_request(line, body).into());
        }
        let evidence = transaction.find_stage_evidence(&create_request(next.0, next.1), &[]);
        assert_eq!(evidence.is_some(), expected, "{next:?}");
    }
}

#[test]
fn an_approval_covers_its_own_confirmation_and_no_other() {
    let approved = create_page("Send money", &["Review", "To Robin Vale, 80.00 EUR"]);
    for (label, question, expected) in [
        ("Confirm", "Send 80.00 EUR to Robin Vale?", true),
        ("Yes", "Are you sure?", true),
        ("Cancel", "Send 80.00 EUR to Robin Vale?", false),
        ("Confirm", "Send 800.00 EUR to Robin Vale?", false),
        ("Confirm", "Send 80.00 GBP to Robin Vale?", false),
        ("Confirm", "Send 80.00 EUR to Mallory?", false),
        ("Yes", "Delete this account?", false),
    ] {
        let mut next = create_page(label, &[question]);
        next.control.in_dialog = true;
        assert_eq!(
            is_confirmation_of(&approved, &next),
            expected,
            "{label}: {question}"
        );
    }
}

#[test]
fn confirmation_of_another_record_or_of_more_rows_is_not_covered() {
    let approved = create_page(
        "Delete",
        &["notes.txt, invoice 1008, from sales@example.com"],
    );
    for (question, expected) in [
        ("Delete notes.txt?", true),
        ("Delete invoice 1008? It is kept for 30 days.", true),
        ("Delete 1 file?", true),
        ("Delete payroll.xlsx?", false),
        ("Delete the file from office@example.com?", false),
        ("Delete invoice 100?", false),
        ("Delete invoice 7?", false),
        ("Delete all 12 files?", false),
        ("Delete 12 files", false),
    ] {
        let mut next = create_page("Yes", &[question]);
        next.control.in_dialog = true;
        next.context = question.to_owned();
        assert_eq!(is_confirmation_of(&approved, &next), expected, "{question}");
    }
}

#[test]
fn keys_distinguish_submits_but_ignore_tokens_or_passwords() {
    let create_form = |amount, token, password| {
        create_transfer_form(&[("amount", amount), ("csrf", token), ("password", password)])
    };
    assert_eq!(
        compute_submit_key(&create_form("80", "aaaa", "first-one")),
        compute_submit_key(&create_form("80", "bbbb", "other-one"))
    );
    assert_ne!(
        compute_submit_key(&create_form("80", "aaaa", "")),
        compute_submit_key(&create_form("81", "aaaa", ""))
    );
    assert_eq!(
        compute_control_key(&create_form("80", "aaaa", "")),
        compute_control_key(&create_form("81", "aaaa", ""))
    );
    let compute_digest = |body| create_request("POST /transfers", body).write.digest;
    assert_eq!(
        compute_digest(r#"{"amount":8,"nonce":"a","ts":1}"#),
        compute_digest(r#"{"nonce":"b","ts":2,"amount":8}"#)
    );
    assert_ne!(
        compute_digest(r#"{"amount":8,"ref":"rent"}"#),
        compute_digest(r#"{"amount":9,"ref":"rent"}"#)
    );
}
