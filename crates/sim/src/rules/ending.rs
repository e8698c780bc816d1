//! The end of a match: the last payments, the winners, and the reason in words.

use super::state::{Payment, Rules};
use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Event, Mode, Outcome, ScoreCause, Seat, Stats};

/// Whether the players, or the best of them, did what the mode asks.
fn is_win(cause: EndCause) -> bool {
    matches!(cause, EndCause::BoardCleared | EndCause::TargetsMet | EndCause::LastStanding)
}

impl Rules {
    /// The world calls this too, for the endings that every mode has: `TimeLimit`, `Abandoned` and `Forfeit`.
    pub(crate) fn end(&mut self, physics: &mut Physics, cause: EndCause) {
        self.ended = Some(cause);
        self.levels.forget_exit();
        self.pay_morale(physics);
        if is_win(cause) {
            self.pay_time_bonus(physics);
        }
        self.emit_meters(physics);
        physics.emit(Event::End { cause, won: physics.mode.is_team().then_some(is_win(cause)) });
    }

    fn pay_time_bonus(&mut self, physics: &mut Physics) {
        let seconds = self.timer.ticks_left(physics.state).unwrap_or(0) / u32::from(physics.state.physics_hz);
        let bonus = Payment::new(physics.mode.scoring.second_left.0, ScoreCause::SecondLeft).times(seconds);
        if physics.mode.is_team() {
            return self.scores.pay(physics, None, bonus);
        }
        for winner in self.leaders(physics.mode, physics.state) {
            self.scores.pay(physics, Some(winner), bonus);
        }
    }

    pub(crate) fn outcome(&self, mode: &Mode, state: &PhysicsState) -> Option<Outcome> {
        let cause = self.ended?;
        let has_winners = match cause {
            _ if mode.is_team() => is_win(cause),
            EndCause::BacklogFull => false,
            EndCause::OutOfLives => self.lives.was_contested(),
            EndCause::BoardCleared
            | EndCause::TargetsMet
            | EndCause::TimeUp
            | EndCause::LastStanding
            | EndCause::TimeLimit
            | EndCause::Abandoned
            | EndCause::Forfeit
            | EndCause::Unknown => true,
        };
        let reason = match self.sudden_death {
            Some(sudden_death) if sudden_death.cause == cause => "Sudden death has settled it.",
            _ if cause == EndCause::LastStanding && mode.is_played_by_sides() => "Only one side is still in.",
            _ => reason(cause),
        };
        Some(Outcome {
            reason: reason.to_owned(),
            cause,
            scores: Seat::ALL.map(|seat| state.player(seat).map_or(0, |_| self.score(seat))),
            winners: state
                .seated()
                .filter(|&seat| has_winners && self.rank(mode, state, seat) == Some(1))
                .collect(),
            won: mode.is_team().then_some(is_win(cause)),
            stats: Seat::ALL
                .map(|seat| Some(Stats { rank: self.rank(mode, state, seat)?, ..self.scores.stats(seat) })),
            ticks: state.elapsed,
            sides: mode.named_sides(),
        })
    }
}

fn reason(cause: EndCause) -> &'static str {
    match cause {
        EndCause::BoardCleared => "The last brick has fallen.",
        EndCause::TargetsMet => "Every target has been met.",
        EndCause::TimeUp => "Time is up.",
        EndCause::OutOfLives => "The last life has been lost.",
        EndCause::LastStanding => "Only one player is still in.",
        EndCause::BacklogFull => "The backlog has reached its cap.",
        EndCause::TimeLimit => "The match has reached the limit of 30 minutes.",
        EndCause::Abandoned => "Every player has left.",
        EndCause::Forfeit => "The match is decided by forfeit.",
        EndCause::Unknown => "The match is over.",
    }
}
