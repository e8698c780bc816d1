//! What other tasks can ask of a game task, the clients that they bring it, and what it reports.

use crate::admission::Permit;
use crate::game::Encoding;
use crate::link::{LinkSender, StreamId};
use crate::room::{Credential, ModeQuery, PlayerForm, Roster, SeatRequest};
use crate::socket::Offer;
use brickpong_contest::adapting::Form;
use brickpong_protocol::admin::RoomDetail;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{ClientMessage, PersonId, PlayerId, Refusal, RoomCode, ServerMessage};
use brickpong_sim::Mode;
use brickpong_store::Lease;
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::oneshot;

/// Where an answer goes. If this is dropped with no answer, the request may be tried again.
pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

pub(crate) enum RoomCommand {
    Reserve(Box<Reserving>),
    Connect(Box<Connecting>),
    /// Answers a [`Report::FindMode`] with this query.
    Mode(ModeQuery, Result<Arc<Mode>, Refusal>),
    /// Answers a [`Report::SyncForm`], if the stored one is newer.
    Form(PlayerId, Form),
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
            | RoomCommand::Form(..)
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
    /// The room's host wants this mode.
    FindMode {
        room: RoomId,
        query: ModeQuery,
    },
    /// The room's bots adapt, and a player has come, or has asked for other bots.
    SyncForm(RoomId, PlayerForm),
    /// The room tells its result once the database has all that it has written.
    AwaitsStore(RoomId, Lease),
    /// Sent before the task's unread commands are dropped, so that whoever tries again is not sent back to it.
    Gone(RoomId),
}

#[derive(Clone)]
pub(crate) struct Arrival {
    pub(crate) route: Route,
    pub(crate) dialect: Dialect,
}

#[derive(Clone)]
pub(crate) enum Route {
    Socket(Offer),
    Remote(RemoteClient),
}

/// A client whose socket is on another node.
#[derive(Clone)]
pub(crate) struct RemoteClient {
    pub(crate) link: LinkSender,
    pub(crate) stream: StreamId,
    /// After this, that node may have told the client that its join failed.
    pub(crate) expires: Option<Instant>,
    /// Counts it among this node's connections.
    pub(crate) permit: Arc<Permit>,
}

#[derive(Clone, Copy)]
pub(crate) enum Dialect {
    Native(Encoding),
    Foreign(fn() -> Box<dyn Translator>),
}

/// Speaks another game's format to one client.
pub(crate) trait Translator {
    fn decode(&self, message: &[u8]) -> Result<ClientMessage, Refusal>;

    /// The text messages that stand for this one.
    fn encode(&mut self, message: &ServerMessage) -> Vec<Vec<u8>>;

    /// Whether the connection closes after this message.
    fn is_last(&self, message: &ServerMessage) -> bool;
}
