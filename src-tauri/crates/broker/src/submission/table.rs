//! The submits that are in flight or unknown, and what they block.

use super::state::Submission;
use crate::{error::BrokerError, origins::have_common_origin};
use holdpoint_model::{Millis, Origin, OutcomeId, TabId, Write};

/// Oldest first.
#[derive(Default)]
pub(crate) struct SubmissionTable(Vec<Submission>);

impl SubmissionTable {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Submission> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Submission> {
        self.0.iter_mut()
    }

    pub fn get(&self, id: &OutcomeId) -> Option<&Submission> {
        self.iter().find(|submission| submission.header().id == *id)
    }

    pub fn get_mut(&mut self, id: &OutcomeId) -> Option<&mut Submission> {
        self.iter_mut()
            .find(|submission| submission.header().id == *id)
    }

    pub fn get_unknown(&self, id: &OutcomeId) -> Result<&Submission, BrokerError> {
        self.get(id)
            .filter(|submission| submission.is_unknown())
            .ok_or_else(|| BrokerError::OutcomeNotPending(id.clone()))
    }

    pub fn find_ids(&self, predicate: impl Fn(&Submission) -> bool) -> Vec<OutcomeId> {
        let matching = self.iter().filter(|submission| predicate(submission));
        matching
            .map(|submission| submission.header().id.clone())
            .collect()
    }

    pub fn insert(&mut self, submission: Submission) {
        self.0.push(submission);
    }

    pub fn remove(&mut self, id: &OutcomeId) -> Option<Submission> {
        let index = self
            .iter()
            .position(|submission| submission.header().id == *id)?;
        Some(self.0.remove(index))
    }

    /// The submits that share one of `origins`, other than `excluded`.
    pub fn list_on_origins(
        &self,
        origins: &[Origin],
        excluded: Option<&OutcomeId>,
    ) -> impl Iterator<Item = &Submission> {
        self.iter().filter(move |submission| {
            let header = submission.header();
            Some(&header.id) != excluded && have_common_origin(&header.origins, origins)
        })
    }

    /// No card is created for `origins` while an outcome there is unknown.
    pub fn check_none_unknown(
        &self,
        origins: &[Origin],
        excluded: Option<&OutcomeId>,
    ) -> Result<(), BrokerError> {
        let mut submissions = self.list_on_origins(origins, excluded);
        reject_if_blocked(submissions.find(|submission| submission.is_unknown()))
    }

    /// Nothing is released to `origins` while another submit there is unknown or in flight.
    pub fn check_none_open(
        &self,
        origins: &[Origin],
        excluded: &OutcomeId,
    ) -> Result<(), BrokerError> {
        reject_if_blocked(self.list_on_origins(origins, Some(excluded)).next())
    }

    pub fn check_tab_not_blocked(&self, tab: &TabId) -> Result<(), BrokerError> {
        reject_if_blocked(
            self.list_unknown()
                .find(|submission| submission.header().tab == *tab),
        )
    }

    /// A repeat of an unknown submit is not sent, whatever its classification.
    pub fn check_not_repeated(&self, write: &Write) -> Result<(), BrokerError> {
        reject_if_blocked(
            self.list_unknown()
                .find(|submission| submission.is_repeated_by(write)),
        )
    }

    pub fn list_unknown(&self) -> impl Iterator<Item = &Submission> {
        self.iter().filter(|submission| submission.is_unknown())
    }

    pub fn get_next_deadline(&self) -> Option<Millis> {
        self.iter().filter_map(Submission::response_deadline).min()
    }
}

fn reject_if_blocked(blocker: Option<&Submission>) -> Result<(), BrokerError> {
    match blocker {
        Some(submission) => Err(submission.to_blocking_error()),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_model::Outcome;

    fn build_table(build: impl FnOnce(Outcome) -> Submission) -> SubmissionTable {
        let header = Outcome {
            id: "o".into(),
            origins: vec!["a".into()],
            ..Outcome::default()
        };
        SubmissionTable(vec![build(header)])
    }

    #[test]
    fn unknown_outcome_blocks_only_its_origins() {
        let table = build_table(Submission::from_recovered);
        assert!(table.check_none_unknown(&["a".into()], None).is_err());
        assert!(table.check_none_unknown(&["b".into()], None).is_ok());
    }

    #[test]
    fn submit_in_flight_blocks_the_release_of_others_but_no_card() {
        let table = build_table(|header| Submission::without_step(header, 1));
        let origins = ["a".into()];
        assert!(table.check_none_unknown(&origins, None).is_ok());
        assert!(table.check_none_open(&origins, &"other".into()).is_err());
        assert!(table.check_none_open(&origins, &"o".into()).is_ok());
    }
}
