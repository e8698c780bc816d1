//! What a client needs to know of a mode, to draw it and to predict it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The arena's measures, in the units of positions. The origin is the top left and y points down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
}

/// The numbers that decide a bounce. Speeds are in position units per tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
    /// Each level's name.
    pub levels: Vec<String>,
    /// The names of the author's own scoring events.
    pub events: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CellKind {
    pub role: CellRole,
    /// A brick's tag, the id of a gate's target, or the level that an exit leads to.
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
