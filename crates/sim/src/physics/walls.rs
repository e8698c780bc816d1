//! A ball at one of the arena's walls.

use super::context::Physics;
use super::event::PhysicsEvent;
use super::state::BallState;
use crate::{Event, Seat, Standing, Surface};

impl Physics<'_> {
    pub(super) fn strike_wall(&mut self, index: usize, seat: Seat) {
        self.state.balls[index].idle.since_brick_or_edge = 0;
        let ball = self.state.balls[index];
        let standing = self.state.active(seat).map(|player| player.standing);
        match standing.filter(|_| self.is_on_goal(&ball, seat)) {
            None => self.emit(Event::Bounce { id: ball.id, seat, surface: Surface::Wall }),
            Some(standing) if standing.shield => {
                self.emit(Event::Bounce { id: ball.id, seat, surface: Surface::Shield });
                self.set_standing(seat, Standing { shield: false, ..standing });
                self.end_smash(index);
            }
            Some(_) => {
                self.emit(Event::Bounce { id: ball.id, seat, surface: Surface::Goal });
                self.pending.push_back(PhysicsEvent::Miss { seat, ball: ball.id, owner: ball.owner });
                self.end_smash(index);
            }
        }
        if ball.owner == Some(seat) {
            self.set_owner(index, None);
        }
        if ball.expires.is_some() && self.state.player(seat).is_none() && self.mode.seats().contains(&seat) {
            self.state.balls[index].expires = Some(self.state.tick());
        }
    }

    /// Whether this ball, at this seat's wall, is one that the seat's player had to stop.
    fn is_on_goal(&self, ball: &BallState, seat: Seat) -> bool {
        (!ball.is_phasing() || ball.is_smashed())
            && self.mode.arena.is_in_goal(self.seat_space(seat).point(ball.disc.centre).x)
            && self.mode.can_score_on(ball.owner, seat)
    }
}
