//! The quantities that everything else is counted in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Add, Sub};

/// Position units to one unit of a mode file, so the default arena of 900 is 230,400 across.
pub const UNIT: i32 = 256;

/// Chances and factors are counted in parts of this.
pub(crate) const THOUSAND: u32 = 1000;

/// No match of any mode is longer.
pub(crate) const LONGEST_MATCH_SECONDS: u32 = 30 * 60;

/// Seats in a room, one for each wall.
pub const SEATS: usize = 4;

/// A physics tick's number. It keeps rising from one match in a room to the next.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Tick(pub u32);

impl Add<u32> for Tick {
    type Output = Tick;

    fn add(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_add(ticks))
    }
}

impl Sub for Tick {
    type Output = i64;

    fn sub(self, earlier: Tick) -> i64 {
        i64::from(self.0) - i64::from(earlier.0)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A ball's number, never reused within a match.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct BallId(pub u32);

/// A wall and whoever guards it: 0 right, 1 top, 2 left, 3 bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    pub const RIGHT: Seat = Seat(0);
    pub const TOP: Seat = Seat(1);
    pub const LEFT: Seat = Seat(2);
    pub const BOTTOM: Seat = Seat(3);
    pub const ALL: [Seat; SEATS] = [Seat::RIGHT, Seat::TOP, Seat::LEFT, Seat::BOTTOM];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The seat that faces this one.
    pub const fn opposite(self) -> Seat {
        Seat((self.0 + 2) % 4)
    }

    /// Whether this seat's paddle moves along x. The other two move along y.
    pub const fn moves_along_x(self) -> bool {
        self.0 % 2 == 1
    }
}

impl TryFrom<u8> for Seat {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Seat, Self::Error> {
        Seat::ALL.get(usize::from(number)).copied().ok_or("a seat is a number from 0 to 3")
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
