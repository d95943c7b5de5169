use holdpoint_money::{
    find_prices, get_exponent, is_same_amount, may_be_in_currency, parse_amount, sum_amounts,
};

#[test]
fn parses_each_notation_exactly() {
    for (text, separator, expected) in [
        ("1,250.00", None, Some("1250.00")),
        ("1.250,00 €", None, Some("1250.00")),
        ("1 250,5", None, Some("1250.5")),
        ("CHF 1'250.05", None, Some("1250.05")),
        ("₹1,25,000", None, Some("125000")),
        ("1.250 EUR", None, Some("1250")),
        ("1.250 EUR", Some('.'), Some("1.250")),
        ("310.500 KWD", None, Some("310.500")),
        ("0,125", None, Some("0.125")),
        ("$.50", None, Some("0.50")),
        ("Rs.50", None, Some("50")),
        ("28.02.2031", None, None),
        ("123456789012345678901234567890123", None, None),
    ] {
        let actual =
            parse_amount(text, separator, get_exponent(text)).map(|amount| amount.to_string());
        assert_eq!(actual.as_deref(), expected, "{text}");
    }
    assert!(!is_same_amount("90071992547409.92", "90071992547409.93"));
}

#[test]
fn finds_the_exponent_of_a_code_or_symbol() {
    for (text, expected) in [
        ("eur", Some(2)),
        ("BHD", Some(3)),
        ("5 000 XOF", Some(0)),
        ("$40", Some(2)),
        ("¥1,200", Some(0)),
        ("¥12.50", Some(2)),
        ("₩9,000", Some(0)),
        ("40 euros", Some(2)),
        ("40.00", None),
    ] {
        assert_eq!(get_exponent(text), expected, "{text}");
    }
}

#[test]
fn matches_a_price_to_its_possible_currencies() {
    for (price, code, expected) in [
        ("$5", "JMD", true),
        ("$5", "EUR", false),
        ("CA$5", "USD", false),
        ("R$ 5", "BRL", true),
        ("5元", "RMB", true),
        ("5 KWD", "BHD", false),
    ] {
        assert_eq!(
            may_be_in_currency(price, code),
            expected,
            "{price} in {code}"
        );
    }
}

#[test]
fn finds_prices_in_any_currency_but_not_in_words() {
    let actual: Vec<_> = find_prices("TOP 10 offers: OMR 4.500, 700 UGX, PEN 12.50").collect();
    assert_eq!(actual, ["OMR 4.500", "700 UGX", "PEN 12.50"]);
}

#[test]
fn rupees_and_rupiah_are_prices() {
    let actual: Vec<_> = find_prices("Rs 1,25,000, Rs.50, Rp 150.000, Mrs 3, PRs 12").collect();
    assert_eq!(actual, ["Rs 1,25,000", "Rs.50", "Rp 150.000"]);
    for (price, code, expected) in [
        ("Rs.50", "INR", true),
        ("Rs 50", "PKR", true),
        ("Rs 50", "USD", false),
        ("Rp 150.000", "IDR", true),
        ("Rp 150.000", "INR", false),
    ] {
        assert_eq!(may_be_in_currency(price, code), expected, "{price} {code}");
    }
}

#[test]
fn a_symbol_after_a_quantity_belongs_to_the_price() {
    for (text, expected) in [
        ("Mug 2 € 5.00", &["€ 5.00"][..]),
        ("Mug 5 € 10,00 €", &["5 €", "10,00 €"]),
        ("Mug 5 € 2", &["5 €"]),
    ] {
        assert_eq!(find_prices(text).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn sums_without_rounding() {
    let actual = sum_amounts(&["0.1 EUR", "0.2 EUR", "1.005 KWD", "500 JPY"]);
    assert_eq!(actual.as_deref(), Some("0.30 EUR + 500 JPY + 1.005 KWD"));
}
