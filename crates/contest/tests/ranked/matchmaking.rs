//! Who meets whom.

use brickpong_contest::ranked::{Candidate, form_matches, penalty_after_forfeit, search_range};
use proptest::prelude::*;
use std::collections::BTreeSet;

fn queue(waiting: &[(i32, u32)]) -> Vec<Candidate> {
    waiting.iter().map(|&(rating, seconds)| Candidate { rating, waited_ms: seconds * 1000 }).collect()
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
        let reaches = |one: usize, other: usize| queue[one].rating.abs_diff(queue[other].rating) <= search_range(queue[one].waited_ms);
        for table in &matches {
            prop_assert!((2..=table_size).contains(&table.len()));
            prop_assert!(table.iter().any(|&picker| table.iter().all(|&other| reaches(picker, other))));
        }
        let left: Vec<_> = (0..queue.len()).filter(|index| table_size == 2 && !matched.contains(index)).collect();
        prop_assert!(left.iter().all(|&one| left.iter().all(|&other| one == other || !reaches(one, other))));
    }
}

#[test]
fn forfeits_add_up_to_a_penalty_of_ten_minutes_at_most() {
    let after = |forfeits, until_ms| {
        (0..forfeits).fold(until_ms, |until_ms, _| penalty_after_forfeit(until_ms, 5000))
    };
    assert_eq!([after(1, 0), after(1, 6000), after(3, 0), after(500, 0)], [35_000, 36_000, 95_000, 605_000]);
}
