//! A match as bytes: a format number, a body in postcard form, and a checksum of both.
//!
//! | format | body |
//! |---|---|
//! | 1 | The state, as `v1` lays it out. The match is of simulation version 1. |
//! | 2 | The simulation version, and then the same. |
//! | 3 | The simulation version, the same, and then what `v3` adds. |
//! | 4 | As 3, and then what `v4` adds. The match is a run. |
//!
//! A hash covers these bytes and replays record it, so a state is always saved in the oldest format that holds it.
//!
//! Each layout has types of its own, which never change, and conversions to and from the live ones. A new
//! field in a match stops those conversions from compiling until it is given a place in a new format. The
//! matches in `tests/matches/saved` hold each format to its bytes.

mod v1;
mod v3;
mod v4;

use crate::geometry::{Disc, SeatSpace, vector};
use crate::physics::{BOLT_SPEED, BallState, MOST_PICKUPS, PhysicsState};
use crate::setup::Version;
use crate::units::LONGEST_MATCH_SECONDS;
use crate::{Course, Mode, PHYSICS_HZ, Pickup, PickupKind, SIM_VERSION, Seat, World};
use std::sync::Arc;
use v3::Additions;
use v4::SavedRun;

const NEWEST_FORMAT: u8 = 4;

/// Why saved bytes cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    #[error("the match was saved in format {0}, and this version reads formats 1 to {NEWEST_FORMAT}")]
    Format(u8),
    #[error("the saved match is damaged or cut short")]
    Damaged,
    #[error("the saved match does not fit its mode, in {0}")]
    Invalid(&'static str),
    #[error("the match needs simulation version {0}, and the newest here is {SIM_VERSION}")]
    Simulation(u32),
}

impl World {
    /// All of the state but the mode, which the caller keeps.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = self.encode();
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Equal for equal states, on every machine.
    pub fn hash(&self) -> u64 {
        checksum(&self.encode())
    }

    fn encode(&self) -> Vec<u8> {
        let buffer = Vec::with_capacity(4 * self.state.grid.life.len() + 512);
        let saved = v1::save(&self.state, &self.rules);
        let additions = Additions::of(&self.state, &self.rules);
        let encoded = match self.state.version {
            _ if let Some(run) = &self.state.run => {
                postcard::to_extend(&(4u8, self.sim_version(), saved, additions, SavedRun::of(run)), buffer)
            }
            _ if additions != Additions::default() => {
                postcard::to_extend(&(3u8, self.sim_version(), saved, additions), buffer)
            }
            Version::V1 => postcard::to_extend(&(1u8, saved), buffer),
            Version::V2 => postcard::to_extend(&(2u8, self.sim_version(), saved), buffer),
        };
        encoded.expect("plain data can be encoded")
    }

    /// Resumes a saved match at its exact tick, by the simulation version that it began with.
    /// Whatever the bytes, a world that this returns can be played.
    pub fn restore(mode: Arc<Mode>, bytes: &[u8]) -> Result<World, RestoreError> {
        let (format, version, body) = open(bytes)?;
        let (saved, rest) = postcard::take_from_bytes(body).map_err(|_| RestoreError::Damaged)?;
        let additions =
            if format < 3 { Ok((Additions::default(), rest)) } else { postcard::take_from_bytes(rest) };
        let (additions, rest) = additions.map_err(|_| RestoreError::Damaged)?;
        let run = (format == 4).then(|| postcard::take_from_bytes::<SavedRun>(rest)).transpose();
        let (run, rest) =
            run.map_err(|_| RestoreError::Damaged)?.map_or((None, rest), |(run, rest)| (Some(run), rest));
        if !rest.is_empty() {
            return Err(RestoreError::Damaged);
        }
        let (mut state, mut rules) = v1::restore(saved, version);
        additions.restore(&mut state, &mut rules).ok_or(RestoreError::Damaged)?;
        if run.is_some() || mode.run.is_some() {
            let run = run
                .zip(mode.run.as_ref())
                .and_then(|(it, run)| it.restore(run, &state, rules.levels.current));
            state.run = Some(Box::new(run.ok_or(RestoreError::Invalid("the run"))?));
        }
        validate(&mode, &state)
            .and_then(|()| rules.validate(&mode, &state))
            .map_err(RestoreError::Invalid)?;
        Ok(World::assemble(mode, state, rules))
    }
}

/// Checks the envelope, and gives its format, the match's version and its encoded state.
fn open(bytes: &[u8]) -> Result<(u8, Version, &[u8]), RestoreError> {
    let (contents, sum) = bytes.split_last_chunk().ok_or(RestoreError::Damaged)?;
    let (&format, body) = contents.split_first().ok_or(RestoreError::Damaged)?;
    let (number, state) = match format {
        1..=NEWEST_FORMAT if checksum(contents) != u64::from_le_bytes(*sum) => {
            return Err(RestoreError::Damaged);
        }
        1 => (1, body),
        2..=NEWEST_FORMAT => postcard::take_from_bytes(body).map_err(|_| RestoreError::Damaged)?,
        _ => return Err(RestoreError::Format(format)),
    };
    Ok((format, Version::numbered(number).ok_or(RestoreError::Simulation(number))?, state))
}

/// FNV-1a.
fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// Checks a restored state, so that no saved bytes can make play panic. The error names the part that does not fit the mode.
fn validate(mode: &Mode, state: &PhysicsState) -> Result<(), &'static str> {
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
    require(state.seated().all(|seat| is_valid_player(mode, state, seat)), "a paddle")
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
    let speed = BOLT_SPEED.per_tick(state.physics_hz);
    let is_on_course = match pickup.kind {
        PickupKind::Bolt => {
            [vx, vy].iter().all(|part| (-speed..=speed).contains(part))
                && space.direction(vector(vx, vy)).y < 0
        }
        _ => fall == Some(vector(vx, vy)),
    };
    [x, y].iter().all(|part| (0..=mode.arena.size).contains(part)) && is_on_course
}

fn is_valid_player(mode: &Mode, state: &PhysicsState, seat: Seat) -> bool {
    let Some(player) = state.player(seat) else { return true };
    let speed = mode.motion(state.physics_hz).paddle_speed;
    (0..=mode.arena.size).contains(&player.paddle.position)
        && (-speed..=speed).contains(&player.paddle.velocity)
        && [mode.paddle.length, mode.power_ups.wide_length, mode.power_ups.narrow_length]
            .map(|length| state.paddle_length(seat, length))
            .contains(&player.standing.length)
}

#[cfg(test)]
mod tests;
