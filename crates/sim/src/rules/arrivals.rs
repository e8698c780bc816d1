//! Bricks that keep coming, the backlog that they make, and the morale that it costs.

use super::state::{Payment, Rules, backlog_limits, has_backlog};
use crate::physics::Physics;
use crate::{EndCause, Mode, ScoreCause};

impl Rules {
    /// Stricter limits wait until the backlog is within them, so that a player who joins never loses the match.
    pub(super) fn fit_backlog_limits(&mut self, physics: &Physics) {
        let players = physics.state.seated().count() as u8;
        let (old, new) = (self.backlog.limits(physics.mode), backlog_limits(physics.mode, players));
        let (backlog, (threshold, cap)) = (self.levels.bricks_here, new);
        let is_within = threshold.is_none_or(|most| backlog <= most) && cap.is_none_or(|cap| backlog < cap);
        if physics.state.elapsed == 0 || is_within || (new.0 >= old.0 && new.1 >= old.1) {
            self.backlog.players = players;
            self.meters_changed |= new != old;
        }
    }

    /// Once a second, for the second that has just passed.
    pub(super) fn run_arrivals(&mut self, physics: &mut Physics) {
        let mode = physics.mode;
        let Some(arrivals) = &mode.arrivals else { return };
        self.fit_backlog_limits(physics);
        if let (Some(morale), (Some(threshold), _)) = (self.backlog.morale, self.backlog.limits(mode))
            && self.levels.bricks_here > threshold
        {
            self.backlog.morale = Some(morale.saturating_sub(arrivals.morale_loss));
            self.meters_changed = true;
        }

        let second = physics.state.elapsed / u32::from(physics.state.physics_hz) - 1;
        let is_peak = mode.game_clock.is_some_and(|clock| clock.is_peak_after(second));
        let chance = arrivals.chance.0 + if is_peak { arrivals.peak_chance.0 } else { 0 };
        if physics.state.random.chance(chance)
            && let Some(cell) = self.landing_place(physics)
        {
            let life = physics.state.random.between(arrivals.life_min.into(), arrivals.life_max.into()) as u8;
            physics.set_cell(cell, self.finale.weakened(mode, life), 0);
            self.levels.add_brick(cell, life);
            self.count_arrived(physics);
            self.meters_changed |= has_backlog(mode);
        }
    }

    /// A random cell of the board that a ball can get to, and that no ball is on.
    fn landing_place(&self, physics: &mut Physics) -> Option<u16> {
        let ticket = physics.state.random.below(u32::MAX);
        let (mode, physics) = (physics.mode, &*physics);
        let reachable = mode.within_reach(&physics.state.grid, self.targets.done()).map(|(cell, _)| cell);
        let mut free =
            reachable.filter(|&cell| mode.board.holds(cell, mode.arena.cells) && physics.is_vacant(cell));
        let count = u32::try_from(free.clone().count()).ok()?;
        free.nth(ticket.checked_rem(count)? as usize)
    }

    pub(super) fn backlog_ending(&self, mode: &Mode) -> Option<EndCause> {
        let cap = self.backlog.limits(mode).1?;
        (self.levels.bricks_here >= cap).then_some(EndCause::BacklogFull)
    }

    pub(super) fn pay_morale(&mut self, physics: &mut Physics) {
        if let (Some(morale), Some(arrivals)) = (self.backlog.morale, &physics.mode.arrivals) {
            let payment = Payment::new(arrivals.morale_points as i32, ScoreCause::Morale).times(morale);
            self.scores.pay_everyone(physics, payment);
        }
    }
}
