//! Who serves, and when.

use super::context::Physics;
use crate::{BallId, Seat};

impl Physics<'_> {
    /// Serves the ball that this seat's player brings, unless the mode sets the number of balls.
    pub(super) fn serve_own_ball(&mut self, seat: Seat) {
        if self.mode.ball.count.is_some() {
            return;
        }
        let balls = &self.state.balls;
        if balls.len() >= self.mode.ball.count_cap
            && let Some(spare) = balls.iter().rposition(|ball| ball.brought_by.is_none())
        {
            self.remove(spare);
        }
        self.serve(seat, Some(seat));
    }

    /// After a join, in a mode that sets the number of balls. Before play they are all served afresh, so that it
    /// does not matter who joined first.
    pub(super) fn deal_balls(&mut self) {
        while self.mode.ball.count.is_some() && self.state.elapsed == 0 && !self.state.balls.is_empty() {
            self.remove(0);
        }
        self.serve_missing_balls();
    }

    /// Brings the permanent balls up to the mode's number, if it sets one.
    pub(crate) fn serve_missing_balls(&mut self) {
        let Some(count) = self.mode.ball.count else { return };
        let permanent = self.state.balls.iter().filter(|ball| ball.expires.is_none()).count();
        for _ in permanent..count.with(self.state.seated().count()) as usize {
            self.serve_one_more();
        }
    }

    /// Serves a permanent ball, if there is room for one. It goes to the side with the fewest, and chance settles
    /// a tie, so that no seat is favoured.
    pub(crate) fn serve_one_more(&mut self) {
        if self.state.balls.len() >= self.mode.ball.count_cap {
            return;
        }
        let tickets = Seat::ALL.map(|_| self.state.random.below(u32::MAX));
        let owned_by = |seats: &[Seat]| {
            self.state
                .balls
                .iter()
                .filter(|ball| ball.owner.is_some_and(|owner| seats.contains(&owner)))
                .count()
        };
        let claim =
            |&seat: &Seat| (owned_by(self.mode.sides().of(seat)), owned_by(&[seat]), tickets[seat.index()]);
        let owner = self.state.active_seats().min_by_key(claim);
        if let Some(seat) = owner.or_else(|| self.state.seated().next()) {
            let disc = self.place_serve(seat);
            self.spawn(disc, owner, None, None);
        }
    }

    /// Takes away a ball that has scored on this seat, which then serves a new one, if the mode says so.
    pub(crate) fn serve_after_goal(&mut self, id: BallId, seat: Seat) {
        let Some(index) = self.state.ball_index(id).filter(|_| self.mode.serves.after_goal) else { return };
        let ball = self.state.balls[index];
        if ball.expires.is_some() && self.state.balls.len() > 1 {
            return self.remove(index);
        }
        self.remove(index);
        let disc = self.place_serve(seat);
        self.spawn(disc, self.state.active(seat).map(|_| seat), ball.brought_by, None);
    }
}
