//! One ball, followed through its updates.

use super::violation::{ViolationKind, require};
use crate::geometry::{Disc, Vector, vector};
use crate::{BallId, Event, SEATS, Seat, Tick, Update, World};

/// One ball's state, rebuilt from its updates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub id: BallId,
    /// `None` between its spawn and its first course.
    pub centre: Option<Vector>,
    pub velocity: Vector,
    pub owner: Option<Seat>,
    pub phasing: bool,
    pub smashed: bool,
    /// When it last changed its angle or hit a brick.
    pub progress: Tick,
    /// The paddle that it last bounced off, if it has met nothing since.
    pub paddle: Option<Seat>,
    /// Whether it has scored on each wall, and has neither got away from that wall nor met a cell since.
    pub pinned: [bool; SEATS],
}

impl Track {
    pub(super) fn new(id: BallId, owner: Option<Seat>, tick: Tick) -> Track {
        let (centre, velocity) = (None, Vector::default());
        Track {
            id,
            centre,
            velocity,
            owner,
            phasing: false,
            smashed: false,
            progress: tick,
            paddle: None,
            pinned: [false; SEATS],
        }
    }

    pub(super) fn turn(
        &mut self,
        tick: Tick,
        centre: Vector,
        velocity: Vector,
        met_cell: bool,
    ) -> Result<(), ViolationKind> {
        require(
            self.centre.replace(centre).is_none_or(|led_to| led_to == centre),
            ViolationKind::BallJumped(self.id),
        )?;
        let old = std::mem::replace(&mut self.velocity, velocity);
        if (old.x.abs(), old.y.abs()) != (velocity.x.abs(), velocity.y.abs()) {
            self.progress = tick;
        }
        if met_cell {
            (self.paddle, self.pinned) = (None, [false; SEATS]);
        }
        Ok(())
    }
}

/// A ball that hits bricks must turn, and one that hits a single brick must leave by a face that is open.
pub(super) fn check_hit(
    world: &World,
    track: &Track,
    cell: u16,
    updates: &[Update],
) -> Result<(), ViolationKind> {
    let (id, board) = (track.id, world.board());
    let Some(index) = world.state.ball_index(id).filter(|_| !track.phasing) else { return Ok(()) };
    let ball = world.state.balls[index].disc;
    let across = track.velocity.x.signum() != ball.velocity.x.signum();
    let down = track.velocity.y.signum() != ball.velocity.y.signum();
    if (across && down) || has_bounced(id, updates) {
        return Ok(());
    }
    require(across || down, ViolationKind::NotReflected(id))?;

    let square = board.square(cell);
    let gap = board.rect(square).gap_from(ball.centre);
    let face = if across { vector(gap.x.signum(), 0) } else { vector(0, gap.y.signum()) };
    let neighbour = board.cell(square - face);
    let is_new = |update: &Update| match update.event {
        Event::Cell { cell, .. } => Some(cell) == neighbour,
        _ => false,
    };
    let covered = board.is_solid(square - face, false) && !updates.iter().any(is_new);
    require(face != Vector::default() && !covered, ViolationKind::Sideways(id))
}

/// Whether a ball that has turned here may have done so off a cell. A wall or gate cell emits no update, so it is
/// inferred: nothing else explains the turn, or one lies within a step and may have turned the ball a second time.
pub(super) fn may_have_met_cell(world: &World, id: BallId, centre: Vector, updates: &[Update]) -> bool {
    let board = world.board();
    let radius = world.state.ball_index(id).map_or(0, |index| world.state.balls[index].disc.radius);
    let reach = Disc { centre, velocity: Vector::default(), radius: radius + world.motion.speed_cap };
    let is_obstacle = |square| board.cell(square).is_some() && board.is_solid(square, true);
    !has_bounced(id, updates)
        || board
            .squares_near(centre, reach.radius)
            .any(|square| is_obstacle(square) && reach.overlaps(board.rect(square)))
}

fn has_bounced(ball: BallId, updates: &[Update]) -> bool {
    updates.iter().any(|update| matches!(update.event, Event::Bounce { id, .. } if id == ball))
}
