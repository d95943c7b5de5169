//! The channel on which the app pushes updates to the window.

use holdpoint_model::Overview;
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tauri::{State, ipc::Channel};
use tokio::sync::Notify;

#[derive(Clone, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Update {
    Overview { overview: Overview },
    ConfirmQuit,
    ShowSettings,
}

#[derive(Default)]
pub struct UpdateChannel {
    /// A reloaded page replaces the channel of the page before it.
    channel: Mutex<Option<Channel<Update>>>,
    subscribed: Notify,
}

impl UpdateChannel {
    /// Returns `false` if the window is not listening.
    pub fn send_update(&self, update: Update) -> bool {
        let channel = self.channel.lock().clone();
        channel.is_some_and(|channel| channel.send(update).is_ok())
    }

    /// Resolves once for each page that subscribes.
    pub async fn wait_for_subscriber(&self) {
        self.subscribed.notified().await;
    }
}

#[tauri::command]
#[specta::specta]
pub fn subscribe_to_updates(state: State<UpdateChannel>, channel: Channel<Update>) {
    *state.channel.lock() = Some(channel);
    state.subscribed.notify_one();
}
