//! A method, a collection or a label alone does not make a card claim an action.

use crate::support::{
    ORIGIN, build_details, build_headline, create_edit, create_field, create_page, create_row,
};
use holdpoint_model::{ActionKind, Field, FieldEdit};

#[test]
fn an_action_on_a_list_of_orders_is_no_payment() {
    let page = create_page("OK", &["Orders"]);
    for (body, expected) in [
        ("action=mark_shipped&id=3", None),
        ("sku=A1", Some(ActionKind::Pay)),
    ] {
        let details = build_details(&page, Some(("FORM /orders", body)));
        assert_eq!(details.action_kind, expected, "{body}");
    }
}

#[test]
fn an_order_that_staff_enter_is_no_payment() {
    for (label, expected) in [("Submit", None), ("Pay $40.00", Some(ActionKind::Pay))] {
        let mut page = create_page(label, &["Order", "Total $40.00"]);
        page.url = format!("{ORIGIN}/admin/orders/draft");
        let details = build_details(&page, Some(("POST /api/orders", "{}")));
        assert_eq!(details.action_kind, expected, "{label}");
    }
}

#[test]
fn the_method_of_an_update_does_not_replace_a_label() {
    let page = create_page("Accept request", &["Request"]);
    let headline = build_headline(&page, Some(("PATCH /requests/7", "{}")));
    assert_eq!(headline, "Submit “Accept request”");
}

#[test]
fn a_verb_in_a_route_is_not_stated_without_a_control_that_agrees() {
    let page = create_page("", &[]);
    let headline = build_headline(&page, Some(("POST /x?route=/table/replace", "a=1")));
    assert_eq!(headline, "Send request “/x (/table/replace)”");
}

#[test]
fn archiving_is_no_deletion_unless_the_route_says_so() {
    for (label, request, expected) in [
        ("Archive", "DELETE /tasks/7", None),
        (
            "Archive",
            "DELETE /tasks/7/delete",
            Some(ActionKind::Delete),
        ),
        ("Save", "DELETE /tasks/7", Some(ActionKind::Delete)),
    ] {
        let details = build_details(&create_page(label, &["Task"]), Some((request, "")));
        assert_eq!(details.action_kind, expected, "{label} {request}");
        assert!(
            details.headline.to_lowercase().contains("delete"),
            "{}",
            details.headline
        );
    }
}

#[test]
fn update_changes_a_record_only_if_its_request_has_one() {
    let mut page = create_page("Update", &["Sales"]);
    page.edits = vec![create_edit("Region", "North", "South")];
    for (request, expected) in [
        (
            "FORM /sales",
            "Submit “Update” in “Sales” with Region “South”",
        ),
        (
            "FORM /sales/7",
            "Change Region from “North” to “South” in “Sales”",
        ),
    ] {
        assert_eq!(build_headline(&page, Some((request, "r=South"))), expected);
    }
}

#[test]
fn an_edit_is_found_in_another_notation() {
    for (before, after, sent, is_named) in [
        ("45", "49", "4900", true),
        ("45", "49", "49.0", true),
        ("45", "49", "490", false),
        ("01/02/2027", "03/04/2027", "2027-04-03", true),
        ("01/02/2027", "03/04/2027", "2027-05-03", false),
        (
            "Open daily",
            "Closed on Sundays",
            "<p>Closed on Sundays</p>",
            true,
        ),
    ] {
        let mut page = create_page("Save", &["Depot"]);
        page.edits = vec![create_edit("Value", before, after)];
        let body = format!(r#"{{"v":"{sent}"}}"#);
        let headline = build_headline(&page, Some(("PUT /depots/7", &body)));
        assert_eq!(
            headline.starts_with("Change Value"),
            is_named,
            "{sent}: {headline}"
        );
    }
}

#[test]
fn an_amount_is_the_direct_object_only_of_a_verb_that_moves_it() {
    let page = create_page("Save", &[]);
    let headline = build_headline(&page, Some(("POST /x", r#"{"amount":300}"#)));
    assert_eq!(headline, "Save: 300");
}

#[test]
fn a_scripted_button_may_ask_first_even_after_an_entry() {
    let mut page = create_page("Publish", &["Draft"]);
    page.edits = vec![create_edit("Text", "", "Closed on Sundays")];
    assert!(build_headline(&page, None).ends_with(", or open its confirmation"));
}

#[test]
fn the_links_of_a_row_are_not_part_of_its_name() {
    let page = create_row(
        "(delete)",
        "Lease (edit) 2027 (delete)",
        "Permit (edit) 2026 (delete)",
    );
    assert_eq!(
        build_headline(&page, Some(("DELETE /r/7", ""))),
        "Delete “Lease”"
    );
}

#[test]
fn an_action_from_a_list_names_the_ticked_rows() {
    let mut page = create_page("Apply", &["Users"]);
    page.fields = vec![Field {
        kind: "select".to_owned(),
        ..create_field("action", "delete")
    }];
    page.edits = vec![FieldEdit {
        field: page.fields[0].clone(),
        ..create_edit("action", "", "Delete")
    }];
    page.selected_rows = vec!["night-shift Edit | Delete".to_owned()];
    assert_eq!(
        build_headline(&page, Some(("FORM /users", "action=delete&id=2"))),
        "Delete “night-shift”, or only open a page"
    );
}

#[test]
fn post_beside_an_amount_sends_only_a_message_that_was_written() {
    for (field, expected) in [("Reference", None), ("Comment", Some(ActionKind::Send))] {
        let mut page = create_page("Post", &["Receipt", "Total $96.00"]);
        page.edits = vec![create_edit(field, "", "Thanks")];
        assert_eq!(build_details(&page, None).action_kind, expected, "{field}");
    }
}

#[test]
fn a_script_on_the_server_is_not_the_deleted_file() {
    let page = create_page("Delete", &["Drafts"]);
    let headline = build_headline(&page, Some(("POST /drafts.pl", "action=delete&row=3")));
    assert_eq!(headline, "Delete in “Drafts”");
}

#[test]
fn a_delivery_price_is_not_the_amount_of_a_checkout_step() {
    for lines in [
        ["Checkout", "Card", "$8.00 : Per item shipping"],
        ["Checkout", "Cart (2 - $40.00)", "Courier $8.00"],
    ] {
        let mut page = create_page("Confirm", &lines);
        page.context = lines[2].to_owned();
        assert_eq!(build_details(&page, None).amount, None, "{lines:?}");
    }
}

#[test]
fn a_ticked_row_is_a_change_only_beside_save() {
    for (label, expected_count) in [("Save groups", 1), ("Delete", 0)] {
        let mut page = create_page(label, &["Groups"]);
        page.selected_rows = vec!["administrator".to_owned()];
        page.edits = vec![create_edit("administrator", "off", "on")];
        page.edits[0].field.kind = "checkbox".to_owned();
        assert_eq!(
            build_details(&page, None).changes.len(),
            expected_count,
            "{label}"
        );
    }
}

#[test]
fn a_message_is_named_by_its_subject() {
    let mut page = create_page("Send message", &[]);
    page.fields = vec![
        create_field("Name", "Alder Bakery"),
        create_field("Subject", "Delivery date"),
    ];
    page.edits = vec![create_edit("Subject", "", "Delivery date")];
    assert!(build_headline(&page, None).starts_with("Send message “Delivery date”"));
}

#[test]
fn saving_the_form_of_a_refund_changes_no_amount() {
    let mut page = create_page("Save", &["Order 7"]);
    page.fields = vec![create_field("Amount", "18")];
    page.edits = vec![create_edit("Amount", "73.00", "18")];
    let headline = build_headline(&page, Some(("POST /payments/7/refund", r#"{"amount":18}"#)));
    assert_eq!(headline, "Refund in “Order 7”: 18");
}

#[test]
fn the_quantity_of_a_row_is_no_amount() {
    let page = create_page(
        "Continue",
        &["Boxes", "Small box CHF 1000", "Large box CHF 1800"],
    );
    for (body, expected) in [("amount%5B1%5D=1", None), ("amount=1", Some("1"))] {
        let details = build_details(&page, Some(("FORM /boxes", body)));
        assert_eq!(details.amount.as_deref(), expected, "{body}");
    }
}

#[test]
fn an_avatar_is_no_caption_of_a_payee() {
    for (caption, expected) in [("A", None), ("To", Some("office@example.com"))] {
        let page = create_page("Pay $5.00", &["Order", caption, "office@example.com"]);
        assert_eq!(
            build_details(&page, None).payee.as_deref(),
            expected,
            "{caption}"
        );
    }
}

#[test]
fn a_cancellation_in_a_route_is_stated_as_its_verb() {
    let page = create_page("Done", &["Plan"]);
    assert_eq!(
        build_headline(&page, Some(("FORM /my/cancellation", ""))),
        "Cancel in “Plan”"
    );
}

#[test]
fn a_name_in_the_url_of_the_page_is_not_that_of_the_record() {
    let mut page = create_page("Save", &["Bills"]);
    page.url = format!("{ORIGIN}/?username=clerk");
    assert_eq!(
        build_headline(&page, Some(("FORM /?username=clerk", "a=1"))),
        "Save in “Bills”"
    );
}
