//! How hard the built-in run is, and that choices matter in it, over 1,000 runs each. `--nocapture` shows the figures.

use crate::files::load;
use brickpong_sim::{Ability, Command, Mode, PersonModel, Preference, RunResult, Setup, Tick, World};
use std::sync::Arc;

const RUNS: u64 = 1000;
/// The mode was tuned on lower seeds.
const FIRST_SEED: u64 = 100_000;

/// Three ways of choosing that have no upgrade in common.
const BUILDS: [&[&str]; 3] = [
    &["Sledgehammer", "Second wind", "Splitter", "Chain lightning"],
    &["Juggler", "Glass cannon", "Aegis", "Laser"],
    &["Blood pact", "Riposte", "Thunderclap", "Overtime", "Magnet"],
];

fn mode() -> Arc<Mode> {
    Arc::new(load(Mode::built_in_source("run").unwrap()))
}

/// With nothing `liked`, that is by lot.
fn play(ability: Ability, players: usize, liked: &[&str]) -> Vec<RunResult> {
    let mode = mode();
    let preference = Preference::new(&mode, liked).unwrap();
    let one = |seed| {
        let (mut world, mut updates) = (World::new(Setup::new(mode.clone(), 120, seed, Tick(0))), Vec::new());
        let seats = &mode.seats()[..players];
        let mut people: Vec<_> = seats.iter().map(|&seat| PersonModel::new(seat, ability, seed)).collect();
        seats.iter().for_each(|&seat| world.apply(Command::Join { seat, bot: None }, &mut updates));
        while !world.is_over() {
            for (person, &seat) in people.iter_mut().zip(seats) {
                if let Some(offer) = world.offer(seat) {
                    world.apply(Command::Choose { seat, option: preference.option(offer) }, &mut updates);
                }
                person.play(&mut world, &mut updates);
            }
            world.step(&mut updates);
            updates.clear();
        }
        *world.outcome().unwrap().run.unwrap()
    };
    (FIRST_SEED..FIRST_SEED + RUNS).map(one).collect()
}

fn percent(what: &str, runs: &[RunResult], holds: impl Fn(&RunResult) -> bool) -> f64 {
    let share = 100.0 * runs.iter().filter(|run| holds(run)).count() as f64 / runs.len() as f64;
    println!("{what}: {share:.1}%");
    share
}

fn is_won(run: &RunResult) -> bool {
    run.depth == run.boards
}

#[test]
fn alone_and_by_lot_it_is_as_hard_as_meant_and_no_upgrade_is_needed() {
    let mut good = play(Ability::GOOD, 1, &[]);
    assert!((25.0..=45.0).contains(&percent("good wins", &good, is_won)));
    assert!((3.0..=15.0).contains(&percent("casual wins", &play(Ability::CASUAL, 1, &[]), is_won)));
    assert!(
        percent("novice clears two boards", &play(Ability::NOVICE, 1, &[]), |run| run.depth >= 2) >= 50.0
    );

    good.retain(is_won);
    for name in mode().upgrades().iter().map(|upgrade| &upgrade.name) {
        assert!(percent(&format!("wins with {name}"), &good, |run| run.builds[3].contains(name)) <= 60.0);
    }
}

#[test]
fn three_unlike_builds_each_beat_the_lot_by_15_points() {
    let by_lot = percent("by lot", &play(Ability::GOOD, 1, &[]), is_won);
    for liked in BUILDS {
        assert!(percent(&liked.join(", "), &play(Ability::GOOD, 1, liked), is_won) >= by_lot + 15.0);
    }
}

#[test]
fn more_players_win_within_15_points_of_one() {
    for ability in [Ability::GOOD, Ability::CASUAL] {
        let wins =
            |players| percent(&format!("{players} of {ability:?}"), &play(ability, players, &[]), is_won);
        let [alone, together @ ..] = [1, 2, 3, 4].map(wins);
        assert!(together.iter().all(|rate| (rate - alone).abs() <= 15.0));
    }
}
