//! Facts that a column's header, a field's label or a caption identifies, each beside a look-alike that must state nothing.

use crate::support::{
    build_details, build_headline, create_edit, create_field, create_page, create_request,
    create_row,
};
use holdpoint_gate::find_changes;
use holdpoint_model::*;
use holdpoint_redaction::Redactor;

fn create_cells(cells: &[(&str, &str)]) -> Vec<TableCell> {
    let create_cell = |(header, text): &(&str, &str)| TableCell {
        header: (*header).to_owned(),
        text: (*text).to_owned(),
    };
    cells.iter().map(create_cell).collect()
}

fn create_order_table(total_header: &str, other_line: &str) -> InputContext {
    let lines = ["Review", "Hosting €20.00 €23.80", other_line];
    InputContext {
        priced_row_cells: create_cells(&[
            ("Product", "Hosting"),
            ("Net", "€20.00"),
            (total_header, "€23.80"),
        ]),
        ..create_page("Place order", &lines)
    }
}

#[test]
fn a_column_is_the_total_only_if_nothing_else_has_a_price() {
    for (header, other_line, expected) in [
        ("Total", "Thank you", Some("€23.80")),
        ("Total", "Set-up €5.00", None),
        ("VAT total", "Thank you", None),
    ] {
        let details = build_details(&create_order_table(header, other_line), None);
        assert_eq!(details.amount.as_deref(), expected, "{header} {other_line}");
        assert_eq!(details.items.len(), usize::from(expected.is_some()));
    }
}

#[test]
fn another_priced_line_voids_the_approval_of_a_column_total() {
    let shown = create_order_table("Total", "Thank you");
    let request = create_request("POST /orders", "{}");
    for (lines, is_void) in [
        (&["Review", "Hosting €30.00 €35.70"][..], true),
        (&["Review", "Hosting €20.00 €23.80", "Please wait"], false),
    ] {
        let current = create_page("Place order", lines);
        let changes = find_changes(&shown, &current, &[&request], &Redactor::default());
        assert_eq!(!changes.is_empty(), is_void, "{lines:?}");
    }
}

#[test]
fn the_headers_of_a_row_give_its_name_and_its_recipient() {
    for (label, header, expected) in [
        (
            "Send",
            "To",
            "Send “Recall” to depot@example.com, or open its confirmation",
        ),
        ("Send", "From", "Send “Recall”, or open its confirmation"),
        ("Delete", "To", "Delete “Recall”, or open its confirmation"),
    ] {
        let row = format!("Recall depot@example.com {label}");
        let page = InputContext {
            row_cells: create_cells(&[("Subject", "Recall"), (header, "depot@example.com")]),
            ..create_row(label, &row, &format!("Offer {label}"))
        };
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn a_journal_entry_has_an_amount_only_if_one_debit_equals_one_credit() {
    let page = create_page("Save", &["New entry"]);
    for (body, expected) in [
        ("l0-debit=40.00&l0-credit=0&l1-credit=40.00", Some("40.00")),
        ("l0-debit=40.00&l1-credit=35.00", None),
        ("l0-debit=40&l1-debit=5&l2-credit=40&l3-credit=5", None),
        ("debit_account=40&credit_account=40", None),
    ] {
        let details = build_details(&page, Some(("FORM /entries", body)));
        assert_eq!(details.amount.as_deref(), expected, "{body}");
    }
}

#[test]
fn labelled_fields_give_the_amount_and_the_merchant_that_the_request_carries() {
    let page = InputContext {
        fields: vec![
            create_field("Merchant", "Oak Ltd"),
            Field {
                name: "subtotal".to_owned(),
                ..create_field("Amount", "12.50")
            },
        ],
        ..create_page("Save", &["New entry"])
    };
    for (body, expected) in [
        ("m=Oak+Ltd&subtotal=12.50", [Some("12.50"), Some("Oak Ltd")]),
        ("m=Elm+Ltd&subtotal=12.50", [Some("12.50"), None]),
        ("m=Oak+Ltd&subtotal=1250", [None, None]),
    ] {
        let details = build_details(&page, Some(("FORM /entries", body)));
        let actual = [details.amount.as_deref(), details.payee.as_deref()];
        assert_eq!(actual, expected, "{body}");
    }
}

#[test]
fn a_captioned_vendor_is_stated_only_on_the_page_of_one_bill() {
    let lines = [
        "Review",
        "Vendor",
        "Oak Ltd",
        "Total $75.00",
        "Account Credit Debit",
        "Total $0.00 $0.00",
    ];
    for (title, expected) in [("Bill B-17", Some("Oak Ltd")), ("Bills", None)] {
        let page = InputContext {
            title: title.to_owned(),
            ..create_page("Approve", &lines)
        };
        let details = build_details(&page, None);
        assert_eq!(details.amount.as_deref(), Some("$75.00"));
        assert_eq!(details.payee.as_deref(), expected, "{title}");
    }
}

#[test]
fn a_confirmation_page_names_its_record_and_not_its_way_back() {
    for (lines, expected) in [
        (
            &["Delete list: Audit?", "Return to Audit Delete"][..],
            "Delete list: Audit",
        ),
        (
            &[
                "Remove plan",
                "Are you sure you want to delete this plan?",
                "Plan name: Legacy",
            ],
            "Delete this plan: “Legacy”",
        ),
    ] {
        assert_eq!(
            build_headline(&create_page("Delete", lines), None),
            expected
        );
    }
}

#[test]
fn a_label_is_dropped_only_if_it_says_nothing() {
    for (label, expected) in [
        ("Done", "Submit “Done” for “Audit”"),
        ("OK", "Submit “Audit”"),
    ] {
        let page = create_row(label, &format!("Audit {label}"), &format!("Lease {label}"));
        assert_eq!(build_headline(&page, Some(("FORM /t/2", ""))), expected);
    }
}

#[test]
fn the_name_of_an_icon_is_not_part_of_a_changed_label() {
    for (label, expected) in [
        ("attach_money Price", "Price"),
        ("unit_price", "unit_price"),
    ] {
        let page = InputContext {
            edits: vec![create_edit(label, "1", "2")],
            ..create_page("Save", &["Lamp"])
        };
        assert_eq!(build_details(&page, None).changes[0].label, expected);
    }
}

#[test]
fn the_price_of_a_delivery_option_is_never_the_amount() {
    for (option_caption, total_lines, expected) in [
        (
            "Carrier",
            ["Total", "(incl. tax $2.00)", "$25.00"],
            Some("$25.00"),
        ),
        ("Carrier", ["Total", "in US dollars", "$25.00"], None),
        ("Shipping method", ["Lamp $20.00", "All in", "$25.00"], None),
    ] {
        let form_lines = ["Checkout", option_caption, "Standard $5.00"];
        let page = InputContext {
            context: form_lines.join("\n"),
            ..create_page("Place order", &[form_lines, total_lines].concat())
        };
        let amount = build_details(&page, None).amount;
        assert_eq!(amount.as_deref(), expected, "{total_lines:?}");
    }
}

#[test]
fn a_dialog_takes_its_object_from_the_control_that_opened_it() {
    for (question, label, row, ticked_rows, expected) in [
        (
            "Are you sure?",
            "Delete",
            "Lease Edit Delete",
            &[][..],
            "Delete “Lease”",
        ),
        ("Are you sure?", "Open", "Lease Open", &[], "Delete “r/7”"),
        (
            "Delete 2 rows",
            "Delete",
            "",
            &["Lease", "Permit"],
            "Delete “Lease” and 1 more",
        ),
        (
            "Delete 1 row",
            "Delete",
            "",
            &["Lease", "Permit"],
            "Delete 1 row",
        ),
        (
            "Delete 1 row",
            "Delete",
            "Lease Delete",
            &["Permit Delete"],
            "Delete 1 row",
        ),
    ] {
        let mut page = create_page("Yes", &[question]);
        page.control.in_dialog = true;
        page.opener = Some(Opener {
            label: label.to_owned(),
            row: row.to_owned(),
            selected_rows: ticked_rows.iter().map(|row| (*row).to_owned()).collect(),
        });
        let headline = build_headline(&page, Some(("DELETE /r/7", "")));
        assert_eq!(headline, expected, "{question} {row}");
    }
}

#[test]
fn a_list_that_saves_at_once_names_the_value_that_it_sends() {
    let mut page = create_page("", &["Status"]);
    page.control.gesture = Gesture::Choose;
    for (body, expected) in [
        (
            r#"{"status":"Closed"}"#,
            "Set status to “Closed” in “tasks/7”",
        ),
        (r#"{"status":"Closed","owner":"Depot"}"#, "Save “tasks/7”"),
    ] {
        assert_eq!(
            build_headline(&page, Some(("PUT /tasks/7", body))),
            expected
        );
    }
}

#[test]
fn a_delivery_option_above_the_items_is_no_item() {
    for (option_caption, sum_line) in [
        ("Carrier", "Subtotal $20.00"),
        ("Shipping method", "Payment"),
    ] {
        let lines = [
            "Checkout",
            option_caption,
            "Standard $5.00",
            "Lamp $20.00",
            sum_line,
            "Shipping $5.00",
            "Total $25.00",
        ];
        let items = build_details(&create_page("Place order", &lines), None).items;
        let names: Vec<_> = items.iter().map(|item| &item.name).collect();
        assert_eq!(names, ["Lamp"], "{option_caption}");
    }
}

#[test]
fn a_label_with_a_count_names_the_ticked_rows_if_there_are_that_many() {
    for (label, expected) in [
        (
            "Delete 1 row",
            "Delete 1 row “Lease”, or open its confirmation",
        ),
        (
            "Delete 3 rows",
            "Delete 3 rows in “Contracts”, or open its confirmation",
        ),
    ] {
        let page = InputContext {
            selected_rows: vec!["Lease".to_owned()],
            ..create_page(label, &["Contracts"])
        };
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn the_price_in_a_chosen_shipping_option_is_no_amount() {
    for (name, expected) in [("shipping_method", None), ("plan", Some("€4.00"))] {
        let page = InputContext {
            fields: vec![Field {
                kind: "radio".to_owned(),
                label: "Basic €4.00".to_owned(),
                ..create_field(name, "1")
            }],
            ..create_page("Continue", &["Options", "Basic €4.00"])
        };
        assert_eq!(build_details(&page, None).amount.as_deref(), expected);
    }
}

#[test]
fn an_icon_in_a_table_takes_the_text_of_its_row() {
    for (cells, expected) in [
        (
            &[("Id", "4"), ("Customer", "Oak Ltd")][..],
            "Delete “4 Oak Ltd”, or open its confirmation",
        ),
        (&[], "Delete in “Customers”, or open its confirmation"),
    ] {
        let page = InputContext {
            context: "4 Oak Ltd".to_owned(),
            row_cells: create_cells(cells),
            ..create_page("Delete", &["Customers", "3 Elm Ltd", "4 Oak Ltd"])
        };
        assert_eq!(build_headline(&page, None), expected);
    }
}
