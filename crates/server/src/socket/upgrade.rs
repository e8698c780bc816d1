//! From an HTTP request to a [`Socket`].
//!
//! axum's own WebSocket hides the TCP stream, and a room needs that stream to write a shared frame to it
//! without waking the connection's task.

use super::outbox::ErrorFrame;
use super::{Ending, Frame, Outbox, Socket};
use crate::Shared;
use crate::gate::Address;
use crate::http::{Caller, Failure};
use crate::manager::restarting;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use brickpong_protocol::{ErrorCode, ServerMessage};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::sync::Arc;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

/// A request for a WebSocket, from a page that may ask for one.
pub(crate) struct Upgrade {
    shared: Arc<Shared>,
    pub(crate) address: Address,
    accept_key: String,
    upgraded: OnUpgrade,
    pub(crate) error_frame: ErrorFrame,
}

impl FromRequestParts<Arc<Shared>> for Upgrade {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, shared: &Arc<Shared>) -> Result<Upgrade, Failure> {
        let Caller(address) = Caller::from_request_parts(request, shared).await?;
        // Refused before the upgrade, so that a balancer tries its next node.
        if shared.stopping.is_cancelled() {
            return Err(restarting().into());
        }
        let says = |name, value: &str| {
            request.headers.get(name).is_some_and(|got| got.as_bytes().eq_ignore_ascii_case(value.as_bytes()))
        };
        let key = request.headers.get(SEC_WEBSOCKET_KEY);
        let key = key.filter(|_| says(UPGRADE, "websocket") && says(SEC_WEBSOCKET_VERSION, "13"));
        match (key, request.extensions.remove()) {
            (Some(key), Some(upgraded)) => Ok(Upgrade {
                shared: shared.clone(),
                address,
                accept_key: derive_accept_key(key.as_bytes()),
                upgraded,
                error_frame: |refusal| Frame::json(&ServerMessage::Error(refusal)),
            }),
            _ => Err(Failure::new(
                ErrorCode::BadMessage,
                "This address takes only WebSockets, of version 13. A proxy must pass the Upgrade header on.",
            )),
        }
    }
}

impl Upgrade {
    /// Runs `session` in a task of its own. It must end with [`Socket::finish`].
    pub(crate) fn serve<F>(self, session: impl FnOnce(Box<Socket>) -> F + Send + 'static) -> Response
    where
        F: Future<Output = ()> + Send,
    {
        let Upgrade { shared, address, accept_key, upgraded, error_frame } = self;
        let tasks = shared.tasks.clone();
        // Boxed, so that the task does not carry the handshake's state for life.
        let opening = Box::pin(async move {
            let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
            let (read, write) = parts.io.into_inner().into_split();
            let outbox = Outbox::new(write, error_frame);
            Some(Box::new(Socket::new(shared, address, outbox, read, parts.read_buf.to_vec()).await))
        });
        tasks.spawn(async move {
            let Some(mut socket) = opening.await else { return };
            if socket.permit.is_none() {
                return socket.finish(Ending::Refused(ErrorCode::TooManyConnections)).await;
            }
            session(socket).await;
        });
        let headers = [(CONNECTION, "upgrade"), (UPGRADE, "websocket"), (SEC_WEBSOCKET_ACCEPT, &accept_key)];
        (StatusCode::SWITCHING_PROTOCOLS, headers).into_response()
    }
}
