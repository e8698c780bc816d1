//! Whole matches, through the crate's public surface.

mod corners;
mod determinism;
mod invariants;

use brickpong_sim::{
    Checker, Command, Mode, Outcome, SIM_VERSION, Seat, Setup, Steering, Strength, Tick, Update, World,
};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::sync::Arc;

const STRENGTHS: [Strength; 3] = [Strength::Easy, Strength::Normal, Strength::Hard];

fn built_in(name: &str) -> Arc<Mode> {
    Arc::new(Mode::built_in().into_iter().find(|mode| mode.name() == name).unwrap())
}

fn with_bots(mode: &Arc<Mode>, physics_hz: u16, seed: u64, bots: [Strength; 4]) -> World {
    in_version(SIM_VERSION, mode, physics_hz, seed, bots)
}

fn in_version(sim_version: u32, mode: &Arc<Mode>, physics_hz: u16, seed: u64, bots: [Strength; 4]) -> World {
    let mut setup = Setup::new(mode.clone(), physics_hz, seed, Tick(77));
    setup.sim_version = sim_version;
    let mut world = World::new(setup);
    for (seat, strength) in Seat::ALL.into_iter().zip(bots) {
        world.apply(Command::Join { seat, bot: Some(strength) }, &mut Vec::new());
    }
    world
}

/// Plays to the end under the checker. `between` runs before each tick.
fn play_out(mut world: World, label: &str, mut between: impl FnMut(&mut World, &mut Vec<Update>)) -> Outcome {
    let (mut checker, mut updates) = (Checker::new(&world), Vec::new());
    loop {
        between(&mut world, &mut updates);
        world.step(&mut updates);
        if let Err(violation) = checker.check(&world, &updates) {
            panic!("{label}: {violation}\n{updates:?}");
        }
        updates.clear();
        if let Some(outcome) = world.outcome() {
            return outcome;
        }
    }
}

/// People and bots who come, go and steer at random. The right seat is never left, so the match goes on.
fn crowd(seed: u64) -> impl FnMut(&mut World, &mut Vec<Update>) {
    let mut random = SplitMix64::seed_from_u64(seed);
    move |world, updates| {
        let mut below = |bound: usize| (random.next_u64() % bound as u64) as usize;
        let (seat, bot) = (Seat::ALL[below(4)], STRENGTHS.get(below(6)).copied());
        let command = match below(4 * usize::from(world.physics_hz())) {
            0 if seat != Seat::RIGHT => Command::Leave { seat },
            1 | 2 => Command::Join { seat, bot },
            3 => Command::Mind { seat, bot },
            40..50 => Command::Act { seat },
            4..40 => {
                let target = Steering::Target(below(300_000) as i32 - 30_000);
                Command::Steer {
                    seat,
                    steering: [Steering::Stop, Steering::Lower, Steering::Raise, target][below(4)],
                }
            }
            _ => return,
        };
        world.apply(command, updates);
    }
}
