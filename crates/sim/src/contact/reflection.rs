//! The axis on which a ball turns from a square.

use crate::geometry::{Disc, Rect, Vector, vector};
use crate::version::Version;
use std::cmp::Ordering;

/// Reverses the component of the velocity that does most to close the gap, so the gap can only widen.
///
/// `is_covered` takes the inward normal of a face, and says whether a solid neighbour lies against it.
/// Such a face is a seam, and cannot be struck.
pub(super) fn reflect(
    ball: Disc,
    rect: Rect,
    is_covered: impl Fn(Vector) -> bool,
    version: Version,
) -> Vector {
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
