//! Rooms that are booked for certain players, and for one match.

use crate::room_code::RoomCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
