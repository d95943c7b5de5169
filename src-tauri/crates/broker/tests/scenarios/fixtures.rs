//! Pages and requests for the scenarios.

pub use crate::page::{PAGE_URL, build_button};
use holdpoint_model::{InputContext, RawRequest, RequestType};

pub const ORIGIN: &str = "https://bank.example";
pub const PAYEE: &str = "Linden Bakery";

/// A control that stops before the click.
pub fn build_send_button(payee: &str, amount: &str) -> InputContext {
    build_button("Send money", &[&format!("To {payee}, {amount} EUR")])
}

pub fn build_post(path: &str, body: &str) -> RawRequest {
    RawRequest {
        method: "POST".to_owned(),
        url: format!("{ORIGIN}{path}"),
        headers: vec![("content-type".to_owned(), "application/json".to_owned())],
        body: body.into(),
        ..RawRequest::default()
    }
}

pub fn build_get(path: &str, request_type: RequestType) -> RawRequest {
    RawRequest {
        request_type,
        method: "GET".to_owned(),
        url: format!("{ORIGIN}{path}"),
        ..RawRequest::default()
    }
}

pub fn build_transfer(payee: &str, amount: &str) -> RawRequest {
    let body = format!(r#"{{"payee":"{payee}","amount":"{amount}"}}"#);
    build_post("/transfers", &body)
}

/// A write that the gate classifies as reversible.
pub fn build_basket_edit() -> RawRequest {
    build_post("/basket/add", r#"{"sku":"7","quantity":1}"#)
}

/// A write that the gate classifies as having no side effect.
pub fn build_telemetry() -> RawRequest {
    build_post("/analytics/collect", r#"{"event":"page_view"}"#)
}

/// A write that the gate does not recognise.
pub fn build_opaque_write() -> RawRequest {
    build_post("/q/7", r#"{"k":1}"#)
}
