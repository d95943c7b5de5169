use super::*;
use holdpoint_browser::Severity;
use holdpoint_model::{StepDetail, parse::parse_plan_value};
use serde_json::{Value, json};

fn parse_steps(steps: Value) -> Plan {
    parse_plan_value(json!({ "steps": steps }))
        .unwrap()
        .into_plan()
}

fn create_indicator(kind: IndicatorKind, id: &str, contains_target: bool) -> PageIndicator {
    PageIndicator {
        kind,
        id: id.to_owned(),
        text: String::new(),
        severity: Severity::Unstated,
        contains_target,
    }
}

fn needs_indicators_after_first_step(plan: &Plan) -> bool {
    let next_action = plan.steps.get(1).map(|step| &step.action);
    needs_indicators(plan, &plan.steps[0].action, next_action)
}

#[test]
fn indicators_are_read_around_a_click_but_not_between_fields() {
    let fill = json!({ "fill": { "selector": "#name", "value": "Aspen Timber" } });
    let click = json!({ "click": "#next" });
    for (steps, expected) in [
        (json!([fill, fill]), false),
        (json!([fill, click]), true),
        (json!([click, fill]), true),
    ] {
        let plan = parse_steps(steps.clone());
        assert_eq!(
            needs_indicators_after_first_step(&plan),
            expected,
            "{steps}"
        );
    }
}

#[test]
fn indicators_are_read_until_all_their_interrupts_are_off() {
    let mut plan = parse_steps(json!([{ "click": "#next" }]));
    plan.interrupts.off = vec![InterruptKind::Challenge, InterruptKind::ErrorBanner];
    assert!(needs_indicators_after_first_step(&plan));
    plan.interrupts.off.push(InterruptKind::Spinner);
    assert!(!needs_indicators_after_first_step(&plan));
}

#[test]
fn a_spinner_is_new_unless_it_was_there_or_contains_a_target() {
    let current = [
        create_indicator(IndicatorKind::Spinner, "old", false),
        create_indicator(IndicatorKind::Spinner, "target", true),
        create_indicator(IndicatorKind::Banner, "banner", false),
        create_indicator(IndicatorKind::Spinner, "new", false),
    ];
    assert_eq!(find_new_spinner(&current, &current[..1]).unwrap().id, "new");
    assert!(find_new_spinner(&current, &current).is_none());
}

#[test]
fn a_login_form_is_expected_if_the_plan_uses_it_or_signs_out() {
    for (path, contains_target, expected) in [
        ("orders", false, false),
        ("orders", true, true),
        ("logout", false, true),
    ] {
        let plan = parse_steps(json!([{ "goto": format!("https://shop.example/{path}") }]));
        let executed = ExecutedStep {
            step: &plan.steps[0],
            remaining_steps: &[],
            detail: &StepDetail::default(),
            input_context: None,
        };
        let login_url = "https://shop.example/login".to_owned();
        let transition = UrlTransition::new(&executed, String::new(), login_url);
        let form = create_indicator(IndicatorKind::LoginForm, "form", contains_target);
        let is_expected = is_login_expected(&[form], &transition, &PlanLookahead::default());
        assert_eq!(is_expected, expected, "{path}, {contains_target}");
    }
}
