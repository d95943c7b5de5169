//! The tabs in which an input's result may show: its own and, if it pays an order in a popup, the opener.

use crate::{broker_handle::BrokerHandle, page_report::PageReporter, session::Session};
use holdpoint_browser::Tab;
use holdpoint_model::{ErrorReport, Expectation};
use std::{convert::Infallible, time::Duration};

/// Neither a challenge nor a refusal has an event, so the page is polled while its step waits.
const POLL_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(super) struct Opener {
    pub tab: Tab,
    /// The position of its log before the input.
    pub log_cursor: u64,
}

impl Opener {
    /// Returns `None` unless `tab` is readable and meets none of `expectations`.
    pub async fn check_expectations(
        tab: Tab,
        expectations: [Option<&Expectation>; 2],
    ) -> Option<Self> {
        let log_cursor = tab.get_log_cursor();
        for expectation in expectations.into_iter().flatten() {
            if tab.check_expectation(expectation, log_cursor).await.ok()? {
                return None;
            }
        }
        Some(Self { tab, log_cursor })
    }
}

#[derive(Clone)]
pub(super) struct ResultTabs<'a> {
    pub tab: &'a Tab,
    pub opener: Option<Opener>,
}

impl ResultTabs<'_> {
    fn iter_tabs(&self) -> impl Iterator<Item = &Tab> {
        [self.tab]
            .into_iter()
            .chain(self.opener.as_ref().map(|opener| &opener.tab))
    }

    /// With an opener, the input's own tab may close.
    pub async fn wait_for_expectation(
        &self,
        expectation: &Expectation,
        log_cursor: u64,
    ) -> Result<(), ErrorReport> {
        let own_wait = self.tab.wait_for_expectation(expectation, log_cursor);
        let Some(opener) = &self.opener else {
            return own_wait.await;
        };
        tokio::select! {
            Ok(()) = own_wait => Ok(()),
            result = opener.tab.wait_for_expectation(expectation, opener.log_cursor) => result,
        }
    }

    pub async fn flush_requests(&self) {
        for tab in self.iter_tabs() {
            tab.flush_requests().await;
        }
    }

    pub async fn report_pages(&self, broker: &BrokerHandle, session: &Session) {
        for tab in self.iter_tabs() {
            PageReporter::new(broker, session, tab)
                .report_step_page()
                .await;
        }
    }

    /// Polls the first tab that is open, so that only one reports whether there is a challenge.
    pub async fn poll_pages(
        &self,
        broker: &BrokerHandle,
        session: &Session,
        detects_refusal: bool,
    ) -> Infallible {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let is_open = |tab: &&Tab| session.context().find_tab(tab.id()).is_some();
            let open_tab = self.iter_tabs().find(is_open);
            if let Some(tab) = open_tab {
                PageReporter::new(broker, session, tab)
                    .report_waiting_page(detects_refusal)
                    .await;
            }
        }
    }
}
