//! Playing a match again from its journal.

use super::error::ReplayError;
use brickpong_driver::{Entry, Journal};
use brickpong_protocol::{Batch, Event};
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
