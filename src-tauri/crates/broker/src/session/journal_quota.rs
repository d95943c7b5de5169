//! Limits the journal rows of a session's background writes.

use holdpoint_model::{Endpoint, Millis, WriteRecord};
use std::collections::HashMap;

const PERIOD_MS: Millis = 3_600_000;
const MAX_ROWS_PER_ENDPOINT: u32 = 20;
const MAX_ROWS_PER_SESSION: u32 = 200;

/// One session's rows in the current period.
#[derive(Default)]
pub(crate) struct JournalQuota {
    period_end: Millis,
    row_counts: HashMap<Endpoint, u32>,
    total_row_count: u32,
    omitted_count: u64,
    last_omitted: Option<Box<WriteRecord>>,
}

impl JournalQuota {
    pub fn has_period_ended(&self, now: Millis) -> bool {
        self.period_end <= now
    }

    /// Returns the last omitted write of the old period, with the count of all that were omitted.
    pub fn start_period(&mut self, now: Millis) -> Option<Box<WriteRecord>> {
        let ended = std::mem::take(self);
        self.period_end = now + PERIOD_MS;
        let mut record = ended.last_omitted?;
        record.reason += &format!(
            " It is the last of {} background writes that exceeded the journal's hourly limit.",
            ended.omitted_count
        );
        Some(record)
    }

    /// Returns whether a write to `endpoint` gets a row.
    pub fn reserve_row(&mut self, endpoint: &Endpoint) -> bool {
        if self.total_row_count >= MAX_ROWS_PER_SESSION {
            return false;
        }
        let row_count = self.row_counts.entry(endpoint.clone()).or_default();
        if *row_count >= MAX_ROWS_PER_ENDPOINT {
            return false;
        }
        *row_count += 1;
        self.total_row_count += 1;
        true
    }

    pub fn count_omitted(&mut self, record: Box<WriteRecord>) {
        self.omitted_count += 1;
        self.last_omitted = Some(record);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_period_restores_an_exhausted_quota() {
        let mut quota = JournalQuota::default();
        let endpoint = Endpoint::default();
        for _ in 0..MAX_ROWS_PER_ENDPOINT {
            assert!(quota.reserve_row(&endpoint));
        }
        assert!(!quota.reserve_row(&endpoint));
        quota.start_period(0);
        assert!(quota.reserve_row(&endpoint));
    }
}
