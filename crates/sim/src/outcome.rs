//! How a match ended.

use crate::{RunResult, SEATS, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    /// A sentence for the players.
    pub reason: String,
    pub cause: EndCause,
    /// By seat; 0 for an empty one.
    pub scores: [i32; SEATS],
    /// Several on a tie or a team's win, none on a team's loss.
    pub winners: Vec<Seat>,
    /// Whether the team won. Null when every player is alone.
    pub won: Option<bool>,
    /// By seat; null for an empty one.
    pub stats: [Option<Stats>; SEATS],
    /// The match's length.
    pub ticks: u32,
    /// The mode's sides, if it names any. Allies have one score and one rank.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Vec<Seat>>,
    /// Only in a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Box<RunResult>>,
    /// Absent unless the match was a board of a journey.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub journey: Option<BoardResult>,
}

/// What the team earned on one board of a journey.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BoardResult {
    /// Counted from 1.
    pub number: u8,
    pub name: String,
    /// Whether each of the board's stars was earned.
    pub stars: Vec<bool>,
}

/// One player's match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stats {
    /// 1 is first. Tied players share a rank, and so do allies.
    pub rank: u8,
    pub saves: u32,
    pub goals: u32,
    pub misses: u32,
    pub bricks: u32,
}

/// The reason for an ending, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EndCause {
    BoardCleared,
    TargetsMet,
    TimeUp,
    OutOfLives,
    LastStanding,
    BacklogFull,
    /// The 30 minutes that no match outlasts.
    TimeLimit,
    /// Every player left.
    Abandoned,
    /// A player did not come, or left, and those who are still seated have won.
    Forfeit,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
