//! Who meets whom.

use brickpong_contest::ranked::Conduct::{GaveUp, NoShow, Placed, WalkedOut};
use brickpong_contest::ranked::{Candidate, Mark, Penalty, STRIKE_MS, form_matches, verdict};
use proptest::prelude::*;
use std::collections::BTreeSet;

fn queue(waiting: &[(i32, u32)]) -> Vec<Candidate> {
    waiting
        .iter()
        .map(|&(rating, seconds)| Candidate { rating, waited_ms: seconds * 1000, was_let_down: false })
        .collect()
}

#[test]
fn the_longest_wait_takes_the_nearest_and_the_search_widens() {
    assert_eq!(form_matches(&queue(&[(1580, 0), (1500, 1), (1450, 0)]), 2), [[1, 2]]);
    assert!(form_matches(&queue(&[(1500, 15), (2000, 0)]), 2).is_empty());
    assert_eq!(form_matches(&queue(&[(1500, 16), (2000, 0)]), 2), [[0, 1]]);
}

#[test]
fn a_table_of_four_waits_to_be_full_but_not_for_ever() {
    assert!(form_matches(&queue(&[(1500, 14), (1500, 3), (1500, 0)]), 4).is_empty());
    assert_eq!(form_matches(&queue(&[(1500, 15), (1500, 3), (1500, 0)]), 4), [[0, 1, 2]]);
    assert!(form_matches(&queue(&[(1500, 600)]), 4).is_empty());
}

proptest! {
    #[test]
    fn nobody_is_matched_twice_or_out_of_range_and_no_duel_is_missed(
        waiting in prop::collection::vec((0..3000, 0..20u32), 0..40),
        table_size in 2..=4usize,
    ) {
        let queue = queue(&waiting);
        let matches = form_matches(&queue, table_size);
        let matched = BTreeSet::from_iter(matches.concat());
        prop_assert_eq!(matched.len(), matches.concat().len());
        let reaches = |one: usize, other: usize| queue[one].rating.abs_diff(queue[other].rating) <= queue[one].range();
        for table in &matches {
            prop_assert!((2..=table_size).contains(&table.len()));
            prop_assert!(table.iter().any(|&picker| table.iter().all(|&other| reaches(picker, other))));
        }
        let left: Vec<_> = (0..queue.len()).filter(|index| table_size == 2 && !matched.contains(index)).collect();
        prop_assert!(left.iter().all(|&one| left.iter().all(|&other| one == other || !reaches(one, other))));
    }
}

#[test]
fn whoever_was_let_down_picks_first_and_does_not_begin_to_wait_anew() {
    let mut waiting = queue(&[(1500, 300), (1500, 0), (1900, 0)]);
    assert_eq!(form_matches(&waiting, 2), [[0, 1]]);
    waiting[2].was_let_down = true;
    assert!(matches!(&form_matches(&waiting, 2)[..], [table] if table[0] == 2));
}

#[test]
fn each_strike_costs_twice_the_last_up_to_ten_minutes_until_they_are_forgotten() {
    let mut penalty = Penalty::default();
    let seconds = [0, 0, 0, 0, 0, 0, STRIKE_MS - 1, STRIKE_MS].map(|rest_ms| {
        let now_ms = penalty.until_ms + rest_ms;
        penalty = penalty.after_strike(now_ms);
        (penalty.until_ms - now_ms) / 1000
    });
    assert_eq!(seconds, [30, 60, 120, 240, 480, 600, 600, 30]);
    assert_eq!((0..500).fold(Penalty::default(), |penalty, _| penalty.after_strike(0)).until_ms, 600_000);
}

#[test]
fn not_playing_costs_an_address_only_if_it_let_another_down() {
    let duel = |source, conduct| {
        let seats = [(Some(1), Placed(1)), (Some(source), conduct)];
        let [stayed, other] = [0, 1].map(|own| verdict(&seats, own, 0));
        assert!(!stayed.is_strike);
        (stayed.mark, other.is_strike, other.mark)
    };
    let (front, benched) =
        (Some(Mark::Front { until_ms: 120_000 }), Some(Mark::Benched { until_ms: 30_000 }));
    assert_eq!([duel(2, NoShow), duel(1, NoShow)], [(front, true, benched), (front, false, benched)]);
    assert_eq!([duel(2, WalkedOut), duel(2, GaveUp)], [(front, true, None), (None, false, None)]);
}
