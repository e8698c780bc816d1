//! Moving from one level to another.

use super::state::{Payment, Rules};
use super::targets::open_gates;
use crate::physics::Physics;
use crate::{CellRole, Event, ScoreCause};

impl Rules {
    pub(super) fn take_exit(&mut self, physics: &mut Physics) {
        let Some((level, owner)) = self.levels.exit.take() else { return };
        let is_new = !self.levels.visited.contains(level);
        self.levels.swap_boards(physics.state);
        physics.emit(Event::Level { index: level });
        self.lay_out_level(physics, level);
        if is_new {
            let bonus = Payment::new(physics.mode.scoring.level_visit.0, ScoreCause::LevelVisit);
            self.scores.pay(physics, owner, bonus);
            self.count_visits(physics, owner);
            if physics.mode.timer.is_some_and(|timer| timer.per_level) {
                self.reset_timer(physics);
            }
        }
        self.finale.apply_to_board(physics);
        self.plan_aim(physics);
        self.meters_changed = true;
    }

    /// Every ball is served afresh from the clear rim, so none can be left inside the new board's bricks.
    pub(super) fn lay_out_level(&mut self, physics: &mut Physics, level: u8) {
        let levels = &mut self.levels;
        levels.current = level;
        if levels.visited.insert(level) {
            physics.load_level(level);
            levels.starting_life.copy_from_slice(&physics.state.grid.life);
        } else {
            levels.swap_boards(physics.state);
            physics.serve_all_again();
        }
        let cells = physics.state.grid.life.iter().zip(&physics.state.grid.kind);
        let bricks =
            cells.filter(|&(&life, &kind)| life > 0 && physics.mode.kind(kind).role == CellRole::Brick);
        levels.bricks_here = bricks.count() as u32;
        open_gates(physics, self.targets.done());
    }
}
