//! A ball turns from a brick's corner on the axis that an exact, continuous sweep gives.

use super::*;
use brickpong_sim::{Arena, Course, Event, Grid};

type Pair = [f64; 2];

/// The shortest vector from a point to a cell.
fn gap(arena: Arena, cell: usize, point: Pair) -> Pair {
    let (cells, side) = (usize::from(arena.cells), f64::from(arena.cell));
    let low = [cell % cells, cell / cells].map(|line| line as f64 * side);
    [0, 1].map(|axis| point[axis].clamp(low[axis], low[axis] + side) - point[axis])
}

fn length([x, y]: Pair) -> f64 {
    x.hypot(y)
}

/// The gap at the moment when a ball on this step first touches the cell. The ball advances by no more than its
/// clearance each time, so it cannot pass the touch.
fn gap_at_first_touch(arena: Arena, cell: usize, mut centre: Pair, velocity: Pair, radius: f64) -> Pair {
    for _ in 0..1_000_000 {
        let gap = gap(arena, cell, centre);
        let clearance = length(gap) - radius;
        if clearance < 1e-6 {
            return gap;
        }
        centre = [0, 1].map(|axis| centre[axis] + velocity[axis] * clearance / length(velocity));
    }
    panic!("a ball hit a brick that its line never touches");
}

#[derive(Debug, Default)]
struct Count {
    hits: u32,
    corner_hits: u32,
    wrong_axis: u32,
}

impl Count {
    /// `before` is the ball's course at the end of the tick before the hit.
    fn add(&mut self, arena: Arena, grid: &Grid, cell: usize, radius: f64, before: Course, after: Course) {
        let (centre, velocity) = ([after.x, after.y].map(f64::from), [before.vx, before.vy].map(f64::from));
        self.hits += 1;
        // A second brick within a step may rightly send the ball back the way it came.
        let mut others = (0..grid.life.len()).filter(|&other| other != cell && grid.life[other] > 0);
        if others.any(|other| length(gap(arena, other, centre)) < radius + length(velocity)) {
            return;
        }
        let gap = gap_at_first_touch(arena, cell, centre, velocity, radius);
        self.corner_hits += u32::from(!gap.contains(&0.0));
        let [across, down] = [0, 1].map(|axis| gap[axis] * velocity[axis]);
        let turned = [before.vx.signum() != after.vx.signum(), before.vy.signum() != after.vy.signum()];
        self.wrong_axis += u32::from(turned != [across >= down, down >= across]);
    }
}

/// Over matches between bots, on the ticks that have one contact.
fn count(sim_version: u32, physics_hz: u16) -> Count {
    let (mode, mut count) = (built_in("classic"), Count::default());
    for seed in 0..100 {
        let mut world = in_version(sim_version, &mode, physics_hz, seed, [Strength::Normal; 4]);
        while !world.is_over() {
            let (before, mut updates) = (world.snapshot().balls, Vec::new());
            world.step(&mut updates);
            updates.retain(|update| matches!(update.event, Event::Hit { .. } | Event::Bounce { .. }));
            let [Update { event: Event::Hit { id, cell, .. }, .. }] = updates[..] else { continue };
            let balls =
                [before, world.snapshot().balls].map(|all| all.into_iter().find(|ball| ball.id == id));
            if let [Some(before), Some(after)] = balls
                && before.traits.phasing_until.is_none()
            {
                let radius = before.traits.radius.into();
                count.add(mode.arena(), world.grid(), cell.into(), radius, before.course, after.course);
            }
        }
    }
    println!("version {sim_version} at {physics_hz} Hz: {count:?}");
    count
}

#[test]
fn no_ball_turns_on_the_wrong_axis() {
    for physics_hz in [30, 120] {
        let count = count(SIM_VERSION, physics_hz);
        assert!(count.corner_hits > 2000 && count.wrong_axis == 0, "{physics_hz} Hz: {count:?}");
    }
}

#[test]
fn the_reference_finds_the_wrong_turns_of_version_1() {
    for physics_hz in [30, 120] {
        assert!(count(1, physics_hz).wrong_axis > 0, "{physics_hz} Hz");
    }
}
