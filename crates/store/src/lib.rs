//! Where a brickpong server keeps rooms and matches, on SQLite or PostgreSQL.
//!
//! Game tasks never wait for the database. They leave their writes in a ledger, and one writer sends what has
//! gathered there as one transaction, about every second. On PostgreSQL that transaction also renews the
//! node's lease, learns which rooms the node has lost, and adopts rooms that have no owner.
//!
//! A room's setup, state and journal, and a match's replay, are opaque bytes here.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

mod database;
mod error;
mod history;
mod journal;
mod leases;
mod ledger;
mod locator;
mod rooms;
mod store;
mod writer;

pub use error::{OpenError, OpenRoomError, StoreError};
pub use leases::Vacancies;
pub use store::Store;

use brickpong_protocol::RoomCode;
use brickpong_protocol::api::{MatchRecord, RoomListing};

// Not `Debug`: the URL may hold a password.
#[derive(Clone)]
pub struct Options {
    /// `sqlite:PATH`, `sqlite::memory:` or `postgres://...`.
    pub url: String,
    /// The `host:port` at which other nodes reach this one. PostgreSQL needs it. A host of `0.0.0.0` or `[::]`
    /// stands for the interface that leads to the database.
    pub advertise: Option<String>,
    /// How many finished matches are kept. The oldest go first, with their scores.
    pub keep_matches: u32,
}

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
    /// The lease ran out. Stop the room: nothing that it writes is kept.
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

#[derive(Clone, Debug)]
pub struct FinishedMatch {
    pub record: MatchRecord,
    /// Whether the match is listed and counts for best scores.
    pub public: bool,
    pub replay: Vec<u8>,
}

/// Who runs a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Nowhere,
    Here,
    /// The node that advertises this address.
    Node(String),
    /// Between owners. Ask again in a moment.
    Moving,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    /// Whether the latest write succeeded.
    pub reachable: bool,
    /// Rooms and finished matches that wait to be written.
    pub queued: u64,
    pub write_failures: u64,
    /// Finished matches given up, because the queue was full or their room had passed to another node.
    pub dropped: u64,
}
