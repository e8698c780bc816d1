//! Integer vectors, boxes and directions.
//!
//! Every division here rounds towards zero, so a result is the same after a quarter turn.

use crate::Seat;
use std::ops::{Add, Neg, Sub};

/// A point, or a velocity per tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Vector {
    pub x: i32,
    pub y: i32,
}

pub(crate) const fn vector(x: i32, y: i32) -> Vector {
    Vector { x, y }
}

impl Vector {
    pub(crate) fn dot(self, other: Vector) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    pub(crate) fn cross(self, other: Vector) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    pub(crate) fn length_squared(self) -> i64 {
        self.dot(self)
    }

    /// Rounded up, so that a speed survives the rounding down in [`Angle::velocity`].
    pub(crate) fn length(self) -> i32 {
        let squared = self.length_squared();
        let root = squared.isqrt();
        (root + i64::from(root * root < squared)) as i32
    }

    pub(crate) fn is_shorter_than(self, length: i32) -> bool {
        self.length_squared() < i64::from(length).pow(2)
    }

    pub(crate) fn scaled(self, numerator: i32, denominator: i32) -> Vector {
        vector(scale(self.x, numerator, denominator), scale(self.y, numerator, denominator))
    }
}

pub(crate) fn scale(value: i32, numerator: i32, denominator: i32) -> i32 {
    (i64::from(value) * i64::from(numerator) / i64::from(denominator)) as i32
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        vector(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Vector;

    fn sub(self, other: Vector) -> Vector {
        vector(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Vector;

    fn neg(self) -> Vector {
        vector(-self.x, -self.y)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub min: Vector,
    pub max: Vector,
}

impl Rect {
    /// The shortest vector from `point` to the box. Zero from inside it.
    pub(crate) fn gap_from(self, point: Vector) -> Vector {
        vector(point.x.clamp(self.min.x, self.max.x), point.y.clamp(self.min.y, self.max.y)) - point
    }

    pub(crate) fn centre(self) -> Vector {
        vector(self.min.x.midpoint(self.max.x), self.min.y.midpoint(self.max.y))
    }
}

/// A ball's shape and motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Disc {
    pub centre: Vector,
    pub velocity: Vector,
    pub radius: i32,
}

impl Disc {
    /// The larger of the velocity's two components, without its sign.
    pub(crate) fn stride(self) -> i32 {
        self.velocity.x.abs().max(self.velocity.y.abs())
    }

    /// Places along the next step, up to its end. They are at most a radius apart, so nothing fits between.
    pub(crate) fn path(self) -> impl Iterator<Item = Vector> {
        let longest = self.stride();
        let count = if longest < self.radius { 1 } else { longest / self.radius + 1 };
        (1..count + 1).map(move |index| {
            self.centre + if index == count { self.velocity } else { self.velocity.scaled(index, count) }
        })
    }

    pub(crate) fn overlaps(self, rect: Rect) -> bool {
        rect.gap_from(self.centre).is_shorter_than(self.radius)
    }

    pub(crate) fn at(self, centre: Vector) -> Disc {
        Disc { centre, ..self }
    }

    pub(crate) fn moving(self, velocity: Vector) -> Disc {
        Disc { velocity, ..self }
    }
}

/// An angle from the y axis, as 1024 times the tangent of its half. That makes sine and cosine fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Angle(pub i32);

impl Angle {
    const RIGHT_ANGLE: i32 = 1024;
    /// 64 degrees.
    pub(crate) const WIDEST: i32 = 640;
    /// 3.6 degrees. A ball sent straighter could shuttle between two walls for good.
    pub(crate) const NARROWEST: i32 = 32;

    /// The angle of a direction whose y is positive.
    pub(crate) fn towards(direction: Vector) -> Angle {
        Angle(scale(direction.x, Angle::RIGHT_ANGLE, (direction.length() + direction.y).max(1)))
    }

    /// Neither component is ever zero.
    pub(crate) fn velocity(self, speed: i32) -> Vector {
        let (tangent, one) = (self.0.abs(), Angle::RIGHT_ANGLE);
        let whole = one * one + tangent * tangent;
        let x = scale(speed, 2 * tangent * one, whole).max(1);
        let y = scale(speed, one * one - tangent * tangent, whole).max(1);
        vector(if self.0 < 0 { -x } else { x }, y)
    }
}

/// Coordinates in which x runs along the seat's wall and y is the distance from it. Paddle code is written once in
/// them, so no seat is favoured.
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
