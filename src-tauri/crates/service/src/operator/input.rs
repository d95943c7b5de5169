//! Dispatches the operator's input during a take-over.

use crate::{broker_handle::BrokerHandle, error::ServiceError, session::Session};
use holdpoint_browser::{OperatorKeyEvent, OperatorPointerEvent, OperatorWheelEvent, Tab};
use holdpoint_model::{Action, ErrorReport, OperatorInput, Picker};
use std::{sync::Arc, time::Duration};
use tokio::time::Instant;

const DIALOG_ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct OperatorInputDispatcher<'a> {
    broker: &'a BrokerHandle,
    session: Arc<Session>,
    tab: Tab,
}

impl<'a> OperatorInputDispatcher<'a> {
    /// `None` unless `session` is taken over. Input can still arrive shortly after a hand-back.
    pub fn for_take_over(
        broker: &'a BrokerHandle,
        session: Arc<Session>,
        tab: Tab,
    ) -> Option<Self> {
        session.control().is_taken_over().then_some(Self {
            broker,
            session,
            tab,
        })
    }

    pub async fn dispatch_input(
        &self,
        input: OperatorInput,
    ) -> Result<Option<Picker>, ErrorReport> {
        let tab = &self.tab;
        match input {
            OperatorInput::Pointer {
                motion: phase,
                x,
                y,
                button,
                buttons,
                clicks: click_count,
                held: modifiers,
            } => {
                let event = OperatorPointerEvent {
                    phase,
                    x,
                    y,
                    button,
                    buttons,
                    click_count,
                    modifiers,
                };
                return Ok(tab.dispatch_operator_pointer(event).await);
            }
            OperatorInput::Key {
                down: is_down,
                key,
                code,
                key_code,
                held: modifiers,
            } => {
                let event = OperatorKeyEvent {
                    is_down,
                    key,
                    code,
                    key_code,
                    modifiers,
                };
                return Ok(tab.dispatch_operator_key(event).await);
            }
            OperatorInput::Wheel {
                x,
                y,
                dx: delta_x,
                dy: delta_y,
                held: modifiers,
            } => {
                let event = OperatorWheelEvent {
                    x,
                    y,
                    delta_x,
                    delta_y,
                    modifiers,
                };
                tab.dispatch_operator_wheel(event).await;
            }
            OperatorInput::Text { text } => tab.insert_operator_text(&text).await,
            OperatorInput::Choose { index } => tab.select_picker_option(index).await,
            OperatorInput::Set { value } => tab.set_picker_value(&value).await,
            OperatorInput::Dialog { accept: false, .. } if tab.dismiss_file_chooser() => {
                self.session.notify_app_changed()
            }
            OperatorInput::Dialog { accept, text } => {
                if let Some(text) = &text {
                    self.session.redactor().commit_operator_input();
                    self.session.redactor().record_operator_text(text);
                }
                self.answer_dialog(Action::Dialog { accept, text }).await?;
            }
            OperatorInput::Go { url } => {
                self.check_navigation_allowed()?;
                validate_http_url(&url)?;
                tab.navigate_to(&url).await?;
            }
            OperatorInput::History { to } => {
                self.check_navigation_allowed()?;
                tab.navigate_history(to).await?;
            }
        }
        Ok(None)
    }

    pub async fn read_selected_text(&self) -> String {
        self.tab.read_selected_text().await
    }

    pub async fn answer_file_chooser(&self, files: Vec<String>) -> Result<(), ErrorReport> {
        let result = self
            .answer_dialog(Action::Upload {
                selector: None,
                files,
            })
            .await;
        // The browser has no event for a chooser that closes.
        self.session.notify_app_changed();
        result
    }

    async fn answer_dialog(&self, action: Action) -> Result<(), ErrorReport> {
        let deadline = Instant::now() + DIALOG_ANSWER_TIMEOUT;
        let target = self
            .tab
            .resolve_target(&action, deadline)
            .await
            .map_err(|failure| failure.error)?;
        self.tab
            .dispatch_input(&target, &action)
            .await
            .map_err(|failure| failure.error)
    }

    /// Navigating would end the monitoring of a pending outcome in this tab.
    fn check_navigation_allowed(&self) -> Result<(), ErrorReport> {
        self.broker
            .with_broker(|broker| broker.check_tab_accepts_input(self.tab.id()))?;
        Ok(())
    }
}

pub(super) fn validate_http_url(url: &str) -> Result<(), ServiceError> {
    if !url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Err(ServiceError::NotHttpUrl {
            url: url.to_owned(),
        });
    }
    Ok(())
}
