//! Accepting connections. `axum::serve` has no time-outs and no limits, and would sleep on a full file table.

use super::caller::RemoteIp;
use crate::admission::{Address, Permit, Quota, TrustedProxies};
use axum::Router;
use brickpong_protocol::{ErrorCode, Refusal};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::{Domain, Socket, Type};
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tower::ServiceExt;
use tracing::warn;

/// A connection is asked to close after this long, and dropped after as long again, however slowly it reads.
const LIFETIME: Duration = Duration::from_mins(1);
/// Far more than any request's head needs.
const HEAD_BYTES: usize = 16 << 10;

/// Accepts plain HTTP connections, within their quota. Clones share the quota.
#[derive(Clone)]
pub(crate) struct Acceptor {
    pub(crate) quota: Quota,
    pub(crate) proxies: TrustedProxies,
    pub(crate) request_timeout: Duration,
}

impl Acceptor {
    /// A proxy's connections are many clients', so they count only in all.
    fn admit(&self, remote: IpAddr) -> Result<Permit, Refusal> {
        self.quota.acquire(Address(if self.proxies.contains(remote) {
            Ipv4Addr::LOCALHOST.into()
        } else {
            remote
        }))
    }

    pub(crate) async fn serve(self, listener: TcpListener, routes: Router) {
        let spare_descriptor = || Socket::new(Domain::IPV4, Type::STREAM, None).ok();
        let (mut spare, mut has_warned) = (spare_descriptor(), false);
        loop {
            match listener.accept().await {
                // The spare was let go for this one. If it cannot be had back, the table is still full.
                Ok((stream, _))
                    if spare.is_none() && {
                        spare = spare_descriptor();
                        spare.is_none()
                    } =>
                {
                    let cause = "The server has run out of file descriptors.";
                    turn_away(stream, &Refusal::new(ErrorCode::TooManyConnections, cause));
                    spare = spare_descriptor();
                }
                Ok((stream, remote)) => match self.admit(remote.ip()) {
                    Ok(permit) => {
                        tokio::spawn(serve_connection(
                            stream,
                            remote.ip(),
                            routes.clone(),
                            self.request_timeout,
                            permit,
                        ));
                    }
                    Err(refusal) => turn_away(stream, &refusal),
                },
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
}

async fn serve_connection(
    stream: TcpStream,
    remote: IpAddr,
    routes: Router,
    request_timeout: Duration,
    _permit: Permit,
) {
    _ = stream.set_nodelay(true);
    let service = hyper::service::service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(RemoteIp(remote));
        routes.clone().oneshot(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(request_timeout).max_buf_size(HEAD_BYTES);
    let mut connection =
        std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    if timeout(LIFETIME, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = timeout(LIFETIME, connection).await;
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
