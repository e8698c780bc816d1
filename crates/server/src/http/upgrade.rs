//! From an HTTP request to a [`Socket`].
//!
//! axum's own WebSocket hides the TCP stream, and a worker needs that stream to read and write it along with
//! all its others.

use super::failure::Failure;
use super::handshake;
use super::phased_stream::{PhasedStream, Stream};
use crate::admission::{Address, Quota};
use crate::refusals::restarting;
use crate::socket::{ErrorFrame, Socket, SocketConfig, Upgraded};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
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
        let (answer, upgraded) = match handshake::accept(&mut request) {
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
