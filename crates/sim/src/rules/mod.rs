//! What a match is played for: scores, lives, clocks and endings. Physics reports, and the rules pay.
//!
//! Each file here holds one rule, with its share of the state.

mod aim;
mod arrivals;
mod ending;
mod finale;
mod gates;
mod levels;
mod lives;
mod scoring;
mod targets;
#[cfg(test)]
mod tests;
mod timer;

use crate::play::{Happening, Play};
use crate::table::Table;
use crate::{EndCause, Event, Meters, Mode, Seat, Strength};
use serde::{Deserialize, Serialize};

/// Saved field by field, in this order: see `world/save.rs` before changing it or its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rules {
    scores: scoring::Scores,
    targets: targets::Targets,
    levels: levels::Levels,
    lives: lives::Lives,
    timer: timer::Timer,
    workload: arrivals::Workload,
    finale: finale::Finale,
    aim: aim::Aim,
    ended: Option<EndCause>,
    /// The meters have changed by more than the passing of time, and clients are yet to be told.
    #[serde(skip)]
    meters_changed: bool,
}

impl Rules {
    /// Sets the match up. Updates emitted here reach nobody: clients start from a snapshot.
    pub(crate) fn start(play: &mut Play) -> Rules {
        let mut rules = Rules {
            targets: targets::Targets::new(play.mode),
            levels: levels::Levels::new(play.mode),
            workload: arrivals::Workload::new(play.mode),
            ..Rules::default()
        };
        rules.lay_out_level(play, 0);
        rules.count_visits(play, None);
        rules.plan_aim(play);
        rules.fit_to_players(play);
        rules
    }

    /// Seats a player at an empty seat.
    pub(crate) fn join(&mut self, play: &mut Play, seat: Seat, bot: Option<Strength>) {
        let score = self.scores.admit(play.mode, play.table, seat);
        let lives = self.lives.for_newcomer(play.mode, play.table, seat);
        play.seat(seat, bot, score, lives);
        if lives == Some(0) {
            play.put_out(seat);
        }
        self.fit_to_players(play);
    }

    /// Empties a seat that is taken.
    pub(crate) fn leave(&mut self, play: &mut Play, seat: Seat) {
        play.unseat(seat);
        self.fit_to_players(play);
    }

    /// Sets what depends on the number of players. The clock, lives and goals are fixed once play has begun.
    fn fit_to_players(&mut self, play: &mut Play) {
        let before = self.meters(play.mode, play.table);
        if play.table.elapsed == 0 {
            self.wind_timer(play);
            self.deal_lives(play);
            self.set_goals(play);
        }
        self.fit_backlog_limits(play);
        self.meters_changed = before != self.meters(play.mode, play.table);
        self.tell_meters(play);
    }

    pub(crate) fn on(&mut self, play: &mut Play, happening: Happening) {
        match happening {
            Happening::Save { seat } => self.scores.save(play, seat),
            Happening::Miss { seat, owner } => {
                let rival = owner.filter(|&owner| owner != seat && !play.mode.is_team());
                self.scores.miss(play, seat, rival);
                self.lose_life_to_miss(play, seat, rival);
            }
            Happening::BrickBroken { cell, kind, owner, .. } => {
                let starting_life = self.levels.remove_brick(cell);
                let multiplier = self.finale.multiplier(play.mode);
                self.scores.brick(play, owner, cell, play.mode.kind(kind), starting_life, multiplier);
                self.meters_changed |= arrivals::has_backlog(play.mode);
                self.count_broken(play, kind, owner);
                self.plan_aim(play);
            }
            Happening::PowerUp { cell, owner, .. } => self.scores.power_up(play, owner, cell),
            Happening::ExitReached { kind, owner, .. } => self.levels.note_exit(play.mode.kind(kind), owner),
        }
    }

    /// Runs the clocks and checks the end conditions, after everything else on a tick.
    pub(crate) fn end_tick(&mut self, play: &mut Play) {
        self.take_exit(play);
        if play.table.elapsed.is_multiple_of(play.table.physics_hz.into()) {
            self.run_arrivals(play);
            self.count_seconds(play);
            self.meters_changed |= play.mode.game_clock.is_some();
        }
        self.count_score(play);
        // A win on the clock's last tick is a win.
        let ending = self.targets.victory(play.mode).or_else(|| self.run_timer(play));
        match ending.or_else(|| self.lives.ending(play)).or_else(|| self.backlog_ending(play.mode)) {
            Some(cause) => self.end(play, cause),
            None => {
                self.run_finale(play);
                self.tell_meters(play);
            }
        }
    }

    fn tell_meters(&mut self, play: &mut Play) {
        if std::mem::take(&mut self.meters_changed) {
            play.emit(Event::Meters { meters: self.meters(play.mode, play.table) });
        }
    }

    pub(crate) fn meters(&self, mode: &Mode, table: &Table) -> Meters {
        let (backlog_threshold, backlog_cap) = self.workload.limits(mode);
        let seconds = table.elapsed / u32::from(table.physics_hz);
        Meters {
            elapsed: table.elapsed,
            time_left: self.timer.ticks_left(table),
            game_clock: mode.game_clock.map(|clock| clock.minutes_after(seconds)),
            lives: self.lives.of_team(),
            morale: self.workload.morale(),
            backlog: arrivals::has_backlog(mode).then_some(self.levels.bricks_here()),
            backlog_threshold,
            backlog_cap,
            level: self.levels.current(),
            finale: self.finale.has_begun(),
            peak: mode.game_clock.is_some_and(|clock| clock.is_peak_after(seconds)),
        }
    }

    /// Names what is wrong with a restored state that play could trip over. The table has been checked.
    pub(crate) fn validate(&self, mode: &Mode, table: &Table) -> Result<(), &'static str> {
        self.levels.validate(mode, table)?;
        self.targets.validate(mode)
    }
}
