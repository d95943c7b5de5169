//! The SOCKS5 server.

use crate::{
    Dialer, HandshakeMonitor, HostPort, RelayError, RetryGuard, tcp,
    tls_handshake::TlsHandshakeTracker, tunnel::Tunnel,
};
use fast_socks5::{
    ReplyError, Socks5Command,
    server::{Socks5ServerProtocol, SocksServerError},
};
use parking_lot::Mutex;
use std::{
    collections::{HashSet, VecDeque},
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};
use tokio::{
    net::{TcpListener, TcpStream},
    time::error::Elapsed,
};
use tokio_util::sync::{CancellationToken, DropGuard};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(30);
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(50);
const MAX_FAILURE_COUNT: usize = 32;

/// A URL that a client requests, at the relay's own port, to verify that its traffic is relayed.
/// The relay records the request and refuses it, so it reaches no server.
#[derive(Clone, Copy, Debug)]
pub struct RouteProbe {
    pub scheme: &'static str,
    pub host: &'static str,
}

/// The schemes and hosts that a proxy rule or bypass list can route separately. An `.invalid` name
/// never resolves.
pub const ROUTE_PROBES: [RouteProbe; 4] = [
    RouteProbe {
        scheme: "http",
        host: "http.holdpoint.invalid",
    },
    RouteProbe {
        scheme: "https",
        host: "https.holdpoint.invalid",
    },
    RouteProbe {
        scheme: "http",
        host: "127.0.0.1",
    },
    RouteProbe {
        scheme: "http",
        host: "localhost",
    },
];

#[derive(Debug, thiserror::Error)]
enum HandshakeError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Socks(#[from] SocksServerError),
    #[error(transparent)]
    TimedOut(#[from] Elapsed),
}

/// Dropping it closes the listener and every tunnel.
pub struct Relay {
    server: Arc<SocksServer>,
    _listener_guard: DropGuard,
}

impl Relay {
    /// Listens on a free loopback port. It refuses connections until `open` is called.
    pub async fn listen(dialer: &Dialer) -> Result<Self, RelayError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .await
            .map_err(RelayError::Listen)?;
        let port = listener.local_addr().map_err(RelayError::Listen)?.port();
        dialer.private_ports().add(port);
        let server = Arc::new(SocksServer {
            port,
            dialer: dialer.clone(),
            retry_guard: RetryGuard::default(),
            handshake_monitor: HandshakeMonitor::default(),
            tunnel_cancellation: Mutex::default(),
            probed_hosts: Mutex::default(),
            recent_failures: Mutex::default(),
        });
        let listener_cancellation = CancellationToken::new();
        let relay = Self {
            server: server.clone(),
            _listener_guard: listener_cancellation.clone().drop_guard(),
        };
        relay.close();
        tokio::spawn(
            listener_cancellation.run_until_cancelled_owned(server.accept_connections(listener)),
        );
        Ok(relay)
    }

    pub fn port(&self) -> u16 {
        self.server.port
    }

    pub fn retry_guard(&self) -> &RetryGuard {
        &self.server.retry_guard
    }

    pub fn handshake_monitor(&self) -> &HandshakeMonitor {
        &self.server.handshake_monitor
    }

    /// Whether `probe` has arrived since the last call to `open`.
    pub fn has_received_probe(&self, probe: RouteProbe) -> bool {
        self.server.probed_hosts.lock().contains(probe.host)
    }

    /// Closes the existing tunnels, and accepts new ones.
    pub fn open(&self) {
        self.server.probed_hosts.lock().clear();
        std::mem::take(&mut *self.server.tunnel_cancellation.lock()).cancel();
        tracing::debug!(port = self.port(), "relay opened");
    }

    /// Closes the existing tunnels, and refuses new ones.
    pub fn close(&self) {
        self.server.tunnel_cancellation.lock().cancel();
    }

    /// Returns why the latest connection to the host and port of `url` failed, if it did. Chromium
    /// reports all SOCKS failures with one error code.
    pub fn get_connection_failure(&self, url: &str) -> Option<String> {
        let destination = HostPort::from_url(url)?;
        let failures = self.server.recent_failures.lock();
        let failure = failures
            .iter()
            .find(|failure| failure.destination == destination)?;
        Some(format!(
            "{destination} cannot be reached: {}",
            failure.cause
        ))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.close();
        self.server.dialer.private_ports().remove(self.port());
    }
}

struct ConnectionFailure {
    destination: HostPort,
    cause: String,
}

struct SocksServer {
    port: u16,
    dialer: Dialer,
    retry_guard: RetryGuard,
    handshake_monitor: HandshakeMonitor,
    /// Cancelled while the relay is closed.
    tunnel_cancellation: Mutex<CancellationToken>,
    probed_hosts: Mutex<HashSet<String>>,
    /// Newest first, with at most one for each destination.
    recent_failures: Mutex<VecDeque<ConnectionFailure>>,
}

impl SocksServer {
    async fn accept_connections(self: Arc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((browser_stream, _)) => {
                    let cancellation = self.tunnel_cancellation.lock().clone();
                    let server = self.clone();
                    tokio::spawn(cancellation.run_until_cancelled_owned(async move {
                        if let Err(error) = server.handle_connection(browser_stream).await {
                            tracing::debug!(%error, "SOCKS handshake failed");
                        }
                    }));
                }
                Err(error) => {
                    // The usual cause is file descriptor exhaustion, where an immediate retry
                    // spins.
                    tracing::warn!(%error, "relay could not accept a connection");
                    tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                }
            }
        }
    }

    async fn handle_connection(&self, browser_stream: TcpStream) -> Result<(), HandshakeError> {
        browser_stream.set_nodelay(true)?;
        let handshake = async {
            Socks5ServerProtocol::accept_no_auth(browser_stream)
                .await?
                .read_command()
                .await
        };
        let (socks, command, target) = tokio::time::timeout(HANDSHAKE_TIMEOUT, handshake).await??;
        if command != Socks5Command::TCPConnect {
            return Ok(socks.reply_error(&ReplyError::CommandNotSupported).await?);
        }
        let (host, port) = target.into_string_and_port();
        if port == self.port && ROUTE_PROBES.iter().any(|probe| probe.host == host) {
            self.probed_hosts.lock().insert(host);
            return Ok(socks.reply_error(&ReplyError::HostUnreachable).await?);
        }
        let destination = HostPort::new(&host, port);
        let mut connection = self
            .handshake_monitor
            .register_connection(destination.clone());
        let Some(server_stream) = self.dial_and_record_result(&destination).await else {
            return Ok(socks.reply_error(&ReplyError::HostUnreachable).await?);
        };
        let browser_stream = socks
            .reply_success(SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)))
            .await?;
        let tunnel = Arc::new(Tunnel::new(destination, browser_stream));
        let mut handshake = TlsHandshakeTracker::default();
        self.run_tunnel(&tunnel, &server_stream, &mut handshake)
            .await;
        if handshake.is_in_progress() && tunnel.is_closed_by_browser() {
            connection.mark_abandoned();
        }
        Ok(())
    }

    async fn dial_and_record_result(&self, destination: &HostPort) -> Option<TcpStream> {
        let result = self.dialer.dial(destination).await;
        let mut failures = self.recent_failures.lock();
        failures.retain(|failure| failure.destination != *destination);
        failures.truncate(MAX_FAILURE_COUNT);
        match result {
            Ok(server_stream) => Some(server_stream),
            Err(error) => {
                tracing::debug!(%error, port = destination.port(), "connection failed");
                failures.push_front(ConnectionFailure {
                    destination: destination.clone(),
                    cause: error.to_string(),
                });
                None
            }
        }
    }

    async fn run_tunnel(
        &self,
        tunnel: &Arc<Tunnel>,
        server_stream: &TcpStream,
        handshake: &mut TlsHandshakeTracker,
    ) {
        let result = tokio::select! {
            result = self.forward_to_server(tunnel, server_stream, handshake) => result,
            result = self.forward_to_browser(tunnel, server_stream) => result,
        };
        self.retry_guard.record_connection_loss(tunnel);
        // After a normal close, the browser could accept a truncated response body as complete.
        if result.is_err()
            && let Err(error) = tunnel.enable_reset_on_close()
        {
            tracing::debug!(%error, "tunnel could not be reset");
        }
    }

    async fn forward_to_server(
        &self,
        tunnel: &Arc<Tunnel>,
        server_stream: &TcpStream,
        handshake: &mut TlsHandshakeTracker,
    ) -> io::Result<()> {
        while let Some(bytes) = tcp::read_chunk(tunnel.browser_stream()).await? {
            handshake.consume_bytes(&bytes);
            if handshake.is_complete() && !self.retry_guard.may_forward(tunnel, &bytes).await {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            if tcp::write_all(server_stream, &bytes).await.is_err() {
                // The server may have responded before closing, so `forward_to_browser` ends the
                // tunnel.
                return std::future::pending().await;
            }
        }
        Ok(())
    }

    async fn forward_to_browser(
        &self,
        tunnel: &Arc<Tunnel>,
        server_stream: &TcpStream,
    ) -> io::Result<()> {
        loop {
            let read_result = tcp::read_chunk(server_stream).await;
            tunnel.record_server_activity();
            let Some(bytes) = read_result? else {
                return Ok(());
            };
            self.retry_guard.inspect_response(tunnel, &bytes);
            tcp::write_all(tunnel.browser_stream(), &bytes).await?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fast_socks5::client::Socks5Stream;

    async fn can_connect(relay: &Relay, port: u16) -> bool {
        let relay_address = (Ipv4Addr::LOCALHOST, relay.port());
        Socks5Stream::connect(relay_address, "localhost".into(), port, Default::default())
            .await
            .is_ok()
    }

    #[tokio::test]
    async fn relay_connects_only_while_it_is_open() {
        let dialer = Dialer::new(Default::default(), None).unwrap();
        let relay = Relay::listen(&dialer).await.unwrap();
        let server = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let server_port = server.local_addr().unwrap().port();
        assert!(!can_connect(&relay, server_port).await);
        relay.open();
        assert!(can_connect(&relay, server_port).await);
        relay.close();
        assert!(!can_connect(&relay, server_port).await);
    }

    #[tokio::test]
    async fn relay_never_connects_to_a_relay() {
        let dialer = Dialer::new(Default::default(), None).unwrap();
        let relay = Relay::listen(&dialer).await.unwrap();
        let other_relay = Relay::listen(&dialer).await.unwrap();
        relay.open();
        other_relay.open();
        assert!(!can_connect(&relay, relay.port()).await);
        assert!(!can_connect(&relay, other_relay.port()).await);
        let failure =
            relay.get_connection_failure(&format!("http://localhost:{}/", other_relay.port()));
        assert!(failure.unwrap().contains("Holdpoint's own port"));
    }
}
