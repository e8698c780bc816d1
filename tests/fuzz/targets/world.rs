//! The match inside a checkpoint: a byte that picks a built-in mode, then the state without its checksum.
#![no_main]

use brickpong_sim::{Command, Mode, Seat, Strength, World};
use std::sync::{Arc, LazyLock};

static MODES: LazyLock<Vec<Arc<Mode>>> =
    LazyLock::new(|| Mode::built_in().into_iter().map(Arc::new).collect());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, state)) = bytes.split_first() else { return };
    let mode = MODES[usize::from(mode) % MODES.len()].clone();
    // No fuzzer would find the checksum, and every check behind it would go untried.
    let sum = state
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let Ok(mut world) = World::restore(mode, &[state, &sum.to_le_bytes()].concat()) else { return };
    let mut updates = Vec::new();
    for tick in 0..120 {
        world.step(&mut updates);
        if tick == 60 {
            world.apply(Command::Leave { seat: Seat::TOP }, &mut updates);
            world.apply(Command::Join { seat: Seat::TOP, bot: Some(Strength::Hard) }, &mut updates);
        }
    }
    _ = (world.snapshot(), world.outcome());
});
