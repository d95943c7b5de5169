//! Prevents Chromium from sending a released request again.
//!
//! If a connection is lost before the response, or the response is a 408, Chromium retries the
//! request on another connection, below request interception. The guard therefore tracks the
//! tunnels that may have carried the request. After one of them closes, it blocks all bytes to that
//! server that could be the retry. It never blocks bytes from the server, so a real response
//! arrives.

use crate::{HostPort, tunnel::Tunnel};
use holdpoint_model::RequestId;
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::{sync::watch, time::Instant};

/// A server that closes right after its response also causes a connection loss. Bytes are held for
/// this long after a loss, so that such a response can be reported.
const RESPONSE_REPORT_TIMEOUT: Duration = Duration::from_millis(500);
/// Two events within this interval are treated as cause and effect.
const CAUSALITY_WINDOW: Duration = Duration::from_millis(200);
/// Long enough to identify a request line, and short enough to arrive in one read.
const MAX_REQUEST_PREFIX_BYTES: usize = 512;

/// How a guarded request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestEnd {
    Responded,
    /// Chromium reported a failure, so it has stopped retrying.
    Failed,
    /// The page or the session stopped waiting for the response.
    Cancelled,
}

/// Whether the bytes that were held after a connection loss may be forwarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum HeldBytesDecision {
    /// The request has not ended.
    Pending,
    /// They are certainly not a retry.
    Forward,
    Block,
}

#[derive(Clone, Copy)]
struct ConnectionLoss {
    detected_at: Instant,
    /// The server closed the tunnel, or sent something that made Chromium close it.
    is_caused_by_server: bool,
}

impl ConnectionLoss {
    fn from_tunnel(tunnel: &Tunnel) -> Self {
        Self {
            detected_at: Instant::now(),
            is_caused_by_server: tunnel.get_server_idle_time() < CAUSALITY_WINDOW,
        }
    }

    /// In HTTP/1.1, Chromium cancels a request by closing its connection.
    fn is_explained_by_cancellation(self) -> bool {
        !self.is_caused_by_server && self.detected_at.elapsed() < CAUSALITY_WINDOW
    }
}

struct GuardedRequest {
    destination: HostPort,
    /// The start of the request line in plain HTTP. `None` under TLS, where any bytes can match.
    request_prefix: Option<Vec<u8>>,
    /// The tunnels that may have carried the request.
    candidate_tunnels: Vec<Arc<Tunnel>>,
    connection_loss: Option<ConnectionLoss>,
    decision: watch::Sender<HeldBytesDecision>,
}

impl GuardedRequest {
    fn could_match(&self, tunnel: &Tunnel, bytes: &[u8]) -> bool {
        self.destination == *tunnel.destination()
            && self
                .request_prefix
                .as_ref()
                .is_none_or(|prefix| bytes.starts_with(prefix) || prefix.starts_with(bytes))
    }

    fn add_candidate_tunnel(&mut self, tunnel: &Arc<Tunnel>) {
        if !self
            .candidate_tunnels
            .iter()
            .any(|candidate| Arc::ptr_eq(candidate, tunnel))
        {
            self.candidate_tunnels.push(tunnel.clone());
        }
    }

    /// Polls the candidates other than `sending_tunnel`. After a 408, Chromium closes its end and
    /// retries at once, possibly before the closed tunnel's task has run.
    fn detect_connection_loss(
        &mut self,
        sending_tunnel: Option<&Arc<Tunnel>>,
    ) -> Option<ConnectionLoss> {
        if self.connection_loss.is_none() {
            self.connection_loss = self
                .candidate_tunnels
                .iter()
                .filter(|candidate| {
                    sending_tunnel.is_none_or(|tunnel| !Arc::ptr_eq(candidate, tunnel))
                })
                .find(|candidate| candidate.is_closed_by_browser())
                .map(|closed_tunnel| ConnectionLoss::from_tunnel(closed_tunnel));
        }
        self.connection_loss
    }
}

/// Clones share their state.
#[derive(Clone, Default)]
pub struct RetryGuard {
    requests: Arc<Mutex<HashMap<RequestId, GuardedRequest>>>,
}

impl RetryGuard {
    /// Call it before the browser is allowed to send the request.
    pub fn guard_request(&self, id: RequestId, method: &str, url: &str) {
        let Some(destination) = HostPort::from_url(url) else {
            return;
        };
        let request = GuardedRequest {
            destination,
            request_prefix: build_request_prefix(method, url),
            candidate_tunnels: Vec::new(),
            connection_loss: None,
            decision: watch::Sender::new(HeldBytesDecision::Pending),
        };
        self.requests.lock().insert(id, request);
    }

    /// Forwards or blocks the bytes held for request `id`, and stops guarding it.
    pub fn end_request(&self, id: RequestId, end: RequestEnd) {
        let mut requests = self.requests.lock();
        let Some(request) = requests.get_mut(&id) else {
            return;
        };
        let decision = match (end, request.detect_connection_loss(None)) {
            (RequestEnd::Responded, _) | (_, None) => HeldBytesDecision::Forward,
            (RequestEnd::Cancelled, Some(loss)) if loss.is_explained_by_cancellation() => {
                HeldBytesDecision::Forward
            }
            (RequestEnd::Cancelled | RequestEnd::Failed, Some(_)) => HeldBytesDecision::Block,
        };
        request.decision.send_replace(decision);
        if end == RequestEnd::Cancelled && decision == HeldBytesDecision::Block {
            // The retry may be in the buffer of a socket that has not been read yet.
            let guard = self.clone();
            tokio::spawn(async move {
                tokio::time::sleep(CAUSALITY_WINDOW).await;
                guard.requests.lock().remove(&id);
            });
        } else {
            requests.remove(&id);
        }
    }

    /// Returns whether the browser's `bytes` may go to the server. If not, `tunnel` must be reset.
    pub(crate) async fn may_forward(&self, tunnel: &Arc<Tunnel>, bytes: &[u8]) -> bool {
        let mut possible_retries = Vec::new();
        for (id, request) in self.requests.lock().iter_mut() {
            if !request.could_match(tunnel, bytes) {
                continue;
            }
            request.add_candidate_tunnel(tunnel);
            if let Some(loss) = request.detect_connection_loss(Some(tunnel)) {
                possible_retries.push((*id, loss, request.decision.subscribe()));
            }
        }
        for (id, loss, decision) in possible_retries {
            let deadline = loss.detected_at + RESPONSE_REPORT_TIMEOUT;
            if tokio::time::timeout_at(deadline, wait_for_decision(decision)).await
                != Ok(HeldBytesDecision::Forward)
            {
                tracing::warn!(
                    request_id = id.0,
                    "blocked a possible retry of a released request"
                );
                return false;
            }
        }
        true
    }

    /// Call it before the browser receives `bytes`. After a 401, Chromium repeats the request with
    /// cached credentials on the same connection. The status line is readable only in plain HTTP.
    pub(crate) fn inspect_response(&self, tunnel: &Arc<Tunnel>, bytes: &[u8]) {
        if bytes.starts_with(b"HTTP/1.") && bytes.get(8..12) == Some(b" 401") {
            self.record_connection_loss(tunnel);
        }
    }

    /// Call it before the browser can detect that `tunnel` has closed.
    pub(crate) fn record_connection_loss(&self, tunnel: &Arc<Tunnel>) {
        for request in self.requests.lock().values_mut() {
            let candidate_count = request.candidate_tunnels.len();
            request
                .candidate_tunnels
                .retain(|candidate| !Arc::ptr_eq(candidate, tunnel));
            if request.candidate_tunnels.len() < candidate_count {
                request
                    .connection_loss
                    .get_or_insert_with(|| ConnectionLoss::from_tunnel(tunnel));
            }
        }
    }
}

/// Slices `url` without parsing it, since a normalized spelling could differ from Chromium's.
fn build_request_prefix(method: &str, url: &str) -> Option<Vec<u8>> {
    let after_scheme = url.strip_prefix("http://")?;
    let request_target = &after_scheme[after_scheme.find('/')?..];
    let mut prefix = format!("{method} {request_target} ").into_bytes();
    prefix.truncate(MAX_REQUEST_PREFIX_BYTES);
    Some(prefix)
}

async fn wait_for_decision(mut receiver: watch::Receiver<HeldBytesDecision>) -> HeldBytesDecision {
    receiver
        .wait_for(|decision| *decision != HeldBytesDecision::Pending)
        .await
        .map_or(HeldBytesDecision::Block, |decision| *decision)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::Ipv4Addr;
    use tokio::net::{TcpListener, TcpStream};

    const ID: RequestId = RequestId(1);
    const REQUEST: &[u8] = b"POST /pay HTTP/1.1\r\n";

    /// Returns a tunnel and the browser's end of it.
    async fn open_tunnel() -> (Arc<Tunnel>, TcpStream) {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let browser_end = TcpStream::connect(listener.local_addr().unwrap())
            .await
            .unwrap();
        let (relay_end, _) = listener.accept().await.unwrap();
        (
            Arc::new(Tunnel::new(HostPort::new("shop.test", 80), relay_end)),
            browser_end,
        )
    }

    async fn send_request(tunnel: &Arc<Tunnel>) -> RetryGuard {
        let guard = RetryGuard::default();
        guard.guard_request(ID, "POST", "http://shop.test/pay");
        assert!(guard.may_forward(tunnel, REQUEST).await);
        guard
    }

    async fn may_resend_after_loss(bytes: &[u8], end: RequestEnd) -> bool {
        let (first_tunnel, _first_end) = open_tunnel().await;
        let (second_tunnel, _second_end) = open_tunnel().await;
        let guard = send_request(&first_tunnel).await;
        guard.record_connection_loss(&first_tunnel);
        let mut may_forward = std::pin::pin!(guard.may_forward(&second_tunnel, bytes));
        if let std::task::Poll::Ready(result) = futures::poll!(&mut may_forward) {
            return result;
        }
        guard.end_request(ID, end);
        may_forward.await
    }

    #[tokio::test]
    async fn retry_after_a_connection_loss_is_blocked() {
        assert!(!may_resend_after_loss(REQUEST, RequestEnd::Failed).await);
    }

    #[tokio::test]
    async fn held_bytes_are_forwarded_once_the_response_is_reported() {
        assert!(may_resend_after_loss(REQUEST, RequestEnd::Responded).await);
    }

    #[tokio::test]
    async fn different_request_is_forwarded_after_a_connection_loss() {
        assert!(may_resend_after_loss(b"GET /status HTTP/1.1\r\n", RequestEnd::Failed).await);
    }

    #[tokio::test]
    async fn retry_on_the_same_connection_after_a_401_is_blocked() {
        let (tunnel, _browser_end) = open_tunnel().await;
        let guard = send_request(&tunnel).await;
        guard.inspect_response(&tunnel, b"HTTP/1.1 401 Unauthorized\r\n");
        assert!(!guard.may_forward(&tunnel, REQUEST).await);
    }
}
