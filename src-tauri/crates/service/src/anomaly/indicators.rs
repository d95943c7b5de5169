//! Reads and interprets a page's indicators: banners, spinners, login forms and CAPTCHAs.

use super::{finding::Anomaly, lookahead::PlanLookahead, patterns::Pattern};
use crate::task::{OPTIONAL_READ_TIMEOUT, read_optional};
use holdpoint_browser::{IndicatorKind, PageIndicator, Severity, Tab};
use holdpoint_model::{InterruptKind, Millis};

/// `None` if the page cannot be read now, which the next step will report.
pub(super) async fn read_indicators(
    tab: &Tab,
    lookahead: &PlanLookahead<'_>,
) -> Option<Vec<PageIndicator>> {
    if tab.is_navigating() || tab.dialog().is_some() {
        return None;
    }
    let targets = lookahead.list_targets();
    read_optional(
        "list indicators",
        OPTIONAL_READ_TIMEOUT,
        tab.list_indicators(&targets),
    )
    .await
}

pub(super) fn detect_challenge(indicator: &PageIndicator) -> Option<Anomaly> {
    let name = match indicator.kind {
        IndicatorKind::Captcha => "a CAPTCHA",
        IndicatorKind::LoginForm => "a login form",
        IndicatorKind::Banner | IndicatorKind::Spinner => return None,
    };
    let description = format!("The page shows {name} that the plan does not go on to use.");
    Some(Anomaly::new(InterruptKind::Challenge, description).with_page_text(indicator.text.clone()))
}

pub(super) fn detect_error_banner(indicator: &PageIndicator) -> Option<Anomaly> {
    let text = &indicator.text;
    let is_error = indicator.kind == IndicatorKind::Banner
        && match indicator.severity {
            Severity::Error => true,
            Severity::Info => false,
            Severity::Unstated => Pattern::Error.is_match(text) && !Pattern::Success.is_match(text),
        };
    is_error.then(|| {
        let description = format!("The page shows an error: \"{text:.200}\".");
        Anomaly::new(InterruptKind::ErrorBanner, description).with_page_text(text.clone())
    })
}

pub(super) fn create_spinner_anomaly(spinner: &PageIndicator, timeout: Millis) -> Anomaly {
    let label = if spinner.text.is_empty() {
        String::new()
    } else {
        format!(" (\"{}\")", spinner.text)
    };
    Anomaly::new(
        InterruptKind::Spinner,
        format!("A spinner{label} was still showing after {timeout} ms."),
    )
}
