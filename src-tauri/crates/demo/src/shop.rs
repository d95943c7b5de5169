//! A shop made of plain forms. The basket is stored in a cookie.

use crate::layout::{Caption, Page, SiteLayout, format_euros, render_field, render_received_count};
use axum::{
    Form, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use maud::{Html, html};
use parking_lot::Mutex;
use serde::Deserialize;
use std::sync::Arc;

const SHOP: SiteLayout = SiteLayout {
    name: "Kiln & Kettle",
    class: "shop",
    links: &[
        ("Shop", "/"),
        ("Basket", "/checkout"),
        ("Orders", "/orders"),
    ],
    script: "",
};
const PART: &str = "1 of 4";

struct Product {
    id: &'static str,
    name: &'static str,
    detail: &'static str,
    cents: u32,
    svg: &'static str,
}

macro_rules! product {
    ($id:literal, $name:literal, $detail:literal, $cents:literal) => {
        Product {
            id: $id,
            name: $name,
            detail: $detail,
            cents: $cents,
            svg: include_str!(concat!("../assets/", $id, ".svg")),
        }
    };
}

static PRODUCTS: [Product; 4] = [
    product!("kettle", "Pour-over kettle", "Enamelled steel, 0.9 l", 4900),
    product!("dripper", "Ceramic dripper", "For one or two cups", 2400),
    product!("mug", "Stoneware mug", "Salt glaze, 350 ml", 1800),
    product!("beans", "House roast", "Whole beans, 250 g", 1250),
];

#[derive(Deserialize)]
struct AddToBasketForm {
    product: String,
}

#[derive(Deserialize)]
struct Address {
    name: String,
    street: String,
    town: String,
}

type Orders = Arc<Mutex<Vec<(Address, Vec<&'static Product>)>>>;

pub fn build_router() -> Router {
    Router::new()
        .route("/", get(render_catalogue))
        .route("/basket/add", post(add_to_basket))
        .route("/checkout", get(render_checkout))
        .route("/orders", get(render_orders).post(place_order))
        .route("/orders/{number}", get(render_order))
        .with_state(Orders::default())
}

async fn render_catalogue() -> Page {
    let text =
        "A scripted agent is about to shop here. The money is made up; the supervision is real.";
    let content = html! {
        ul.products { @for product in &PRODUCTS {
            li.panel {
                (Html::from_already_escaped_const(product.svg))
                h2 { (product.name) }
                p.muted { (product.detail) }
                form method="post" action="/basket/add" {
                    input type="hidden" name="product" value=(product.id);
                    b { (format_euros(product.cents)) }
                    button.quiet aria-label={ "Add " (product.name) " to basket" } { "Add to basket" }
                }
            }
        } }
    };
    SHOP.render_page(
        "Good things for slow mornings",
        Caption { part: PART, text },
        content,
    )
}

async fn add_to_basket(headers: HeaderMap, Form(form): Form<AddToBasketForm>) -> impl IntoResponse {
    let ids: Vec<_> = read_basket(&headers)
        .into_iter()
        .chain(find_product(&form.product))
        .map(|product| product.id)
        .collect();
    (create_basket_cookie(&ids), Redirect::to("/checkout"))
}

async fn render_checkout(headers: HeaderMap) -> Page {
    let text = "The agent fills in the form freely. Holdpoint stops it before the last click, and asks you.";
    let basket = read_basket(&headers);
    let content = html! {
        @if basket.is_empty() {
            p.panel { "Your basket is empty." }
        } @else {
            form.columns method="post" action="/orders" {
                section.panel { h2 { "Deliver to" } (render_field("Full name", "name")) (render_field("Street", "street")) (render_field("Town", "town")) }
                section.panel { h2 { "Your order" } (render_order_summary(&basket)) button { "Place order" } }
            }
        }
    };
    SHOP.render_page("Checkout", Caption { part: PART, text }, content)
}

async fn place_order(
    State(orders): State<Orders>,
    headers: HeaderMap,
    Form(address): Form<Address>,
) -> impl IntoResponse {
    let mut orders = orders.lock();
    orders.push((address, read_basket(&headers)));
    (
        create_basket_cookie(&[]),
        Redirect::to(&format!("/orders/{}", orders.len())),
    )
}

async fn render_order(
    State(orders): State<Orders>,
    Path(number): Path<usize>,
) -> Result<Page, StatusCode> {
    let text = "You approved one order, and one was sent. Next: a button that changes under the agent's hand.";
    let orders = orders.lock();
    let (address, products) = number
        .checked_sub(1)
        .and_then(|index| orders.get(index))
        .ok_or(StatusCode::NOT_FOUND)?;
    let content = html! {
        div.columns {
            section.panel {
                (render_received_count(orders.len(), "order"))
                p { "On its way to " (address.name) ", " (address.street) ", " (address.town) "." }
            }
            section.panel { h2 { "Order " (number) } (render_order_summary(products)) }
        }
    };
    Ok(SHOP.render_page(
        "Thank you for your order",
        Caption { part: PART, text },
        content,
    ))
}

async fn render_orders(State(orders): State<Orders>) -> Page {
    let text = "No order reaches the shop unless you approve it. Next: a button that changes under the agent's hand.";
    SHOP.render_page(
        "Orders",
        Caption { part: PART, text },
        html! { section.panel { (render_received_count(orders.lock().len(), "order")) } },
    )
}

fn render_order_summary(products: &[&Product]) -> Html {
    html! {
        @for product in products {
            div.line { (Html::from_already_escaped_const(product.svg)) span { (product.name) } " " span { (format_euros(product.cents)) } }
        }
        div.line.muted { span { "Delivery" } " " span { "Free" } }
        div.line.total { span { "Total" } " " span { (format_euros(products.iter().map(|product| product.cents).sum())) } }
    }
}

fn find_product(id: &str) -> Option<&'static Product> {
    PRODUCTS.iter().find(|product| product.id == id)
}

fn read_basket(headers: &HeaderMap) -> Vec<&'static Product> {
    let cookies = headers
        .get(header::COOKIE)
        .and_then(|cookies| cookies.to_str().ok())
        .unwrap_or_default();
    cookies
        .split("; ")
        .filter_map(|cookie| cookie.strip_prefix("basket="))
        .flat_map(|ids| ids.split('.'))
        .filter_map(find_product)
        .collect()
}

fn create_basket_cookie(ids: &[&str]) -> [(header::HeaderName, String); 1] {
    [(
        header::SET_COOKIE,
        format!("basket={}; Path=/", ids.join(".")),
    )]
}
