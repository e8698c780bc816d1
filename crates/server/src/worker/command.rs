//! What other tasks can ask of a game task, and what it reports.

use super::arrival::Arrival;
use crate::room::{Credential, Roster, SeatRequest};
use brickpong_protocol::admin::RoomDetail;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{PersonId, Refusal, RoomCode};
use brickpong_sim::Mode;
use brickpong_store::Lease;
use std::sync::Arc;
use tokio::sync::oneshot;

/// Where an answer goes. If this is dropped with no answer, the request may be tried again.
pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

pub(crate) enum RoomCommand {
    Reserve(Box<Reserving>),
    Connect(Box<Connecting>),
    /// Answers a [`Report::FindMode`] for this id.
    Mode(String, Result<Arc<Mode>, Refusal>),
    /// Answers a [`Report::AwaitsStore`].
    Stored,
    /// The server is stopping: save the room and send everyone away.
    Save,
    /// Another node has the room now.
    Disown,
    /// The node is draining: save the room, and give it to another.
    HandOn,
    Inspect(oneshot::Sender<RoomDetail>),
    Kick(Box<Kicking>),
    Close(Box<Closing>),
}

pub(crate) struct Reserving {
    pub(crate) request: SeatRequest,
    /// Quick play chose this room, and counts the seat as taken until a [`Report`] says that it was answered.
    pub(crate) is_promised: bool,
    pub(crate) reply: Reply<RoomCode>,
}

pub(crate) struct Connecting {
    pub(crate) credential: Credential,
    pub(crate) arrival: Arrival,
    pub(crate) reply: Reply<()>,
}

pub(crate) struct Kicking {
    pub(crate) id: PersonId,
    pub(crate) refusal: Refusal,
    /// Their name, unless they have left.
    pub(crate) reply: oneshot::Sender<Option<String>>,
}

pub(crate) struct Closing {
    pub(crate) refusal: Refusal,
    /// Told once the store has been.
    pub(crate) reply: oneshot::Sender<()>,
}

impl RoomCommand {
    /// Refuses a command that waits for an answer.
    pub(super) fn refuse(self, refusal: Refusal) {
        match self {
            RoomCommand::Reserve(reserving) => _ = reserving.reply.send(Err(refusal)),
            RoomCommand::Connect(connecting) => _ = connecting.reply.send(Err(refusal)),
            RoomCommand::Mode(..)
            | RoomCommand::Stored
            | RoomCommand::Save
            | RoomCommand::Disown
            | RoomCommand::HandOn
            | RoomCommand::Inspect(_)
            | RoomCommand::Kick(_)
            | RoomCommand::Close(_) => {}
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
    Roster(RoomId, Roster),
    /// The room's host wants this shared mode.
    FindMode {
        room: RoomId,
        id: String,
    },
    /// The room tells its result once the database has all that it has written.
    AwaitsStore(RoomId, Lease),
    /// Sent before the task's unread commands are dropped, so that whoever tries again is not sent back to it.
    Gone(RoomId),
}
