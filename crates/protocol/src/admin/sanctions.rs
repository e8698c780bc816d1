//! What players report, and bans, name locks and announcements.

use crate::{Announcement, PersonId, PlayerId, RoomCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Give `player`, `address` or both. It replaces a ban of just the same that ends no later. A longer one stays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewBan {
    pub player: Option<PlayerId>,
    /// What the player is called, to list them by. The records have no name for one who has finished no match.
    pub known_as: Option<String>,
    /// An address, or a network such as `192.0.2.0/24`. An IPv6 address stands for its /64.
    pub address: Option<String>,
    /// For good, if absent.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub seconds: Option<u32>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ban {
    pub id: i64,
    pub player: Option<PlayerId>,
    /// As it was given.
    pub known_as: Option<String>,
    pub address: Option<String>,
    pub reason: String,
    pub created_at_ms: i64,
    /// Null if it is for good.
    pub expires_at_ms: Option<i64>,
    pub seconds_left: Option<u32>,
    /// How many other bans hold for this player, or for any of this address.
    #[serde(default)]
    pub others: u32,
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BanPage {
    pub bans: Vec<Ban>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
}

/// Give `player`, or a guest's `name`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewNameLock {
    pub player: Option<PlayerId>,
    /// What the player is called, to list them by. The records have no name for one who has finished no match.
    pub known_as: Option<String>,
    pub name: Option<String>,
    /// 30 days, if absent.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub seconds: Option<u32>,
    pub reason: Option<String>,
}

/// While it lasts, the player cannot choose a name, or no guest can have this one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NameLock {
    pub id: i64,
    pub player: Option<PlayerId>,
    /// As it was given.
    pub known_as: Option<String>,
    pub name: Option<String>,
    pub reason: String,
    pub created_at_ms: i64,
    pub expires_at_ms: Option<i64>,
    /// How many other locks hold for this player or name.
    #[serde(default)]
    pub others: u32,
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NameLockPage {
    pub names: Vec<NameLock>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewAnnouncement {
    #[schemars(length(min = 1, max = 280))]
    pub text: String,
    /// How long it is shown to those who come later: 600 if absent.
    #[schemars(range(min = 1, max = 604_800))]
    pub seconds: Option<u32>,
    pub reason: Option<String>,
}

/// `GET /api/notices`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notices {
    pub announcement: Option<Announcement>,
}

/// What a name is reset to.
pub fn imposed_name(player: Option<PlayerId>) -> String {
    player.map_or_else(|| "Guest".to_owned(), |player| format!("Player {:.4}", player.to_string()))
}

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
