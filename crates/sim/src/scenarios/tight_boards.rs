//! Boards with little room between the walls and the cells, and balls whose steps are longer than that room.

use super::*;
use crate::checker::ViolationKind;
use crate::version::Version;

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

fn without_balls(mut scenario: Scenario) -> Scenario {
    scenario.edit(|world| world.state.balls.clear());
    scenario
}

fn first_violation(scenario: &mut Scenario, ticks: u32) -> Option<ViolationKind> {
    (0..ticks).find_map(|_| {
        scenario.world.step(&mut scenario.log);
        let updates = &scenario.log[std::mem::replace(&mut scenario.checked, scenario.log.len())..];
        scenario.checker.check(&scenario.world, updates).err().map(|violation| violation.kind)
    })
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
        let mut scenario = without_balls(lane(&[Seat::LEFT, Seat::BOTTOM], version));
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
        let mut scenario = without_balls(lane(&[Seat::TOP], version));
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
