//! What two nodes say on the link between them, and the way to send on one.
//!
//! The *edge* has a client's socket, and the *owner* has its room. Each such client is a numbered *stream*. The
//! streams whose rooms are on one of the owner's workers make a *lane*, which has that worker's number. Either node
//! may be the edge of some streams and the owner of others.

mod sender;
mod wire;

pub(crate) use sender::{LinkId, LinkQueue, LinkSender};
pub(crate) use wire::{
    LaneNumber, PROTOCOL_PREFIX, Packet, PeerQuestion, Privilege, StreamId, ToEdge, ToOwner, append,
    protocol, read_all,
};
