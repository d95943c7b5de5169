//! Change notification for any number of subscribers.

use tokio::sync::watch;

/// Notifications carry no data and are coalesced: a subscriber reads the current state itself.
#[derive(Clone, Default)]
pub(crate) struct ChangeNotifier(watch::Sender<()>);

impl ChangeNotifier {
    pub fn notify(&self) {
        self.0.send_replace(());
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.0.subscribe()
    }
}

#[cfg(test)]
mod tests {
    use super::ChangeNotifier;

    #[test]
    fn every_subscriber_is_notified() {
        let notifier = ChangeNotifier::default();
        let subscribers = [notifier.subscribe(), notifier.subscribe()];
        notifier.notify();
        for subscriber in subscribers {
            assert!(subscriber.has_changed().unwrap());
        }
    }
}
