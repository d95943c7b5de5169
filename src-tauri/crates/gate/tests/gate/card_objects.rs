//! A headline names its record from the strongest source, and a weak source is left out.

use crate::support::{
    ORIGIN, build_details, build_headline, create_edit, create_field, create_page, create_row,
};
use holdpoint_model::*;

#[test]
fn a_row_is_named_without_its_other_controls() {
    for (label, verb, expected) in [
        ("Send", "send", "Send “June newsletter”"),
        ("Discard", "delete", "Delete “June newsletter”"),
    ] {
        let mut page = create_row(label, "June newsletter Send Discard", "Recall Send Discard");
        let path = format!("/mails/2/{verb}");
        page.control.href = Some(format!("{ORIGIN}{path}"));
        let request = (&*format!("OPEN {path}"), "");
        assert_eq!(
            build_headline(&page, Some(request)),
            format!("{expected}, or only open a page")
        );
    }
}

#[test]
fn a_deletion_is_certain_unless_it_is_a_plain_get() {
    for (method, path, in_dialog, is_certain) in [
        ("OPEN", "/mails/2/delete", false, false),
        ("OPEN", "/mails/2/delete?csrf_token=a81f09c2", false, true),
        ("OPEN", "/mails/2/delete", true, true),
        ("GET", "/mails/2/delete", false, false),
        ("FORM", "/mails/2/delete", false, true),
    ] {
        let mut page = create_row("Delete", "Lease Delete", "Permit Delete");
        page.control.href = Some(format!("{ORIGIN}{path}"));
        page.control.in_dialog = in_dialog;
        let details = build_details(&page, Some((&format!("{method} {path}"), "")));
        let expected = if is_certain {
            "Delete “Lease”"
        } else {
            "Delete “Lease”, or only open a page"
        };
        assert_eq!(details.action.unwrap(), expected, "{method} {path}");
        assert_eq!(
            details.action_kind,
            is_certain.then_some(ActionKind::Delete)
        );
    }
}

#[test]
fn a_lower_case_path_segment_is_no_name() {
    for (path, expected) in [
        ("/shipping/zone/add", "Submit “Add zone”"),
        ("/shipping/Europe/add", "Submit “Add zone” for “Europe”"),
    ] {
        let page = create_page("Add zone", &[]);
        let request = (&*format!("FORM {path}"), "days=2");
        assert_eq!(build_headline(&page, Some(request)), expected);
    }
}

#[test]
fn a_deletion_that_is_not_the_control_target_does_not_take_its_row() {
    let page = create_row("Archive", "Lease Archive", "Permit Archive");
    let request = ("POST /files/9/delete", "{}");
    assert_eq!(build_headline(&page, Some(request)), "Delete “files/9”");
}

#[test]
fn an_empty_field_is_changed_only_in_an_existing_record() {
    let fields = vec![
        create_field("Name", "Oak Ltd"),
        create_field("Phone", "0113"),
    ];
    let phone_edit = create_edit("Phone", "", "0113");
    for (edits, expected) in [
        (
            vec![phone_edit.clone()],
            "Change Phone to “0113” in “Oak Ltd”",
        ),
        (
            vec![create_edit("Name", "", "Oak Ltd"), phone_edit],
            "Save “Oak Ltd” in “Vendor” with Phone “0113”",
        ),
    ] {
        let page = InputContext {
            fields: fields.clone(),
            edits,
            ..create_page("Save", &["Vendor"])
        };
        let request = ("FORM /vendors/4", "name=Oak+Ltd&phone=0113");
        assert_eq!(build_headline(&page, Some(request)), expected);
    }
}

#[test]
fn a_deletion_names_the_text_of_an_editor_but_not_that_of_a_prompt() {
    for (buttons, expected) in [
        ("Delete Save", "Delete “Buy stamps” in “Memo”"),
        ("Delete Cancel", "Delete in “Memo”"),
    ] {
        let mut page = create_page("Delete", &["Memo", buttons]);
        page.control.in_dialog = true;
        page.fields = vec![create_field("", "Buy stamps")];
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn a_value_is_the_amount_only_of_a_money_record() {
    let page = InputContext {
        fields: vec![Field {
            kind: "number".to_owned(),
            ..create_field("value", "15")
        }],
        ..create_page("Add", &["New"])
    };
    for (line, expected) in [
        ("FORM /add_expense", Some("15")),
        ("FORM /expense_categories", None),
        ("FORM /sensors/3", None),
    ] {
        let details = build_details(&page, Some((line, "value=15")));
        assert_eq!(details.amount.as_deref(), expected, "{line}");
    }
}

#[test]
fn a_price_outside_the_form_is_stated_only_if_the_submit_concerns_money() {
    let comment = create_edit("comment", "", "Sturdy");
    for (label, heading, edit, expected) in [
        ("Submit", "Desk lamp", Some(&comment), None),
        ("Change password", "Security", None, None),
        ("Submit", "Add invoice", None, None),
        ("Submit", "Checkout, step 3", Some(&comment), Some("$30.00")),
        ("Approve", "Invoice 17", None, Some("$30.00")),
        ("Continue", "Desk lamp", None, Some("$30.00")),
    ] {
        let page = InputContext {
            context: label.to_owned(),
            edits: Vec::from_iter(edit.cloned()),
            ..create_page(label, &[heading, "Total $30.00"])
        };
        let amount = build_details(&page, None).amount;
        assert_eq!(amount.as_deref(), expected, "{label} {heading}");
    }
}

#[test]
fn a_verb_with_another_meaning_states_no_kind() {
    for (label, heading, line, expected) in [
        ("Post", "Journal entry", "FORM /records/7", None),
        ("Post", "Thread", "FORM /records/7", Some(ActionKind::Send)),
        ("Save", "Payroll", "FORM /pay-schedule", None),
        (
            "Save",
            "Payroll",
            "FORM /salaries/7/pay",
            Some(ActionKind::Pay),
        ),
    ] {
        let details = build_details(&create_page(label, &[heading]), Some((line, "k=1")));
        assert_eq!(details.action_kind, expected, "{label} {heading} {line}");
    }
}

#[test]
fn the_only_field_of_a_form_names_its_record_if_the_request_carries_it() {
    let page = InputContext {
        fields: vec![create_field("Tag", "Premium")],
        edits: vec![create_edit("Tag", "", "Premium")],
        ..create_page("Save", &["Create tag"])
    };
    for (body, expected) in [
        ("tag=Premium", "Save “Premium” in “Create tag”"),
        ("tag=Basic", "Save in “Create tag”"),
    ] {
        assert_eq!(build_headline(&page, Some(("FORM /tags", body))), expected);
    }
}

#[test]
fn a_cancellation_is_not_called_a_deletion() {
    let mut page = create_page("Cancel", &["Hosting plan"]);
    page.control.form = Some(Form {
        method: "POST".to_owned(),
        action: format!("{ORIGIN}/subscriptions/cancel/7"),
    });
    let request = ("FORM /subscriptions/cancel/7", "");
    assert_eq!(
        build_headline(&page, Some(request)),
        "Cancel in “Hosting plan”"
    );
}

#[test]
fn a_question_is_not_its_own_location() {
    for (title, expected) in [
        (
            "Parcel delayed | Mail",
            "Delete this message in “Parcel delayed”",
        ),
        ("Mail", "Delete this message"),
    ] {
        let mut page = create_page("OK", &["Do you want to delete this message?"]);
        page.control.in_dialog = true;
        page.title = title.to_owned();
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn the_request_names_a_record_whose_form_is_not_the_controls() {
    let page = InputContext {
        context: "close New category Save".to_owned(),
        ..create_page("Save", &["New category"])
    };
    for (body, expected) in [
        ("name=Boat+fund", "Save “Boat fund” in “New category”"),
        ("group=7", "Save in “New category”"),
    ] {
        let request = ("FORM /categories", body);
        assert_eq!(build_headline(&page, Some(request)), expected);
    }
}

#[test]
fn a_price_in_the_label_of_a_checkbox_is_no_amount() {
    let mut page = create_page("Travel, $40.00 left", &["Budget"]);
    page.control.role = "checkbox".to_owned();
    let details = build_details(&page, Some(("PUT /groups/7", "open=on")));
    assert_eq!(details.amount, None);
}

#[test]
fn a_heading_that_starts_with_the_verb_is_the_action() {
    let page = create_page("Delete", &["Delete hosting plan"]);
    assert_eq!(
        build_headline(&page, None),
        "Delete hosting plan, or open its confirmation"
    );
}

#[test]
fn the_heading_of_another_record_is_no_location() {
    let lines = [
        "Saved",
        "Depot",
        "4 Mill Lane",
        "Leeds",
        "Office",
        "9 Dock Road",
    ];
    let page = InputContext {
        title: "Address book".to_owned(),
        heading: "Office".to_owned(),
        context: "Cancel Delete".to_owned(),
        ..create_page("Delete", &lines)
    };
    assert_eq!(
        build_headline(&page, None),
        "Delete in “Address book”, or open its confirmation"
    );
}

#[test]
fn a_sum_of_the_items_is_no_item() {
    let lines = [
        "Review",
        "Desk lamp $30.00",
        "Amount for 1 item $30.00",
        "Total $30.00",
    ];
    let items = build_details(&create_page("Place order", &lines), None).items;
    let names: Vec<_> = items.iter().map(|item| &item.name).collect();
    assert_eq!(names, ["Desk lamp"]);
}

#[test]
fn the_summary_of_an_edit_is_no_name() {
    for (label, expected) in [
        ("Edit summary", "Save in “Holidays”"),
        ("Summary", "Save “created” in “Holidays”"),
    ] {
        let page = InputContext {
            title: "Holidays [Handbook]".to_owned(),
            fields: vec![Field {
                label: label.to_owned(),
                ..create_field("summary", "created")
            }],
            ..create_page("Save", &["Handbook"])
        };
        assert_eq!(build_headline(&page, None), expected);
    }
}

#[test]
fn a_row_of_buttons_is_no_name() {
    let page = create_row("Save", "Save Preview Minor edit", "Press Save when done");
    assert_eq!(build_headline(&page, None), "Save in “Records”");
}
