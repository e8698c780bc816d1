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

/// The tables and byes of the newest round, each with its people.
fn draw(driver: &Driver) -> BTreeSet<Vec<usize>> {
    let byes = driver.rounds().last().unwrap().byes.iter().map(|&entrant| vec![entrant]);
    driver.tables().into_iter().chain(byes).collect()
}

#[test]
fn whoever_withdraws_in_a_break_is_struck_from_the_draw_and_nobody_else_moves() {
    for (entrants, table_size) in every_size().filter(|&(entrants, _)| (9..=24).contains(&entrants)) {
        let in_the_break = || {
            let mut driver = Driver::started(Knockout, table_size, entrants, None);
            driver.finish_round(|entrant, _| placed(entrant as u8 + 1));
            driver
        };
        let mut whole = in_the_break();
        whole.wait(1000);
        for leaver in whole.tables().concat() {
            let mut driver = in_the_break();
            driver.withdraw(leaver);
            driver.wait(1000);
            let without =
                |people: Vec<usize>| Vec::from_iter(people.into_iter().filter(|&each| each != leaver));
            assert_eq!(
                draw(&driver),
                draw(&whole).into_iter().map(without).collect(),
                "{entrants} by {table_size}"
            );
        }
    }
}

#[test]
fn a_gap_in_the_bracket_keeps_its_place_in_later_rounds() {
    let mut driver = Driver::started(Knockout, 2, 16, None);
    driver.finish_round(|entrant, _| if entrant < 4 { Finish::default() } else { placed(entrant as u8) });
    driver.withdraw(10);
    driver.wait(1000);
    assert_eq!(
        (draw(&driver), driver.planned_rounds()),
        ([vec![4, 6], vec![8], vec![12, 14]].into(), Some(4))
    );
    driver.play_by_index();
    assert_eq!(draw(&driver), [vec![4], vec![8, 12]].into());
}

#[test]
fn a_round_that_would_have_only_byes_is_passed_over() {
    let mut driver = Driver::started(Knockout, 2, 8, None);
    driver.finish_round(|entrant, _| placed(entrant as u8 + 1));
    [0, 6].into_iter().for_each(|entrant| driver.withdraw(entrant));
    driver.wait(1000);
    assert_eq!((draw(&driver), driver.planned_rounds()), ([vec![2, 4]].into(), Some(2)));
}

#[test]
fn partners_win_a_final_together_even_when_it_is_a_tie() {
    for places in [[1, 3], [1, 1]] {
        let mut driver = Driver::started(Knockout, 4, 4, None);
        driver.finish_round(|entrant, _| Finish {
            side: Some(entrant as u8 % 2),
            ..placed(places[entrant % 2])
        });
        assert_eq!(
            (driver.phase(), driver.podium()),
            (Phase::Finished, vec![(1, 0), (1, 2), (3, 1), (3, 3)])
        );
    }
}

#[test]
fn nobody_wins_by_forfeiting_the_final_or_by_a_bye_alone() {
    let mut driver = Driver::started(Knockout, 2, 4, None);
    driver.play_by_index();
    driver.finish_round(|_, _| Finish::default());
    assert_eq!((driver.phase(), driver.podium()), (Phase::Finished, vec![]));

    let mut driver = Driver::started(Knockout, 2, 3, None);
    driver.finish_round(|_, _| Finish::default());
    assert_eq!((driver.phase(), driver.podium()), (Phase::Finished, vec![]));
}
