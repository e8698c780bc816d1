//! Playing a match again from its journal: to make its replay, or to check one.

use super::anonymize::anonymize;
use super::file;
use super::file::Writer;
use super::header::{HeaderV1, ReplayError, roster};
use crate::{Entry, Journal, RecordedMatch};
use brickpong_protocol::{Batch, Event, GameOver, binary};
use brickpong_sim::{Setup, World};

/// An update that is at most this old, less one, gives its tick for free in the binary form.
const TICKS_A_BATCH: i64 = 6;
/// A viewer seeks to a keyframe and plays on from there.
const SECONDS_A_KEYFRAME: i64 = 5;

/// Hands over the match's stream a batch at a time, and gives the world as it ended.
pub(super) fn rerun(
    setup: &Setup,
    journal: &Journal,
    mut emit: impl FnMut(&Batch),
) -> Result<World, ReplayError> {
    let mut causes = journal.entries().peekable();
    let mut world = match causes.peek() {
        Some((_, Entry::State(saved))) => {
            World::restore(setup.mode.clone(), saved).map_err(ReplayError::damaged)?
        }
        _ => World::new(setup.clone()),
    };
    let mut batch = Batch { tick: world.tick(), ..Batch::default() };
    let mut next_keyframe = world.tick();
    loop {
        while let Some((_, cause)) = causes.next_if(|(tick, _)| *tick <= world.tick()) {
            if let Entry::Command(command) = cause {
                world.apply(command, &mut batch.updates);
            }
        }
        let (tick, over) = (world.tick(), world.is_over());
        if over || tick >= next_keyframe || tick - batch.tick >= TICKS_A_BATCH {
            let new_level = batch.updates.iter().any(|update| matches!(update.event, Event::Level { .. }));
            let keyframe = over || new_level || tick >= next_keyframe;
            batch.tick = tick;
            batch.set_keyframe(keyframe.then_some(&world));
            if keyframe {
                next_keyframe = tick + (SECONDS_A_KEYFRAME * i64::from(setup.physics_hz)) as u32;
            }
            if keyframe || !batch.updates.is_empty() {
                emit(&batch);
            }
            batch.updates.clear();
        }
        if over {
            return Ok(world);
        }
        world.step(&mut batch.updates);
        if world.tick() == tick && !world.is_over() {
            return Err(ReplayError::damaged("its ticks run out"));
        }
    }
}

/// Plays a replay file through again from its causes, and gives its result if all that it records follows
/// from them.
pub fn verify_replay(file: &[u8]) -> Result<GameOver, ReplayError> {
    let (header, journal, mut recorded) = file::open(file)?;
    let (setup, result) = (header.setup()?, header.game_over()?);
    let mut same_stream = Ok(true);
    let world = rerun(&setup, &journal, |batch| {
        if same_stream == Ok(true) {
            let is_same = |frame: &[u8]| binary::decode(frame).as_ref() == Ok(batch);
            same_stream = recorded.next_part().map(|frame| frame.is_some_and(is_same));
        }
    })?;
    let checks = [
        ("result", world.outcome().as_ref() == Some(&result.outcome)),
        ("hash", format!("{:016x}", world.hash()) == header.hash),
        ("updates", same_stream? && recorded.next_part()?.is_none()),
        ("roster", roster(&journal) == header.roster),
    ];
    match checks.into_iter().find(|(_, same)| !same) {
        Some((part, _)) => Err(ReplayError::Mismatch(part)),
        None => Ok(result),
    }
}

/// All that [`make`] needs of a match. It is quick to get.
pub fn source(recorded: &RecordedMatch) -> Vec<u8> {
    file::write_source(&HeaderV1::of(recorded), &recorded.journal)
}

/// A replay file that names only the players whom `result` names. `input` is the match's [`source`], or an earlier
/// replay of it. It takes from milliseconds to seconds.
pub fn make(input: &[u8], result: &GameOver) -> Result<Vec<u8>, ReplayError> {
    let is_source = file::is_source(input);
    let (mut header, mut journal, mut batches) =
        if is_source { file::open_source(input) } else { file::open(input) }?;
    anonymize(&mut header, &mut journal, result)?;
    let mut writer = Writer::new(&header, &journal);
    if is_source {
        let mut frame = Vec::new();
        rerun(&header.setup()?, &journal, |batch| {
            frame.clear();
            binary::encode(batch, &mut frame);
            writer.part(&frame);
        })?;
    }
    while let Some(batch) = batches.next_part()? {
        writer.part(batch);
    }
    Ok(writer.finish())
}

/// The replay file of a match, in one step.
pub fn write(recorded: &RecordedMatch) -> Result<Vec<u8>, ReplayError> {
    make(&source(recorded), &recorded.result)
}
