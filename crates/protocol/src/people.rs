//! The people in a room, whether or not they have a seat.

use crate::player::PlayerId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One person's number in one room. It lasts as long as their token does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct PersonId(pub u32);

/// Someone in the room who has no seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Spectator {
    pub id: PersonId,
    /// Empty for one who only watches and gave none, such as a big screen.
    pub name: String,
    /// Null for a guest.
    pub player: Option<PlayerId>,
    /// If false, their turn is passed over.
    pub wants_seat: bool,
    /// They are disconnected, or have stepped away.
    pub away: bool,
}

/// One person's matches in this room, in whichever seats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TallyRow {
    pub name: String,
    /// Null for a guest.
    pub player: Option<PlayerId>,
    /// Null if they have left the room.
    pub id: Option<PersonId>,
    pub matches: u32,
    pub wins: u32,
    pub points: i32,
}

/// Who gives their seat to the queue when a match ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rotation {
    #[default]
    None,
    /// All but the winner, the lowest score first.
    WinnerStays,
    /// Everyone, whoever has sat longest first.
    Everyone,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// All that players can say to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Clap,
    Laugh,
    Wow,
    Oops,
    GoodGame,
    Hurry,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
