//! The object of a dialog's action, from its text, its opener or the page behind it.

use crate::support::{build_details, build_headline, create_field, create_page};
use holdpoint_model::{ActionKind, InputContext, Opener};

const DELETE_REQUEST: Option<(&str, &str)> = Some(("DELETE /r/7", ""));

fn create_dialog(label: &str, lines: &[&str]) -> InputContext {
    let mut page = create_page(label, lines);
    page.control.in_dialog = true;
    page
}

fn create_opener(label: &str, row: &str, selected_rows: &[&str]) -> Option<Opener> {
    Some(Opener {
        label: label.to_owned(),
        row: row.to_owned(),
        selected_rows: selected_rows.iter().map(|row| (*row).to_owned()).collect(),
    })
}

#[test]
fn a_count_in_a_question_is_no_name() {
    for (question, expected) in [
        (
            "Delete 2 contracts?",
            "Delete 2 contracts: “Lease” and 1 more",
        ),
        ("Delete contract 2?", "Delete contract 2"),
    ] {
        let mut page = create_dialog("Delete", &[question]);
        page.opener = create_opener("Delete", "", &["Lease", "Permit"]);
        assert_eq!(build_headline(&page, DELETE_REQUEST), expected);
    }
}

#[test]
fn an_announcement_names_what_the_question_does_not() {
    for lines in [
        [
            "Delete this page?",
            "You are about to delete “Prices”. It cannot be restored.",
        ],
        [
            "Are you sure?",
            "Take care. This will permanently delete “Prices”.",
        ],
    ] {
        let page = create_dialog("Delete", &lines);
        assert_eq!(build_headline(&page, DELETE_REQUEST), "Delete “Prices”");
    }
}

#[test]
fn the_heading_of_the_page_behind_a_dialog_locates_it() {
    for (title, expected) in [
        ("Ledger", "Delete this vendor in “Aspen Timber”"),
        // The heading is the site's name.
        ("Vendors | Aspen Timber", "Delete this vendor in “Vendors”"),
    ] {
        let mut page = create_dialog("OK", &["Delete this vendor?"]);
        page.title = title.to_owned();
        page.page_heading = "Aspen Timber".to_owned();
        assert_eq!(build_headline(&page, DELETE_REQUEST), expected);
    }
}

#[test]
fn a_question_with_no_name_is_followed_by_its_opener() {
    for (question, expected) in [
        (
            "Are you sure?",
            "Agree to “Are you sure?” after “Archive” for “Lease”",
        ),
        ("Archive contract 17?", "Agree to “Archive contract 17?”"),
    ] {
        let mut page = create_dialog("Yes", &[question]);
        page.opener = create_opener("Archive", "Lease Archive", &[]);
        assert_eq!(build_headline(&page, Some(("POST /r/7", ""))), expected);
    }
}

#[test]
fn a_button_that_repeats_the_verb_of_its_question_takes_its_object() {
    for (label, expected) in [
        ("Archive task", "Archive “Repair the gate”"),
        ("Duplicate", "Submit “Duplicate”"),
    ] {
        let page = create_dialog(
            label,
            &["Confirm", "Do you want to archive “Repair the gate”?"],
        );
        assert_eq!(build_headline(&page, Some(("POST /r/7", ""))), expected);
    }
}

#[test]
fn a_yes_with_nothing_to_enter_answers_the_question_beside_it() {
    let mut page = create_page("Yes", &["Tasks", "Do you want to close task 17?"]);
    let request = Some(("POST /r/7", ""));
    assert_eq!(
        build_headline(&page, request),
        "Agree to “Do you want to close task 17?”"
    );
    page.fields = vec![create_field("Note", "")];
    assert_eq!(build_headline(&page, request), "Submit in “Tasks”");
}

#[test]
fn a_cancellation_is_not_called_a_deletion() {
    let page = create_dialog("Yes", &["Cancel KC-2207 for good?"]);
    let headline = build_headline(&page, Some(("POST /documents/7/cancel", "")));
    assert_eq!(headline, "Cancel KC-2207 for good");
}

#[test]
fn only_the_first_verb_of_a_question_gives_its_kind() {
    for (question, expected) in [
        ("Send this vendor to the trash?", Some(ActionKind::Delete)),
        ("Send this reminder?", Some(ActionKind::Send)),
        (
            "Archive this task? That will remove it from the board.",
            None,
        ),
        ("Deactivate this project?", None),
    ] {
        let details = build_details(&create_dialog("OK", &[question]), None);
        assert_eq!(details.action_kind, expected, "{}", details.headline);
        let clause = question.split('?').next().unwrap();
        assert!(details.headline.contains(clause), "{}", details.headline);
    }
}

#[test]
fn a_confirmation_page_names_the_one_record_that_it_lists() {
    for (names, expected) in [
        (&["night-shift"][..], "Delete users: “night-shift”"),
        (&["night-shift", "depot"], "Delete users"),
    ] {
        let lines = [
            &["Delete users", "You chose these for deletion:"],
            names,
            &["Confirm"],
        ]
        .concat();
        let page = create_page("Confirm", &lines);
        assert_eq!(
            build_headline(&page, Some(("FORM /users?action=delete", ""))),
            expected
        );
    }
}
