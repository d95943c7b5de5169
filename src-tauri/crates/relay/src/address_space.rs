//! Classifies IP addresses as public or local, and pins each host name to one of the two.

use parking_lot::Mutex;
use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSpace {
    Public,
    /// Loopback, private, shared and link-local addresses.
    Local,
}

pub(crate) fn classify_ip(ip: IpAddr) -> AddressSpace {
    let is_local = match ip.to_canonical() {
        IpAddr::V4(ip) => {
            ip.is_loopback()
                || ip.is_private()
                || ip.is_link_local()
                || matches!(ip.octets(), [0, ..] | [100, 64..128, ..])
        }
        // 0xfe80 and above covers link-local, site-local and multicast addresses.
        IpAddr::V6(ip) => {
            ip.is_loopback()
                || ip.is_unspecified()
                || ip.is_unique_local()
                || ip.segments()[0] >= 0xfe80
        }
    };
    if is_local {
        AddressSpace::Local
    } else {
        AddressSpace::Public
    }
}

/// The address space of each host's first DNS result. It is fixed for the session, so DNS
/// rebinding can neither send a request that was checked as public to a local address, nor make a
/// public page count as local.
#[derive(Default)]
pub(crate) struct PinnedHosts(Mutex<HashMap<String, AddressSpace>>);

impl PinnedHosts {
    pub fn get_space(&self, host: &str) -> Option<AddressSpace> {
        self.0.lock().get(host).copied()
    }

    /// Pins `host` on its first call, and returns those of `addresses` that are in its pinned
    /// space.
    pub fn filter_addresses(&self, host: &str, mut addresses: Vec<SocketAddr>) -> Vec<SocketAddr> {
        if let Some(preferred) = addresses.first() {
            let space = *self
                .0
                .lock()
                .entry(host.to_owned())
                .or_insert(classify_ip(preferred.ip()));
            addresses.retain(|address| classify_ip(address.ip()) == space);
        }
        addresses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_range_boundaries() {
        let local = "127.0.0.1 127.255.0.9 0.0.0.0 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 100.64.0.0 \
            100.127.255.255 ::1 :: fc00::1 fdff::1 fe80::1 fec0::1 ::ffff:192.168.1.1 ::ffff:127.0.0.1";
        let public = "11.0.0.1 172.15.255.255 172.32.0.0 192.169.0.1 100.63.255.255 100.128.0.0 2001:db8::1 ::ffff:203.0.113.7";
        for (addresses, expected) in [(local, AddressSpace::Local), (public, AddressSpace::Public)]
        {
            for address in addresses.split_whitespace() {
                assert_eq!(classify_ip(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn host_keeps_the_space_of_its_first_result() {
        let [public, other_public, local] = ["203.0.113.7:80", "203.0.113.8:80", "192.168.1.1:80"]
            .map(|address| address.parse().unwrap());
        let hosts = PinnedHosts::default();
        assert_eq!(
            hosts.filter_addresses("shop.test", vec![public, local]),
            [public]
        );
        assert_eq!(hosts.filter_addresses("shop.test", vec![local]), []);
        assert_eq!(
            hosts.filter_addresses("shop.test", vec![local, other_public]),
            [other_public]
        );
        assert_eq!(hosts.filter_addresses("router.test", vec![local]), [local]);
        assert_eq!(hosts.filter_addresses("router.test", vec![public]), []);
        assert_eq!(hosts.get_space("router.test"), Some(AddressSpace::Local));
        assert_eq!(hosts.get_space("unresolved.test"), None);
    }
}
