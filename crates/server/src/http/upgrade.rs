//! From an HTTP request to a [`Socket`].
//!
//! axum's own WebSocket hides the TCP stream, and a room needs that stream to write a shared frame to it
//! without waking the connection's task.

use super::failure::Failure;
use crate::admission::{Address, Quota};
use crate::refusals::restarting;
use crate::socket::{ErrorFrame, Socket, SocketConfig};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use axum::response::{IntoResponse, Response};
use brickpong_protocol::ErrorCode;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::sync::Arc;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Opens WebSockets, within their quota, and gives each a task.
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
        let (accept_key, upgraded) = handshake(&mut request)?;
        let (config, quota) = (self.config.clone(), self.quota.clone());
        // Boxed, so that the task does not carry the handshake's state for life.
        let opening = Box::pin(async move {
            let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
            let mut socket =
                Socket::new(config, parts.io.into_inner(), parts.read_buf.to_vec(), error_frame).await;
            match quota.acquire(address) {
                Ok(permit) => Some((Box::new(socket), permit)),
                // After the upgrade, because a page cannot see why one failed.
                Err(refusal) => {
                    socket.finish(socket.refuse(refusal)).await;
                    None
                }
            }
        });
        self.tasks.spawn(async move {
            if let Some((socket, _permit)) = opening.await {
                session(socket).await;
            }
        });
        let headers = [(CONNECTION, "upgrade"), (UPGRADE, "websocket"), (SEC_WEBSOCKET_ACCEPT, &accept_key)];
        Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
    }
}

fn handshake(request: &mut Request) -> Result<(String, OnUpgrade), Failure> {
    let headers = request.headers();
    let says = |name, value: &str| {
        headers.get(name).is_some_and(|got| got.as_bytes().eq_ignore_ascii_case(value.as_bytes()))
    };
    let key = headers.get(SEC_WEBSOCKET_KEY);
    let key = key.filter(|_| says(UPGRADE, "websocket") && says(SEC_WEBSOCKET_VERSION, "13"));
    key.map(|key| derive_accept_key(key.as_bytes())).zip(request.extensions_mut().remove()).ok_or_else(|| {
        Failure::new(
            ErrorCode::BadMessage,
            "This address takes only WebSockets, of version 13. A proxy must pass the Upgrade header on.",
        )
    })
}
