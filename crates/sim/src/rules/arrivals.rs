//! Bricks that keep coming, the backlog that they make, and the morale that it costs.

use super::Rules;
use super::scoring::Payment;
use crate::play::Play;
use crate::{EndCause, Mode, ScoreCause};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Workload {
    /// Only a mode with a threshold has any.
    morale: Option<u32>,
    /// The number of players whose threshold and cap are in force.
    crew: u8,
}

pub(super) fn has_backlog(mode: &Mode) -> bool {
    mode.arrivals.as_ref().is_some_and(|arrivals| arrivals.threshold.is_some() || arrivals.cap.is_some())
}

/// The backlog's threshold and cap for this many players.
fn limits(mode: &Mode, players: u8) -> (Option<u32>, Option<u32>) {
    let Some(arrivals) = &mode.arrivals else { return (None, None) };
    [arrivals.threshold, arrivals.cap].map(|limit| limit.map(|limit| limit.with(players.into()))).into()
}

impl Workload {
    pub(super) fn new(mode: &Mode) -> Workload {
        let arrivals = mode.arrivals.as_ref().filter(|arrivals| arrivals.threshold.is_some());
        Workload { morale: arrivals.map(|arrivals| arrivals.morale), crew: 1 }
    }

    pub(super) fn morale(&self) -> Option<u32> {
        self.morale
    }

    pub(super) fn limits(&self, mode: &Mode) -> (Option<u32>, Option<u32>) {
        limits(mode, self.crew)
    }
}

impl Rules {
    /// Stricter limits wait until the backlog is within them, so that a player who joins never loses the match.
    pub(super) fn fit_backlog_limits(&mut self, play: &Play) {
        let players = play.table.seated().count() as u8;
        let (old, new) = (self.workload.limits(play.mode), limits(play.mode, players));
        let (backlog, (threshold, cap)) = (self.levels.bricks_here(), new);
        let is_within = threshold.is_none_or(|most| backlog <= most) && cap.is_none_or(|cap| backlog < cap);
        if play.table.elapsed == 0 || is_within || (new.0 >= old.0 && new.1 >= old.1) {
            self.workload.crew = players;
            self.meters_changed |= new != old;
        }
    }

    /// Once a second, for the second that has just passed.
    pub(super) fn run_arrivals(&mut self, play: &mut Play) {
        let mode = play.mode;
        let Some(arrivals) = &mode.arrivals else { return };
        self.fit_backlog_limits(play);
        if let (Some(morale), (Some(threshold), _)) = (self.workload.morale, self.workload.limits(mode))
            && self.levels.bricks_here() > threshold
        {
            self.workload.morale = Some(morale.saturating_sub(arrivals.morale_loss));
            self.meters_changed = true;
        }

        let second = play.table.elapsed / u32::from(play.table.physics_hz) - 1;
        let is_peak = mode.game_clock.is_some_and(|clock| clock.is_peak_after(second));
        let chance = arrivals.chance.0 + if is_peak { arrivals.peak_chance.0 } else { 0 };
        if play.table.random.chance(chance)
            && let Some(cell) = self.landing_place(play)
        {
            let life = play.table.random.between(arrivals.life_min.into(), arrivals.life_max.into()) as u8;
            play.set_cell(cell, self.finale.weakened(mode, life), 0);
            self.levels.add_brick(cell, life);
            self.count_arrived(play);
            self.meters_changed |= has_backlog(mode);
        }
    }

    /// A random cell of the board that a ball can get to, and that no ball is on.
    fn landing_place(&self, play: &mut Play) -> Option<u16> {
        let ticket = play.table.random.below(u32::MAX);
        let (mode, play) = (play.mode, &*play);
        let reachable = mode.within_reach(&play.table.grid, self.targets.done()).map(|(cell, _)| cell);
        let mut free =
            reachable.filter(|&cell| mode.board.holds(cell, mode.arena.cells) && play.is_vacant(cell));
        let count = u32::try_from(free.clone().count()).ok()?;
        free.nth(ticket.checked_rem(count)? as usize)
    }

    pub(super) fn backlog_ending(&self, mode: &Mode) -> Option<EndCause> {
        let cap = self.workload.limits(mode).1?;
        (self.levels.bricks_here() >= cap).then_some(EndCause::BacklogFull)
    }

    pub(super) fn pay_morale(&mut self, play: &mut Play) {
        if let (Some(morale), Some(arrivals)) = (self.workload.morale, &play.mode.arrivals) {
            let payment = Payment::new(arrivals.morale_points as i32, ScoreCause::Morale).times(morale);
            self.scores.pay_everyone(play, payment);
        }
    }
}
