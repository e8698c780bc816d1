//! A mode file with its maps. One that loads can be stored, and played without breaking an invariant.
#![no_main]

use brickpong_sim::{Checker, Command, Mode, Seat, Setup, Strength, Tick, World};
use std::sync::Arc;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(mode) = Mode::parse(file, "fuzz") else { return };
    assert_eq!(Mode::from_contents(mode.contents()).as_ref(), Ok(&mode));
    let mut world = World::new(Setup::new(Arc::new(mode), 30, 1, Tick(0)));
    let (mut checker, mut updates) = (Checker::new(&world), Vec::new());
    for seat in Seat::ALL {
        world.apply(Command::Join { seat, bot: Some(Strength::Hard) }, &mut updates);
    }
    while world.tick() < Tick(300) && !world.is_over() {
        world.step(&mut updates);
        assert_eq!(checker.check(&world, &updates), Ok(()));
        updates.clear();
    }
});
