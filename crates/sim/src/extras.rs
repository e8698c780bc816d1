//! What can be seen of a match beside its `Snapshot`, which is closed to new fields.

use crate::{BallId, Course, SEATS, Seat, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Pickups, serves, swings and sudden death, at the end of one tick. It stays empty in a mode that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Extras {
    /// In order of id.
    pub pickups: Vec<Pickup>,
    /// The balls that wait to be served, in order of id.
    pub serves: Vec<Serve>,
    /// By seat: the first tick of its player's newest swing.
    pub swings: [Option<Tick>; SEATS],
    pub sudden_death: bool,
}

impl Extras {
    pub fn is_empty(&self) -> bool {
        *self == Extras::default()
    }
}

/// A power-up on its way to a wall. It passes through everything but that wall's paddle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pickup {
    pub id: PickupId,
    pub kind: PickupKind,
    pub seat: Seat,
    pub course: Course,
}

/// A pickup's number, never reused within a match.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct PickupId(pub u32);

/// What a pickup does to whoever catches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PickupKind {
    ExtraBall,
    Wide,
    Shield,
    /// A trap: the paddle shrinks.
    Narrow,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl PickupKind {
    /// Whether it is better dodged.
    pub fn is_trap(self) -> bool {
        self == PickupKind::Narrow
    }
}

/// A ball stands still until the end of tick `at`, and then has this velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Serve {
    pub id: BallId,
    pub at: Tick,
    pub vx: i32,
    pub vy: i32,
}
