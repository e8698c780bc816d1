//! Who gains and who loses under the classic rules.

use super::*;
use crate::EndCause;

/// A ball strikes the bottom wall, well clear of the paddle.
fn missed(owner: Option<Seat>, seats: &[Seat]) -> Stage {
    let mut stage = Stage::new(&[], seats);
    stage.ball((200.0, 891.0), (180, 240), owner);
    stage.run(10);
    assert_eq!(stage.velocity(), (384, -512));
    stage
}

#[test]
fn a_miss_costs_one_and_pays_the_owner_one() {
    let stage = missed(Some(Seat::TOP), &Seat::ALL);
    assert_eq!((stage.scores(), stage.first_ball().owner), ([0, 1, 0, -1], Some(Seat::TOP)));
}

#[test]
fn the_owners_own_wall_makes_a_ball_ownerless() {
    let stage = missed(Some(Seat::BOTTOM), &Seat::ALL);
    assert_eq!((stage.scores(), stage.first_ball().owner), ([0, 0, 0, -1], None));
}

#[test]
fn an_ownerless_ball_only_costs() {
    assert_eq!(missed(None, &Seat::ALL).scores(), [0, 0, 0, -1]);
}

#[test]
fn an_empty_seats_wall_scores_nothing() {
    let stage = missed(Some(Seat::TOP), &[Seat::TOP]);
    assert_eq!((stage.scores(), stage.bounces()), ([0; 4], vec![(Seat::BOTTOM, Surface::Wall)]));
}

#[test]
fn only_a_bricks_last_life_pays_and_it_pays_the_starting_life() {
    let mut stage = Stage::new(&[(8, 8, '2')], &Seat::ALL);
    stage.ball((425.0, 391.0), (180, 240), Some(Seat::TOP));
    stage.run(5);
    assert_eq!(stage.scores(), [0; 4]);
    stage.ball((425.0, 459.0), (180, -240), Some(Seat::LEFT));
    stage.run(5);
    assert_eq!((stage.scores(), stage.life(8, 8)), ([0, 0, 2, 0], 0));
}

#[test]
fn the_last_brick_ends_the_match_and_a_leaver_cannot_win() {
    let mut stage = Stage::of(&Stage::mode_text(&[(8, 8, '1')]), 120, 1, &Seat::ALL);
    stage.ball((200.0, 891.0), (180, 240), Some(Seat::TOP));
    stage.run(2);
    stage.apply(Command::Leave { seat: Seat::TOP });
    stage.ball((425.0, 391.0), (180, 240), None);
    stage.run(1);
    let outcome = stage.world.outcome().unwrap();
    assert_eq!((outcome.cause, outcome.scores, outcome.ticks), (EndCause::BoardCleared, [0, 0, 0, -1], 3));
    assert_eq!(outcome.winners, [Seat::RIGHT, Seat::LEFT]);
    assert_eq!(outcome.stats.map(|stats| stats.map(|stats| stats.rank)), [Some(1), None, Some(1), Some(3)]);

    let (hash, told) = (stage.world.hash(), stage.log.len());
    stage.apply(Command::Join { seat: Seat::TOP, bot: None });
    stage.run(1);
    assert_eq!((stage.world.hash(), stage.log.len()), (hash, told));
}

#[test]
fn no_match_outlasts_30_minutes() {
    let mut stage = Stage::of("", 30, 1, &[Seat::TOP]);
    stage.edit(|world| world.table.elapsed = 53_998);
    stage.run(1);
    assert!(!stage.world.is_over());
    stage.run(1);
    assert_eq!(stage.world.outcome().unwrap().cause, EndCause::TimeLimit);
}

#[test]
fn a_generated_board_has_55_percent_of_its_140_places_filled() {
    for seed in 0..20 {
        let stage = Stage::of("", 120, seed, &[]);
        let places = (0..18).flat_map(|row| (0..18).map(move |column| (column, row)));
        let bricks: Vec<_> = places.filter(|&(column, row)| stage.life(column, row) > 0).collect();
        assert_eq!(bricks.len(), 76, "19 of each quarter's 35");
        for (column, row) in bricks {
            assert!((3..15).contains(&column) && (3..15).contains(&row));
            assert!(!((8..10).contains(&column) && (8..10).contains(&row)));
            assert!(stage.life(column, row) <= 7);
            assert_eq!(stage.life(column, row), stage.life(17 - row, column));
        }
    }
}
