//! A socket that is in no room, but waits for news.

use crate::admission::{Moderation, Visitor};
use crate::decode::decode;
use crate::refusals::restarting;
use crate::socket::{CloseReason, Payload, Socket};
use brickpong_protocol::{Announcement, ClientMessage, ErrorCode, Refusal, ServerMessage};
use std::time::Instant;
use tokio_util::sync::CancellationToken;

pub(super) struct WaitingSocket<'a> {
    pub(super) socket: &'a mut Socket,
    pub(super) stopping: &'a CancellationToken,
    pub(super) moderation: &'a Moderation,
    pub(super) visitor: Visitor,
    /// The id of the newest announcement that it was sent.
    pub(super) announced: Option<i64>,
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

    /// The next message that is not a `ping`. It fails when the server stops, or the client is banned. Cancel-safe.
    pub(super) async fn next(&mut self) -> Result<ClientMessage, CloseReason> {
        let mut rulings = self.moderation.changes();
        loop {
            let newest = rulings.borrow_and_update().announcement(Instant::now());
            self.moderation.check(self.visitor, Instant::now()).map_err(|banned| self.refuse(banned))?;
            self.announce(newest);
            let message = tokio::select! {
                message = self.socket.next() => decode(&message?),
                _ = rulings.changed() => continue,
                () = self.stopping.cancelled() => return Err(self.refuse(restarting())),
            };
            match message {
                Ok(ClientMessage::Ping { id }) => self.send(&ServerMessage::Pong { id, tick: None }),
                Ok(message) => return Ok(message),
                Err(refusal) => self.send(&ServerMessage::Error(refusal)),
            }
        }
    }

    /// Only a client that was sent an announcement hears of its withdrawal.
    fn announce(&mut self, newest: Option<Announcement>) {
        let is_news =
            |newest: &Announcement| self.announced.map_or(!newest.text.is_empty(), |told| told != newest.id);
        if let Some(news) = newest.filter(is_news) {
            self.announced = Some(news.id);
            self.send(&ServerMessage::Announcement(news));
        }
    }

    pub(super) fn may_be_named(&self, name: &str) -> bool {
        self.moderation.imposed_name(self.visitor.player, name, Instant::now()).is_none()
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
