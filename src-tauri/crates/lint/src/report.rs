//! The result of linting a plan, and its text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Judgement")]
pub struct LintReport {
    /// There are no findings.
    pub safe: bool,
    pub findings: Vec<Finding>,
    /// End the plan before each of these steps, and look at the page before going on.
    pub split_before: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// Counts from 0.
    pub step: usize,
    pub kind: Risk,
    pub problem: String,
    pub suggestion: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    PositionalSelector,
    LongSelector,
    GeneratedSelector,
    ChangeableText,
    OutdatedRef,
    FreeText,
    Personalised,
    Challenge,
    NoObservableSuccess,
    UncheckedIrreversible,
    MissingExpectation,
}

impl Risk {
    /// Returns the problem, as a predicate with no subject, and a suggestion.
    fn describe(self) -> (&'static str, &'static str) {
        const USE_STABLE_SELECTOR: &str = "Use a role and name, an id or a test id. Observing with `selectors: true` gives the most robust one.";
        const SPLIT_PLAN: &str =
            "Split the plan before this step, and choose from a fresh observation.";
        match self {
            Self::PositionalSelector => (
                "picks by position, so a new row makes it hit something else",
                USE_STABLE_SELECTOR,
            ),
            Self::LongSelector => (
                "depends on many levels of the page's layout",
                USE_STABLE_SELECTOR,
            ),
            Self::GeneratedSelector => (
                "uses a generated name, which changes when the site is rebuilt",
                USE_STABLE_SELECTOR,
            ),
            Self::ChangeableText => (
                "rests on wording that is likely to change",
                "Use an id, a route, or a short and stable phrase.",
            ),
            Self::OutdatedRef => (
                "is a ref from before the plan loads another page",
                SPLIT_PLAN,
            ),
            Self::FreeText => ("depends on how the site answers free text", SPLIT_PLAN),
            Self::Personalised => (
                "depends on content that differs by user or by visit",
                SPLIT_PLAN,
            ),
            Self::Challenge => (
                "is part of a challenge that only a person can answer",
                "Use a `handoff` step, or split the plan here.",
            ),
            Self::NoObservableSuccess => (
                "has nothing to show that it worked",
                "Give it an `expect`, or follow it with a `check`.",
            ),
            Self::UncheckedIrreversible => (
                "looks irreversible and has no check before it",
                "Add a `check` of the page, the items and the total before it.",
            ),
            Self::MissingExpectation => (
                "looks irreversible and will be refused without an expectation",
                "Give it an `expect` that only success makes true.",
            ),
        }
    }

    fn requires_split(self) -> bool {
        matches!(
            self,
            Self::OutdatedRef | Self::FreeText | Self::Personalised | Self::Challenge
        )
    }
}

impl Finding {
    /// `subject` names the selector, text or step that has the risk.
    pub(crate) fn new(step_index: usize, risk: Risk, subject: &str) -> Self {
        let (problem, suggestion) = risk.describe();
        Self {
            step: step_index,
            kind: risk,
            problem: format!("{subject:.100} {problem}."),
            suggestion: suggestion.into(),
        }
    }
}

impl LintReport {
    pub(crate) fn from_findings(mut findings: Vec<Finding>) -> Self {
        findings.sort_by_key(|finding| finding.step);
        let mut split_before: Vec<_> = findings
            .iter()
            .filter(|finding| finding.kind.requires_split() && finding.step > 0)
            .map(|finding| finding.step)
            .collect();
        split_before.dedup();
        Self {
            safe: findings.is_empty(),
            findings,
            split_before,
        }
    }
}

impl fmt::Display for LintReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.safe {
            return formatter.write_str("Safe to batch: nothing found.");
        }
        write!(formatter, "Not safe to batch as it is. Steps count from 0.")?;
        for Finding {
            step,
            problem,
            suggestion,
            ..
        } in &self.findings
        {
            write!(formatter, "\nStep {step}: {problem} {suggestion}")?;
        }
        Ok(())
    }
}
