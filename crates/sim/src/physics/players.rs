//! Players coming and going, their paddles, and their swings.

use super::Physics;
use super::state::{BotState, PlayerState};
use crate::geometry::Disc;
use crate::{BallTraits, Event, Paddle, Seat, Smash, Standing, Steering, Strength, Trigger};

impl Physics<'_> {
    pub(crate) fn add_player(&mut self, seat: Seat, bot: Option<Strength>, score: i32, lives: Option<u16>) {
        let length = self.state.paddle_length(seat, self.mode.paddle.length);
        let standing = Standing { length, lives, shield: false, out: false };
        let paddle = Paddle { position: self.mode.arena.size / 2, velocity: 0 };
        self.state.players[seat.index()] = Some(PlayerState {
            paddle,
            steering: Steering::Stop,
            standing,
            resized_until: None,
            swing: None,
            bot: bot.map(BotState::new),
        });
        if let Some(run) = &mut self.state.run {
            run.people[seat.index()] = bot.is_none();
        }
        self.emit(Event::Join { seat, score, standing });
        self.emit(Event::Paddle { seat, position: paddle.position, velocity: 0 });
        self.serve_own_ball(seat);
        self.deal_balls();
    }

    pub(crate) fn remove_player(&mut self, seat: Seat) {
        self.state.players[seat.index()] = None;
        if let Some(run) = &mut self.state.run {
            run.people[seat.index()] = false;
        }
        self.emit(Event::Leave { seat });
        self.withdraw_balls(seat);
    }

    /// The paddle goes and the wall turns solid. The balls are dealt with as a leaver's are.
    pub(crate) fn put_out(&mut self, seat: Seat) {
        if let Some(player) = self.state.active(seat) {
            self.set_standing(seat, Standing { out: true, shield: false, ..player.standing });
            self.withdraw_balls(seat);
        }
    }

    fn withdraw_balls(&mut self, seat: Seat) {
        for index in (0..self.state.balls.len()).rev() {
            let ball = &self.state.balls[index];
            if ball.brought_by == Some(seat) {
                self.remove_unless_last(index);
            } else if ball.owner == Some(seat) {
                self.set_owner(index, None);
            }
        }
    }

    /// Changes a player's lives, shield or paddle length.
    pub(crate) fn set_standing(&mut self, seat: Seat, standing: Standing) {
        if let Some(player) = &mut self.state.players[seat.index()]
            && std::mem::replace(&mut player.standing, standing) != standing
        {
            self.emit(Event::Standing { seat, standing });
        }
    }

    pub(crate) fn move_paddles(&mut self) {
        for player in self.state.players.iter_mut().flatten() {
            player.paddle.position += player.paddle.velocity;
        }
    }

    /// Sets the paddle's velocity for its next step, and emits an update if it changed.
    pub(crate) fn drive_paddle(&mut self, seat: Seat) {
        let speed = self.paddle_speed(seat);
        let Some(player) = &mut self.state.players[seat.index()] else { return };
        let velocity = player.next_velocity(self.mode.arena.size, speed);
        if std::mem::replace(&mut player.paddle.velocity, velocity) != velocity {
            let position = player.paddle.position;
            self.emit(Event::Paddle { seat, position, velocity });
        }
    }

    /// The action: begins a swing on the next tick, if this seat's player is ready for one.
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
        let reach = Disc { radius: ball.disc.radius + smash.reach, ..space.disc(ball.disc) };
        let is_leaving = ball.owner == Some(seat) && space.direction(ball.velocity()).y > 0;
        let is_in_reach =
            || self.state.colliders(space).any(|paddle| reach.overlaps(paddle.rect(self.mode.arena)));
        if !is_leaving || ball.is_smashed() || !is_in_reach() {
            return;
        }
        let speed = ball.disc.velocity.length();
        let disc = ball.disc.moving(ball.disc.velocity.scaled(smash.speed.max(speed), speed));
        if self.board().is_path_clear(disc, true) {
            let ball = &mut self.state.balls[index];
            (ball.disc, ball.phasing_until, ball.turned) = (disc, BallTraits::SMASHED, true);
            // A spare ball fires nothing, or one that a smash splits off would split again.
            let permanent = ball.expires.is_none().then_some(ball.id);
            self.emit_traits(index);
            if permanent.is_some() {
                self.cue(Trigger::Smash, seat, permanent);
            }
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
