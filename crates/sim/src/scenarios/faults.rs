//! The faults that games of this kind are known for, each provoked.

use super::*;
use crate::Strength;
use crate::side::Side;

const SEAT: Seat = Seat::BOTTOM;

/// A ball at the speed cap and the lowest tick rate, 20 units a step, from every phase of that step.
fn fastest_balls(cells: &[Cell], x: f64, y: f64) -> impl Iterator<Item = Stage> {
    (0..20).flat_map(move |phase| {
        [8, 20].map(|radius| {
            let mut stage = Stage::at(30, cells, &[SEAT]);
            stage.ball((x, y - f64::from(phase)), (30, 599), None);
            stage.edit(|world| world.table.balls[0].disc.radius = radius * UNIT);
            stage.run(8);
            assert!(stage.velocity().1 < 0);
            stage
        })
    })
}

#[test]
fn a_fast_or_large_ball_passes_through_nothing() {
    for stage in fastest_balls(&[], 450.0, 800.0) {
        assert_eq!(stage.bounces(), [(SEAT, Surface::Paddle)]);
    }
    for stage in fastest_balls(&[], 200.0, 820.0) {
        assert_eq!(stage.bounces(), [(SEAT, Surface::Goal)]);
    }
    for stage in fastest_balls(&[(8, 8, '5')], 420.0, 330.0) {
        assert_eq!(stage.life(8, 8), 4);
    }
}

#[test]
fn a_seam_reflects_once_and_never_sideways() {
    for physics_hz in [30, 120, 480] {
        for (vx, vy) in [(30, 300), (240, 240), (570, 60), (-570, 60)] {
            for tenth in -150..150 {
                let mut stage = Stage::at(physics_hz, &[(8, 8, '5'), (9, 8, '5')], &[SEAT]);
                stage.ball((450.0 + f64::from(tenth) / 10.0, 391.9), (vx, vy), None);
                let before = stage.velocity();
                stage.run(u32::from(physics_hz) / 6);
                assert_eq!((stage.velocity(), stage.hits()), ((before.0, -before.1), 1));
            }
        }
    }
}

#[test]
fn a_graze_on_a_corner_is_one_hit() {
    for velocity in [(300, 30), (240, 240), (30, 300), (300, -30)] {
        for offset in 0..160 {
            let mut stage = Stage::new(&[(8, 8, '5')], &[SEAT]);
            stage.ball((391.0, 384.0 + f64::from(offset) / 10.0), velocity, None);
            stage.run(40);
            assert!(stage.hits() <= 1, "{velocity:?} {offset}");
        }
    }
}

#[test]
fn a_paddle_that_runs_into_a_ball_hits_it_once() {
    for velocity in [(-200, 20), (200, 20), (20, 100), (-200, -20)] {
        let mut stage = Stage::new(&[], &[SEAT]);
        stage.ball((540.0, 878.0), velocity, None);
        stage.steer(SEAT, Steering::Raise);
        stage.run(40);
        assert_eq!(stage.bounces(), [(SEAT, Surface::Paddle)], "{velocity:?}");
        assert!(stage.first_ball().disc.centre.y < units(867.0));
    }
}

#[test]
fn a_paddle_cannot_crush_a_ball_into_a_corner() {
    for neighbour in [450.0, 825.0, 780.0] {
        for x in (820..890).step_by(2) {
            let mut stage = Stage::new(&[], &Seat::ALL);
            stage.place_paddle(SEAT, f64::from(x - 90));
            stage.place_paddle(Seat::RIGHT, neighbour);
            stage.ball((f64::from(x), 880.0), (100, 20), None);
            stage.steer(SEAT, Steering::Raise);
            stage.run(90);
            let goals = stage.bounces().into_iter().filter(|&(_, surface)| surface == Surface::Goal);
            assert!(goals.count() <= 1, "{x} {neighbour}: {:?}", stage.bounces());
            assert!(stage.first_ball().disc.centre.y < units(867.0));
        }
    }
}

#[test]
fn a_ball_waits_for_room_to_grow() {
    let mut stage = Stage::new(&[(8, 8, '#')], &[SEAT]);
    stage.ball((425.0, 391.0), (180, 240), None);
    stage.run(1);
    (0..3).for_each(|_| stage.grant(PowerUp::Heavy));
    assert_eq!(stage.first_ball().disc.radius, 8 * UNIT);
    stage.run(6);
    assert_eq!((stage.first_ball().disc.radius, stage.velocity()), (20 * UNIT, (384, -512)));
}

fn block(sign: char) -> Vec<Cell> {
    (6..11).flat_map(|row| (6..11).map(move |column| (column, row, sign))).collect()
}

#[test]
fn a_ball_phases_on_until_it_is_out_of_the_bricks() {
    let mut stage = Stage::new(&block('9'), &[SEAT]);
    stage.ball((425.0, 425.0), (180, 240), None);
    stage.edit(|world| world.table.balls[0].phasing_until = Some(Tick(1)));
    stage.run(60);
    assert!(stage.first_ball().is_phasing());
    stage.run(10);
    assert_eq!((stage.first_ball().is_phasing(), stage.velocity()), (false, (384, 512)));
}

fn hollow(sign: char) -> Vec<Cell> {
    block(sign).into_iter().filter(|&(column, row, _)| (column, row) != (8, 8)).collect()
}

#[test]
fn a_ball_that_appears_among_bricks_breaks_its_way_out() {
    for physics_hz in [30, 120] {
        let mut stage = Stage::at(physics_hz, &hollow('1'), &Seat::ALL);
        stage.ball((100.0, 100.0), (180, 240), None);
        stage.grant(PowerUp::ExtraBall);
        let extra = stage.world.table.balls[1].id;
        stage.run(10 * u32::from(physics_hz));
        assert!(
            stage.log.iter().any(|update| matches!(update.event, Event::Bounce { id, .. } if id == extra))
        );
    }
}

#[test]
fn a_ball_that_is_walled_in_is_served_again() {
    let mut stage = Stage::new(&hollow('#'), &[SEAT]);
    let caged = stage.ball((425.0, 425.0), (180, 240), None);
    stage.run(2399);
    assert_eq!(stage.first_ball().id, caged);
    stage.run(1);
    assert_ne!(stage.first_ball().id, caged);
}

#[test]
fn a_ball_in_a_closed_loop_or_along_a_wall_is_turned_and_the_match_ends() {
    for (place, velocity) in [((250.0, 650.0), (240, 240)), ((60.0, 300.0), (1, 300))] {
        let mut stage = Stage::of(&Stage::mode_text(&[(8, 8, '1')]), 120, 1, &[Seat::RIGHT]);
        stage.place_paddle(Seat::RIGHT, 75.0);
        stage.edit(|world| world.table.balls.clear());
        stage.ball(place, velocity, None);
        let first = stage.velocity();
        stage.run(1199);
        assert_eq!((stage.velocity().0.abs(), stage.velocity().1.abs()), first);
        while !stage.world.is_over() {
            stage.run(1);
        }
        assert_eq!(stage.world.outcome().unwrap().cause, crate::EndCause::BoardCleared);
    }
}

#[test]
fn a_rally_is_the_same_to_the_last_digit_from_every_seat() {
    for seed in 0..40 {
        let rallies = Seat::ALL.map(|seat| {
            let mut stage = Stage::of("[power_ups]\nchance = 0", 120, seed, &[]);
            stage.apply(Command::Join { seat, bot: Some(Strength::Normal) });
            stage.run(1199);
            let side = Side { seat, size: 900 * UNIT };
            let paddle = stage.world.table.guard(seat).unwrap().paddle.position;
            (side.disc(stage.first_ball().disc), side.along(paddle), stage.scores()[seat.index()])
        });
        assert_eq!(rallies, [rallies[0]; 4], "seed {seed}");
    }
}
