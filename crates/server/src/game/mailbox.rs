//! What other tasks can ask of a game task.

use super::Link;
use crate::room::{Arrival, PeerId};
use crate::socket::Ending;
use brickpong_protocol::{ClientMessage, Refusal};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// Unbounded, because every sender is held to a rate.
pub(crate) type Mailbox = mpsc::UnboundedSender<Mail>;

pub(crate) enum Mail {
    Join(Box<Joining>, Mailbox),
    /// Boxed, because a channel holds 32 of these at least, in every room.
    Message(PeerId, Box<ClientMessage>),
    Disconnect {
        peer: PeerId,
        deliberate: bool,
    },
    /// The server is stopping: save the room and send everyone away.
    Save,
    /// Another node has the room now.
    Disown,
}

/// A request for a place. If it is dropped with no reply, it may be tried again.
pub(crate) struct Joining {
    pub(crate) arrival: Arrival,
    pub(crate) link: Arc<dyn Link>,
    /// Quick play chose this room, and counts on a seat in it until it hears otherwise.
    pub(crate) is_promised: bool,
    pub(crate) reply: oneshot::Sender<Result<Member, Refusal>>,
}

/// A connection's place in a room. Dropping it tells the room that the connection has ended.
pub(crate) struct Member {
    mailbox: Mailbox,
    peer: PeerId,
    deliberate: bool,
}

impl Member {
    pub(super) fn new(mailbox: Mailbox, peer: PeerId) -> Member {
        Member { mailbox, peer, deliberate: false }
    }

    pub(crate) fn send(&self, message: ClientMessage) {
        // A room that has gone has closed this connection.
        _ = self.mailbox.send(Mail::Message(self.peer, Box::new(message)));
    }

    pub(crate) fn end(mut self, ending: Ending) {
        self.deliberate = ending == Ending::Closed { normally: true };
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        _ = self.mailbox.send(Mail::Disconnect { peer: self.peer, deliberate: self.deliberate });
    }
}
