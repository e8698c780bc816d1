//! The knockout's bracket.

use crate::driver::{Driver, every_size, placed};
use brickpong_contest::Finish;
use brickpong_contest::tournament::Format::Knockout;
use brickpong_contest::tournament::Phase;
use std::collections::BTreeSet;

#[test]
fn at_every_size_the_better_half_goes_on_until_one_has_won() {
    for (entrants, table_size) in every_size() {
        let (mut driver, case) =
            (Driver::started(Knockout, table_size, entrants, None), format!("{entrants} by {table_size}"));
        let planned = driver.planned_rounds().unwrap();
        driver.play_at_random(|_| {});
        assert_eq!((driver.phase(), driver.rounds().len()), (Phase::Finished, planned), "{case}");

        let mut still_in = BTreeSet::from_iter(0..entrants);
        for (number, (round, awards)) in (1..).zip(driver.rounds().iter().zip(driver.awards())) {
            assert!(
                round.entrants().count() == still_in.len()
                    && round.entrants().all(|each| still_in.contains(&each)),
                "{case}"
            );
            assert!(round.byes.is_empty() || (number, table_size) == (1, 2), "{case}");
            for (table, awards) in round.tables.iter().zip(awards) {
                let (on, out): (Vec<_>, Vec<_>) =
                    table.results().zip(awards).partition(|(_, award)| award.advances);
                assert!(table.players.len() <= table_size, "{case}");
                assert_eq!(
                    on.len(),
                    if number == planned { 1 } else { table.players.len().div_ceil(2) },
                    "{case}"
                );
                for ((loser, finish), _) in out {
                    assert!(on.iter().all(|((_, better), _)| better.place <= finish.place), "{case}");
                    still_in.remove(&loser);
                }
            }
        }
        let standings = driver.standings();
        assert_eq!(Vec::from_iter(still_in), [standings[0].entrant], "{case}");
        assert!(standings.is_sorted_by(|one, next| one.quarter_points >= next.quarter_points), "{case}");
        assert_eq!(standings.iter().filter(|row| row.went_out.is_some()).count(), entrants - 1, "{case}");
    }
}

#[test]
fn two_who_go_on_from_one_table_are_parted_and_the_final_gives_the_podium() {
    let mut driver = Driver::started(Knockout, 4, 16, None);
    driver.play_by_index();
    assert_eq!(driver.tables(), [[0, 9, 4, 13], [8, 1, 12, 5]]);
    driver.play_by_index();
    driver.play_by_index();
    assert_eq!(driver.order()[..8], [0, 1, 4, 5, 8, 9, 12, 13]);
}

#[test]
fn a_tie_goes_to_the_higher_score_and_then_the_lot_and_a_forfeit_never_goes_on() {
    let mut driver = Driver::started(Knockout, 2, 8, None);
    driver.finish_round(|entrant, _| match entrant {
        1 => Finish { score: 99, ..placed(1) },
        4 | 5 => Finish::default(),
        _ => placed(1),
    });
    driver.wait(1000);
    assert_eq!((driver.tables(), &driver.rounds()[1].byes[..]), (vec![vec![1, 2]], &[6][..]));
}

#[test]
fn a_semi_final_stays_one_when_nobody_comes_to_it() {
    let mut driver = Driver::started(Knockout, 2, 3, None);
    driver.finish_round(|_, _| Finish::default());
    assert_eq!((driver.phase(), driver.rounds_to_follow(&driver.rounds()[0])), (Phase::Finished, Some(1)));
}
