//! The bodies of the routes that check, try and share modes.

use crate::Seat;
use crate::api::ModeListing;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What rooms and records call any mode that is played without being shared. A player's totals have all
/// players' modes under it.
pub const DRAFT_ID: &str = "00000000000000000000";

/// Whether this has the form of a shared mode's id: 20 hexadecimal digits, in lower case.
pub fn is_mode_id(name: &str) -> bool {
    name.len() == DRAFT_ID.len() && name.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

const FOR_BOTS: &str = "bots:";

/// Names those who may meet in quick play or ranked play, and their ladder. No mode's name has a colon.
pub fn pool_name(mode: &str, for_bots: bool) -> String {
    if for_bots { format!("{FOR_BOTS}{mode}") } else { mode.to_owned() }
}

/// The reverse of [`pool_name`].
pub fn pool_parts(pool: &str) -> (&str, bool) {
    pool.strip_prefix(FOR_BOTS).map_or((pool, false), |mode| (mode, true))
}

/// `POST /api/modes/check`, and `POST /api/modes/edit`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeCheck {
    /// The mode can be played if there are none. Each list has the first 50 at most.
    pub faults: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// Whether bots played the mode, for the warnings that only that can give.
    pub simulated: bool,
    /// The text that was checked, with plain line ends. Null if the bytes are not text.
    pub source: Option<String>,
    /// The keys that the file has, in the shape of the mode's schema. Each map is a list of rows of one length.
    /// Null if the text does not parse.
    pub file: Option<Value>,
}

/// A fault or a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// Counted from 1.
    pub line: usize,
    /// Such as `levels[0].legend.G.gate`. Empty for the whole file.
    pub key: String,
    pub message: String,
    pub cells: Vec<FindingCell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindingCell {
    /// An index into `levels`.
    pub level: usize,
    /// In the level's map, counted from 1.
    pub row: usize,
    pub column: usize,
}

/// The body of `POST /api/modes/edit`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeEdit {
    /// The text as it was. Its comments, order and unknown keys are kept.
    pub source: String,
    /// The `file` that a check of the new text should give.
    pub file: serde_json::Map<String, Value>,
}

/// `POST /api/modes/simulate`: matches between bots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeSimulation {
    pub matches: usize,
    pub players: usize,
    /// Those of the matches that the limit on work cut short.
    pub unfinished: usize,
    pub team: bool,
    /// The matches that the team won. Null without a team.
    pub won: Option<usize>,
    pub seconds: MatchLengths,
    /// Of each match, in seconds.
    pub lengths: Vec<f64>,
    /// The most common first.
    pub endings: Vec<Ending>,
    pub seats: Vec<SeatWins>,
    /// Along a wall of the arena.
    pub cells: u16,
    /// By level.
    pub heat: Vec<HeatMap>,
    pub warnings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchLengths {
    pub shortest: f64,
    pub median: f64,
    pub longest: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ending {
    pub reason: String,
    pub matches: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeatWins {
    pub seat: Seat,
    /// A shared first place counts.
    pub wins: usize,
    /// Of the matches that ended, from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HeatMap {
    pub level: usize,
    /// The arena's column of the map's first cell, from 0.
    pub left: usize,
    /// And its row.
    pub top: usize,
    /// How often a ball was seen in each of the arena's cells, row by row.
    pub counts: Vec<u32>,
}

/// `POST /api/modes`, and `DELETE /api/modes/{id}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharedModeId {
    pub id: String,
}

/// `GET /api/modes/{id}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeDetails {
    #[serde(flatten)]
    pub listing: ModeListing,
    /// The text of its file.
    pub source: String,
}

/// An item of `GET /api/me/modes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnMode {
    pub id: String,
    pub title: String,
    pub description: String,
    pub shared_at_ms: u64,
}

/// `GET /api/modes/sharing`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharingPolicy {
    /// Whether players' modes may be shared and played.
    pub enabled: bool,
    /// Of a mode's text.
    pub max_bytes: usize,
    pub max_per_author: u32,
}
