//! How paddles move, and how balls leave them.

use super::*;
use crate::Paddle;

const SEAT: Seat = Seat::BOTTOM;

/// The bottom paddle spans x = 375 to 525, and its face is at y = 875.
fn returned(place: (f64, f64), velocity: (i32, i32), steering: Steering) -> (i32, i32) {
    let mut scenario = Scenario::new(&[], &[SEAT]);
    scenario.ball(place, velocity, None);
    scenario.steer(SEAT, steering);
    scenario.run(1);
    assert_eq!(scenario.bounces(), [(SEAT, Surface::Paddle)]);
    assert_eq!(scenario.first_ball().owner, Some(SEAT));
    scenario.velocity()
}

#[test]
fn the_place_of_the_hit_sets_the_angle() {
    // Halfway out is 34.7 degrees, whose sine is 0.5694 and cosine 0.8221.
    assert_eq!(returned((491.5, 866.0), (-180, 240), Steering::Stop), (364, -526));
    assert_eq!(returned((408.5, 866.0), (-180, 240), Steering::Stop), (-364, -526));
}

#[test]
fn an_end_gives_64_degrees() {
    assert_eq!(returned((534.0, 885.0), (-180, 240), Steering::Stop), (575, -280));
}

#[test]
fn the_very_centre_gives_3_6_degrees_the_way_the_ball_was_going() {
    assert_eq!(returned((450.0, 866.0), (-180, 240), Steering::Stop), (-39, -638));
}

#[test]
fn the_paddles_motion_adds_to_the_speed() {
    // 640 + 0.3 x 1024 = 947, and the paddle has moved on by 4.
    assert_eq!(returned((495.5, 866.0), (-180, 240), Steering::Raise), (539, -778));
}

#[test]
fn a_return_is_from_200_to_480() {
    assert_eq!(returned((495.5, 866.0), (-270, 360), Steering::Raise), (583, -841));
    assert_eq!(returned((491.5, 866.5), (-90, 120), Steering::Stop), (243, -351));
}

#[test]
fn a_brick_reflects_and_loses_one_life() {
    let mut scenario = Scenario::new(&[(8, 8, '3')], &[SEAT]);
    scenario.ball((425.0, 391.0), (180, 240), None);
    scenario.run(20);
    assert_eq!((scenario.velocity(), scenario.life(8, 8)), ((384, -512), 2));
}

#[test]
fn a_corner_met_head_on_sends_the_ball_back() {
    let mut scenario = Scenario::new(&[(8, 8, '3')], &[SEAT]);
    scenario.ball((380.0, 380.0), (240, 240), None);
    scenario.run(20);
    assert_eq!((scenario.velocity(), scenario.life(8, 8)), ((-512, -512), 2));
}

fn paddle_updates(steering: Steering) -> Vec<(u32, Paddle)> {
    let mut scenario = Scenario::new(&[], &[SEAT]);
    scenario.ball((100.0, 100.0), (180, 240), None);
    scenario.log.clear();
    scenario.checked = 0;
    scenario.steer(SEAT, steering);
    scenario.run(120);
    let paddle = |update: &Update| match update.event {
        Event::Paddle { position, velocity, .. } => Some((update.tick.0, Paddle { position, velocity })),
        _ => None,
    };
    scenario.log.iter().filter_map(paddle).collect()
}

fn paddle(position: f64, velocity: f64) -> Paddle {
    Paddle { position: units(position), velocity: units(velocity) }
}

#[test]
fn a_paddle_shortens_its_last_step_to_a_target() {
    let expected = [(0, paddle(450.0, 4.0)), (2, paddle(458.0, 2.0)), (3, paddle(460.0, 0.0))];
    assert_eq!(paddle_updates(Steering::Target(units(460.0))), expected);
}

#[test]
fn a_paddle_stops_at_a_side_wall() {
    let expected = [(0, paddle(450.0, -4.0)), (93, paddle(78.0, -3.0)), (94, paddle(75.0, 0.0))];
    assert_eq!(paddle_updates(Steering::Lower), expected);
    assert_eq!(paddle_updates(Steering::Target(i32::MIN)), expected);
}
