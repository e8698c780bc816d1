//! Who a client is, as far as limits and bans go.

use brickpong_store::Source;
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

/// An IPv6 subscriber has a /64 at least, and often a /56 or a /48. Each is counted, with this many addresses' allowance.
const IPV6_NETWORKS: [(u8, u32); 3] =
    [(64, Source::ALLOWANCES[0]), (56, Source::ALLOWANCES[1]), (48, Source::ALLOWANCES[2])];

/// Whom a client's use counts against. [`Proxies::identify`](super::Proxies::identify) decides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Address {
    /// A program on this machine that came through no proxy. No limit by address and no ban of one holds for it, so
    /// that load tests can run.
    Local,
    /// Anyone else. For the clients of a proxy that does not name them, it is the proxy's address.
    Remote(IpAddr),
}

impl Address {
    pub(crate) fn remote(ip: IpAddr) -> Address {
        Address::Remote(canonical(ip))
    }

    pub(crate) fn ip(self) -> IpAddr {
        match self {
            Address::Local => Ipv4Addr::LOCALHOST.into(),
            Address::Remote(ip) => ip,
        }
    }

    /// The networks that its use counts against, narrowest first, each with how many addresses' allowance it has.
    pub(super) fn networks(self) -> impl Iterator<Item = (IpNet, u32)> + Clone {
        let sizes: &[(u8, u32)] = match self {
            Address::Local => &[],
            Address::Remote(IpAddr::V4(_)) => &[(32, 1)],
            Address::Remote(IpAddr::V6(_)) => &IPV6_NETWORKS,
        };
        sizes.iter().map(move |&(bits, allowance)| (IpNet::new_assert(self.ip(), bits).trunc(), allowance))
    }

    /// The hashed form of this address, which may be stored. `None` if it is local.
    pub(crate) fn source(self) -> Option<Source> {
        let hashes = self.networks().map(|(network, _)| {
            let digest = Sha256::digest(network.addr().to_string());
            u16::from_le_bytes([digest[0], digest[1]])
        });
        Source::from_hashes(&hashes.collect::<Vec<_>>())
    }

    /// A 16-bit hash of the widest network that this address counts against. `None` if it is local.
    pub(crate) fn short_hash(self) -> Option<u16> {
        self.source().map(Source::widest)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.ip().fmt(f)
    }
}

/// What an operator bans or searches for: one address, or a range of them. An IPv6 one is never narrower than a /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Network(pub(super) IpNet);

impl Network {
    /// An address in any of its spellings, or a network such as `203.0.113.0/24`.
    pub(crate) fn parse(typed: &str) -> Option<Network> {
        let network = typed.trim().parse::<IpNet>().ok();
        let single = network.filter(|network| network.prefix_len() == network.max_prefix_len());
        match single.map(|network| network.addr()).or_else(|| read_ip(typed)) {
            Some(ip) => Some(Network::of(Address::remote(ip))),
            None => network.map(Network::widened),
        }
    }

    pub(crate) fn overlaps(self, other: Network) -> bool {
        self.0.contains(&other.0) || other.0.contains(&self.0)
    }

    /// The narrowest network that holds this address.
    pub(super) fn of(address: Address) -> Network {
        Network::widened(address.ip().into())
    }

    fn widened(network: IpNet) -> Network {
        Network(IpNet::new_assert(network.addr(), network.prefix_len().min(IPV6_NETWORKS[0].0)).trunc())
    }

    pub(crate) fn contains(self, address: Address) -> bool {
        self.0.contains(&address.ip())
    }

    /// Whether it is wider than any one provider's, and so likely a slip of the hand.
    pub(crate) fn is_vast(self) -> bool {
        self.0.prefix_len() < if self.0.addr().is_ipv4() { 8 } else { 16 }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.prefix_len() == self.0.max_prefix_len() { self.0.addr().fmt(f) } else { self.0.fmt(f) }
    }
}

/// An address as proxies and people write it: bare, in brackets or quotes, with a port, or with a zone.
pub(super) fn read_ip(text: &str) -> Option<IpAddr> {
    let text = text.trim().trim_matches('"');
    let host = text.strip_prefix('[').unwrap_or(text).split([']', '%']).next()?;
    host.parse().or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

/// An IPv4 client is known by its IPv4 address, whatever carried it over IPv6. Otherwise all who come through one
/// translator would share its prefix.
fn canonical(ip: IpAddr) -> IpAddr {
    let IpAddr::V6(ipv6) = ip else { return ip };
    let ipv4 = |high: u16, low: u16| IpAddr::V4((u32::from(high) << 16 | u32::from(low)).into());
    match ipv6.segments() {
        // NAT64, by RFC 6052 and RFC 8215.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x64, 0xff9b, 1, _, 0, 0, high, low] => ipv4(high, low),
        // 6to4, by RFC 3056.
        [0x2002, high, low, ..] => ipv4(high, low),
        // Teredo, by RFC 4380.
        [0x2001, 0, .., high, low] => ipv4(!high, !low),
        _ => ip.to_canonical(),
    }
}

#[cfg(test)]
impl From<&str> for Address {
    fn from(ip: &str) -> Address {
        Address::remote(ip.parse().unwrap())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_address_gives_its_network() {
        let ipv4 = [
            " 192.0.2.45 ",
            "192.0.2.45:443",
            "192.0.2.45/32",
            "\"192.0.2.45\"",
            "::ffff:192.0.2.45",
            "[::ffff:c000:22d]:80",
            "64:ff9b::192.0.2.45",
            "64:ff9b::c000:22d/128",
            "64:ff9b:1:7::192.0.2.45",
            "2002:c000:22d:5::1",
            "2001:0:4136:e378:8000:63bf:3fff:fdd2",
        ];
        let ipv6 = [
            "2001:db8::7",
            "[2001:db8::7]",
            "\"[2001:DB8::7]:443\"",
            "[2001:db8::7%eth0]",
            "2001:db8::7/112",
        ];
        for (spellings, network) in [
            (&ipv4[..], "192.0.2.45"),
            (&ipv6, "2001:db8::/64"),
            (&["192.0.2.45/24"], "192.0.2.0/24"),
            (&["2001:db8:1:2::7/48"], "2001:db8:1::/48"),
        ] {
            for typed in spellings {
                assert_eq!(Network::parse(typed).unwrap().to_string(), network, "{typed}");
            }
        }
        for bad in ["", "unknown", "192.0.2", "192.0.2.0/33", "example.com:80"] {
            assert_eq!(Network::parse(bad), None, "{bad}");
        }
    }

    #[test]
    fn an_ipv6_address_counts_against_three_networks_and_a_local_one_against_none() {
        let networks = |address: Address| {
            address
                .networks()
                .map(|(network, allowance)| format!("{network} x{allowance}"))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            networks("2001:db8:1:2ff:3:4:5:6".into()),
            ["2001:db8:1:2ff::/64 x1", "2001:db8:1:200::/56 x2", "2001:db8:1::/48 x4"]
        );
        assert_eq!(networks("127.0.0.1".into()), ["127.0.0.1/32 x1"]);
        assert!(networks(Address::Local).is_empty());
    }
}
