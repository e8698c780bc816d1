//! One tick of every ball: the step, the contacts that follow it, and the way out of a loop or an enclosure.

use super::state::{BallState, IdleTicks};
use super::{Physics, PhysicsEvent};
use crate::board::Square;
use crate::geometry::Disc;
use crate::setup::Version;
use crate::{CellRole, Event, Seat, Standing, Surface, Trigger, contact};

impl Physics<'_> {
    pub(crate) fn move_balls(&mut self) {
        for index in 0..self.state.balls.len() {
            self.move_ball(index);
        }
    }

    fn move_ball(&mut self, index: usize) {
        let (tick, ball) = (self.state.tick(), &mut self.state.balls[index]);
        if ball.served_at.is_some() {
            ball.turned = ball.served_at.take_if(|at| *at <= tick).is_some();
            return;
        }
        let before = ball.disc;
        ball.disc.centre = before.centre + before.velocity;
        let idle = &mut ball.idle;
        for count in [&mut idle.since_brick, &mut idle.since_brick_or_paddle, &mut idle.since_brick_or_edge] {
            *count = count.saturating_add(1);
        }

        // On most ticks a ball is near nothing.
        let (centre, phasing) = (ball.disc.centre, ball.is_phasing());
        let reach = before.radius + before.stride();
        let arena = self.mode.arena;
        let from_edge = centre.x.min(centre.y).min(arena.size - centre.x.max(centre.y));
        let near_paddles = from_edge <= arena.paddle_depth + reach;
        let in_the_open = self.board().is_open_around(centre, reach);
        if in_the_open && !near_paddles && !phasing {
            return;
        }

        if !in_the_open && (phasing || self.mode.levels.len() > 1) {
            self.pass_through(index, before);
        }
        self.stop_phasing(index, before);
        let returned_by = if near_paddles { self.meet_paddle(index) } else { None };
        let ball = &self.state.balls[index];
        let rebound = contact::rebound(
            self.board(),
            ball.disc,
            ball.is_phasing(),
            -before.velocity,
            self.state.version,
        );
        if let Some(rebound) = &rebound {
            self.state.balls[index].disc.velocity = rebound.velocity;
            for square in rebound.struck.into_iter().flatten() {
                self.strike(index, square, returned_by);
            }
        }
        if returned_by.is_some() || rebound.is_some() {
            self.state.balls[index].turned = true;
            self.break_loop(index);
        }
    }

    /// Handles the cells that the last step entered without a bounce: exits, and bricks while phasing.
    fn pass_through(&mut self, index: usize, before: Disc) {
        let ball = self.state.balls[index];
        let reach = before.radius + before.stride();
        for square in self.board().squares_near(ball.disc.centre, reach) {
            let board = self.board();
            let (Some(role), Some(cell)) = (board.role(square), board.cell(square)) else { continue };
            match role {
                CellRole::Brick if ball.is_phasing() && contact::enters(board, before, square) => {
                    self.hit_brick(index, cell);
                }
                CellRole::Exit if contact::enters(board, before, square) => {
                    let kind = self.state.grid.kind[usize::from(cell)];
                    self.pending.push_back(PhysicsEvent::ExitReached { cell, kind, owner: ball.owner });
                }
                _ => {}
            }
        }
    }

    /// Ends phasing once its time is up and the ball's last step is clear, since a rebound may undo that step.
    fn stop_phasing(&mut self, index: usize, before: Disc) {
        let ball = &self.state.balls[index];
        if ball.phasing_until.is_some_and(|until| until <= self.state.tick())
            && self.board().is_path_clear(before, false)
        {
            self.state.balls[index].phasing_until = None;
            self.emit_traits(index);
        }
    }

    /// Bounces the ball off a paddle, if it touches one, and returns that seat.
    fn meet_paddle(&mut self, index: usize) -> Option<Seat> {
        let (arena, ball) = (self.mode.arena, &self.state.balls[index]);
        let touches = Seat::ALL.into_iter().filter_map(|seat| {
            let space = self.seat_space(seat);
            let (mut paddles, seen) = (self.state.colliders(space), space.disc(ball.disc));
            Some((space, paddles.find(|paddle| paddle.meets(arena, seen, ball.owner == Some(seat)))?, seen))
        });
        // In a corner the ball may touch two. A save comes first, then the nearer wall.
        let (space, paddle, seen) =
            touches.min_by_key(|(_, _, seen)| (seen.velocity.y >= 0, seen.centre.y, seen.centre.x))?;

        let motion = self.motion.with_returns_scaled(self.state.perks(Some(space.seat)).speed);
        let (seat, ball) = (space.seat, &mut self.state.balls[index]);
        ball.disc.velocity = space.direction(paddle.return_velocity(arena, motion, seen));
        ball.idle = IdleTicks { since_brick: ball.idle.since_brick, ..IdleTicks::default() };
        let id = ball.id;
        self.emit(Event::Bounce { id, seat, surface: Surface::Paddle });
        self.set_owner(index, Some(seat));
        self.end_smash(index);
        if seen.velocity.y < 0 {
            self.pending.push_back(PhysicsEvent::Save { seat });
            self.cue(Trigger::Save, seat, Some(id));
        }
        Some(seat)
    }

    fn strike(&mut self, index: usize, square: Square, returned_by: Option<Seat>) {
        let board = self.board();
        // A ball that a paddle has just returned scores at no wall that blocks its way out. It can reach a
        // neighbour's wall in that one step, and the neighbour's paddle would have had no chance at it.
        let is_saved = |wall| match self.state.version {
            Version::V1 => returned_by == Some(wall),
            Version::V2 => returned_by.is_some(),
        };
        match (board.wall(square), board.cell(square)) {
            (Some(seat), _) if !is_saved(seat) => self.strike_wall(index, seat),
            (_, Some(cell)) if board.role(square) == Some(CellRole::Brick) => self.hit_brick(index, cell),
            _ => {}
        }
    }

    fn strike_wall(&mut self, index: usize, seat: Seat) {
        self.state.balls[index].idle.since_brick_or_edge = 0;
        let ball = self.state.balls[index];
        let standing = self.state.active(seat).map(|player| player.standing);
        match standing.filter(|_| self.is_on_goal(&ball, seat)) {
            None => self.emit(Event::Bounce { id: ball.id, seat, surface: Surface::Wall }),
            Some(standing) if standing.shield && !self.state.is_spare(&ball) => {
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
        let is_vacant = self.state.player(seat).is_none() && self.mode.seats().contains(&seat);
        if ball.expires.is_some() && is_vacant && !self.state.is_spare(&ball) {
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
    fn break_loop(&mut self, index: usize) {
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
