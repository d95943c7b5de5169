//! Takes in paused requests: passes plain reads at once, and has the rest classified.

use super::{Broker, routing::AfterApproval};
use crate::{
    classification::{
        Attribution, CLASSIFICATION_TIMEOUT_MS, ClassificationJob, ClassificationResult, JobState,
        PausedRequest,
    },
    effect::InterceptAction,
    error::BrokerError,
    request::{ClassifiedRequest, WriteRole},
};
use holdpoint_model::{
    Endpoint, ErrorReport, Origin, RequestId, RequestType, ResponseSummary, RiskClass, RuleEffect,
    SessionId,
};

impl Broker {
    /// Returns the job that classifies `paused`. There is none for a plain read, which is passed
    /// at once, or while an earlier job of the session is out: [`Broker::finish_request`] then
    /// returns it in its turn.
    #[must_use = "the request stays paused until its job's result reaches the broker"]
    pub fn begin_request(&mut self, paused: PausedRequest) -> Option<ClassificationJob> {
        let Ok(session) = self.sessions.get(&paused.session) else {
            self.effects
                .intercept_request(&paused.session, paused.id, InterceptAction::Abort);
            return None;
        };
        let raw = &paused.raw;
        let tab = paused.tab.as_ref();
        let running_step = session
            .find_dispatched_step(tab)
            .filter(|step| step.is_running());
        let after_approval =
            match AfterApproval::new(running_step, raw.request_type, &self.requests) {
                // Its response would be taken for that of the request that it precedes.
                AfterApproval::FirstRequest if holdpoint_gate::is_preflight(raw) => {
                    AfterApproval::LaterRequest
                }
                after_approval => after_approval,
            };
        let is_read_only = holdpoint_gate::is_plain_read(raw);
        if is_read_only
            && after_approval != AfterApproval::FirstRequest
            && !self.must_inspect_read(&paused)
        {
            self.pass_read(&paused.session, paused.id, after_approval);
            return None;
        }
        let attribution = Attribution {
            is_read_only,
            ..Attribution::new(session, tab, raw, &self.requests, self.now)
        };
        let session_id = paused.session.clone();
        self.classifications.push(paused, attribution);
        self.start_next_job(&session_id)
    }

    /// Routes the request of `result`, and returns the session's next job.
    #[must_use = "the request stays paused until its job's result reaches the broker"]
    pub fn finish_request(&mut self, result: ClassificationResult) -> Option<ClassificationJob> {
        let id = result.classified.id;
        let session_id = result.classified.source.session.clone();
        let Some(job_state) = self.classifications.finish_job(&session_id, id) else {
            tracing::warn!(
                request = id.0,
                "classification of an aborted request was ignored"
            );
            return None;
        };
        if let Err(error) = self.apply_classification(result, job_state) {
            tracing::warn!(request = id.0, %error, "classified request was aborted");
            self.effects
                .intercept_request(&session_id, id, InterceptAction::Abort);
        }
        let step = self.sessions.find_step(&session_id);
        if step.is_some_and(|step| step.awaited_request() == Some(id)) {
            self.effects.notify_change(&session_id);
        }
        self.start_next_job(&session_id)
    }

    fn start_next_job(&mut self, session_id: &SessionId) -> Option<ClassificationJob> {
        let Ok(session) = self.sessions.get(session_id) else {
            self.abort_unclassified_requests(session_id, &BrokerError::SessionEnded.into());
            return None;
        };
        let (paused, attribution) = self.classifications.start_next_job(session_id, self.now)?;
        Some(ClassificationJob::new(paused, attribution, session))
    }

    /// Whether a read may be forbidden, or is the redirect of a tracked write.
    fn must_inspect_read(&self, paused: &PausedRequest) -> bool {
        let policy = &self.policy;
        let raw = &paused.raw;
        let has_origin_lists =
            !policy.blocked_origins.is_empty() || !policy.allowed_origins.is_empty();
        let is_forbidden = has_origin_lists
            && self
                .check_origin_allowed(&Origin::from_url(&raw.url), raw.request_type)
                .is_err();
        let may_be_denied = raw.redirected
            && policy
                .rules
                .iter()
                .any(|rule| rule.effect == RuleEffect::Deny);
        is_forbidden
            || may_be_denied
            || paused
                .redirect_of
                .is_some_and(|id| self.requests.get(id).is_some())
    }

    fn check_origin_allowed(
        &self,
        origin: &Origin,
        request_type: RequestType,
    ) -> Result<(), BrokerError> {
        let is_allowed = match request_type {
            RequestType::Navigation => self.policy.may_open(origin),
            _ => !self.policy.blocked_origins.contains(origin),
        };
        if !is_allowed {
            return Err(BrokerError::OriginNotAllowed(origin.clone()));
        }
        Ok(())
    }

    fn check_no_deny_rule(&self, endpoint: &Endpoint) -> Result<(), BrokerError> {
        if self.policy.find_rule_effect(endpoint) == Some(RuleEffect::Deny) {
            return Err(BrokerError::DeniedByRule(Box::new(endpoint.clone())));
        }
        Ok(())
    }

    fn pass_read(&mut self, session: &SessionId, id: RequestId, after_approval: AfterApproval) {
        self.count_sent_request(session, after_approval);
        self.effects
            .intercept_request(session, id, InterceptAction::Continue);
    }

    fn apply_classification(
        &mut self,
        mut result: ClassificationResult,
        job_state: JobState,
    ) -> Result<(), BrokerError> {
        self.hold_for_deferred_approval(&mut result);
        self.record_rule_use(&result.classified.write().endpoint);
        let session = self.sessions.get(&result.classified.source.session)?;
        let running_step = result
            .attribution
            .find_step(session)
            .filter(|step| step.is_running());
        let request = result.classified.request.clone();
        let write = &request.write;
        let mut after_approval =
            AfterApproval::new(running_step, write.request_type, &self.requests);
        let digests = std::slice::from_ref(&write.digest);
        // The response that a page retries may come after its step's timeout.
        let retries_unknown = self.submissions.list_unknown().any(|submission| {
            submission.header().tab == result.classified.source.tab
                && submission.is_retried_by(write, &self.requests)
        });
        if self.history.find_last_sent_at(digests, self.now).is_some()
            || retries_unknown
            || running_step.is_some_and(|step| step.is_retried_by(write, &self.requests))
        {
            result.mark_as_repeat();
        } else {
            self.follow_submit_redirect(&mut result);
        }
        let refusal = match job_state {
            JobState::Abandoned => Some(BrokerError::RequestAbandoned),
            JobState::Active => self
                .check_origin_allowed(&write.endpoint.origin, write.request_type)
                .and_then(|()| self.check_no_deny_rule(&write.endpoint))
                .err(),
        };
        let original = result
            .redirect_of
            .and_then(|id| Some((id, self.requests.get(id)?.role)));
        let is_first = after_approval == AfterApproval::FirstRequest;
        if result.is_read() && refusal.is_none() && original.is_none() && !is_first {
            self.pass_read(&result.classified.source.session, write.id, after_approval);
            return Ok(());
        }

        let ClassificationResult {
            classified,
            attribution,
            ..
        } = result;
        self.requests.insert(&classified, self.now);
        if !is_first && !self.reserve_journal_row(&classified) {
            self.requests.omit_from_journal(classified.id);
        }
        if attribution.is_taken_over && !self.sessions.is_taken_over(&classified.source.session) {
            self.requests.mark_as_operator_input(classified.id);
        }
        if let Some((original_id, role)) = original {
            let is_submit_redirect = role == WriteRole::Submission && refusal.is_none();
            if is_submit_redirect {
                self.route_submit_redirect(original_id, &classified);
            }
            self.record_response(original_id, REDIRECT_RESPONSE);
            if is_submit_redirect {
                return Ok(());
            }
            // The redirect of a request that may have been the submit gets its real response.
            if role == WriteRole::PossibleSubmission && after_approval != AfterApproval::No {
                after_approval = AfterApproval::FirstRequest;
            }
        }
        match refusal {
            Some(error) => self.abort_classified_request(&classified, error),
            None => self.route_request(classified, &attribution, after_approval),
        }
        Ok(())
    }

    /// Returns whether `classified` gets a journal row. Only background writes have a quota.
    fn reserve_journal_row(&mut self, classified: &ClassifiedRequest) -> bool {
        let source = &classified.source;
        if classified.class == RiskClass::Transaction
            || (classified.has_cause && source.step.is_some())
        {
            return true;
        }
        let session = self.sessions.get_mut(&source.session);
        if session.is_ok_and(|session| session.journal_quota_mut().has_period_ended(self.now)) {
            self.start_journal_period(&source.session);
        }
        match self.sessions.get_mut(&source.session) {
            Ok(session) => session
                .journal_quota_mut()
                .reserve_row(&classified.write().endpoint),
            Err(_) => true,
        }
    }

    pub(super) fn expire_classifications(&mut self) {
        for session in self.classifications.list_timed_out_sessions(self.now) {
            tracing::error!(%session, "classification timed out");
            let timeout_ms = CLASSIFICATION_TIMEOUT_MS;
            let error = ErrorReport::from(BrokerError::ClassificationTimedOut { timeout_ms });
            self.abort_unclassified_requests(&session, &error);
            self.add_notice(&session, error.reason);
        }
    }

    pub(super) fn abort_unclassified_requests(&mut self, session: &SessionId, error: &ErrorReport) {
        for (id, causing_step) in self.classifications.remove_session(session) {
            if let Some(step) = self
                .sessions
                .find_running_step_by_id(session, causing_step.as_ref())
            {
                step.record_refusal(error);
            }
            self.effects
                .intercept_request(session, id, InterceptAction::Abort);
            self.effects.notify_change(session);
        }
    }
}

/// Recorded for a request that was redirected with its body, by a 307 or a 308.
const REDIRECT_RESPONSE: ResponseSummary = ResponseSummary::Status {
    status: 307,
    error_shaped: false,
    excerpt: None,
};
