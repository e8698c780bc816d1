//! Tournaments, ranked play and the daily board: their messages, and the bodies of their routes.

mod ranked;
mod tournament;

use crate::player::PlayerId;
use crate::room_code::RoomCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use ranked::{
    Leaderboard, LeaderboardRow, MatchRatings, ModeRating, PlayerRatings, RatingChange, RatingPoint,
    Searching, WaitingBot,
};
pub use tournament::{
    CreatedTournament, EntrantStatus, Hold, NewTournament, OwnEntry, Removal, Round, StandingsRow, Table,
    TableCorrection, TableReplay, TableResult, Tournament, TournamentFormat, TournamentMatch, TournamentNews,
    TournamentPhase, TournamentSummary,
};

/// Join `room` with `token` on another socket, and say `ready`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reserved {
    pub room: RoomCode,
    pub token: String,
}

/// What a booked room's match counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ContestKind {
    Tournament,
    Ranked,
    Daily,
    /// Against a bot that was waiting for a ranked match. It is not rated.
    Challenge,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// `GET /api/daily`. The last four fields are of the key that the request bears, if any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Daily {
    /// `YYYY-MM-DD`, in UTC.
    pub day: String,
    pub mode: String,
    /// 0 for a day that is over.
    pub ends_in_ms: u32,
    /// How many have a score.
    pub players: u32,
    /// Highest first. Of equal scores, the earlier.
    pub table: Vec<DailyScore>,
    /// Days in a row with a score, up to this day or the one before.
    pub streak: u32,
    /// An attempt is running, or about to be counted.
    pub pending: bool,
    pub you: Option<DailyScore>,
    /// A line to share, once there is a score.
    pub share: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DailyScore {
    pub rank: u32,
    pub player: PlayerId,
    pub name: String,
    pub score: i32,
    /// The match's id.
    pub id: String,
}
