//! The items and the delivery address of a purchase.

use crate::support::{build_details, create_page};
use holdpoint_model::*;

#[test]
fn items_are_listed_only_if_they_add_up() {
    for (lines, expected) in [
        (
            &[
                "Item Qty Price",
                "Mug 3 $4.00 $12.00",
                "Tray 1 $8.00",
                "Shipping $5.00",
                "Total $25.00",
            ][..],
            &[("Mug", Some(3)), ("Tray", Some(1))][..],
        ),
        (
            &[
                "Gift card $50.00",
                "Phone 15 $700.00",
                "2 × Case $20.00",
                "Total $720.00",
            ],
            &[("Phone 15", None), ("Case", Some(2))],
        ),
        (&["Mug $12.00", "Tray $8.00", "Total $90.00"], &[]),
    ] {
        let items = build_details(&create_page("Place order", lines), None).items;
        let actual: Vec<_> = items
            .iter()
            .map(|item| (item.name.as_str(), item.quantity))
            .collect();
        assert_eq!(actual, expected);
    }
}

#[test]
fn the_sources_and_the_delivery_address_are_recorded() {
    let page = create_page(
        "Place order",
        &[
            "Review",
            "Delivery address",
            "Noor Haddad",
            "4 Mill Lane",
            "Leeds LS1 4AB",
            "Visa 4242",
            "Total £9.00",
        ],
    );
    let details = build_details(&page, None);
    assert_eq!(details.sources.unwrap().amount, Some(FactSource::Page));
    assert_eq!(
        details.delivery_address.as_deref(),
        Some("Noor Haddad, 4 Mill Lane, Leeds LS1 4AB")
    );
    let details = build_details(
        &page,
        Some(("POST /orders", r#"{"amount":9,"payee":"Oak Ltd"}"#)),
    );
    let sources = details.sources.unwrap();
    assert_eq!(
        [sources.amount, sources.payee],
        [Some(FactSource::Request); 2]
    );
}

#[test]
fn only_the_last_step_of_a_checkout_pays() {
    for (step, expected) in [
        ("Step 2 of 3", None),
        ("Step 3 of 3", Some(ActionKind::Pay)),
    ] {
        let lines = [
            step,
            "Delivery details",
            "Name: Oak Ltd",
            "Street: 4 Mill Lane",
            "City: Leeds",
            "Phone: 0113",
            "2 x Mug",
            "$9.00",
            "Total: $9.00",
        ];
        let details = build_details(
            &create_page("Next", &lines),
            Some(("FORM /checkout/", "k=1")),
        );
        assert_eq!(details.action_kind, expected);
        assert_eq!(details.items[0].name, "Mug");
        assert_eq!(
            details.delivery_address.as_deref(),
            Some("Oak Ltd, 4 Mill Lane, Leeds")
        );
    }
}

#[test]
fn rows_that_are_not_bought_are_no_items() {
    let page = create_page("Confirm", &["Bill 7", "Advertising $9.00", "Total $9.00"]);
    let details = build_details(&page, Some(("OPEN /bills/7/mark-as-checked", "")));
    assert_eq!(details.items, []);
}

#[test]
fn the_rows_of_a_table_are_items_if_their_figures_agree() {
    let header = "Product Quantity Price Sum";
    for (lines, expected) in [
        (
            &[
                header,
                "Mug 3 4.00 12.00",
                "Tray 1 8.00 8.00",
                "Subtotal $20.00",
                "Total $25.00",
            ][..],
            &[("Mug", Some(3)), ("Tray", Some(1))][..],
        ),
        (
            &[
                header,
                "Total $17.00",
                "Mug $4.00 3 $12.00",
                "Courier $5.00 1 $5.00",
                "Delivery method",
                "Courier",
            ],
            &[("Mug", Some(3))],
        ),
        (&[header, "Mug 3 4.00 12.00", "Total $25.00"], &[]),
        (&[header, "Mug 2 4.00 12.00", "Total $12.00"], &[]),
    ] {
        let items = build_details(&create_page("Place order", lines), None).items;
        let actual: Vec<_> = items
            .iter()
            .map(|item| (item.name.as_str(), item.quantity))
            .collect();
        assert_eq!(actual, expected, "{lines:?}");
    }
}
