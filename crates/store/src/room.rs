//! Rooms, as the server and the store hand them to each other.

use brickpong_protocol::RoomCode;
use brickpong_protocol::api::RoomListing;
use serde::{Deserialize, Serialize};

/// The right to write for a room. The epoch rises each time that the room is restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lease {
    pub code: RoomCode,
    pub epoch: u64,
}

/// A room as it was last written, and now this node's to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedRoom {
    pub lease: Lease,
    pub setup: Vec<u8>,
    /// Empty if the room never had a checkpoint.
    pub state: Vec<u8>,
    pub journal: Vec<u8>,
}

/// A change in which rooms are this node's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Adopted(SavedRoom),
    /// The room has passed to another node. Stop it: nothing more that it writes is kept.
    Lost(Lease),
}

#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub state: Vec<u8>,
    /// The stored journal is cut to this many bytes, and `journal` is appended.
    pub journal_offset: u32,
    pub journal: Vec<u8>,
    /// `None` for a private room.
    pub listing: Option<RoomListing>,
}

/// Who runs a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Location {
    Nowhere,
    Here,
    /// The node that advertises this address.
    Node(String),
    /// Between owners. Ask again in a moment.
    Moving,
}

/// Notified when rooms lose their owner.
pub(crate) const ORPHANS_CHANNEL: &str = "brickpong_orphans";
