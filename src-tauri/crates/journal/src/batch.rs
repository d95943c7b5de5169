//! The entries that were appended and are not yet written.

use holdpoint_model::Entry;

/// While writes fail, a batch with more entries than this loses its steps and write records.
const MAX_BACKLOG_LENGTH: usize = 10_000;

#[derive(Default)]
pub struct Batch {
    entries: Vec<Entry>,
}

impl Batch {
    /// In order of arrival.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A `Run` entry takes the position of an earlier one with its id, and supersedes that run's `RunOutput` entries.
    pub fn push(&mut self, entry: Entry) {
        if let Entry::Run(run) = &entry {
            self.entries.retain(
                |queued| !matches!(queued, Entry::RunOutput { run: id, .. } if *id == run.id),
            );
            let is_same_run =
                |queued: &Entry| matches!(queued, Entry::Run(other) if other.id == run.id);
            if let Some(index) = self.entries.iter().position(is_same_run) {
                self.entries[index] = entry;
                return;
            }
        }
        self.entries.push(entry);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// Bounds the memory that the batch uses while the disk fails.
    pub fn trim_backlog(&mut self) {
        let length = self.entries.len();
        if length > MAX_BACKLOG_LENGTH {
            self.entries
                .retain(|entry| !matches!(entry, Entry::Step(_) | Entry::Write { .. }));
            let count = length - self.entries.len();
            tracing::warn!(count, "dropped unwritten steps and write records");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_model::{Run, RunOutput, Status};

    fn create_run_entry(id: &str, status: Status) -> Entry {
        Entry::Run(Box::new(Run {
            id: id.into(),
            status,
            ..Run::default()
        }))
    }

    fn create_output_entry(run_id: &str) -> Entry {
        Entry::RunOutput {
            run: run_id.into(),
            output: RunOutput::default(),
        }
    }

    #[test]
    fn a_run_supersedes_only_its_own_entries() {
        let mut batch = Batch::default();
        batch.push(create_run_entry("a", Status::Running));
        batch.push(create_output_entry("a"));
        batch.push(create_output_entry("b"));
        batch.push(create_run_entry("a", Status::Completed));
        let expected = [
            create_run_entry("a", Status::Completed),
            create_output_entry("b"),
        ];
        assert_eq!(batch.entries(), expected);
    }

    #[test]
    fn a_backlog_loses_its_steps_only_beyond_the_limit() {
        let mut batch = Batch::default();
        for _ in 0..MAX_BACKLOG_LENGTH {
            batch.push(Entry::Step(Box::default()));
        }
        batch.trim_backlog();
        assert_eq!(batch.entries().len(), MAX_BACKLOG_LENGTH);
        batch.push(Entry::Outcome(Box::default()));
        batch.trim_backlog();
        assert_eq!(batch.entries(), [Entry::Outcome(Box::default())]);
    }
}
