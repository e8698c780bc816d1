//! The state of all the rules together, and what clients see of it.

use super::backlog::{Backlog, has_backlog};
use super::finale::Finale;
use super::levels::Levels;
use super::lives::Lives;
use super::scores::Scores;
use super::targets::Targets;
use super::timer::Timer;
use crate::mode::IndexSet;
use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Event, Meters, Mode, Progress, Seat};

/// All of a match's state that is not physical.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    pub scores: Scores,
    pub targets: Targets,
    pub levels: Levels,
    pub lives: Lives,
    pub timer: Timer,
    pub backlog: Backlog,
    pub finale: Finale,
    /// The levels whose exits bots aim for.
    pub aim_exits: IndexSet,
    pub sudden_death: Option<SuddenDeath>,
    pub ended: Option<EndCause>,
    /// The meters have changed by more than the passing of time, and no update says so yet. False between ticks.
    pub meters_changed: bool,
}

/// An ending that waits until one side leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SuddenDeath {
    pub cause: EndCause,
    /// The ticks played when it began.
    pub since: u32,
}

impl Rules {
    pub(crate) fn score(&self, seat: Seat) -> i32 {
        self.scores.by_seat[seat.index()]
    }

    pub(crate) fn is_over(&self) -> bool {
        self.ended.is_some()
    }

    pub(crate) fn targets(&self) -> Vec<Progress> {
        self.targets.0.clone()
    }

    /// Emits the meters, if they have changed.
    pub(crate) fn emit_meters(&mut self, physics: &mut Physics) {
        if std::mem::take(&mut self.meters_changed) {
            physics.emit(Event::Meters { meters: self.meters(physics.mode, physics.state) });
        }
    }

    pub(crate) fn meters(&self, mode: &Mode, state: &PhysicsState) -> Meters {
        let (backlog_threshold, backlog_cap) = self.backlog.limits(mode);
        let seconds = state.elapsed / u32::from(state.physics_hz);
        Meters {
            elapsed: state.elapsed,
            time_left: self.timer.ticks_left(state),
            game_clock: mode.game_clock.map(|clock| clock.minutes_after(seconds)),
            lives: self.lives.of_team(),
            morale: self.backlog.morale(),
            backlog: has_backlog(mode).then_some(self.levels.bricks_here()),
            backlog_threshold,
            backlog_cap,
            level: self.levels.current(),
            finale: self.finale.has_begun(),
            peak: mode.game_clock.is_some_and(|clock| clock.is_peak_after(seconds)),
        }
    }

    /// Names the part of a restored state that does not fit the mode. `state` must already be valid.
    pub(crate) fn validate(&self, mode: &Mode, state: &PhysicsState) -> Result<(), &'static str> {
        if self.sudden_death.is_some_and(|sudden_death| sudden_death.since > state.elapsed) {
            return Err("sudden death");
        }
        self.levels.validate(mode, state)?;
        self.targets.validate(mode)
    }
}
