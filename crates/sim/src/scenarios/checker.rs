//! Each invariant, seen to fail on the fault that it is there for.

use super::*;
use crate::checker::ViolationKind;
use crate::geometry::Vector;

/// The seat's own ball was 0.
const ID: BallId = BallId(1);

/// Two bricks side by side, and a ball about to reach this place.
fn scenario(place: (f64, f64)) -> Scenario {
    let mut scenario = Scenario::new(&[(8, 8, '5'), (9, 8, '5')], &[SEAT]);
    scenario.ball(place, (180, 240), None);
    scenario
}

fn open_scenario() -> Scenario {
    scenario((100.0, 100.0))
}

impl Scenario {
    /// Plays a tick as a faulty simulation might: the ball moves, these events are told, and it leaves so.
    fn forge(&mut self, events: &[Event], velocity: Option<Vector>) -> Option<ViolationKind> {
        self.world.state.elapsed += 1;
        let disc = &mut self.world.state.balls[0].disc;
        disc.centre = disc.centre + disc.velocity;
        disc.velocity = velocity.unwrap_or(disc.velocity);
        let Vector { x, y } = disc.centre;
        let course = velocity.map(|velocity| Event::Ball { id: ID, x, y, vx: velocity.x, vy: velocity.y });
        let tick = self.world.tick();
        let updates: Vec<_> =
            events.iter().copied().chain(course).map(|event| Update { tick, event }).collect();
        self.checker.check(&self.world, &updates).err().map(|violation| violation.kind)
    }
}

fn bounce(seat: Seat, surface: Surface) -> [Event; 1] {
    [Event::Bounce { id: ID, seat, surface }]
}

#[test]
fn a_ball_that_is_snapped_or_turns_untold() {
    assert_eq!(open_scenario().forge(&[], None), None);
    let changes: [fn(&mut Disc); 2] = [|disc| disc.centre.x += 1, |disc| disc.velocity.y += 1];
    for change in changes {
        let mut scenario = open_scenario();
        change(&mut scenario.world.state.balls[0].disc);
        assert_eq!(scenario.forge(&[], None), Some(ViolationKind::BallJumped(ID)));
    }
}

#[test]
fn a_paddle_that_is_snapped_or_too_fast() {
    for (position, velocity) in [(units(451.0), 0), (units(450.0), 1025)] {
        let paddle = Event::Paddle { seat: SEAT, position, velocity };
        assert_eq!(open_scenario().forge(&[paddle], None), Some(ViolationKind::PaddleJumped(SEAT)));
    }
}

#[test]
fn a_score_that_is_told_and_not_kept() {
    let cause = crate::ScoreCause::Goal;
    let score = Event::Score { seat: Some(SEAT), points: 1, total: 1, cause, event: None, cell: None };
    assert_eq!(open_scenario().forge(&[score], None), Some(ViolationKind::Score(SEAT)));
}

#[test]
fn a_ball_over_a_cap() {
    assert_eq!(open_scenario().forge(&[], Some(vector(1000, 1000))), Some(ViolationKind::OverCap(ID)));
    let mut scenario = open_scenario();
    scenario.world.state.balls[0].disc.radius = 21 * UNIT;
    assert_eq!(scenario.forge(&[], None), Some(ViolationKind::OverCap(ID)));
}

#[test]
fn too_many_balls() {
    let mut scenario = open_scenario();
    (0..12).for_each(|_| _ = scenario.ball((100.0, 100.0), (180, 240), None));
    assert_eq!(scenario.forge(&[], None), Some(ViolationKind::BallCount(13)));
}

#[test]
fn a_ball_through_a_wall_a_brick_or_a_paddle() {
    assert_eq!(scenario((100.0, 893.0)).forge(&[], None), Some(ViolationKind::Escaped(ID)));
    assert_eq!(scenario((425.0, 393.0)).forge(&[], None), Some(ViolationKind::Embedded(ID)));
    let kind = scenario((450.0, 891.0)).forge(&bounce(SEAT, Surface::Goal), Some(vector(384, -512)));
    assert_eq!(kind, Some(ViolationKind::ThroughPaddle(ID)));
}

#[test]
fn a_seam_that_reflects_twice_or_sideways() {
    let hit = |column| Event::Hit { id: ID, cell: cell(column, 8), life: 4 };
    let seam = || scenario((449.0, 391.0));
    assert_eq!(seam().forge(&[hit(9)], Some(vector(384, -512))), None);
    assert_eq!(seam().forge(&[hit(8), hit(9)], None), Some(ViolationKind::NotReflected(ID)));
    assert_eq!(seam().forge(&[hit(9)], Some(vector(-384, 512))), Some(ViolationKind::Sideways(ID)));
}

#[test]
fn a_paddle_that_hits_twice_in_one_touch() {
    let mut scenario = scenario((450.0, 866.0));
    assert_eq!(scenario.forge(&bounce(SEAT, Surface::Paddle), Some(vector(384, -512))), None);
    assert_eq!(
        scenario.forge(&bounce(SEAT, Surface::Paddle), Some(vector(364, -526))),
        Some(ViolationKind::Trapped(ID))
    );
}

#[test]
fn a_ball_that_meets_the_paddle_of_a_seats_next_player_is_not_trapped() {
    let mut scenario = scenario((450.0, 866.0));
    assert_eq!(scenario.forge(&bounce(SEAT, Surface::Paddle), Some(vector(384, -512))), None);
    let standing = scenario.world.state.player(SEAT).unwrap().standing;
    let [again] = bounce(SEAT, Surface::Paddle);
    let events = [Event::Leave { seat: SEAT }, Event::Join { seat: SEAT, score: 0, standing }, again];
    assert_eq!(scenario.forge(&events, Some(vector(364, -526))), None);
}

#[test]
fn a_ball_crushed_against_a_wall() {
    let mut scenario = scenario((890.0, 880.0));
    assert_eq!(scenario.forge(&bounce(Seat::RIGHT, Surface::Goal), Some(vector(-384, 512))), None);
    assert_eq!(scenario.forge(&bounce(SEAT, Surface::Paddle), Some(vector(575, -280))), None);
    let kind = scenario.forge(&bounce(Seat::RIGHT, Surface::Goal), Some(vector(-575, -280)));
    assert_eq!(kind, Some(ViolationKind::Crushed(ID)));
}

#[test]
fn a_ball_that_a_wall_cell_sends_back_as_it_bounces_is_not_crushed() {
    for (column, expected) in [(16, None), (15, Some(ViolationKind::Crushed(ID)))] {
        let mut scenario = Scenario::new(&[(8, 8, '#')], &[SEAT]);
        scenario.ball((861.0, 450.0), (60, 60), None);
        scenario.edit(|world| {
            let (grid, near) = (&mut world.state.grid, usize::from(cell(column, 9)));
            (grid.life[near], grid.kind[near]) = (1, grid.kind[usize::from(cell(8, 8))]);
        });
        let goal = bounce(Seat::RIGHT, Surface::Goal);
        assert_eq!(scenario.forge(&goal, Some(vector(128, -128))), None);
        assert_eq!(scenario.forge(&goal, Some(vector(-128, -128))), expected);
    }
}

#[test]
fn a_ball_along_a_wall_or_in_a_loop() {
    assert_eq!(open_scenario().forge(&[], Some(vector(0, 640))), Some(ViolationKind::AlongWall(ID)));
    let mut scenario = open_scenario();
    let kind = (0..100 * 120).find_map(|_| scenario.forge(&[], Some(-scenario.first_ball().disc.velocity)));
    assert_eq!(kind, Some(ViolationKind::Looping(ID)));
}

#[test]
fn a_match_that_never_ends() {
    let mut scenario = open_scenario();
    scenario.edit(|world| world.state.elapsed = 30 * 60 * 120);
    assert_eq!(scenario.forge(&[], None), Some(ViolationKind::Endless));
}

#[test]
fn a_board_that_favours_a_seat() {
    let mut scenario = Scenario::of("", 120, 1, &[SEAT]);
    scenario.edit(|world| world.state.grid.life[usize::from(cell(5, 5))] += 1);
    assert_eq!(scenario.forge(&[], None), Some(ViolationKind::AsymmetricBoard));
}

/// The bottom seat and a ball in the open, in a mode with sides, a smash, pickups and corners.
fn tactical_scenario() -> Scenario {
    let keys = "sides = [[3, 0], [1]]\nsudden_death = true\narena.corner = 150\nsmash = {}\npickups = {}";
    let mut scenario = Scenario::with_keys(keys, &[], &[SEAT]);
    scenario.ball((100.0, 100.0), (180, 240), None);
    scenario
}

#[test]
fn a_swing_too_soon_a_fast_recovery_and_a_smash_with_no_swing() {
    let swing = Event::Swing { seat: SEAT };
    assert_eq!(tactical_scenario().forge(&[swing, swing], None), Some(ViolationKind::Swing(SEAT)));
    assert_eq!(tactical_scenario().forge(&[swing], None), Some(ViolationKind::Extras));

    let mut scenario = tactical_scenario();
    scenario.apply(Command::Act { seat: SEAT });
    scenario.run(30);
    scenario.world.state.players[3].as_mut().unwrap().paddle.velocity = 1024;
    let fast = Event::Paddle { seat: SEAT, position: units(450.0), velocity: 1024 };
    assert_eq!(scenario.forge(&[fast], None), Some(ViolationKind::Swing(SEAT)));

    let traits = crate::BallTraits { phasing_until: crate::BallTraits::SMASHED, ..Default::default() };
    assert_eq!(
        tactical_scenario().forge(&[Event::Traits { id: ID, traits }], None),
        Some(ViolationKind::Smash(ID))
    );
}

#[test]
fn a_serve_that_leaves_early_or_another_way() {
    for (at, vx) in [(2, 384), (1, -3000)] {
        let serve = Event::Serve { id: ID, at: Tick(at), vx, vy: 512 };
        assert_eq!(
            tactical_scenario().forge(&[serve], Some(vector(384, 512))),
            Some(ViolationKind::Serve(ID))
        );
    }
}

#[test]
fn a_pickup_that_is_caught_from_afar_or_passes_through_a_paddle() {
    let (id, kind) = (crate::PickupId(0), crate::PickupKind::Wide);
    let pickup = |y| Event::Pickup { id, kind, seat: SEAT, x: units(450.0), y: units(y), vx: 0, vy: 400 };
    let caught = [pickup(500.0), Event::PickupEnd { id, caught: true }];
    assert_eq!(tactical_scenario().forge(&caught, None), Some(ViolationKind::Pickup(id)));

    let mut scenario = tactical_scenario();
    let course = crate::Course { x: units(450.0), y: units(890.0), vx: 0, vy: 400 };
    scenario.world.state.pickups.push(crate::Pickup { id, kind, seat: SEAT, course });
    assert_eq!(scenario.forge(&[pickup(890.0)], None), Some(ViolationKind::Pickup(id)));
}

#[test]
fn a_goal_in_a_corner_or_on_an_ally() {
    let unfair = Some(ViolationKind::UnfairGoal(ID));
    assert_eq!(tactical_scenario().forge(&bounce(SEAT, Surface::Goal), None), unfair);
    let mut scenario = tactical_scenario();
    scenario.edit(|world| world.state.balls[0].disc.centre.x = units(200.0));
    let allys = [Event::Owner { id: ID, owner: Some(Seat::RIGHT) }, bounce(SEAT, Surface::Goal)[0]];
    assert_eq!(scenario.forge(&allys, None), unfair);
}

#[test]
fn a_player_out_of_play_allies_apart_and_sudden_death_with_a_leader() {
    let forged = |change: fn(&mut World)| {
        let mut scenario = tactical_scenario();
        scenario.edit(change);
        scenario.forge(&[], None)
    };
    let seat_left = |world: &mut World| world.state.players[2] = world.state.players[3];
    assert_eq!(forged(seat_left), Some(ViolationKind::OutOfPlay(Seat::LEFT)));
    let part_allies = |world: &mut World| {
        world.state.players[0] = world.state.players[3];
        world.rules.scores.by_seat[0] = 1;
    };
    assert_eq!(forged(part_allies), Some(ViolationKind::SideScore(Seat::RIGHT)));
    let play_on = |world: &mut World| {
        world.rules.sudden_death =
            Some(crate::rules::state::SuddenDeath { cause: crate::EndCause::TimeUp, since: 0 });
    };
    assert_eq!(forged(play_on), Some(ViolationKind::SuddenDeath));
}
