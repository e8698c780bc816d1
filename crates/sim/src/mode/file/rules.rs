//! The tables that say how a match is scored, timed, won and lost.

use super::values::{ByPlayers, Decimal, Points};
use crate::Strength;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use std::collections::BTreeMap;

/// What a room does unless its host says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bots {
    /// Bots take the empty seats.
    pub fill: bool,
    /// How well they play.
    pub strength: Strength,
}

/// A clock that runs down. Without one, time is counted and never runs out.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Timer {
    /// The time on a full clock: one number, or a list for one to four players.
    #[default(ByPlayers::Same(180))]
    pub seconds: ByPlayers<1800>,
    /// The clock is refilled on the first entry to each level.
    pub per_level: bool,
    /// `end` ends the match. `lose_life` costs a life and winds the clock again.
    #[default(OnExpire::End)]
    pub on_expire: OnExpire,
    /// The time that a shield buys when it cancels an expiry. A full clock if left out. With 0 it cancels none.
    #[schemars(range(min = 0, max = 1800))]
    pub shield_seconds: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnExpire {
    End,
    LoseLife,
}

/// A player with no lives left is out. A team with none left has lost.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lives {
    /// Each player's lives, or the team's: one number, or a list for one to four players.
    #[default(ByPlayers::Same(3))]
    pub count: ByPlayers<999>,
    /// A miss costs a life.
    #[default(true)]
    pub lose_on_miss: bool,
}

/// Points by event. Any other key is an event of your own, for a legend entry to name.
#[derive(Clone, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("maxProperties" = 128))]
pub(crate) struct Scoring {
    /// Breaking a brick. Its starting life if left out.
    pub brick: Option<Points>,
    /// Your ball reaches a rival's wall.
    #[default(Points(1))]
    pub goal: Points,
    /// A ball reaches your wall.
    #[default(Points(-1))]
    pub concede: Points,
    /// Your paddle returns a ball.
    pub save: Points,
    /// Your ball gets a power-up, or you catch one that is no trap.
    pub power_up: Points,
    /// Your ball puts a rival out.
    pub knockout: Points,
    /// The first entry to each level but the starting one.
    pub level_visit: Points,
    /// Meeting a target.
    pub target_complete: Points,
    /// Each whole second left on the timer, paid once, on a win.
    pub second_left: Points,
    #[serde(flatten)]
    pub own: BTreeMap<String, Points>,
}

/// A last phase that hurries the match to its end.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Finale {
    /// It starts when this many bricks are left. 10 if `after_seconds` is left out too.
    #[schemars(range(min = 1, max = 1000))]
    pub bricks: Option<u32>,
    /// It starts this long into the match, if it has not yet.
    #[schemars(range(min = 1, max = 1800))]
    pub after_seconds: Option<u32>,
    /// Every brick with more life than this drops to it.
    #[schemars(range(min = 1, max = 99))]
    #[default(1)]
    pub brick_life: u8,
    /// Each player is served this many more balls.
    #[schemars(range(min = 0, max = 7))]
    #[default(1)]
    pub extra_balls: u8,
    /// Bricks pay this many times their points.
    #[schemars(range(min = 1, max = 10))]
    #[default(1)]
    pub multiplier: u8,
}

/// Bricks that keep coming. The bricks on the board are the backlog.
#[derive(Clone, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Arrivals {
    /// The chance each second that a brick arrives.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(500))]
    pub chance: Decimal,
    /// The fewest hits that it takes.
    #[schemars(range(min = 1, max = 99))]
    #[default(1)]
    pub life_min: u8,
    /// The most hits that it takes.
    #[schemars(range(min = 1, max = 99))]
    #[default(1)]
    pub life_max: u8,
    /// When the peak hour starts on the game clock, such as "7:00".
    #[schemars(length(min = 1, max = 8))]
    pub peak_hour: Option<String>,
    /// Added to `chance` in the peak hour.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(250))]
    pub peak_chance: Decimal,
    /// Morale falls while the backlog is over this: one number, or a list for one to four players.
    pub threshold: Option<ByPlayers<1000>>,
    /// The match is lost when the backlog reaches this: one number, or a list for one to four players.
    pub cap: Option<ByPlayers<1000>>,
    /// Morale at the start.
    #[schemars(range(min = 1, max = 10000))]
    #[default(100)]
    pub morale: u32,
    /// What morale falls by each second.
    #[schemars(range(min = 0, max = 1000))]
    #[default(2)]
    pub morale_loss: u32,
    /// Paid at the end for each unit of morale left.
    #[schemars(range(min = 0, max = 10000))]
    #[default(1)]
    pub morale_points: u32,
}

/// The time of day in the game's story.
#[derive(Clone, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GameClock {
    /// What it shows at the start.
    #[schemars(length(min = 1, max = 8))]
    #[default("6:00")]
    pub start: String,
    /// How fast it runs.
    #[schemars(range(min = 0.01, max = 60))]
    #[default(Decimal::whole(3))]
    pub minutes_per_second: Decimal,
}
