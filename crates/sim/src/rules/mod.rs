//! What a match is played for: scores, lives, clocks and endings. Physics reports, and the rules pay.

use crate::board::Board;
use crate::play::{Happening, Play};
use crate::table::Table;
use crate::{
    CellRole, EndCause, Event, Meters, Mode, Outcome, Progress, SEATS, ScoreCause, Seat, Stats, Strength,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rules {
    scores: [i32; SEATS],
    stats: [Stats; SEATS],
    /// What each brick's life was at the start, which is what it pays.
    starting_life: Vec<u8>,
    cleared: Progress,
    ended: Option<EndCause>,
}

impl Rules {
    /// Sets the match up. Updates emitted here reach nobody: clients start from a snapshot.
    pub(crate) fn start(play: &mut Play) -> Rules {
        play.load_level(0);
        let starting_life = play.table.grid.life.clone();
        let goal = starting_life.iter().filter(|&&life| life > 0).count() as i32;
        Rules { starting_life, cleared: Progress { count: 0, goal, done: false }, ..Rules::default() }
    }

    /// Seats a player at an empty seat, on the average score of those seated.
    pub(crate) fn join(&mut self, play: &mut Play, seat: Seat, bot: Option<Strength>) {
        let total: i64 = play.table.seated().map(|each| i64::from(self.score(each))).sum();
        let score = (total / play.table.seated().count().max(1) as i64) as i32;
        self.scores[seat.index()] = score;
        self.stats[seat.index()] = Stats::default();
        play.seat(seat, bot, score, None);
    }

    /// Empties a seat that is taken.
    pub(crate) fn leave(&mut self, play: &mut Play, seat: Seat) {
        self.scores[seat.index()] = 0;
        play.unseat(seat);
    }

    pub(crate) fn on(&mut self, play: &mut Play, happening: Happening) {
        match happening {
            Happening::Save { seat } => count(&mut self.stats[seat.index()].saves),
            Happening::Miss { seat, owner } => {
                count(&mut self.stats[seat.index()].misses);
                self.pay(play, seat, -1, ScoreCause::Concede, None);
                if let Some(scorer) = owner.filter(|&owner| owner != seat) {
                    count(&mut self.stats[scorer.index()].goals);
                    self.pay(play, scorer, 1, ScoreCause::Goal, None);
                }
            }
            Happening::BrickBroken { cell, owner, .. } => {
                if let Some(seat) = owner {
                    count(&mut self.stats[seat.index()].bricks);
                    let points = self.starting_life[usize::from(cell)].into();
                    self.pay(play, seat, points, ScoreCause::Brick, Some(cell));
                }
                self.cleared.count = self.cleared.count.saturating_add(1);
                self.cleared.done = self.cleared.count >= self.cleared.goal;
                let Progress { count, goal, done } = self.cleared;
                play.emit(Event::Target { index: 0, count, goal, done });
            }
            Happening::PowerUp { .. } | Happening::ExitReached { .. } => {}
        }
    }

    /// Runs the clocks and checks the end conditions, after everything else on a tick.
    pub(crate) fn end_tick(&mut self, play: &mut Play) {
        if self.cleared.done {
            self.end(play, EndCause::BoardCleared);
        }
    }

    /// The world calls this too, for the two endings that every mode has: `TimeLimit` and `Abandoned`.
    pub(crate) fn end(&mut self, play: &mut Play, cause: EndCause) {
        self.ended = Some(cause);
        play.emit(Event::End { cause, won: None });
    }

    fn pay(&mut self, play: &mut Play, seat: Seat, points: i32, cause: ScoreCause, cell: Option<u16>) {
        let total = self.score(seat).saturating_add(points);
        self.scores[seat.index()] = total;
        play.emit(Event::Score { seat: Some(seat), points, total, cause, event: None, cell });
    }

    /// How much bots should want to send a ball at this cell, which is not empty. 0 is not at all.
    pub(crate) fn worth_aiming_at(&self, board: Board, cell: u16) -> u8 {
        u8::from(board.role(board.square(cell)) == Some(CellRole::Brick))
    }

    pub(crate) fn is_over(&self) -> bool {
        self.ended.is_some()
    }

    pub(crate) fn score(&self, seat: Seat) -> i32 {
        self.scores[seat.index()]
    }

    pub(crate) fn meters(&self, _mode: &Mode, table: &Table) -> Meters {
        Meters { elapsed: table.elapsed, ..Meters::default() }
    }

    pub(crate) fn targets(&self) -> Vec<Progress> {
        vec![self.cleared]
    }

    pub(crate) fn outcome(&self, _mode: &Mode, table: &Table) -> Option<Outcome> {
        let cause = self.ended?;
        let reason = match cause {
            EndCause::TimeLimit => "The match has reached the limit of 30 minutes.",
            EndCause::Abandoned => "Every player has left.",
            _ => "The last brick has fallen.",
        };
        let rank =
            |seat| 1 + table.seated().filter(|&other| self.score(other) > self.score(seat)).count() as u8;
        Some(Outcome {
            reason: reason.to_owned(),
            cause,
            scores: self.scores,
            winners: table.seated().filter(|&seat| rank(seat) == 1).collect(),
            won: None,
            stats: Seat::ALL.map(|seat| {
                table.guard(seat).map(|_| Stats { rank: rank(seat), ..self.stats[seat.index()] })
            }),
            ticks: table.elapsed,
        })
    }

    /// Names what is wrong with a restored state that play could trip over. The table has been checked.
    pub(crate) fn validate(&self, _mode: &Mode, table: &Table) -> Result<(), &'static str> {
        if self.starting_life.len() == table.grid.life.len() {
            Ok(())
        } else {
            Err("the bricks' starting lives")
        }
    }
}

fn count(tally: &mut u32) {
    *tally = tally.saturating_add(1);
}
