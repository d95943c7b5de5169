//! Approvals that wait while a different submit is in flight on one of their origins.

use super::subject::ApprovalSubject;
use holdpoint_model::{ApprovalRecord, ApprovalRequestId, Millis, RuleEffect, SessionId};

/// A granted approval with the input or the held requests that it covers.
pub(crate) struct QueuedApproval {
    /// Has the stage and the step that wait. `record` has the card that the operator saw.
    pub subject: ApprovalSubject,
    pub record: ApprovalRecord,
    /// The rule to create once the approval is used.
    pub rule_effect: Option<RuleEffect>,
}

#[derive(PartialEq)]
enum QueueState {
    Blocked,
    /// Nothing blocks it any more, and the service is reading its page again.
    Rechecking,
}

/// In the order of approval.
#[derive(Default)]
pub(crate) struct ApprovalQueue(Vec<(QueuedApproval, QueueState)>);

impl ApprovalQueue {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn list_subjects(&self) -> impl Iterator<Item = &ApprovalSubject> {
        self.0.iter().map(|(queued, _)| &queued.subject)
    }

    pub fn get_subject(&self, index: usize) -> Option<&ApprovalSubject> {
        self.0.get(index).map(|(queued, _)| &queued.subject)
    }

    pub fn insert(&mut self, index: usize, mut queued: QueuedApproval, expires_at: Millis) {
        queued.subject.approval_request.expires_at = expires_at;
        self.0.insert(index, (queued, QueueState::Blocked));
    }

    pub fn remove(&mut self, index: usize) -> QueuedApproval {
        self.0.remove(index).0
    }

    pub fn remove_first(
        &mut self,
        predicate: impl Fn(&ApprovalSubject) -> bool,
    ) -> Option<QueuedApproval> {
        let index = self.list_subjects().position(predicate)?;
        Some(self.remove(index))
    }

    /// Removes approval `id` if its recheck was started, and returns it with its index.
    pub fn remove_rechecked(&mut self, id: &ApprovalRequestId) -> Option<(usize, QueuedApproval)> {
        let index = self.0.iter().position(|(queued, state)| {
            *state == QueueState::Rechecking && queued.subject.id() == id
        })?;
        Some((index, self.remove(index)))
    }

    /// Removes the queued input of `session`. Returns its index, or the queue's length if there
    /// was none.
    pub fn remove_input(&mut self, session: &SessionId) -> usize {
        let index = self
            .list_subjects()
            .position(|subject| subject.is_input() && subject.session() == session);
        if let Some(index) = index {
            self.0.remove(index);
        }
        index.unwrap_or(self.len())
    }

    /// Marks the approval at `index` as rechecking. Returns `None` if it already was.
    pub fn start_recheck(&mut self, index: usize) -> Option<&ApprovalSubject> {
        let (queued, state) = &mut self.0[index];
        let previous = std::mem::replace(state, QueueState::Rechecking);
        (previous == QueueState::Blocked).then_some(&queued.subject)
    }

    pub fn get_next_deadline(&self) -> Option<Millis> {
        self.list_subjects()
            .map(|subject| subject.approval_request.expires_at)
            .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::{build_approval, build_subject};

    fn build_queue() -> ApprovalQueue {
        let queued = QueuedApproval {
            subject: build_subject(),
            record: build_approval().into_record(),
            rule_effect: None,
        };
        let mut queue = ApprovalQueue::default();
        queue.insert(0, queued, 50);
        queue
    }

    #[test]
    fn approval_is_resumed_only_after_its_recheck_started() {
        let mut queue = build_queue();
        let id = ApprovalRequestId::default();
        assert!(queue.remove_rechecked(&id).is_none());
        queue.start_recheck(0);
        assert!(queue.remove_rechecked(&id).is_some());
    }

    #[test]
    fn recheck_starts_once() {
        let mut queue = build_queue();
        assert!(queue.start_recheck(0).is_some());
        assert!(queue.start_recheck(0).is_none());
    }

    #[test]
    fn input_that_is_not_queued_gets_the_last_index() {
        let mut queue = build_queue();
        assert_eq!(queue.remove_input(&"other".into()), 1);
        assert_eq!(queue.remove_input(&"s".into()), 0);
    }
}
