//! Ranked play. A rating starts at 1500, with an uncertainty of 500.

use crate::player::PlayerId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The `searching` message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Searching {
    pub mode: String,
    pub rating: i32,
    pub provisional: bool,
    /// How far from `rating` an opponent may now be.
    pub range: u32,
    /// Everyone who waits in this mode, the client included.
    pub waiting: u32,
    pub waited_ms: u32,
    /// For how long yet the search is held back, because this key or its address did not play a match.
    #[serde(default)]
    pub held_ms: u32,
}

/// `GET /api/matches/{id}/ratings`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchRatings {
    /// The match is ranked, and is running or about to be counted.
    pub pending: bool,
    /// Best place first. Empty for a match that is not rated.
    pub changes: Vec<RatingChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RatingChange {
    pub player: PlayerId,
    pub before: i32,
    pub after: i32,
    pub uncertainty: i32,
    pub provisional: bool,
    /// An opponent did not count, because one of the two has beaten the other too often of late.
    pub repeat: bool,
    /// An opponent did not count, because they did not play.
    #[serde(default)]
    pub walkover: bool,
    /// An opponent counted only for a provisional rating, because of an address that several players share.
    #[serde(default)]
    pub shared_address: bool,
}

/// `GET /api/players/{id}/ratings`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerRatings {
    /// In the order of the modes' names.
    pub ratings: Vec<ModeRating>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeRating {
    pub mode: String,
    /// It is on the bots' ladder.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bots: bool,
    pub rating: i32,
    pub uncertainty: i32,
    pub matches: u32,
    pub provisional: bool,
    /// On the leaderboard, as the player sees it. Null while provisional or banned.
    pub rank: Option<u32>,
    /// The newest 200, oldest first.
    pub history: Vec<RatingPoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RatingPoint {
    /// The match's id.
    pub id: String,
    pub ended_at_ms: u64,
    pub before: i32,
    pub after: i32,
    pub uncertainty: i32,
}

/// `GET /api/leaderboard?mode=NAME`, and with `&bots=true` the bots' ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Leaderboard {
    pub mode: String,
    /// Highest first, with provisional ratings after all the others.
    pub players: Vec<LeaderboardRow>,
    /// On the bots' ladder: those who wait for a match and can be challenged, longest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waiting: Vec<WaitingBot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WaitingBot {
    pub player: PlayerId,
    pub name: String,
    pub rating: i32,
    pub provisional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeaderboardRow {
    /// Null while provisional.
    pub rank: Option<u32>,
    pub player: PlayerId,
    pub name: String,
    pub rating: i32,
    pub uncertainty: i32,
    pub matches: u32,
    pub provisional: bool,
}
