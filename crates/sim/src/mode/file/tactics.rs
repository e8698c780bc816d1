//! The tables that give a player more to decide: serves, the smash and pickups. Each is off unless it is named.

use super::values::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How balls come into play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServeTable {
    /// The seconds for which every new ball stands still, and shows where it will go.
    #[schemars(range(min = 0, max = 5))]
    pub warning: Decimal,
    /// A ball that scores leaves play, and whoever missed it serves a new one.
    pub after_goal: bool,
}

impl Default for ServeTable {
    fn default() -> ServeTable {
        ServeTable { warning: Decimal::whole(1), after_goal: true }
    }
}

/// The action. A ball that is returned during a swing flies fast, and through the bricks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SmashTable {
    /// Of a smashed ball, per second. `balls.speed_cap` still holds.
    #[schemars(range(min = 100, max = 900))]
    pub speed: Decimal,
    /// The seconds that a swing lasts, and so how early a press may be.
    #[schemars(range(min = 0.05, max = 1))]
    pub window: Decimal,
    /// How far a ball may have got from the paddle, and so how late a press may be.
    #[schemars(range(min = 10, max = 100))]
    pub reach: Decimal,
    /// The seconds after each swing in which the paddle is slow and cannot swing.
    #[schemars(range(min = 0.25, max = 10))]
    pub recovery: Decimal,
    /// The share of its speed that the paddle has in that time.
    #[schemars(range(min = 0, max = 1))]
    pub recovery_speed: Decimal,
}

impl Default for SmashTable {
    fn default() -> SmashTable {
        SmashTable {
            speed: Decimal::whole(600),
            window: Decimal(150),
            reach: Decimal::whole(40),
            recovery: Decimal::whole(1),
            recovery_speed: Decimal(150),
        }
    }
}

/// `extra_ball`, `wide`, `shield` and `narrow` drop towards the wall of the ball's owner, and must be caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PickupTable {
    /// Per second.
    #[schemars(range(min = 50, max = 600))]
    pub speed: Decimal,
    /// Of a pickup.
    #[schemars(range(min = 10, max = 40))]
    pub radius: Decimal,
}

impl Default for PickupTable {
    fn default() -> PickupTable {
        PickupTable { speed: Decimal::whole(200), radius: Decimal::whole(16) }
    }
}

/// A trap among the pickups: the paddle that catches it shrinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Narrow {
    /// How often it comes, against the other weights. 0 is never.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: u32,
    /// Its length is multiplied by this.
    #[schemars(range(min = 0.25, max = 1))]
    pub factor: Decimal,
    /// How long that lasts.
    #[schemars(range(min = 0.5, max = 120))]
    pub seconds: Decimal,
}

impl Default for Narrow {
    fn default() -> Narrow {
        Narrow { weight: 1, factor: Decimal(600), seconds: Decimal::whole(8) }
    }
}
