//! Which address a client's use counts against.

use ipnet::IpNet;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

/// A client's address, as far as the limits go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address(pub(crate) IpAddr);

impl Address {
    /// The last address that a trusted proxy vouches for. A client can forge what comes before that.
    pub(super) fn behind<'a>(
        peer: IpAddr,
        forwarded_for: impl DoubleEndedIterator<Item = &'a str>,
        trusted: &[IpNet],
    ) -> Address {
        let mut client = peer.to_canonical();
        let mut hops = forwarded_for.flat_map(|header| header.split(',')).rev().map(str::trim);
        while is_among(client, trusted)
            && let Some(hop) = hops.next()
            && let Ok(hop) = hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()))
        {
            client = hop.to_canonical();
        }
        Address(client)
    }

    /// `None` for loopback, which is exempt so that load tests can run. One IPv6 subscriber has a whole /64.
    pub(super) fn counted(self) -> Option<IpAddr> {
        match self.0.to_canonical() {
            ip if ip.is_loopback() => None,
            IpAddr::V6(ip) => Some(Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into()),
            ip => Some(ip),
        }
    }
}

pub(super) fn is_among(ip: IpAddr, networks: &[IpNet]) -> bool {
    networks.iter().any(|network| network.contains(&ip.to_canonical()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(peer: &str, headers: &[&str]) -> Option<String> {
        let trusted = ["127.0.0.1/32".parse().unwrap(), "10.0.0.0/8".parse().unwrap()];
        Address::behind(peer.parse().unwrap(), headers.iter().copied(), &trusted)
            .counted()
            .map(|ip| ip.to_string())
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        assert_eq!(counted("192.0.2.1", &["127.0.0.1"]).unwrap(), "192.0.2.1");
        assert_eq!(counted("127.0.0.1", &["127.0.0.1, 192.0.2.7:99", "10.1.1.1"]).unwrap(), "192.0.2.7");
        assert_eq!(counted("10.0.0.1", &["192.0.2.7, unknown"]).unwrap(), "10.0.0.1");
    }

    #[test]
    fn loopback_is_exempt_in_every_spelling() {
        for peer in ["127.0.0.1", "127.0.0.9", "::1", "::ffff:127.0.0.1"] {
            assert_eq!(counted(peer, &[]), None);
        }
    }

    #[test]
    fn an_ipv6_subscriber_is_one_address() {
        assert_eq!(counted("2001:db8:1:2:3:4:5:6", &[]).unwrap(), "2001:db8:1:2::");
    }
}
