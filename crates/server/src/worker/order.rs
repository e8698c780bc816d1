//! What other threads can ask of a worker.

use super::mail::{Mail, RoomId};
use super::task::GameTask;
use crate::link::{LaneNumber, LinkId, LinkSender, StreamId};
use crate::socket::Borrowed;
use brickpong_protocol::{Refusal, ServerMessage};
use tokio::sync::oneshot;

pub(super) enum Order {
    /// Hold this room's mail. One of the next two will follow.
    Expect(RoomId),
    Start(Box<GameTask>),
    /// The room could not be opened. Its mail gets this refusal, or else no answer.
    Abandon(RoomId, Option<Refusal>),
    Mail(RoomId, Mail),
    /// Carry this socket's messages to its room on another node.
    Relay(Box<Borrowed>, LinkSender, LaneNumber, StreamId),
    FromOwner(LinkId, LaneNumber, Vec<u8>),
    FromEdge(LinkId, Vec<u8>),
    LinkEnded(LinkId),
    /// The bans or the name locks have changed.
    Moderate,
    Announce(Box<ServerMessage>),
    /// Save and end every room. This is dropped once the store has their checkpoints.
    HandOn(oneshot::Sender<()>),
    /// Send the remaining clients away, and end the thread. This is dropped once that is done.
    Stop(oneshot::Sender<()>),
}
