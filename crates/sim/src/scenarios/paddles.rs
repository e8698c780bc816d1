//! How paddles move and how balls leave them: for a person, in a swing, and for a bot.

use super::*;
use crate::{Paddle, Strength};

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

/// A swing of 18 ticks, and a recovery of 120 at a quarter of the speed.
const SMASH: &str = "smash = { speed = 600, window = 0.15, reach = 40, recovery = 1, recovery_speed = 0.25 }";
/// On which the paddle meets the ball.
const CONTACT: u32 = 40;

/// The action is pressed for this tick. A brick stands in the way to the top wall.
fn pressed_on(tick: u32) -> Scenario {
    let mut scenario = Scenario::with_keys(SMASH, &[(9, 8, '5')], &[SEAT, Seat::TOP]);
    scenario.place_paddle(Seat::TOP, 100.0);
    scenario.ball((450.0, 768.0), (1, 300), None);
    scenario.run(tick - 1);
    scenario.apply(Command::Act { seat: SEAT });
    scenario.run(80 - tick);
    scenario
}

#[test]
fn a_press_smashes_from_a_window_early_to_a_reach_late() {
    let is_return = |event| matches!(event, Event::Bounce { surface: Surface::Paddle, .. });
    assert_eq!(pressed_on(1).ticks_of(is_return), [CONTACT]);
    let smashing: Vec<_> = (1..70).filter(|&tick| pressed_on(tick).first_ball().is_smashed()).collect();
    assert_eq!(smashing, Vec::from_iter(CONTACT - 17..=CONTACT + 15));
}

#[test]
fn a_smashed_ball_keeps_its_angle_goes_through_bricks_and_scores() {
    let (soft, mut smashed) = (pressed_on(1), pressed_on(CONTACT));
    let ((vx, vy), (soft_vx, soft_vy)) = (smashed.velocity(), soft.velocity());
    assert!((vx - 2 * soft_vx).abs() <= 4 && (vy - 2 * soft_vy).abs() <= 4, "{vx} {vy}");
    smashed.run(140);
    assert_eq!(smashed.bounces(), [(SEAT, Surface::Paddle), (Seat::TOP, Surface::Goal)]);
    assert_eq!((smashed.life(9, 8), smashed.scores()), (4, [0, -1, 0, 1]));
    assert!(!smashed.first_ball().is_phasing());
}

#[test]
fn a_return_ends_a_smash_and_slows_the_ball() {
    let mut scenario = pressed_on(CONTACT);
    scenario.place_paddle(Seat::TOP, 500.0);
    scenario.run(140);
    let ball = scenario.first_ball();
    assert_eq!((ball.owner, ball.is_phasing(), ball.disc.velocity.length()), (Some(Seat::TOP), false, 1024));
}

#[test]
fn a_swing_is_followed_by_a_slow_recovery_in_which_presses_do_nothing() {
    let mut scenario = Scenario::with_keys(SMASH, &[], &[SEAT]);
    scenario.ball((100.0, 100.0), (100, 10), None);
    scenario.steer(SEAT, Steering::Raise);
    for _ in 0..140 {
        scenario.apply(Command::Act { seat: SEAT });
        scenario.run(1);
    }
    assert_eq!(scenario.ticks_of(|event| event == Event::Swing { seat: SEAT }), [0, 138]);
    let moved = scenario.world.snapshot().players[SEAT.index()].unwrap().paddle.position - units(450.0);
    assert_eq!(moved, 18 * 1024 + 120 * 256 + 2 * 1024);
}

#[test]
fn a_press_does_nothing_without_the_key_or_while_a_bot_steers() {
    for (keys, bot) in [("", None), (SMASH, Some(crate::Strength::Easy))] {
        let mut scenario = Scenario::with_keys(keys, &[], &[SEAT]);
        scenario.apply(Command::Mind { seat: SEAT, bot });
        scenario.apply(Command::Act { seat: SEAT });
        assert!(scenario.world.extras().is_empty());
    }
}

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
