//! Situations set up by hand and played under the checker.
//!
//! Places are in the units of a mode file and speeds per second. Expected velocities are per tick: at 120 Hz,
//! 300 a second is 640 and the paddle's 480 is 1024.

mod checker;
mod faults;
mod paddles;
mod power_ups;
mod run;
mod scoring;
mod seats;

use crate::geometry::{Disc, vector};
use crate::physics::BallState;
use crate::{
    BallId, Checker, Command, Event, Mode, PowerUp, Seat, Setup, Steering, Surface, Tick, UNIT, Update,
    Violation, World,
};
use std::sync::Arc;

/// A column, a row, and what a map has there.
type Cell = (usize, usize, char);

/// The seat of a scenario that needs only one.
const SEAT: Seat = Seat::BOTTOM;

/// Out of the way of every scenario, it keeps the board from being cleared.
const SPARE_BRICK: Cell = (14, 3, '9');

fn units(length: f64) -> i32 {
    (length * f64::from(UNIT)) as i32
}

fn cell(column: u16, row: u16) -> u16 {
    row * 18 + column
}

struct Scenario {
    world: World,
    checker: Checker,
    /// Every update so far.
    log: Vec<Update>,
    checked: usize,
}

impl Scenario {
    /// These cells in the default arena, with these seats taken, no balls, and no power-ups by chance.
    fn new(cells: &[Cell], seats: &[Seat]) -> Scenario {
        Scenario::at(120, "", cells, seats)
    }

    /// As [`Scenario::new`], with these lines at the top of the mode file.
    fn with_keys(keys: &str, cells: &[Cell], seats: &[Seat]) -> Scenario {
        Scenario::at(120, keys, cells, seats)
    }

    fn at(physics_hz: u16, keys: &str, cells: &[Cell], seats: &[Seat]) -> Scenario {
        let text = Scenario::mode_text(&[cells, &[SPARE_BRICK]].concat());
        let mut scenario = Scenario::of(&format!("{keys}\n{text}"), physics_hz, 1, seats);
        scenario.edit(|world| world.state.balls.clear());
        scenario
    }

    fn mode_text(cells: &[Cell]) -> String {
        let mut map = [['.'; 12]; 12];
        for &(column, row, sign) in cells {
            map[row - 3][column - 3] = sign;
        }
        let map = map.map(String::from_iter).join("\n");
        format!(
            "power_ups.chance = 0\npower_ups.wide = {{}}\n[[levels]]\nname = 'scenario'\nmap = '''\n{map}\n'''"
        )
    }

    fn of(mode: &str, physics_hz: u16, seed: u64, seats: &[Seat]) -> Scenario {
        let mode = Arc::new(Mode::parse(mode.as_bytes(), "scenario.toml").unwrap());
        let world = World::new(Setup::new(mode, physics_hz, seed, Tick(0)));
        let mut scenario = Scenario { checker: Checker::new(&world), world, log: Vec::new(), checked: 0 };
        for &seat in seats {
            scenario.apply(Command::Join { seat, bot: None });
        }
        scenario
    }

    /// Changes the world behind the checker's back, and starts the checker again.
    fn edit(&mut self, change: impl FnOnce(&mut World)) {
        change(&mut self.world);
        self.checker = Checker::new(&self.world);
        self.checked = self.log.len();
    }

    /// Adds a ball that the next step brings to this place.
    fn ball(&mut self, (x, y): (f64, f64), (vx, vy): (i32, i32), owner: Option<Seat>) -> BallId {
        let velocity = vector(vx, vy).scaled(UNIT, self.world.physics_hz().into());
        let disc = Disc { centre: vector(units(x), units(y)) - velocity, velocity, radius: 8 * UNIT };
        let id = self.world.state.next_ball;
        self.edit(|world| {
            world.physics(&mut Vec::new()).0.spawn(disc, owner, None, None);
            world.state.balls.last_mut().unwrap().served_at = None;
        });
        id
    }

    fn place_paddle(&mut self, seat: Seat, position: f64) {
        self.edit(|world| {
            world.state.players[seat.index()].as_mut().unwrap().paddle.position = units(position)
        });
    }

    /// Gives the first ball a power-up, as if from the cell at column 8 and row 8.
    fn grant(&mut self, kind: PowerUp) {
        self.world.physics(&mut self.log).0.grant(kind, 0, cell(8, 8));
    }

    fn apply(&mut self, command: Command) {
        self.world.apply(command, &mut self.log);
    }

    fn steer(&mut self, seat: Seat, steering: Steering) {
        self.apply(Command::Steer { seat, steering });
    }

    fn step(&mut self) -> Result<(), Violation> {
        self.world.step(&mut self.log);
        let updates = &self.log[std::mem::replace(&mut self.checked, self.log.len())..];
        self.checker.check(&self.world, updates)
    }

    #[track_caller]
    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let before = self.checked;
            assert_eq!(self.step(), Ok(()), "{:?}", &self.log[before..]);
        }
    }

    fn first_ball(&self) -> BallState {
        self.world.state.balls[0]
    }

    fn velocity(&self) -> (i32, i32) {
        let velocity = self.first_ball().disc.velocity;
        (velocity.x, velocity.y)
    }

    fn life(&self, column: u16, row: u16) -> u8 {
        self.world.grid().life[usize::from(cell(column, row))]
    }

    fn scores(&self) -> [i32; 4] {
        self.world.snapshot().players.map(|player| player.map_or(0, |player| player.score))
    }

    fn bounces(&self) -> Vec<(Seat, Surface)> {
        let bounce = |update: &Update| match update.event {
            Event::Bounce { seat, surface, .. } => Some((seat, surface)),
            _ => None,
        };
        self.log.iter().filter_map(bounce).collect()
    }

    /// The ticks of the updates of which this holds.
    fn ticks_of(&self, holds: impl Fn(Event) -> bool) -> Vec<u32> {
        self.log.iter().filter(|update| holds(update.event)).map(|update| update.tick.0).collect()
    }

    fn hits(&self) -> usize {
        self.log.iter().filter(|update| matches!(update.event, Event::Hit { .. })).count()
    }
}
