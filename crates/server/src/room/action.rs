//! What a room asks of whoever drives it.

use super::phases::Finished;
use super::request::ConnectionId;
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
    /// The host wants the shared mode with this id. Answer with `Room::receive_mode`.
    FindMode(String),
}
