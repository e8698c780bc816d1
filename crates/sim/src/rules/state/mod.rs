//! Each rule's share of a match's state, with the methods that need no other rule's.

mod levels;
mod scores;

use crate::mode::{BrickFilter, Goal, IndexSet, Target};
use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Event, Meters, Mode, Progress, SEATS, Seat};

pub(crate) use levels::{Levels, StoredLevel};
pub(crate) use scores::{Payment, Scores};

/// All of a match's state that is not physical.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    pub scores: Scores,
    pub targets: Targets,
    pub levels: Levels,
    pub lives: Lives,
    /// The ticks played at which the timer expires. It counts ticks, so it stops whenever the match is paused.
    pub deadline: Option<u32>,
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

    pub(crate) fn ticks_left(&self, state: &PhysicsState) -> Option<u32> {
        self.deadline.map(|deadline| deadline.saturating_sub(state.elapsed))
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
            time_left: self.ticks_left(state),
            game_clock: mode.game_clock.map(|clock| clock.minutes_after(seconds)),
            lives: self.lives.team,
            morale: self.backlog.morale,
            backlog: has_backlog(mode).then_some(self.levels.bricks_here),
            backlog_threshold,
            backlog_cap,
            level: self.levels.current,
            finale: self.finale.begun,
            peak: mode.game_clock.is_some_and(|clock| clock.is_peak_after(seconds)),
        }
    }

    /// Names the part of a restored state that does not fit the mode. `state` must already be valid.
    pub(crate) fn validate(&self, mode: &Mode, state: &PhysicsState) -> Result<(), &'static str> {
        if self.sudden_death.is_some_and(|sudden_death| sudden_death.since > state.elapsed) {
            return Err("sudden death");
        }
        self.levels.validate(mode, state)?;
        if self.targets.0.len() == mode.targets.len() { Ok(()) } else { Err("the targets") }
    }
}

/// Progress towards the mode's targets. The players share it, and a target that is done stays done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Targets(pub Vec<Progress>);

impl Targets {
    pub(crate) fn new(mode: &Mode) -> Targets {
        let goals = mode.targets.iter().map(|target| mode.needed_for(&target.goal, 1) as i32);
        Targets(goals.map(|goal| Progress { count: 0, goal, done: false }).collect())
    }

    pub(crate) fn done(&self) -> IndexSet {
        (0..).zip(&self.0).filter(|(_, progress)| progress.done).map(|(index, _)| index).collect()
    }

    pub(crate) fn unmet<'a>(&self, mode: &'a Mode) -> impl Iterator<Item = (u8, &'a Target)> {
        let targets = (0..).zip(&mode.targets).zip(&self.0);
        targets.filter(|(_, progress)| !progress.done).map(|(target, _)| target)
    }

    pub(crate) fn victory(&self, mode: &Mode) -> Option<EndCause> {
        let mut needed = mode.targets.iter().zip(&self.0).filter(|(target, _)| !target.optional);
        if !needed.clone().all(|(_, progress)| progress.done) {
            return None;
        }
        let clear_all = Goal::Break { bricks: BrickFilter::default(), count: None };
        Some(if needed.all(|(target, _)| target.goal == clear_all) {
            EndCause::BoardCleared
        } else {
            EndCause::TargetsMet
        })
    }
}

/// A team's pool of lives, and who is out. A player's own lives are in that player's standing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lives {
    pub team: Option<u32>,
    /// The ticks played when each seat went out. It stays out, whoever sits there.
    pub out_since: [Option<u32>; SEATS],
    /// Two or more sides have been in at once, so there can be a last one in.
    pub contested: bool,
}

impl Lives {
    /// Higher for a seat that stayed in for longer.
    pub(crate) fn endurance(&self, seat: Seat) -> u32 {
        self.out_since[seat.index()].unwrap_or(u32::MAX)
    }

    /// No more than any rival who is still in, so that nothing is gained by leaving and coming back.
    pub(crate) fn for_newcomer(&self, mode: &Mode, state: &PhysicsState, seat: Seat) -> Option<u16> {
        let settings = mode.lives.filter(|_| !mode.is_team())?;
        let fewest = Seat::ALL.into_iter().filter_map(|rival| state.active(rival)?.standing.lives).min();
        let is_out = self.out_since[seat.index()].is_some();
        Some(if is_out { 0 } else { fewest.unwrap_or(settings.count.with(1) as u16) })
    }

    pub(crate) fn ending(&mut self, physics: &Physics) -> Option<EndCause> {
        physics.mode.lives?;
        if physics.mode.is_team() {
            return (self.team == Some(0)).then_some(EndCause::OutOfLives);
        }
        let (state, sides) = (&*physics.state, physics.mode.sides().iter());
        let still_in =
            sides.clone().filter(|side| side.iter().any(|&seat| state.active(seat).is_some())).count();
        self.contested |=
            sides.filter(|side| side.iter().any(|&seat| state.player(seat).is_some())).count() > 1;
        match still_in {
            0 => Some(EndCause::OutOfLives),
            1 if self.contested => Some(EndCause::LastStanding),
            _ => None,
        }
    }
}

/// The limits on the backlog of bricks, and the morale that exceeding one costs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Backlog {
    /// Only a mode with a threshold has any.
    pub morale: Option<u32>,
    /// The number of players whose threshold and cap are in force.
    pub players: u8,
}

pub(crate) fn has_backlog(mode: &Mode) -> bool {
    mode.arrivals.as_ref().is_some_and(|arrivals| arrivals.threshold.is_some() || arrivals.cap.is_some())
}

/// The backlog's threshold and cap for this many players.
pub(crate) fn backlog_limits(mode: &Mode, players: u8) -> (Option<u32>, Option<u32>) {
    let Some(arrivals) = &mode.arrivals else { return (None, None) };
    [arrivals.threshold, arrivals.cap].map(|limit| limit.map(|limit| limit.with(players.into()))).into()
}

impl Backlog {
    pub(crate) fn new(mode: &Mode) -> Backlog {
        let arrivals = mode.arrivals.as_ref().filter(|arrivals| arrivals.threshold.is_some());
        Backlog { morale: arrivals.map(|arrivals| arrivals.morale), players: 1 }
    }

    pub(crate) fn limits(&self, mode: &Mode) -> (Option<u32>, Option<u32>) {
        backlog_limits(mode, self.players)
    }
}

/// The last phase of a match: weaker bricks, more balls and higher stakes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Finale {
    pub begun: bool,
    /// Balls that each player is yet to be served.
    pub balls_due: u8,
}

impl Finale {
    fn in_force(&self, mode: &Mode) -> Option<crate::mode::Finale> {
        mode.finale.filter(|_| self.begun)
    }

    pub(crate) fn multiplier(&self, mode: &Mode) -> u32 {
        self.in_force(mode).map_or(1, |settings| settings.multiplier.into())
    }

    /// The life that a new brick gets in place of this one.
    pub(crate) fn weakened(&self, mode: &Mode, life: u8) -> u8 {
        self.in_force(mode).map_or(life, |settings| life.min(settings.brick_life))
    }

    /// Weakens the board's bricks and queues the extra balls, if the finale has begun.
    pub(crate) fn apply_to_board(&mut self, physics: &mut Physics) {
        let Some(settings) = self.in_force(physics.mode) else { return };
        self.balls_due = settings.extra_balls;
        for cell in 0..physics.state.grid.life.len() {
            if physics.state.grid.life[cell] > settings.brick_life {
                physics.set_cell(cell as u16, settings.brick_life, physics.state.grid.kind[cell]);
            }
        }
    }

    /// Serves one ball to each player, but only when there is room for all, so that no seat is favoured.
    pub(crate) fn serve_round(&mut self, physics: &mut Physics) {
        let still_in = Seat::ALL.map(|seat| physics.state.active(seat).map(|_| seat)).into_iter().flatten();
        if physics.state.balls.len() + still_in.clone().count() <= physics.mode.ball.count_cap {
            self.balls_due -= 1;
            for seat in still_in {
                // Nobody brought it, so it can make way for the ball of a player who joins.
                physics.serve(seat, None);
                physics.set_owner(physics.state.balls.len() - 1, Some(seat));
            }
        }
    }
}
