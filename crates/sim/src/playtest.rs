//! Matches between bots, within a fixed amount of work, to show an author how a mode plays.

use crate::mode::Goal;
use crate::units::LONGEST_MATCH_SECONDS;
use crate::{Command, EndCause, Event, Mode, ModeFault, Outcome, Setup, Tick, World};
use std::sync::Arc;

const PHYSICS_HZ: u16 = 120;
const MINUTE: u32 = 60 * PHYSICS_HZ as u32;
/// Ticks between two looks at where the balls are.
const HEAT_EVERY: u32 = 4;

/// The same mode and players always give the same result.
#[derive(Debug)]
pub struct Playtest {
    pub players: usize,
    pub outcomes: Vec<Outcome>,
    /// The ticks of a last match that the limit on work cut short.
    pub unfinished: Option<u32>,
    /// By level.
    pub heat: Vec<LevelHeat>,
    /// A match of more ticks drags on: ten minutes and one for each further level, unless more is intended.
    patience: u32,
    /// The ticks that the mode itself gives a match, by a timer or a target.
    intended: u32,
}

#[derive(Debug)]
pub struct LevelHeat {
    /// The arena's column and row of the map's first cell.
    pub origin: (usize, usize),
    /// How often a ball was seen in each of the arena's cells, row by row.
    pub counts: Vec<u32>,
}

impl Playtest {
    /// Enough for a warning.
    pub fn short(mode: &Arc<Mode>) -> Playtest {
        Playtest::play(mode, mode.seats().len(), 4, 64 * MINUTE)
    }

    /// Enough for figures. Players past the mode's seats are left out.
    pub fn long(mode: &Arc<Mode>, players: usize) -> Playtest {
        Playtest::play(mode, players.clamp(1, mode.seats().len()), 40, 240 * MINUTE)
    }

    /// `work` is in ticks of a mode whose cost is 1.
    fn play(mode: &Arc<Mode>, players: usize, matches: u64, work: u32) -> Playtest {
        let blank = || vec![0; usize::from(mode.arena.cells).pow(2)];
        let heat =
            mode.levels.iter().map(|level| LevelHeat { origin: level.origin, counts: blank() }).collect();
        let intended = intended_ticks(mode);
        let patience = intended.max((9 + mode.levels.len() as u32) * MINUTE);
        let mut playtest =
            Playtest { players, outcomes: Vec::new(), unfinished: None, heat, patience, intended };
        let (mut ticks_left, mut updates) = (work / mode.cost(), Vec::new());
        // The bots look over every level, which takes as long as many ticks.
        let level_change = u32::from(mode.arena.cells).pow(2) * mode.levels.len() as u32 / 4 / mode.cost();
        for seed in 1..=matches {
            let mut world = World::new(Setup::new(Arc::clone(mode), PHYSICS_HZ, seed, Tick(0)));
            for &seat in &mode.seats()[..players] {
                world.apply(Command::Join { seat, bot: Some(mode.bot_strength()) }, &mut updates);
            }
            while !world.is_over() && ticks_left > 0 {
                world.step(&mut updates);
                let has_moved = updates.drain(..).any(|update| matches!(update.event, Event::Level { .. }));
                ticks_left = ticks_left.saturating_sub(if has_moved { level_change } else { 1 });
                if world.state.elapsed.is_multiple_of(HEAT_EVERY) {
                    playtest.note_balls(&world);
                }
            }
            playtest.outcomes.extend(world.outcome());
            if ticks_left == 0 {
                playtest.unfinished = (!world.is_over()).then_some(world.state.elapsed);
                break;
            }
        }
        playtest
    }

    fn note_balls(&mut self, world: &World) {
        let (arena, heat) = (world.mode.arena, &mut self.heat[usize::from(world.rules.levels.current)]);
        let line = |position: i32| (position / arena.cell).clamp(0, i32::from(arena.cells) - 1) as usize;
        // A ball that waits to be served would outweigh every path.
        for ball in world.state.balls.iter().filter(|ball| ball.serve().is_none()) {
            heat.counts[line(ball.disc.centre.y) * usize::from(arena.cells) + line(ball.disc.centre.x)] += 1;
        }
    }

    /// The length of each match in seconds, an unfinished one's so far.
    pub fn lengths(&self) -> Vec<f64> {
        self.ticks().map(|ticks| f64::from(ticks * 10 / u32::from(PHYSICS_HZ)) / 10.0).collect()
    }

    /// If half of the matches or more drag on. Bots finish by luck now and then, so the limit alone would miss some.
    pub fn warning(&self) -> Option<ModeFault> {
        let stopped = self.outcomes.iter().filter(|outcome| outcome.cause == EndCause::TimeLimit).count();
        let long = self.ticks().filter(|&ticks| ticks > self.patience).count().max(stopped);
        let matches = self.outcomes.len() + usize::from(self.unfinished > Some(self.patience));
        let cause = if long > 0 && 2 * long >= matches {
            let minutes = (self.patience / MINUTE).min(LONGEST_MATCH_SECONDS / 60 - 1);
            format!(
                "matches may run to the limit of 30 minutes: {long} of {matches} simulated between bots lasted over \
                 {minutes} minutes"
            )
        } else {
            // A costly mode is played for less time than it takes to drag on.
            let ticks = self.unfinished.filter(|&ticks| self.outcomes.is_empty() && ticks > self.intended)?;
            let seconds = ticks / u32::from(PHYSICS_HZ);
            format!(
                "a match between bots had not ended when its simulation stopped, at {}:{:02}",
                seconds / 60,
                seconds % 60
            )
        };
        let mut warning = ModeFault::new(1, "", cause);
        warning.suggest("open up the way to the bricks, weaken them, or add a `[timer]`");
        Some(warning)
    }

    fn ticks(&self) -> impl Iterator<Item = u32> {
        self.outcomes.iter().map(|outcome| outcome.ticks).chain(self.unfinished)
    }
}

fn intended_ticks(mode: &Mode) -> u32 {
    let survival = mode.targets.iter().filter_map(|target| match target.goal {
        Goal::Survive { seconds } => Some(seconds),
        _ => None,
    });
    let asked = survival.chain(mode.timer.map(|_| LONGEST_MATCH_SECONDS)).max().unwrap_or(0);
    asked * u32::from(PHYSICS_HZ)
}
