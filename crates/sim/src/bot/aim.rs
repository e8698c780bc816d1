//! Where a bot sends a ball.

use super::sight::Sight;
use crate::CellRole;
use crate::board::Board;
use crate::geometry::{Angle, Vector, vector};
use crate::seat_space::SeatSpace;

/// The angle from `from` to the end of the facing goal that its paddle is farther from, if a rival guards it.
pub(super) fn open_goal(sight: Sight, from: Vector) -> Option<Angle> {
    let (arena, facing) = (sight.mode.arena, sight.space.seat.opposite());
    let rival =
        sight.state.active(facing).filter(|_| !sight.mode.sides().are_allies(sight.space.seat, facing))?;
    let post = arena.corner + arena.cell;
    let end =
        if sight.space.along(rival.paddle.position) < arena.size / 2 { arena.size - post } else { post };
    Some(Angle::towards(vector(end, arena.size) - from))
}

/// The angle to the cell with the highest `worth` that a ball from `from` can hit; the nearest if several tie.
pub(super) fn best_angle(
    board: Board,
    space: SeatSpace,
    from: Vector,
    widest: i32,
    worth: impl Fn(Board, u16) -> u8,
) -> Option<Angle> {
    let has_obstacles = board.mode.kinds.iter().any(|kind| kind.role != CellRole::Brick);
    let mut best = None;
    for (cell, _) in (0..=u16::MAX).zip(&board.grid.life).filter(|(_, life)| **life > 0) {
        let worth = worth(board, cell);
        let target = space.point(board.rect(board.square(cell)).centre());
        let way = target - from;
        let rank = (u8::MAX - worth, way.length_squared(), way.x);
        if worth == 0 || way.y <= 0 || best.is_some_and(|(best, _)| best < rank) {
            continue;
        }
        let angle = Angle::towards(way);
        let is_clear = || !has_obstacles || is_in_sight(board, space.point(from), space.point(target));
        if angle.0.abs() <= widest && is_clear() {
            best = Some((rank, angle));
        }
    }
    best.map(|(_, angle)| angle)
}

/// Whether no wall or gate lies between the two points.
fn is_in_sight(board: Board, from: Vector, to: Vector) -> bool {
    let way = to - from;
    let steps = 3 * way.x.abs().max(way.y.abs()) / board.mode.arena.cell + 1;
    (1..steps).all(|step| !board.is_solid(board.square_at(from + way.scaled(step, steps)), true))
}
