//! Joining, leaving, and commands that make no sense.

use super::*;
use crate::{EndCause, Strength};

fn owners(stage: &Stage) -> Vec<(u32, Option<Seat>)> {
    stage.world.table.balls.iter().map(|ball| (ball.id.0, ball.owner)).collect()
}

#[test]
fn each_player_brings_a_ball_served_away_from_the_wall_at_200_to_400() {
    for seed in 0..50 {
        let balls = Stage::of("", 120, seed, &Seat::ALL).world.table.balls;
        let inwards = [vector(-1, 0), vector(0, 1), vector(1, 0), vector(0, -1)];
        for (seat, inward) in Seat::ALL.into_iter().zip(inwards) {
            let ball = balls[seat.index()];
            assert_eq!((ball.owner, ball.expires, ball.mass), (Some(seat), None, 1));
            assert!(ball.disc.velocity.dot(inward) > 0);
            assert!((426..=853).contains(&ball.disc.velocity.length()));
        }
    }
}

#[test]
fn a_late_joiner_starts_on_the_average_score() {
    let mut stage =
        Stage::new(&[(8, 8, '1'), (5, 5, '1'), (11, 11, '1'), (5, 11, '1')], &[Seat::RIGHT, Seat::TOP]);
    for place in [(425.0, 391.0), (275.0, 241.0), (575.0, 541.0), (275.0, 541.0)] {
        stage.ball(place, (180, 240), Some(Seat::TOP));
    }
    stage.run(1);
    stage.apply(Command::Join { seat: Seat::LEFT, bot: None });
    assert_eq!(stage.scores(), [0, 4, 2, 0]);
}

#[test]
fn a_leavers_ball_goes_and_others_that_they_own_become_ownerless() {
    let mut stage = Stage::of("", 120, 1, &[Seat::RIGHT, Seat::TOP, Seat::LEFT]);
    stage.edit(|world| {
        world.table.balls[0].owner = Some(Seat::TOP);
        world.table.balls[1].owner = Some(Seat::LEFT);
    });
    stage.apply(Command::Leave { seat: Seat::TOP });
    stage.run(1);
    assert_eq!(owners(&stage), [(0, None), (2, Some(Seat::LEFT))]);
}

#[test]
fn the_last_ball_stays_ownerless_and_permanent() {
    let mut stage = Stage::new(&[], &[Seat::TOP]);
    let id = stage.ball((100.0, 100.0), (180, 240), Some(Seat::TOP));
    stage.edit(|world| world.table.balls[0].expires = Some(Tick(5)));
    stage.run(10);
    assert_eq!((owners(&stage), stage.first_ball().expires), (vec![(id.0, None)], None));
}

#[test]
fn a_match_that_everyone_has_left_is_abandoned() {
    let mut stage = Stage::of("", 120, 1, &[Seat::TOP]);
    stage.apply(Command::Leave { seat: Seat::TOP });
    assert_eq!(owners(&stage), [(0, None)]);
    stage.run(1);
    let outcome = stage.world.outcome().unwrap();
    assert_eq!((outcome.cause, outcome.winners), (EndCause::Abandoned, vec![]));
}

#[test]
fn a_command_that_makes_no_sense_changes_nothing() {
    let mut stage = Stage::of("", 120, 1, &[Seat::TOP]);
    stage.apply(Command::Join { seat: Seat::RIGHT, bot: Some(Strength::Easy) });
    let (hash, told) = (stage.world.hash(), stage.log.len());
    stage.apply(Command::Join { seat: Seat::TOP, bot: Some(Strength::Hard) });
    stage.apply(Command::Leave { seat: Seat::LEFT });
    stage.apply(Command::Mind { seat: Seat::LEFT, bot: Some(Strength::Hard) });
    stage.apply(Command::Mind { seat: Seat::TOP, bot: None });
    stage.steer(Seat::LEFT, Steering::Raise);
    stage.steer(Seat::RIGHT, Steering::Raise);
    assert_eq!((stage.world.hash(), stage.log.len()), (hash, told));
}
