//! The bodies of the HTTP API. A failure's body is a [`Refusal`](crate::Refusal).

use crate::contest::{ContestKind, TournamentMatch};
use crate::{BotLevel, GameOver, Phase, PlayerId, RoomCode, SEATS, Seat, Strength};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `POST /api/rooms`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NewRoom {
    /// The server's default mode if absent.
    pub mode: Option<String>,
    /// In place of `mode`: the text of a mode file, which is played without being shared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// In a journey: the board, from 1. Past the first, the request must bear the key of a player who has reached it,
    /// unless it has a `source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<u8>,
    /// Whether the room is listed. Private if absent, and while it has a player's mode. A locked room is not listed.
    pub public: Option<bool>,
    /// The first match's seed; each rematch adds one. Such a room gives no best score. Random if absent.
    #[schemars(range(max = u64::MAX))]
    pub seed: Option<u64>,
    /// Whether bots fill the empty seats. As the mode says if absent.
    pub bots: Option<bool>,
    /// How well they play. As the mode says if absent.
    pub strength: Option<Strength>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CreatedRoom {
    pub code: RoomCode,
    /// A secret. A `join` that carries it is the room's host.
    pub host_key: Option<String>,
}

/// An item of `GET /api/rooms`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomListing {
    pub code: RoomCode,
    pub mode: String,
    pub phase: Phase,
    /// People with a seat. Bots give theirs up, so they are not counted.
    pub players: u8,
    pub spectators: u32,
    /// Quick play opened this room, and fills it.
    pub quick_play: bool,
    /// The seats that its mode has in play, less those that are out of the running match and have no person.
    #[serde(default = "all_seats")]
    pub seats: u8,
    /// Quick play opened it for bots, so no list has it.
    #[serde(skip)]
    pub for_bots: bool,
}

impl RoomListing {
    /// The seats that no person has.
    pub fn free_seats(&self) -> u8 {
        self.seats.saturating_sub(self.players)
    }

    /// Whether quick play may send someone there now. A lone player's pause is not to be broken into.
    #[doc(hidden)]
    pub fn takes_quick_play(&self) -> bool {
        !matches!(self.phase, Phase::Results | Phase::Paused) && self.free_seats() > 0
    }
}

fn all_seats() -> u8 {
    SEATS as u8
}

/// An item of `GET /api/modes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeListing {
    /// What to ask for it by. For a shared mode, its id.
    pub name: String,
    /// What players read.
    #[serde(default)]
    pub title: String,
    /// A player made it.
    #[serde(default)]
    pub shared: bool,
    pub description: String,
    pub team: bool,
    /// Bots fill empty seats unless the room says otherwise.
    pub bots: bool,
    /// Quick play uses this mode.
    pub default: bool,
    /// How many seats are in play.
    #[serde(default = "all_seats")]
    pub seats: u8,
    /// Those seats by side, if the mode names any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Vec<Seat>>,
    /// A `join` with `ranked` may name this mode.
    #[serde(default)]
    pub ranked: bool,
    /// How many boards it has, if it is a journey.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boards: Option<u8>,
}

/// A finished match: `GET /api/matches/{id}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchRecord {
    pub mode: String,
    /// Milliseconds since 1970, UTC.
    pub ended_at_ms: u64,
    pub seconds: f64,
    /// By seat: whether a bot held it at the end.
    pub bots: [bool; SEATS],
    /// Absent for an ordinary match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<ContestKind>,
    /// Only in a player's own list, for a match that counts in a tournament that is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentMatch>,
    #[serde(flatten)]
    pub result: GameOver,
}

/// `GET /api/matches?limit=N&before=CURSOR&mode=NAME`: public matches, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchPage {
    pub matches: Vec<MatchRecord>,
    /// The `before` of the next page. Null on the last.
    pub next: Option<String>,
}

/// An item of `GET /api/scores?mode=NAME&table=ID`: one table's best scores, highest first, one to a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BestScore {
    pub name: String,
    pub score: i32,
    /// The match's id. A score outlives its match.
    pub id: String,
    pub ended_at_ms: u64,
    /// Null for a guest.
    #[serde(default)]
    pub player: Option<PlayerId>,
    /// Who had the other seats: the eight who stayed longest, at most.
    #[serde(default)]
    pub against: Vec<Opponent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Opponent {
    pub name: String,
    /// Null for a person.
    pub bot: Option<Strength>,
    /// Set for a bot that was given a level, as in quick play. `bot` is then the nearest name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<BotLevel>,
}

/// An item of `GET /api/scores/tables?mode=NAME`: scores of public matches that can be compared with each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BestScoreTable {
    /// The `table` of `GET /api/scores`.
    pub id: String,
    /// They were made by the rules that the mode has now.
    pub current: bool,
    /// Null where the seats changed hands or the bots' levels differed, and in the table `earlier`, which has the scores
    /// from before tables were kept apart.
    pub line_up: Option<LineUp>,
    /// How many are kept.
    pub scores: u32,
}

/// Who had the other seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LineUp {
    pub people: u8,
    pub bots: u8,
    /// Of the bots, if there were any.
    pub level: Option<BotLevel>,
}

/// `GET /api/me`, and `GET /api/players/{id}`, which counts no private match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub player: PlayerId,
    /// As in their newest match. Null if they have none.
    pub name: Option<String>,
    /// They joined that match with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    /// In the order of the modes' names.
    pub totals: Vec<ModeTotals>,
    /// Newest first, and 20 at most.
    pub recent: Vec<RecentMatch>,
}

/// Counts every match in which the player stayed to the end, whether or not it is still kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeTotals {
    pub mode: String,
    pub matches: u64,
    pub wins: u64,
    pub saves: u64,
    pub misses: u64,
    /// From 0 to 1. Null until a ball has come their way.
    pub save_rate: Option<f64>,
    /// By the rules of their newest match. Null until they have played a whole one.
    pub best_score: Option<i32>,
    /// Whom that was made against, if it is known and stayed the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best_line_up: Option<LineUp>,
    /// Their best by the rules that the mode had before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_best: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecentMatch {
    pub id: String,
    pub mode: String,
    pub ended_at_ms: u64,
    /// What they earned themselves.
    pub points: i32,
    /// 1 is first. Null if they left before the end.
    pub rank: Option<u8>,
    pub won: bool,
    /// They had no opponent and no team goal, so it was neither won nor lost.
    #[serde(default)]
    pub alone: bool,
}

/// `DELETE /api/me`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ForgottenPlayer {
    pub player: PlayerId,
}
