//! What each power-up does and for how long, and how those that drop are caught or dodged.

use super::*;
use crate::PickupKind;

fn with_ball(cells: &[Cell], place: (f64, f64), seats: &[Seat]) -> Scenario {
    let mut scenario = Scenario::new(cells, seats);
    scenario.ball(place, (180, 240), Some(SEAT));
    scenario
}

fn in_the_open() -> Scenario {
    with_ball(&[], (100.0, 100.0), &Seat::ALL)
}

#[test]
fn an_extra_ball_appears_at_the_brick_for_12_seconds_and_is_not_phasing() {
    let mut scenario = in_the_open();
    scenario.grant(PowerUp::Phasing);
    scenario.grant(PowerUp::ExtraBall);
    let extra = scenario.world.snapshot().balls[1];
    assert_eq!((extra.course.x, extra.course.y, extra.owner), (units(425.0), units(425.0), Some(SEAT)));
    assert_eq!((extra.traits.permanent, extra.traits.phasing_until), (false, None));
    scenario.run(1439);
    assert_eq!(scenario.world.state.balls.len(), 2);
    scenario.run(1);
    assert_eq!(scenario.world.state.balls.len(), 1);
}

#[test]
fn an_empty_seats_wall_removes_a_temporary_ball() {
    let mut scenario = with_ball(&[], (100.0, 100.0), &[SEAT]);
    scenario.ball((200.0, 9.0), (180, -240), Some(SEAT));
    scenario.edit(|world| world.state.balls[1].expires = Some(Tick(1000)));
    scenario.run(1);
    assert_eq!(scenario.world.state.balls.len(), 1);
}

#[test]
fn there_are_never_more_than_12_balls() {
    let mut scenario = in_the_open();
    scenario.apply(Command::Leave { seat: Seat::TOP });
    (0..20).for_each(|_| scenario.grant(PowerUp::ExtraBall));
    assert_eq!(scenario.world.state.balls.len(), 12);
    scenario.apply(Command::Join { seat: Seat::TOP, bot: None });
    scenario.run(1);
    let balls = &scenario.world.state.balls;
    assert_eq!((balls.len(), balls[11].brought_by), (12, Some(Seat::TOP)));
}

#[test]
fn heavy_adds_2_to_the_mass_and_4_to_the_radius_up_to_20() {
    let mut scenario = in_the_open();
    for expected in [(3, 12), (5, 16), (7, 20), (9, 20)] {
        scenario.grant(PowerUp::Heavy);
        scenario.run(1);
        assert_eq!((scenario.first_ball().mass, scenario.first_ball().disc.radius / UNIT), expected);
    }
}

#[test]
fn fast_multiplies_the_speed_by_1_09_up_to_600() {
    let mut scenario = in_the_open();
    scenario.grant(PowerUp::Fast);
    scenario.run(1);
    assert_eq!((scenario.velocity(), scenario.first_ball().fast), ((418, 558), true));
    (0..20).for_each(|_| scenario.grant(PowerUp::Fast));
    scenario.run(20);
    assert!((1278..=1280).contains(&scenario.first_ball().disc.velocity.length()));
}

#[test]
fn a_phasing_ball_takes_one_life_from_each_brick_on_its_way() {
    let mut scenario = with_ball(&[(8, 8, '5'), (9, 9, '5')], (395.0, 380.0), &[SEAT]);
    scenario.grant(PowerUp::Phasing);
    scenario.run(100);
    assert_eq!((scenario.velocity(), scenario.life(8, 8), scenario.life(9, 9)), ((384, 512), 4, 4));
}

#[test]
fn a_phasing_ball_bounces_off_what_cannot_break() {
    let mut scenario = with_ball(&[(8, 8, '#')], (425.0, 391.0), &[SEAT]);
    scenario.grant(PowerUp::Phasing);
    scenario.run(10);
    assert_eq!((scenario.velocity(), scenario.hits()), ((384, -512), 0));
}

#[test]
fn phasing_lasts_3_seconds_whatever_the_ball_meets_and_scores_at_no_wall() {
    let mut scenario = Scenario::new(&[], &Seat::ALL);
    scenario.ball((408.5, 866.0), (180, 240), Some(Seat::TOP));
    scenario.grant(PowerUp::Phasing);
    scenario.run(359);
    assert_eq!(scenario.bounces(), [(SEAT, Surface::Paddle), (Seat::LEFT, Surface::Wall)]);
    let ball = scenario.first_ball();
    assert_eq!((ball.owner, ball.phasing_until, scenario.scores()), (Some(SEAT), Some(Tick(360)), [0; 4]));
    scenario.run(1);
    assert!(!scenario.first_ball().is_phasing());
}

#[test]
fn a_wide_paddle_slides_off_the_side_wall_and_narrows_after_10_seconds() {
    let mut scenario = in_the_open();
    scenario.place_paddle(SEAT, 75.0);
    scenario.grant(PowerUp::Wide);
    let paddle = |scenario: &Scenario| {
        scenario.world.state.player(SEAT).map(|player| (player.standing.length, player.paddle.position))
    };
    scenario.run(1199);
    assert_eq!(paddle(&scenario), Some((units(225.0), units(112.5))));
    scenario.run(1);
    assert_eq!(paddle(&scenario), Some((units(150.0), units(112.5))));
}

#[test]
fn a_shield_absorbs_one_miss() {
    let mut scenario = with_ball(&[], (200.0, 891.0), &Seat::ALL);
    scenario.ball((700.0, 880.0), (180, 240), Some(Seat::TOP));
    scenario.grant(PowerUp::Shield);
    scenario.run(20);
    assert_eq!(scenario.bounces(), [(SEAT, Surface::Shield), (SEAT, Surface::Goal)]);
    assert_eq!(scenario.scores(), [0, 1, 0, -1]);
}

#[test]
fn two_broken_bricks_in_five_give_a_power_up_and_the_four_are_equally_likely() {
    let mut scenario = Scenario::of("", 120, 1, &[SEAT]);
    let (ball, mut updates) = (scenario.first_ball(), Vec::new());
    for _ in 0..10_000 {
        scenario.world.state.balls = vec![ball];
        scenario.world.physics(&mut updates).0.roll_power_up(ball.id, cell(8, 8));
    }
    for wanted in [PowerUp::ExtraBall, PowerUp::Heavy, PowerUp::Fast, PowerUp::Phasing] {
        let given =
            updates.iter().filter(|each| matches!(each.event, Event::PowerUp { kind, .. } if kind == wanted));
        assert!((900..1100).contains(&given.count()), "{wanted:?}");
    }
}

const KEYS: &str = "pickups = { speed = 240 }\npower_ups.narrow = { seconds = 1 }\nscoring.power_up = 7";

/// Until a pickup that falls at x = 425 is gone, with the paddle's centre here.
fn dropped(kind: PickupKind, paddle: f64) -> Scenario {
    let mut scenario = Scenario::with_keys(KEYS, &[(8, 12, '5')], &[SEAT]);
    scenario.ball((100.0, 100.0), (100, 10), None);
    scenario.place_paddle(SEAT, paddle);
    scenario.world.physics(&mut scenario.log).0.drop_pickup(kind, SEAT, cell(8, 8));
    scenario.run(240);
    assert!(scenario.world.extras().pickups.is_empty());
    scenario
}

fn standing(scenario: &Scenario) -> crate::Standing {
    scenario.world.snapshot().players[SEAT.index()].unwrap().standing
}

#[test]
fn a_prize_passes_through_bricks_and_pays_only_if_it_is_caught() {
    for (paddle, caught) in [(425.0, true), (515.0, true), (517.0, false)] {
        let scenario = dropped(PickupKind::Shield, paddle);
        let expected = (caught, if caught { 7 } else { 0 }, 5);
        assert_eq!((standing(&scenario).shield, scenario.scores()[3], scenario.life(8, 12)), expected);
    }
    assert_eq!(standing(&dropped(PickupKind::Wide, 425.0)).length, units(225.0));
    let extra = dropped(PickupKind::ExtraBall, 425.0).world.snapshot().balls[1];
    assert_eq!((extra.owner, extra.traits.permanent), (Some(SEAT), false));
}

#[test]
fn a_trap_shrinks_the_paddle_for_a_time_and_pays_nothing() {
    let mut scenario = dropped(PickupKind::Narrow, 425.0);
    assert_eq!((standing(&scenario).length, scenario.scores()[3]), (units(90.0), 0));
    scenario.run(120);
    assert_eq!(standing(&scenario).length, units(150.0));
}

#[test]
fn a_broken_brick_drops_its_pickup_to_the_balls_owner_and_to_nobody_else() {
    let text = "pickups = {}\n[power_ups]\nchance = 1\nheavy.weight = 0\nfast.weight = 0\nphasing.weight = 0\n\
                [[levels]]\nmap = ['11', '11']";
    for owner in [None, Some(Seat::LEFT), Some(Seat::TOP)] {
        let mut scenario = Scenario::of(text, 120, 1, &Seat::ALL);
        scenario.edit(|world| world.state.balls.clear());
        scenario.ball((425.0, 390.0), (10, 300), owner);
        scenario.run(2);
        let pickups = scenario.world.extras().pickups;
        assert_eq!((scenario.hits(), pickups.first().map(|pickup| pickup.seat)), (1, owner));
        if let Some(seat) = owner {
            scenario.apply(Command::Leave { seat });
            scenario.run(1);
            assert!(scenario.world.extras().pickups.is_empty());
        }
    }
}
