//! Opens tunnels through an HTTP or SOCKS5 upstream proxy.

use crate::{HostPort, error::DialError, tcp};
use base64::prelude::*;
use fast_socks5::{
    AuthenticationMethod, Socks5Command, client::Socks5Stream, util::target_addr::ToTargetAddr,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use url::Url;

const DEFAULT_SOCKS_PORT: u16 = 1080;
const MAX_RESPONSE_HEAD_BYTES: usize = 16 << 10;
const MAX_RESPONSE_HEADER_COUNT: usize = 64;

#[derive(Clone, Copy)]
enum ProxyProtocol {
    HttpConnect,
    Socks5,
}

#[derive(Clone)]
struct Credentials {
    username: String,
    password: String,
}

#[derive(Clone)]
pub(crate) struct UpstreamProxy {
    address: HostPort,
    protocol: ProxyProtocol,
    credentials: Option<Credentials>,
}

impl UpstreamProxy {
    pub fn from_url(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let protocol = match url.scheme() {
            "http" => ProxyProtocol::HttpConnect,
            "socks5" | "socks5h" => ProxyProtocol::Socks5,
            _ => return None,
        };
        let port = url.port_or_known_default().unwrap_or(DEFAULT_SOCKS_PORT);
        let credentials = (!url.username().is_empty()).then(|| Credentials {
            username: decode_url_component(url.username()),
            password: decode_url_component(url.password().unwrap_or_default()),
        });
        Some(Self {
            address: HostPort::new(url.host_str()?, port),
            protocol,
            credentials,
        })
    }

    pub fn is_on_loopback(&self) -> bool {
        self.address.is_loopback()
    }

    pub async fn open_tunnel(&self, destination: &HostPort) -> Result<TcpStream, DialError> {
        let tunnel = async {
            let stream = tcp::connect_to_any(self.address.resolve_addresses().await?).await?;
            match self.protocol {
                ProxyProtocol::HttpConnect => self.negotiate_http(stream, destination).await,
                ProxyProtocol::Socks5 => self.negotiate_socks(stream, destination).await,
            }
        };
        tunnel.await.map_err(|error| DialError::Upstream {
            proxy: self.address.to_string(),
            source: Box::new(error),
        })
    }

    async fn negotiate_socks(
        &self,
        stream: TcpStream,
        destination: &HostPort,
    ) -> Result<TcpStream, DialError> {
        let authentication = self
            .credentials
            .clone()
            .map(
                |Credentials { username, password }| AuthenticationMethod::Password {
                    username,
                    password,
                },
            );
        let mut socks =
            Socks5Stream::use_stream(stream, authentication, Default::default()).await?;
        let target = (destination.host(), destination.port()).to_target_addr()?;
        socks.request(Socks5Command::TCPConnect, target).await?;
        Ok(socks.get_socket())
    }

    async fn negotiate_http(
        &self,
        mut stream: TcpStream,
        destination: &HostPort,
    ) -> Result<TcpStream, DialError> {
        stream
            .write_all(self.format_connect_request(destination).as_bytes())
            .await?;
        // One byte at a time, since the bytes after the response head belong to the tunnel.
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") && head.len() < MAX_RESPONSE_HEAD_BYTES {
            head.push(stream.read_u8().await?);
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_RESPONSE_HEADER_COUNT];
        let mut response = httparse::Response::new(&mut headers);
        let is_complete = response.parse(&head)?.is_complete();
        match response.code.unwrap_or_default() {
            200..300 if is_complete => Ok(stream),
            status => Err(DialError::ConnectRejected {
                status,
                reason: response.reason.unwrap_or_default().to_owned(),
            }),
        }
    }

    fn format_connect_request(&self, destination: &HostPort) -> String {
        let mut request = format!("CONNECT {destination} HTTP/1.1\r\nHost: {destination}\r\n");
        if let Some(Credentials { username, password }) = &self.credentials {
            let token = BASE64_STANDARD.encode(format!("{username}:{password}"));
            request += &format!("Proxy-Authorization: Basic {token}\r\n");
        }
        request + "\r\n"
    }
}

fn decode_url_component(component: &str) -> String {
    percent_encoding::percent_decode_str(component)
        .decode_utf8_lossy()
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn connect_request_carries_decoded_credentials() {
        let proxy = UpstreamProxy::from_url("http://ann:p%40ss@proxy.test:3128").unwrap();
        assert_eq!(
            proxy.format_connect_request(&HostPort::new("shop.test", 443)),
            "CONNECT shop.test:443 HTTP/1.1\r\nHost: shop.test:443\r\n\
             Proxy-Authorization: Basic YW5uOnBAc3M=\r\n\r\n"
        );
    }

    #[test]
    fn socks_proxy_has_a_default_port() {
        let proxy = UpstreamProxy::from_url("socks5://proxy.test").unwrap();
        assert_eq!(proxy.address, HostPort::new("proxy.test", 1080));
    }

    #[test]
    fn unsupported_scheme_is_rejected() {
        assert!(UpstreamProxy::from_url("ftp://proxy.test").is_none());
    }
}
