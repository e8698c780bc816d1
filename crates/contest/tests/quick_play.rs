//! Models of people meet bots that adapt by the server's rule. With `--nocapture` this prints what it measured.

use brickpong_contest::adapting::{Form, bot_level};
use brickpong_sim::{Ability, Command, Mode, PersonModel, Seat, Setup, Strength, Tick, World};
use std::ops::RangeInclusive;
use std::sync::Arc;

const PEOPLE: [(&str, Ability); 3] =
    [("novice", Ability::NOVICE), ("casual", Ability::CASUAL), ("good", Ability::GOOD)];

fn built_in(name: &str) -> Arc<Mode> {
    Arc::new(Mode::built_in().into_iter().find(|mode| mode.name() == name).unwrap())
}

/// Plays a lone person's next match, and gives whether they won it.
fn play(mode: &Arc<Mode>, ability: Ability, form: &mut Form, seed: u64) -> bool {
    let (seat, level) = (mode.seats()[0], bot_level([*form]));
    let bots = Seat::ALL.map(|other| other != seat && mode.seats().contains(&other));
    let (mut world, mut updates) = (World::new(Setup::new(mode.clone(), 120, seed, Tick(0))), Vec::new());
    for &seat in mode.seats() {
        let bot = bots[seat.index()].then_some(Strength::Level(level));
        world.apply(Command::Join { seat, bot }, &mut updates);
    }
    let mut person = PersonModel::new(seat, ability, seed);
    while !world.is_over() {
        person.play(&mut world, &mut updates);
        world.step(&mut updates);
        updates.clear();
    }
    let outcome = world.outcome().unwrap();
    *form = form.after(&outcome, seat, bots, level);
    outcome.winners.contains(&seat)
}

/// Counts the sixth to the fifteenth match of 100 newcomers, since one long career would hide a slow start.
fn assert_wins_from_the_sixth_match_on(name: &str, percent: RangeInclusive<usize>) {
    let mode = built_in(name);
    let wins = PEOPLE.map(|(who, ability)| {
        let (mut wins, mut levels) = (0, 0);
        for newcomer in 0..100 {
            let mut form = Form::default();
            let career =
                Vec::from_iter((1..=15).map(|nth| play(&mode, ability, &mut form, 15 * newcomer + nth)));
            wins += career[5..].iter().filter(|&&won| won).count();
            levels += u32::from(bot_level([form]).number());
        }
        println!("{name}: {who} wins {wins} of 1,000, and ends at level {:.1}", f64::from(levels) / 100.0);
        wins
    });
    assert!(wins.iter().all(|wins| (percent.start() * 10..=percent.end() * 10).contains(wins)), "{wins:?}");
}

#[test]
fn everyone_wins_about_half_of_their_duels() {
    assert_wins_from_the_sixth_match_on("duel", 40..=60);
}

#[test]
fn everyone_wins_about_a_third_of_their_arenas() {
    assert_wins_from_the_sixth_match_on("arena", 25..=45);
}

#[test]
fn a_novice_often_wins_a_first_match() {
    for name in ["duel", "arena"] {
        let mode = built_in(name);
        let wins =
            (1..=1000).filter(|&seed| play(&mode, Ability::NOVICE, &mut Form::default(), seed)).count();
        println!("{name}: novice wins {wins} of 1,000 first matches");
        assert!(wins >= 400, "{name}: {wins}");
    }
}
