//! The secrets that tie a session to the WebSocket that was offered it.

use super::certificate::ShortLived;
use crate::admission::Address;
use crate::secret::Token;
use crate::settings::PublicAddress;
use brickpong_protocol::DatagramOffer;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

const PATH: &str = "/datagrams/";

/// A client: its worker's number, and its key there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holder {
    pub(crate) worker: u16,
    pub(crate) client: usize,
}

pub(crate) struct Offers {
    host: Option<String>,
    /// The host to offer to a client on this machine. A browser tries only one address of `localhost`, which may be the
    /// wrong one.
    local_host: Option<String>,
    port: u16,
    certificate: Option<Arc<ShortLived>>,
    /// The open offers, by the hash of their secrets. A WebSocket has one at most.
    unused: Mutex<HashMap<[u8; 32], Holder>>,
}

/// Keeps an offer open until it is dropped.
pub(crate) struct Ticket {
    offers: Arc<Offers>,
    pub(crate) id: [u8; 32],
}

impl Offers {
    pub(super) fn new(
        address: SocketAddr,
        public: Option<PublicAddress>,
        certificate: Option<Arc<ShortLived>>,
    ) -> Offers {
        let loopback = match address.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => Some(Ipv4Addr::LOCALHOST.to_string()),
            IpAddr::V4(ip) => ip.is_loopback().then(|| ip.to_string()),
            IpAddr::V6(ip) => ip.is_loopback().then(|| format!("[{ip}]")),
        };
        Offers {
            host: public.as_ref().map(|public| public.host.to_string()),
            // The server's own certificate is good only for the name that the client used.
            local_host: loopback.filter(|_| certificate.is_some()),
            port: public.map_or(address.port(), |public| public.port.get()),
            certificate,
            unused: Mutex::default(),
        }
    }

    pub(crate) fn make(self: &Arc<Self>, holder: Holder, client: Address) -> (DatagramOffer, Ticket) {
        let secret = Token::random();
        let id = secret.hash().0;
        self.unused.lock().insert(id, holder);
        let offer = DatagramOffer {
            host: self.host.clone().or_else(|| self.local_host.clone().filter(|_| client == Address::Local)),
            port: self.port,
            path: format!("{PATH}{}", secret.reveal()),
            hash: self.certificate.as_ref().map(|certificate| certificate.hash()),
        };
        (offer, Ticket { offers: self.clone(), id })
    }

    /// Gives the client that was offered this path, and its ticket's id, but only once.
    pub(super) fn redeem(&self, path: &str) -> Option<(Holder, [u8; 32])> {
        let id = Token::from(path.strip_prefix(PATH)?.to_owned()).hash().0;
        Some((self.unused.lock().remove(&id)?, id))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.offers.unused.lock().remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    const LISTEN: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 8080);

    #[test]
    fn only_a_client_on_this_machine_is_sent_to_loopback() {
        let offers = Arc::new(Offers::new(LISTEN, None, Some(Arc::new(ShortLived::new(SystemTime::now())))));
        let host = |client| offers.make(Holder { worker: 0, client: 0 }, client).0.host;
        assert_eq!([host(Address::Local), host("192.0.2.1".into())], [Some("127.0.0.1".to_owned()), None]);
    }

    #[test]
    fn a_secret_works_once_and_only_while_its_websocket_keeps_the_ticket() {
        let (offers, holder) = (Arc::new(Offers::new(LISTEN, None, None)), Holder { worker: 1, client: 7 });
        let (kept, ticket) = offers.make(holder, Address::Local);
        let withdrawn = offers.make(holder, Address::Local).0;
        assert_eq!(offers.redeem(&kept.path), Some((holder, ticket.id)));
        for path in [&kept.path, &withdrawn.path, PATH, "/"] {
            assert_eq!(offers.redeem(path), None);
        }
    }

    #[test]
    fn a_public_address_is_a_host_and_a_port() {
        let offered = |typed: &str| {
            let offers = Offers::new(LISTEN, Some(typed.parse().ok()?), None);
            Some(format!("{} {}", offers.host?, offers.port))
        };
        assert_eq!(offered("Example.com:443").unwrap(), "example.com 443");
        assert_eq!(offered("[2001:db8::1]:9").unwrap(), "[2001:db8::1] 9");
        for bad in ["example.com", ":80", "example.com:0", "2001:db8::1", "https://example.com:80"] {
            assert_eq!(offered(bad), None, "{bad}");
        }
    }
}
