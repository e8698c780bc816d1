//! Who is paid what. A team has one score, and each of its players shows it.

use super::Rules;
use crate::mode::Kind;
use crate::play::Play;
use crate::table::Table;
use crate::{Event, Mode, SEATS, ScoreCause, Seat, Stats};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Scores {
    /// An empty seat's is kept up in a team, so that the score outlasts any player.
    by_seat: [i32; SEATS],
    stats: [Stats; SEATS],
}

/// Points, and what they are for.
#[derive(Clone, Copy)]
pub(super) struct Payment {
    points: i32,
    cause: ScoreCause,
    event: Option<u8>,
    cell: Option<u16>,
}

impl Payment {
    pub(super) fn new(points: i32, cause: ScoreCause) -> Payment {
        Payment { points, cause, event: None, cell: None }
    }

    pub(super) fn times(self, count: u32) -> Payment {
        Payment { points: self.points.saturating_mul(count.try_into().unwrap_or(i32::MAX)), ..self }
    }
}

impl Rules {
    pub(crate) fn score(&self, seat: Seat) -> i32 {
        self.scores.by_seat[seat.index()]
    }
}

impl Scores {
    /// A newcomer starts on the team's score, or on the average of those seated.
    pub(super) fn admit(&mut self, mode: &Mode, table: &Table, seat: Seat) -> i32 {
        if !mode.is_team() {
            let total: i64 = table.seated().map(|each| i64::from(self.by_seat[each.index()])).sum();
            self.by_seat[seat.index()] = (total / table.seated().count().max(1) as i64) as i32;
        }
        self.stats[seat.index()] = Stats::default();
        self.by_seat[seat.index()]
    }

    pub(super) fn stats(&self, seat: Seat) -> Stats {
        self.stats[seat.index()]
    }

    pub(super) fn save(&mut self, play: &mut Play, seat: Seat) {
        count(&mut self.stats[seat.index()].saves);
        self.pay(play, Some(seat), Payment::new(play.mode.scoring.save.0, ScoreCause::Save));
    }

    /// `rival` owned the ball, and plays against this seat.
    pub(super) fn miss(&mut self, play: &mut Play, seat: Seat, rival: Option<Seat>) {
        count(&mut self.stats[seat.index()].misses);
        self.pay(play, Some(seat), Payment::new(play.mode.scoring.concede.0, ScoreCause::Concede));
        if let Some(scorer) = rival {
            count(&mut self.stats[scorer.index()].goals);
            self.pay(play, rival, Payment::new(play.mode.scoring.goal.0, ScoreCause::Goal));
        }
    }

    pub(super) fn brick(
        &mut self,
        play: &mut Play,
        owner: Option<Seat>,
        cell: u16,
        kind: &Kind,
        starting_life: u8,
        multiplier: u32,
    ) {
        if let Some(seat) = owner {
            count(&mut self.stats[seat.index()].bricks);
        }
        let points = play.mode.brick_points(kind, starting_life);
        let cause = if kind.event.is_some() { ScoreCause::Custom } else { ScoreCause::Brick };
        self.pay(
            play,
            owner,
            Payment { points, cause, event: kind.event, cell: Some(cell) }.times(multiplier),
        );
    }

    pub(super) fn power_up(&mut self, play: &mut Play, owner: Option<Seat>, cell: u16) {
        let payment = Payment::new(play.mode.scoring.power_up.0, ScoreCause::PowerUp);
        self.pay(play, owner, Payment { cell: Some(cell), ..payment });
    }

    /// What nobody earned is still a team's, and is otherwise not paid.
    pub(super) fn pay(&mut self, play: &mut Play, seat: Option<Seat>, payment: Payment) {
        let Payment { points, cause, event, cell } = payment;
        let earners = match seat {
            _ if points == 0 => return,
            _ if play.mode.is_team() => &mut self.by_seat[..],
            Some(seat) => &mut self.by_seat[seat.index()..=seat.index()],
            None => return,
        };
        let total = earners[0].saturating_add(points);
        earners.fill(total);
        play.emit(Event::Score { seat, points, total, cause, event, cell });
    }

    /// Pays the team once, or else each player who is still in.
    pub(super) fn pay_everyone(&mut self, play: &mut Play, payment: Payment) {
        if play.mode.is_team() {
            return self.pay(play, None, payment);
        }
        for seat in Seat::ALL {
            if play.table.active(seat).is_some() {
                self.pay(play, Some(seat), payment);
            }
        }
    }
}

fn count(tally: &mut u32) {
    *tally = tally.saturating_add(1);
}
