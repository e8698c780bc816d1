//! One match, from its setup to its outcome.

mod save;

pub use save::RestoreError;

use crate::board::Board;
use crate::bot::Bot;
use crate::play::{Happening, Play};
use crate::random::Random;
use crate::rules::Rules;
use crate::table::Table;
use crate::{
    BallId, Command, EndCause, Grid, Mode, Motion, Outcome, Player, Seat, Snapshot, Steering, Tick, Update,
};
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Rises whenever the same setup and commands would give a different match.
pub const SIM_VERSION: u32 = 1;

/// The tick rates at which a match can be played.
pub const PHYSICS_HZ: RangeInclusive<u16> = 30..=480;

/// No match of any mode is longer.
pub(crate) const LONGEST_MATCH_SECONDS: u32 = 30 * 60;

/// With the commands and their ticks, this reproduces a match exactly.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    pub mode: Arc<Mode>,
    /// Within [`PHYSICS_HZ`].
    pub physics_hz: u16,
    pub seed: u64,
    /// The tick before the match's first.
    pub start: Tick,
}

impl Setup {
    pub fn new(mode: Arc<Mode>, physics_hz: u16, seed: u64, start: Tick) -> Setup {
        Setup { mode, physics_hz, seed, start }
    }
}

/// A match. Apply commands between steps; the updates that both give take any snapshot to every later one.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) mode: Arc<Mode>,
    pub(crate) motion: Motion,
    pub(crate) table: Table,
    pub(crate) rules: Rules,
    /// Empty between ticks, and kept for its capacity.
    happenings: VecDeque<Happening>,
}

impl World {
    /// A board with nobody seated.
    ///
    /// # Panics
    /// If the tick rate is outside [`PHYSICS_HZ`].
    pub fn new(Setup { mode, physics_hz, seed, start }: Setup) -> World {
        assert!(PHYSICS_HZ.contains(&physics_hz), "{physics_hz} Hz is outside {PHYSICS_HZ:?}");
        let cells = usize::from(mode.arena.cells).pow(2);
        let mut table = Table {
            physics_hz,
            start,
            elapsed: 0,
            random: Random::new(seed),
            grid: Grid { life: vec![0; cells], kind: vec![0; cells] },
            balls: Vec::new(),
            next_ball: BallId(0),
            guards: Default::default(),
        };
        let rules = Rules::start(&mut Play {
            mode: &mode,
            motion: mode.motion(physics_hz),
            table: &mut table,
            updates: &mut Vec::new(),
            happenings: &mut VecDeque::new(),
        });
        World::assemble(mode, table, rules)
    }

    /// Reserves all the memory that play will need.
    fn assemble(mode: Arc<Mode>, mut table: Table, rules: Rules) -> World {
        table.balls.reserve_exact(mode.ball.count_cap.saturating_sub(table.balls.len()));
        let happenings = VecDeque::with_capacity(mode.ball.count_cap);
        World { motion: mode.motion(table.physics_hz), mode, table, rules, happenings }
    }

    pub(crate) fn play<'a>(&'a mut self, updates: &'a mut Vec<Update>) -> (Play<'a>, &'a mut Rules) {
        let World { mode, motion, table, rules, happenings } = self;
        (Play { mode, motion: *motion, table, updates, happenings }, rules)
    }

    pub(crate) fn board(&self) -> Board<'_> {
        Board { mode: &self.mode, grid: &self.table.grid }
    }

    /// Takes effect at the end of the newest tick. A command that makes no sense is ignored.
    pub fn apply(&mut self, command: Command, updates: &mut Vec<Update>) {
        if self.is_over() {
            return;
        }
        let (mut play, rules) = self.play(updates);
        let (Command::Join { seat, .. }
        | Command::Leave { seat }
        | Command::Mind { seat, .. }
        | Command::Steer { seat, .. }) = command;
        match (command, &mut play.table.guards[seat.index()]) {
            (Command::Join { bot, .. }, None) => rules.join(&mut play, seat, bot),
            (Command::Leave { .. }, Some(_)) => rules.leave(&mut play, seat),
            (Command::Mind { bot, .. }, Some(guard)) if bot.is_some() || guard.bot.is_some() => {
                (guard.bot, guard.steering) = (bot.map(Bot::new), Steering::Stop);
            }
            (Command::Steer { steering, .. }, Some(guard)) if guard.bot.is_none() => {
                guard.steering = steering
            }
            _ => return,
        }
        play.drive_paddle(seat);
    }

    /// Plays one tick, unless the match is over.
    pub fn step(&mut self, updates: &mut Vec<Update>) {
        if self.is_over() {
            return;
        }
        let (mut play, rules) = self.play(updates);
        play.table.elapsed += 1;
        play.move_paddles();
        play.move_balls();

        while let Some(happening) = play.happenings.pop_front() {
            if !rules.is_over() {
                rules.on(&mut play, happening);
            }
            if let (Happening::BrickBroken { ball, cell, .. }, false) = (happening, rules.is_over()) {
                play.roll_power_up(ball, cell);
            }
        }
        play.run_power_ups();
        play.expire_balls();

        for seat in Seat::ALL {
            Bot::play(&mut play, seat, |board, cell| rules.worth_aiming_at(board, cell));
            play.drive_paddle(seat);
        }
        play.tell_courses();

        if !rules.is_over() && play.table.seated().next().is_none() {
            rules.end(&mut play, EndCause::Abandoned);
        }
        if !rules.is_over() {
            rules.end_tick(&mut play);
        }
        if !rules.is_over() && play.table.elapsed >= LONGEST_MATCH_SECONDS * u32::from(play.table.physics_hz)
        {
            rules.end(&mut play, EndCause::TimeLimit);
        }
    }

    /// The newest tick played; the setup's `start` at first.
    pub fn tick(&self) -> Tick {
        self.table.tick()
    }

    pub fn physics_hz(&self) -> u16 {
        self.table.physics_hz
    }

    pub fn is_over(&self) -> bool {
        self.rules.is_over()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(&self.mode, &self.table)
    }

    pub fn snapshot(&self) -> Snapshot {
        let player = |seat| {
            let guard = self.table.guard(seat)?;
            Some(Player { score: self.rules.score(seat), paddle: guard.paddle, standing: guard.standing })
        };
        Snapshot {
            balls: self.table.balls.iter().map(|ball| ball.seen()).collect(),
            players: Seat::ALL.map(player),
            meters: self.rules.meters(&self.mode, &self.table),
            targets: self.rules.targets(),
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.table.grid
    }
}
