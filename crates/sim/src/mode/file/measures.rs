//! The tables that size the arena and what moves in it. Speeds are per second.

use super::limits::MOST_CELLS;
use super::tactics::Narrow;
use super::values::{ByPlayers, Decimal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The square that the game is played in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArenaTable {
    /// Cells along a wall.
    #[schemars(range(min = 10, max = MOST_CELLS))]
    pub cells: u16,
    /// The side of a cell.
    #[schemars(range(min = 30, max = 100))]
    pub cell_size: Decimal,
    /// The length at each end of a wall where no ball scores. The goal lies between.
    #[schemars(range(min = 0, max = 1000))]
    pub corner: Option<Decimal>,
}

impl Default for ArenaTable {
    fn default() -> ArenaTable {
        ArenaTable { cells: 18, cell_size: Decimal::whole(50), corner: None }
    }
}

/// Every player's paddle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PaddleTable {
    /// Along its wall.
    #[schemars(range(min = 40, max = 1000))]
    pub length: Decimal,
    /// How far it stands out from its wall.
    #[schemars(range(min = 10, max = 50))]
    pub depth: Decimal,
    /// Per second.
    #[schemars(range(min = 100, max = 1500))]
    pub speed: Decimal,
    /// The share of its speed that it adds to a ball's.
    #[schemars(range(min = 0, max = 1))]
    pub push: Decimal,
}

impl Default for PaddleTable {
    fn default() -> PaddleTable {
        PaddleTable {
            length: Decimal::whole(150),
            depth: Decimal::whole(25),
            speed: Decimal::whole(480),
            push: Decimal(300),
        }
    }
}

/// The balls. Unless `count` is set, each player brings one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BallTable {
    /// Of a new ball.
    #[schemars(range(min = 4, max = 40))]
    pub radius: Decimal,
    /// Only shows and sounds.
    #[schemars(range(min = 1, max = 100))]
    pub mass: u16,
    /// The slowest serve, per second.
    #[schemars(range(min = 100, max = 900))]
    pub serve_speed_min: Decimal,
    /// The fastest serve.
    #[schemars(range(min = 100, max = 900))]
    pub serve_speed_max: Decimal,
    /// The least speed at which a ball leaves a paddle.
    #[schemars(range(min = 100, max = 900))]
    pub return_speed_min: Decimal,
    /// The most speed at which a ball leaves a paddle.
    #[schemars(range(min = 100, max = 900))]
    pub return_speed_max: Decimal,
    /// No ball is ever faster.
    #[schemars(range(min = 100, max = 900))]
    pub speed_cap: Decimal,
    /// No ball is ever larger.
    #[schemars(range(min = 4, max = 40))]
    pub radius_cap: Decimal,
    /// The most balls in play at once.
    #[schemars(range(min = 4, max = 32))]
    pub count_cap: u8,
    /// The permanent balls in play: one number, or a list for one to four players.
    pub count: Option<ByPlayers<4>>,
    /// The speed that each return adds.
    #[schemars(range(min = 0, max = 200))]
    pub return_gain: Option<Decimal>,
}

impl Default for BallTable {
    fn default() -> BallTable {
        BallTable {
            radius: Decimal::whole(8),
            mass: 1,
            serve_speed_min: Decimal::whole(200),
            serve_speed_max: Decimal::whole(400),
            return_speed_min: Decimal::whole(200),
            return_speed_max: Decimal::whole(480),
            speed_cap: Decimal::whole(600),
            radius_cap: Decimal::whole(20),
            count_cap: 12,
            count: None,
            return_gain: None,
        }
    }
}

/// How a level without a map is filled, and where bricks arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BoardTable {
    /// Cells left clear at each wall.
    #[schemars(range(min = 1, max = 15))]
    pub margin: u16,
    /// The side of the clear square in the middle, in cells.
    #[schemars(range(min = 0, max = 30))]
    pub clear_middle: u16,
    /// The share of the other cells that hold a brick.
    #[schemars(range(min = 0, max = 1))]
    pub fill: Decimal,
    /// The fewest hits that a brick takes.
    #[schemars(range(min = 1, max = 99))]
    pub life_min: u8,
    /// The most hits that a brick takes.
    #[schemars(range(min = 1, max = 99))]
    pub life_max: u8,
}

impl Default for BoardTable {
    fn default() -> BoardTable {
        BoardTable { margin: 3, clear_middle: 2, fill: Decimal(550), life_min: 1, life_max: 7 }
    }
}

/// What a broken brick may give. `wide`, `shield` and `narrow` come only if they are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PowerUpTable {
    /// The chance that a broken brick gives a power-up.
    #[schemars(range(min = 0, max = 1))]
    pub chance: Decimal,
    pub extra_ball: ExtraBall,
    pub heavy: Heavy,
    pub fast: Fast,
    pub phasing: Phasing,
    pub wide: Option<Wide>,
    pub shield: Option<Shield>,
    pub narrow: Option<Narrow>,
}

impl Default for PowerUpTable {
    fn default() -> PowerUpTable {
        PowerUpTable {
            chance: Decimal(400),
            extra_ball: ExtraBall::default(),
            heavy: Heavy::default(),
            fast: Fast::default(),
            phasing: Phasing::default(),
            wide: None,
            shield: None,
            narrow: None,
        }
    }
}

/// A temporary ball appears where the brick was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExtraBall {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
    /// How long it stays.
    #[schemars(range(min = 0.5, max = 120))]
    pub seconds: Decimal,
}

impl Default for ExtraBall {
    fn default() -> ExtraBall {
        ExtraBall { weight: 1, seconds: Decimal::whole(12) }
    }
}

/// The ball grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Heavy {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
    /// Added to its mass.
    #[schemars(range(min = 0, max = 100))]
    pub mass: u16,
    /// Added to its radius.
    #[schemars(range(min = 0, max = 20))]
    pub radius: Decimal,
}

impl Default for Heavy {
    fn default() -> Heavy {
        Heavy { weight: 1, mass: 2, radius: Decimal::whole(4) }
    }
}

/// The ball speeds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fast {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
    /// Its speed is multiplied by this.
    #[schemars(range(min = 1, max = 2))]
    pub factor: Decimal,
}

impl Default for Fast {
    fn default() -> Fast {
        Fast { weight: 1, factor: Decimal(1090) }
    }
}

/// The ball passes through bricks, and takes a life from each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Phasing {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
    /// How long that lasts.
    #[schemars(range(min = 0.5, max = 120))]
    pub seconds: Decimal,
}

impl Default for Phasing {
    fn default() -> Phasing {
        Phasing { weight: 1, seconds: Decimal::whole(3) }
    }
}

/// The paddle of the ball's owner grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wide {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
    /// Its length is multiplied by this.
    #[schemars(range(min = 1, max = 3))]
    pub factor: Decimal,
    /// How long that lasts.
    #[schemars(range(min = 0.5, max = 120))]
    pub seconds: Decimal,
}

impl Default for Wide {
    fn default() -> Wide {
        Wide { weight: 1, factor: Decimal(1500), seconds: Decimal::whole(10) }
    }
}

/// The ball's owner is spared one miss, or one expiry of the timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Shield {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
}

impl Default for Shield {
    fn default() -> Shield {
        Shield { weight: 1 }
    }
}
