//! The arena as one seat sees it. Rules are written once in this frame, so no seat is favoured.

use crate::Seat;
use crate::geometry::{Disc, Vector, vector};

/// In a side's frame x runs along the wall and y is the distance from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub seat: Seat,
    /// The length of a wall.
    pub size: i32,
}

impl Side {
    /// A velocity from the arena's frame to this one, or back: the map is its own inverse.
    pub(crate) fn turn(self, Vector { x, y }: Vector) -> Vector {
        match self.seat {
            Seat::RIGHT => vector(-y, -x),
            Seat::TOP => vector(-x, y),
            Seat::LEFT => vector(y, x),
            _ => vector(x, -y),
        }
    }

    /// A point from the arena's frame to this one, or back.
    pub(crate) fn place(self, point: Vector) -> Vector {
        let origin = match self.seat {
            Seat::RIGHT => vector(self.size, self.size),
            Seat::TOP => vector(self.size, 0),
            Seat::LEFT => vector(0, 0),
            _ => vector(0, self.size),
        };
        origin + self.turn(point)
    }

    pub(crate) fn disc(self, disc: Disc) -> Disc {
        Disc { centre: self.place(disc.centre), velocity: self.turn(disc.velocity), radius: disc.radius }
    }

    /// A paddle's position from the arena's frame to this one, or back.
    pub(crate) fn along(self, position: i32) -> i32 {
        if matches!(self.seat, Seat::RIGHT | Seat::TOP) { self.size - position } else { position }
    }
}
