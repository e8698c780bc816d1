//! Fair balls: their number, the warning before a serve, and the corners.

use super::*;

const SEAT: Seat = Seat::BOTTOM;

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
