//! What a match is played for: scores, lives, clocks and endings. Physics reports, and the rules pay.
//!
//! `state` holds the data, and each other file is a rule that acts on it. The world calls the functions here: at the
//! start, on a join or a leave, for each physics event, and at the end of a tick. They call the rules in order.

mod aim;
mod arrivals;
mod ending;
mod levels;
mod lives;
mod run;
pub(crate) mod state;
mod targets;

use crate::physics::{Cue, Physics, PhysicsEvent};
use crate::{Seat, Strength, Trigger};
use state::{Backlog, Levels, Targets, has_backlog};

pub(crate) use state::Rules;

impl Rules {
    /// Sets the match up. Updates emitted here reach nobody: clients start from a snapshot.
    pub(crate) fn start(physics: &mut Physics) -> Rules {
        let mut rules = Rules {
            targets: Targets::new(physics.mode),
            levels: Levels::new(physics.mode),
            backlog: Backlog::new(physics.mode),
            ..Rules::default()
        };
        rules.scores.by_seat.fill(physics.mode.starting_score);
        match &physics.mode.run {
            Some(run) => rules.lay_out_board(physics, run, 0),
            None => rules.lay_out_level(physics, 0),
        }
        rules.count_visits(physics, None);
        rules.plan_aim(physics);
        rules.fit_to_players(physics);
        rules
    }

    /// Seats a player at an empty seat.
    pub(crate) fn join(&mut self, physics: &mut Physics, seat: Seat, bot: Option<Strength>) {
        let score = self.scores.start_score(physics.mode, physics.state, seat);
        let lives = self.lives.for_newcomer(physics.mode, physics.state, seat);
        physics.add_player(seat, bot, score, lives);
        if lives == Some(0) {
            physics.put_out(seat);
        }
        self.catch_up(physics, seat);
        self.fit_to_players(physics);
    }

    /// Empties a seat that is taken.
    pub(crate) fn leave(&mut self, physics: &mut Physics, seat: Seat) {
        physics.remove_player(seat);
        self.fit_to_players(physics);
    }

    /// Sets what depends on the number of players. The clock, lives and goals are fixed once play has begun.
    fn fit_to_players(&mut self, physics: &mut Physics) {
        let before = self.meters(physics.mode, physics.state);
        if physics.state.elapsed == 0 {
            self.reset_timer(physics);
            self.assign_lives(physics);
            self.set_goals(physics);
        }
        self.fit_backlog_limits(physics);
        self.meters_changed = before != self.meters(physics.mode, physics.state);
        self.emit_meters(physics);
    }

    pub(crate) fn on(&mut self, physics: &mut Physics, event: PhysicsEvent) {
        match event {
            PhysicsEvent::Save { seat } => self.scores.save(physics, seat),
            PhysicsEvent::Miss { seat, ball, owner } => {
                let state = &*physics.state;
                if state.ball_index(ball).is_some_and(|index| state.is_spare(&state.balls[index])) {
                    return;
                }
                let rival = owner.filter(|&owner| owner != seat && !physics.mode.is_team());
                self.scores.miss(physics, seat, rival);
                self.lose_life_to_miss(physics, seat, rival);
                physics.cue(Trigger::Miss, seat, None);
            }
            PhysicsEvent::BrickBroken { cell, kind, owner, ball } => {
                let starting_life = self.levels.remove_brick(cell);
                self.levels.note_if_cleared(physics.mode, owner);
                let multiplier = self.finale.multiplier(physics.mode);
                self.scores.brick(physics, owner, cell, physics.mode.kind(kind), starting_life, multiplier);
                self.meters_changed |= has_backlog(physics.mode);
                self.count_broken(physics, kind, owner);
                self.plan_aim(physics);
                self.count_brick(
                    physics,
                    owner.map(|seat| Cue { trigger: Trigger::Break, seat, ball, cell }),
                );
            }
            PhysicsEvent::Cue(cue) => self.fire(physics, cue),
            PhysicsEvent::Struck => self.lose_team_life(),
            PhysicsEvent::PowerUp { cell, owner, .. } => self.scores.power_up(physics, owner, Some(cell)),
            PhysicsEvent::PrizeCaught { seat } => self.scores.power_up(physics, Some(seat), None),
            PhysicsEvent::ExitReached { kind, owner, .. } => {
                self.levels.note_exit(physics.mode.kind(kind), owner)
            }
        }
    }

    /// Runs the clocks and checks the end conditions, after everything else on a tick.
    pub(crate) fn end_tick(&mut self, physics: &mut Physics) {
        // An exit may have led back to a level that is cleared.
        self.levels.note_if_cleared(physics.mode, None);
        self.take_exit(physics);
        self.count_board(physics);
        if physics.state.elapsed.is_multiple_of(physics.state.physics_hz.into()) {
            self.run_arrivals(physics);
            self.count_seconds(physics);
            self.meters_changed |= physics.mode.game_clock.is_some();
        }
        self.count_score(physics);
        let put_off = self.sudden_death.map(|sudden_death| sudden_death.cause);
        // A win on the clock's last tick is a win.
        let due = put_off.or_else(|| self.targets.victory(physics.mode)).or_else(|| self.run_timer(physics));
        let ending = due.and_then(|cause| self.unless_level(physics, cause));
        match ending.or_else(|| self.lives.ending(physics)).or_else(|| self.backlog_ending(physics.mode)) {
            Some(cause) => self.end(physics, cause),
            None => {
                self.run_finale(physics);
                self.emit_meters(physics);
            }
        }
    }

    fn run_finale(&mut self, physics: &mut Physics) {
        let Some(settings) = physics.mode.finale else { return };
        let hz = u32::from(physics.state.physics_hz);
        let is_due = settings.bricks.is_some_and(|bricks| self.levels.bricks_left <= bricks)
            || settings.after_seconds.is_some_and(|seconds| physics.state.elapsed >= seconds * hz);
        if is_due && !self.finale.begun {
            self.finale.begun = true;
            self.finale.apply_to_board(physics);
            self.meters_changed = true;
        }
        if self.finale.balls_due > 0 {
            self.finale.serve_round(physics);
        }
    }
}

#[cfg(test)]
mod tests;
