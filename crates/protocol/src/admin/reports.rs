//! What players report.

use crate::{PersonId, PlayerId, RoomCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `POST /api/reports`. Give `player`, or `room` and `person`, or `mode`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewReport {
    /// Whose name is reported, as a tournament or their profile shows it.
    pub player: Option<PlayerId>,
    pub room: Option<RoomCode>,
    /// Their `id` in that room.
    pub person: Option<PersonId>,
    /// A shared mode's id.
    pub mode: Option<String>,
    #[schemars(length(max = 200))]
    pub note: Option<String>,
}

/// The report is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reported {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    Name,
    Mode,
}

/// All the reports of one name or mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub id: i64,
    pub kind: ReportKind,
    /// The name, or the mode's title, as the server had it then.
    pub text: String,
    /// Who has the name, or shared the mode. Null for a guest.
    pub player: Option<PlayerId>,
    pub mode: Option<String>,
    /// Where it was last reported.
    pub room: Option<RoomCode>,
    /// How many players have reported it.
    pub count: u32,
    /// The newest five.
    pub notes: Vec<String>,
    pub at_ms: i64,
}

/// The most recently reported first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReportPage {
    pub reports: Vec<Report>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
}
