//! A card states an amount or a payee only if it is known.

use crate::support::{
    build_details, build_headline, create_edit, create_field, create_page, create_request,
};
use holdpoint_gate::find_mismatch;
use holdpoint_model::*;

#[test]
fn fees_thresholds_and_measurements_are_not_the_amount() {
    for (label, lines, expected) in [
        ("Place order", &["+ €3.10", "Bank transfer"][..], None),
        ("Place order", &["Booking fee €3.10"], None),
        ("Place order", &["€3.10 booking fee"], None),
        ("Place order", &["Versand", "3,10 €"], None),
        ("Place order", &["Free gift with orders over $75"], None),
        ("Save", &["Lunch may cost $20."], None),
        ("Confirm", &["Total $0.00"], None),
        ("Submit", &["Total time 0.042 s"], None),
        (
            "Place order",
            &["Desk lamp $30.00 incl. tax"],
            Some("$30.00"),
        ),
        ("Pay fee", &["Late fee $12.00"], Some("$12.00")),
        (
            "Place order",
            &["Total €70.00", "How to pay", "+ €3.10"],
            Some("€70.00"),
        ),
        (
            "Place order",
            &[
                "Total €70.00",
                "Now choose how you would like to pay.",
                "€3.10",
            ],
            Some("€70.00"),
        ),
        ("Place order", &["Total 30.00"], Some("30.00")),
        ("Place order", &["Total €70.00", "+ €3.10"], Some("€70.00")),
    ] {
        let details = build_details(&create_page(label, lines), None);
        assert_eq!(details.amount.as_deref(), expected, "{lines:?}");
    }
}

#[test]
fn a_price_that_the_card_omits_is_not_approved() {
    let page = create_page("Place order", &["Review", "Booking fee €3.10"]);
    for body in [r#"{"amount":"3.10"}"#, r#"{"amount":"300"}"#] {
        assert!(find_mismatch(&page, &create_request("POST /orders", body)).is_some());
    }
}

#[test]
fn a_stored_record_is_no_payment_and_its_lines_are_not_added_up() {
    let page = create_page("Submit", &["New entry"]);
    for (body, expected_amount) in [
        (
            r#"{"payee":"Oak Ltd","lines":[{"amount":"12.50"},{"amount":"-12.50"}]}"#,
            Some("12.50"),
        ),
        (
            r#"{"payee":"Oak Ltd","lines":[{"amount":"12.50"},{"amount":"3.00"}]}"#,
            None,
        ),
        ("lines-TOTAL_FORMS=3&total_time=2", None),
    ] {
        let details = build_details(&page, Some(("POST /api/entries", body)));
        assert_eq!(
            (details.action_kind, details.amount.as_deref()),
            (None, expected_amount),
            "{body}"
        );
    }
}

#[test]
fn money_is_a_decimal_with_a_currency_only_if_that_is_certain() {
    for (total, body, expected) in [
        ("1.234,50 €", "{}", Some(("1234.50", Some("EUR")))),
        ("£48,200.00", "{}", Some(("48200.00", Some("GBP")))),
        ("$9.00", "{}", Some(("9.00", None))),
        (
            "$9.00",
            r#"{"amount":900,"currency":"cad"}"#,
            Some(("9.00", Some("CAD"))),
        ),
        ("310.500 KWD", "{}", Some(("310.500", Some("KWD")))),
        (
            "€120.50",
            r#"{"amount":{"__class__":"Decimal","decimal":"99.5"}}"#,
            Some(("99.5", None)),
        ),
        ("1.250", "{}", None),
    ] {
        let page = create_page("Pay", &["Review", &format!("Total {total}")]);
        let money = build_details(&page, Some(("POST /pay", body))).money;
        let actual = money
            .as_ref()
            .map(|money| (money.amount.as_str(), money.currency.as_deref()));
        assert_eq!(actual, expected, "{total}");
    }
}

#[test]
fn both_values_of_a_disagreement_are_listed() {
    let page = create_page("Pay", &["Review", "Total €80.00"]);
    let details = build_details(
        &page,
        Some(("POST /pay", r#"{"amount":"900","currency":"EUR"}"#)),
    );
    let expected = Disagreement {
        fact: FactName::Amount,
        page: "€80.00".to_owned(),
        request: "900 EUR".to_owned(),
    };
    assert_eq!(details.disagreements, [expected]);
    assert_eq!(details.warning_kinds, [WarningKind::Disagreement]);
}

#[test]
fn an_account_total_is_not_the_amount_of_an_entry() {
    for (name, expected) in [("Value", Some("7.40")), ("Cash", None)] {
        let field = Field {
            kind: "number".to_owned(),
            ..create_field(name, "7.40")
        };
        let page = InputContext {
            fields: vec![field],
            edits: vec![create_edit(name, "", "7.40")],
            context: String::new(),
            ..create_page("Withdraw", &["Till", "Total €942.10"])
        };
        assert_eq!(build_details(&page, None).amount.as_deref(), expected);
    }
}

#[test]
fn saving_a_record_states_its_amount_only_if_that_was_edited() {
    for (edit, expected) in [
        (create_edit("status", "Open", "Closed"), None),
        (create_edit("amount", "30.00", "35.00"), Some("35.00")),
    ] {
        let page = InputContext {
            edits: vec![edit],
            ..create_page("Save order", &["Order 14"])
        };
        let request = (
            "FORM /records/14",
            "status=Closed&shipping_total=5.00&amount=35.00",
        );
        assert_eq!(
            build_details(&page, Some(request)).amount.as_deref(),
            expected
        );
    }
}

#[test]
fn the_label_of_an_empty_field_is_no_payee() {
    let page = InputContext {
        fields: vec![
            create_field("Recipient", ""),
            create_field("Recipient Branch", ""),
        ],
        ..create_page(
            "Pay",
            &["Transfer", "Recipient", "Recipient Branch", "Total €9.00"],
        )
    };
    assert_eq!(build_details(&page, None).payee, None);
}

#[test]
fn a_tendered_amount_is_not_what_is_paid() {
    for (change_line, expected_headline, expected_amount) in [
        ("Change due: $8.00", "Pay $42.00 with 50 tendered", None),
        ("Change due: $0.00", "Pay 50", Some("50")),
        ("Change due: $3.00", "Pay 50", Some("50")),
        ("Balance $8.00", "Pay 50", Some("50")),
    ] {
        let page = InputContext {
            fields: vec![create_field("amount", "50")],
            ..create_page("Pay now", &["Subtotal $42.00", change_line])
        };
        for request in [None, Some(("POST /pay", r#"{"amount":50}"#))] {
            assert_eq!(build_headline(&page, request), expected_headline);
            let details = build_details(&page, request);
            assert_eq!(details.amount.as_deref(), expected_amount);
        }
    }
}

#[test]
fn a_partial_total_is_not_the_amount() {
    for (lines, expected) in [
        (&["Total €120.00", "Total VAT €20.00"][..], Some("€120.00")),
        (
            &["Total €120.00", "Total excl. VAT €100.00"],
            Some("€120.00"),
        ),
        (&["Total €120.00", "Total paid €0.00"], Some("€120.00")),
        (
            &["Total €100.00", "Total incl. VAT €120.00"],
            Some("€120.00"),
        ),
        (&["Total before tax €100.00"], None),
        (
            &["Total 135.00", "Total cost 0.00 Margin 100.0"],
            Some("135.00"),
        ),
        (&["Total 100.00 20.00 120.00"], Some("120.00")),
        (&["Mug €9.00", "Total €9.00", "Shipping €5.00"], None),
        (
            &["Mug €4.00", "Total €9.00", "Shipping €5.00"],
            Some("€9.00"),
        ),
        (&["Total €9.00", "Total €4.00", "Total €5.00"], None),
    ] {
        let details = build_details(&create_page("Place order", lines), None);
        assert_eq!(details.amount.as_deref(), expected, "{lines:?}");
    }
}

#[test]
fn a_unit_price_is_not_the_amount_of_several_units() {
    for (quantity, is_stated) in [("1", true), ("3", false)] {
        let product = InputContext {
            fields: vec![create_field("quantity", quantity)],
            ..create_page("Place order", &["Desk lamp", "$30.00"])
        };
        assert_eq!(build_details(&product, None).amount.is_some(), is_stated);
        let invoice_line = InputContext {
            fields: vec![
                create_field("quantity", quantity),
                create_field("amount", "30.00"),
            ],
            ..create_page("Save", &["New invoice"])
        };
        let request = (
            "FORM /invoices",
            &*format!("quantity={quantity}&amount=30.00"),
        );
        assert_eq!(
            build_details(&invoice_line, Some(request)).amount.is_some(),
            is_stated
        );
    }
}

#[test]
fn the_total_of_a_table_is_not_the_amount_of_one_row() {
    let row = "B-17 $8.00 $2.00 Approve";
    let cells = [("Bill", "B-17"), ("Net", "$8.00"), ("Tax", "$2.00")];
    let page = InputContext {
        context: row.to_owned(),
        row_cells: Vec::from(cells.map(|(header, text)| TableCell {
            header: header.to_owned(),
            text: text.to_owned(),
        })),
        ..create_page(
            "Approve",
            &["Bills", row, "B-18 $5.00 Approve", "Total $15.00"],
        )
    };
    assert_eq!(build_details(&page, None).amount, None);
}

#[test]
fn a_field_for_tendered_cash_is_not_what_is_paid() {
    let page = InputContext {
        fields: vec![create_field("amount_tendered", "50")],
        ..create_page("Pay now", &["Total $42.00"])
    };
    assert_eq!(build_headline(&page, None), "Pay $42.00 with 50 tendered");
}

#[test]
fn the_addressee_of_an_invoice_is_not_its_payee() {
    for (heading, caption, expected) in [
        ("Invoice F-2041", "To:", None),
        ("Invoice F-2041", "Pay to:", Some("Oak Ltd")),
        ("Review", "To:", Some("Oak Ltd")),
    ] {
        let page = create_page("Pay now", &[heading, caption, "Oak Ltd", "Total $9.00"]);
        assert_eq!(
            build_details(&page, None).payee.as_deref(),
            expected,
            "{heading} {caption}"
        );
    }
}

#[test]
fn a_total_behind_a_question_about_something_else_is_not_the_amount() {
    for (question, expected) in [
        ("Archive this contact?", None),
        ("Go ahead?", Some("$30.00")),
    ] {
        let mut page = create_page("OK", &[question, "Total $30.00"]);
        page.context = question.to_owned();
        page.control.in_dialog = true;
        assert_eq!(build_details(&page, None).amount.as_deref(), expected);
    }
}

#[test]
fn a_list_beside_a_stored_record_does_not_name_its_payee() {
    for (form_text, expected) in [("Save", None), ("Payee: Oak Ltd\nSave", Some("Oak Ltd"))] {
        let page = InputContext {
            context: form_text.to_owned(),
            ..create_page("Save", &["Entries", "Payee: Oak Ltd"])
        };
        let details = build_details(&page, Some(("FORM /entries", "amount=9.00")));
        assert_eq!(details.payee.as_deref(), expected);
    }
}

#[test]
fn a_price_is_left_out_if_what_was_entered_may_change_it_or_is_unrelated() {
    for (label, heading, (name, value), expected) in [
        ("Submit", "Dashboard", ("Phone", "0113"), None),
        ("Submit", "Your order", ("Phone", "0113"), Some("$30.00")),
        ("Refund items", "Order 3", ("Lamp", "1"), None),
        ("Add stock", "Lamp", ("amount", "12"), None),
        ("Add expense", "Lamp", ("amount", "12"), Some("12")),
    ] {
        let page = InputContext {
            context: label.to_owned(),
            fields: vec![create_field(name, value)],
            edits: vec![create_edit(name, "", value)],
            ..create_page(label, &[heading, "Total $30.00"])
        };
        assert_eq!(
            build_details(&page, None).amount.as_deref(),
            expected,
            "{label} {heading}"
        );
    }
}

#[test]
fn a_message_about_an_order_has_no_amount() {
    for (label, expected) in [
        ("Resend order", None),
        ("Send reminder", None),
        ("Send order", Some("$30.00")),
    ] {
        let page = create_page(label, &["Order 3", "Total $30.00"]);
        assert_eq!(
            build_details(&page, None).amount.as_deref(),
            expected,
            "{label}"
        );
    }
}
