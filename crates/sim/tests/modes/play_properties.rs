//! Any mode that loads can be played: no invariant breaks, a client's view stays exact, and a save resumes.

use crate::invent;
use brickpong_protocol::{Batch, View, Welcome};
use brickpong_sim::{Checker, Command, Event, Mode, Seat, Setup, Steering, Strength, Tick, Update, World};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::error::Error;
use std::sync::Arc;

const MOST_TICKS: u32 = 12_000;

#[test]
fn random_modes_keep_every_invariant() {
    play_each(invent::cases(150), invent::mode);
}

#[test]
fn modes_at_the_limits_of_their_keys_keep_every_invariant() {
    play_each(invent::cases(100), invent::extreme_mode);
}

#[test]
fn the_built_in_modes_keep_every_invariant_as_players_come_and_go() {
    let modes = Mode::built_in();
    play_each(invent::cases(40), |random| modes.choose(random).unwrap().clone());
}

fn play_each(cases: u32, mode: impl Fn(&mut Xoshiro256PlusPlus) -> Mode) {
    let failures = (0..cases).filter_map(|seed| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.into());
        let mode = Arc::new(mode(&mut random));
        let physics_hz = *[30, 30, 47, 120, 480].choose(&mut random).unwrap();
        let failure = play(&mode, physics_hz, &mut random).err()?;
        Some(format!("seed {seed} at {physics_hz} Hz: {failure}\n{}", mode.contents()))
    });
    let failures: Vec<_> = failures.take(10).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

pub(crate) fn play(mode: &Arc<Mode>, physics_hz: u16, random: &mut impl Rng) -> Result<(), Box<dyn Error>> {
    let mut world = World::new(Setup::new(mode.clone(), physics_hz, random.random(), Tick(77)));
    let mut resumed = world.clone();
    let mut checker = Checker::new(&world);
    let mut view = View::new(&Welcome {
        room: "BCDFGH".parse()?,
        physics_hz,
        broadcast_hz: 30,
        arena: mode.arena(),
        rules: mode.rules_sheet(physics_hz),
        seat: None,
        token: None,
        player: None,
        id: None,
    });
    view.apply(&keyframe(&world, Vec::new()))?;

    let seats = mode.seats().iter().copied().take(random.random_range(1..=4));
    let mut commands: Vec<_> =
        seats.map(|seat| Command::Join { seat, bot: Some(Strength::Normal) }).collect();
    for _ in 0..MOST_TICKS {
        let updates = advance(&mut world, &commands);
        checker.check(&world, &updates)?;
        if advance(&mut resumed, &commands) != updates {
            return Err(format!("a restored match went another way on tick {}", world.tick()).into());
        }
        let changes_level = updates.iter().any(|update| matches!(update.event, Event::Level { .. }));
        let batch = match updates.is_empty() && !random.random_ratio(1, 20) {
            true => Batch { tick: world.tick(), updates, ..Batch::default() },
            false => keyframe(&world, updates),
        };
        view.apply(&batch)?;
        if world.is_over() || changes_level || random.random_ratio(1, 300) {
            resumed = World::restore(mode.clone(), &resumed.save())?;
        }
        if world.is_over() {
            break;
        }
        commands = Vec::from_iter(random.random_ratio(1, 500).then(|| command(random)));
    }
    let same = (resumed.hash(), resumed.outcome()) == (world.hash(), world.outcome());
    if same { Ok(()) } else { Err("a restored match ended in another state".into()) }
}

fn advance(world: &mut World, commands: &[Command]) -> Vec<Update> {
    let mut updates = Vec::new();
    commands.iter().for_each(|&command| world.apply(command, &mut updates));
    world.step(&mut updates);
    updates
}

fn keyframe(world: &World, updates: Vec<Update>) -> Batch {
    let mut batch = Batch { tick: world.tick(), updates, ..Batch::default() };
    batch.set_keyframe(Some(world));
    batch
}

fn command(random: &mut impl Rng) -> Command {
    let seat = *Seat::ALL.choose(random).unwrap();
    let bot = *[None, Some(Strength::Easy), Some(Strength::Hard)].choose(random).unwrap();
    match random.random_range(0..7) {
        0 => Command::Leave { seat },
        1 => Command::Mind { seat, bot },
        2 => Command::Steer { seat, steering: Steering::Target(random.random()) },
        3 => Command::Act { seat },
        4 => Command::Choose { seat, option: random.random_range(0..4) },
        _ => Command::Join { seat, bot },
    }
}
