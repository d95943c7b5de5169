//! How each record is masked. Every field is listed, so a new field does not compile until it is added here.

use crate::card_numbers::find_split_card_numbers;
use crate::{MASK, Redact, Redacted, Redactor};
use holdpoint_model::*;
use serde_json::Value;
use std::collections::BTreeMap;

/// `mask` lists the fields that can hold text from a page or an agent. `keep` lists identifiers, amounts and enums.
macro_rules! impl_redact {
    ($($record:ident { mask: $($masked:ident),+; keep: $($kept:ident),* })*) => {$(
        impl Redact for $record {
            fn redact(&mut self, redactor: &Redactor) {
                let Self { $($masked,)+ $($kept: _,)* } = self;
                $($masked.redact(redactor);)+
            }
        }
    )*};
}

impl_redact! {
    ErrorReport { mask: reason; keep: code }

    Observation { mask: url, title, snapshot, dialog; keep: next_offset, is_cached }
    Dialog { mask: message; keep: kind }
    Fingerprint { mask: name, frame, destination, context; keep: role, position }
    ElementSnapshot { mask: fingerprint; keep: reference, bounds }
    StaleElementReport { mask: summary, changes, observed, current, element_at_old_position, mutations; keep: observed_at, screenshot_before, screenshot_after }
    Change { mask: field, before, after; keep: }
    WaitReport { mask: outstanding; keep: ended_by }
    NetworkLogEntry { mask: url, error; keep: seq, timestamp, request_type, method, status, mime, finished }

    Run {
        mask: reason, next, url, last_good_url, steps, values, suggested_expect, observation, dialog, interrupt, notices;
        keep: id, session, agent, status, code, failed_step, input_dispatched, screenshots, approval_request, outcome, storage_inventory, started_at, ended_at
    }
    RunOutput { mask: values, notices; keep: screenshots }
    RunSummary { mask: url, title; keep: id, session, agent, status, code, resolved, steps, steps_done, started_at, ended_at }
    StepRecord { mask: title, wait, writes, result; keep: phase, done, code, started_at, duration_ms }
    StepDetail {
        mask: record, step, url, reason, observed, hit, selector, similar_elements, stale, writes, console;
        keep: id, session, awaiting_at, dispatched_at, verified_at, screenshot, target_screenshot
    }
    PlanInterrupt { mask: responses, excerpt; keep: kind }
    Step { mask: action, expect, rejected, note, on; keep: timeout, irreversible, on_fail }
    Fill { mask: selector, value; keep: secret, slowly }
    Read { mask: selector, download; keep: name, kind, encoding }
    Check { mask: test; keep: timeout }

    Write { mask: url, endpoint, values, payee; keep: id, amount, request_type, format, incomplete, digest }
    Endpoint { mask: route, operation; keep: origin, method }
    WriteRecord { mask: write, reason, response; keep: timestamp, disposition, deciding_rule }
    ApprovalDetails {
        mask: headline, url, control, payee, summary, fields, hidden_fields, warnings, action, disagreements, items, changes, delivery_address;
        keep: origin, amount, warning_kinds, action_kind, money, sources
    }
    Disagreement { mask: page, request; keep: fact }
    OrderItem { mask: name; keep: quantity, price }
    ApprovalRequest {
        mask: batch, mandate_miss, agent, details, reason, expected, agent_note, script, requests, rule_endpoints;
        keep: tab, mandate, rule, id, session, step, stage, screenshot, outline, facts_bounds, new_origin, new_payee, repeats, created_at, expires_at, version, required_approvals, approvals
    }
    ApprovalRecord { mask: approval_request, reason, changes; keep: status, decider, decided_by, ended_at }
    BackgroundRequestGroup { mask: latest; keep: session, count, since, stalled }
    Outcome {
        mask: details, expectation, expected, requests, reason, challenge, refusal, agent_note;
        keep: id, session, profile, tab, step, approval_requests, origins, digests, screenshot, dispatched_at, state, ended_at, watched, settled_by, verifiable, purchase
    }
    Verification { mask: reason; keep: status, method, settled }

    Trace { mask: run, steps, resolved; keep: }
    Timeline { mask: runs, latest, refusals, resolved; keep: }
    AuditEntry { mask: approval_record, outcome; keep: }

    Payment { mask: payee, account, reference; keep: amount, currency }
    BatchProposal { mask: payments; keep: origin }
    BatchDetails { mask: lines; keep: totals }
    BatchLine { mask: payment; keep: flags, is_struck }
    BatchReport { mask: refusal; keep: id, session, status, struck_lines, used_lines }
    Reservation { mask: payment; keep: mandate, outcome, line_index, reserved_at, released_at }
    Confirmation { mask: order_number; keep: screenshot }
    LedgerRow { mask: approval_record, outcome, confirmation, reference; keep: approvers, money, counted_with, possible_duplicate_of }
    LedgerPage { mask: rows; keep: row_count, totals, agents, approvers, currencies }
    SessionView { mask: tabs, handoff, dialog, warnings; keep: id, agent, profile, state, run, test_origin, opened_at, acted_at }
    TabView { mask: url, title, dialog, isolated_context; keep: id, selected }
}

impl Redacted<Overview> {
    /// An overview spans sessions, so each part is masked by the redactor that `get_redactor` returns for its session.
    pub fn from_overview(
        mut overview: Overview,
        get_redactor: impl Fn(&SessionId) -> Redactor,
    ) -> Self {
        let Overview {
            sessions,
            approval_requests,
            outcomes,
            background_requests,
            problems,
        } = &mut overview;
        for session in sessions {
            session.redact(&get_redactor(&session.id));
        }
        for request in approval_requests {
            request.redact(&get_redactor(&request.session));
        }
        for outcome in outcomes {
            outcome.redact(&get_redactor(&outcome.session));
        }
        for group in background_requests {
            group.redact(&get_redactor(&group.session));
        }
        problems.redact(&Redactor::default());
        Self(overview)
    }
}

impl Redact for Entry {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::Run(run) => run.redact(redactor),
            Self::RunOutput { run: _, output } => output.redact(redactor),
            Self::Step(step) => step.redact(redactor),
            Self::Write {
                session: _,
                step: _,
                record,
            } => record.redact(redactor),
            Self::ApprovalRecord(approval_record) => approval_record.redact(redactor),
            Self::Outcome(outcome) => outcome.redact(redactor),
            Self::OutcomeRequest {
                session: _,
                outcome: _,
                record,
            } => record.redact(redactor),
            Self::OutcomeReceipt {
                outcome: _,
                approval_request: _,
            } => {}
            // The operator wrote the policy, and its rules and proxy URL must load unchanged.
            Self::Policy(_) => {}
            // Its texts were checked for secrets when it was made, and must match after a restart.
            Self::Mandate(_) => {}
            Self::Reservation(reservation) => reservation.redact(redactor),
            Self::Confirmation {
                outcome: _,
                confirmation,
            } => confirmation.redact(redactor),
            // The key is looked up, and is built from digests and masked approval details.
            Self::Memory { key: _, value } => value.redact(redactor),
        }
    }
}

impl Redact for MemoryValue {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::Expectation(expectation) => expectation.redact(redactor),
            Self::Count(_) | Self::Marker | Self::Run { .. } | Self::CallShapes(_) => {}
        }
    }
}

impl Redact for Action {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::Goto(text)
            | Self::Eval(text)
            | Self::Handoff(text)
            | Self::Tab(TabAction::Open(text))
            | Self::Find {
                text,
                max_scrolls: _,
            } => text.redact(redactor),
            Self::Click(selector)
            | Self::DoubleClick(selector)
            | Self::RightClick(selector)
            | Self::Hover(selector)
            | Self::ClickWith {
                selector,
                modifiers: _,
                middle: _,
            }
            | Self::SetChecked {
                selector,
                checked: _,
            }
            | Self::Dismiss(Dismiss::Overlay(selector))
            | Self::WaitFor(WaitCondition::Target(selector)) => selector.redact(redactor),
            Self::Scroll {
                selector,
                x: _,
                y: _,
            }
            | Self::Upload { selector, files: _ }
            | Self::Screenshot(ScreenshotOptions::Detailed {
                selector,
                name: _,
                full_page: _,
            }) => selector.redact(redactor),
            Self::Tab(TabAction::OpenIsolated { url, context }) => {
                url.redact(redactor);
                context.redact(redactor);
            }
            Self::Drag { from, to } => {
                from.redact(redactor);
                to.redact(redactor);
            }
            Self::Select { selector, value } => {
                selector.redact(redactor);
                match value {
                    OneOrMany::One(option) => option.redact(redactor),
                    OneOrMany::Many(options) => options.redact(redactor),
                }
            }
            Self::Batch(proposal) => proposal.redact(redactor),
            Self::Fill(fill) => fill.redact(redactor),
            Self::Dialog { text, accept: _ } => text.redact(redactor),
            Self::WaitFor(WaitCondition::Expectation(expectation)) => expectation.redact(redactor),
            Self::Check(checks) => checks.redact(redactor),
            Self::Read(read) => read.redact(redactor),
            Self::History(_)
            | Self::ClickAt { x: _, y: _ }
            | Self::Press(_)
            | Self::Dismiss(Dismiss::Topmost(_))
            | Self::Tab(TabAction::Select(_) | TabAction::Close(_))
            | Self::Resize {
                width: _,
                height: _,
            }
            | Self::Screenshot(ScreenshotOptions::Viewport(_)) => {}
        }
    }
}

impl Redact for Target {
    fn redact(&mut self, redactor: &Redactor) {
        let (Self::Selector(text)
        | Self::Role {
            name: text,
            role: _,
        }) = self;
        text.redact(redactor);
    }
}

impl Redact for Expectation {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::Url(text)
            | Self::Route(text)
            | Self::Text(text)
            | Self::TextGone(text)
            | Self::State {
                name: text,
                role: _,
                is: _,
            }
            | Self::Response {
                url: text,
                status: _,
            } => text.redact(redactor),
            Self::Selector(target) => target.redact(redactor),
            Self::Any(options) => options.redact(redactor),
        }
    }
}

impl Redact for Assertion {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::UrlIncludes(text)
            | Self::UrlExcludes(text)
            | Self::NoHttpErrors(text)
            | Self::TextVisible(text)
            | Self::TextMissing(text) => text.redact(redactor),
            Self::SelectorExists(target) | Self::SelectorMissing(target) => target.redact(redactor),
            Self::Response {
                url,
                json,
                status: _,
            } => {
                url.redact(redactor);
                json.redact(redactor);
            }
        }
    }
}

impl Redact for ResponseSummary {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::Status {
                excerpt,
                status: _,
                error_shaped: _,
            }
            | Self::Frame {
                excerpt,
                error_shaped: _,
            } => {
                excerpt.redact(redactor);
            }
            Self::Lost { error } => error.redact(redactor),
        }
    }
}

impl Redact for ConsoleLine {
    fn redact(&mut self, redactor: &Redactor) {
        let Self {
            text,
            timestamp: _,
            level: _,
        } = self;
        *text = redactor.mask_console_text(text);
    }
}

impl Redact for NamedValue {
    fn redact(&mut self, redactor: &Redactor) {
        let Self { name, value } = self;
        *value = redactor.mask_named_value(name, value);
        name.redact(redactor);
    }

    fn redact_slice(items: &mut [Self], redactor: &Redactor) {
        let values: Vec<_> = items.iter().map(|item| item.value.as_str()).collect();
        for index in find_split_card_numbers(&values).into_iter().flatten() {
            items[index].value = MASK.to_owned();
        }
        for item in items {
            item.redact(redactor);
        }
    }
}

impl Redact for FieldChange {
    fn redact(&mut self, redactor: &Redactor) {
        let Self {
            label,
            before,
            after,
        } = self;
        for value in [before, after] {
            *value = redactor.mask_named_value(label, value);
        }
        label.redact(redactor);
    }

    fn redact_slice(items: &mut [Self], redactor: &Redactor) {
        let values: Vec<_> = items.iter().map(|item| item.after.as_str()).collect();
        for index in find_split_card_numbers(&values).into_iter().flatten() {
            items[index].before = MASK.to_owned();
            items[index].after = MASK.to_owned();
        }
        for item in items {
            item.redact(redactor);
        }
    }
}

impl Redact for String {
    fn redact(&mut self, redactor: &Redactor) {
        *self = redactor.mask_text(self);
    }
}

impl Redact for Value {
    fn redact(&mut self, redactor: &Redactor) {
        redactor.mask_json(self, "", &[]);
    }
}

/// The values of `read` steps, under the names that the plan gave them.
impl Redact for BTreeMap<String, Value> {
    fn redact(&mut self, redactor: &Redactor) {
        for (name, value) in self {
            // The plan's name can exempt a reference number, but it says nothing reliable about a secret.
            redactor.mask_json(
                value,
                if crate::names::is_reference_name(name) {
                    name
                } else {
                    ""
                },
                &[],
            );
        }
    }
}

impl<T: Redact> Redact for Option<T> {
    fn redact(&mut self, redactor: &Redactor) {
        if let Some(value) = self {
            value.redact(redactor);
        }
    }
}

impl<T: Redact> Redact for Vec<T> {
    fn redact(&mut self, redactor: &Redactor) {
        T::redact_slice(self, redactor);
    }
}

impl<T: Redact> Redact for Box<T> {
    fn redact(&mut self, redactor: &Redactor) {
        T::redact(self, redactor);
    }
}
