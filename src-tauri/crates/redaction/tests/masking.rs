use holdpoint_model::{ConsoleLine, Field, NamedValue};
use holdpoint_redaction::{Redactor, find_secret_fields, mask_text, redact};
use serde_json::json;

fn create_field(name: &str, label: &str, value: &str) -> Field {
    Field {
        name: name.into(),
        label: label.into(),
        value: value.into(),
        kind: "text".into(),
        ..Field::default()
    }
}

fn create_named_values(pairs: &[(&str, &str)]) -> Vec<NamedValue> {
    pairs
        .iter()
        .map(|(name, value)| NamedValue {
            name: (*name).into(),
            value: (*value).into(),
        })
        .collect()
}

/// Each line of the file is a text in which `«…»` encloses what must be masked.
#[test]
fn masks_exactly_the_marked_parts_of_each_sample() {
    let mut failures = Vec::new();
    for sample in include_str!("samples.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "))
    {
        let sample = sample.replace('⏎', "\n");
        let input = sample.replace(['«', '»'], "");
        let parts = sample.split(['«', '»']).enumerate();
        let expected: String = parts
            .map(|(index, part)| if index % 2 == 0 { part } else { "••••" })
            .collect();
        let actual = mask_text(&input);
        if actual != expected || mask_text(&actual) != actual {
            failures.push(format!(
                "expected {expected}\n  actual {actual}\n   twice {}",
                mask_text(&actual)
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn keeps_the_last_four_digits_of_a_card_number() {
    for number in [
        "4111111111111111",
        "4111-1111-1111-1111",
        "4111\u{a0}1111\u{a0}1111\u{a0}1111",
        "4111\n1111\n1111\n1111",
    ] {
        assert_eq!(
            mask_text(&format!("Card number: {number}.")),
            "Card number: •••• 1111."
        );
    }
    assert_eq!(mask_text("3782 822463 10005"), "•••• 0005");
}

#[test]
fn keeps_json_valid_when_a_secret_is_a_number() {
    assert_eq!(
        mask_text(r#"{"cvc":739,"total":739}"#),
        r#"{"cvc":"••••","total":739}"#
    );
}

#[test]
fn masks_a_distinctive_learned_value_in_every_encoding() {
    let redactor = Redactor::default();
    redactor.learn_value("tulip & \"fern\"");
    let text =
        r#"tulip & "fern", tulip & \"fern\", tulip+%26+%22fern%22, tulip%20%26%20%22fern%22"#;
    assert_eq!(redactor.mask_text(text), "••••, ••••, ••••, ••••");
}

#[test]
fn masks_a_common_value_only_where_it_came_from() {
    for value in ["admin", "password", "1234", "123456", "Welcome"] {
        let redactor = Redactor::default();
        let fields = [Field {
            kind: "password".into(),
            ..create_field("p", "", value)
        }];
        redactor.learn_form(&fields);
        let ordinary_text = format!("- cell: {value}\n- /url: /{value}/users?group={value}");
        assert_eq!(redactor.mask_text(&ordinary_text), ordinary_text);
        assert_eq!(redactor.mask_named_value("role", value), value);
        assert_eq!(redactor.mask_named_value("p", value), "••••");
        assert_eq!(
            redactor.mask_text(&format!("/in?u={value}&p={value}")),
            format!("/in?u={value}&p=••••")
        );

        let line = ConsoleLine {
            text: format!("typed {value} at /{value}/"),
            ..ConsoleLine::default()
        };
        assert_eq!(
            redactor.redact(line).text,
            format!("typed •••• at /{value}/")
        );
        let mut result = json!({ "typed": value });
        redactor.mask_script_result(&mut result, &fields);
        assert_eq!(result, json!({ "typed": "••••" }));

        assert!(redactor.is_form_secret(value));
        redactor.learn_form(&[]);
        assert!(!redactor.is_form_secret(value));
    }
}

#[test]
fn tokens_in_urls_never_displace_a_typed_password() {
    let redactor = Redactor::default();
    redactor.learn_value("Correct-Horse-7");
    for index in 0..1000 {
        redactor.learn_url(&format!("https://shop.example/#/in?token=Zq9xT7mV{index}"));
    }
    assert_eq!(
        redactor.mask_text("Correct-Horse-7 Zq9xT7mV999"),
        "•••• ••••"
    );
}

#[test]
fn classifies_fields_by_name_label_and_context() {
    let cases = [
        (create_field("a", "", "4111"), true),
        (create_field("b", "", "1111"), true),
        (create_field("c", "", "1111"), true),
        (create_field("d", "", "1111"), true),
        (create_field("year", "Expiry", "2029"), false),
        (create_field("x1", "3 digits on the back", "739"), true),
        (create_field("x2", "Postal code", "8001"), false),
        (create_field("x3", "Betrag", "739"), false),
        (create_field("x4", "Kartenprüfnummer", "739"), true),
        (
            create_field("x5", "Enter the verification code we sent", "482913"),
            true,
        ),
        (create_field("x6", "Token", "C7mVb2Lk8Pw4"), true),
        (create_field("x7", "Token", "USDC"), false),
        (
            create_field("x8", "Order number", "4111111111111111"),
            false,
        ),
        (create_field("shipping", "Spinning class", "Monday"), false),
        (
            Field {
                autocomplete: "billing cc-csc".into(),
                ..create_field("x9", "", "739")
            },
            true,
        ),
    ];
    let (fields, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert_eq!(find_secret_fields(&fields), expected);
}

#[test]
fn masks_a_card_number_split_over_request_parameters() {
    let values = create_named_values(&[
        ("amount", "4900"),
        ("a", "5555"),
        ("b", "5555"),
        ("c", "5555"),
        ("d", "4444"),
    ]);
    let expected = create_named_values(&[
        ("amount", "4900"),
        ("a", "••••"),
        ("b", "••••"),
        ("c", "••••"),
        ("d", "••••"),
    ]);
    assert_eq!(*redact(values), expected);
}

#[test]
fn masks_json_by_key_and_keeps_reference_columns() {
    let number = "4111111111111111";
    let value = json!({ "user": { "apiKey": "k", "pin": 1234 }, "rows": [["Order", "Card"], [number, number]] });
    let expected = json!({ "user": { "apiKey": "••••", "pin": "••••" }, "rows": [["Order", "Card"], [number, "•••• 1111"]] });
    assert_eq!(*redact(value), expected);
}

/// Quadratic scanning of any of these would not finish.
#[test]
fn masks_a_secret_after_long_repetitive_text() {
    for unit in [
        "key=",
        "key:",
        "token:\"a b",
        "4111 ",
        "://a:",
        "pin ",
        "é密码",
        "Bearer ",
    ] {
        let text = format!("{}\n?token=Zq9xT7mV", unit.repeat(100_000 / unit.len()));
        assert!(mask_text(&text).ends_with("?token=••••"), "{unit}");
    }
}
