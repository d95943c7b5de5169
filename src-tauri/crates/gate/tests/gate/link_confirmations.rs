//! What an approved link covers on the confirmation page that it opens.

use crate::support::{ORIGIN, create_field, create_page, create_request};
use holdpoint_gate::is_link_confirmation;
use holdpoint_model::{Field, Form, InputContext};

fn create_confirmation(path: &str, action: &str, label: &str, lines: &[&str]) -> InputContext {
    let mut input_context = InputContext {
        url: format!("{ORIGIN}{path}"),
        frame_url: format!("{ORIGIN}{path}"),
        ..create_page(label, lines)
    };
    input_context.control.form = Some(Form {
        method: "POST".to_owned(),
        action: format!("{ORIGIN}{action}"),
    });
    input_context
}

#[test]
fn an_approved_link_covers_only_the_same_action_on_the_same_record() {
    let (link, approved) = (
        create_request("OPEN /notes/7/delete", ""),
        create_page("Delete", &["Notes", "Groceries"]),
    );
    for (path, action, label, text, expected) in [
        (
            "/notes/7/delete",
            "/notes/7/delete",
            "Yes, I'm sure",
            "Delete this note?",
            true,
        ),
        (
            "/notes/7/delete",
            "/notes/destroy/7",
            "Delete permanently",
            "Delete note",
            true,
        ),
        (
            "/notes/7/delete",
            "/notes/7",
            "Confirm",
            "Are you sure?",
            true,
        ),
        (
            "/notes/7/delete",
            "/notes/8/delete",
            "Delete",
            "Delete this note?",
            false,
        ),
        (
            "/notes/7/delete",
            "/notes/7/publish",
            "Confirm",
            "Are you sure?",
            false,
        ),
        (
            "/notes/7/delete",
            "/notes/7/delete",
            "Cancel",
            "Delete this note?",
            false,
        ),
        (
            "/notes/7/delete",
            "/notes/7/delete",
            "Confirm",
            "Deleting costs $5.00",
            false,
        ),
        (
            "/notes/7/delete",
            "/notes/purge",
            "Delete all",
            "Note deleted",
            false,
        ),
        ("/notes", "/notes/7/delete", "Delete", "Notes", false),
    ] {
        let next = create_confirmation(path, action, label, &[text]);
        assert_eq!(
            is_link_confirmation(&link, Some(&approved), &next),
            expected,
            "{label} on {path} to {action}"
        );
    }
}

#[test]
fn an_approved_goto_covers_a_confirmation_with_the_same_parameters() {
    let link = create_request("OPEN /control?action=stop&name=mailer", "");
    for (name, expected) in [("mailer", true), ("billing", false)] {
        let mut next = create_confirmation(
            "/control?action=stop&name=mailer",
            "/control",
            "Stop",
            &["Stop this process?"],
        );
        next.fields = [create_field("action", "stop"), create_field("name", name)]
            .map(|field| Field {
                hidden: true,
                ..field
            })
            .into();
        assert_eq!(is_link_confirmation(&link, None, &next), expected, "{name}");
    }
}

#[test]
fn a_label_with_no_verb_confirms_only_if_its_button_is_named_so() {
    let link = create_request("OPEN /notes/7/delete", "");
    for (label, hint, expected) in [
        ("Do it!", "confirm_delete", true),
        ("Do it!", "confirm_offer", false),
        ("Do it!", "delete", false),
        ("Archive instead", "confirm_delete", false),
    ] {
        let path = "/notes/7/delete";
        let mut next = create_confirmation(path, path, label, &["Delete this note?"]);
        next.control.hints = vec![hint.to_owned()];
        let actual = is_link_confirmation(&link, None, &next);
        assert_eq!(actual, expected, "{label} {hint}");
    }
}

#[test]
fn only_a_checkbox_that_says_yes_shares_the_approval() {
    let path = "/notes/7/delete";
    let link = create_request(&format!("OPEN {path}"), "");
    for (name, label, expected) in [
        ("confirm", "Yes, I am sure", true),
        ("purge", "Yes, I am sure", false),
        ("confirm", "Also delete its replies", false),
    ] {
        let mut next = create_confirmation(path, path, "Delete", &["Delete this note?"]);
        next.fields = vec![Field {
            kind: "checkbox".to_owned(),
            label: label.to_owned(),
            ..create_field(name, "on")
        }];
        let actual = is_link_confirmation(&link, None, &next);
        assert_eq!(actual, expected, "{name} {label}");
    }
}
