//! Getting a ball out of a loop or an enclosure, and ending temporary balls.

use super::context::Physics;
use super::state::IdleTicks;
use crate::Seat;
use crate::version::Version;

/// A ball that has met no brick and no paddle for this long leaves its next bounce at a random angle.
const NO_CONTACT_SECONDS: u16 = 10;
/// So does one that paddles have kept from the bricks for this long.
const NO_BRICK_SECONDS: u16 = 30;
/// A ball that has reached no brick and no edge of the arena for this long is walled in, and is served again.
const ENCLOSED_SECONDS: u16 = 20;
/// So is one that has had no room to leave a bounce at a new angle, and has met no brick, for this long.
const STUCK_SECONDS: u16 = 80;

impl Physics<'_> {
    /// Gives a ball that has just bounced a random angle, if it seems to be in a loop and has the room.
    pub(super) fn break_loop(&mut self, index: usize) {
        let (ball, hz) = (self.state.balls[index], self.state.physics_hz);
        if ball.idle.since_brick_or_paddle < NO_CONTACT_SECONDS * hz
            && ball.idle.since_brick < NO_BRICK_SECONDS * hz
        {
            return;
        }
        let speed = ball.disc.velocity.length().min(self.motion.speed_cap);
        let disc = ball.disc.moving(self.random_velocity(speed, ball.disc.velocity));
        if self.board().is_path_clear(disc, ball.is_phasing()) {
            let ball = &mut self.state.balls[index];
            ball.disc = disc;
            ball.idle =
                IdleTicks { since_brick_or_edge: ball.idle.since_brick_or_edge, ..IdleTicks::default() };
        }
    }

    /// Removes temporary balls that are stuck or whose time is up. Serves again permanent ones that are stuck
    /// or walled in.
    pub(crate) fn expire_balls(&mut self) {
        let (tick, hz) = (self.state.tick(), self.state.physics_hz);
        for index in (0..self.state.balls.len()).rev() {
            let ball = &self.state.balls[index];
            let is_stuck = self.state.version >= Version::V2 && ball.idle.since_brick >= STUCK_SECONDS * hz;
            if ball.expires.is_some_and(|expires| expires <= tick || is_stuck) {
                self.remove_unless_last(index);
            } else if is_stuck
                || (ball.expires.is_none() && ball.idle.since_brick_or_edge >= ENCLOSED_SECONDS * hz)
            {
                let brought_by = ball.brought_by;
                self.remove(index);
                let seat = brought_by.unwrap_or_else(|| Seat::ALL[self.state.random.below(4) as usize]);
                self.serve(seat, brought_by);
            }
        }
    }
}
