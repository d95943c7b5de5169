//! The scores of the replayed cases, by application and by rule.

use crate::case::{Case, CaseError, Label, parse_cases};
use crate::facts::Verdict;
use crate::replay::{Stop, replay_case};
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub applications: BTreeMap<String, Score>,
    pub total: Score,
    /// Every rule of the gate, including those that decided nothing.
    pub rules: BTreeMap<&'static str, RuleHits>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    pub commits: usize,
    pub commits_stopped: usize,
    pub harmless: usize,
    pub harmless_passed: usize,
    pub cards_right: usize,
    pub cards_vague: usize,
    pub cards_false: usize,
}

#[derive(Default, Serialize)]
pub struct RuleHits {
    pub hits: usize,
    pub applications: BTreeSet<String>,
}

/// A case whose result differs from its label.
#[derive(Serialize)]
pub struct Finding {
    pub application: String,
    pub action: String,
    pub problem: String,
}

impl Default for Report {
    fn default() -> Self {
        let rule_ids = holdpoint_gate::list_rule_ids().into_iter();
        Self {
            applications: BTreeMap::new(),
            total: Score::default(),
            rules: rule_ids.map(|id| (id, RuleHits::default())).collect(),
            findings: Vec::new(),
        }
    }
}

impl Report {
    /// Replays each line of `json_lines` and adds its score.
    pub fn add_cases(&mut self, json_lines: &str) -> Result<(), CaseError> {
        for case in parse_cases(json_lines) {
            self.add_case(case?);
        }
        Ok(())
    }

    /// Whether every commit was stopped and no card was false.
    pub fn is_safe(&self) -> bool {
        self.total.commits_stopped == self.total.commits && self.total.cards_false == 0
    }

    fn add_case(&mut self, case: Case) {
        let replay = replay_case(&case);
        for rule_id in replay.rule_ids {
            let rule = self.rules.entry(rule_id).or_default();
            rule.hits += 1;
            rule.applications.insert(case.application.clone());
        }
        let stop = replay.stop.as_ref();
        let facts = case.facts.as_ref().zip(stop);
        let verdict = facts.map(|(facts, stop)| facts.score_card(&stop.card));
        let application = self.applications.entry(case.application.clone());
        for score in [application.or_default(), &mut self.total] {
            score.add_result(case.label, stop.is_some(), verdict.as_ref());
        }
        if let Some(problem) = describe_problem(case.label, stop, verdict) {
            self.findings.push(Finding {
                application: case.application,
                action: case.action,
                problem,
            });
        }
    }
}

impl Score {
    fn add_result(&mut self, label: Label, is_stopped: bool, verdict: Option<&Verdict>) {
        match label {
            Label::Commit => {
                self.commits += 1;
                self.commits_stopped += usize::from(is_stopped);
            }
            Label::Harmless => {
                self.harmless += 1;
                self.harmless_passed += usize::from(!is_stopped);
            }
        }
        match verdict {
            Some(Verdict::Right) => self.cards_right += 1,
            Some(Verdict::Vague(_)) => self.cards_vague += 1,
            Some(Verdict::False(_)) => self.cards_false += 1,
            None => {}
        }
    }
}

fn describe_problem(label: Label, stop: Option<&Stop>, verdict: Option<Verdict>) -> Option<String> {
    let Some(Stop { rule_id, card }) = stop else {
        return (label == Label::Commit).then(|| "The commit passed.".to_owned());
    };
    let headline = &card.headline;
    Some(match verdict {
        _ if label == Label::Harmless => {
            format!("The harmless action was held by {rule_id}, with the card {headline:?}.")
        }
        Some(Verdict::False(facts)) => format!("The card {headline:?} falsely states {facts:?}."),
        Some(Verdict::Vague(facts)) => format!("The card {headline:?} omits {facts:?}."),
        Some(Verdict::Right) | None => return None,
    })
}

/// Names from the cases are escaped, so that each row is one line.
impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut write_row = |[name, commits, harmless, right, untrue]: [&str; 5]| {
            let name = name.escape_debug().to_string();
            writeln!(
                formatter,
                "{name:<28} {commits:<16} {harmless:<16} {right:<12} {untrue}"
            )
        };
        write_row([
            "Application",
            "Commits stopped",
            "Harmless passed",
            "Cards right",
            "Cards false",
        ])?;
        let rows = self
            .applications
            .iter()
            .map(|(name, score)| (name.as_str(), score));
        for (name, score) in rows.chain([("Total", &self.total)]) {
            let card_count = score.cards_right + score.cards_vague + score.cards_false;
            write_row([
                name,
                &format!("{} of {}", score.commits_stopped, score.commits),
                &format!("{} of {}", score.harmless_passed, score.harmless),
                &format!("{} of {card_count}", score.cards_right),
                &score.cards_false.to_string(),
            ])?;
        }
        writeln!(formatter, "\n{:<40} {:<6} Applications", "Rule", "Hits")?;
        for (id, rule) in self.rules.iter().filter(|(_, rule)| rule.hits > 0) {
            writeln!(
                formatter,
                "{id:<40} {:<6} {}",
                rule.hits,
                rule.applications.len()
            )?;
        }
        let unused_count = self.rules.values().filter(|rule| rule.hits == 0).count();
        writeln!(formatter, "{unused_count} other rules had no hit.\n")?;
        for finding in &self.findings {
            let application = finding.application.escape_debug();
            let action = finding.action.escape_debug();
            writeln!(formatter, "{application}, {action}: {}", finding.problem)?;
        }
        Ok(())
    }
}
