//! The faults that games of this kind are known for, each provoked. Some need a tight board, with less room between the
//! walls and the cells than a ball covers in one step.

use super::*;
use crate::Strength;
use crate::checker::ViolationKind;
use crate::geometry::SeatSpace;
use crate::setup::Version;

/// A ball at the speed cap and the lowest tick rate, 20 units a step, from every phase of that step.
fn fastest_balls(cells: &[Cell], x: f64, y: f64) -> impl Iterator<Item = Scenario> {
    (0..20).flat_map(move |phase| {
        [8, 20].map(|radius| {
            let mut scenario = Scenario::at(30, "", cells, &[SEAT]);
            scenario.ball((x, y - f64::from(phase)), (30, 599), None);
            scenario.edit(|world| world.state.balls[0].disc.radius = radius * UNIT);
            scenario.run(8);
            assert!(scenario.velocity().1 < 0);
            scenario
        })
    })
}

#[test]
fn a_fast_or_large_ball_passes_through_nothing() {
    for scenario in fastest_balls(&[], 450.0, 800.0) {
        assert_eq!(scenario.bounces(), [(SEAT, Surface::Paddle)]);
    }
    for scenario in fastest_balls(&[], 200.0, 820.0) {
        assert_eq!(scenario.bounces(), [(SEAT, Surface::Goal)]);
    }
    for scenario in fastest_balls(&[(8, 8, '5')], 420.0, 330.0) {
        assert_eq!(scenario.life(8, 8), 4);
    }
}

#[test]
fn a_seam_reflects_once_and_never_sideways() {
    for physics_hz in [30, 120, 480] {
        for (vx, vy) in [(30, 300), (240, 240), (570, 60), (-570, 60)] {
            for tenth in -150..150 {
                let mut scenario = Scenario::at(physics_hz, "", &[(8, 8, '5'), (9, 8, '5')], &[SEAT]);
                scenario.ball((450.0 + f64::from(tenth) / 10.0, 391.9), (vx, vy), None);
                let before = scenario.velocity();
                scenario.run(u32::from(physics_hz) / 6);
                assert_eq!((scenario.velocity(), scenario.hits()), ((before.0, -before.1), 1));
            }
        }
    }
}

#[test]
fn a_graze_on_a_corner_is_one_hit() {
    for velocity in [(300, 30), (240, 240), (30, 300), (300, -30)] {
        for offset in 0..160 {
            let mut scenario = Scenario::new(&[(8, 8, '5')], &[SEAT]);
            scenario.ball((391.0, 384.0 + f64::from(offset) / 10.0), velocity, None);
            scenario.run(40);
            assert!(scenario.hits() <= 1, "{velocity:?} {offset}");
        }
    }
}

#[test]
fn a_paddle_that_runs_into_a_ball_hits_it_once() {
    for velocity in [(-200, 20), (200, 20), (20, 100), (-200, -20)] {
        let mut scenario = Scenario::new(&[], &[SEAT]);
        scenario.ball((540.0, 878.0), velocity, None);
        scenario.steer(SEAT, Steering::Raise);
        scenario.run(40);
        assert_eq!(scenario.bounces(), [(SEAT, Surface::Paddle)], "{velocity:?}");
        assert!(scenario.first_ball().disc.centre.y < units(867.0));
    }
}

#[test]
fn a_paddle_cannot_crush_a_ball_into_a_corner() {
    for neighbour in [450.0, 825.0, 780.0] {
        for x in (820..890).step_by(2) {
            let mut scenario = Scenario::new(&[], &Seat::ALL);
            scenario.place_paddle(SEAT, f64::from(x - 90));
            scenario.place_paddle(Seat::RIGHT, neighbour);
            scenario.ball((f64::from(x), 880.0), (100, 20), None);
            scenario.steer(SEAT, Steering::Raise);
            scenario.run(90);
            let goals = scenario.bounces().into_iter().filter(|&(_, surface)| surface == Surface::Goal);
            assert!(goals.count() <= 1, "{x} {neighbour}: {:?}", scenario.bounces());
            assert!(scenario.first_ball().disc.centre.y < units(867.0));
        }
    }
}

#[test]
fn a_ball_waits_for_room_to_grow() {
    let mut scenario = Scenario::new(&[(8, 8, '#')], &[SEAT]);
    scenario.ball((425.0, 391.0), (180, 240), None);
    scenario.run(1);
    (0..3).for_each(|_| scenario.grant(PowerUp::Heavy));
    assert_eq!(scenario.first_ball().disc.radius, 8 * UNIT);
    scenario.run(6);
    assert_eq!((scenario.first_ball().disc.radius, scenario.velocity()), (20 * UNIT, (384, -512)));
}

fn block(sign: char) -> Vec<Cell> {
    (6..11).flat_map(|row| (6..11).map(move |column| (column, row, sign))).collect()
}

#[test]
fn a_ball_phases_on_until_it_is_out_of_the_bricks() {
    let mut scenario = Scenario::new(&block('9'), &[SEAT]);
    scenario.ball((425.0, 425.0), (180, 240), None);
    scenario.edit(|world| world.state.balls[0].phasing_until = Some(Tick(1)));
    scenario.run(60);
    assert!(scenario.first_ball().is_phasing());
    scenario.run(10);
    assert_eq!((scenario.first_ball().is_phasing(), scenario.velocity()), (false, (384, 512)));
}

fn hollow(sign: char) -> Vec<Cell> {
    block(sign).into_iter().filter(|&(column, row, _)| (column, row) != (8, 8)).collect()
}

#[test]
fn a_ball_that_appears_among_bricks_breaks_its_way_out() {
    for physics_hz in [30, 120] {
        let mut scenario = Scenario::at(physics_hz, "", &hollow('1'), &Seat::ALL);
        scenario.ball((100.0, 100.0), (180, 240), None);
        scenario.grant(PowerUp::ExtraBall);
        let extra = scenario.world.state.balls[1].id;
        scenario.run(10 * u32::from(physics_hz));
        assert!(
            scenario.log.iter().any(|update| matches!(update.event, Event::Bounce { id, .. } if id == extra))
        );
    }
}

#[test]
fn a_ball_that_is_walled_in_is_served_again() {
    let mut scenario = Scenario::new(&hollow('#'), &[SEAT]);
    let enclosed = scenario.ball((425.0, 425.0), (180, 240), None);
    scenario.run(2399);
    assert_eq!(scenario.first_ball().id, enclosed);
    scenario.run(1);
    assert_ne!(scenario.first_ball().id, enclosed);
}

#[test]
fn a_ball_in_a_closed_loop_or_along_a_wall_is_turned_and_the_match_ends() {
    for (place, velocity) in [((250.0, 650.0), (240, 240)), ((60.0, 300.0), (1, 300))] {
        let mut scenario = Scenario::of(&Scenario::mode_text(&[(8, 8, '1')]), 120, 1, &[Seat::RIGHT]);
        scenario.place_paddle(Seat::RIGHT, 75.0);
        scenario.edit(|world| world.state.balls.clear());
        scenario.ball(place, velocity, None);
        let first = scenario.velocity();
        scenario.run(1199);
        assert_eq!((scenario.velocity().0.abs(), scenario.velocity().1.abs()), first);
        while !scenario.world.is_over() {
            scenario.run(1);
        }
        assert_eq!(scenario.world.outcome().unwrap().cause, crate::EndCause::BoardCleared);
    }
}

#[test]
fn a_rally_is_the_same_to_the_last_digit_from_every_seat() {
    for seed in 0..40 {
        let rallies = Seat::ALL.map(|seat| {
            let mut scenario = Scenario::of("[power_ups]\nchance = 0", 120, seed, &[]);
            scenario.apply(Command::Join { seat, bot: Some(Strength::Normal) });
            scenario.run(1199);
            let space = SeatSpace { seat, size: 900 * UNIT };
            let paddle = scenario.world.state.player(seat).unwrap().paddle.position;
            (space.disc(scenario.first_ball().disc), space.along(paddle), scenario.scores()[seat.index()])
        });
        assert_eq!(rallies, [rallies[0]; 4], "seed {seed}");
    }
}

/// At 30 Hz each step is 30, and a ball has 10 to spare in the lane round a block of wall cells.
fn lane(seats: &[Seat], version: Version) -> Scenario {
    let mode = format!(
        "targets = [{{ type = 'survive', seconds = 600 }}]
        arena = {{ cells = 10, cell_size = 30 }}
        paddle = {{ length = 40, depth = 10 }}
        levels = [{{ map = {:?} }}]
        [balls]
        radius = 8
        radius_cap = 9.99
        serve_speed_min = 900
        serve_speed_max = 900
        return_speed_min = 900
        return_speed_max = 900
        speed_cap = 900",
        ["########"; 8]
    );
    let mut scenario = Scenario::of(&mode, 30, 1, &[]);
    scenario.edit(|world| world.state.version = version);
    seats.iter().for_each(|&seat| scenario.apply(Command::Join { seat, bot: None }));
    scenario
}

fn first_violation(scenario: &mut Scenario, ticks: u32) -> Option<ViolationKind> {
    (0..ticks).find_map(|_| scenario.step().err()).map(|violation| violation.kind)
}

#[test]
fn a_serve_with_no_room_in_front_of_the_paddle_starts_from_the_wall_at_full_speed() {
    let embedded = ViolationKind::Embedded(BallId(0));
    assert_eq!(first_violation(&mut lane(&[Seat::BOTTOM], Version::V1), 1), Some(embedded));

    let mut scenario = lane(&[Seat::BOTTOM], Version::V2);
    let ball = scenario.first_ball().disc;
    assert_eq!((ball.centre, ball.velocity.y), (vector(units(150.0), units(292.0)), -units(5.0)));
    assert!((units(29.9)..=units(30.0)).contains(&ball.velocity.length()));
    scenario.run(300);
}

#[test]
fn a_return_does_not_score_through_the_neighbours_paddle() {
    let through_paddle = ViolationKind::ThroughPaddle(BallId(2));
    for (version, violation) in [(Version::V1, Some(through_paddle)), (Version::V2, None)] {
        let mut scenario = lane(&[Seat::LEFT, Seat::BOTTOM], version);
        scenario.edit(|world| world.state.balls.clear());
        scenario.edit(|world| world.state.grid.life.fill(0));
        scenario.place_paddle(Seat::LEFT, 280.0);
        scenario.place_paddle(Seat::BOTTOM, 55.0);
        scenario.ball((30.0, 285.0), (-150, 150), None);
        assert_eq!(first_violation(&mut scenario, 1), violation);
        assert_eq!(scenario.bounces()[0], (Seat::BOTTOM, Surface::Paddle));
    }
}

#[test]
fn a_ball_with_no_room_for_a_new_angle_is_served_again() {
    let looping = ViolationKind::Looping(BallId(1));
    for (version, violation) in [(Version::V1, Some(looping)), (Version::V2, None)] {
        let mut scenario = lane(&[Seat::TOP], version);
        scenario.edit(|world| world.state.balls.clear());
        scenario.ball((150.0, 285.0), (890, 30), None);
        scenario.edit(|world| {
            world.state.balls[0].disc.radius = units(9.9);
            // The lane is closed at both ends.
            for cell in [80, 89, 90, 99] {
                (world.state.grid.life[cell], world.state.grid.kind[cell]) = (1, 1);
            }
        });
        assert_eq!(first_violation(&mut scenario, 100 * 30), violation);
        assert_eq!(scenario.first_ball().id == BallId(1), version == Version::V1);
    }
}
