//! Each rule by itself. The balls are taken away, and a test says what happens.

mod arrivals;
mod levels;
mod lives;
mod scoring;
mod targets;

use crate::physics::PhysicsEvent;
use crate::{
    CellRole, Command, EndCause, Event, Meters, Mode, Outcome, ScoreCause, Seat, Setup, Standing, Tick,
    Update, World,
};

const HZ: u16 = 60;
const A: Seat = Seat::RIGHT;
const B: Seat = Seat::TOP;
const C: Seat = Seat::LEFT;

const HEIST: &str = include_str!("../../../tests/modes/files/heist.toml");

struct Game {
    world: World,
    updates: Vec<Update>,
}

impl Game {
    fn new(file: &str, seats: &[Seat]) -> Game {
        let mode = Mode::parse(file.as_bytes(), "test.toml").unwrap_or_else(|faults| panic!("{faults}"));
        let world = World::new(Setup::new(mode.into(), HZ, 1, Tick(1000)));
        let mut game = Game { world, updates: Vec::new() };
        seats.iter().for_each(|&seat| game.join(seat));
        game
    }

    fn join(&mut self, seat: Seat) {
        self.world.apply(Command::Join { seat, bot: None }, &mut self.updates);
    }

    fn leave(&mut self, seat: Seat) {
        self.world.apply(Command::Leave { seat }, &mut self.updates);
    }

    fn ticks(&mut self, count: u32) {
        for _ in 0..count {
            self.world.state.balls.clear();
            self.world.step(&mut self.updates);
        }
    }

    fn seconds(&mut self, count: u32) {
        self.ticks(count * u32::from(HZ));
    }

    /// Takes one tick, as do all the helpers that are built on it.
    fn happen(&mut self, event: PhysicsEvent) {
        self.world.physics(&mut self.updates).0.pending.push_back(event);
        self.ticks(1);
    }

    fn miss(&mut self, seat: Seat, owner: Option<Seat>) {
        self.happen(PhysicsEvent::Miss { seat, ball: crate::BallId(0), owner });
    }

    /// The cells with this role and label, in order. A plain brick's label is "".
    fn cells(&self, role: CellRole, label: &str) -> Vec<u16> {
        let grid = self.world.grid();
        let matches = |&cell: &usize| {
            let kind = self.world.mode.kind(grid.kind[cell]);
            grid.life[cell] > 0 && kind.role == role && kind.label.as_deref().unwrap_or("") == label
        };
        (0..grid.life.len()).filter(matches).map(|cell| cell as u16).collect()
    }

    /// Breaks the first brick with this tag.
    fn smash(&mut self, tag: &str, owner: impl Into<Option<Seat>>) {
        let (cell, grid) = (self.cells(CellRole::Brick, tag)[0], &mut self.world.state.grid);
        grid.life[usize::from(cell)] = 0;
        let kind = std::mem::take(&mut grid.kind[usize::from(cell)]);
        self.happen(PhysicsEvent::BrickBroken { cell, kind, ball: None, owner: owner.into() });
    }

    fn exit_to(&mut self, level: &str, owner: Seat) {
        let cell = self.cells(CellRole::Exit, level)[0];
        let kind = self.world.grid().kind[usize::from(cell)];
        self.happen(PhysicsEvent::ExitReached { cell, kind, owner: Some(owner) });
    }

    fn give_shield(&mut self, seat: Seat) {
        let standing = Standing { shield: true, ..self.standing(seat) };
        self.world.physics(&mut self.updates).0.set_standing(seat, standing);
    }

    fn standing(&self, seat: Seat) -> Standing {
        self.world.state.player(seat).unwrap().standing
    }

    fn score(&self, seat: Seat) -> i32 {
        self.world.snapshot().players[seat.index()].unwrap().score
    }

    fn meters(&self) -> Meters {
        self.world.snapshot().meters
    }

    /// The count, the goal, and whether it is done.
    fn progress(&self, target: usize) -> (i32, i32, bool) {
        let progress = self.world.snapshot().targets[target];
        (progress.count, progress.goal, progress.done)
    }

    fn payments(&self) -> Vec<(ScoreCause, i32)> {
        let payment = |update: &Update| match update.event {
            Event::Score { cause, points, .. } => Some((cause, points)),
            _ => None,
        };
        self.updates.iter().filter_map(payment).collect()
    }

    fn told(&self, event: Event) -> usize {
        self.updates.iter().filter(|update| update.event == event).count()
    }

    #[track_caller]
    fn ended(&self, cause: EndCause) -> Outcome {
        let outcome = self.world.outcome().expect("the match should be over");
        assert_eq!(outcome.cause, cause);
        assert_eq!(self.updates.last().unwrap().event, Event::End { cause, won: outcome.won });
        outcome
    }
}
