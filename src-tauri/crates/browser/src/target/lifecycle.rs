//! Whether a tab is alive, and the progress of its main document.

use crate::error::Interruption;

#[derive(Clone, Copy, Default, PartialEq)]
enum TabStatus {
    #[default]
    Open,
    /// A new main document reopens the tab.
    Crashed,
    Closed,
    /// A crashed tab is closed at once, and a step that was waiting on it must still report the crash.
    ClosedAfterCrash,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    status: TabStatus,
    document_count: u64,
    /// The loader of the main frame's document.
    loader_id: Option<String>,
    navigation_count: u64,
    is_parsing: bool,
    /// The page missed a timeout, and may be stuck in a script.
    is_unresponsive: bool,
}

impl Lifecycle {
    pub fn is_closed(&self) -> bool {
        matches!(self.status, TabStatus::Closed | TabStatus::ClosedAfterCrash)
    }

    pub fn is_crashed(&self) -> bool {
        self.status == TabStatus::Crashed
    }

    pub fn is_terminated(&self) -> bool {
        self.status != TabStatus::Open
    }

    /// Fails if the tab has closed or crashed.
    pub fn check_alive(&self) -> Result<(), Interruption> {
        match self.status {
            TabStatus::Open => Ok(()),
            TabStatus::Crashed | TabStatus::ClosedAfterCrash => Err(Interruption::TabCrashed),
            TabStatus::Closed => Err(Interruption::TabClosed),
        }
    }

    /// The number of documents that the main frame has committed.
    pub fn document_count(&self) -> u64 {
        self.document_count
    }

    /// The number of navigations in any frame, including same-document ones.
    pub fn navigation_count(&self) -> u64 {
        self.navigation_count
    }

    /// Whether the main document has been parsed.
    pub fn is_parsed(&self) -> bool {
        !self.is_parsing
    }

    pub fn count_navigation(&mut self) {
        self.navigation_count += 1;
    }

    pub fn loader_id(&self) -> Option<&str> {
        self.loader_id.as_deref()
    }

    pub fn commit_main_document(&mut self, loader_id: &str) {
        self.loader_id = Some(loader_id.to_owned());
        self.document_count += 1;
        self.is_parsing = true;
        self.is_unresponsive = false;
        if self.is_crashed() {
            self.status = TabStatus::Open;
        }
    }

    pub fn mark_parsed(&mut self) {
        self.is_parsing = false;
    }

    pub fn mark_crashed(&mut self) {
        if !self.is_closed() {
            self.status = TabStatus::Crashed;
        }
    }

    pub fn mark_closed(&mut self) {
        self.status = match self.status {
            TabStatus::Open | TabStatus::Closed => TabStatus::Closed,
            TabStatus::Crashed | TabStatus::ClosedAfterCrash => TabStatus::ClosedAfterCrash,
        };
    }

    pub fn mark_unresponsive(&mut self) {
        self.is_unresponsive = true;
    }

    /// Returns whether the page was marked unresponsive, and clears the mark.
    pub fn take_unresponsive_mark(&mut self) -> bool {
        std::mem::take(&mut self.is_unresponsive)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_document_reopens_a_crashed_tab() {
        let mut lifecycle = Lifecycle::default();
        lifecycle.mark_crashed();
        assert_eq!(lifecycle.check_alive(), Err(Interruption::TabCrashed));
        lifecycle.commit_main_document("loader");
        assert_eq!(lifecycle.check_alive(), Ok(()));
    }

    #[test]
    fn a_closed_tab_stays_closed() {
        let mut lifecycle = Lifecycle::default();
        lifecycle.mark_closed();
        lifecycle.mark_crashed();
        lifecycle.commit_main_document("loader");
        assert_eq!(lifecycle.check_alive(), Err(Interruption::TabClosed));
    }

    #[test]
    fn closing_a_crashed_tab_keeps_the_cause() {
        let mut lifecycle = Lifecycle::default();
        lifecycle.mark_crashed();
        lifecycle.mark_closed();
        assert!(lifecycle.is_closed());
        assert_eq!(lifecycle.check_alive(), Err(Interruption::TabCrashed));
    }

    #[test]
    fn a_new_document_is_unparsed_and_responsive() {
        let mut lifecycle = Lifecycle::default();
        lifecycle.mark_unresponsive();
        lifecycle.commit_main_document("loader");
        assert!(!lifecycle.is_parsed());
        assert!(!lifecycle.take_unresponsive_mark());
    }
}
