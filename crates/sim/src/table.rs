//! Everything physical in a match, as plain data.

use crate::bot::Bot;
use crate::contact::paddle::Bat;
use crate::geometry::Disc;
use crate::random::Random;
use crate::side::Side;
use crate::{Ball, BallId, BallTraits, Course, Grid, Paddle, SEATS, Seat, Standing, Steering, Tick};
use serde::{Deserialize, Serialize};

/// Saved field by field, in this order: see `world/save.rs` before changing it or its parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Table {
    pub physics_hz: u16,
    pub start: Tick,
    /// Ticks played.
    pub elapsed: u32,
    pub random: Random,
    pub grid: Grid,
    /// In order of id.
    pub balls: Vec<LiveBall>,
    pub next_ball: BallId,
    pub guards: [Option<Guard>; SEATS],
}

impl Table {
    pub(crate) fn tick(&self) -> Tick {
        self.start + self.elapsed
    }

    pub(crate) fn guard(&self, seat: Seat) -> Option<&Guard> {
        self.guards[seat.index()].as_ref()
    }

    /// The seats that are taken, by players who are in or out.
    pub(crate) fn seated(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.guard(seat).is_some())
    }

    /// The seat's player, unless out.
    pub(crate) fn active(&self, seat: Seat) -> Option<&Guard> {
        self.guard(seat).filter(|guard| !guard.standing.out)
    }

    pub(crate) fn ball_index(&self, id: BallId) -> Option<usize> {
        self.balls.iter().position(|ball| ball.id == id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LiveBall {
    pub id: BallId,
    pub disc: Disc,
    pub owner: Option<Seat>,
    /// The player who brought it, and with whom it goes.
    pub brought_by: Option<Seat>,
    pub mass: u16,
    pub fast: bool,
    pub phasing_until: Option<Tick>,
    /// `None` for a permanent ball.
    pub expires: Option<Tick>,
    /// Radius that it has won, and gains as soon as it has the room.
    pub growth_due: i32,
    /// Speed-ups that it has won, and gains as soon as its way is clear.
    pub boosts_due: u8,
    pub idle: Idle,
    /// Its velocity has changed on this tick, and clients are yet to be told.
    #[serde(skip)]
    pub turned: bool,
}

/// Ticks since a ball last did each thing that shows it is not in a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Idle {
    pub since_brick: u16,
    pub since_brick_or_paddle: u16,
    pub since_brick_or_edge: u16,
}

impl LiveBall {
    pub(crate) fn is_phasing(&self) -> bool {
        self.phasing_until.is_some()
    }

    pub(crate) fn course(&self) -> Course {
        let Disc { centre, velocity, .. } = self.disc;
        Course { x: centre.x, y: centre.y, vx: velocity.x, vy: velocity.y }
    }

    pub(crate) fn traits(&self) -> BallTraits {
        BallTraits {
            radius: self.disc.radius,
            mass: self.mass,
            permanent: self.expires.is_none(),
            fast: self.fast,
            phasing_until: self.phasing_until,
        }
    }

    pub(crate) fn seen(&self) -> Ball {
        Ball { id: self.id, course: self.course(), owner: self.owner, traits: self.traits() }
    }
}

/// A seat's player, as far as physics goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Guard {
    pub paddle: Paddle,
    pub steering: Steering,
    pub standing: Standing,
    pub wide_until: Option<Tick>,
    pub bot: Option<Bot>,
}

impl Guard {
    /// The paddle's next step: at full speed, but never past its target or a side wall.
    pub(crate) fn next_velocity(&self, arena_size: i32, speed: i32) -> i32 {
        let goal = match self.steering {
            _ if self.standing.out => return 0,
            Steering::Stop => self.paddle.position,
            Steering::Lower => 0,
            Steering::Raise => arena_size,
            Steering::Target(position) => position,
        };
        let half = (self.standing.length / 2).min(arena_size / 2);
        (goal.clamp(half, arena_size - half) - self.paddle.position).clamp(-speed, speed)
    }

    pub(crate) fn bat(&self, side: Side) -> Bat {
        Bat {
            position: side.along(self.paddle.position),
            length: self.standing.length,
            velocity: side.along(self.paddle.velocity) - side.along(0),
        }
    }
}
