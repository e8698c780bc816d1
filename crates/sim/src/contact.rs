//! Bounces, as pure functions of what a snapshot shows. The browser predicts with a copy of them.
//!
//! A ball touches what its next step would overlap, and turns before it takes that step. So a contact
//! changes only velocity, no ball is ever inside anything solid, and one touch cannot count twice.

use crate::board::{Board, Square};
use crate::geometry::{Angle, Disc, Rect, Vector, scale, vector};
use crate::setup::Version;
use crate::units::THOUSAND;
use crate::{Arena, Motion};
use std::cmp::Ordering;

/// A paddle's shape and motion on one tick, in the `SeatSpace` of its seat.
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

pub(crate) struct Rebound {
    pub velocity: Vector,
    /// The second is there in a corner or a tight gap.
    pub struck: [Option<Square>; 2],
}

/// Turns a ball whose next step is blocked by a brick, a gate or a wall.
/// `reverse` is the velocity that undoes its last step.
pub(crate) fn rebound(
    board: Board,
    ball: Disc,
    phasing: bool,
    reverse: Vector,
    version: Version,
) -> Option<Rebound> {
    let first = obstacle(board, ball, phasing)?;
    let is_covered = |inwards: Vector| board.is_solid(first - inwards, phasing);
    let reflected = reflect(ball, board.rect(first), is_covered, version);
    Some(match obstacle(board, ball.moving(reflected), phasing) {
        None => Rebound { velocity: reflected, struck: [Some(first), None] },
        Some(second) => {
            Rebound { velocity: reverse, struck: [Some(first), (second != first).then_some(second)] }
        }
    })
}

/// The solid square that the ball's next step meets first.
fn obstacle(board: Board, ball: Disc, phasing: bool) -> Option<Square> {
    for place in ball.path() {
        let mut nearest = None;
        for square in board.squares_near(place, ball.radius) {
            if !board.is_solid(square, phasing) {
                continue;
            }
            let rect = board.rect(square);
            let gap = rect.gap_from(place);
            let gap_now = rect.gap_from(ball.centre).length_squared();
            if gap.is_shorter_than(ball.radius) && gap.length_squared() < gap_now {
                // Ties go by the ball's own left and right, which no seat can tell from another's.
                let rank = (gap.length_squared(), gap_now, ball.velocity.cross(rect.centre() - ball.centre));
                if nearest.is_none_or(|(best, _)| rank < best) {
                    nearest = Some((rank, square));
                }
            }
        }
        if let Some((_, square)) = nearest {
            return Some(square);
        }
    }
    None
}

/// Whether the step that `before` takes brings it onto a square that it was not on.
pub(crate) fn enters(board: Board, before: Disc, square: Square) -> bool {
    let rect = board.rect(square);
    !before.overlaps(rect) && before.path().any(|place| before.at(place).overlaps(rect))
}

/// Reverses the component of the velocity that does most to close the gap, so the gap can only widen.
///
/// `is_covered` takes the inward normal of a face, and says whether a solid neighbour lies against it.
/// Such a face is a seam, and cannot be struck.
fn reflect(ball: Disc, rect: Rect, is_covered: impl Fn(Vector) -> bool, version: Version) -> Vector {
    let x_against_y = match version {
        Version::V1 => closing_from_here(ball, rect, is_covered),
        Version::V2 => closing_at_first_touch(ball, rect, is_covered),
    };
    let Vector { x, y } = ball.velocity;
    match x_against_y {
        Ordering::Greater => vector(-x, y),
        Ordering::Less => vector(x, -y),
        Ordering::Equal => vector(-x, -y),
    }
}

/// Compares how fast x and y close the gap at the point where the ball first touches.
///
/// Mirrored so that the ball goes right and down at (vx, vy), the two are equal at one point of the top left
/// corner: where the gap lies along (vy, vx). The line of a ball that touches there passes the corner at
/// a distance of `radius * (vx² - vy²) / speed²`. So the line alone decides, exactly and at any tick rate.
fn closing_at_first_touch(ball: Disc, rect: Rect, is_covered: impl Fn(Vector) -> bool) -> Ordering {
    let sign = vector(ball.velocity.x.signum(), ball.velocity.y.signum());
    match (is_covered(vector(sign.x, 0)), is_covered(vector(0, sign.y))) {
        (true, true) => return Ordering::Equal,
        (true, false) => return Ordering::Less,
        (false, true) => return Ordering::Greater,
        (false, false) => {}
    }
    let corner = vector(
        if sign.x > 0 { rect.min.x } else { rect.max.x },
        if sign.y > 0 { rect.min.y } else { rect.max.y },
    );
    let [vx, vy] = [ball.velocity.x, ball.velocity.y].map(i128::from);
    let offset = i128::from(ball.velocity.cross(corner - ball.centre)) * i128::from(sign.x * sign.y);
    let balanced = i128::from(ball.radius) * (vx * vx - vy * vy);
    // `balanced` against `offset * speed`, as squares that keep their signs.
    (balanced * balanced.abs()).cmp(&(offset * offset.abs() * (vx * vx + vy * vy)))
}

/// The same comparison from the ball's position, which may be a whole step short of the touch.
fn closing_from_here(ball: Disc, rect: Rect, is_covered: impl Fn(Vector) -> bool) -> Ordering {
    let gap = rect.gap_from(ball.centre);
    let closing = |gap: Vector| {
        if is_covered(vector(gap.x.signum(), gap.y.signum())) { 0 } else { gap.dot(ball.velocity) }
    };
    closing(vector(gap.x, 0)).cmp(&closing(vector(0, gap.y)))
}
