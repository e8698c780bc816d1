//! What a broken brick may give, and how long it lasts.

use super::context::Physics;
use super::event::PhysicsEvent;
use crate::geometry::{Disc, Vector, scale, vector};
use crate::mode::{Millis, Reward};
use crate::units::THOUSAND;
use crate::{BallId, Event, PowerUp, Seat, Standing};

impl Physics<'_> {
    /// Rolls for the ball that broke this cell. What could have no effect is not announced.
    pub(crate) fn roll_power_up(&mut self, id: BallId, cell: u16) {
        let settings = &self.mode.power_ups;
        let Some(index) = self.state.ball_index(id) else { return };
        if !self.state.random.chance(settings.chance) {
            return;
        }
        let mut ticket = self.state.random.below(settings.weights.iter().map(|(_, weight)| weight).sum());
        for &(reward, weight) in &settings.weights {
            if ticket < weight {
                return match (reward, self.state.balls[index].owner) {
                    (Reward::Instant(kind), _) => self.grant(kind, index, cell),
                    (Reward::Dropped(kind), Some(seat)) => self.drop_pickup(kind, seat, cell),
                    (Reward::Dropped(_), None) => {}
                };
            }
            ticket -= weight;
        }
    }

    pub(crate) fn grant(&mut self, kind: PowerUp, index: usize, cell: u16) {
        let (settings, ball) = (&self.mode.power_ups, self.state.balls[index]);
        let holder = ball.owner.filter(|&seat| self.state.active(seat).is_some());
        let has_effect = match kind {
            PowerUp::ExtraBall => self.state.balls.len() < self.mode.ball.count_cap,
            PowerUp::Wide | PowerUp::Shield => holder.is_some(),
            PowerUp::Phasing => !ball.is_smashed(),
            PowerUp::Heavy | PowerUp::Fast | PowerUp::Unknown => true,
        };
        if !has_effect {
            return;
        }
        self.emit(Event::PowerUp { kind, id: ball.id, seat: ball.owner, cell });
        self.pending.push_front(PhysicsEvent::PowerUp { kind, cell, owner: ball.owner });
        match (kind, holder) {
            (PowerUp::ExtraBall, _) => {
                let middle = self.board().rect(self.board().square(cell)).centre();
                self.spawn_extra(
                    [middle, ball.disc.centre],
                    ball.owner,
                    self.after(settings.extra_ball_time),
                );
            }
            (PowerUp::Heavy, _) => {
                let allowed = (self.mode.ball.radius_cap - ball.disc.radius).max(0);
                let ball = &mut self.state.balls[index];
                ball.mass = ball.mass.saturating_add(settings.heavy_mass);
                ball.growth_due = (ball.growth_due + settings.heavy_radius).min(allowed);
                self.grow(index);
                self.emit_traits(index);
            }
            (PowerUp::Fast, _) => {
                self.state.balls[index].boosts_due = ball.boosts_due.saturating_add(1);
                self.state.balls[index].fast = true;
                self.emit_traits(index);
            }
            (PowerUp::Phasing, _) => {
                self.state.balls[index].phasing_until = Some(self.after(settings.phasing_time));
                self.emit_traits(index);
            }
            (PowerUp::Wide, Some(seat)) => {
                self.resize_paddle(seat, settings.wide_length, Some(settings.wide_time))
            }
            (PowerUp::Shield, Some(seat)) => self.give_shield(seat),
            _ => {}
        }
    }

    pub(super) fn give_shield(&mut self, seat: Seat) {
        if let Some(player) = self.state.active(seat) {
            self.set_standing(seat, Standing { shield: true, ..player.standing });
        }
    }

    /// For this long, or with `None` for good.
    pub(super) fn resize_paddle(&mut self, seat: Seat, length: i32, time: Option<Millis>) {
        let until = time.map(|time| self.after(time));
        if let Some(player) = &mut self.state.players[seat.index()] {
            player.resized_until = until;
            let standing = Standing { length, ..player.standing };
            self.set_standing(seat, standing);
        }
    }

    /// Applies growth and speed-ups that were waiting for room, and restores paddles whose time is up.
    pub(crate) fn run_power_ups(&mut self) {
        for index in 0..self.state.balls.len() {
            if self.state.balls[index].growth_due > 0 && self.grow(index) {
                self.emit_traits(index);
            }
            if self.state.balls[index].boosts_due > 0 {
                self.boost(index);
            }
        }
        for seat in Seat::ALL {
            let until = self.state.player(seat).and_then(|player| player.resized_until);
            if until.is_some_and(|until| until <= self.state.tick()) {
                self.resize_paddle(seat, self.mode.paddle.length, None);
            }
        }
    }

    /// A ball grows only where it has the room, so it never grows into a brick.
    fn grow(&mut self, index: usize) -> bool {
        let ball = &self.state.balls[index];
        let grown = Disc { radius: ball.disc.radius + ball.growth_due, ..ball.disc };
        let fits = self.board().is_path_clear(grown, ball.is_phasing());
        if fits {
            let ball = &mut self.state.balls[index];
            (ball.disc, ball.growth_due) = (grown, 0);
        }
        fits
    }

    fn boost(&mut self, index: usize) {
        let ball = &self.state.balls[index];
        let mut velocity = ball.disc.velocity.scaled(self.mode.power_ups.fast_factor as i32, THOUSAND as i32);
        let speed = velocity.length();
        if speed > self.motion.speed_cap {
            let capped = |part: i32| scale(part.abs(), self.motion.speed_cap, speed).max(1) * part.signum();
            let Vector { x, y } = velocity;
            velocity = vector(capped(x), capped(y));
        }
        if self.board().is_path_clear(ball.disc.moving(velocity), ball.is_phasing()) {
            let ball = &mut self.state.balls[index];
            ball.turned |= ball.disc.velocity != velocity;
            ball.disc.velocity = velocity;
            ball.boosts_due -= 1;
        }
    }
}
