//! A ball against bricks, gates and walls.

use super::reflection::reflect;
use crate::board::{Board, Square};
use crate::geometry::{Disc, Vector};
use crate::version::Version;

pub(crate) struct Rebound {
    pub velocity: Vector,
    /// The second is there in a corner or a tight gap.
    pub struck: [Option<Square>; 2],
}

/// Turns a ball whose next step is blocked. `reverse` is the velocity that undoes its last step.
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
