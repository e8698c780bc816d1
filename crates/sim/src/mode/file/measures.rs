//! The tables that size the arena and what moves in it. Speeds are per second.

use super::values::{ByPlayers, Decimal, MOST_CELLS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// The square that the game is played in.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArenaTable {
    /// Cells along a wall.
    #[schemars(range(min = 10, max = MOST_CELLS))]
    #[default(18)]
    pub cells: u16,
    /// The side of a cell.
    #[schemars(range(min = 30, max = 100))]
    #[default(Decimal::whole(50))]
    pub cell_size: Decimal,
    /// The length at each end of a wall where no ball scores. The goal lies between.
    #[schemars(range(min = 0, max = 1000))]
    pub corner: Option<Decimal>,
}

/// Every player's paddle.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PaddleTable {
    /// Along its wall.
    #[schemars(range(min = 40, max = 1000))]
    #[default(Decimal::whole(150))]
    pub length: Decimal,
    /// How far it stands out from its wall.
    #[schemars(range(min = 10, max = 50))]
    #[default(Decimal::whole(25))]
    pub depth: Decimal,
    /// Per second.
    #[schemars(range(min = 100, max = 1500))]
    #[default(Decimal::whole(480))]
    pub speed: Decimal,
    /// The share of its speed that it adds to a ball's.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(300))]
    pub push: Decimal,
}

/// The balls. Unless `count` is set, each player brings one.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BallTable {
    /// Of a new ball.
    #[schemars(range(min = 4, max = 40))]
    #[default(Decimal::whole(8))]
    pub radius: Decimal,
    /// Only shows and sounds.
    #[schemars(range(min = 1, max = 100))]
    #[default(1)]
    pub mass: u16,
    /// The slowest serve, per second.
    #[schemars(range(min = 100, max = 900))]
    #[default(Decimal::whole(200))]
    pub serve_speed_min: Decimal,
    /// The fastest serve.
    #[schemars(range(min = 100, max = 900))]
    #[default(Decimal::whole(400))]
    pub serve_speed_max: Decimal,
    /// The least speed at which a ball leaves a paddle.
    #[schemars(range(min = 100, max = 900))]
    #[default(Decimal::whole(200))]
    pub return_speed_min: Decimal,
    /// The most speed at which a ball leaves a paddle.
    #[schemars(range(min = 100, max = 900))]
    #[default(Decimal::whole(480))]
    pub return_speed_max: Decimal,
    /// No ball is ever faster.
    #[schemars(range(min = 100, max = 900))]
    #[default(Decimal::whole(600))]
    pub speed_cap: Decimal,
    /// No ball is ever larger.
    #[schemars(range(min = 4, max = 40))]
    #[default(Decimal::whole(20))]
    pub radius_cap: Decimal,
    /// The most balls in play at once.
    #[schemars(range(min = 4, max = 32))]
    #[default(12)]
    pub count_cap: u8,
    /// The permanent balls in play: one number, or a list for one to four players.
    pub count: Option<ByPlayers<4>>,
    /// The speed that each return adds.
    #[schemars(range(min = 0, max = 200))]
    pub return_gain: Option<Decimal>,
}

/// How a level without a map is filled, and where bricks arrive.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BoardTable {
    /// Cells left clear at each wall.
    #[schemars(range(min = 1, max = 15))]
    #[default(3)]
    pub margin: u16,
    /// The side of the clear square in the middle, in cells.
    #[schemars(range(min = 0, max = 30))]
    #[default(2)]
    pub clear_middle: u16,
    /// The share of the other cells that hold a brick.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(550))]
    pub fill: Decimal,
    /// The fewest hits that a brick takes.
    #[schemars(range(min = 1, max = 99))]
    #[default(1)]
    pub life_min: u8,
    /// The most hits that a brick takes.
    #[schemars(range(min = 1, max = 99))]
    #[default(7)]
    pub life_max: u8,
}

/// What a broken brick may give. `wide`, `shield` and `narrow` come only if they are named.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PowerUpTable {
    /// The chance that a broken brick gives a power-up.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(400))]
    pub chance: Decimal,
    pub extra_ball: ExtraBall,
    pub heavy: Heavy,
    pub fast: Fast,
    pub phasing: Phasing,
    pub wide: Option<Wide>,
    pub shield: Option<Shield>,
    pub narrow: Option<Narrow>,
}

/// A temporary ball appears where the brick was.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExtraBall {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
    /// How long it stays.
    #[schemars(range(min = 0.5, max = 120))]
    #[default(Decimal::whole(12))]
    pub seconds: Decimal,
}

/// The ball grows.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Heavy {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
    /// Added to its mass.
    #[schemars(range(min = 0, max = 100))]
    #[default(2)]
    pub mass: u16,
    /// Added to its radius.
    #[schemars(range(min = 0, max = 20))]
    #[default(Decimal::whole(4))]
    pub radius: Decimal,
}

/// The ball speeds up.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fast {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
    /// Its speed is multiplied by this.
    #[schemars(range(min = 1, max = 2))]
    #[default(Decimal(1090))]
    pub factor: Decimal,
}

/// The ball passes through bricks, and takes a life from each.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Phasing {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
    /// How long that lasts.
    #[schemars(range(min = 0.5, max = 120))]
    #[default(Decimal::whole(3))]
    pub seconds: Decimal,
}

/// The paddle of the ball's owner grows.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wide {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
    /// Its length is multiplied by this.
    #[schemars(range(min = 1, max = 3))]
    #[default(Decimal(1500))]
    pub factor: Decimal,
    /// How long that lasts.
    #[schemars(range(min = 0.5, max = 120))]
    #[default(Decimal::whole(10))]
    pub seconds: Decimal,
}

/// The ball's owner is spared one miss, or one expiry of the timer.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Shield {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
}

// Serves, the smash and pickups give a player more to decide. Each is off unless it is named.

/// How balls come into play.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServeTable {
    /// The seconds for which every new ball stands still, and shows where it will go.
    #[schemars(range(min = 0, max = 5))]
    #[default(Decimal::whole(1))]
    pub warning: Decimal,
    /// A ball that scores leaves play, and whoever missed it serves a new one.
    #[default(true)]
    pub after_goal: bool,
}

/// The action. A ball that is returned during a swing flies fast, and through the bricks.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SmashTable {
    /// Of a smashed ball, per second. `balls.speed_cap` still holds.
    #[schemars(range(min = 100, max = 900))]
    #[default(Decimal::whole(600))]
    pub speed: Decimal,
    /// The seconds that a swing lasts, and so how early a press may be.
    #[schemars(range(min = 0.05, max = 1))]
    #[default(Decimal(150))]
    pub window: Decimal,
    /// How far a ball may have got from the paddle, and so how late a press may be.
    #[schemars(range(min = 10, max = 100))]
    #[default(Decimal::whole(40))]
    pub reach: Decimal,
    /// The seconds after each swing in which the paddle is slow and cannot swing.
    #[schemars(range(min = 0.25, max = 10))]
    #[default(Decimal::whole(1))]
    pub recovery: Decimal,
    /// The share of its speed that the paddle has in that time.
    #[schemars(range(min = 0, max = 1))]
    #[default(Decimal(150))]
    pub recovery_speed: Decimal,
}

/// `extra_ball`, `wide`, `shield` and `narrow` drop towards the wall of the ball's owner, and must be caught.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PickupTable {
    /// Per second.
    #[schemars(range(min = 50, max = 600))]
    #[default(Decimal::whole(200))]
    pub speed: Decimal,
    /// Of a pickup.
    #[schemars(range(min = 10, max = 40))]
    #[default(Decimal::whole(16))]
    pub radius: Decimal,
}

/// A trap among the pickups: the paddle that catches it shrinks.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Narrow {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    #[default(1)]
    pub weight: u32,
    /// Its length is multiplied by this.
    #[schemars(range(min = 0.25, max = 1))]
    #[default(Decimal(600))]
    pub factor: Decimal,
    /// How long that lasts.
    #[schemars(range(min = 0.5, max = 120))]
    #[default(Decimal::whole(8))]
    pub seconds: Decimal,
}
