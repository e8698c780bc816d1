//! A ball against a paddle, in the `SeatSpace` of the paddle's seat.

use crate::geometry::{Angle, Disc, Rect, Vector, scale, vector};
use crate::units::THOUSAND;
use crate::{Arena, Motion};

/// A paddle's shape and motion on one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PaddleCollider {
    /// Of its centre.
    pub position: i32,
    pub length: i32,
    /// How far it moved on this tick.
    pub velocity: i32,
}

impl PaddleCollider {
    pub(crate) fn rect(self, arena: Arena) -> Rect {
        let half = self.length / 2;
        Rect { min: vector(self.position - half, 0), max: vector(self.position + half, arena.paddle_depth) }
    }

    /// How far from the paddle's centre a ball's centre can be and still touch.
    pub(crate) fn reach(self, radius: i32) -> i32 {
        self.length / 2 + radius
    }

    /// Whether the ball bounces off this paddle now. `owned` says that it belongs to the paddle's player.
    pub(crate) fn meets(self, arena: Arena, ball: Disc, owned: bool) -> bool {
        let rect = self.rect(arena);
        if !ball.overlaps(rect) && !ball.path().any(|place| ball.at(place).overlaps(rect)) {
            return false;
        }
        if ball.velocity.y < 0 {
            return true;
        }
        // A ball on its way out can only meet an end, as the touch begins. One that this paddle sent is
        // left to part from it.
        let closing = ball.velocity - vector(self.velocity, 0);
        let meets_end = i64::from(rect.gap_from(ball.centre).x) * i64::from(closing.x) > 0;
        !owned && meets_end && !ball.at(ball.centre - closing).overlaps(rect)
    }

    /// The velocity with which the ball leaves.
    pub(crate) fn return_velocity(self, arena: Arena, motion: Motion, ball: Disc) -> Vector {
        let offset = ball.centre.x - self.position;
        let angle = scale(offset.abs(), Angle::WIDEST, self.reach(ball.radius));
        let angle = angle.clamp(Angle::NARROWEST, Angle::WIDEST);

        // In a corner the ball goes away from the side wall, so that nothing can crush it there.
        let corner = 2 * arena.paddle_depth + ball.radius;
        let rightwards = match offset {
            _ if ball.centre.x < corner => true,
            _ if ball.centre.x > arena.size - corner => false,
            0 => ball.velocity.x > 0,
            _ => offset > 0,
        };

        let pushed = ball.velocity.length()
            + scale(self.velocity.abs(), motion.paddle_push, THOUSAND as i32)
            + motion.return_gain;
        let speed = pushed.max(motion.return_speed_min).min(motion.return_speed_max).min(motion.speed_cap);
        Angle(if rightwards { angle } else { -angle }).velocity(speed)
    }
}
