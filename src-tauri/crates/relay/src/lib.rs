//! A SOCKS proxy inside the app, and the browser's only route to the network. If the app dies, no
//! held request can be sent. It sees only connections and bytes, and knows nothing of CDP.

mod address_space;
mod dialer;
mod error;
mod handshake_monitor;
mod host_port;
mod private_ports;
mod retry_guard;
mod server;
mod tcp;
mod tls_handshake;
mod tunnel;
mod upstream;

pub use {
    address_space::AddressSpace,
    dialer::Dialer,
    error::RelayError,
    handshake_monitor::HandshakeMonitor,
    host_port::HostPort,
    private_ports::PrivatePorts,
    retry_guard::{RequestEnd, RetryGuard},
    server::{ROUTE_PROBES, Relay, RouteProbe},
};
