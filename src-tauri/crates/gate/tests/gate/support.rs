use holdpoint_gate::{Request, build_approval_details, decode_request};
use holdpoint_model::{
    ApprovalDetails, Control, Field, FieldEdit, InputContext, RawRequest, RequestId, RequestType,
};
use holdpoint_redaction::Redactor;

pub const ORIGIN: &str = "https://app.example";

/// `request_line` is a method and a path. `WS`, `HANDSHAKE`, `CLOSE` and `BEACON` stand for their request types, and `FORM` for a posted form.
pub fn create_raw_request(request_line: &str, body: &[u8]) -> RawRequest {
    let (verb, path) = request_line
        .split_once(' ')
        .unwrap_or((request_line, "/socket"));
    let (request_type, method) = match verb {
        "WS" => (RequestType::Socket, "WS"),
        "HANDSHAKE" => (RequestType::Socket, "GET"),
        "CLOSE" => (RequestType::Socket, "CLOSE"),
        "BEACON" => (RequestType::Beacon, "POST"),
        "FORM" => (RequestType::Navigation, "POST"),
        "OPEN" => (RequestType::Navigation, "GET"),
        "IMAGE" => (RequestType::Resource, "GET"),
        method => (RequestType::Script, method),
    };
    let url = if path.starts_with('/') {
        format!("{ORIGIN}{path}")
    } else {
        path.to_owned()
    };
    let headers = (verb == "FORM").then(|| {
        (
            "content-type".to_owned(),
            "application/x-www-form-urlencoded".to_owned(),
        )
    });
    RawRequest {
        request_type,
        method: method.to_owned(),
        url,
        headers: headers.into_iter().collect(),
        body: body.to_vec(),
        ..RawRequest::default()
    }
}

pub fn create_request(request_line: &str, body: &str) -> Request {
    decode_request(
        RequestId(1),
        &create_raw_request(request_line, body.as_bytes()),
        &Redactor::default(),
    )
}

/// A button below the given summary lines, of which the first is the heading.
pub fn create_page(label: &str, lines: &[&str]) -> InputContext {
    InputContext {
        url: format!("{ORIGIN}/page"),
        frame_url: format!("{ORIGIN}/page"),
        control: Control {
            role: "button".to_owned(),
            label: label.to_owned(),
            ..Control::default()
        },
        heading: lines.first().copied().unwrap_or_default().to_owned(),
        context: lines.join("\n"),
        summary: lines.iter().map(|line| (*line).to_owned()).collect(),
        ..InputContext::default()
    }
}

pub fn create_field(name: &str, value: &str) -> Field {
    Field {
        name: name.to_owned(),
        label: name.to_owned(),
        kind: "text".to_owned(),
        value: value.to_owned(),
        ..Field::default()
    }
}

pub fn build_details(page: &InputContext, request: Option<(&str, &str)>) -> ApprovalDetails {
    let request = request.map(|(line, body)| create_request(line, body));
    let requests: Vec<_> = request.iter().collect();
    build_approval_details(Some(page), ORIGIN, &requests, &Redactor::default())
}

pub fn build_headline(page: &InputContext, request: Option<(&str, &str)>) -> String {
    build_details(page, request)
        .headline
        .replace(" on app.example", "")
}

pub fn create_row(label: &str, row: &str, other_row: &str) -> InputContext {
    InputContext {
        context: row.to_owned(),
        ..create_page(label, &["Records", other_row, row])
    }
}

pub fn create_edit(name: &str, before: &str, after: &str) -> FieldEdit {
    FieldEdit {
        field: create_field(name, after),
        before: before.to_owned(),
        after: after.to_owned(),
    }
}
