//! The nodes of a cluster, or the one server, and their rooms, as an operator sees them.

use crate::contest::ContestKind;
use crate::{PersonId, Phase, PlayerId, RoomCode, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    pub at_ms: i64,
    /// The node that answered.
    pub node: String,
    /// False on SQLite.
    pub cluster: bool,
    /// Whether the database could be reached. If not, `nodes` has only those that this node last knew of.
    pub database: bool,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeList {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Node {
    /// The address that it advertises, which is its name.
    pub node: String,
    pub state: NodeState,
    pub rooms: i64,
    /// Null if it is `silent`.
    pub status: Option<NodeStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NodeState {
    Up,
    /// It hands its rooms on, and takes no more.
    Draining,
    /// It is dead, or did not answer within a second.
    Silent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeStatus {
    pub version: String,
    /// `uring` or `portable`.
    pub io: String,
    pub workers: u16,
    pub draining: bool,
    pub uptime_ms: u64,
    pub rooms: i64,
    pub playing_rooms: i64,
    pub players: i64,
    pub spectators: i64,
    pub connections: u32,
    pub relays: u64,
    /// The mean over 2 s.
    pub tick_lateness_ms: f64,
    pub store_up: bool,
    pub store_queued: u64,
    /// Processor time since it started.
    pub cpu_ms: u64,
    /// By its rooms, since it started.
    pub sent_bytes: u64,
    /// Since it started.
    pub ticks: u64,
    /// Of the first of its certificates to expire. Absent without https, and while a name has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate_expires_at_ms: Option<i64>,
    /// Whether it backs its database up, which a server does on SQLite.
    #[serde(default)]
    pub makes_backups: bool,
    /// Of the newest backup. Null if there is none.
    #[serde(default)]
    pub backup_age_ms: Option<i64>,
    /// What its operator should mend, such as a proxy that does not name its clients.
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// In order of code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomPage {
    pub rooms: Vec<RoomSummary>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
    /// The nodes that could not be asked. A search finds their rooms only by code.
    pub missing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomSummary {
    pub code: RoomCode,
    pub mode: String,
    pub phase: Phase,
    /// Null while the room is between owners.
    pub node: Option<String>,
    /// People with a seat.
    pub players: u8,
    pub spectators: u32,
    pub seats: u8,
    pub public: bool,
    pub contest: Option<ContestKind>,
    /// The first eight, those with a seat first.
    pub names: Vec<String>,
    /// How many of its clients joined with `bot`.
    #[serde(default)]
    pub programs: u32,
    /// False if this is read from the room's last checkpoint, because its node cannot be asked.
    pub live: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomDetail {
    #[serde(flatten)]
    pub summary: RoomSummary,
    pub locked: bool,
    /// Those with a seat first.
    pub people: Vec<RoomPerson>,
    pub bots: Vec<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomPerson {
    pub id: PersonId,
    pub name: String,
    /// Null for a guest.
    pub player: Option<PlayerId>,
    /// A client that joined with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    pub seat: Option<Seat>,
    pub host: bool,
    pub connected: bool,
    /// That of their newest connection. It is never stored.
    pub address: Option<String>,
    /// Of the newest WebSocket ping, from the node that has their socket. The answer is read on the next tick.
    pub round_trip_ms: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Kick {
    /// The person's `id` in the room.
    pub id: PersonId,
    pub reason: Option<String>,
}

/// The rooms that no node could read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetAsideRooms {
    pub total: i64,
    /// The newest 100.
    pub rooms: Vec<SetAsideRoom>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetAsideRoom {
    pub code: String,
    /// Why it could not be read.
    pub cause: String,
    /// Of the last server to try. One of any other version tries again as it starts.
    pub version: String,
    pub at_ms: i64,
    /// It was a contest's, and is not tried again, because the contest has gone on without it.
    pub booked: bool,
}
