//! The conditions of look-up and sign-in forms that the corpus cannot express.

use crate::support::{create_field, create_page, create_request};
use holdpoint_gate::{Cause, Request, RequestFeatures, classify_request};
use holdpoint_model::{Field, Form, InputContext};

#[test]
fn a_hidden_value_is_no_search_term() {
    let request = create_request("FORM /senders", "sender_id=17");
    for hidden in [false, true] {
        let mut page = create_page("Filter", &["Senders"]);
        page.frame_url = request.write.url.clone();
        page.control.form = Some(Form {
            method: "POST".to_owned(),
            action: request.write.url.clone(),
        });
        page.fields = vec![Field {
            hidden,
            ..create_field("sender_id", "17")
        }];
        assert_eq!(is_passed(&request, &page), !hidden);
    }
}

#[test]
fn a_password_field_signs_in_whatever_its_name() {
    let request = create_request("FORM /index.php", "u=office&p=Example-pass-1");
    for (label, is_harmless) in [("Log in", true), ("Save", false)] {
        let mut page = create_page(label, &["Welcome"]);
        page.fields = vec![Field {
            kind: "password".to_owned(),
            ..create_field("p", "Example-pass-1")
        }];
        assert_eq!(is_passed(&request, &page), is_harmless, "{label}");
    }
}

#[test]
fn a_neutral_button_signs_in_only_on_a_page_that_is_titled_so() {
    let request = create_request("FORM /index.php", "user=office&pass=Example-pass-1");
    for (title, is_harmless) in [
        ("Log in", true),
        ("Log in or register", false),
        ("Staff", false),
    ] {
        let mut page = create_page("Enter", &["Welcome"]);
        page.title = title.to_owned();
        assert_eq!(is_passed(&request, &page), is_harmless, "{title}");
    }
}

fn is_passed(request: &Request, page: &InputContext) -> bool {
    let features = RequestFeatures::new(request, Cause::Input(page), &[]);
    classify_request(&features).unwrap().class.is_harmless()
}
