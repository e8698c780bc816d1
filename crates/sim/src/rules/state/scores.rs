//! Who is paid what. A team or a side has one score, and each of its players shows it.

use crate::mode::Kind;
use crate::physics::{Physics, PhysicsState};
use crate::{Event, Mode, SEATS, ScoreCause, Seat, Stats};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scores {
    /// Those of a team or a side are equal, empty seats' too, so that the score outlasts any player.
    pub by_seat: [i32; SEATS],
    pub stats: [Stats; SEATS],
}

/// Points, and what they are for.
#[derive(Clone, Copy)]
pub(crate) struct Payment {
    points: i32,
    cause: ScoreCause,
    event: Option<u8>,
    cell: Option<u16>,
}

impl Payment {
    pub(crate) fn new(points: i32, cause: ScoreCause) -> Payment {
        Payment { points, cause, event: None, cell: None }
    }

    pub(crate) fn times(self, count: u32) -> Payment {
        Payment { points: self.points.saturating_mul(count.try_into().unwrap_or(i32::MAX)), ..self }
    }
}

impl Scores {
    /// A newcomer starts on the team's or the side's score, or on the average of those seated.
    pub(crate) fn start_score(&mut self, mode: &Mode, state: &PhysicsState, seat: Seat) -> i32 {
        if !mode.is_team() && !mode.is_played_by_sides() {
            let total: i64 = state.seated().map(|each| i64::from(self.by_seat[each.index()])).sum();
            self.by_seat[seat.index()] = total
                .checked_div(state.seated().count() as i64)
                .map_or(mode.starting_score, |mean| mean as i32);
        }
        self.stats[seat.index()] = Stats::default();
        self.by_seat[seat.index()]
    }

    pub(crate) fn save(&mut self, physics: &mut Physics, seat: Seat) {
        count(&mut self.stats[seat.index()].saves);
        self.pay(physics, Some(seat), Payment::new(physics.mode.scoring.save.0, ScoreCause::Save));
    }

    /// `rival` owned the ball, and plays against this seat. Between two sides, every miss is the other's goal.
    pub(crate) fn miss(&mut self, physics: &mut Physics, seat: Seat, rival: Option<Seat>) {
        count(&mut self.stats[seat.index()].misses);
        self.pay(physics, Some(seat), Payment::new(physics.mode.scoring.concede.0, ScoreCause::Concede));
        if let Some(scorer) = rival {
            count(&mut self.stats[scorer.index()].goals);
        }
        let scorer = rival.or_else(|| first_active(physics.state, physics.mode.sides().only_rival_of(seat)?));
        if scorer.is_some() {
            self.pay(physics, scorer, Payment::new(physics.mode.scoring.goal.0, ScoreCause::Goal));
        }
    }

    pub(crate) fn brick(
        &mut self,
        physics: &mut Physics,
        owner: Option<Seat>,
        cell: u16,
        kind: &Kind,
        starting_life: u8,
        multiplier: u32,
    ) {
        if let Some(seat) = owner {
            count(&mut self.stats[seat.index()].bricks);
        }
        let points = physics.mode.brick_points(kind, starting_life);
        let cause = if kind.event.is_some() { ScoreCause::Custom } else { ScoreCause::Brick };
        self.pay(
            physics,
            owner,
            Payment { points, cause, event: kind.event, cell: Some(cell) }.times(multiplier),
        );
    }

    pub(crate) fn power_up(&mut self, physics: &mut Physics, owner: Option<Seat>, cell: Option<u16>) {
        let payment = Payment::new(physics.mode.scoring.power_up.0, ScoreCause::PowerUp);
        self.pay(physics, owner, Payment { cell, ..payment });
    }

    /// Pays the team, or else the seat's side. Without a team, points for no seat are dropped. A cost
    /// takes only what there is above the mode's floor.
    pub(crate) fn pay(&mut self, physics: &mut Physics, seat: Option<Seat>, payment: Payment) {
        let (Payment { points, cause, event, cell }, mode) = (payment, physics.mode);
        let earners = match seat {
            _ if points == 0 => return,
            _ if mode.is_team() => &Seat::ALL,
            Some(seat) => mode.sides().of(seat),
            None => return,
        };
        let before = self.by_seat[earners[0].index()];
        let (points, total) = match before.saturating_add(points) {
            total if total >= mode.score_floor => (points, total),
            _ if before <= mode.score_floor => return,
            _ => (mode.score_floor - before, mode.score_floor),
        };
        earners.iter().for_each(|earner| self.by_seat[earner.index()] = total);
        physics.emit(Event::Score { seat, points, total, cause, event, cell });
        // A client that knows nothing of sides keeps each seat's score from that seat's own updates.
        for &ally in earners.iter().filter(|&&each| !mode.is_team() && Some(each) != seat) {
            if physics.state.player(ally).is_some() {
                physics.emit(Event::Score { seat: Some(ally), points, total, cause, event, cell: None });
            }
        }
    }

    /// Pays the team once, or else each side that is still in.
    pub(crate) fn pay_everyone(&mut self, physics: &mut Physics, payment: Payment) {
        if physics.mode.is_team() {
            return self.pay(physics, None, payment);
        }
        for side in physics.mode.sides().iter() {
            self.pay(physics, first_active(physics.state, side), payment);
        }
    }
}

fn first_active(state: &PhysicsState, side: &[Seat]) -> Option<Seat> {
    side.iter().copied().find(|&seat| state.active(seat).is_some())
}

fn count(tally: &mut u32) {
    *tally = tally.saturating_add(1);
}
