//! Lets the browser follow the redirects with which a server answers a submit.
//!
//! Such a GET may look like a payment or a deletion of its own. It is part of the submit's response,
//! so it needs no card, also after the step has ended.

use super::Broker;
use crate::{classification::ClassificationResult, request::ClassifiedRequest};
use holdpoint_model::{OutcomeId, RequestId, RequestType, RiskClass};

pub(super) const REDIRECT_RULE_ID: &str = "broker.redirect";

impl Broker {
    /// Records the request of `result` if it is a redirect's hop that follows a submit, and makes it
    /// harmless if the submit's approval covers it.
    pub(super) fn follow_submit_redirect(&mut self, result: &mut ClassificationResult) {
        if !result.is_redirected {
            return;
        }
        let Some((outcome, start)) =
            self.find_redirect_source(&result.classified, result.redirect_chain_start)
        else {
            return;
        };
        let is_read = result.is_read();
        let classified = &mut result.classified;
        let Some(submission) = self.submissions.get_mut(&outcome).or_else(|| {
            self.follow_ups
                .get_ended_submission_mut(&classified.source.session)
        }) else {
            return;
        };
        let is_covered = !is_read && submission.covers_redirect(start, &classified.request);
        submission.record_redirect(start, classified.request.clone(), is_covered);
        if is_covered {
            let reason = "The server redirected to it after the approved submit.";
            classified.reclassify(REDIRECT_RULE_ID, RiskClass::NoSideEffect, reason);
        }
    }

    /// The outcome that `hop` follows, and `chain_start` if that is one of its stages. If not, `hop`
    /// may be the return from a provider's page, while the submit's step runs.
    fn find_redirect_source(
        &self,
        hop: &ClassifiedRequest,
        chain_start: Option<RequestId>,
    ) -> Option<(OutcomeId, Option<RequestId>)> {
        let source = &hop.source;
        let follow_up = self.follow_ups.get(&source.session);
        let ended = follow_up.and_then(|follow_up| follow_up.ended_submission.as_ref());
        let mut submissions = self.submissions.iter().chain(ended);
        if let Some(start) = chain_start
            && let Some(submission) = submissions.find(|found| found.transaction().has_stage(start))
        {
            return Some((submission.header().id.clone(), chain_start));
        }
        let may_be_return =
            source.step.is_some() && hop.write().request_type == RequestType::Navigation;
        let submission = self
            .find_submission_to_join(source)
            .filter(|_| may_be_return)?;
        Some((submission.header().id.clone(), None))
    }
}
