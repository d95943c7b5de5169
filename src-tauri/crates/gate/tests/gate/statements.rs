//! The strict reading of a request's payment, which mandates are matched against.

use crate::support::{create_page, create_request};
use holdpoint_gate::{StatementError::*, *};

const FORM: &str = "payee=Aspen+Timber&amount=90.00&currency=EUR";
const JSON: &str = r#""payee":"Aspen Timber","amount":"90.00","currency":"EUR""#;

fn read(request_line: &str, body: &str) -> Result<StatedPayment, StatementError> {
    read_payment(
        &create_request(request_line, body),
        &create_page("Send money", &[]),
        &[],
    )
}

fn read_form(body: &str) -> Result<StatedPayment, StatementError> {
    read("FORM /api/transfers", body)
}

fn read_json(members: &str) -> Result<StatedPayment, StatementError> {
    read("POST /api/transfers", &format!("{{{members}}}"))
}

fn read_amount(amount: &str) -> Result<String, StatementError> {
    let stated = read_json(&format!(
        r#""payee":"Aspen Timber","currency":"EUR",{amount}"#
    ))?;
    Ok(stated.amount.to_string())
}

#[test]
fn ordinary_requests_state_their_payment() {
    let results = [
        read_form(FORM),
        read_form(&format!(
            "{FORM}&csrf_token=a81f0c99d2&from_account=12345678&fee=0.00&confirm=1"
        )),
        read_form(&format!(
            "{FORM}&date=2027-01-08&frequency=once&submit=Send+money"
        )),
        read_json(&format!(
            r#"{JSON},"idempotencyKey":"7f3e-11","urgent":false,"invoiceId":77"#
        )),
        read_json(
            r#""transfer":{"payee":{"name":"Aspen Timber"},"amount":{"value":90,"currency":"eur"}}"#,
        ),
        read_json(r#""to":"Aspen Timber","amount":"90.00 EUR""#),
        read_json(r#""recipient":"Aspen Timber","amountCents":9000,"currency":"EUR""#),
        read_json(&format!(
            r#""query":"mutation Pay($input: PayInput!) {{ pay(input: $input) {{ id }} }}","variables":{{"input":{{{JSON}}}}}"#
        )),
    ];
    for (index, result) in results.into_iter().enumerate() {
        let payment = result
            .unwrap_or_else(|error| panic!("case {index}: {error}"))
            .to_payment();
        assert_eq!(
            [payment.payee, payment.amount, payment.currency],
            ["Aspen Timber", "90.00", "EUR"],
            "case {index}"
        );
    }
}

#[test]
fn account_is_read_beside_the_name() {
    let read_account = |extra: &str| {
        read_form(&format!("{FORM}&{extra}"))
            .unwrap()
            .account
            .unwrap()
    };
    assert_eq!(
        read_account("iban=DE89370400440532013000"),
        "DE89370400440532013000"
    );
    assert_eq!(
        read_account("cc=billing%40delta.example"),
        "billing@delta.example"
    );
    assert_eq!(
        read_account("sortCode=20-00-00&accountNumber=55779911"),
        "20-00-00 55779911"
    );
}

#[test]
fn reference_comes_from_the_most_specific_key() {
    let read_reference = |extra: &str| read_form(&format!("{FORM}&{extra}")).unwrap().reference;
    assert_eq!(
        read_reference("note=INV-1&reference=INV-2").as_deref(),
        Some("INV-2")
    );
    assert_eq!(read_reference("memo=INV-1").as_deref(), Some("INV-1"));
    assert_eq!(read_reference("ref=INV-1&reference=INV-2"), None);
}

#[test]
fn amount_with_several_readings_is_refused() {
    let amounts = [
        "-90.00",
        "+90",
        "0",
        "0.00",
        "90,00",
        "1.000",
        "1,000.00",
        "1 000",
        "9e1",
        "090",
        ".5",
        "90.",
        "90.001",
        "0x5A",
        "９０",
        " 90",
        "€90",
        "NaN",
        "99999999999999999999999999999999",
    ];
    for amount in amounts {
        assert_eq!(
            read_amount(&format!(r#""amount":"{amount}""#)),
            Err(InvalidAmount),
            "{amount}"
        );
    }
    assert_eq!(read_amount(r#""amount_cents":"90.50""#), Err(InvalidAmount));
}

#[test]
fn integer_is_refused_if_the_page_shows_it_as_minor_units() {
    let request = create_request(
        "POST /pay",
        r#"{"payee":"Aspen Timber","amount":90,"currency":"EUR"}"#,
    );
    let read_on_page = |line| read_payment(&request, &create_page("Pay", &[line]), &[]).map(drop);
    assert_eq!(read_on_page("Total €0.90"), Err(AmbiguousUnit));
    assert_eq!(read_on_page("Total €90.00"), Ok(()));
}

#[test]
fn missing_value_is_named() {
    assert_eq!(read_form("payee=Aspen&amount=9"), Err(Missing("currency")));
    assert_eq!(
        read_form("payee=Aspen&currency=EUR"),
        Err(Missing("amount"))
    );
    assert_eq!(
        read_form("payee=&amount=9&currency=EUR"),
        Err(Missing("payee"))
    );
    assert_eq!(
        read_form("payee=Aspen&amount=9&currency=EURO"),
        Err(InvalidCurrency)
    );
}

#[test]
fn second_value_in_a_form_is_refused() {
    let extras = [
        "amount=900",
        "Amount=900",
        "amount=",
        "payee=Delta",
        "payee2=Delta",
        "amount2=900",
        "total=900",
        "altPayee=Delta",
        "account=Delta",
        "name=Delta",
        "invoicePayee=Delta",
        "fee=900",
        "tip=5",
        "quantity=10",
        "value=900",
        "k=900",
        "filter[amount]=900",
        "targetCurrency=GBP",
        "other=DE89370400440532013000",
        "recurring=on",
        "frequency=2",
        "kind=monthly",
        "_method=DELETE",
        "note=x;amount=900",
        "note=x%26amount%3D900",
        "data=%7B%22to%22%3A%22Delta%22%7D",
    ];
    for extra in extras {
        assert!(read_form(&format!("{FORM}&{extra}")).is_err(), "{extra}");
    }
    assert_eq!(
        read("FORM /api/transfers?amount=900", FORM),
        Err(AmbiguousEncoding)
    );
}

#[test]
fn second_value_in_json_is_refused() {
    let extras = [
        r#""amount":"900.00""#,
        r#""\u0070ayee":"Delta""#,
        r#""also":{"payee":"Delta","amount":"1.00"}"#,
        r#""splits":[{"to":"Delta"}]"#,
        r#""meta":"{\"amount\":900}""#,
        r#""meta":"{\"amount\":900,\"amount\":\"\"}""#,
        r#""note":"&amount=900&""#,
    ];
    for extra in extras {
        assert!(read_json(&format!("{extra},{JSON}")).is_err(), "{extra}");
    }
    assert_eq!(
        read("POST /api/transfers", &format!("[{{{JSON}}},{{{JSON}}}]")),
        Err(Unreadable)
    );
}

#[test]
fn request_that_is_no_single_payment_is_refused() {
    for path in [
        "/standing-orders",
        "/subscriptions",
        "/payees/7/limit",
        "/transfers/delete",
    ] {
        assert_eq!(
            read(&format!("FORM {path}"), FORM),
            Err(OtherAction),
            "{path}"
        );
    }
    let query = "mutation M($i: I!) { a: pay(input: $i) { id } b: pay(input: $i) { id } }";
    let members = format!(r#""query":"{query}","variables":{{"i":{{{JSON}}}}}"#);
    assert_eq!(read_json(&members), Err(OtherAction));
    assert_eq!(read(&format!("GET /pay?{FORM}"), ""), Err(Unreadable));
    assert_eq!(read("WS", &format!("{{{JSON}}}")), Err(Unreadable));
}

#[test]
fn payees_are_equal_only_up_to_spaces_case_and_separators() {
    let is_same = |left, right| normalize_payee(left) == normalize_payee(right);
    assert!(is_same("Aspen Timber", "  ASPEN   timber "));
    assert!(is_same(
        "DE89370400440532013000",
        "de89 3704 0044 0532 0130 00"
    ));
    assert!(is_same("20-00-00 55779911", "20000055779911"));
    let others = [
        "\u{410}spen Timber",
        "Aspen\u{200b} Timber",
        "Aspen\u{a0}Timber",
        "Aspen Timber\n",
        "AspenTimber",
        "Aspen Tirnber",
        "Ａspen Timber",
        "Aspen Timber Ltd",
        "Áspen Timber",
    ];
    for other in others {
        assert!(!is_same("Aspen Timber", other), "{other:?}");
    }
    assert!(!is_same("Kiln", "\u{212a}iln"));
    assert!(!is_same("acct_1AbC234", "acct_1abc234"));
    assert!(!is_same("DE89370400440532013000", "DE8937040044053201300O"));
}

#[test]
fn ids_are_named_by_the_record_that_the_site_returned() {
    let records = extract_records(
        br#"{"result":[{"id":8,"reference":"INV-2417","account":67,"party":4,"currency":1,
        "party.":{"id":4,"rec_name":"Maple Freight"},"company_party.":{"id":1,"rec_name":"Own Ltd"},
        "currency.":{"id":1,"rec_name":"Euro"}}]}"#,
    );
    let body = r#"{"id":46,"method":"wizard.pay.execute","params":[3,{"start":{
        "amount":{"__class__":"Decimal","decimal":"1079.5"},"company":2,"currency":1,
        "invoice_account":67,"payee":4,"payees":[4]}},{"active_id":8,"active_ids":[8]}]}"#;
    let read_changed = |before, after, records| {
        read_payment(
            &create_request("POST /rpc", &body.replace(before, after)),
            &create_page("OK", &[]),
            records,
        )
    };
    let payment = read_changed("", "", &records).unwrap().to_payment();
    assert_eq!(
        [
            payment.payee,
            payment.amount,
            payment.currency,
            payment.reference.unwrap()
        ],
        ["Maple Freight", "1079.50", "EUR", "INV-2417"]
    );
    assert!(read_changed("", "", &[]).is_err());
    let changes = [
        (r#""payee":4"#, r#""payee":5"#),
        ("[4]", "[4,5]"),
        (r#""currency":1"#, r#""currency":2"#),
        ("[8]", "[8,9]"),
        (r#""active_id":8"#, r#""active_id":9"#),
        (":67", ":68"),
        ("company", "quantity"),
        ("company", "fee"),
    ];
    for (before, after) in changes {
        assert!(read_changed(before, after, &records).is_err(), "{after}");
    }
}
