//! Configures Chromium to send all its traffic through relays.

use super::error::NetworkError;
use crate::LaunchOptions;
use holdpoint_relay::{Dialer, Relay, RelayError};
use std::sync::Arc;

const NETWORK_FLAGS: &[&str] = &[
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The headless shell's name for the previous flag.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // By default a keepalive request is dropped 30 seconds after its page closes, which can be
    // before the operator decides.
    "--enable-features=KeepAliveInBrowserMigration:disconnected_loader_timeout_seconds/86400",
];

/// The relays of one browser context. WebSockets have their own, so that the retry guard never
/// mistakes their bytes for an HTTP request.
pub(super) struct ContextRelays {
    dialer: Dialer,
    http: Relay,
    websocket: Relay,
}

impl ContextRelays {
    async fn listen(dialer: &Dialer) -> Result<Self, RelayError> {
        let dialer = dialer.clone_without_pinned_hosts();
        let (http, websocket) = tokio::try_join!(Relay::listen(&dialer), Relay::listen(&dialer))?;
        Ok(Self {
            dialer,
            http,
            websocket,
        })
    }

    pub fn dialer(&self) -> &Dialer {
        &self.dialer
    }

    pub fn http(&self) -> &Relay {
        &self.http
    }

    pub fn websocket(&self) -> &Relay {
        &self.websocket
    }

    pub fn open(&self) {
        self.http.open();
        self.websocket.open();
    }

    pub fn close(&self) {
        self.http.close();
        self.websocket.close();
    }

    /// Returns a `--proxy-server` value. Chromium sends WebSockets to its `socks` entry.
    pub fn format_proxy_rules(&self) -> String {
        let [http, websocket] = [&self.http, &self.websocket]
            .map(|relay| format!("socks5://127.0.0.1:{}", relay.port()));
        format!("http={http};https={http};socks={websocket}")
    }
}

/// The proxy configuration of one browser process. It must exist before the process starts.
pub(crate) struct BrowserProxy {
    dialer: Dialer,
    /// They stay closed unless a persistent profile uses the default browser context.
    default_relays: Arc<ContextRelays>,
}

impl BrowserProxy {
    pub async fn start(options: &LaunchOptions) -> Result<Self, NetworkError> {
        let upstream_url = std::env::var("HOLDPOINT_PROXY")
            .ok()
            .filter(|url| !url.is_empty())
            .or_else(|| options.proxy.clone());
        let dialer = Dialer::new(options.private_ports.clone(), upstream_url.as_deref())?;
        let default_relays = Arc::new(ContextRelays::listen(&dialer).await?);
        Ok(Self {
            dialer,
            default_relays,
        })
    }

    pub fn get_browser_flags(&self) -> Vec<String> {
        let mut flags: Vec<_> = NETWORK_FLAGS.iter().map(ToString::to_string).collect();
        flags.push(format!(
            "--proxy-server={}",
            self.default_relays.format_proxy_rules()
        ));
        flags
    }

    pub(super) fn default_relays(&self) -> &Arc<ContextRelays> {
        &self.default_relays
    }

    pub(super) async fn create_relays(&self) -> Result<Arc<ContextRelays>, RelayError> {
        Ok(Arc::new(ContextRelays::listen(&self.dialer).await?))
    }
}
