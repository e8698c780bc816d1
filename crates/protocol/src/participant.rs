//! Who played a match.

use crate::people::PersonId;
use crate::player::PlayerId;
use brickpong_sim::{Seat, Strength};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    pub bot: bool,
    /// What was earned in this stay. In a team, what the team earned.
    pub points: i32,
    /// The stay ended before the match did.
    pub left: bool,
    /// Null for a person.
    pub strength: Option<Strength>,
    /// The seat's score when the stay began. With `points`, it is the seat's score when the stay ended.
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
