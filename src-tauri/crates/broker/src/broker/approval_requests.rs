//! Opens, reissues and withdraws cards.

use super::Broker;
use crate::{
    approval::{ApprovalSubject, count_required_approvals},
    drafts::draft_requests_subject,
    effect::Effect,
    error::BrokerError,
    history::HistoryKey,
    request::{ClassifiedRequest, RequestSource, WriteRole},
};
use holdpoint_model::{
    ApprovalRecord, ApprovalRequest, ApprovalRequestId, ApprovalStatus, ErrorReport, Millis,
    OutcomeId, Rect, RequestId, ScreenshotId, TabId,
};

impl Broker {
    pub fn list_approval_requests(&self) -> impl Iterator<Item = &ApprovalRequest> {
        self.pending_approvals
            .list_subjects()
            .map(|subject| &subject.approval_request)
    }

    /// An open card of `tab`, whichever step it belongs to.
    pub fn find_approval_request_in_tab(&self, tab: &TabId) -> Option<ApprovalRequestId> {
        self.pending_approvals
            .find_id(|subject| subject.tab == *tab)
    }

    /// Card `id` may have been decided since the capture began, so its outcome gets it too.
    pub fn attach_screenshot(&mut self, id: &ApprovalRequestId, screenshot: ScreenshotId) {
        if let Some(approval_request) = self.pending_approvals.attach_screenshot(id, &screenshot) {
            self.effects.notify_change(&approval_request.session);
        }
        for submission in self.submissions.iter_mut() {
            if submission.header().approval_requests.contains(id) {
                submission.attach_screenshot(&screenshot);
            }
        }
    }

    /// Does nothing if card `id` is no longer open.
    pub fn set_facts_bounds(&mut self, id: &ApprovalRequestId, bounds: Rect) {
        let mut subjects = self.pending_approvals.iter_subjects_mut();
        if let Some(subject) = subjects.find(|subject| subject.id() == id) {
            subject.approval_request.facts_bounds = Some(bounds);
            self.effects.notify_change(subject.session());
        }
    }

    /// Puts `classified` on a card: an open one of its input, or a new one.
    pub(super) fn request_approval(
        &mut self,
        classified: &ClassifiedRequest,
        reason: String,
        outcome: Option<OutcomeId>,
    ) -> Result<(), BrokerError> {
        let id = classified.id;
        let source = &classified.source;
        let holds_copy = |subject: &ApprovalSubject| {
            *subject.session() == source.session
                && !subject.is_input()
                && subject.digests.contains(&classified.write().digest)
        };
        if !classified.has_cause && self.pending_approvals.list_subjects().any(holds_copy) {
            self.requests.detach_from_step(id);
            self.requests.set_role(id, WriteRole::NoSideEffect);
            return Err(BrokerError::DuplicateOfHeldRequest);
        }
        let Some(joined) =
            self.pending_approvals
                .join_batch(classified, outcome.as_ref(), self.now)
        else {
            return self.open_held_approval_request(source, &[id], reason, outcome, self.now);
        };
        let reissue_id = joined
            .is_reissue_due_by_size()
            .then(|| joined.subject().id().clone());
        self.hold_for_approval(id, &reason);
        if let Some(reissue_id) = reissue_id {
            self.reissue_approval_request(&reissue_id);
        }
        Ok(())
    }

    /// The digests of `request_ids` must be distinct, so that one approval sends no request twice.
    pub(super) fn open_held_approval_request(
        &mut self,
        source: &RequestSource,
        request_ids: &[RequestId],
        reason: String,
        outcome: Option<OutcomeId>,
        last_request_at: Millis,
    ) -> Result<(), BrokerError> {
        let session = self.sessions.get(&source.session)?;
        let requests = self.requests.list_decoded(request_ids);
        let mut subject = ApprovalSubject {
            outcome,
            ..draft_requests_subject(session, source, &requests, reason.clone())
        };
        self.describe_transaction(source, &mut subject);
        self.open_approval_request(subject, last_request_at)?;
        for &id in request_ids {
            self.hold_for_approval(id, &reason);
        }
        Ok(())
    }

    pub(super) fn open_approval_request(
        &mut self,
        mut subject: ApprovalSubject,
        last_request_at: Millis,
    ) -> Result<ApprovalRequestId, BrokerError> {
        self.history
            .check_denial_limit(&subject.digests, self.now)?;
        self.pending_approvals.check_capacity(subject.session())?;
        self.prepare_script_card(&mut subject)?;
        let expires_at = self.compute_subject_expiry(&subject);
        let card = &mut subject.approval_request;
        card.id = self.ids.generate_approval_request_id();
        card.id.0.push_str(card.session.get_owner_suffix());
        card.created_at = self.now;
        card.expires_at = expires_at;
        card.version = 1;
        card.required_approvals = count_required_approvals(&self.policy, card);
        card.new_origin = !self
            .history
            .contains(HistoryKey::ApprovedOrigin(&card.details));
        card.new_payee = card.details.payee.is_some()
            && !self
                .history
                .contains(HistoryKey::ApprovedPayee(&card.details));
        self.history.denied_writes.add_warning(card);
        let repeat_keys = subject.list_repeat_keys();
        if let Some(sent_at) = self.history.find_last_sent_at(&repeat_keys, self.now) {
            subject.mark_as_repeat(sent_at);
        }
        let session = subject.session().clone();
        let id = subject.id().clone();
        let card = &mut subject.approval_request;
        card.tab = card.batch.is_none().then(|| subject.tab.clone());
        if card.script.is_none() && card.batch.is_none() {
            self.effects.push(Effect::CaptureScreenshot(
                session.clone(),
                subject.tab.clone(),
                id.clone(),
            ));
        }
        self.effects.append_approval_record(subject.build_record(
            ApprovalStatus::Open,
            None,
            self.now,
        ));
        self.pending_approvals.insert(subject, last_request_at);
        self.effects.notify_change(&session);
        Ok(id)
    }

    /// Replaces card `id` with one that shows all its requests. That has a new id, so a decision
    /// on the old card cannot release more than it showed.
    pub(super) fn reissue_approval_request(&mut self, id: &ApprovalRequestId) {
        let unshown_source = self
            .pending_approvals
            .get(id)
            .and_then(|pending| pending.unshown_source().cloned());
        let Some(source) = unshown_source else {
            return tracing::warn!(approval_request = %id, "card to reissue is not outdated");
        };
        let Some(outdated) = self.pending_approvals.remove(id) else {
            return;
        };
        let last_request_at = outdated.last_request_at();
        let subject = outdated.into_subject();
        let note = Some("Another request joined it, on a new card.".to_owned());
        self.effects.append_approval_record(subject.build_record(
            ApprovalStatus::Withdrawn,
            note,
            self.now,
        ));
        let ApprovalSubject {
            approval_request,
            request_ids,
            outcome,
            ..
        } = subject;
        let reason = approval_request.reason;
        if let Err(error) =
            self.open_held_approval_request(&source, &request_ids, reason, outcome, last_request_at)
        {
            let error = error.into();
            for request_id in request_ids {
                self.abort_request(request_id, &error);
            }
        }
    }

    pub(super) fn reissue_due_approval_requests(&mut self) {
        while let Some(id) = self.pending_approvals.find_reissue_due(self.now) {
            self.reissue_approval_request(&id);
        }
    }

    pub(super) fn expire_approval_requests(&mut self) {
        let now = self.now;
        let is_expired = |subject: &ApprovalSubject| subject.is_expired(now);
        while let Some(pending) = self.pending_approvals.remove_first(is_expired) {
            let subject = pending.into_subject();
            let error = self.get_expiry_error(&subject).into();
            self.close_card(&subject, ApprovalStatus::Expired, &error);
        }
    }

    /// Closes the open cards that match `predicate` with `status`, and voids the queued approvals
    /// that match it.
    pub(super) fn withdraw_approvals(
        &mut self,
        predicate: impl Fn(&ApprovalSubject) -> bool,
        status: ApprovalStatus,
        error: &ErrorReport,
    ) {
        while let Some(pending) = self.pending_approvals.remove_first(&predicate) {
            self.close_card(&pending.into_subject(), status, error);
        }
        self.void_queued_approvals(predicate, error);
    }

    fn close_card(
        &mut self,
        subject: &ApprovalSubject,
        status: ApprovalStatus,
        error: &ErrorReport,
    ) {
        let record = subject.build_record(status, Some(error.reason.clone()), self.now);
        self.refuse_subject(subject, record, error);
    }

    /// Journals `record`, and refuses the input or aborts the requests of `subject`.
    pub(super) fn refuse_subject(
        &mut self,
        subject: &ApprovalSubject,
        record: ApprovalRecord,
        error: &ErrorReport,
    ) {
        self.effects.append_approval_record(record);
        self.follow_ups.forbid_order_payment(subject.session());
        if subject.approval_request.batch.is_some() {
            self.mandates
                .record_batch_refusal(&subject.approval_request, error);
        } else if !subject.is_input() {
            self.record_script_refusal(subject.session(), error);
        }
        for &id in &subject.request_ids {
            self.abort_request(id, error);
        }
        if subject.is_input()
            && let Some(step) = self.sessions.find_running_step(subject.session())
        {
            step.record_refusal(error);
        }
        self.effects.notify_change(subject.session());
    }
}
