//! What is coming at one seat's wall.

use crate::contact::paddle::PaddleCollider;
use crate::geometry::{Disc, vector};
use crate::physics::PhysicsState;
use crate::seat_space::SeatSpace;
use crate::{BallId, Mode, Pickup};

/// A match as one player sees it. Places are in that seat's space.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub mode: &'a Mode,
    pub state: &'a PhysicsState,
    pub space: SeatSpace,
    pub paddle: PaddleCollider,
    pub paddle_speed: i32,
}

/// Where and when a ball will reach the paddle's face, if it meets only side walls on its way.
#[derive(Clone, Copy)]
pub(crate) struct Intercept {
    pub id: BallId,
    pub ball: Disc,
    pub along: i32,
    pub ticks: i32,
}

/// Where and when a pickup will reach the paddle's face.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub pickup: Pickup,
    pub along: i32,
    pub ticks: i32,
    /// The ticks until it is gone.
    pub ticks_to_wall: i32,
    /// How far from it the paddle's centre can be and still catch it.
    pub reach: i32,
}

impl Intercept {
    /// The same for as long as the ball meets nothing but side walls.
    pub(crate) fn approach(self) -> (BallId, i32) {
        (self.id, self.ball.velocity.y)
    }
}

impl Sight<'_> {
    /// The balls that are on their way to the goal, or to within a cell of it.
    pub(crate) fn intercepts(self) -> impl Iterator<Item = Intercept> {
        let (arena, space) = (self.mode.arena, self.space);
        self.state.balls.iter().filter_map(move |live| {
            let ball = space.disc(live.disc.moving(live.velocity()));
            if ball.velocity.y >= 0 || !self.mode.can_score_on(live.owner, space.seat) {
                return None;
            }
            let ticks = (ball.centre.y - arena.paddle_depth - ball.radius).max(0) / -ball.velocity.y;
            let span = i64::from(space.size - 2 * ball.radius).max(1);
            let straight =
                i64::from(ball.centre.x - ball.radius) + i64::from(ball.velocity.x) * i64::from(ticks);
            let along = ball.radius + (span - (straight.rem_euclid(2 * span) - span).abs()) as i32;
            let is_threat = along.min(space.size - along) + arena.cell >= arena.corner;
            is_threat.then_some(Intercept { id: live.id, ball, along, ticks })
        })
    }

    /// The first ball to arrive of those that the paddle can get to, or else of all.
    pub(crate) fn most_urgent(self) -> Option<Intercept> {
        self.intercepts().min_by_key(|intercept| {
            let distance =
                (intercept.along - self.paddle.position).abs() - self.paddle.reach(intercept.ball.radius);
            (distance > intercept.ticks.saturating_mul(self.paddle_speed), intercept.ticks)
        })
    }

    pub(crate) fn landings(self) -> impl Iterator<Item = Landing> {
        let radius = self.mode.pickups.map_or(0, |settings| settings.radius);
        self.state.pickups.iter().filter(move |pickup| pickup.seat == self.space.seat).map(move |&pickup| {
            let place = self.space.point(vector(pickup.course.x, pickup.course.y));
            let speed = (pickup.course.vx + pickup.course.vy).abs();
            Landing {
                pickup,
                along: place.x,
                ticks: (place.y - self.mode.arena.paddle_depth - radius).max(0) / speed,
                ticks_to_wall: place.y / speed,
                reach: self.paddle.reach(radius),
            }
        })
    }

    /// The ticks that the paddle takes from one place to another, at full speed.
    pub(crate) fn ticks_between(self, from: i32, to: i32) -> i32 {
        (to - from).abs() / self.paddle_speed
    }
}
