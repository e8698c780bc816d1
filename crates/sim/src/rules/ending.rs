//! The end of a match: the order of the sides, sudden death, the last payments, the winners, and the reason in words.

use super::state::{Payment, Rules, SuddenDeath};
use crate::physics::{Physics, PhysicsState};
use crate::{EndCause, Event, Mode, Outcome, ScoreCause, Seat, Stats};

/// One more ball comes this often, so that even players who seldom miss are parted.
const SECONDS_A_BALL: u32 = 10;

impl Rules {
    /// Gives the ending back, unless the mode has sudden death and first place is shared.
    pub(super) fn unless_level(&mut self, physics: &mut Physics, cause: EndCause) -> Option<EndCause> {
        if !physics.mode.sudden_death || self.leaders(physics.mode, physics.state).count() < 2 {
            return Some(cause);
        }
        let elapsed = physics.state.elapsed;
        let Some(SuddenDeath { since, .. }) = self.sudden_death else {
            self.sudden_death = Some(SuddenDeath { cause, since: elapsed });
            physics.emit(Event::SuddenDeath);
            return None;
        };
        if (elapsed - since).is_multiple_of(SECONDS_A_BALL * u32::from(physics.state.physics_hz)) {
            physics.serve_one_more();
        }
        None
    }

    /// By how long a side stayed in, and then by its score. `None` for an empty seat. Without the key `sides`, each
    /// player is a side.
    pub(super) fn rank(&self, mode: &Mode, state: &PhysicsState, seat: Seat) -> Option<u8> {
        let merit = |side: &[Seat]| {
            let seated = side.iter().filter(|&&seat| state.player(seat).is_some());
            seated.map(|&seat| (self.lives.endurance(seat), self.score(seat))).max()
        };
        let own = merit(mode.sides().of(seat));
        state.player(seat).map(|_| 1 + mode.sides().iter().filter(|side| merit(side) > own).count() as u8)
    }

    /// One seat of each side that is in first place.
    pub(super) fn leaders(&self, mode: &Mode, state: &PhysicsState) -> impl Iterator<Item = Seat> + use<> {
        let leads = |&seat: &Seat| self.rank(mode, state, seat) == Some(1);
        let first_of_side = |seat| mode.sides().of(seat).iter().copied().find(leads);
        Seat::ALL.map(|seat| first_of_side(seat).filter(|&first| first == seat)).into_iter().flatten()
    }
}

/// Whether the players, or the best of them, did what the mode asks.
fn is_win(cause: EndCause) -> bool {
    matches!(cause, EndCause::BoardCleared | EndCause::TargetsMet | EndCause::LastStanding)
}

impl Rules {
    /// The world calls this too, for the endings that every mode has: `TimeLimit`, `Abandoned` and `Forfeit`.
    pub(crate) fn end(&mut self, physics: &mut Physics, cause: EndCause) {
        self.ended = Some(cause);
        self.levels.exit = None;
        self.pay_morale(physics);
        if is_win(cause) {
            self.pay_time_bonus(physics);
        }
        self.emit_meters(physics);
        physics.emit(Event::End { cause, won: physics.mode.is_team().then_some(is_win(cause)) });
    }

    pub(super) fn pay_time_bonus(&mut self, physics: &mut Physics) {
        let seconds = self.ticks_left(physics.state).unwrap_or(0) / u32::from(physics.state.physics_hz);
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
            EndCause::OutOfLives => self.lives.contested,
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
            _ if is_win(cause) && mode.run.is_some() => "The last board has fallen.",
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
            stats: Seat::ALL.map(|seat| {
                Some(Stats { rank: self.rank(mode, state, seat)?, ..self.scores.stats[seat.index()] })
            }),
            ticks: state.elapsed,
            sides: mode.named_sides(),
            journey: None,
            run: self.run_result(mode, state).map(Box::new),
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
