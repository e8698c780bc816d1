//! What a tournament's organiser sends.

use super::tournament::TournamentFormat;
use crate::player::PlayerId;
use crate::room_code::RoomCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
