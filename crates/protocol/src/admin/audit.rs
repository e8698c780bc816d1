//! The audit log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What any action's body may have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    /// For the audit log, and for the players whom the action sends away.
    #[schemars(length(max = 200))]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "AuditAction")]
pub enum Action {
    CloseRoom,
    Kick,
    Ban,
    LiftBan,
    ResetName,
    UnlockName,
    RemoveScore,
    RemoveMatch,
    ResetRating,
    RemoveMode,
    FeatureMode,
    UnfeatureMode,
    Announce,
    WithdrawAnnouncement,
    Drain,
    Undrain,
    DismissReport,
    DeleteTournament,
    /// One that a later version took.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AuditEntry {
    pub id: i64,
    pub at_ms: i64,
    pub action: Action,
    /// What was acted on, in words.
    pub target: String,
    pub reason: String,
    /// The operator's. Null for what a node did by itself.
    pub address: Option<String>,
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AuditPage {
    pub entries: Vec<AuditEntry>,
    /// The `after` of the next page. Null on the last.
    pub next: Option<String>,
}
