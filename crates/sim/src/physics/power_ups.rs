//! What a broken brick may give, at once or as a pickup that must be caught, and how long it lasts.

use super::state::MOST_PICKUPS;
use super::{Physics, PhysicsEvent};
use crate::geometry::{Disc, Vector, scale, vector};
use crate::mode::{Millis, Reward};
use crate::units::THOUSAND;
use crate::{BallId, Course, Event, Pickup, PickupId, PickupKind, PowerUp, Seat, Standing, Trigger};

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

    /// To one of the mode's lengths, for this long, or with `None` for good.
    pub(crate) fn resize_paddle(&mut self, seat: Seat, length: i32, time: Option<Millis>) {
        let (length, until) = (self.state.paddle_length(seat, length), time.map(|time| self.after(time)));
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

    /// Sends a pickup from the middle of this cell, straight at this seat's wall.
    pub(crate) fn drop_pickup(&mut self, kind: PickupKind, seat: Seat, cell: u16) {
        let Some(settings) = self.mode.pickups else { return };
        self.send_pickup(kind, seat, cell, vector(0, -settings.speed.per_tick(self.state.physics_hz)));
    }

    /// `fall` is its velocity in the seat's space.
    pub(super) fn send_pickup(&mut self, kind: PickupKind, seat: Seat, cell: u16, fall: Vector) {
        if self.state.pickups.len() >= MOST_PICKUPS || self.state.active(seat).is_none() {
            return;
        }
        let Vector { x, y } = self.board().rect(self.board().square(cell)).centre();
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
            // Neither a twin nor a magnet catches a trap.
            let (paddles, magnet) =
                if kind.is_trap() { (1, 0) } else { (2, self.state.perks(Some(seat)).magnet) };
            let disc = Disc {
                centre: space.point(place),
                velocity: Vector::default(),
                radius: settings.radius + magnet,
            };
            let caught =
                self.state.colliders(space).take(paddles).any(|it| disc.overlaps(it.rect(self.mode.arena)));
            if caught || self.state.active(seat).is_none() || disc.centre.y <= 0 {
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
            PickupKind::Bolt => self.take_bolt(seat),
            PickupKind::ExtraBall | PickupKind::Unknown => {}
        }
        if !kind.is_trap() {
            self.pending.push_back(PhysicsEvent::PrizeCaught { seat });
            self.cue(Trigger::Catch, seat, None);
        }
    }
}
