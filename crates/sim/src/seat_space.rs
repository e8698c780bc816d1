//! A seat's local coordinates. Paddle code is written once in them, so no seat is favoured.

use crate::Seat;
use crate::geometry::{Disc, Vector, vector};

/// Coordinates in which x runs along the seat's wall and y is the distance from it.
///
/// Each conversion is its own inverse: it takes arena coordinates to these, and these back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatSpace {
    pub seat: Seat,
    /// The length of a wall.
    pub size: i32,
}

impl SeatSpace {
    pub(crate) fn direction(self, Vector { x, y }: Vector) -> Vector {
        match self.seat {
            Seat::RIGHT => vector(-y, -x),
            Seat::TOP => vector(-x, y),
            Seat::LEFT => vector(y, x),
            _ => vector(x, -y),
        }
    }

    pub(crate) fn point(self, point: Vector) -> Vector {
        let origin = match self.seat {
            Seat::RIGHT => vector(self.size, self.size),
            Seat::TOP => vector(self.size, 0),
            Seat::LEFT => vector(0, 0),
            _ => vector(0, self.size),
        };
        origin + self.direction(point)
    }

    pub(crate) fn disc(self, disc: Disc) -> Disc {
        Disc { centre: self.point(disc.centre), velocity: self.direction(disc.velocity), radius: disc.radius }
    }

    /// Converts a paddle's position along its wall.
    pub(crate) fn along(self, position: i32) -> i32 {
        if matches!(self.seat, Seat::RIGHT | Seat::TOP) { self.size - position } else { position }
    }
}
