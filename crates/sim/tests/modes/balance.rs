//! The built-in modes play as `docs/built-in-modes.md` says. A change to the bots can upset that.

use brickpong_sim::{Command, EndCause, Mode, Outcome, Setup, Strength, Tick, World};
use std::sync::Arc;

const MATCHES: usize = 100;
const HZ: u16 = 120;

/// In order of length.
fn outcomes(name: &str, players: usize) -> Vec<Outcome> {
    let mode = Arc::new(Mode::built_in().into_iter().find(|mode| mode.name() == name).unwrap());
    let play = |seed| {
        let mut world = World::new(Setup::new(mode.clone(), HZ, seed, Tick(0)));
        let mut updates = Vec::new();
        for &seat in &mode.seats()[..players] {
            world.apply(Command::Join { seat, bot: Some(Strength::Normal) }, &mut updates);
        }
        while !world.is_over() {
            updates.clear();
            world.step(&mut updates);
        }
        world.outcome().unwrap()
    };
    let mut outcomes: Vec<_> = (1..).take(MATCHES).map(play).collect();
    outcomes.sort_by_key(|outcome| outcome.ticks);
    assert!(outcomes.iter().all(|outcome| outcome.cause != EndCause::TimeLimit));
    outcomes
}

fn median_seconds(outcomes: &[Outcome]) -> u32 {
    outcomes[MATCHES / 2].ticks / u32::from(HZ)
}

fn percent(outcomes: &[Outcome], holds: impl Fn(&&Outcome) -> bool) -> usize {
    outcomes.iter().filter(holds).count() * 100 / MATCHES
}

#[test]
fn arena_lasts_a_minute_or_two_and_ends_with_the_board_cleared() {
    let outcomes = outcomes("arena", 4);
    assert!((60..=150).contains(&median_seconds(&outcomes)), "{} s", median_seconds(&outcomes));
    assert!(percent(&outcomes, |outcome| outcome.cause == EndCause::BoardCleared) >= 80);
}

#[test]
fn a_duel_or_a_doubles_match_lasts_about_two_minutes_and_has_one_winning_side() {
    for (name, players) in [("duel", 2), ("doubles", 4)] {
        let outcomes = outcomes(name, players);
        assert!((90..=150).contains(&median_seconds(&outcomes)), "{name}: {} s", median_seconds(&outcomes));
        assert!(outcomes.iter().all(|outcome| outcome.winners.len() == players / 2));
    }
}

#[test]
fn survival_is_over_within_four_minutes() {
    assert!(median_seconds(&outcomes("survival", 4)) < 240);
}

#[test]
fn a_team_of_one_or_of_four_wins_about_as_often_as_it_loses() {
    for (name, players) in [("rush", 1), ("rush", 4), ("vault", 1), ("vault", 4)] {
        let won = percent(&outcomes(name, players), |outcome| outcome.won == Some(true));
        assert!((30..=80).contains(&won), "{players} in {name} win {won}%");
    }
}
