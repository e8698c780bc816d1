//! A socket that is in no room, but waits for news.

use crate::decode::decode;
use crate::refusals::restarting;
use crate::socket::{CloseReason, Payload, Socket};
use brickpong_protocol::{ClientMessage, ErrorCode, Refusal, ServerMessage};
use tokio_util::sync::CancellationToken;

pub(super) struct WaitingSocket<'a> {
    pub(super) socket: &'a mut Socket,
    pub(super) stopping: &'a CancellationToken,
}

impl WaitingSocket<'_> {
    pub(super) fn send(&mut self, message: &ServerMessage) {
        self.socket
            .send_payload(Payload::text(&serde_json::to_vec(message).expect("a message is plain data")));
    }

    /// Whether the client has yet to read what it was sent.
    pub(super) fn is_behind(&self) -> bool {
        self.socket.is_behind()
    }

    pub(super) fn refuse(&mut self, refusal: Refusal) -> CloseReason {
        self.socket.refuse(refusal)
    }

    /// The next message that is not a `ping`. It fails when the server stops. Cancel-safe.
    pub(super) async fn next(&mut self) -> Result<ClientMessage, CloseReason> {
        loop {
            let message = tokio::select! {
                message = self.socket.next() => decode(&message?),
                () = self.stopping.cancelled() => return Err(self.refuse(restarting())),
            };
            match message {
                Ok(ClientMessage::Ping { id }) => self.send(&ServerMessage::Pong { id, tick: None }),
                Ok(message) => return Ok(message),
                Err(refusal) => self.send(&ServerMessage::Error(refusal)),
            }
        }
    }

    /// Waits for a `leave`, or for the connection to end. Cancel-safe.
    pub(super) async fn closed(&mut self) -> CloseReason {
        loop {
            match self.next().await {
                Ok(ClientMessage::Leave) => return CloseReason::Left,
                Ok(_) => self.object(),
                Err(reason) => return reason,
            }
        }
    }

    /// Answers a message that only a room could act on.
    pub(super) fn object(&mut self) {
        let cause = "This socket is in no room. Join the room that `reserved` names, on another socket.";
        self.send(&ServerMessage::Error(Refusal::new(ErrorCode::BadMessage, cause)));
    }
}
