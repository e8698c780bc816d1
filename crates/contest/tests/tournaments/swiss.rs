//! Swiss pairing and points.

use crate::driver::{Driver, every_size, placed};
use brickpong_contest::Finish;
use brickpong_contest::tournament::Format::Swiss;
use brickpong_contest::tournament::{Phase, Round};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::HashSet;

fn sizes(round: &Round) -> Vec<usize> {
    round.tables.iter().map(|table| table.players.len()).chain(round.byes.iter().map(|_| 1)).collect()
}

fn pairs(round: &Round) -> impl Iterator<Item = (usize, usize)> {
    let of_table = |players: &[usize]| {
        Vec::from_iter(players.iter().flat_map(|&one| players.iter().map(move |&other| (one, other))))
    };
    round.tables.iter().flat_map(move |table| of_table(&table.players)).filter(|(one, other)| one < other)
}

#[test]
fn at_every_size_all_are_seated_once_a_round_and_short_tables_go_round() {
    for (entrants, table_size) in every_size() {
        let (mut driver, mut shorts) =
            (Driver::started(Swiss, table_size, entrants, Some(7)), vec![0; entrants]);
        driver.play_at_random(|tournament| {
            let (round, case) = (tournament.rounds().last().unwrap(), format!("{entrants} by {table_size}"));
            let mut seated: Vec<_> = round.entrants().collect();
            seated.sort();
            assert_eq!(seated, Vec::from_iter(0..entrants), "{case}");
            let sizes = sizes(round);
            let (least, most) = (*sizes.iter().min().unwrap(), *sizes.iter().max().unwrap());
            assert!(
                sizes.len() == entrants.div_ceil(table_size) && most <= table_size && most - least <= 1,
                "{case}"
            );
            let short = round
                .tables
                .iter()
                .filter(|table| table.players.len() < most)
                .flat_map(|table| &table.players);
            short.chain(&round.byes).for_each(|&entrant| shorts[entrant] += 1);
            assert!(shorts.iter().max().unwrap() - shorts.iter().min().unwrap() <= 1, "{case}: {shorts:?}");
        });
        assert_eq!((driver.phase(), driver.rounds().len()), (Phase::Finished, 7));
    }
}

#[test]
fn at_every_size_the_standings_add_up_and_are_in_the_stated_order() {
    for (entrants, table_size) in every_size() {
        let mut driver = Driver::started(Swiss, table_size, entrants, None);
        driver.play_at_random(|_| {});
        let (standings, win) = (driver.standings(), 4 * (table_size - 1));
        // Whatever the places, a table gives out half a win for each of its people.
        let given = driver
            .rounds()
            .iter()
            .flat_map(sizes)
            .map(|people| if people == 1 { win } else { people * win / 2 });
        assert_eq!(
            standings.iter().map(|row| row.quarter_points as usize).sum::<usize>(),
            given.sum::<usize>()
        );
        assert!(standings.iter().all(|row| (row.played + row.byes) as usize == driver.rounds().len()));
        let keys = standings
            .iter()
            .map(|row| (row.quarter_points, row.buchholz_eighths, row.score, -(row.entrant as i64)));
        assert!(keys.is_sorted_by(|better, worse| better > worse) && standings.len() == entrants);
    }
}

#[test]
fn at_every_size_equals_meet_and_repeats_are_few() {
    for (entrants, table_size) in every_size().filter(|&(entrants, table_size)| entrants > table_size.pow(2))
    {
        let mut driver = Driver::started(Swiss, table_size, entrants, None);
        let (mut met, mut meetings, mut gap, mut gap_by_chance) = (HashSet::new(), 0, 0.0, 0.0);
        driver.play_at_random(|tournament| {
            let mut points = vec![0.0; entrants];
            tournament.standings().iter().for_each(|row| points[row.entrant] = f64::from(row.quarter_points));
            let spread: f64 =
                points.iter().flat_map(|one| points.iter().map(move |other| (one - other).abs())).sum();
            for (one, other) in pairs(tournament.rounds().last().unwrap()) {
                met.insert((one, other));
                meetings += 1;
                gap += (points[one] - points[other]).abs();
                gap_by_chance += spread / (entrants * (entrants - 1)) as f64;
            }
        });
        let (repeats, case) = (meetings - met.len(), format!("{entrants} by {table_size}"));
        assert!(
            repeats * 10 <= meetings * usize::from(table_size > 2),
            "{case}: {repeats} of {meetings} repeat"
        );
        assert!(entrants < 40 || gap < gap_by_chance / 2.0, "{case}: {gap} against {gap_by_chance}");
    }
}

#[test]
fn the_usual_rounds_leave_the_best_duellist_alone_at_the_top() {
    for entrants in 2..=255 {
        let mut driver = Driver::started(Swiss, 2, entrants, None);
        while driver.phase() == Phase::Running {
            driver.finish_round(|entrant, _| placed(entrant.min(253) as u8 + 1));
            driver.wait(1000);
        }
        let standings = driver.standings();
        assert!(
            standings[0].entrant == 0 && standings[0].quarter_points > standings[1].quarter_points,
            "{entrants}"
        );
    }
}

#[test]
fn a_short_table_is_worth_as_much_as_a_full_one_and_a_forfeit_nothing() {
    let mut driver = Driver::started(Swiss, 4, 7, Some(1));
    assert_eq!(driver.tables(), [vec![0, 1, 2, 3], vec![4, 5, 6]]);
    let places = [Some(2), Some(2), Some(4), None, Some(1), Some(2), Some(2)];
    driver.finish_round(|entrant, _| places[entrant].map_or(Finish::default(), placed));
    assert_eq!(driver.points(), [2.5, 2.5, 1.0, 0.0, 3.0, 0.75, 0.75]);
    assert_eq!(
        driver.standings().iter().map(|row| f64::from(row.buchholz_eighths) / 8.0).collect::<Vec<_>>(),
        [2.25, 3.5, 3.5, 5.0, 5.625, 5.625, 6.0]
    );
}

#[test]
fn nobody_meets_twice_while_the_rounds_can_be_paired_without() {
    let duels = (3..=12).flat_map(|entrants: usize| {
        (3..entrants.next_multiple_of(2)).map(move |rounds| (2, entrants, rounds))
    });
    for (table_size, entrants, rounds) in duels.chain([(3, 9, 4), (4, 16, 3)]) {
        for seed in 0..72 {
            let mut driver = Driver::started(Swiss, table_size, entrants, Some(rounds));
            driver.random = Xoshiro256PlusPlus::seed_from_u64(seed);
            driver.play_at_random(|_| {});
            let (mut met, case) =
                (HashSet::new(), format!("{entrants} by {table_size}, {rounds} rounds, seed {seed}"));
            assert!(driver.rounds().iter().flat_map(pairs).all(|pair| met.insert(pair)), "{case}");
            assert!(driver.standings().iter().all(|row| row.byes <= 1), "{case}");
        }
    }
}

#[test]
fn a_bye_counts_a_virtual_opponent_with_ones_own_points() {
    let mut driver = Driver::started(Swiss, 2, 3, Some(3));
    (0..3).for_each(|_| driver.play_by_index());
    let rows = driver.standings();
    // Each met the other two, and had one bye. They have 3, 2 and 1 points.
    let sums = rows.iter().map(|row| (row.quarter_points / 4, row.buchholz_eighths / 8));
    assert_eq!(Vec::from_iter(sums), [(3, 6), (2, 6), (1, 6)]);
}
