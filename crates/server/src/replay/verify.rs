//! Checking a replay against its own journal.

use super::error::ReplayError;
use super::file::{self, Replay};
use super::rerun::rerun;
use super::write::roster;
use crate::room::Journal;
use brickpong_protocol::{GameOver, binary};
use brickpong_sim::{Mode, PHYSICS_HZ, SIM_VERSION, Setup};
use std::sync::Arc;

/// Plays a replay file through again from its causes, and gives its result if all that it records follows
/// from them.
pub fn verify_replay(file: &[u8]) -> Result<GameOver, ReplayError> {
    let Replay { header, journal, batches } = file::read(file)?;
    if header.sim_version != SIM_VERSION {
        return Err(ReplayError::OtherSimulation(header.sim_version));
    }
    if !PHYSICS_HZ.contains(&header.physics_hz) {
        return Err(ReplayError::damaged("its tick rate is out of range"));
    }
    let setup = Setup::new(
        Arc::new(Mode::from_contents(&header.mode).map_err(ReplayError::damaged)?),
        header.physics_hz,
        header.seed.parse().map_err(|_| ReplayError::damaged("its seed is not a number"))?,
        header.start,
    );
    let journal = Journal::read(header.start, journal)?;
    let (mut recorded, mut same_stream) = (batches.iter(), true);
    let world = rerun(&setup, &journal, |batch| {
        same_stream &= recorded.next().is_some_and(|frame| binary::decode(frame).as_ref() == Ok(batch));
    })?;
    let checks = [
        ("result", world.outcome().as_ref() == Some(&header.result.outcome)),
        ("hash", format!("{:016x}", world.hash()) == header.hash),
        ("updates", same_stream && recorded.next().is_none()),
        ("roster", roster(&journal) == header.roster),
    ];
    match checks.into_iter().find(|(_, same)| !same) {
        Some((part, _)) => Err(ReplayError::Mismatch(part)),
        None => Ok(header.result),
    }
}
