//! The people in a room, whether or not they have a seat, and who played a match.

use crate::player::PlayerId;
use brickpong_sim::{BotLevel, Seat, Strength};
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
    /// A client that joined with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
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
    /// A client that joined with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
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

/// One stay in a seat. Its times are ticks since the match began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Participant {
    /// Null for a guest or a bot.
    pub player: Option<PlayerId>,
    /// Their number in the room, which tells two tabs with one key apart. Absent for a bot, and in older matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<PersonId>,
    /// The last one that they had in this stay.
    pub name: String,
    pub seat: Seat,
    /// One of the server's own bots.
    pub bot: bool,
    /// A client that joined with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    /// What was earned in this stay. In a team, what the team earned.
    pub points: i32,
    /// The stay ended before the match did.
    pub left: bool,
    /// Null for a person.
    pub strength: Option<Strength>,
    /// Set for a bot that was given a level, as in quick play. `strength` is then the nearest name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<BotLevel>,
    /// The seat's score when the stay began, or 0 if it began with the match. With `points`, it is the seat's score when
    /// the stay ended.
    #[serde(default)]
    pub grant: i32,
    #[serde(default)]
    pub from: u32,
    #[serde(default)]
    pub to: u32,
    /// The ticks in which a bot steered for the person.
    #[serde(default)]
    pub minded: u32,
    #[serde(default)]
    pub saves: u32,
    #[serde(default)]
    pub misses: u32,
}

impl Participant {
    /// Whether the score may be a best score: a person had the seat for all these ticks, and steered for nine
    /// tenths of them.
    pub fn played_whole_match(&self, ticks: u32) -> bool {
        !self.bot && !self.left && self.from == 0 && u64::from(self.minded) * 10 <= u64::from(ticks)
    }
}
