//! What other tasks can ask of a game task, and what it reports.

use super::link::Link;
use crate::room::{ConnectionId, Credential, SeatRequest};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{ClientMessage, Refusal, RoomCode};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// Unbounded, because every sender is held to a rate.
pub(crate) type Mailbox = mpsc::UnboundedSender<Mail>;

/// Where an answer goes. If this is dropped with no answer, the request may be tried again.
pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

/// The larger ones are boxed, because a channel holds 32 of these at least, in every room.
pub(crate) enum Mail {
    Reserve(Box<Reserving>),
    Connect(Box<Connecting>, Mailbox),
    Message(ConnectionId, Box<ClientMessage>),
    Disconnect {
        connection: ConnectionId,
        deliberate: bool,
    },
    /// The server is stopping: save the room and send everyone away.
    Save,
    /// Another node has the room now.
    Disown,
}

pub(crate) struct Reserving {
    pub(crate) request: SeatRequest,
    /// Quick play chose this room, and counts the seat as taken until a [`Report`] says that it was answered.
    pub(crate) is_promised: bool,
    pub(crate) reply: Reply<RoomCode>,
}

pub(crate) struct Connecting {
    pub(crate) credential: Credential,
    pub(crate) link: Arc<dyn Link>,
    pub(crate) reply: Reply<RoomConnection>,
}

impl Mail {
    /// Answers mail that waits for an answer.
    pub(crate) fn refuse(self, refusal: Refusal) {
        match self {
            Mail::Reserve(reserving) => _ = reserving.reply.send(Err(refusal)),
            Mail::Connect(connecting, _) => _ = connecting.reply.send(Err(refusal)),
            Mail::Message(..) | Mail::Disconnect { .. } | Mail::Save | Mail::Disown => {}
        }
    }
}

/// One task's run of a room. A room that moves away and comes back has a new number.
#[derive(Clone, Copy)]
pub(crate) struct RoomId {
    pub(crate) code: RoomCode,
    pub(crate) number: u64,
}

/// From a game task to whoever spawned it.
pub(crate) enum Report {
    Listing {
        room: RoomId,
        listing: RoomListing,
        /// A promised seat is now counted in the listing, or was refused.
        answers_promise: bool,
    },
    /// Sent before the task's unread mail is dropped, so that whoever tries again is not sent back to it.
    Gone(RoomId),
}

/// A client's way into its room. Dropping it tells the room that the connection has ended.
pub(crate) struct RoomConnection {
    mailbox: Mailbox,
    id: ConnectionId,
    deliberate: bool,
}

impl RoomConnection {
    pub(super) fn new(mailbox: Mailbox, id: ConnectionId) -> RoomConnection {
        RoomConnection { mailbox, id, deliberate: false }
    }

    pub(crate) fn send(&self, message: ClientMessage) {
        // A room that has gone has closed this connection.
        _ = self.mailbox.send(Mail::Message(self.id, Box::new(message)));
    }

    /// `deliberate` if the client closed the connection in good order.
    pub(crate) fn end(mut self, deliberate: bool) {
        self.deliberate = deliberate;
    }
}

impl Drop for RoomConnection {
    fn drop(&mut self) {
        _ = self.mailbox.send(Mail::Disconnect { connection: self.id, deliberate: self.deliberate });
    }
}
