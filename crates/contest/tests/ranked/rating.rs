//! What a result does to a rating.

use brickpong_contest::Finish;
use brickpong_contest::ranked::{Rated, Rating, rate};

fn newcomers(places: &[Option<u8>], lead: impl Fn(usize, usize) -> i64) -> Vec<Rated> {
    rate(
        &Vec::from_iter(
            places
                .iter()
                .map(|&place| (Rating::default(), Finish { place, came: true, ..Finish::default() })),
        ),
        lead,
    )
}

#[test]
fn ratings_follow_the_places_and_grow_surer() {
    let rated = newcomers(&[Some(1), Some(2), Some(2), None], |_, _| 0);
    let values: Vec<_> = rated.iter().map(|each| each.rating.value).collect();
    assert!(
        values[0] > 1500.0 && values[1..3] == [1500.0; 2] && values[0] + values[3] == 3000.0,
        "{values:?}"
    );
    assert!(rated.iter().all(|each| each.rating.uncertainty < 500.0
        && each.rating.matches == 1
        && each.rating.is_provisional()));
}

#[test]
fn two_forfeits_tell_nothing_of_each_other() {
    assert!(newcomers(&[None, None], |_, _| 0).iter().all(|each| each.rating == Rating::default()));
}

#[test]
fn a_fifth_win_ahead_pays_nothing_but_an_upset_and_other_opponents_still_count() {
    let ahead_by = |wins: i64| {
        move |one, other| {
            if (one, other) == (0, 1) {
                wins
            } else if (one, other) == (1, 0) {
                -wins
            } else {
                0
            }
        }
    };
    assert!(newcomers(&[Some(1), Some(2)], ahead_by(3))[0].rating.value > 1500.0);
    assert_eq!(
        newcomers(&[Some(1), Some(2)], ahead_by(4)),
        [Rated { rating: Rating::default(), is_repeat: true }; 2]
    );
    assert!(newcomers(&[Some(2), Some(1)], ahead_by(4))[0].rating.value < 1500.0);
    let with_a_stranger = newcomers(&[Some(1), Some(2), Some(3)], ahead_by(4))[0].rating;
    assert_eq!(with_a_stranger, newcomers(&[Some(1), Some(2)], |_, _| 0)[0].rating);
}
