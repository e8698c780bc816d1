//! A tournament, as anyone who has its code may see it, and what its organiser sends.

use crate::player::PlayerId;
use crate::room_code::RoomCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// `GET /api/tournaments/{code}`, and the answer to each of the organiser's routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tournament {
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// Best first. Before the start, in the order of entry.
    pub standings: Vec<StandingsRow>,
    pub rounds: Vec<Round>,
}

/// The `tournament` message: all that an entrant's screen needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TournamentNews {
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// The first ten rows of the standings.
    pub leaders: Vec<StandingsRow>,
    /// Tables that have no result yet.
    pub playing: u32,
    /// Null for a spectator.
    pub you: Option<OwnEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TournamentSummary {
    pub code: RoomCode,
    pub name: Option<String>,
    pub mode: String,
    pub format: TournamentFormat,
    pub phase: TournamentPhase,
    /// Rises with each change.
    pub revision: u64,
    /// The people at a full table.
    pub table_size: u8,
    pub entrants: u32,
    /// How many rounds have been paired.
    pub round: u32,
    /// Null before the start, unless the organiser set it. For a knockout it is an estimate.
    pub planned_rounds: Option<u32>,
    /// The organiser keeps the next round waiting.
    pub held: bool,
    /// Set between rounds. During a hold it is the time until the hold lapses.
    pub next_round_in_ms: Option<u32>,
    pub no_show_seconds: u32,
    pub break_seconds: u32,
    pub created_at_ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentFormat {
    Swiss,
    Knockout,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentPhase {
    Entry,
    Running,
    Finished,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StandingsRow {
    /// 1 is first. Only partners in a knockout's final share one, or those whom the organiser made equal in it.
    pub rank: u32,
    /// Their step on the podium, from 1 to 3. Whoever has 1 has won. Null for all until the end, and if nobody won.
    pub podium: Option<u32>,
    pub player: PlayerId,
    pub name: String,
    /// A multiple of a quarter. In a knockout, the rounds that they have come through.
    pub points: f64,
    /// A Swiss's first tie-break: the sum of their opponents' points. A bye counts a virtual opponent, and a short
    /// table is scaled up to a full one.
    pub buchholz: f64,
    /// The next tie-break: the sum of their scores in matches.
    pub score: i64,
    /// The last tie-break, drawn as they entered. The lower goes first.
    pub lot: u32,
    /// Matches that they did not forfeit.
    pub played: u32,
    pub wins: u32,
    pub byes: u32,
    pub status: EntrantStatus,
    /// They entered with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EntrantStatus {
    Active,
    /// They left, or missed two matches in a row. They are not paired until they come back.
    Withdrawn,
    /// By the organiser, or by a ban for as long as that lasts.
    Removed,
    /// From a knockout.
    Eliminated,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Round {
    pub matches: Vec<Table>,
    pub byes: Vec<PlayerId>,
    /// In a knockout: the rounds that were to follow it when it was paired. 0 is a final.
    pub rounds_to_follow: Option<u32>,
}

/// One match of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    /// Its number in the round, from 1.
    pub table: u16,
    /// The match's id. Null until it has ended, and for good if the organiser decided the table before that.
    pub id: Option<String>,
    pub players: Vec<PlayerId>,
    /// Where to watch it. Null once it is finished.
    pub room: Option<RoomCode>,
    pub finished: bool,
    /// The organiser set the places.
    pub corrected: bool,
    /// This is not its first match.
    pub replayed: bool,
    /// Its match was decided by forfeit before the first tick, so its replay has no play.
    #[serde(default)]
    pub walkover: bool,
    /// In the order of `players`. Empty until it is finished.
    pub results: Vec<TableResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TableResult {
    pub player: PlayerId,
    /// Among the people at the table; 1 is first. Null for a forfeit.
    pub place: Option<u8>,
    pub score: i32,
    /// Null if they took none.
    pub seat: Option<u8>,
    pub points: f64,
    /// In a knockout: they go on, or have won the final.
    pub advances: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnEntry {
    pub standing: StandingsRow,
    /// They have a bye in the newest round.
    pub bye: bool,
    /// Their match in the newest round.
    pub table: Option<Table>,
    /// Of that table's `players`.
    pub names: Vec<String>,
}

/// Where one of a player's matches belongs in a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TournamentMatch {
    pub code: RoomCode,
    pub name: Option<String>,
    /// From 1.
    pub round: u32,
    /// The organiser set the places.
    pub corrected: bool,
    /// The player's, as the tournament counts it. Null for a forfeit, and until the result is counted.
    pub place: Option<u8>,
    /// The names of those at the table who never took their seat.
    pub absent: Vec<String>,
}

/// `POST /api/tournaments`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NewTournament {
    /// The server's default mode if absent. It cannot be a co-operative one.
    pub mode: Option<String>,
    /// `swiss` if absent.
    pub format: Option<TournamentFormat>,
    /// Of a Swiss. If absent, they are chosen at the start from the number of entrants.
    #[schemars(range(min = 1, max = 20))]
    pub rounds: Option<u32>,
    /// A title, which is cleaned and cut as a player's name is.
    pub name: Option<String>,
    /// How long a match waits for its players. 45 if absent.
    #[schemars(range(min = 1, max = 600))]
    pub no_show_seconds: Option<u32>,
    /// From a round's last result to the next round. 10 if absent.
    #[schemars(range(max = 600))]
    pub break_seconds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CreatedTournament {
    pub code: RoomCode,
    /// A secret: the bearer token of the organiser's routes.
    pub host_key: String,
}

/// `POST /api/tournaments/{code}/hold`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hold {
    /// False also ends a break.
    pub held: bool,
}

/// `POST /api/tournaments/{code}/remove`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Removal {
    pub player: PlayerId,
}

/// `POST /api/tournaments/{code}/replay`. Rounds and tables count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TableReplay {
    pub round: u16,
    pub table: u16,
}

/// `POST /api/tournaments/{code}/correct`. Rounds and tables count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TableCorrection {
    pub round: u16,
    pub table: u16,
    /// For every player of the table: 1 is first, equal places are a tie, and null is a forfeit.
    pub places: BTreeMap<PlayerId, Option<u8>>,
}
