//! Players coming and going, and their paddles.

use super::Play;
use crate::bot::Bot;
use crate::table::Guard;
use crate::{Event, Paddle, Seat, Standing, Steering, Strength};

impl Play<'_> {
    /// Seats a player, who brings a ball.
    pub(crate) fn seat(&mut self, seat: Seat, bot: Option<Strength>, score: i32, lives: Option<u16>) {
        let standing = Standing { length: self.mode.paddle.length, lives, shield: false, out: false };
        let paddle = Paddle { position: self.mode.arena.size / 2, velocity: 0 };
        self.table.guards[seat.index()] = Some(Guard {
            paddle,
            steering: Steering::Stop,
            standing,
            wide_until: None,
            bot: bot.map(Bot::new),
        });
        self.emit(Event::Join { seat, score, standing });
        self.emit(Event::Paddle { seat, position: paddle.position, velocity: 0 });

        let balls = &self.table.balls;
        if balls.len() >= self.mode.ball.count_cap
            && let Some(spare) = balls.iter().rposition(|ball| ball.brought_by.is_none())
        {
            self.remove(spare);
        }
        self.serve(seat, Some(seat));
    }

    pub(crate) fn unseat(&mut self, seat: Seat) {
        self.table.guards[seat.index()] = None;
        self.emit(Event::Leave { seat });
        self.withdraw_balls(seat);
    }

    /// The paddle goes and the wall turns solid. The balls are dealt with as a leaver's are.
    pub(crate) fn put_out(&mut self, seat: Seat) {
        if let Some(guard) = self.table.active(seat) {
            self.set_standing(seat, Standing { out: true, shield: false, ..guard.standing });
            self.withdraw_balls(seat);
        }
    }

    fn withdraw_balls(&mut self, seat: Seat) {
        for index in (0..self.table.balls.len()).rev() {
            let ball = &self.table.balls[index];
            if ball.brought_by == Some(seat) {
                self.retire(index);
            } else if ball.owner == Some(seat) {
                self.set_owner(index, None);
            }
        }
    }

    /// Changes a player's lives, shield or paddle length.
    pub(crate) fn set_standing(&mut self, seat: Seat, standing: Standing) {
        if let Some(guard) = &mut self.table.guards[seat.index()]
            && std::mem::replace(&mut guard.standing, standing) != standing
        {
            self.emit(Event::Standing { seat, standing });
        }
    }

    pub(crate) fn move_paddles(&mut self) {
        for guard in self.table.guards.iter_mut().flatten() {
            guard.paddle.position += guard.paddle.velocity;
        }
    }

    /// Sets the paddle's velocity for its next step, and tells of a change.
    pub(crate) fn drive_paddle(&mut self, seat: Seat) {
        let Some(guard) = &mut self.table.guards[seat.index()] else { return };
        let velocity = guard.next_velocity(self.mode.arena.size, self.motion.paddle_speed);
        if std::mem::replace(&mut guard.paddle.velocity, velocity) != velocity {
            let position = guard.paddle.position;
            self.emit(Event::Paddle { seat, position, velocity });
        }
    }
}
