//! A match as bytes: a format number, the state in postcard form, and a checksum of both.
//!
//! Postcard has no field names. To change `Table` or `Rules`, raise `FORMAT`, keep the old types here under
//! the old number, and convert them in `restore`. The matches in `tests/matches/saved` hold us to that.

use super::{LONGEST_MATCH_SECONDS, PHYSICS_HZ, World};
use crate::Mode;
use crate::geometry::Disc;
use crate::rules::Rules;
use crate::table::{Guard, LiveBall, Table};
use std::sync::Arc;

const FORMAT: u8 = 1;

/// Why saved bytes cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    #[error("the match was saved in format {0}, and this version reads format {FORMAT}")]
    Format(u8),
    #[error("the saved match is damaged or cut short")]
    Damaged,
    #[error("the saved match does not fit its mode, in {0}")]
    Invalid(&'static str),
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
        let buffer = Vec::with_capacity(4 * self.table.grid.life.len() + 512);
        postcard::to_extend(&(FORMAT, &self.table, &self.rules), buffer).expect("plain data can be encoded")
    }

    /// Resumes a saved match at its exact tick. Whatever the bytes, a world that this returns can be played.
    pub fn restore(mode: Arc<Mode>, bytes: &[u8]) -> Result<World, RestoreError> {
        let (body, sum) = bytes.split_last_chunk().ok_or(RestoreError::Damaged)?;
        let state = match body.split_first() {
            Some((&FORMAT, state)) if checksum(body) == u64::from_le_bytes(*sum) => state,
            Some((&FORMAT, _)) | None => return Err(RestoreError::Damaged),
            Some((&format, _)) => return Err(RestoreError::Format(format)),
        };
        let Ok(((table, rules), [])) = postcard::take_from_bytes::<(Table, Rules)>(state) else {
            return Err(RestoreError::Damaged);
        };
        validate(&mode, &table)
            .and_then(|()| rules.validate(&mode, &table))
            .map_err(RestoreError::Invalid)?;
        Ok(World::assemble(mode, table, rules))
    }
}

/// FNV-1a.
fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn validate(mode: &Mode, table: &Table) -> Result<(), &'static str> {
    let require = |holds: bool, part| if holds { Ok(()) } else { Err(part) };
    require(PHYSICS_HZ.contains(&table.physics_hz), "the tick rate")?;
    require(table.elapsed <= LONGEST_MATCH_SECONDS * u32::from(table.physics_hz), "the time played")?;

    let (cells, grid) = (usize::from(mode.arena.cells).pow(2), &table.grid);
    require(grid.life.len() == cells && grid.kind.len() == cells, "the size of the board")?;
    require(grid.kind.iter().all(|&kind| usize::from(kind) < mode.kinds.len()), "the kinds of cell")?;

    let ids = table.balls.iter().map(|ball| ball.id).chain([table.next_ball]);
    require(ids.is_sorted_by(|a, b| a < b) && table.next_ball.0 <= u32::MAX / 2, "the balls' ids")?;
    require(table.balls.len() <= mode.ball.count_cap, "the number of balls")?;
    require(table.balls.iter().all(|ball| is_sound_ball(mode, table, ball)), "a ball")?;
    require(table.guards.iter().flatten().all(|guard| is_sound_guard(mode, table, guard)), "a paddle")
}

fn is_sound_ball(mode: &Mode, table: &Table, ball: &LiveBall) -> bool {
    let Disc { centre, velocity, radius } = ball.disc;
    let (cap, largest) =
        (mode.motion(table.physics_hz).speed_cap, mode.ball.radius_cap.max(mode.ball.radius));
    [centre.x, centre.y].iter().all(|part| (0..=mode.arena.size).contains(part))
        && [velocity.x, velocity.y].iter().all(|part| (-cap..=cap).contains(part))
        && (mode.ball.radius..=largest).contains(&radius)
        && (0..=largest - radius).contains(&ball.growth_due)
        && [ball.owner, ball.brought_by].into_iter().flatten().all(|seat| table.guard(seat).is_some())
}

fn is_sound_guard(mode: &Mode, table: &Table, guard: &Guard) -> bool {
    let speed = mode.motion(table.physics_hz).paddle_speed;
    (0..=mode.arena.size).contains(&guard.paddle.position)
        && (-speed..=speed).contains(&guard.paddle.velocity)
        && [mode.paddle.length, mode.power_ups.wide_length].contains(&guard.standing.length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Command, Seat, Setup, Steering, Strength, Tick};
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, RngSeed};
    use std::sync::LazyLock;

    /// Each built-in mode, some way into a match.
    static WORLDS: LazyLock<Vec<World>> = LazyLock::new(|| {
        let played = |mode| {
            let mut world =
                World::new(Setup { mode: Arc::new(mode), physics_hz: 30, seed: 1, start: Tick(9) });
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
                prop_assert_eq!(world.snapshot().balls.len(), world.table.balls.len());
            }
        }
    }
}
