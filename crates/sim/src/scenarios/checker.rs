//! Each invariant, seen to fail on the fault that it is there for.

use super::*;
use crate::checker::Fault;
use crate::geometry::Vector;

const SEAT: Seat = Seat::BOTTOM;
/// The seat's own ball was 0.
const ID: BallId = BallId(1);

/// Two bricks side by side, and a ball about to reach this place.
fn stage(place: (f64, f64)) -> Stage {
    let mut stage = Stage::new(&[(8, 8, '5'), (9, 8, '5')], &[SEAT]);
    stage.ball(place, (180, 240), None);
    stage
}

fn open_stage() -> Stage {
    stage((100.0, 100.0))
}

impl Stage {
    /// Plays a tick as a faulty simulation might: the ball moves, these events are told, and it leaves so.
    fn forge(&mut self, events: &[Event], velocity: Option<Vector>) -> Option<Fault> {
        self.world.table.elapsed += 1;
        let disc = &mut self.world.table.balls[0].disc;
        disc.centre = disc.centre + disc.velocity;
        disc.velocity = velocity.unwrap_or(disc.velocity);
        let Vector { x, y } = disc.centre;
        let course = velocity.map(|velocity| Event::Ball { id: ID, x, y, vx: velocity.x, vy: velocity.y });
        let tick = self.world.tick();
        let updates: Vec<_> =
            events.iter().copied().chain(course).map(|event| Update { tick, event }).collect();
        self.checker.check(&self.world, &updates).err().map(|violation| violation.fault)
    }
}

fn bounce(seat: Seat, surface: Surface) -> [Event; 1] {
    [Event::Bounce { id: ID, seat, surface }]
}

#[test]
fn a_ball_that_is_snapped_or_turns_untold() {
    assert_eq!(open_stage().forge(&[], None), None);
    let changes: [fn(&mut Disc); 2] = [|disc| disc.centre.x += 1, |disc| disc.velocity.y += 1];
    for change in changes {
        let mut stage = open_stage();
        change(&mut stage.world.table.balls[0].disc);
        assert_eq!(stage.forge(&[], None), Some(Fault::BallJumped(ID)));
    }
}

#[test]
fn a_paddle_that_is_snapped_or_too_fast() {
    for (position, velocity) in [(units(451.0), 0), (units(450.0), 1025)] {
        let paddle = Event::Paddle { seat: SEAT, position, velocity };
        assert_eq!(open_stage().forge(&[paddle], None), Some(Fault::PaddleJumped(SEAT)));
    }
}

#[test]
fn a_score_that_is_told_and_not_kept() {
    let cause = crate::ScoreCause::Goal;
    let score = Event::Score { seat: Some(SEAT), points: 1, total: 1, cause, event: None, cell: None };
    assert_eq!(open_stage().forge(&[score], None), Some(Fault::Score(SEAT)));
}

#[test]
fn a_ball_over_a_cap() {
    assert_eq!(open_stage().forge(&[], Some(vector(1000, 1000))), Some(Fault::OverCap(ID)));
    let mut stage = open_stage();
    stage.world.table.balls[0].disc.radius = 21 * UNIT;
    assert_eq!(stage.forge(&[], None), Some(Fault::OverCap(ID)));
}

#[test]
fn too_many_balls() {
    let mut stage = open_stage();
    (0..12).for_each(|_| _ = stage.ball((100.0, 100.0), (180, 240), None));
    assert_eq!(stage.forge(&[], None), Some(Fault::BallCount(13)));
}

#[test]
fn a_ball_through_a_wall_a_brick_or_a_paddle() {
    assert_eq!(stage((100.0, 893.0)).forge(&[], None), Some(Fault::Escaped(ID)));
    assert_eq!(stage((425.0, 393.0)).forge(&[], None), Some(Fault::Embedded(ID)));
    let fault = stage((450.0, 891.0)).forge(&bounce(SEAT, Surface::Goal), Some(vector(384, -512)));
    assert_eq!(fault, Some(Fault::ThroughPaddle(ID)));
}

#[test]
fn a_seam_that_reflects_twice_or_sideways() {
    let hit = |column| Event::Hit { id: ID, cell: cell(column, 8), life: 4 };
    let seam = || stage((449.0, 391.0));
    assert_eq!(seam().forge(&[hit(9)], Some(vector(384, -512))), None);
    assert_eq!(seam().forge(&[hit(8), hit(9)], None), Some(Fault::NotReflected(ID)));
    assert_eq!(seam().forge(&[hit(9)], Some(vector(-384, 512))), Some(Fault::Sideways(ID)));
}

#[test]
fn a_paddle_that_hits_twice_in_one_touch() {
    let mut stage = stage((450.0, 866.0));
    assert_eq!(stage.forge(&bounce(SEAT, Surface::Paddle), Some(vector(384, -512))), None);
    assert_eq!(
        stage.forge(&bounce(SEAT, Surface::Paddle), Some(vector(364, -526))),
        Some(Fault::Trapped(ID))
    );
}

#[test]
fn a_ball_crushed_against_a_wall() {
    let mut stage = stage((890.0, 880.0));
    assert_eq!(stage.forge(&bounce(Seat::RIGHT, Surface::Goal), Some(vector(-384, 512))), None);
    assert_eq!(stage.forge(&bounce(SEAT, Surface::Paddle), Some(vector(575, -280))), None);
    let fault = stage.forge(&bounce(Seat::RIGHT, Surface::Goal), Some(vector(-575, -280)));
    assert_eq!(fault, Some(Fault::Crushed(ID)));
}

#[test]
fn a_ball_along_a_wall_or_in_a_loop() {
    assert_eq!(open_stage().forge(&[], Some(vector(0, 640))), Some(Fault::AlongWall(ID)));
    let mut stage = open_stage();
    let fault = (0..100 * 120).find_map(|_| stage.forge(&[], Some(-stage.first_ball().disc.velocity)));
    assert_eq!(fault, Some(Fault::Looping(ID)));
}

#[test]
fn a_match_that_never_ends() {
    let mut stage = open_stage();
    stage.edit(|world| world.table.elapsed = 30 * 60 * 120);
    assert_eq!(stage.forge(&[], None), Some(Fault::Endless));
}

#[test]
fn a_board_that_favours_a_seat() {
    let mut stage = Stage::of("", 120, 1, &[SEAT]);
    stage.edit(|world| world.table.grid.life[usize::from(cell(5, 5))] += 1);
    assert_eq!(stage.forge(&[], None), Some(Fault::Lopsided));
}
