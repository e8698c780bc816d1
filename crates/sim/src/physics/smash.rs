//! The action: a swing, the balls that it smashes, and the recovery that it costs.

use super::context::Physics;
use crate::geometry::Disc;
use crate::{BallTraits, Event, Seat, Smash};

impl Physics<'_> {
    /// Begins a swing on the next tick, if this seat's player is ready for one.
    pub(crate) fn swing(&mut self, seat: Seat) {
        let next = self.state.tick() + 1;
        if self.state.can_swing(seat, self.smash)
            && let Some(player) = &mut self.state.players[seat.index()]
        {
            player.swing = Some(next);
            self.emit(Event::Swing { seat });
        }
    }

    /// The most that this seat's paddle can move on the next tick.
    pub(super) fn paddle_speed(&self, seat: Seat) -> i32 {
        match self.smash.zip(self.state.player(seat).and_then(|player| player.swing)) {
            Some((smash, swing)) if smash.is_recovering(swing, self.state.tick() + 1) => smash.recovery_speed,
            _ => self.motion.paddle_speed,
        }
    }

    /// After the balls have moved, smashes those that are leaving a swinging paddle.
    pub(crate) fn smash_balls(&mut self) {
        let Some(smash) = self.smash else { return };
        for seat in Seat::ALL {
            let swing = self.state.active(seat).and_then(|player| player.swing);
            if swing.is_some_and(|swing| smash.is_swinging(swing, self.state.tick())) {
                (0..self.state.balls.len()).for_each(|index| self.smash_ball(index, seat, smash));
            }
        }
    }

    fn smash_ball(&mut self, index: usize, seat: Seat, smash: Smash) {
        let (ball, space) = (&self.state.balls[index], self.seat_space(seat));
        let Some(player) = self.state.active(seat) else { return };
        let reach = Disc { radius: ball.disc.radius + smash.reach, ..space.disc(ball.disc) };
        let is_leaving = ball.owner == Some(seat) && space.direction(ball.velocity()).y > 0;
        if !is_leaving || ball.is_smashed() || !reach.overlaps(player.collider(space).rect(self.mode.arena)) {
            return;
        }
        let speed = ball.disc.velocity.length();
        let disc = ball.disc.moving(ball.disc.velocity.scaled(smash.speed.max(speed), speed));
        if self.board().is_path_clear(disc, true) {
            let ball = &mut self.state.balls[index];
            (ball.disc, ball.phasing_until, ball.turned) = (disc, BallTraits::SMASHED, true);
            self.emit_traits(index);
        }
    }

    /// A smashed ball becomes one whose phasing is due to end, which it does once the ball is clear of bricks.
    pub(super) fn end_smash(&mut self, index: usize) {
        if self.state.balls[index].is_smashed() {
            self.state.balls[index].phasing_until = Some(self.state.tick());
            self.emit_traits(index);
        }
    }
}
