//! The one place that says who a request is from.

use super::address::{Address, Network, read_ip};
use ipnet::IpNet;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tracing::warn;

/// How long after its last request a proxy that hides its clients is still reported.
const REMEMBERED: Duration = Duration::from_hours(1);
const MOST_REMEMBERED: usize = 8;

/// What a request shows of the way that it came.
#[derive(Clone, Default)]
pub(crate) struct Trail<'a> {
    /// The entries of `X-Forwarded-For`, in order.
    pub(crate) forwarded_for: Vec<&'a str>,
    /// It has one of the headers that only proxies add.
    pub(crate) is_forwarded: bool,
    /// nginx adds no header unless it is told to, and even sends a loopback `Host`. But it then speaks HTTP/1.0.
    pub(crate) is_http_10: bool,
    pub(crate) host: Option<&'a str>,
}

/// The proxies whose `X-Forwarded-` headers are believed, and those that have been seen to hide their clients.
/// Clones share what was seen.
#[derive(Clone)]
pub(crate) struct Proxies {
    trusted: Arc<[IpNet]>,
    /// The proxies that hide their clients, with when each was last seen.
    hiding: Arc<Mutex<BTreeMap<IpAddr, Instant>>>,
}

impl Proxies {
    pub(crate) fn new(trusted: &[IpNet]) -> Proxies {
        Proxies { trusted: trusted.into(), hiding: Arc::default() }
    }

    pub(crate) fn trusts(&self, ip: IpAddr) -> bool {
        self.trusted.iter().any(|network| network.contains(&ip.to_canonical()))
    }

    /// The client of a request from `peer`. It is the last address that a trusted proxy vouches for, since a client can
    /// forge what comes before that.
    pub(crate) fn identify(&self, peer: IpAddr, trail: &Trail) -> Address {
        let mut client = peer.to_canonical();
        if client.is_loopback()
            && !trail.is_forwarded
            && !trail.is_http_10
            && trail.host.is_some_and(is_loopback)
        {
            return Address::Local;
        }
        let mut hops = trail.forwarded_for.iter().rev();
        while self.trusts(client)
            && let Some(hop) = hops.next().and_then(|hop| read_ip(hop))
        {
            client = hop.to_canonical();
        }
        Address::remote(client)
    }

    /// Notes a player's request that was taken for `client`'s, in case it shows a proxy that hides its clients.
    pub(crate) fn observe(&self, peer: IpAddr, client: Address, trail: &Trail, now: Instant) {
        let (peer, Address::Remote(client)) = (peer.to_canonical(), client) else { return };
        let is_hidden = if self.trusts(peer) {
            trail.forwarded_for.last().and_then(|hop| read_ip(hop)).is_none()
        } else {
            // A public peer is not reported. Otherwise anyone could send the header, and have the console suggest
            // trusting them.
            peer.is_loopback() || trail.is_forwarded && is_private(peer)
        };
        if is_hidden {
            let mut hiding = self.hiding.lock();
            hiding.retain(|_, seen| now < *seen + REMEMBERED);
            let has_room = hiding.len() < MOST_REMEMBERED || hiding.contains_key(&client);
            if has_room && hiding.insert(client, now).is_none() {
                warn!("{}", self.explain(client));
            }
        }
    }

    /// A warning for each proxy whose clients cannot be told apart.
    pub(crate) fn warnings(&self, now: Instant) -> Vec<String> {
        self.hiding(now).into_iter().map(|proxy| self.explain(proxy)).collect()
    }

    /// A proxy's address that a ban of this network would hit, and with it all the proxy's clients.
    pub(crate) fn within(&self, Network(banned): Network, now: Instant) -> Option<IpNet> {
        let loopback = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        let others = loopback.into_iter().chain(self.hiding(now)).map(IpNet::from);
        let mut proxies = self.trusted.iter().copied().chain(others);
        proxies.find(|proxy| proxy.contains(&banned) || banned.contains(proxy))
    }

    fn hiding(&self, now: Instant) -> Vec<IpAddr> {
        let hiding = self.hiding.lock();
        hiding.iter().filter(|&(_, &seen)| now < seen + REMEMBERED).map(|(&proxy, _)| proxy).collect()
    }

    fn explain(&self, proxy: IpAddr) -> String {
        let cause = if self.trusts(proxy) {
            "It does not name them. Have it set the header X-Forwarded-For.".to_owned()
        } else {
            format!("If it is your proxy, start the server with --trusted-proxy {proxy}.")
        };
        format!(
            "The clients that come through {proxy} cannot be told apart, so they share one address's limits. {cause}"
        )
    }
}

/// Whether a `Host` names this machine.
fn is_loopback(host: &str) -> bool {
    let name = host.split(':').next().unwrap_or(host).trim_end_matches('.').to_ascii_lowercase();
    // A server that listens on every address prints its URL with the unspecified one.
    let is_own = |ip: IpAddr| ip.to_canonical().is_loopback() || ip.is_unspecified();
    name == "localhost" || name.ends_with(".localhost") || read_ip(host).is_some_and(is_own)
}

fn is_private(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxies() -> Proxies {
        Proxies::new(&["127.0.0.0/8".parse().unwrap(), "10.0.0.0/8".parse().unwrap()])
    }

    fn forwarded<'a>(hops: &[&'a str]) -> Trail<'a> {
        Trail { forwarded_for: hops.to_vec(), is_forwarded: true, ..to("localhost") }
    }

    fn to(host: &str) -> Trail<'_> {
        Trail { host: Some(host), ..Trail::default() }
    }

    fn client(peer: &str, trail: Trail) -> Address {
        proxies().identify(peer.parse().unwrap(), &trail)
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        assert_eq!(client("192.0.2.1", forwarded(&["127.0.0.1"])), "192.0.2.1".into());
        assert_eq!(
            client("127.0.0.1", forwarded(&["127.0.0.1", " 192.0.2.7:99", "10.1.1.1"])),
            "192.0.2.7".into()
        );
        assert_eq!(client("127.0.0.1", forwarded(&["[2001:db8::7]"])), "2001:db8::7".into());
        assert_eq!(client("10.0.0.1", forwarded(&["192.0.2.7", "unknown"])), "10.0.0.1".into());
        assert_eq!(client("64:ff9b::10.0.0.1", forwarded(&["192.0.2.7"])), "10.0.0.1".into());
    }

    #[test]
    fn a_client_is_local_only_with_no_sign_of_a_proxy() {
        for peer in ["127.0.0.1", "127.0.0.9", "::1", "::ffff:127.0.0.1"] {
            for host in
                ["localhost", "LocalHost:80", "game.localhost", "127.0.0.1:8080", "[::1]:80", "0.0.0.0:80"]
            {
                assert_eq!(client(peer, to(host)), Address::Local, "{peer} to {host}");
            }
        }
        for trail in [
            to("example.com"),
            to("localhost.example.com"),
            Trail::default(),
            Trail { is_http_10: true, ..to("127.0.0.1:8080") },
            forwarded(&[]),
            forwarded(&["127.0.0.1"]),
        ] {
            assert_eq!(client("127.0.0.1", trail), "127.0.0.1".into());
        }
        assert_eq!(client("192.0.2.1", to("localhost")), "192.0.2.1".into());
    }

    #[test]
    fn a_proxy_that_hides_its_clients_is_reported_for_a_while_with_what_to_do() {
        let (proxies, now) = (proxies(), Instant::now());
        let see = |peer: &str, trail: Trail| {
            let peer = peer.parse().unwrap();
            proxies.observe(peer, proxies.identify(peer, &trail), &trail, now);
            proxies.warnings(now)
        };
        assert!(see("127.0.0.1", to("localhost")).is_empty());
        assert!(see("127.0.0.1", forwarded(&["192.0.2.7"])).is_empty());
        assert!(see("192.168.0.7", to("example.com")).is_empty());
        assert!(see("192.0.2.1", forwarded(&["192.0.2.7"])).is_empty());
        assert!(see("127.0.0.1", to("example.com"))[0].ends_with("set the header X-Forwarded-For."));
        assert!(see("172.17.0.1", forwarded(&["192.0.2.7"]))[1].ends_with("--trusted-proxy 172.17.0.1."));

        let hits_a_proxy = |ban, at| proxies.within(Network::parse(ban).unwrap(), at).is_some();
        assert!(
            ["127.0.0.1", "::1", "10.2.3.4", "8.0.0.0/6", "172.17.0.0/16"]
                .iter()
                .all(|ban| hits_a_proxy(ban, now))
        );
        assert!(!hits_a_proxy("192.0.2.1", now) && !hits_a_proxy("172.17.0.1", now + REMEMBERED));
        assert!(proxies.warnings(now + REMEMBERED).is_empty());
    }
}
