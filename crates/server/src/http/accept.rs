//! Accepting connections. `axum::serve` has no time-outs and no limits, and would sleep on a full file table.

use super::connection::{HttpConnection, Site, Timeouts};
use crate::admission::{Address, Proxies, Quota};
use crate::limits::CONSOLE_CONNECTIONS;
use brickpong_protocol::{ErrorCode, Refusal};
use socket2::{Domain, Socket, Type};
use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use tracing::warn;

/// Accepts HTTP connections, within their quota. Clones share the quota.
#[derive(Clone)]
pub(crate) struct Acceptor {
    pub(crate) quota: Quota,
    /// The connections that may stay open between requests. If idle ones could fill `quota`, the browsers of a LAN
    /// party would shut each other out.
    pub(crate) keep_alive: Quota,
    pub(crate) proxies: Proxies,
    pub(crate) timeouts: Timeouts,
}

impl Acceptor {
    /// For an operator's address, which a flood at the public one must not close.
    pub(crate) fn apart(&self) -> Acceptor {
        let quota = |most| Quota::connections(most, most);
        Acceptor {
            quota: quota(CONSOLE_CONNECTIONS),
            keep_alive: quota(CONSOLE_CONNECTIONS / 2),
            ..self.clone()
        }
    }

    /// Gives each connection a task, until this is dropped.
    pub(crate) async fn serve(self, listener: TcpListener, site: Site) {
        let spare_descriptor = || Socket::new(Domain::IPV4, Type::STREAM, None).ok();
        let (mut spare, mut has_warned) = (spare_descriptor(), false);
        loop {
            match listener.accept().await {
                Ok((stream, remote)) => {
                    // If the spare was let go for this connection and cannot be had back, the table is still full.
                    spare = spare.or_else(spare_descriptor);
                    if spare.is_some() {
                        self.admit(stream, remote.ip(), &site);
                    } else {
                        let cause = "The server has run out of file descriptors.";
                        turn_away(stream, &Refusal::new(ErrorCode::TooManyConnections, cause));
                        spare = spare_descriptor();
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        warn!(%error, "connections are being turned away; is the open-file limit too low?");
                    }
                    if spare.take().is_none() {
                        sleep(Duration::from_millis(50)).await;
                    }
                }
            }
        }
    }

    fn admit(&self, stream: TcpStream, remote: IpAddr, site: &Site) {
        let is_from_proxy = self.proxies.trusts(remote);
        // A proxy's connections are many clients', so they count only in all, as a local program's do.
        let counts_in_all = is_from_proxy || remote.to_canonical().is_loopback();
        let address = if counts_in_all { Address::Local } else { Address::remote(remote) };
        match self.quota.acquire(address) {
            Ok(_permit) => {
                let (site, timeouts) = (site.clone(), self.timeouts);
                let keep_alive = self.keep_alive.acquire(address).ok();
                let connection =
                    HttpConnection { remote, is_from_proxy, address, site, timeouts, keep_alive, _permit };
                tokio::spawn(connection.serve(stream));
            }
            Err(refusal) => turn_away(stream, &refusal),
        }
    }
}

/// Answers without waiting, and so without holding the descriptor.
fn turn_away(stream: TcpStream, refusal: &Refusal) {
    let Ok(mut stream) = stream.into_std() else { return };
    let body = serde_json::to_string(refusal).expect("a refusal is plain data");
    let head = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-type: application/json";
    _ = stream.read(&mut [0; 2048]);
    _ = stream.write(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes());
}
