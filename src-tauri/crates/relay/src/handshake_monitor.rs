//! Detects the servers whose TLS handshake the browser abandoned and has not repeated.
//!
//! When a server requests a client certificate, Chromium closes the connection. It reconnects at once
//! if the user has no certificate, and otherwise only after its picker has closed.

use crate::HostPort;
use parking_lot::Mutex;
use std::collections::HashMap;
use tokio::sync::broadcast;

const CHANNEL_CAPACITY: usize = 64;

#[derive(Default)]
struct DestinationState {
    connection_count: usize,
    /// Whether the connection that closed last was abandoned.
    is_abandoned: bool,
}

pub struct HandshakeMonitor {
    destinations: Mutex<HashMap<HostPort, DestinationState>>,
    sender: broadcast::Sender<HostPort>,
}

impl Default for HandshakeMonitor {
    fn default() -> Self {
        Self {
            destinations: Mutex::default(),
            sender: broadcast::Sender::new(CHANNEL_CAPACITY),
        }
    }
}

impl HandshakeMonitor {
    /// Receives each destination for which `is_abandoned` becomes true.
    pub fn subscribe(&self) -> broadcast::Receiver<HostPort> {
        self.sender.subscribe()
    }

    /// Whether `destination` has no connection, and the browser abandoned the last one's handshake.
    pub fn is_abandoned(&self, destination: &HostPort) -> bool {
        self.destinations
            .lock()
            .get(destination)
            .is_some_and(|state| state.connection_count == 0 && state.is_abandoned)
    }

    /// The connection counts as open until the result is dropped.
    pub(crate) fn register_connection(&self, destination: HostPort) -> MonitoredConnection<'_> {
        let mut destinations = self.destinations.lock();
        let state = destinations.entry(destination.clone()).or_default();
        state.connection_count += 1;
        MonitoredConnection {
            monitor: self,
            destination,
            is_abandoned: false,
        }
    }
}

pub(crate) struct MonitoredConnection<'a> {
    monitor: &'a HandshakeMonitor,
    destination: HostPort,
    is_abandoned: bool,
}

impl MonitoredConnection<'_> {
    pub fn mark_abandoned(&mut self) {
        self.is_abandoned = true;
    }
}

impl Drop for MonitoredConnection<'_> {
    fn drop(&mut self) {
        let mut destinations = self.monitor.destinations.lock();
        let Some(state) = destinations.get_mut(&self.destination) else {
            return;
        };
        state.connection_count -= 1;
        state.is_abandoned = self.is_abandoned;
        match (state.connection_count, self.is_abandoned) {
            // Sending fails if nobody has subscribed.
            (0, true) => drop(self.monitor.sender.send(self.destination.clone())),
            (0, false) => drop(destinations.remove(&self.destination)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destination_is_abandoned_until_the_browser_reconnects() {
        let monitor = HandshakeMonitor::default();
        let mut receiver = monitor.subscribe();
        let destination = HostPort::new("bank.test", 443);
        let connect = || monitor.register_connection(destination.clone());

        connect().mark_abandoned();
        assert!(monitor.is_abandoned(&destination));
        assert_eq!(receiver.try_recv(), Ok(destination.clone()));

        let open_connection = connect();
        connect().mark_abandoned();
        assert!(!monitor.is_abandoned(&destination));
        drop(open_connection);
        assert!(!monitor.is_abandoned(&destination));
        assert!(receiver.is_empty());
    }
}
