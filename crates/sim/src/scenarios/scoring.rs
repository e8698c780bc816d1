//! Who gains and who loses under the classic rules.

use super::*;
use crate::EndCause;

/// A ball strikes the bottom wall, well clear of the paddle.
fn missed(owner: Option<Seat>, seats: &[Seat]) -> Scenario {
    let mut scenario = Scenario::new(&[], seats);
    scenario.ball((200.0, 891.0), (180, 240), owner);
    scenario.run(10);
    assert_eq!(scenario.velocity(), (384, -512));
    scenario
}

#[test]
fn a_miss_costs_one_and_pays_the_owner_one() {
    let scenario = missed(Some(Seat::TOP), &Seat::ALL);
    assert_eq!((scenario.scores(), scenario.first_ball().owner), ([0, 1, 0, -1], Some(Seat::TOP)));
}

#[test]
fn the_owners_own_wall_makes_a_ball_ownerless() {
    let scenario = missed(Some(Seat::BOTTOM), &Seat::ALL);
    assert_eq!((scenario.scores(), scenario.first_ball().owner), ([0, 0, 0, -1], None));
}

#[test]
fn an_ownerless_ball_only_costs() {
    assert_eq!(missed(None, &Seat::ALL).scores(), [0, 0, 0, -1]);
}

#[test]
fn an_empty_seats_wall_scores_nothing() {
    let scenario = missed(Some(Seat::TOP), &[Seat::TOP]);
    assert_eq!((scenario.scores(), scenario.bounces()), ([0; 4], vec![(Seat::BOTTOM, Surface::Wall)]));
}

#[test]
fn only_a_bricks_last_life_pays_and_it_pays_the_starting_life() {
    let mut scenario = Scenario::new(&[(8, 8, '2')], &Seat::ALL);
    scenario.ball((425.0, 391.0), (180, 240), Some(Seat::TOP));
    scenario.run(5);
    assert_eq!(scenario.scores(), [0; 4]);
    scenario.ball((425.0, 459.0), (180, -240), Some(Seat::LEFT));
    scenario.run(5);
    assert_eq!((scenario.scores(), scenario.life(8, 8)), ([0, 0, 2, 0], 0));
}

#[test]
fn the_last_brick_ends_the_match_and_a_leaver_cannot_win() {
    let mut scenario = Scenario::of(&Scenario::mode_text(&[(8, 8, '1')]), 120, 1, &Seat::ALL);
    scenario.ball((200.0, 891.0), (180, 240), Some(Seat::TOP));
    scenario.run(2);
    scenario.apply(Command::Leave { seat: Seat::TOP });
    scenario.ball((425.0, 391.0), (180, 240), None);
    scenario.run(1);
    let outcome = scenario.world.outcome().unwrap();
    assert_eq!((outcome.cause, outcome.scores, outcome.ticks), (EndCause::BoardCleared, [0, 0, 0, -1], 3));
    assert_eq!(outcome.winners, [Seat::RIGHT, Seat::LEFT]);
    assert_eq!(outcome.stats.map(|stats| stats.map(|stats| stats.rank)), [Some(1), None, Some(1), Some(3)]);

    let (hash, told) = (scenario.world.hash(), scenario.log.len());
    scenario.apply(Command::Join { seat: Seat::TOP, bot: None });
    scenario.run(1);
    assert_eq!((scenario.world.hash(), scenario.log.len()), (hash, told));
}

#[test]
fn no_match_outlasts_30_minutes() {
    let mut scenario = Scenario::of("", 30, 1, &[Seat::TOP]);
    scenario.edit(|world| world.state.elapsed = 53_998);
    scenario.run(1);
    assert!(!scenario.world.is_over());
    scenario.run(1);
    assert_eq!(scenario.world.outcome().unwrap().cause, EndCause::TimeLimit);
}

#[test]
fn a_generated_board_has_55_percent_of_its_140_places_filled() {
    for seed in 0..20 {
        let scenario = Scenario::of("", 120, seed, &[]);
        let places = (0..18).flat_map(|row| (0..18).map(move |column| (column, row)));
        let bricks: Vec<_> = places.filter(|&(column, row)| scenario.life(column, row) > 0).collect();
        assert_eq!(bricks.len(), 76, "19 of each quarter's 35");
        for (column, row) in bricks {
            assert!((3..15).contains(&column) && (3..15).contains(&row));
            assert!(!((8..10).contains(&column) && (8..10).contains(&row)));
            assert!(scenario.life(column, row) <= 7);
            assert_eq!(scenario.life(column, row), scenario.life(17 - row, column));
        }
    }
}
