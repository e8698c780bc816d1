//! What sessions and routes can ask of this node's [`RegistrarTask`](super::RegistrarTask).

use super::command::Command;
use super::view::TournamentView;
use crate::refusals::restarting;
use brickpong_protocol::{Refusal, RoomCode};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot, watch};

/// A tournament's newest view. It ends if the tournament is deleted.
pub(crate) type Feed = watch::Receiver<Arc<TournamentView>>;

pub(crate) struct Request {
    pub(super) code: RoomCode,
    pub(super) command: Option<Command>,
    pub(super) reply: oneshot::Sender<Result<Feed, Refusal>>,
}

#[derive(Clone)]
pub(crate) struct Registrar(mpsc::UnboundedSender<Request>);

impl Registrar {
    pub(crate) fn channel() -> (Registrar, mpsc::UnboundedReceiver<Request>) {
        let (sender, requests) = mpsc::unbounded_channel();
        (Registrar(sender), requests)
    }

    /// Carries the command out, if there is one. The feed already shows what it did.
    pub(crate) async fn ask(&self, code: RoomCode, command: Option<Command>) -> Result<Feed, Refusal> {
        let (reply, answer) = oneshot::channel();
        _ = self.0.send(Request { code, command, reply });
        answer.await.unwrap_or_else(|_| Err(restarting()))
    }
}
