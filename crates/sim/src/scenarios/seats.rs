//! Joining, leaving, serving, and commands that make no sense.

use super::*;
use crate::{EndCause, Strength};

fn owners(scenario: &Scenario) -> Vec<(u32, Option<Seat>)> {
    scenario.world.state.balls.iter().map(|ball| (ball.id.0, ball.owner)).collect()
}

#[test]
fn each_player_brings_a_ball_served_away_from_the_wall_at_200_to_400() {
    for seed in 0..50 {
        let balls = Scenario::of("", 120, seed, &Seat::ALL).world.state.balls;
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
    let mut scenario =
        Scenario::new(&[(8, 8, '1'), (5, 5, '1'), (11, 11, '1'), (5, 11, '1')], &[Seat::RIGHT, Seat::TOP]);
    for place in [(425.0, 391.0), (275.0, 241.0), (575.0, 541.0), (275.0, 541.0)] {
        scenario.ball(place, (180, 240), Some(Seat::TOP));
    }
    scenario.run(1);
    scenario.apply(Command::Join { seat: Seat::LEFT, bot: None });
    assert_eq!(scenario.scores(), [0, 4, 2, 0]);
}

#[test]
fn a_leavers_ball_goes_and_others_that_they_own_become_ownerless() {
    let mut scenario = Scenario::of("", 120, 1, &[Seat::RIGHT, Seat::TOP, Seat::LEFT]);
    scenario.edit(|world| {
        world.state.balls[0].owner = Some(Seat::TOP);
        world.state.balls[1].owner = Some(Seat::LEFT);
    });
    scenario.apply(Command::Leave { seat: Seat::TOP });
    scenario.run(1);
    assert_eq!(owners(&scenario), [(0, None), (2, Some(Seat::LEFT))]);
}

#[test]
fn the_last_ball_stays_ownerless_and_permanent() {
    let mut scenario = Scenario::new(&[], &[Seat::TOP]);
    let id = scenario.ball((100.0, 100.0), (180, 240), Some(Seat::TOP));
    scenario.edit(|world| world.state.balls[0].expires = Some(Tick(5)));
    scenario.run(10);
    assert_eq!((owners(&scenario), scenario.first_ball().expires), (vec![(id.0, None)], None));
}

#[test]
fn a_match_that_everyone_has_left_is_abandoned() {
    let mut scenario = Scenario::of("", 120, 1, &[Seat::TOP]);
    scenario.apply(Command::Leave { seat: Seat::TOP });
    assert_eq!(owners(&scenario), [(0, None)]);
    scenario.run(1);
    let outcome = scenario.world.outcome().unwrap();
    assert_eq!((outcome.cause, outcome.winners), (EndCause::Abandoned, vec![]));
}

#[test]
fn a_command_that_makes_no_sense_changes_nothing() {
    let mut scenario = Scenario::of("", 120, 1, &[Seat::TOP]);
    scenario.apply(Command::Join { seat: Seat::RIGHT, bot: Some(Strength::Easy) });
    let (hash, told) = (scenario.world.hash(), scenario.log.len());
    scenario.apply(Command::Join { seat: Seat::TOP, bot: Some(Strength::Hard) });
    scenario.apply(Command::Leave { seat: Seat::LEFT });
    scenario.apply(Command::Mind { seat: Seat::LEFT, bot: Some(Strength::Hard) });
    scenario.apply(Command::Mind { seat: Seat::TOP, bot: None });
    scenario.steer(Seat::LEFT, Steering::Raise);
    scenario.steer(Seat::RIGHT, Steering::Raise);
    assert_eq!((scenario.world.hash(), scenario.log.len()), (hash, told));
}

#[test]
fn a_new_ball_stands_still_and_then_leaves_as_announced() {
    let mut scenario = Scenario::of("serves.warning = 0.5", 120, 1, &[SEAT]);
    let (before, serve) = (scenario.world.snapshot().balls[0].course, scenario.world.extras().serves[0]);
    assert_eq!((before.vx, before.vy, serve.at), (0, 0, Tick(60)));
    scenario.run(61);
    let after = scenario.world.snapshot().balls[0].course;
    assert_eq!((after.x - before.x, after.y - before.y), (serve.vx, serve.vy));
}

#[test]
fn whoever_misses_serves_a_new_ball() {
    let mut scenario = Scenario::with_keys("serves = {}", &[], &[SEAT, Seat::TOP]);
    let missed = scenario.ball((200.0, 885.0), (10, 300), Some(Seat::TOP));
    scenario.run(10);
    let [ball] = scenario.world.snapshot().balls[..] else { panic!("there should be one ball") };
    assert!(ball.id > missed && ball.traits.permanent);
    assert_eq!((ball.owner, ball.course.x, ball.course.vy), (Some(SEAT), units(450.0), 0));
}

#[test]
fn a_ball_scores_only_between_the_corners() {
    for (x, surface) in
        [(147.0, Surface::Wall), (151.0, Surface::Goal), (749.0, Surface::Goal), (751.0, Surface::Wall)]
    {
        let mut scenario = Scenario::with_keys("arena.corner = 150", &[], &[SEAT]);
        scenario.ball((x, 885.0), (10, 300), None);
        scenario.run(10);
        assert_eq!(scenario.bounces(), [(SEAT, surface)], "{x}");
    }
}

#[test]
fn each_return_adds_its_gain() {
    let mut scenario = Scenario::with_keys("balls.return_gain = 60", &[], &[SEAT]);
    scenario.ball((450.0, 860.0), (180, 240), None);
    scenario.run(10);
    assert_eq!(scenario.first_ball().disc.velocity.length(), 640 + 128);
}

#[test]
fn a_set_number_of_balls_is_dealt_to_any_seats_and_outlasts_its_players() {
    let mut servers = std::collections::BTreeSet::new();
    for seed in 0..60 {
        let mut scenario = Scenario::of("balls.count = 2", 120, seed, &Seat::ALL);
        let owners: Vec<_> = scenario.world.snapshot().balls.iter().map(|ball| ball.owner.unwrap()).collect();
        scenario.apply(Command::Leave { seat: owners[0] });
        scenario.run(1);
        assert_eq!(scenario.world.snapshot().balls.len(), 2);
        servers.insert((owners[0].min(owners[1]), owners[0].max(owners[1])));
    }
    assert!(servers.len() == 6 && servers.iter().all(|(one, other)| one != other));
}
