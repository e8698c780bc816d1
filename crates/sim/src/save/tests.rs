//! Whatever bytes are restored, the result is an error or a match that can be played.

use super::checksum;
use crate::{Command, Mode, RestoreError, Seat, Setup, Steering, Strength, Tick, World};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;
use std::sync::LazyLock;

/// Each built-in mode, some way into a match.
static WORLDS: LazyLock<Vec<World>> = LazyLock::new(|| {
    let played = |mode| {
        let mut world = World::new(Setup::new(Arc::new(mode), 30, 1, Tick(9)));
        for seat in [Seat::RIGHT, Seat::TOP, Seat::LEFT] {
            world.apply(Command::Join { seat, bot: Some(Strength::Hard) }, &mut Vec::new());
        }
        (0..400).for_each(|_| world.step(&mut Vec::new()));
        world
    };
    Mode::built_in().into_iter().map(played).collect()
});

fn restore(world: &World, bytes: &[u8]) -> Result<World, RestoreError> {
    World::restore(world.mode.clone(), bytes)
}

#[test]
fn another_format_is_named() {
    let mut bytes = WORLDS[0].save();
    bytes[0] = 200;
    assert_eq!(restore(&WORLDS[0], &bytes).err(), Some(RestoreError::Format(200)));
}

#[test]
fn a_later_simulation_is_named() {
    let mut bytes = WORLDS[0].encode();
    bytes[1] = 99;
    bytes.extend(checksum(&bytes).to_le_bytes());
    assert_eq!(restore(&WORLDS[0], &bytes).err(), Some(RestoreError::Simulation(99)));
}

#[test]
fn a_mode_that_does_not_fit_is_refused() {
    let larger = Arc::new(Mode::parse(b"[arena]\ncells = 30", "larger.toml").unwrap());
    let error = World::restore(larger, &WORLDS[0].save()).err();
    assert_eq!(error, Some(RestoreError::Invalid("the size of the board")));
}

#[test]
fn every_cut_and_every_flipped_bit_is_an_error() {
    let (world, bytes) = (&WORLDS[0], WORLDS[0].save());
    for place in 0..bytes.len() {
        assert!(restore(world, &bytes[..place]).is_err());
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(restore(world, &flipped).is_err());
    }
}

/// What to put in place of one byte: another byte, or a number at the end of its range.
fn forgery() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        vec(0..4u8, 1),
        vec(any::<u8>(), 1),
        Just(vec![0xff, 0xff, 0x03]),
        Just(vec![0xff, 0xff, 0xff, 0xff, 0x0f]),
        Just(vec![0xfe, 0xff, 0xff, 0xff, 0x0f]),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn forged_bytes_are_refused_or_play(which: Index, edits in vec((any::<Index>(), forgery()), 1..3)) {
        let original = which.get(&WORLDS);
        let mut bytes = original.encode();
        for (place, forgery) in edits {
            let place = place.index(bytes.len());
            bytes.splice(place..=place, forgery);
        }
        bytes.extend(checksum(&bytes).to_le_bytes());
        if let Ok(mut world) = restore(original, &bytes) {
            let (before, mut updates) = (world.tick(), Vec::new());
            world.apply(Command::Join { seat: Seat::BOTTOM, bot: None }, &mut updates);
            world.apply(Command::Steer { seat: Seat::BOTTOM, steering: Steering::Lower }, &mut updates);
            (0..200).for_each(|_| world.step(&mut updates));
            world.apply(Command::Leave { seat: Seat::TOP }, &mut updates);
            prop_assert!(world.tick() >= before);
            prop_assert_eq!(world.outcome().is_some(), world.is_over());
            prop_assert_eq!(world.snapshot().balls.len(), world.state.balls.len());
        }
    }
}
