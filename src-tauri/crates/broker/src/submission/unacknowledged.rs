//! Harmless writes with no response. One blocks only its own repeat in its tab, is not journalled
//! as an outcome, and stays out of the operator's queue.

use super::{
    verifiability::Verifiability,
    views::{OutcomeSummary, OutcomeWatch},
};
use crate::{
    error::BrokerError,
    request::{RequestList, RequestTable},
    step::StepIntent,
};
use holdpoint_gate as gate;
use holdpoint_model::{Millis, OutcomeId, OutcomeState, SessionId, TabId};

pub(crate) struct UnacknowledgedWrite {
    id: OutcomeId,
    session: SessionId,
    intent: StepIntent,
    /// Of the input and of the writes.
    digests: Vec<String>,
    writes: RequestList,
    verifiability: Verifiability,
    created_at: Millis,
}

impl UnacknowledgedWrite {
    pub fn new(
        id: OutcomeId,
        session: SessionId,
        intent: StepIntent,
        writes: RequestList,
        requests: &RequestTable,
        now: Millis,
    ) -> Self {
        let input_digest = intent
            .action
            .input_context()
            .map(|context| gate::compute_submit_key(context));
        let write_digests = requests
            .list_writes(&writes)
            .map(|(record, _)| record.write.digest.clone());
        Self {
            digests: input_digest.into_iter().chain(write_digests).collect(),
            id,
            session,
            intent,
            writes,
            verifiability: Verifiability::Waiting,
            created_at: now,
        }
    }

    pub fn session(&self) -> &SessionId {
        &self.session
    }

    pub fn intent(&self) -> &StepIntent {
        &self.intent
    }

    pub fn verifiability(&self) -> Verifiability {
        self.verifiability
    }

    pub fn record_observation(&mut self, observed: Verifiability) {
        self.verifiability.record_observation(observed);
    }

    pub fn describe_missing_evidence(&self, requests: &RequestTable) -> Option<String> {
        let records: Vec<_> = requests
            .list_writes(&self.writes)
            .map(|(record, _)| record)
            .collect();
        self.verifiability
            .describe_missing_evidence(self.intent.expectation.as_ref(), &records)
    }

    pub fn to_blocking_error(&self) -> BrokerError {
        BrokerError::WriteUnacknowledged(self.id.clone())
    }

    pub fn to_summary(&self) -> OutcomeSummary {
        OutcomeSummary {
            id: self.id.clone(),
            tab: self.intent.tab.clone(),
            step: Some(self.intent.step.clone()),
            state: OutcomeState::Unknown,
            dispatched_at: self.created_at,
        }
    }

    pub fn to_watch(&self) -> OutcomeWatch {
        OutcomeWatch {
            session: self.session.clone(),
            tab: self.intent.tab.clone(),
            step: Some(self.intent.step.clone()),
            expectation: self.intent.expectation.clone(),
        }
    }
}

#[derive(Default)]
pub(crate) struct UnacknowledgedWrites(Vec<UnacknowledgedWrite>);

impl UnacknowledgedWrites {
    pub fn iter(&self) -> impl Iterator<Item = &UnacknowledgedWrite> {
        self.0.iter()
    }

    pub fn get(&self, id: &OutcomeId) -> Option<&UnacknowledgedWrite> {
        self.iter().find(|write| write.id == *id)
    }

    pub fn get_mut(&mut self, id: &OutcomeId) -> Option<&mut UnacknowledgedWrite> {
        self.0.iter_mut().find(|write| write.id == *id)
    }

    pub fn find_in_tab(&self, tab: &TabId) -> Option<&UnacknowledgedWrite> {
        self.iter().find(|write| write.intent.tab == *tab)
    }

    pub fn insert(&mut self, write: UnacknowledgedWrite) {
        self.0.push(write);
    }

    pub fn remove(&mut self, id: &OutcomeId, requests: &mut RequestTable) {
        for write in self.0.extract_if(.., |write| write.id == *id) {
            requests.release_list(write.writes);
        }
    }

    pub fn clear_tab(&mut self, tab: &TabId, requests: &mut RequestTable) {
        for write in self.0.extract_if(.., |write| write.intent.tab == *tab) {
            requests.release_list(write.writes);
        }
    }

    /// Fails if the input or the request with `digest` repeats an unacknowledged write of `tab`.
    pub fn check_not_repeated(&self, tab: &TabId, digest: &String) -> Result<(), BrokerError> {
        let mut writes = self.iter();
        match writes.find(|write| write.intent.tab == *tab && write.digests.contains(digest)) {
            Some(write) => Err(write.to_blocking_error()),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::build_intent;

    #[test]
    fn repeat_is_blocked_only_in_its_tab_until_that_is_cleared() {
        let mut requests = RequestTable::default();
        let list = RequestList::default();
        let write =
            UnacknowledgedWrite::new("o".into(), "s".into(), build_intent(), list, &requests, 0);
        let digest = write.digests[0].clone();
        let mut writes = UnacknowledgedWrites::default();
        writes.insert(write);
        assert!(writes.check_not_repeated(&"t".into(), &digest).is_err());
        assert!(writes.check_not_repeated(&"other".into(), &digest).is_ok());
        writes.clear_tab(&"t".into(), &mut requests);
        assert!(writes.check_not_repeated(&"t".into(), &digest).is_ok());
    }
}
