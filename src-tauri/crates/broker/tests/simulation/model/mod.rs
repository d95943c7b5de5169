//! A model of the agents, the journal and the server, which checks each effect of the broker.

mod decisions;
mod mandates;
mod requests;
mod steps;
mod storage;

use crate::events::{Event, RequestKind, SESSION_COUNT};
use crate::page::PAGE_URL;
use holdpoint_broker::{
    Broker, ClassificationJob, CommitToken, Effect, InterceptAction, StepAction, StepSignal,
};
use holdpoint_model::*;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The payee and amount that each session's page shows.
const PAYMENTS: [(&str, &str); SESSION_COUNT] =
    [("Aspen Timber", "10.00"), ("Birch Supply", "25.00")];

struct RequestModel {
    agent_index: usize,
    kind: RequestKind,
    /// The path and body, by which the server would identify a duplicate.
    content: String,
    /// The card whose approval covers it, until that is revoked.
    approved_on: Option<ApprovalRequestId>,
    /// Its session was stopped or taken over after it was sent.
    is_revoked: bool,
    was_sent: bool,
    was_aborted: bool,
    response: Option<Option<u16>>,
}

impl RequestModel {
    fn is_submit(&self) -> bool {
        !matches!(self.kind, RequestKind::Basket | RequestKind::Read)
    }
}

#[derive(Default)]
struct Agent {
    generation: u32,
    running: Option<(StepId, StepAction)>,
    /// Approvals given before an input, and not yet used by a request.
    unused_approval_count: u32,
    is_dispatched: bool,
    is_expectation_met: bool,
    /// A mandate was in force when the running step began.
    may_skip_approval: bool,
}

#[derive(Default)]
pub struct Coverage {
    pub submits: u32,
    pub stages: u32,
    pub verified: u32,
    pub unknown: u32,
    pub recovered: u32,
    pub revoked: u32,
    pub queued: u32,
    pub rechecked: u32,
    pub covered_by_limit: u32,
    pub covered_by_batch: u32,
}

pub struct Simulation<'a> {
    broker: Broker,
    now: Millis,
    step_count: u32,
    agents: [Agent; SESSION_COUNT],
    requests: BTreeMap<RequestId, RequestModel>,
    unwritten: VecDeque<(Option<CommitToken>, Vec<Entry>)>,
    stored_outcomes: BTreeMap<OutcomeId, Outcome>,
    mandates: mandates::MandateModel,
    jobs: VecDeque<ClassificationJob>,
    due_rechecks: VecDeque<ApprovalRequestId>,
    /// The content of each sent request, with the card that approved it.
    released: BTreeSet<(ApprovalRequestId, String)>,
    coverage: &'a mut Coverage,
}

impl<'a> Simulation<'a> {
    pub fn new(coverage: &'a mut Coverage) -> Self {
        let broker = Broker::new(1, "0".to_owned(), Recovered::default());
        let (agents, requests, unwritten, stored_outcomes, due_rechecks, released) =
            Default::default();
        let mut simulation = Self {
            broker,
            now: 1,
            step_count: 0,
            agents,
            requests,
            unwritten,
            stored_outcomes,
            due_rechecks,
            jobs: VecDeque::new(),
            mandates: Default::default(),
            released,
            coverage,
        };
        for agent_index in 0..SESSION_COUNT {
            simulation.open_session(agent_index);
        }
        simulation
    }

    fn get_ids(&self, agent_index: usize) -> (SessionId, TabId) {
        let name = format!("{agent_index}.{}", self.agents[agent_index].generation);
        (SessionId(name.clone()), TabId(name))
    }

    fn open_session(&mut self, agent_index: usize) {
        self.agents[agent_index] = Agent {
            generation: self.agents[agent_index].generation + 1,
            ..Agent::default()
        };
        let (session, tab) = self.get_ids(agent_index);
        self.broker
            .open_session(session.clone(), Default::default(), Default::default());
        self.broker.handle_tab_opened(&session, tab.clone(), None);
        self.broker
            .handle_navigation(&session, &tab, PAGE_URL, true);
    }

    pub fn apply_event(&mut self, event: Event) {
        self.now += 1;
        self.broker.handle_timeout(self.now);
        match event {
            Event::Click {
                agent_index,
                label,
                has_expectation,
            } => self.begin_click(agent_index, label, has_expectation),
            Event::Request { agent_index, kind } => {
                self.pause_request(agent_index, kind);
                while !self.jobs.is_empty() {
                    self.run_next_job();
                }
            }
            Event::PauseRequest { agent_index, kind } => self.pause_request(agent_index, kind),
            Event::Classify => self.run_next_job(),
            Event::Decide { index, approve } => self.decide_card(index, approve),
            Event::Respond { index, status } => {
                let Some(id) = self.select_request(index, |request| {
                    request.was_sent && request.response.is_none()
                }) else {
                    return;
                };
                self.requests.get_mut(&id).unwrap().response = Some(status);
                match status {
                    Some(status) => {
                        let response = holdpoint_gate::summarize_response(
                            status,
                            "application/json",
                            b"{}",
                            &Default::default(),
                        );
                        self.broker.handle_response(id, response, None)
                    }
                    None => self.broker.handle_response_lost(id, "connection reset"),
                }
            }
            Event::Abandon { index } => {
                if let Some(id) =
                    self.select_request(index, |request| !request.was_sent && !request.was_aborted)
                {
                    self.broker.handle_request_abandoned(id);
                }
            }
            Event::MeetExpectation { agent_index } if self.agents[agent_index].is_dispatched => {
                self.agents[agent_index].is_expectation_met = true;
                self.advance_step(agent_index, StepSignal::ExpectationMet);
                self.advance_step(agent_index, StepSignal::PageIdle);
            }
            Event::TimeOut { agent_index } if self.agents[agent_index].is_dispatched => {
                self.advance_step(agent_index, StepSignal::TimedOut)
            }
            Event::MeetExpectation { .. } | Event::TimeOut { .. } => {}
            Event::Stop { agent_index } => {
                self.broker.revoke_approvals(
                    &self.get_ids(agent_index).0,
                    None,
                    &ErrorCode::Stopped.with_reason("stopped"),
                );
                self.assert_revoked(agent_index);
                self.advance_step(
                    agent_index,
                    StepSignal::Failed(ErrorCode::Stopped.with_reason("stopped")),
                );
            }
            Event::TakeOver { agent_index } => {
                self.broker
                    .set_taken_over(&self.get_ids(agent_index).0, true);
                self.assert_revoked(agent_index);
                self.broker
                    .set_taken_over(&self.get_ids(agent_index).0, false);
            }
            Event::FailStep { agent_index } => self.advance_step(
                agent_index,
                StepSignal::Failed(ErrorCode::BrowserFailed.with_reason("crashed")),
            ),
            Event::Recheck => {
                if let Some(approval_request) = self.due_rechecks.pop_front() {
                    self.broker.resume_approval(&approval_request, None);
                    self.coverage.rechecked += 1;
                }
            }
            Event::Navigate { agent_index } => {
                let (session, tab) = self.get_ids(agent_index);
                self.broker
                    .handle_navigation(&session, &tab, PAGE_URL, true);
            }
            Event::FlushJournal { succeeds } => self.write_through_next_commit(succeeds),
            Event::AdvanceTime { duration_ms } => self.now += duration_ms,
            Event::PromoteBackgroundRequest => {
                if let Some(group) = self.broker.list_background_requests().first() {
                    // A pending outcome or a limit may refuse it, which changes nothing.
                    let _ = self.broker.promote_background_request(group.latest.id);
                }
            }
            Event::Verify { is_expectation_met } => self.verify_outcome(is_expectation_met),
            Event::ResolveOutcome => self.settle_outcome(Settled::Happened),
            Event::SettleAsNotHappened => self.settle_outcome(Settled::DidNotHappen),
            Event::CreateLimit => self.create_limit(),
            Event::ProposeBatch { agent_index } => self.propose_batch(agent_index),
            Event::RevokeMandates => self.revoke_mandates(),
            Event::Close { agent_index } => self.close_session(agent_index),
            Event::Crash { written_count } => self.crash_and_recover(written_count),
        }
    }

    pub fn apply_effects(&mut self) {
        for effect in self.broker.take_effects() {
            match effect {
                Effect::Append(entry) => self.unwritten.push_back((None, vec![entry])),
                Effect::Commit(token, entries) => self.unwritten.push_back((Some(token), entries)),
                Effect::Recheck(approval_request) => self.due_rechecks.push_back(approval_request),
                Effect::Intercept(_, id, InterceptAction::Abort) => {
                    let request = self.requests.get_mut(&id).unwrap();
                    assert!(!request.was_sent, "a request was aborted after it was sent");
                    request.was_aborted = true;
                }
                Effect::Intercept(
                    _,
                    id,
                    action @ (InterceptAction::Continue | InterceptAction::ContinueAndTrack),
                ) => self.send_request(id, action),
                _ => {}
            }
        }
    }

    fn close_session(&mut self, agent_index: usize) {
        let (session, error) = (
            self.get_ids(agent_index).0,
            ErrorCode::Stopped.with_reason("closed"),
        );
        self.broker.close_session(&session, &error);
        self.advance_step(agent_index, StepSignal::Failed(error));
        assert!(
            self.agents[agent_index].running.is_none(),
            "a step outlived its session"
        );
        self.apply_effects();
        assert!(
            self.requests
                .values()
                .all(|request| request.agent_index != agent_index
                    || request.was_sent
                    || request.was_aborted),
            "a request is still held"
        );
        self.broker.remove_session(&session);
        for request in self.requests.values_mut() {
            if request.agent_index == agent_index {
                request.response.get_or_insert(None);
            }
        }
        self.open_session(agent_index);
    }
}
