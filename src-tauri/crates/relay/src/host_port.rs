//! A normalized host and port.

use crate::error::DialError;
use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};
use url::{Host, Url};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostPort {
    /// In lower case. An IPv6 address has no brackets.
    host: String,
    port: u16,
}

impl HostPort {
    pub(crate) fn new(host: &str, port: u16) -> Self {
        let host = host.trim_matches(['[', ']']);
        let host = match host.parse::<IpAddr>() {
            Ok(ip) => ip.to_string(),
            Err(_) => host.to_lowercase(),
        };
        Self { host, port }
    }

    /// Returns `None` if `url` has no host or port, as for `about:`, `data:` and `blob:` URLs.
    pub fn from_url(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        Some(Self::new(url.host_str()?, url.port_or_known_default()?))
    }

    pub(crate) fn host(&self) -> &str {
        &self.host
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    /// Browsers resolve `localhost` and its subdomains to loopback without DNS.
    pub(crate) fn is_localhost(&self) -> bool {
        self.host.trim_end_matches('.').rsplit('.').next() == Some("localhost")
    }

    pub(crate) fn is_loopback(&self) -> bool {
        self.is_localhost() || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    pub(crate) async fn resolve_addresses(&self) -> Result<Vec<SocketAddr>, DialError> {
        if self.is_localhost() {
            return Ok(vec![
                (Ipv6Addr::LOCALHOST, self.port).into(),
                (Ipv4Addr::LOCALHOST, self.port).into(),
            ]);
        }
        match tokio::net::lookup_host((self.host.as_str(), self.port)).await {
            Ok(addresses) => Ok(addresses.collect()),
            Err(_) => Err(DialError::NameNotFound {
                host: self.host.clone(),
            }),
        }
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.host.parse() {
            Ok(ip) => write!(formatter, "{}:{}", Host::<String>::Ipv6(ip), self.port),
            Err(_) => write!(formatter, "{}:{}", self.host, self.port),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn url_and_socks_spellings_are_equal() {
        assert_eq!(
            HostPort::from_url("https://shop.test/pay"),
            Some(HostPort::new("Shop.Test", 443))
        );
        assert_eq!(
            HostPort::from_url("http://[::1]:81/"),
            Some(HostPort::new("0:0:0:0:0:0:0:1", 81))
        );
    }

    #[test]
    fn ipv6_address_is_displayed_in_brackets() {
        assert_eq!(HostPort::new("::1", 81).to_string(), "[::1]:81");
    }

    #[test]
    fn only_the_last_label_makes_a_name_localhost() {
        assert!(HostPort::new("app.localhost.", 80).is_localhost());
        assert!(!HostPort::new("localhost.shop.test", 80).is_localhost());
    }
}
