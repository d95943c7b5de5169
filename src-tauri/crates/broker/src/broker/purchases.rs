//! Links the outcomes of one purchase that took several cards, so that the ledger counts it once.
//!
//! A link releases no request, and changes no mandate's reservation.

use super::Broker;
use crate::{follow_up::Purchase, submission::may_have_happened};
use holdpoint_model::OutcomeId;

/// The latest purchase, and the one before it for when the latest outcome is concluded again.
const MAX_PURCHASES: usize = 2;

impl Broker {
    /// Call it at each conclusion of outcome `id`, before that is stored.
    pub(super) fn link_purchase(&mut self, id: &OutcomeId) {
        let Some(submission) = self.submissions.get_mut(id) else {
            return;
        };
        let header = submission.header();
        let dispatched_at = header.dispatched_at;
        let has_failed = !may_have_happened(header.state);
        if has_failed {
            submission.set_purchase(None);
        }
        let session = &submission.header().session;
        if self.sessions.get(session).is_err() {
            return;
        }
        let purchases = &mut self.follow_ups.get_or_insert(session).purchases;
        purchases.retain(|purchase| purchase.last_outcome != *id);
        let previous = purchases.back();
        if previous.is_some_and(|previous| previous.dispatched_at > dispatched_at) {
            return;
        }
        // A failed stage voids an unpaid order, but not a charge that preceded it.
        let joined = previous
            .filter(|previous| !has_failed || !previous.transaction.has_charged())
            .and_then(|previous| {
                let joined = previous.transaction.join_purchase(submission.transaction());
                Some((previous.first_outcome.clone(), joined?))
            });
        let transaction = match joined {
            Some((first_outcome, transaction)) => {
                submission.set_purchase(Some(first_outcome));
                Some(transaction)
            }
            None => submission.transaction().to_purchase(),
        };
        if let Some(transaction) = transaction.filter(|_| !has_failed) {
            purchases.push_back(Purchase {
                first_outcome: submission.header().purchase.as_ref().unwrap_or(id).clone(),
                last_outcome: id.clone(),
                dispatched_at,
                transaction,
            });
            if purchases.len() > MAX_PURCHASES {
                purchases.pop_front();
            }
        }
    }
}
