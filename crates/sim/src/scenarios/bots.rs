//! Bots save, aim, take time to react, and give a paddle back.

use super::*;
use crate::Strength;

const SEAT: Seat = Seat::BOTTOM;

fn minded(cells: &[Cell], strength: Strength) -> Scenario {
    let mut scenario = Scenario::new(cells, &[SEAT]);
    scenario.ball((100.0, 400.0), (-180, 240), None);
    scenario.apply(Command::Mind { seat: SEAT, bot: Some(strength) });
    scenario
}

fn paddle_velocity(scenario: &Scenario) -> i32 {
    scenario.world.state.player(SEAT).unwrap().paddle.velocity
}

#[test]
fn a_bot_moves_only_after_its_reaction_time_and_at_a_players_speed() {
    for (strength, ticks) in [(Strength::Easy, 30), (Strength::Normal, 18), (Strength::Hard, 8)] {
        let mut scenario = minded(&[], strength);
        scenario.run(ticks);
        assert_eq!(paddle_velocity(&scenario), 0);
        scenario.run(1);
        assert_eq!(paddle_velocity(&scenario), -1024);
    }
}

#[test]
fn a_hard_bot_reads_a_bank_shot_and_sends_the_ball_at_a_brick() {
    for column in [5, 7, 9] {
        let mut scenario = minded(&[(column, 13, '2')], Strength::Hard);
        while scenario.hits() == 0 {
            scenario.run(1);
        }
        assert_eq!(scenario.bounces(), [(Seat::LEFT, Surface::Wall), (SEAT, Surface::Paddle)]);
        assert_eq!(scenario.life(column as u16, 13), 1, "column {column}");
    }
}

#[test]
fn a_paddle_that_is_given_back_stops_and_obeys() {
    let mut scenario = minded(&[], Strength::Hard);
    scenario.run(12);
    scenario.apply(Command::Mind { seat: SEAT, bot: None });
    assert_eq!(paddle_velocity(&scenario), 0);
    scenario.steer(SEAT, Steering::Raise);
    scenario.run(30);
    assert_eq!(paddle_velocity(&scenario), 1024);
}
