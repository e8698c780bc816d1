//! From an HTTP request to a [`Socket`], by the server's side of the opening handshake: RFC 6455, section 4.2.
//!
//! axum's own WebSocket hides the TCP stream, and a worker needs that stream to read and write it along with
//! all its others.

use super::failure::Failure;
use super::phased_stream::{PhasedStream, Stream};
use crate::admission::{Address, Quota};
use crate::refusals::restarting;
use crate::socket::{ErrorFrame, Socket, SocketConfig, Upgraded};
use axum::extract::Request;
use axum::http::header::{HOST, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use brickpong_protocol::ErrorCode;
use headers::{Connection, HeaderMapExt, SecWebsocketAccept, SecWebsocketKey, SecWebsocketVersion, Upgrade};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Opens WebSockets, within their quota, and gives each a task.
#[derive(Clone)]
pub(crate) struct Upgrader {
    pub(crate) config: Arc<SocketConfig>,
    pub(crate) quota: Quota,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
}

impl Upgrader {
    /// Answers the handshake, and then runs `session`, which must end with [`Socket::finish`].
    pub(super) fn upgrade<F: Future<Output = ()> + Send>(
        &self,
        mut request: Request,
        address: Address,
        error_frame: ErrorFrame,
        session: impl FnOnce(Box<Socket>) -> F + Send + 'static,
    ) -> Result<Response, Failure> {
        // Refused before the upgrade, so that a balancer tries its next node.
        if self.stopping.is_cancelled() {
            return Err(restarting().into());
        }
        let (answer, upgraded) = match accept(&mut request) {
            Ok(accepted) => accepted,
            Err(bad) => return Ok(bad.into_response()),
        };
        let (config, quota) = (self.config.clone(), self.quota.clone());
        // Boxed, so that the task does not carry the handshake's state for life.
        let opening = Box::pin(async move {
            let mut socket = Socket::new(config, address, take_stream(upgraded).await?, error_frame);
            match quota.acquire(address) {
                Ok(permit) => Some((Box::new(socket), permit)),
                // After the upgrade, because a page cannot see why one failed.
                Err(refusal) => {
                    let reason = socket.refuse(refusal);
                    socket.finish(reason).await;
                    None
                }
            }
        });
        self.tasks.spawn(async move {
            if let Some((socket, _permit)) = opening.await {
                session(socket).await;
            }
        });
        Ok(answer)
    }
}

/// Ready once the answer has been sent.
pub(super) async fn take_stream(upgraded: OnUpgrade) -> Option<Upgraded> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<PhasedStream>>().ok()?;
    let early = parts.read_buf.to_vec();
    Some(match parts.io.into_inner().into_inner() {
        Stream::Left(stream) => Upgraded { stream, tls: None, early },
        Stream::Right(encrypted) => encrypted.upgraded(early),
    })
}

const NONCE_BYTES: usize = 16;

pub(super) enum BadHandshake {
    NotAnUpgrade,
    BadKey,
    WrongVersion,
}

/// The answer that accepts the request, and what gives the stream once that answer has been sent.
pub(super) fn accept(request: &mut Request) -> Result<(Response, OnUpgrade), BadHandshake> {
    // hyper offers this only for HTTP/1.1.
    let upgraded = request.extensions_mut().remove().ok_or(BadHandshake::NotAnUpgrade)?;
    let headers = request.headers();
    if request.method() != Method::GET || !asks_for_websocket(headers) {
        return Err(BadHandshake::NotAnUpgrade);
    }
    headers.typed_get::<SecWebsocketVersion>().ok_or(BadHandshake::WrongVersion)?;
    let nonce = headers.get(SEC_WEBSOCKET_KEY).and_then(|key| BASE64_STANDARD.decode(key).ok());
    let key = headers
        .typed_get::<SecWebsocketKey>()
        .filter(|_| nonce.is_some_and(|nonce| nonce.len() == NONCE_BYTES));

    let mut answer = upgrade_headers();
    answer.typed_insert(SecWebsocketAccept::from(key.ok_or(BadHandshake::BadKey)?));
    Ok(((StatusCode::SWITCHING_PROTOCOLS, answer).into_response(), upgraded))
}

fn asks_for_websocket(headers: &HeaderMap) -> bool {
    let offers =
        headers.get_all(UPGRADE).into_iter().flat_map(|list| list.to_str().unwrap_or_default().split(','));
    offers.map(str::trim).any(|protocol| protocol.eq_ignore_ascii_case("websocket"))
        && headers.typed_get::<Connection>().is_some_and(|options| options.contains(UPGRADE))
        && headers.contains_key(HOST)
        && headers.contains_key(SEC_WEBSOCKET_VERSION)
}

fn upgrade_headers() -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.typed_insert(Connection::upgrade());
    headers.typed_insert(Upgrade::websocket());
    headers
}

impl IntoResponse for BadHandshake {
    fn into_response(self) -> Response {
        let refusal = |cause| Failure::new(ErrorCode::BadMessage, cause);
        match self {
            BadHandshake::NotAnUpgrade => refusal(
                "This address takes only WebSockets. A proxy must pass the Upgrade and Connection headers on.",
            )
            .into_response(),
            BadHandshake::BadKey => refusal("Sec-WebSocket-Key must be 16 bytes in base64.").into_response(),
            BadHandshake::WrongVersion => {
                let mut headers = upgrade_headers();
                headers.typed_insert(SecWebsocketVersion::V13);
                (StatusCode::UPGRADE_REQUIRED, headers, refusal("The WebSocket version must be 13.")).into_response()
            }
        }
    }
}
