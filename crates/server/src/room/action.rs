//! What a room asks of whoever drives it.

use super::phases::Finished;
use super::request::ConnectionId;
use super::setup::PlayerForm;
use crate::journey::BoardChoice;
use brickpong_protocol::{Batch, Refusal, ServerMessage};

/// To be carried out in the order given.
pub(crate) enum Action {
    Send(ConnectionId, ServerMessage),
    Multicast(Vec<ConnectionId>, ServerMessage),
    /// To everyone.
    Announce(ServerMessage),
    /// The keyframe that ends a match. Nobody may miss it.
    LastBatch(Box<Batch>),
    /// Closes a connection. With no refusal, it asked to leave.
    Dismiss(ConnectionId, Option<Refusal>),
    /// Pings a connection. Pass its answer to `Room::hear`.
    Probe(ConnectionId),
    /// A match to store. It comes before any action that tells a client of the end. If it is a contest's, answer
    /// with `Room::result_stored`.
    Finished(Box<Finished>),
    /// The room's setup must be stored again, with the next checkpoint.
    SetupChanged,
    /// Store this form, unless the stored one is newer. If it is, answer with `Room::receive_form`.
    SyncForm(PlayerForm),
    /// The host wants a mode that needs the database. Answer with `Room::receive_mode`.
    FindMode(ModeQuery),
}

/// A shared mode, or a board of any journey.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ModeQuery {
    pub(crate) name: String,
    pub(crate) board: Option<BoardChoice>,
}
