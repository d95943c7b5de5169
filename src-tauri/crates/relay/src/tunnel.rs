//! The browser's side of one proxied connection.

use crate::HostPort;
use parking_lot::Mutex;
use socket2::SockRef;
use std::{io, mem::MaybeUninit, time::Duration};
use tokio::{net::TcpStream, time::Instant};

pub(crate) struct Tunnel {
    destination: HostPort,
    browser_stream: TcpStream,
    /// When the server last sent bytes or closed the connection.
    last_server_activity: Mutex<Instant>,
}

impl Tunnel {
    pub fn new(destination: HostPort, browser_stream: TcpStream) -> Self {
        Self {
            destination,
            browser_stream,
            last_server_activity: Mutex::new(Instant::now()),
        }
    }

    pub fn destination(&self) -> &HostPort {
        &self.destination
    }

    pub fn browser_stream(&self) -> &TcpStream {
        &self.browser_stream
    }

    pub fn record_server_activity(&self) {
        *self.last_server_activity.lock() = Instant::now();
    }

    pub fn get_server_idle_time(&self) -> Duration {
        self.last_server_activity.lock().elapsed()
    }

    /// Queries the operating system, since Tokio's cached readiness lags behind it.
    pub fn is_closed_by_browser(&self) -> bool {
        match SockRef::from(&self.browser_stream).peek(&mut [MaybeUninit::uninit()]) {
            Ok(byte_count) => byte_count == 0,
            Err(error) => error.kind() != io::ErrorKind::WouldBlock,
        }
    }

    /// Makes the browser receive a TCP reset instead of a normal close.
    pub fn enable_reset_on_close(&self) -> io::Result<()> {
        SockRef::from(&self.browser_stream).set_linger(Some(Duration::ZERO))
    }
}
