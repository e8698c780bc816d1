//! All that can be seen of a match at the end of one tick. `Snapshot` is closed to new fields, which go in `Extras`.

use crate::{BallId, Build, SEATS, Seat, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The view apart from the grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    /// In order of id.
    pub balls: Vec<Ball>,
    /// By seat; null for an empty one.
    pub players: [Option<Player>; SEATS],
    pub meters: Meters,
    /// In the order of the rules' `targets`.
    pub targets: Vec<Progress>,
}

/// The cells, row by row from the top left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Grid {
    /// Each cell's life. 0 is an empty cell; what cannot be broken has 1.
    pub life: Vec<u8>,
    /// Each cell's index into the rules' `kinds`. 0 is a plain brick, or an empty cell.
    pub kind: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ball {
    pub id: BallId,
    pub course: Course,
    pub owner: Option<Seat>,
    pub traits: BallTraits,
}

/// A centre, and a velocity per tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Course {
    pub x: i32,
    pub y: i32,
    pub vx: i32,
    pub vy: i32,
}

impl Course {
    /// Where it leads in this many ticks. It wraps, because a client's numbers come off the wire.
    pub fn after(self, ticks: i32) -> Course {
        let moved = |position: i32, velocity: i32| position.wrapping_add(velocity.wrapping_mul(ticks));
        Course { x: moved(self.x, self.vx), y: moved(self.y, self.vy), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BallTraits {
    pub radius: i32,
    /// Only shows and sounds.
    pub mass: u16,
    pub permanent: bool,
    /// It has had the `fast` power-up.
    pub fast: bool,
    /// Set while the ball is phasing: the first tick on which it may stop. For a smashed ball it is 4294967295.
    pub phasing_until: Option<Tick>,
}

impl BallTraits {
    /// The `phasing_until` of a smashed ball, which phases until it is returned or scores.
    pub const SMASHED: Option<Tick> = Some(Tick(u32::MAX));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    pub score: i32,
    pub paddle: Paddle,
    pub standing: Standing,
}

/// A paddle's centre along its wall, and its velocity per tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Paddle {
    pub position: i32,
    pub velocity: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    /// The paddle's whole length.
    pub length: i32,
    /// The player's own lives. A team's are in the meters.
    pub lives: Option<u16>,
    pub shield: bool,
    /// Out of the match: the paddle is gone and the wall is solid.
    pub out: bool,
}

/// The match's clocks and gauges. Null means that the mode has no such thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Meters {
    /// Ticks played. Rises by one a tick.
    pub elapsed: u32,
    /// Ticks until the timer expires. Falls by one a tick, to 0.
    pub time_left: Option<u32>,
    /// The game clock, in minutes since midnight.
    pub game_clock: Option<u32>,
    /// A team's lives.
    pub lives: Option<u32>,
    pub morale: Option<u32>,
    /// Bricks waiting to be broken.
    pub backlog: Option<u32>,
    /// Morale falls while the backlog is over this.
    pub backlog_threshold: Option<u32>,
    /// The match is lost when the backlog reaches this.
    pub backlog_cap: Option<u32>,
    /// An index into the rules' `levels`.
    pub level: u8,
    pub finale: bool,
    /// It is the peak hour for arrivals.
    pub peak: bool,
}

/// How far a target has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    pub count: i32,
    pub goal: i32,
    pub done: bool,
}

/// Pickups, serves, swings, sudden death and builds, at the end of one tick. It stays empty in a mode that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Extras {
    /// In order of id.
    pub pickups: Vec<Pickup>,
    /// The balls that wait to be served, in order of id.
    pub serves: Vec<Serve>,
    /// By seat: the first tick of its player's newest swing.
    pub swings: [Option<Tick>; SEATS],
    pub sudden_death: bool,
    /// In a run, one for each seat. Absent in any other mode.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub builds: Vec<Build>,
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
    /// A trap, aimed by a boss. It costs a life, unless the paddle is swinging.
    Bolt,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl PickupKind {
    /// Whether it is better dodged.
    pub fn is_trap(self) -> bool {
        matches!(self, PickupKind::Narrow | PickupKind::Bolt)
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
