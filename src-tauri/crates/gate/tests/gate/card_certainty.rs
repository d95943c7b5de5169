//! A card asserts an action only on evidence. Otherwise its words hold whatever the server does.

use crate::support::{
    ORIGIN, build_details, build_headline, create_edit, create_field, create_page,
};
use holdpoint_model::*;

#[test]
fn a_label_that_may_open_a_form_is_quoted() {
    let entry = create_edit("amount", "", "29.00");
    for (label, edit, expected, expected_kind) in [
        (
            "Buy now",
            None,
            "Submit “Buy now” in “Hosting”: $29.00",
            None,
        ),
        (
            "Subscribe",
            None,
            "Submit “Subscribe” in “Hosting”: $29.00",
            None,
        ),
        (
            "Pay by card",
            None,
            "Submit “Pay by card” in “Hosting”: $29.00",
            None,
        ),
        (
            "Make a payment",
            None,
            "Submit “Make a payment” in “Hosting”: $29.00",
            None,
        ),
        (
            "Make a payment",
            Some(entry),
            "Pay $29.00",
            Some(ActionKind::Pay),
        ),
        ("Place order", None, "Pay $29.00", Some(ActionKind::Pay)),
    ] {
        let page = InputContext {
            edits: Vec::from_iter(edit),
            ..create_page(label, &["Hosting", "Total $29.00"])
        };
        assert_eq!(build_headline(&page, None), expected);
        assert_eq!(
            build_details(&page, None).action_kind,
            expected_kind,
            "{label}"
        );
    }
}

#[test]
fn a_possible_purchase_warns_and_is_compared_with_earlier_orders() {
    let page = create_page("Buy now", &["Basket", "Mug $9.00", "Total $9.00"]);
    let details = build_details(&page, None);
    assert_eq!(details.warning_kinds, [WarningKind::PossiblePayment]);
    assert!(holdpoint_gate::compute_order_key(&details).is_some());
}

#[test]
fn a_label_alone_does_not_become_pay() {
    let page = create_page("Confirm order", &["Hosting", "$29.00 a month"]);
    assert_eq!(
        build_headline(&page, None),
        "Submit “Confirm order” in “Hosting”: $29.00"
    );
}

#[test]
fn a_verb_that_stores_is_quoted() {
    let page = create_page("Create and edit", &["Wiki"]);
    assert_eq!(
        build_headline(&page, Some(("FORM /create", "k=1"))),
        "Submit “Create and edit” in “Wiki”"
    );
}

#[test]
fn a_link_pays_for_certain_only_with_a_token() {
    for (query, expected) in [
        ("", "Pay invoice F-2041: €75.00, or only open a page"),
        ("?csrf=a81f09c2", "Pay invoice F-2041: €75.00"),
    ] {
        let path = format!("/invoices/7/pay{query}");
        let mut page = create_page("Pay", &["Invoice F-2041", "Total €75.00"]);
        page.control.href = Some(format!("{ORIGIN}{path}"));
        for request in [None, Some((&*format!("OPEN {path}"), ""))] {
            assert_eq!(build_headline(&page, request), expected);
        }
    }
}

#[test]
fn a_deletion_from_a_list_of_actions_may_only_ask() {
    for (label, expected_kind) in [("Go", None), ("Delete selected", Some(ActionKind::Delete))] {
        let page = InputContext {
            fields: vec![Field {
                kind: "select".to_owned(),
                ..create_field("action", "delete_selected")
            }],
            ..create_page(label, &["Bills"])
        };
        let details = build_details(&page, Some(("FORM /bills/", "action=delete_selected&id=3")));
        assert_eq!(details.action_kind, expected_kind, "{label}");
    }
}

#[test]
fn the_record_of_a_payment_is_not_called_one() {
    let transfer = "amount=75.00&payee=Oak+Ltd";
    for (label, heading, line, body, is_payment) in [
        (
            "Record payment",
            "Invoice F-2041",
            "FORM /invoices/7/pay",
            "amount=75.00",
            false,
        ),
        (
            "Mark as paid",
            "Invoice F-2041",
            "FORM /invoices/7/pay",
            "k=1",
            false,
        ),
        (
            "Save",
            "Invoice F-2041",
            "FORM /invoices/7/pay",
            "amount=75.00",
            false,
        ),
        (
            "Submit",
            "Add payment",
            "FORM /r/7/pay",
            "amount=75.00",
            false,
        ),
        ("Transfer", "Ledger", "FORM /r/7", transfer, false),
        ("Submit", "Add subscription", "FORM /r", transfer, false),
        (
            "Paid",
            "Invoice F-2041",
            "FORM /invoices/7/pay",
            "k=1",
            false,
        ),
        ("Confirm payment", "Order 2041", "FORM /r/7", "k=1", false),
        ("Confirm payment", "Checkout", "FORM /r/7", "k=1", true),
        ("Submit", "New payment", "FORM /r", transfer, true),
        (
            "Save",
            "Invoice F-2041",
            "FORM /invoices/7/pay",
            "amount=75.00&card_number=4242424242424242",
            true,
        ),
    ] {
        let page = create_page(label, &[heading, "Total €75.00"]);
        let details = build_details(&page, Some((line, body)));
        let headline = &details.headline;
        assert_eq!(
            details.action_kind == Some(ActionKind::Pay),
            is_payment,
            "{headline}"
        );
        assert_eq!(headline.starts_with("Pay"), is_payment, "{headline}");
        assert_eq!(details.amount.as_deref(), Some("€75.00"), "{headline}");
    }
}

#[test]
fn a_transfer_between_listed_accounts_is_no_payment() {
    let create_list = |name, value| Field {
        kind: "select".to_owned(),
        ..create_field(name, value)
    };
    for (destination, expected_kind) in [("To account", None), ("Payee", Some(ActionKind::Pay))] {
        let page = InputContext {
            fields: vec![
                create_list("From account", "Till"),
                create_list(destination, "Reserve"),
                create_field("amount", "20.00"),
            ],
            edits: vec![create_edit("amount", "", "20.00")],
            ..create_page("Transfer", &[])
        };
        let details = build_details(&page, None);
        assert_eq!(details.headline, "Transfer 20.00 to Reserve on app.example");
        assert_eq!(details.action_kind, expected_kind);
    }
}

#[test]
fn a_collection_in_a_path_is_no_name() {
    for (path, expected) in [
        ("/accounts/delete", "Delete “/accounts/delete”"),
        ("/wiki/Scratch/delete", "Delete “Scratch”"),
    ] {
        let request = (&*format!("POST {path}"), "{}");
        assert_eq!(
            build_headline(&InputContext::default(), Some(request)),
            expected
        );
    }
}

#[test]
fn a_transfer_form_may_only_lead_to_its_review() {
    for (label, heading, line, is_certain) in [
        ("Review transfer", "Send money", "FORM /transfers", false),
        ("Continue", "Send money", "FORM /transfers", false),
        ("Continue", "Review", "FORM /transfers", true),
        ("Continue", "Send money", "POST /transfers", true),
        ("Send money", "Send money", "FORM /transfers", true),
    ] {
        let page = create_page(label, &[heading]);
        let details = build_details(&page, Some((line, "amount=75.00&payee=Oak+Ltd")));
        let headline = &details.headline;
        assert!(headline.contains("75.00 to Oak Ltd"), "{headline}");
        assert_eq!(headline.starts_with("Pay"), is_certain, "{headline}");
        assert_eq!(details.warnings.is_empty(), is_certain, "{headline}");
    }
}

#[test]
fn a_noun_in_a_path_pays_only_beside_an_amount() {
    for (line, expected_kind) in [("Maps", None), ("Total $9.00", Some(ActionKind::Pay))] {
        let page = create_page("Submit", &["Library", line]);
        let details = build_details(&page, Some(("FORM /book/", "k=1")));
        assert_eq!(details.action_kind, expected_kind);
    }
}

#[test]
fn a_button_may_ask_first_unless_its_route_or_a_question_agrees() {
    for (path, line, is_certain) in [
        (None, "Lease", false),
        (Some("/handler"), "Lease", false),
        (Some("/files/7/delete"), "Lease", true),
        (Some("/handler"), "This cannot be undone.", true),
        (None, "This cannot be undone.", false),
        (
            None,
            "Do you want to delete this file? This cannot be undone.",
            true,
        ),
    ] {
        let mut page = create_page("Delete file", &["Files", line]);
        page.control.form = path.map(|path| Form {
            method: "POST".to_owned(),
            action: format!("{ORIGIN}{path}"),
        });
        let details = build_details(&page, None);
        assert_eq!(
            details.headline.ends_with(", or open its confirmation"),
            !is_certain,
            "{path:?} {line}"
        );
        assert_eq!(details.action_kind, Some(ActionKind::Delete));
    }
}

#[test]
fn buy_now_pays_under_the_total_of_a_checkout() {
    let page = InputContext {
        url: format!("{ORIGIN}/checkout/review"),
        ..create_page("Buy now", &["Your message", "Total $9.00"])
    };
    assert_eq!(build_headline(&page, None), "Pay $9.00");
}

#[test]
fn a_payment_that_a_merchant_collects_is_not_called_paying() {
    for label in ["Settle payment", "Capture payment"] {
        let page = InputContext {
            context: format!("Payment $83.00 Authorized\n{label}"),
            ..create_page(label, &["Order 12", "Total $83.00"])
        };
        let details = build_details(&page, None);
        assert!(details.headline.contains(label), "{}", details.headline);
        assert_eq!(details.amount.as_deref(), Some("$83.00"));
        assert_eq!(details.action_kind, None);
    }
}

#[test]
fn a_scripted_refund_states_only_a_price_beside_it() {
    for (context, expected_amount) in [("Modify order", None), ("Total $83.00", Some("$83.00"))] {
        let page = InputContext {
            context: context.to_owned(),
            ..create_page("Issue refund", &["Order 12", "Total $83.00"])
        };
        let details = build_details(&page, None);
        assert_eq!(details.amount.as_deref(), expected_amount);
        assert!(details.headline.ends_with(", or open its confirmation"));
    }
}
