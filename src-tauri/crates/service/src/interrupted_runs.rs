//! Ends the runs that the previous process left unfinished.

use holdpoint_journal::Journal;
use holdpoint_model::{
    Entry, ErrorCode, Outcome, OutcomeId, OutcomeState, Phase, Recovered, Run, Status, clock::now,
};
use holdpoint_redaction::redact;

const UNKNOWN_REASON: &str =
    "Holdpoint stopped after a submit was dispatched and before its result was known.";
const UNKNOWN_ADVICE: &str =
    "Do not submit it again. Look at the site, and ask the operator to settle the outcome.";
const STOPPED_REASON: &str = "Holdpoint stopped during this run. No submit of it is pending.";
const STOPPED_ADVICE: &str =
    "Open a new session and look at the site before going on. Do not repeat a step that is done.";

/// Takes the interrupted runs out of `recovered`, and appends each to `journal` with its final status.
pub(crate) fn end_interrupted_runs(journal: &Journal, recovered: &mut Recovered) {
    for run in std::mem::take(&mut recovered.interrupted_runs) {
        let run = end_interrupted_run(run, &recovered.outcomes);
        tracing::info!(run = %run.id, status = %run.status, "ended an interrupted run");
        journal.append_entry(redact(Entry::Run(Box::new(run))));
    }
}

/// Gives `run` its final status. The stored run may be older than `outcomes`, so they take precedence for its steps.
fn end_interrupted_run(mut run: Run, outcomes: &[Outcome]) -> Run {
    let open_outcome = apply_outcomes(&mut run, outcomes);
    run.approval_request = None;
    run.ended_at = Some(now());

    let first_unfinished_index = run.steps.iter().position(|step| !step.done);
    let is_last_step_verified = run
        .steps
        .last()
        .is_some_and(|step| step.phase == Phase::Verified);
    if let Some((outcome_id, step_index)) = open_outcome {
        run.status = Status::OutcomeUnknown;
        run.code = Some(ErrorCode::OutcomeUnknown);
        run.reason = Some(UNKNOWN_REASON.to_owned());
        run.next = Some(UNKNOWN_ADVICE.to_owned());
        run.failed_step = Some(step_index);
        run.input_dispatched = Some(true);
        run.outcome = Some(outcome_id);
    } else if first_unfinished_index.is_none() && is_last_step_verified {
        run.status = Status::Completed;
    } else {
        run.status = Status::Failed;
        run.code = Some(ErrorCode::Stopped);
        run.reason = Some(STOPPED_REASON.to_owned());
        run.next = Some(STOPPED_ADVICE.to_owned());
        run.failed_step = first_unfinished_index.map(|index| index as u32);
    }
    run
}

/// Updates the steps of `run` from their `outcomes`. Returns the last open outcome, with the index of its step.
fn apply_outcomes(run: &mut Run, outcomes: &[Outcome]) -> Option<(OutcomeId, u32)> {
    let mut open_outcome = None;
    for outcome in outcomes {
        let Some(step_id) = outcome
            .step
            .as_ref()
            .filter(|step_id| step_id.run == run.id)
        else {
            continue;
        };
        let (phase, is_done) = match outcome.state {
            OutcomeState::NothingSent => continue,
            OutcomeState::Verified => (Phase::Verified, true),
            OutcomeState::Sent | OutcomeState::SettledHappened => (Phase::Dispatched, true),
            OutcomeState::InFlight
            | OutcomeState::Unknown
            | OutcomeState::Rejected
            | OutcomeState::SettledDidNotHappen => (Phase::Dispatched, false),
        };
        if let Some(step) = run.steps.get_mut(step_id.index as usize) {
            step.phase = step.phase.max(phase);
            step.done = is_done;
        }
        run.outcome = Some(outcome.id.clone());
        if outcome.state.is_open() {
            open_outcome = Some((outcome.id.clone(), step_id.index));
        }
    }
    open_outcome
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_model::{StepId, StepRecord};

    /// Ends the one-step run `paying`, given one outcome of the run `outcome_run_id`.
    fn end_run_with_outcome(outcome_run_id: &str, state: OutcomeState) -> Run {
        let run = Run {
            id: "paying".into(),
            steps: vec![StepRecord::default()],
            ..Run::default()
        };
        let outcome = Outcome {
            id: "transfer".into(),
            step: Some(StepId {
                run: outcome_run_id.into(),
                index: 0,
            }),
            state,
            ..Outcome::default()
        };
        end_interrupted_run(run, &[outcome])
    }

    #[test]
    fn a_run_with_an_open_outcome_ends_as_unknown() {
        let run = end_run_with_outcome("paying", OutcomeState::InFlight);
        assert_eq!(run.status, Status::OutcomeUnknown);
        assert_eq!(run.outcome, Some("transfer".into()));
    }

    #[test]
    fn a_run_with_no_outcome_of_its_own_fails() {
        let run = end_run_with_outcome("other", OutcomeState::InFlight);
        assert_eq!(run.status, Status::Failed);
        assert_eq!(run.outcome, None);
    }

    #[test]
    fn a_run_whose_last_step_was_verified_completes() {
        let run = end_run_with_outcome("paying", OutcomeState::Verified);
        assert_eq!(run.status, Status::Completed);
        assert_eq!(run.steps[0].phase, Phase::Verified);
    }
}
