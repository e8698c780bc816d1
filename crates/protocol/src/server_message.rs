//! What the server sends.

use crate::{
    Arena, Grid, Outcome, Refusal, RoomCode, RulesSheet, SEATS, Seat, Snapshot, Strength, Tick, Update,
};
use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The answer to a `join`. It resets the client's view.
    Welcome(Box<Welcome>),
    /// Follows `welcome`, and comes again whenever any of it changes.
    Room(Box<RoomState>),
    /// One on every broadcast tick of a running match, and none otherwise.
    Batch(Box<Batch>),
    /// Follows `room` for whoever joins a paused match, which sends no batches.
    Still(Box<Still>),
    /// Follows a match's last batch, and follows `room` for whoever joins on the results screen.
    GameOver(Box<GameOver>),
    /// The answer to a `ping`. `tick` is the newest tick played, or null when no match is running.
    Pong { id: u32, tick: Option<Tick> },
    /// A fatal one is followed by a close frame.
    Error(Refusal),
    /// A message from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Welcome {
    pub room: RoomCode,
    /// Null for a spectator.
    pub seat: Option<Seat>,
    /// The secret that takes this seat back. Null for a spectator.
    pub token: Option<String>,
    pub physics_hz: u16,
    pub broadcast_hz: u16,
    pub arena: Arena,
    pub rules: RulesSheet,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct RoomState {
    pub phase: Phase,
    pub public: bool,
    /// Null in a quick-play room.
    pub host: Option<Seat>,
    /// By seat; null for an empty one.
    pub seats: [Option<Occupant>; SEATS],
    pub spectators: u32,
    /// Matches finished in this room.
    pub matches: u32,
    /// Milliseconds until this phase ends by itself, if it will.
    pub ends_in_ms: Option<u32>,
    /// The room has just been restored, and is paused until its players are back.
    pub waiting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Lobby,
    Countdown,
    Playing,
    Paused,
    Results,
}

/// The person or bot in a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Occupant {
    pub name: String,
    /// Null for a person.
    pub bot: Option<Strength>,
    pub ready: bool,
    /// The person is disconnected or has stepped away, and a bot minds the paddle.
    pub away: bool,
    /// Matches won in this room.
    pub wins: u32,
}

/// The updates since the batch before. A keyframe also has `grid` and `snapshot`, as of `tick`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Batch {
    pub tick: Tick,
    #[builder(default)]
    pub updates: Vec<Update>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Snapshot>,
    /// On a keyframe: batches before it were skipped, so do not apply `updates` to the view you hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[builder(default)]
    pub skipped: bool,
}

/// A picture to show until play resumes. It is no keyframe: the first batch still is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Still {
    pub tick: Tick,
    pub grid: Grid,
    pub snapshot: Snapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct GameOver {
    /// The match's id in `/api/matches`.
    pub id: String,
    /// By seat; null for an empty one.
    pub names: [Option<String>; SEATS],
    #[serde(flatten)]
    pub outcome: Outcome,
}
