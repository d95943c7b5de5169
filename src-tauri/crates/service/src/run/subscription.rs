//! The changes of one run, as redacted events. A run can have any number of subscriptions.

use holdpoint_model::{Run, Status, StepRecord};
use holdpoint_redaction::{Redacted, Redactor};
use tokio::sync::watch;

pub enum RunEvent {
    StepChanged {
        index: usize,
        record: Redacted<StepRecord>,
    },
    StatusChanged(Redacted<Box<Run>>),
}

pub struct RunSubscription {
    updates: watch::Receiver<Run>,
    redactor: Redactor,
    reported_status: Option<Status>,
    /// While a run executes, no step before the last started one changes.
    reported_step: Option<(usize, StepRecord)>,
}

impl RunSubscription {
    pub(crate) fn new(updates: watch::Receiver<Run>, redactor: Redactor) -> Self {
        Self {
            updates,
            redactor,
            reported_status: None,
            reported_step: None,
        }
    }

    /// The first call returns the current state, and each later call waits for a change. Returns
    /// `None` after the run's end has been reported.
    pub async fn receive_events(&mut self) -> Option<Vec<RunEvent>> {
        if let Some(status) = self.reported_status
            && (status.has_ended() || self.updates.changed().await.is_err())
        {
            return None;
        }
        let run = self.updates.borrow_and_update();
        let mut events = Vec::new();
        let first_index = self.reported_step.as_ref().map_or(0, |(index, _)| *index);
        for (index, record) in run
            .steps
            .iter()
            .enumerate()
            .skip(first_index)
            .take_while(|(_, step)| step.started_at.is_some())
        {
            if self
                .reported_step
                .as_ref()
                .is_none_or(|reported| reported.0 != index || reported.1 != *record)
            {
                self.reported_step = Some((index, record.clone()));
                events.push(RunEvent::StepChanged {
                    index,
                    record: self.redactor.redact(record.clone()),
                });
            }
        }
        if self.reported_status.replace(run.status) != Some(run.status) {
            events.push(RunEvent::StatusChanged(
                self.redactor.redact(Box::new(run.clone())),
            ));
        }
        Some(events)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn every_subscription_receives_the_end_of_the_run() {
        let run = watch::Sender::new(Run::default());
        let mut subscriptions =
            [(); 2].map(|()| RunSubscription::new(run.subscribe(), Redactor::default()));
        for subscription in &mut subscriptions {
            subscription.receive_events().await;
        }
        run.send_modify(|run| run.status = Status::Completed);
        for subscription in &mut subscriptions {
            let events = subscription.receive_events().await.unwrap();
            assert!(
                matches!(&events[..], [RunEvent::StatusChanged(run)] if run.status == Status::Completed)
            );
            assert!(subscription.receive_events().await.is_none());
        }
    }
}
