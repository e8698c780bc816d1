//! Rooms, as an operator sees them.

use crate::contest::ContestKind;
use crate::{PersonId, Phase, PlayerId, RoomCode, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
