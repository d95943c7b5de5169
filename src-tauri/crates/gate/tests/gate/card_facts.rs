//! A card names the action and its object, and lists the edits and the page's text.

use crate::support::{
    build_details, build_headline, create_edit, create_field, create_page, create_row,
};
use holdpoint_gate::find_changes;
use holdpoint_model::*;
use holdpoint_redaction::Redactor;

#[test]
fn only_a_payment_is_called_one() {
    let invoice = |label| create_page(label, &["Invoice F-2041", "Total €75.00"]);
    for (page, request, expected) in [
        (invoice("Pay"), None, "Pay invoice F-2041: €75.00"),
        (
            invoice("OK"),
            Some(("POST /invoices/7/pay", "{}")),
            "Pay invoice F-2041: €75.00",
        ),
        (
            invoice("Save"),
            Some(("PUT /invoices/7", "{}")),
            "Save in “Invoice F-2041”",
        ),
        (
            invoice("Issue refund"),
            None,
            "Issue refund in “Invoice F-2041”: €75.00, or open its confirmation",
        ),
        (
            invoice("Pay"),
            Some(("DELETE /wizards/3", "")),
            "Delete “wizards/3”",
        ),
        (
            create_row("F-2041", "F-2041 Oak Ltd €75.00", "F-2040 Elm Ltd €9.00"),
            Some(("POST /rpc", r#"{"method":"invoice.attachments"}"#)),
            "Submit “F-2041” in “Records”",
        ),
    ] {
        assert_eq!(build_headline(&page, request), expected);
    }
}

#[test]
fn the_headline_names_the_object() {
    let file = create_row(
        "Delete",
        "budget.ods Rename Delete",
        "notes.txt Rename Delete",
    );
    assert_eq!(
        build_headline(&file, None),
        "Delete “budget.ods”, or open its confirmation"
    );
    let mut dialog = create_page("Delete", &["Delete budget.ods?", "Cancel Delete"]);
    dialog.control.in_dialog = true;
    assert_eq!(build_headline(&dialog, None), "Delete budget.ods");
    let bill = create_row("Pay", "Bill B-17 $8.00 Pay", "Bill B-16 $5.00 Pay");
    assert_eq!(build_headline(&bill, None), "Pay bill B-17: $8.00");
}

#[test]
fn edits_are_listed_and_named_if_the_request_carries_them() {
    let page = InputContext {
        fields: vec![create_field("Team", "Sales")],
        edits: vec![create_edit("Team", "Support", "Sales")],
        ..create_page("Save", &["Noor Haddad"])
    };
    assert_eq!(
        build_headline(&page, Some(("PUT /people/4", r#"{"team":"Sales"}"#))),
        "Change Team from “Support” to “Sales” in “Noor Haddad”"
    );
    assert_eq!(
        build_headline(&page, Some(("PUT /people/4", r#"{"team":"Legal"}"#))),
        "Save in “Noor Haddad”"
    );
}

#[test]
fn both_values_of_an_edited_secret_are_masked() {
    let page = InputContext {
        edits: vec![create_edit("password", "old-tulip", "new-tulip")],
        ..create_page("Save", &["Account"])
    };
    let details = build_details(&page, None);
    assert_eq!(details.changes.len(), 1);
    assert!(!format!("{details:?}").contains("tulip"), "{details:?}");
}

#[test]
fn only_a_read_only_button_may_disappear() {
    for (line, is_button, expected_void) in [
        ("Show details", true, false),
        ("Show details", false, true),
        ("Remove insurance", true, true),
    ] {
        let shown = InputContext {
            button_labels: is_button.then(|| line.to_owned()).into_iter().collect(),
            ..create_page("Pay", &["Review", "Mug $9.00", line, "Total $9.00"])
        };
        let current = create_page("Pay", &["Review", "Mug $9.00", "Total $9.00"]);
        let changes = find_changes(&shown, &current, &[], &Redactor::default());
        assert_eq!(!changes.is_empty(), expected_void, "{line}");
    }
}

#[test]
fn a_request_that_only_follows_a_click_does_not_inherit_its_verb() {
    let page = create_page("Place order", &["Review", "Total $40.00"]);
    let details = build_details(&page, Some(("POST /z/9", r#"{"k":1}"#)));
    assert_eq!(
        (details.action.as_deref(), details.action_kind),
        (Some("Send request “/z/9” after “Place order”"), None)
    );
    let details = build_details(&page, Some(("FORM /z/9", "k=1")));
    assert_eq!(details.action_kind, Some(ActionKind::Pay));
}

#[test]
fn a_menu_is_omitted_unless_it_is_between_the_heading_and_the_control() {
    let lines = [
        "Home",
        "Reports",
        "Remove files",
        "a.txt",
        "b.txt",
        "Delete",
        "Imprint",
    ];
    let page = InputContext {
        heading: "Remove files".to_owned(),
        context: String::new(),
        navigation_lines: ["Home", "Reports", "a.txt", "b.txt", "Imprint"]
            .map(str::to_owned)
            .into(),
        ..create_page("Delete", &lines)
    };
    assert_eq!(
        build_details(&page, None).summary,
        ["Remove files", "a.txt", "b.txt"]
    );
}

#[test]
fn a_long_edit_is_cut_to_the_part_that_differs() {
    let text = "word ".repeat(1000);
    let page = InputContext {
        edits: vec![create_edit(
            "Body",
            &format!("{text}old{text}"),
            &format!("{text}new{text}"),
        )],
        ..create_page("Save", &["Page"])
    };
    let change = &build_details(&page, None).changes[0];
    assert!(change.before.contains("old") && change.after.contains("new"));
    assert!(change.after.len() < 200, "{change:?}");
}

#[test]
fn the_title_replaces_the_heading_of_a_section() {
    for (heading, expected) in [
        ("Advanced", "Save in “Depot North”"),
        ("Depot 14", "Save in “Depot 14”"),
    ] {
        let page = InputContext {
            title: "Depot North | Stock".to_owned(),
            heading: heading.to_owned(),
            ..create_page("Save", &[])
        };
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn the_confirmation_of_a_refund_is_no_payment() {
    for (question, expected_headline, expected_kind) in [
        (
            "Process refund of $42.00?",
            "Agree to “Process refund of $42.00?”",
            None,
        ),
        (
            "Pay $42.00 with no refund?",
            "Pay $42.00",
            Some(ActionKind::Pay),
        ),
    ] {
        let mut page = create_page("OK", &[question]);
        page.context = question.to_owned();
        page.control.in_dialog = true;
        assert_eq!(build_headline(&page, None), expected_headline);
        assert_eq!(build_details(&page, None).action_kind, expected_kind);
    }
}

#[test]
fn the_headline_has_the_entered_values_that_the_request_carries() {
    let edits = vec![
        create_edit("Zone", "", "Islands"),
        create_edit("password", "", "tulip-fern"),
        create_edit("Days", "", "4"),
    ];
    let page = InputContext {
        fields: edits.iter().map(|edit| edit.field.clone()).collect(),
        edits,
        ..create_page("Add", &["Shipping"])
    };
    for (body, expected) in [
        (
            "z=Islands&d=4&password=tulip-fern",
            "Submit “Add” in “Shipping” with Zone “Islands”, Days “4”",
        ),
        ("z=Mainland&d=4", "Submit “Add” in “Shipping” with Days “4”"),
    ] {
        assert_eq!(build_headline(&page, Some(("FORM /zones", body))), expected);
    }
}

#[test]
fn entered_sql_is_quoted_up_to_its_first_string() {
    for (label, sql, expected, is_deletion) in [
        (
            "Execute",
            "DELETE FROM bills\nWHERE id = 3",
            "Submit SQL “DELETE FROM bills WHERE id = 3”",
            true,
        ),
        (
            "Execute",
            "UPDATE users SET pin = 'tulip'",
            "Submit SQL “UPDATE users SET pin = …”",
            false,
        ),
        (
            "Execute",
            "SELECT 1; DROP TABLE bills",
            "Submit 2 SQL statements “SELECT 1; DROP TABLE bills”",
            false,
        ),
        (
            "Save",
            "DROP TABLE bills",
            "Save in “Console” with sql “DROP TABLE bills”",
            false,
        ),
    ] {
        let page = InputContext {
            fields: vec![create_field("sql", sql)],
            edits: vec![create_edit("sql", "", sql)],
            ..create_page(label, &["Console"])
        };
        let details = build_details(&page, None);
        assert_eq!(details.action.as_deref(), Some(expected));
        assert_eq!(
            details.action_kind == Some(ActionKind::Delete),
            is_deletion,
            "{sql}"
        );
    }
}

#[test]
fn a_deletion_is_named_by_its_question_or_its_checkbox() {
    let question = "Are you sure you want to drop old_notes and its rows?";
    let page = create_page("Drop table", &["Drop table", question]);
    assert_eq!(
        build_headline(&page, None),
        "Drop old_notes and its rows in “Drop table”"
    );
    for (label, expected) in [
        (
            "Confirm deleting Night Shift",
            "Delete user after “Confirm deleting Night Shift”",
        ),
        ("Yes, I am sure", "Delete user"),
    ] {
        let mut edit = create_edit(label, "off", "on");
        edit.field.kind = "checkbox".to_owned();
        let page = InputContext {
            edits: vec![edit],
            ..create_page("Delete", &["Delete user"])
        };
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn only_a_confirmation_page_names_a_deletion_in_its_prose() {
    for (heading, line, expected) in [
        (
            "Delete expense",
            "Do you want to delete Fuel?",
            "Delete Fuel in “Delete expense”",
        ),
        (
            "Delete expense",
            "You are about to delete Fuel.",
            "Delete Fuel in “Delete expense”",
        ),
        (
            "Expense 7",
            "How do I delete my account?",
            "Delete in “Expense 7”, or open its confirmation",
        ),
    ] {
        assert_eq!(
            build_headline(&create_page("Delete", &[heading, line]), None),
            expected
        );
    }
}
