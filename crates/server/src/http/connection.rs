//! One HTTP connection, and how long each of its phases may last.

use super::phased_stream::{Phase, PhasedStream, Stream};
use super::tls_handshakes::TlsHandshakes;
use crate::admission::{Address, Permit};
use crate::limits::ANSWER_TIME;
use axum::Router;
use axum::http::{Request, StatusCode};
use axum::response::Response;
use headers::HeaderMapExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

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
pub(crate) struct Site {
    pub(crate) plain: Router,
    /// What a client that speaks TLS gets.
    pub(crate) encrypted: Option<(Arc<TlsHandshakes>, Router)>,
}

impl Site {
    pub(crate) fn plain(routes: Router) -> Site {
        Site { plain: routes, encrypted: None }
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
    pub(super) is_from_proxy: bool,
    /// Whose limits the connection itself counts against.
    pub(super) address: Address,
    pub(super) site: Site,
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
        let (stream, routes) = match &self.site.encrypted {
            None => (Stream::Left(stream), &self.site.plain),
            // Boxed, so that the task does not carry the handshake's state for life.
            Some((handshakes, routes)) => {
                match timeout(self.timeouts.request, Box::pin(handshakes.accept(stream, self.address))).await
                {
                    Ok(Some(stream @ Stream::Left(_))) => (stream, &self.site.plain),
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
