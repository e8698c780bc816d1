//! Replays: a match's causes, from which it is verified, and its update stream, from which it is shown.
//!
//! A room keeps only the causes. The stream is made when the match is over, by playing it again.

mod file;
mod journal;
mod rerun;
#[cfg(test)]
mod tests;

#[cfg(any(test, fuzzing))]
pub(crate) use file::pack;
pub(crate) use journal::{Cause, Journal};

use crate::room::FinishedPlay;
use brickpong_protocol::{GameOver, binary};
use brickpong_sim::{Mode, PHYSICS_HZ, SIM_VERSION, Setup};
use file::{Header, Replay, RosterEntry};
use rerun::rerun;
use std::sync::Arc;

/// Why a replay does not verify.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    #[error("it is not a brickpong replay")]
    NotAReplay,
    #[error("it has format {0}, from a newer version of brickpong")]
    NewerFormat(u8),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(
        "simulation version {0} made it, and this is version {SIM_VERSION}. It still plays in the browser, but \
         only that version can verify it"
    )]
    OtherSimulation(u32),
    #[error("played again, the match does not give the recorded {0}")]
    Mismatch(&'static str),
}

impl ReplayError {
    fn damaged(cause: impl ToString) -> ReplayError {
        ReplayError::Damaged(cause.to_string())
    }
}

/// The replay file of a match.
pub(crate) fn write(play: &FinishedPlay) -> Result<Vec<u8>, ReplayError> {
    let Setup { mode, physics_hz, seed, start, .. } = &play.setup;
    let header = Header {
        physics_hz: *physics_hz,
        arena: mode.arena(),
        rules: mode.rules_sheet(*physics_hz),
        result: play.result.clone(),
        roster: roster(&play.journal),
        sim_version: SIM_VERSION,
        mode: mode.contents().to_owned(),
        seed: seed.to_string(),
        start: *start,
        hash: format!("{:016x}", play.hash),
    };
    let mut writer = file::Writer::new(&header, play.journal.bytes());
    let mut frame = Vec::new();
    rerun(&play.setup, &play.journal, |batch| {
        frame.clear();
        binary::encode(batch, &mut frame);
        writer.part(&frame);
    })?;
    Ok(writer.finish())
}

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

fn roster(journal: &Journal) -> Vec<RosterEntry> {
    let entries = journal.entries().filter_map(|(tick, cause)| match cause {
        Cause::Name { seat, name, bot } => Some(RosterEntry { tick, seat, name: name.to_owned(), bot }),
        _ => None,
    });
    entries.collect()
}
