//! Coordinates the tables. Each submodule handles one kind of event, and keeps no state.

mod approval_queue;
mod approval_requests;
mod background;
mod batches;
mod coverage;
mod decisions;
mod deferral;
mod dialogs;
mod dispatch;
mod gating;
mod intake;
mod mandates;
mod order_payments;
mod outcomes;
mod purchases;
mod read_only;
mod redirects;
mod refusals;
mod responses;
mod revocation;
mod routing;
mod rule_use;
mod script_clients;
mod second_approval;
mod sessions;
mod stalls;
mod step_end;
mod step_start;
mod submissions;
mod transactions;

use crate::{
    approval::{ApprovalQueue, PendingApprovals},
    background::BackgroundRequests,
    classification::ClassificationQueue,
    effect::{CommitToken, Effect, EffectQueue, PendingCommit},
    follow_up::FollowUpTable,
    history::{ApprovalHistory, HistoryKey},
    ids::IdGenerator,
    mandate::MandateTable,
    readiness::ReadinessView,
    request::RequestTable,
    session::SessionTable,
    submission::{SubmissionTable, UnacknowledgedWrites},
};
use holdpoint_model::{ErrorReport, MemoryValue, Millis, Policy, Recovered};

pub struct Broker {
    now: Millis,
    policy: Policy,
    ids: IdGenerator,
    history: ApprovalHistory,
    mandates: MandateTable,
    sessions: SessionTable,
    classifications: ClassificationQueue,
    requests: RequestTable,
    background: BackgroundRequests,
    pending_approvals: PendingApprovals,
    approval_queue: ApprovalQueue,
    submissions: SubmissionTable,
    unacknowledged: UnacknowledgedWrites,
    follow_ups: FollowUpTable,
    effects: EffectQueue,
}

impl Broker {
    /// `id_prefix` must differ from that of each earlier process with the same journal.
    pub fn new(now: Millis, id_prefix: String, recovered: Recovered) -> Self {
        let mut broker = Self {
            now,
            policy: recovered.policy,
            ids: IdGenerator::new(id_prefix),
            history: ApprovalHistory::new(recovered.memory),
            mandates: MandateTable::new(recovered.mandates, recovered.reservations),
            sessions: SessionTable::default(),
            classifications: ClassificationQueue::default(),
            requests: RequestTable::default(),
            background: BackgroundRequests::default(),
            pending_approvals: PendingApprovals::default(),
            approval_queue: ApprovalQueue::default(),
            submissions: SubmissionTable::default(),
            unacknowledged: UnacknowledgedWrites::default(),
            follow_ups: FollowUpTable::default(),
            effects: EffectQueue::default(),
        };
        broker.recover_outcomes(recovered.outcomes);
        broker
    }

    /// Sets the time and handles each deadline that has passed. Call it before every other method,
    /// so that nothing expired can be used.
    pub fn handle_timeout(&mut self, now: Millis) -> &mut Self {
        self.now = now;
        self.expire_rules();
        self.reissue_due_approval_requests();
        self.expire_queued_approvals();
        self.expire_approval_requests();
        self.expire_background_requests();
        self.expire_submissions();
        self.expire_classifications();
        self
    }

    /// When [`Broker::handle_timeout`] next has something to do.
    pub fn next_deadline(&self) -> Option<Millis> {
        let deadlines = [
            self.pending_approvals.get_next_deadline(),
            self.approval_queue.get_next_deadline(),
            self.background.get_next_deadline(),
            self.submissions.get_next_deadline(),
            self.classifications.get_next_deadline(),
            self.get_next_rule_expiry(),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// Call it after every event, since queued approvals advance here.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.advance_approval_queue();
        self.effects.take_all()
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The caller must already have stored `policy`.
    pub fn set_policy(&mut self, policy: Policy) {
        self.policy = policy;
        self.release_read_only_requests();
        self.recount_required_approvals();
    }

    pub fn handle_commit_result(&mut self, token: CommitToken, result: Result<(), ErrorReport>) {
        if let Err(error) = &result {
            tracing::error!(code = %error.code, commit = ?token.0, "commit failed; nothing is dispatched");
        }
        match token.0 {
            PendingCommit::Input(session, outcome) => {
                self.finish_input_commit(&session, &outcome, result);
            }
            PendingCommit::Requests(ids) => self.finish_requests_commit(&ids, result),
        }
    }

    fn as_readiness_view(&self) -> ReadinessView<'_> {
        ReadinessView {
            queue: &self.approval_queue,
            sessions: &self.sessions,
            submissions: &self.submissions,
            requests: &self.requests,
        }
    }

    /// When a card, a queued approval or a background request that starts waiting now expires.
    fn compute_expiry(&self) -> Millis {
        self.now + self.policy.approval_request_expiry_ms
    }

    fn record_history(&mut self, key: HistoryKey, value: MemoryValue) {
        if let Some(entry) = self.history.insert(key, value) {
            self.effects.append_entry(entry);
        }
    }
}
