//! What the console finds in the records.

use crate::api::BestScore;
use crate::contest::TournamentPhase;
use crate::{PlayerId, RoomCode, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FoundPlayers {
    pub players: Vec<FoundPlayer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FoundPlayer {
    pub player: PlayerId,
    pub name: String,
    /// They joined their newest match with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScoreTable {
    pub mode: String,
    /// The modes on offer.
    pub modes: Vec<String>,
    /// The mode's tables.
    #[serde(default)]
    pub tables: Vec<crate::api::BestScoreTable>,
    /// Of the `table` that was asked for, or else of all. Highest first.
    pub scores: Vec<SeatScore>,
}

/// A score is named by its match's `id` and its `seat`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeatScore {
    #[serde(flatten)]
    pub best: BestScore,
    pub seat: Seat,
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharedModePage {
    pub modes: Vec<SharedModeRow>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharedModeRow {
    pub id: String,
    pub title: String,
    pub description: String,
    /// The first 20 who shared it, earliest first.
    pub authors: Vec<PlayerId>,
    pub shared_at_ms: i64,
    pub featured: bool,
}

/// One shared mode, with what it takes to draw its levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharedBoard {
    #[serde(flatten)]
    pub row: SharedModeRow,
    /// The keys that its file has, in the shape of the mode's schema.
    pub file: Option<serde_json::Value>,
    /// Whether the console is on the game's own address, where `?mode=ID` opens it.
    pub beside_game: bool,
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TournamentPage {
    pub tournaments: Vec<TournamentRow>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TournamentRow {
    pub code: RoomCode,
    pub name: Option<String>,
    pub mode: String,
    pub phase: TournamentPhase,
    /// Everyone who has entered, those who have withdrawn too.
    pub entrants: u32,
    /// The tables that have a room, and no result yet.
    pub playing: u32,
    pub created_at_ms: i64,
}
