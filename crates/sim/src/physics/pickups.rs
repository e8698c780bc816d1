//! Power-ups that drop from their bricks, and must be caught.

use super::context::Physics;
use super::event::PhysicsEvent;
use super::state::MOST_PICKUPS;
use crate::geometry::{Disc, Vector, vector};
use crate::{Course, Event, Pickup, PickupId, PickupKind, Seat};

impl Physics<'_> {
    /// Sends a pickup from the middle of this cell, straight at this seat's wall.
    pub(crate) fn drop_pickup(&mut self, kind: PickupKind, seat: Seat, cell: u16) {
        let Some(settings) = self.mode.pickups else { return };
        if self.state.pickups.len() >= MOST_PICKUPS || self.state.active(seat).is_none() {
            return;
        }
        let Vector { x, y } = self.board().rect(self.board().square(cell)).centre();
        let fall = vector(0, -settings.speed.per_tick(self.state.physics_hz));
        let Vector { x: vx, y: vy } = self.seat_space(seat).direction(fall);
        let id = self.state.next_pickup;
        self.state.next_pickup = PickupId(id.0 + 1);
        self.state.pickups.push(Pickup { id, kind, seat, course: Course { x, y, vx, vy } });
        self.emit(Event::Pickup { id, kind, seat, x, y, vx, vy });
    }

    pub(crate) fn move_pickups(&mut self) {
        let Some(settings) = self.mode.pickups else { return };
        for index in (0..self.state.pickups.len()).rev() {
            let Pickup { id, kind, seat, course } = &mut self.state.pickups[index];
            *course = course.after(1);
            let (id, kind, seat, place) = (*id, *kind, *seat, vector(course.x, course.y));

            let space = self.seat_space(seat);
            let disc =
                Disc { centre: space.point(place), velocity: Vector::default(), radius: settings.radius };
            let paddle = self.state.active(seat).map(|player| player.collider(space).rect(self.mode.arena));
            let caught = paddle.is_some_and(|paddle| disc.overlaps(paddle));
            if caught || paddle.is_none() || disc.centre.y <= 0 {
                self.state.pickups.remove(index);
                self.emit(Event::PickupEnd { id, caught });
            }
            if caught {
                self.take_pickup(kind, seat);
            }
        }
    }

    pub(super) fn lose_pickups(&mut self) {
        while let Some(Pickup { id, .. }) = self.state.pickups.pop() {
            self.emit(Event::PickupEnd { id, caught: false });
        }
    }

    fn take_pickup(&mut self, kind: PickupKind, seat: Seat) {
        let settings = &self.mode.power_ups;
        match kind {
            PickupKind::ExtraBall if self.state.balls.len() < self.mode.ball.count_cap => {
                let disc = self.place_serve(seat);
                self.spawn(disc, Some(seat), None, Some(self.after(settings.extra_ball_time)));
            }
            PickupKind::Wide => self.resize_paddle(seat, settings.wide_length, Some(settings.wide_time)),
            PickupKind::Narrow => {
                self.resize_paddle(seat, settings.narrow_length, Some(settings.narrow_time))
            }
            PickupKind::Shield => self.give_shield(seat),
            PickupKind::ExtraBall | PickupKind::Unknown => {}
        }
        if !kind.is_trap() {
            self.pending.push_back(PhysicsEvent::PrizeCaught { seat });
        }
    }
}
