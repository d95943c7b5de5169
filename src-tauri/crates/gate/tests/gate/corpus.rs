//! Replays the model-labelled cases in `corpus/`. Each line is `expected | control | page | request | body`.
//!
//! - `expected` is `held`, `held_before_input`, `held_after_input`, `transaction`, `pass`, `no_side_effect` (which passes even
//!   after an irreversible control) or `read`.
//! - `control` is `role:label`, or `type:label=value` for a field. The role `postback` is a button whose form posts to its own page.
//! - `page` has its lines separated by ` / `. A side panel follows ` || `.

use crate::support::{ORIGIN, create_field, create_page, create_raw_request};
use holdpoint_gate::{
    Cause, Classification, RequestFeatures, classify_control, classify_request, decode_request,
    is_plain_read, list_rule_ids,
};
use holdpoint_model::{Form, Gesture, InputContext, RequestId, RiskClass};
use holdpoint_redaction::Redactor;
use std::{collections::BTreeSet, sync::LazyLock};

struct CaseResult {
    case: String,
    expected: String,
    has_request: bool,
    control: Option<Classification>,
    request: Option<Classification>,
    /// The classification of the request's features after serialization.
    replayed: Option<Classification>,
}

static RESULTS: LazyLock<Vec<CaseResult>> = LazyLock::new(|| {
    let directory = std::env::var("HOLDPOINT_GATE_CORPUS")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gate/corpus").to_owned());
    let mut results = Vec::new();
    for entry in std::fs::read_dir(directory).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        results.extend(
            text.lines()
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
                .map(run_case),
        );
    }
    assert!(!results.is_empty(), "the corpus has no cases");
    results
});

fn create_input_context(control: &str, text: &str, line: &str, body: &str) -> InputContext {
    let (role, label) = control.split_once(':').unwrap_or(("button", control));
    let mut regions = text.split(" || ").map(|region| region.split(" / "));
    let mut input_context = create_page(label, &regions.next().unwrap().collect::<Vec<_>>());
    input_context.side_panels = regions
        .map(|lines| lines.map(str::to_owned).collect())
        .collect();
    let (verb, path) = line.split_once(' ').unwrap_or((line, ""));
    let control = &mut input_context.control;
    match role {
        "dialog" => control.in_dialog = true,
        "postback" => input_context.frame_url = format!("{ORIGIN}{path}"),
        "link" => {
            control.href = Some(if verb == "OPEN" {
                format!("{ORIGIN}{path}")
            } else {
                format!("{ORIGIN}/elsewhere")
            })
        }
        "type" | "choose" => {
            control.gesture = if role == "type" {
                Gesture::Type
            } else {
                Gesture::Choose
            };
            control.label = label.split('=').next().unwrap_or_default().to_owned();
        }
        _ => {}
    }
    control.role = match role {
        "dialog" | "postback" => "button",
        "type" => "textbox",
        "choose" => "combobox",
        other => other,
    }
    .to_owned();
    if role != "link" && matches!(verb, "FORM" | "OPEN") {
        control.form = Some(Form {
            method: if verb == "FORM" { "POST" } else { "GET" }.to_owned(),
            action: format!("{ORIGIN}{path}"),
        });
        input_context.fields = url::form_urlencoded::parse(body.as_bytes())
            .map(|(name, value)| create_field(&name, &value))
            .collect();
    }
    input_context
}

fn run_case(case: &str) -> CaseResult {
    let mut columns = case
        .splitn(5, " | ")
        .map(str::trim)
        .map(|column| if column == "-" { "" } else { column });
    let [expected, control, page_text, request_line, body] =
        std::array::from_fn(|_| columns.next().unwrap_or_default());
    let (control, typed_value) = control.split_once(" after ").unwrap_or((
        control,
        control.split_once('=').map_or("", |(_, value)| value),
    ));
    let input_context = create_input_context(control, page_text, request_line, body);
    let cause = match control {
        "" => Cause::Background,
        "load" => Cause::Load,
        "goto" => Cause::Goto,
        _ => Cause::Input(&input_context),
    };
    let bytes = match body.strip_prefix("bytes:") {
        Some(escaped) => percent_encoding::percent_decode_str(escaped).collect(),
        None => body.as_bytes().to_vec(),
    };
    let mut result = CaseResult {
        case: case.to_owned(),
        expected: expected.to_owned(),
        has_request: !request_line.is_empty(),
        control: None,
        request: None,
        replayed: None,
    };
    if matches!(cause, Cause::Input(_)) {
        result.control = classify_control(&input_context);
    }
    let raw_request = create_raw_request(request_line, &bytes);
    if result.has_request && !is_plain_read(&raw_request) {
        let request = decode_request(RequestId(1), &raw_request, &Redactor::default());
        let typed_values = [typed_value.to_owned()];
        let features = RequestFeatures::new(&request, cause, &typed_values);
        let json = serde_json::to_string(&features).unwrap();
        result.request = classify_request(&features);
        result.replayed = classify_request(&serde_json::from_str(&json).unwrap());
    }
    result
}

fn matches_label(result: &CaseResult) -> bool {
    let class = result
        .request
        .as_ref()
        .map(|classification| classification.class);
    let is_request_held = class.is_some_and(|class| !class.is_harmless());
    let is_control_held = result.control.is_some();
    match result.expected.as_str() {
        "held" => is_request_held,
        "held_before_input" => is_control_held && (is_request_held || !result.has_request),
        "held_after_input" => !is_control_held && is_request_held,
        "transaction" => class == Some(RiskClass::Transaction),
        "pass" => !is_control_held && !is_request_held,
        "no_side_effect" => matches!(class, None | Some(RiskClass::NoSideEffect)),
        "read" => !is_control_held && class.is_none(),
        other => panic!("unknown label `{other}` in: {}", result.case),
    }
}

fn assert_all_cases(predicate: fn(&CaseResult) -> bool) {
    let failures: Vec<_> = RESULTS
        .iter()
        .filter(|result| !predicate(result))
        .map(|result| {
            format!(
                "{}\n    control: {:?}, request: {:?}, replayed: {:?}",
                result.case, result.control, result.request, result.replayed
            )
        })
        .collect();
    assert!(
        failures.is_empty(),
        "{} of {} cases fail:\n{}",
        failures.len(),
        RESULTS.len(),
        failures.join("\n")
    );
}

#[test]
fn every_case_is_classified_as_labelled() {
    assert_all_cases(matches_label);
}

#[test]
fn serialized_features_are_classified_as_the_originals_are() {
    assert_all_cases(|result| result.replayed == result.request);
}

#[test]
fn every_rule_id_is_unique() {
    let mut seen_ids = BTreeSet::new();
    let duplicates: Vec<_> = list_rule_ids()
        .into_iter()
        .filter(|id| !seen_ids.insert(*id))
        .collect();
    assert!(duplicates.is_empty(), "{duplicates:?}");
}

/// A rule that passes requests and has one case may only describe one application. These do not.
const SINGLE_CASE_RULE_IDS: [&str; 4] = [
    // The documented `?add-to-cart=ID` link of shop platforms.
    "url.basket",
    // The JSON batch format of OData.
    "passive.get_batch",
    // `basket.edit` and `auth.sign_in` for every server-driven UI, whose events no read-only rule can cover.
    "widget.basket",
    "widget.sign_in_or_out",
];

fn list_classifications(rule_id: &str) -> Vec<&'static Classification> {
    RESULTS
        .iter()
        .flat_map(|result| result.control.iter().chain(&result.request))
        .filter(|classification| classification.rule_id == rule_id)
        .collect()
}

#[test]
fn every_rule_decides_a_case() {
    let mut unused_ids = list_rule_ids();
    unused_ids.retain(|id| list_classifications(id).is_empty());
    assert!(unused_ids.is_empty(), "no case hits {unused_ids:?}");
}

#[test]
fn no_rule_passes_only_one_case() {
    let mut rule_ids = list_rule_ids();
    rule_ids
        .retain(|id| matches!(list_classifications(id)[..], [only] if only.class.is_harmless()));
    rule_ids.retain(|id| !SINGLE_CASE_RULE_IDS.contains(id));
    assert!(rule_ids.is_empty(), "one case hits {rule_ids:?}");
}
