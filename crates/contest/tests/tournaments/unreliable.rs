//! Anything, in any order: a tournament stays sound, and can always be finished.

use crate::driver::{Driver, placed};
use brickpong_contest::Finish;
use brickpong_contest::tournament::{Format, Phase, Status};
use proptest::prelude::*;
use rand::RngExt;
use std::collections::BTreeSet;

/// Does one thing, to whichever entrant, table or match `pick` gives. Returns whether it was refused.
fn act(driver: &mut Driver, kind: u8, pick: usize) -> bool {
    let (entrant, now_ms, open) = (pick % driver.entrants().len(), driver.now_ms, driver.open());
    let round = driver.rounds().len().saturating_sub(1 + pick % 3 / 2);
    let table = pick % driver.rounds()[round].tables.len();
    let people = driver.rounds()[round].tables[table].players.len();
    let places: Vec<_> = (0..people)
        .map(|_| Some(driver.random.random_range(0..=people as u8)).filter(|&place| place > 0))
        .collect();
    match kind {
        0 => return driver.enter(pick as u32).is_err(),
        1 => return driver.come_back(entrant).is_err(),
        2 => return driver.hold(pick.is_multiple_of(2), now_ms).is_err(),
        3 => return driver.replay(round, table).is_err(),
        4 | 5 => return driver.correct(round, table, &places).is_err(),
        6 => driver.withdraw(entrant),
        7 if pick % 3 < 2 => driver.set_banned(entrant, pick % 3 == 1),
        7 => driver.remove(entrant),
        8 => open.iter().take(1).for_each(|(id, _)| driver.lose(id)),
        9 if pick.is_multiple_of(16) => driver.cut_short(),
        9 | 10 => driver.wait(1000),
        _ => driver.finish_round(|_, random| match random.random_range(0..=6) {
            0 => Finish::default(),
            place => placed(place),
        }),
    }
    false
}

fn check(driver: &Driver) {
    let standings = driver.standings();
    let listed = BTreeSet::from_iter(standings.iter().map(|row| row.entrant));
    assert!(listed.len() == standings.len() && listed.len() <= 256);
    for round in driver.rounds() {
        let seated = BTreeSet::from_iter(round.entrants());
        assert!(seated.len() == round.entrants().count() && seated.is_subset(&listed));
        assert!(
            round.tables.iter().all(|table| (2..=driver.rules().table_size).contains(&table.players.len()))
        );
    }
    let status = |entrant: usize| driver.entrants()[entrant].status();
    let is_removed = |entrant: usize| matches!(status(entrant), Status::Removed | Status::Banned);
    assert!(standings.is_sorted_by_key(|row| {
        let never_played = driver.phase() == Phase::Finished && row.played == 0;
        (is_removed(row.entrant), never_played, std::cmp::Reverse(row.quarter_points))
    }));
    let waits_for_something = driver.deadline().is_some() || !driver.open().is_empty();
    assert_eq!(waits_for_something, driver.phase() == Phase::Running);
}

proptest! {
    #[test]
    fn whatever_people_do_it_stays_sound_and_ends(
        format in prop_oneof![Just(Format::Swiss), Just(Format::Knockout)],
        table_size in 2..=4usize,
        entrants in prop_oneof![2..=12usize, 2..=256usize],
        actions in prop::collection::vec((0..13u8, 0..10_000usize), 0..60),
    ) {
        let mut driver = Driver::started(format, table_size, entrants, None);
        for (kind, pick) in actions {
            let before = driver.clone();
            if act(&mut driver, kind, pick) {
                prop_assert_eq!(&*driver, &before);
            }
            driver.wait(0);
            check(&driver);
        }
        for _ in 0..20 {
            driver.finish_round(|_, _| placed(1));
            driver.wait(3_600_000);
        }
        prop_assert_eq!(driver.phase(), Phase::Finished);
    }
}
