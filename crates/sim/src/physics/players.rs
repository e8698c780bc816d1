//! Players coming and going, and their paddles.

use super::context::Physics;
use super::state::{BotState, PlayerState};
use crate::{Event, Paddle, Seat, Standing, Steering, Strength};

impl Physics<'_> {
    pub(crate) fn add_player(&mut self, seat: Seat, bot: Option<Strength>, score: i32, lives: Option<u16>) {
        let standing = Standing { length: self.mode.paddle.length, lives, shield: false, out: false };
        let paddle = Paddle { position: self.mode.arena.size / 2, velocity: 0 };
        self.state.players[seat.index()] = Some(PlayerState {
            paddle,
            steering: Steering::Stop,
            standing,
            resized_until: None,
            swing: None,
            bot: bot.map(BotState::new),
        });
        self.emit(Event::Join { seat, score, standing });
        self.emit(Event::Paddle { seat, position: paddle.position, velocity: 0 });
        self.serve_own_ball(seat);
        self.deal_balls();
    }

    pub(crate) fn remove_player(&mut self, seat: Seat) {
        self.state.players[seat.index()] = None;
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
}
