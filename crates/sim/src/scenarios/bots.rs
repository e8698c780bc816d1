//! Bots save, aim, take time to react, and give a paddle back.

use super::*;
use crate::Strength;

const SEAT: Seat = Seat::BOTTOM;

fn minded(cells: &[Cell], strength: Strength) -> Stage {
    let mut stage = Stage::new(cells, &[SEAT]);
    stage.ball((100.0, 400.0), (-180, 240), None);
    stage.apply(Command::Mind { seat: SEAT, bot: Some(strength) });
    stage
}

fn paddle_velocity(stage: &Stage) -> i32 {
    stage.world.table.guard(SEAT).unwrap().paddle.velocity
}

#[test]
fn a_bot_moves_only_after_its_reaction_time_and_at_a_players_speed() {
    for (strength, ticks) in [(Strength::Easy, 30), (Strength::Normal, 18), (Strength::Hard, 8)] {
        let mut stage = minded(&[], strength);
        stage.run(ticks);
        assert_eq!(paddle_velocity(&stage), 0);
        stage.run(1);
        assert_eq!(paddle_velocity(&stage), -1024);
    }
}

#[test]
fn a_hard_bot_reads_a_bank_shot_and_sends_the_ball_at_a_brick() {
    for column in [5, 7, 9] {
        let mut stage = minded(&[(column, 13, '2')], Strength::Hard);
        while stage.hits() == 0 {
            stage.run(1);
        }
        assert_eq!(stage.bounces(), [(Seat::LEFT, Surface::Wall), (SEAT, Surface::Paddle)]);
        assert_eq!(stage.life(column as u16, 13), 1, "column {column}");
    }
}

#[test]
fn a_paddle_that_is_given_back_stops_and_obeys() {
    let mut stage = minded(&[], Strength::Hard);
    stage.run(12);
    stage.apply(Command::Mind { seat: SEAT, bot: None });
    assert_eq!(paddle_velocity(&stage), 0);
    stage.steer(SEAT, Steering::Raise);
    stage.run(30);
    assert_eq!(paddle_velocity(&stage), 1024);
}
