//! What a client needs to know of a mode, to draw it and to predict it.

use crate::geometry::scale;
use crate::units::THOUSAND;
use crate::{RunSheet, Seat, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The arena's measures, in the units of positions. The origin is the top left and y points down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Arena {
    /// The length of a wall.
    pub size: i32,
    /// Position units to one unit of a mode file.
    pub unit: i32,
    /// The side of a cell.
    pub cell: i32,
    /// Cells along a wall.
    pub cells: u16,
    /// How far a paddle stands out from its wall.
    pub paddle_depth: i32,
    /// The length at each end of a wall where no ball scores. The goal lies between.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub corner: i32,
}

impl Arena {
    /// Whether this place along a wall is part of its goal.
    pub fn is_in_goal(self, along: i32) -> bool {
        (self.corner..=self.size - self.corner).contains(&along)
    }
}

/// The numbers that decide a bounce. Speeds are in position units per tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Motion {
    pub paddle_speed: i32,
    /// The least speed at which a ball leaves a paddle.
    pub return_speed_min: i32,
    /// The most speed at which a ball leaves a paddle.
    pub return_speed_max: i32,
    /// No ball is ever faster.
    pub speed_cap: i32,
    /// The share of a paddle's speed that is added to the ball's, in thousandths.
    pub paddle_push: i32,
    /// The speed that each return adds.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub return_gain: i32,
}

impl Motion {
    /// With the least and the most speed of a return at this many thousandths of the usual.
    pub(crate) fn with_returns_scaled(self, share: i32) -> Motion {
        let [return_speed_min, return_speed_max] =
            [self.return_speed_min, self.return_speed_max].map(|speed| scale(speed, share, THOUSAND as i32));
        Motion { return_speed_min, return_speed_max, ..self }
    }
}

/// The action's numbers. Speeds are in position units per tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Smash {
    /// Of a smashed ball.
    pub speed: i32,
    /// The ticks that a swing lasts.
    pub window: u32,
    /// How far a ball may have got from the paddle and still be smashed.
    pub reach: i32,
    /// The ticks after a swing in which the paddle is slow and cannot swing.
    pub recovery: u32,
    /// The paddle's speed in those ticks.
    pub recovery_speed: i32,
}

/// In each of these, `swing` is the first tick of the player's newest swing.
impl Smash {
    pub fn is_swinging(self, swing: Tick, tick: Tick) -> bool {
        (swing..swing + self.window).contains(&tick)
    }

    pub fn is_recovering(self, swing: Tick, tick: Tick) -> bool {
        (swing + self.window..self.ready_at(swing)).contains(&tick)
    }

    /// The first tick on which the next swing can begin.
    pub fn ready_at(self, swing: Tick) -> Tick {
        swing + self.window + self.recovery
    }
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RulesSheet {
    /// The mode's name.
    pub name: String,
    pub description: String,
    /// The players share one score and one pool of lives.
    pub team: bool,
    pub motion: Motion,
    /// What the grid's `kind` numbers mean. The first is the plain brick.
    pub kinds: Vec<CellKind>,
    /// Each target in words, such as "Break 3 key bricks".
    pub targets: Vec<String>,
    /// In a campaign, each target's level, or null if it is not of one level. Absent in any other mode.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub target_levels: Vec<Option<u8>>,
    /// Each level's name.
    pub levels: Vec<String>,
    /// The names of the author's own scoring events.
    pub events: Vec<String>,
    /// The seats in play, by side. If absent, all four are in play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Vec<Seat>>,
    /// Absent in a mode that has no action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smash: Option<Smash>,
    /// Absent in a mode that has no pickups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pickup_radius: Option<i32>,
    /// A ball that scores leaves play, and whoever missed it serves a new one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub serve_after_goal: bool,
    /// A match that would end level goes on until one side leads.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sudden_death: bool,
    /// Absent in a mode that is no run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunSheet>,
    /// Which board of a journey this is. Absent in any other mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub journey: Option<BoardSheet>,
}

/// One board of a journey.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BoardSheet {
    /// Counted from 1.
    pub number: u8,
    /// How many the journey has.
    pub boards: u8,
    pub name: String,
    /// What earns each star, in words. The first is the win, without which no other counts.
    pub stars: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CellKind {
    pub role: CellRole,
    /// A brick's tag, the id of a gate's target, or the level that an exit leads to.
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CellRole {
    /// Reflects a ball and loses a life.
    #[default]
    Brick,
    /// Solid, even to a phasing ball, until its target is done. Then it is gone.
    Gate,
    /// Solid for good.
    Wall,
    /// Not solid. A ball that reaches it takes everyone to another level.
    Exit,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
