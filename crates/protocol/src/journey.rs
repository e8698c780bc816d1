//! The bodies of the routes that show a journey's map.

use crate::{Arena, BoardSheet, CellKind, Grid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `GET /api/modes/{id}/boards`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JourneyMap {
    pub title: String,
    pub description: String,
    pub arena: Arena,
    pub boards: Vec<MapBoard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MapBoard {
    #[serde(flatten)]
    pub sheet: BoardSheet,
    pub description: String,
    /// The cells that play starts with. Null if they are generated.
    pub grid: Option<Grid>,
    /// What the grid's `kind` numbers mean.
    pub kinds: Vec<CellKind>,
}

/// `GET /api/modes/{id}/stars`: how far the key's player has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JourneyProgress {
    /// The last board that they may choose: the one after the furthest that they have won.
    pub reached: u8,
    /// By board: whether they have ever earned each of its stars.
    pub stars: Vec<Vec<bool>>,
}
