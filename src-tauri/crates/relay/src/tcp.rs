//! Connects to, reads from and writes to TCP streams.

use futures::{StreamExt, stream::FuturesUnordered};
use std::{io, net::SocketAddr, time::Duration};
use tokio::net::TcpStream;

/// The delay before the next address is tried in parallel, as in Happy Eyeballs (RFC 8305).
const CONNECTION_ATTEMPT_DELAY: Duration = Duration::from_millis(200);
const READ_BUFFER_BYTES: usize = 256 << 10;

/// Returns the first connection to any of `addresses` that succeeds, or else the last error.
pub(crate) async fn connect_to_any(addresses: Vec<SocketAddr>) -> io::Result<TcpStream> {
    let mut remaining_addresses = addresses.into_iter();
    let mut attempts = FuturesUnordered::new();
    let mut last_error = io::ErrorKind::AddrNotAvailable.into();
    loop {
        attempts.extend(remaining_addresses.next().map(TcpStream::connect));
        match tokio::time::timeout(CONNECTION_ATTEMPT_DELAY, attempts.next()).await {
            Ok(Some(Ok(stream))) => {
                stream.set_nodelay(true)?;
                return Ok(stream);
            }
            Ok(Some(Err(error))) => last_error = error,
            Ok(None) => return Err(last_error),
            Err(_elapsed) => {}
        }
    }
}

/// Returns `None` at the end of the stream. No buffer is allocated while `stream` is idle.
pub(crate) async fn read_chunk(stream: &TcpStream) -> io::Result<Option<Vec<u8>>> {
    // Without this yield point, a fast download would starve the opposite direction.
    tokio::task::coop::consume_budget().await;
    loop {
        stream.readable().await?;
        let mut bytes = Vec::with_capacity(READ_BUFFER_BYTES);
        match stream.try_read_buf(&mut bytes) {
            Ok(0) => return Ok(None),
            Ok(_) => return Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
}

/// Unlike `AsyncWriteExt::write_all`, it needs only a shared reference to `stream`.
pub(crate) async fn write_all(stream: &TcpStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        stream.writable().await?;
        match stream.try_write(bytes) {
            Ok(written_count) => bytes = &bytes[written_count..],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
