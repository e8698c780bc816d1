//! Checks a restored state, so that no saved bytes can make play panic.

use crate::geometry::{Disc, vector};
use crate::physics::{BallState, MOST_PICKUPS, PhysicsState, PlayerState};
use crate::seat_space::SeatSpace;
use crate::units::LONGEST_MATCH_SECONDS;
use crate::{Course, Mode, PHYSICS_HZ, Pickup};

/// The error names the part that does not fit the mode.
pub(super) fn validate(mode: &Mode, state: &PhysicsState) -> Result<(), &'static str> {
    let require = |holds: bool, part| if holds { Ok(()) } else { Err(part) };
    require(PHYSICS_HZ.contains(&state.physics_hz), "the tick rate")?;
    require(state.elapsed <= LONGEST_MATCH_SECONDS * u32::from(state.physics_hz), "the time played")?;

    let (cells, grid) = (usize::from(mode.arena.cells).pow(2), &state.grid);
    require(grid.life.len() == cells && grid.kind.len() == cells, "the size of the board")?;
    require(grid.kind.iter().all(|&kind| usize::from(kind) < mode.kinds.len()), "the kinds of cell")?;

    let ids = state.balls.iter().map(|ball| ball.id).chain([state.next_ball]);
    require(ids.is_sorted_by(|a, b| a < b) && state.next_ball.0 <= u32::MAX / 2, "the balls' ids")?;
    require(state.balls.len() <= mode.ball.count_cap, "the number of balls")?;
    require(state.balls.iter().all(|ball| is_valid_ball(mode, state, ball)), "a ball")?;
    require(
        state.pickups.len() <= MOST_PICKUPS && state.next_pickup.0 <= u32::MAX / 2,
        "the number of pickups",
    )?;
    require(state.pickups.iter().all(|pickup| is_valid_pickup(mode, state, pickup)), "a pickup")?;
    require(state.seated().all(|seat| mode.seats().contains(&seat)), "the seats in play")?;
    require(state.players.iter().flatten().all(|player| is_valid_player(mode, state, player)), "a paddle")
}

fn is_valid_ball(mode: &Mode, state: &PhysicsState, ball: &BallState) -> bool {
    let Disc { centre, velocity, radius } = ball.disc;
    let (cap, largest) =
        (mode.motion(state.physics_hz).speed_cap, mode.ball.radius_cap.max(mode.ball.radius));
    [centre.x, centre.y].iter().all(|part| (0..=mode.arena.size).contains(part))
        && [velocity.x, velocity.y].iter().all(|part| (-cap..=cap).contains(part))
        && (mode.ball.radius..=largest).contains(&radius)
        && (0..=largest - radius).contains(&ball.growth_due)
        && [ball.owner, ball.brought_by].into_iter().flatten().all(|seat| state.player(seat).is_some())
}

fn is_valid_pickup(mode: &Mode, state: &PhysicsState, pickup: &Pickup) -> bool {
    let (Course { x, y, vx, vy }, space) =
        (pickup.course, SeatSpace { seat: pickup.seat, size: mode.arena.size });
    let fall =
        mode.pickups.map(|settings| space.direction(vector(0, -settings.speed.per_tick(state.physics_hz))));
    [x, y].iter().all(|part| (0..=mode.arena.size).contains(part)) && fall == Some(vector(vx, vy))
}

fn is_valid_player(mode: &Mode, state: &PhysicsState, player: &PlayerState) -> bool {
    let speed = mode.motion(state.physics_hz).paddle_speed;
    (0..=mode.arena.size).contains(&player.paddle.position)
        && (-speed..=speed).contains(&player.paddle.velocity)
        && [mode.paddle.length, mode.power_ups.wide_length, mode.power_ups.narrow_length]
            .contains(&player.standing.length)
}
