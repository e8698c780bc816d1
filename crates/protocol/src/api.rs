//! The bodies of the HTTP API. A failure's body is a [`Refusal`](crate::Refusal).

use crate::{GameOver, Phase, RoomCode, Strength};
use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `POST /api/rooms`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct NewRoom {
    /// The server's default mode if absent.
    pub mode: Option<String>,
    /// Whether the room is listed. Private if absent.
    pub public: Option<bool>,
    /// The first match's seed; each rematch adds one. Random if absent.
    #[schemars(range(max = u64::MAX))]
    pub seed: Option<u64>,
    /// Whether bots fill the empty seats. As the mode says if absent.
    pub bots: Option<bool>,
    /// How well they play. As the mode says if absent.
    pub strength: Option<Strength>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct CreatedRoom {
    pub code: RoomCode,
    /// A secret. A `join` that carries it is the room's host.
    pub host_key: Option<String>,
}

/// An item of `GET /api/rooms`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct RoomListing {
    pub code: RoomCode,
    pub mode: String,
    pub phase: Phase,
    /// People with a seat. Bots give theirs up, so they are not counted.
    pub players: u8,
    pub spectators: u32,
    /// Quick play opened this room, and fills it.
    pub quick_play: bool,
}

/// An item of `GET /api/modes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct ModeListing {
    pub name: String,
    pub description: String,
    pub team: bool,
    /// Bots fill empty seats unless the room says otherwise.
    pub bots: bool,
    /// Quick play uses this mode.
    pub default: bool,
}

/// A finished match: `GET /api/matches/{id}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct MatchRecord {
    pub mode: String,
    /// Milliseconds since 1970, UTC.
    pub ended_at_ms: u64,
    pub seconds: f64,
    /// By seat: whether a bot held it at the end.
    pub bots: [bool; crate::SEATS],
    #[serde(flatten)]
    pub result: GameOver,
}

/// `GET /api/matches?limit=N&before=CURSOR&mode=NAME`: public matches, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct MatchPage {
    pub matches: Vec<MatchRecord>,
    /// The `before` of the next page. Null on the last.
    pub next: Option<String>,
}

/// An item of `GET /api/scores?mode=NAME`: people's best scores in public matches, highest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct BestScore {
    pub name: String,
    pub score: i32,
    /// The match's id.
    pub id: String,
    pub ended_at_ms: u64,
}
