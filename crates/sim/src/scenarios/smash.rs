//! The action: its timing, what it does to a ball, and what it costs.

use super::*;

const SEAT: Seat = Seat::BOTTOM;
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
