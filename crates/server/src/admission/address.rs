//! Which address a client's use counts against.

use ipnet::IpNet;
use sha2::{Digest, Sha256};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

/// A client's address, as far as the limits go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Address(pub(crate) IpAddr);

impl Address {
    /// An address as an operator types or pastes it: bare, with a port, or as [`Address::network_text`] gives it.
    pub(crate) fn parse(text: &str) -> Option<Address> {
        let text = text.trim();
        let network = text.parse::<IpNet>().ok();
        let network = network.filter(|net| net.prefix_len() >= if net.addr().is_ipv4() { 32 } else { 64 });
        let with_port = || text.parse().ok().map(|socket: SocketAddr| socket.ip());
        network
            .map(|net| net.addr())
            .or_else(with_port)
            .or_else(|| text.trim_matches(['[', ']']).parse().ok())
            .map(Address)
    }

    /// One IPv6 subscriber has a whole /64.
    pub(crate) fn network(self) -> IpAddr {
        match self.0.to_canonical() {
            IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        }
    }

    pub(crate) fn network_text(self) -> String {
        match self.network() {
            IpAddr::V6(ip) if !ip.is_loopback() => format!("{ip}/64"),
            ip => ip.to_string(),
        }
    }

    /// `None` for loopback, which is exempt so that load tests can run.
    pub(crate) fn counted(self) -> Option<IpAddr> {
        Some(self.network()).filter(|ip| !ip.is_loopback())
    }

    /// A hash that may be stored, because tens of thousands of addresses share each one.
    pub(crate) fn short_hash(self) -> Option<u16> {
        let digest = Sha256::digest(self.counted()?.to_string());
        Some(u16::from_le_bytes([digest[0], digest[1]]))
    }
}

/// The proxies whose `X-Forwarded-` headers are believed.
#[derive(Clone)]
pub(crate) struct TrustedProxies(Arc<[IpNet]>);

impl TrustedProxies {
    pub(crate) fn new(networks: &[IpNet]) -> TrustedProxies {
        TrustedProxies(networks.into())
    }

    pub(crate) fn contains(&self, ip: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&ip.to_canonical()))
    }

    /// The last address that a trusted proxy vouches for. A client can forge what comes before that.
    pub(crate) fn client<'a>(
        &self,
        remote: IpAddr,
        forwarded_for: impl DoubleEndedIterator<Item = &'a str>,
    ) -> Address {
        let mut client = remote.to_canonical();
        let mut hops = forwarded_for.flat_map(|header| header.split(',')).rev().map(str::trim);
        while self.contains(client)
            && let Some(hop) = hops.next()
            && let Ok(hop) = hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()))
        {
            client = hop.to_canonical();
        }
        Address(client)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(peer: &str, headers: &[&str]) -> Option<String> {
        TrustedProxies::new(&["127.0.0.1/32".parse().unwrap(), "10.0.0.0/8".parse().unwrap()])
            .client(peer.parse().unwrap(), headers.iter().copied())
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
