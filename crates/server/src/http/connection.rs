//! Accepting HTTP connections, and how long each phase of one may last. `axum::serve` has no time-outs and no limits,
//! and would sleep on a full file table.

use super::phased_stream::{Phase, PhasedStream, Stream};
use super::tls_handshakes::TlsHandshakes;
use crate::admission::{Address, Permit, Proxies, Quota};
use crate::limits::{ANSWER_TIME, CONSOLE_CONNECTIONS};
use axum::Router;
use axum::http::{Request, StatusCode};
use axum::response::Response;
use brickpong_protocol::{ErrorCode, Refusal};
use headers::HeaderMapExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use socket2::{Domain, Socket, Type};
use std::convert::Infallible;
use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;
use tracing::warn;

/// Far more than any request's head needs.
const HEAD_BYTES: usize = 16 << 10;

/// hyper has one time-out for both of these, and they need to be far apart.
#[derive(Clone, Copy)]
pub(crate) struct Timeouts {
    /// For a request's head: from its first byte, or for a stranger's first request from the connection's start.
    pub(crate) request: Duration,
    /// From an answer to the next request.
    pub(crate) idle: Duration,
}

/// What a port serves.
#[derive(Clone)]
pub(crate) struct Served {
    pub(crate) plain: Router,
    /// What a client that speaks TLS gets.
    pub(crate) encrypted: Option<(Arc<TlsHandshakes>, Router)>,
}

impl Served {
    pub(crate) fn plain(routes: Router) -> Served {
        Served { plain: routes, encrypted: None }
    }
}

/// The connection that a request came on. Every request has one among its extensions.
#[derive(Clone)]
pub(super) struct ConnectionInfo {
    /// The other end, which may be a proxy.
    pub(super) remote: IpAddr,
    /// Cancelling this closes the connection at once, and frees what it has not sent.
    pub(super) abort: CancellationToken,
}

pub(super) struct HttpConnection {
    pub(super) remote: IpAddr,
    /// A balancer may connect long before it has a request to send.
    is_from_proxy: bool,
    /// Whose limits the connection itself counts against.
    pub(super) address: Address,
    pub(super) served: Served,
    pub(super) timeouts: Timeouts,
    /// Without this, the first answer says that it is the last.
    pub(super) keep_alive: Option<Permit>,
    pub(super) _permit: Permit,
}

impl HttpConnection {
    /// Returns when the connection has closed, or has become a WebSocket.
    pub(super) async fn serve(self, stream: TcpStream) {
        _ = stream.set_nodelay(true);
        // Otherwise the kernel takes megabytes of an unread answer, where no limit of ours sees them.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&stream).set_tcp_notsent_lowat(crate::limits::UNSENT_KERNEL_BYTES);
        let (stream, routes) = match &self.served.encrypted {
            None => (Stream::Left(stream), &self.served.plain),
            // Boxed, so that the task does not carry the handshake's state for life.
            Some((handshakes, routes)) => {
                match timeout(self.timeouts.request, Box::pin(handshakes.accept(stream, self.address))).await
                {
                    Ok(Some(stream @ Stream::Left(_))) => (stream, &self.served.plain),
                    Ok(Some(stream @ Stream::Right(_))) => (stream, routes),
                    Ok(None) | Err(_) => return,
                }
            }
        };
        let info = ConnectionInfo { remote: self.remote, abort: CancellationToken::new() };
        let (phase, phases) = watch::channel(if self.is_from_proxy { Phase::Idle } else { Phase::Receiving });
        let io = TokioIo::new(PhasedStream::new(stream, phase.clone()));
        let service = service_fn(|request| self.answer(routes, request, info.clone(), &phase));
        let mut builder = http1::Builder::new();
        builder.header_read_timeout(None).max_buf_size(HEAD_BYTES);
        tokio::select! {
            _ = builder.serve_connection(io, service).with_upgrades() => {}
            () = self.timeouts.expired(phases) => {}
            () = info.abort.cancelled() => {}
        }
    }

    async fn answer(
        &self,
        routes: &Router,
        mut request: Request<Incoming>,
        info: ConnectionInfo,
        phase: &watch::Sender<Phase>,
    ) -> Result<Response, Infallible> {
        request.extensions_mut().insert(info);
        phase.send_replace(Phase::Handling);
        let mut response = routes.clone().oneshot(request).await?;
        phase.send_replace(Phase::Idle);
        // hyper's own `keep_alive(false)` would put this on a WebSocket's handshake too.
        if self.keep_alive.is_none() && response.status() != StatusCode::SWITCHING_PROTOCOLS {
            response.headers_mut().typed_insert(headers::Connection::close());
        }
        Ok(response)
    }
}

impl Timeouts {
    /// Ready when a phase has outlasted its time.
    async fn expired(self, mut phases: watch::Receiver<Phase>) {
        loop {
            let time = match *phases.borrow_and_update() {
                Phase::Receiving => self.request,
                Phase::Handling | Phase::Blocked => ANSWER_TIME,
                Phase::Idle => self.idle,
            };
            let Ok(Ok(())) = timeout(time, phases.changed()).await else { return };
        }
    }
}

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
    pub(crate) async fn serve(self, listener: TcpListener, served: Served) {
        let spare_descriptor = || Socket::new(Domain::IPV4, Type::STREAM, None).ok();
        let (mut spare, mut has_warned) = (spare_descriptor(), false);
        loop {
            match listener.accept().await {
                Ok((stream, remote)) => {
                    // If the spare was let go for this connection and cannot be had back, the table is still full.
                    spare = spare.or_else(spare_descriptor);
                    if spare.is_some() {
                        self.admit(stream, remote.ip(), &served);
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

    fn admit(&self, stream: TcpStream, remote: IpAddr, served: &Served) {
        let is_from_proxy = self.proxies.trusts(remote);
        // A proxy's connections are many clients', so they count only in all, as a local program's do.
        let counts_in_all = is_from_proxy || remote.to_canonical().is_loopback();
        let address = if counts_in_all { Address::Local } else { Address::remote(remote) };
        match self.quota.acquire(address) {
            Ok(_permit) => {
                let (served, timeouts) = (served.clone(), self.timeouts);
                let keep_alive = self.keep_alive.acquire(address).ok();
                let connection =
                    HttpConnection { remote, is_from_proxy, address, served, timeouts, keep_alive, _permit };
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
