//! Turns an anomaly into a plan interrupt, with a screenshot, responses and a page excerpt.

use super::context::StepContext;
use crate::{
    action::affects_page,
    anomaly::{Anomaly, AnomalyDetector, ExecutedStep},
    error::ServiceError,
    session::RecordedInput,
    task::{OPTIONAL_READ_TIMEOUT, read_optional},
};
use holdpoint_browser::Tab;
use holdpoint_model::{Action, ErrorCode, ErrorReport, ObserveOptions, PlanInterrupt};

/// After a successful step, fails if the page shows an anomaly that must stop the plan.
pub(super) async fn check_for_interrupt(
    context: &mut StepContext<'_>,
    detector: &mut AnomalyDetector<'_>,
) -> Result<(), ErrorReport> {
    let Some(tab) = context.session().find_selected_tab() else {
        return Ok(());
    };
    let input = context.session().find_input(&context.detail().id);
    let executed = describe_executed_step(context, input.as_deref());
    let Some(anomaly) = detector.detect_after_success(&tab, &executed).await else {
        return Ok(());
    };
    tracing::info!(kind = ?anomaly.kind(), "detected an anomaly");
    // With no input left to prevent, a submit must not be reported as failed: it would be repeated.
    let remaining_steps = context.remaining_steps();
    let is_after_last_submit = detector.has_submitted()
        && !remaining_steps
            .iter()
            .any(|step| affects_page(&step.action));
    if is_after_last_submit || (remaining_steps.is_empty() && context.step().expect.is_some()) {
        context.update_run(|run| run.notices.push(anomaly.into_description()));
        return Ok(());
    }
    record_interrupt(context, detector, &tab, &anomaly).await;
    Err(ServiceError::PlanInterrupted {
        description: anomaly.into_description(),
    }
    .into())
}

/// If `error` is the timeout of a wait, appends what the page shows instead to its reason.
pub(super) async fn explain_failed_wait(
    context: &mut StepContext<'_>,
    detector: &mut AnomalyDetector<'_>,
    error: &mut ErrorReport,
) {
    let is_failed_wait = match error.code {
        ErrorCode::NotFound => {
            !matches!(context.step().action, Action::Tab(_) | Action::Find { .. })
        }
        code => code == ErrorCode::ExpectationNotMet,
    };
    let Some(tab) = context.session().find_selected_tab() else {
        return;
    };
    if !is_failed_wait || tab.dialog().is_some() {
        return;
    }
    let input = context.session().find_input(&context.detail().id);
    let executed = describe_executed_step(context, input.as_deref());
    if let Some(anomaly) = detector.detect_after_failure(&tab, &executed).await {
        record_interrupt(context, detector, &tab, &anomaly).await;
        let reason = format!("{} {}", error.reason, anomaly.into_description());
        error.reason = reason.trim_end().to_owned();
    }
}

fn describe_executed_step<'a>(
    context: &'a StepContext<'_>,
    input: Option<&'a RecordedInput>,
) -> ExecutedStep<'a> {
    ExecutedStep {
        step: context.step(),
        remaining_steps: context.remaining_steps(),
        detail: context.detail(),
        input_context: input.map(|input| &input.target.input_context),
    }
}

async fn record_interrupt(
    context: &mut StepContext<'_>,
    detector: &AnomalyDetector<'_>,
    tab: &Tab,
    anomaly: &Anomaly,
) {
    context.capture_failure_screenshot(tab, "wake-up").await;
    let options = ObserveOptions::default();
    let observe = context.session().observe_tab(tab, &options);
    let observation = read_optional("observe an anomaly", OPTIONAL_READ_TIMEOUT, observe).await;
    let interrupt = PlanInterrupt {
        kind: anomaly.kind(),
        responses: detector.list_recent_responses(tab),
        excerpt: anomaly.build_excerpt(
            observation
                .as_ref()
                .map(|observation| &*observation.snapshot),
        ),
    };
    context.update_run(|run| run.interrupt = Some(interrupt));
}
