//! What each power-up does, and for how long.

use super::*;

const SEAT: Seat = Seat::BOTTOM;

fn with_ball(cells: &[Cell], place: (f64, f64), seats: &[Seat]) -> Stage {
    let mut stage = Stage::new(cells, seats);
    stage.ball(place, (180, 240), Some(SEAT));
    stage
}

fn in_the_open() -> Stage {
    with_ball(&[], (100.0, 100.0), &Seat::ALL)
}

#[test]
fn an_extra_ball_appears_at_the_brick_for_12_seconds_and_is_not_phasing() {
    let mut stage = in_the_open();
    stage.grant(PowerUp::Phasing);
    stage.grant(PowerUp::ExtraBall);
    let extra = stage.world.snapshot().balls[1];
    assert_eq!((extra.course.x, extra.course.y, extra.owner), (units(425.0), units(425.0), Some(SEAT)));
    assert_eq!((extra.traits.permanent, extra.traits.phasing_until), (false, None));
    stage.run(1439);
    assert_eq!(stage.world.table.balls.len(), 2);
    stage.run(1);
    assert_eq!(stage.world.table.balls.len(), 1);
}

#[test]
fn an_empty_seats_wall_removes_a_temporary_ball() {
    let mut stage = with_ball(&[], (100.0, 100.0), &[SEAT]);
    stage.ball((200.0, 9.0), (180, -240), Some(SEAT));
    stage.edit(|world| world.table.balls[1].expires = Some(Tick(1000)));
    stage.run(1);
    assert_eq!(stage.world.table.balls.len(), 1);
}

#[test]
fn there_are_never_more_than_12_balls() {
    let mut stage = in_the_open();
    stage.apply(Command::Leave { seat: Seat::TOP });
    (0..20).for_each(|_| stage.grant(PowerUp::ExtraBall));
    assert_eq!(stage.world.table.balls.len(), 12);
    stage.apply(Command::Join { seat: Seat::TOP, bot: None });
    stage.run(1);
    let balls = &stage.world.table.balls;
    assert_eq!((balls.len(), balls[11].brought_by), (12, Some(Seat::TOP)));
}

#[test]
fn heavy_adds_2_to_the_mass_and_4_to_the_radius_up_to_20() {
    let mut stage = in_the_open();
    for expected in [(3, 12), (5, 16), (7, 20), (9, 20)] {
        stage.grant(PowerUp::Heavy);
        stage.run(1);
        assert_eq!((stage.first_ball().mass, stage.first_ball().disc.radius / UNIT), expected);
    }
}

#[test]
fn fast_multiplies_the_speed_by_1_09_up_to_600() {
    let mut stage = in_the_open();
    stage.grant(PowerUp::Fast);
    stage.run(1);
    assert_eq!((stage.velocity(), stage.first_ball().fast), ((418, 558), true));
    (0..20).for_each(|_| stage.grant(PowerUp::Fast));
    stage.run(20);
    assert!((1278..=1280).contains(&stage.first_ball().disc.velocity.length()));
}

#[test]
fn a_phasing_ball_takes_one_life_from_each_brick_on_its_way() {
    let mut stage = with_ball(&[(8, 8, '5'), (9, 9, '5')], (395.0, 380.0), &[SEAT]);
    stage.grant(PowerUp::Phasing);
    stage.run(100);
    assert_eq!((stage.velocity(), stage.life(8, 8), stage.life(9, 9)), ((384, 512), 4, 4));
}

#[test]
fn a_phasing_ball_bounces_off_what_cannot_break() {
    let mut stage = with_ball(&[(8, 8, '#')], (425.0, 391.0), &[SEAT]);
    stage.grant(PowerUp::Phasing);
    stage.run(10);
    assert_eq!((stage.velocity(), stage.hits()), ((384, -512), 0));
}

#[test]
fn phasing_lasts_3_seconds_whatever_the_ball_meets_and_scores_at_no_wall() {
    let mut stage = Stage::new(&[], &Seat::ALL);
    stage.ball((408.5, 866.0), (180, 240), Some(Seat::TOP));
    stage.grant(PowerUp::Phasing);
    stage.run(359);
    assert_eq!(stage.bounces(), [(SEAT, Surface::Paddle), (Seat::LEFT, Surface::Wall)]);
    let ball = stage.first_ball();
    assert_eq!((ball.owner, ball.phasing_until, stage.scores()), (Some(SEAT), Some(Tick(360)), [0; 4]));
    stage.run(1);
    assert!(!stage.first_ball().is_phasing());
}

#[test]
fn a_wide_paddle_slides_off_the_side_wall_and_narrows_after_10_seconds() {
    let mut stage = in_the_open();
    stage.place_paddle(SEAT, 75.0);
    stage.grant(PowerUp::Wide);
    let paddle = |stage: &Stage| {
        stage.world.table.guard(SEAT).map(|guard| (guard.standing.length, guard.paddle.position))
    };
    stage.run(1199);
    assert_eq!(paddle(&stage), Some((units(225.0), units(112.5))));
    stage.run(1);
    assert_eq!(paddle(&stage), Some((units(150.0), units(112.5))));
}

#[test]
fn a_shield_absorbs_one_miss() {
    let mut stage = with_ball(&[], (200.0, 891.0), &Seat::ALL);
    stage.ball((700.0, 880.0), (180, 240), Some(Seat::TOP));
    stage.grant(PowerUp::Shield);
    stage.run(20);
    assert_eq!(stage.bounces(), [(SEAT, Surface::Shield), (SEAT, Surface::Goal)]);
    assert_eq!(stage.scores(), [0, 1, 0, -1]);
}

#[test]
fn two_broken_bricks_in_five_give_a_power_up_and_the_four_are_equally_likely() {
    let mut stage = Stage::of("", 120, 1, &[SEAT]);
    let (ball, mut updates) = (stage.first_ball(), Vec::new());
    for _ in 0..10_000 {
        stage.world.table.balls = vec![ball];
        stage.world.play(&mut updates).0.roll_power_up(ball.id, cell(8, 8));
    }
    for wanted in [PowerUp::ExtraBall, PowerUp::Heavy, PowerUp::Fast, PowerUp::Phasing] {
        let given =
            updates.iter().filter(|each| matches!(each.event, Event::PowerUp { kind, .. } if kind == wanted));
        assert!((900..1100).contains(&given.count()), "{wanted:?}");
    }
}
