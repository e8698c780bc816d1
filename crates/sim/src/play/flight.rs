//! One tick of every ball: the step, the contacts, and the way out of a loop.

use super::{Happening, Play};
use crate::board::Square;
use crate::contact::cells;
use crate::geometry::Disc;
use crate::table::Idle;
use crate::{CellRole, Event, Seat, Standing, Surface};

/// A ball that has met no brick and no paddle for this long leaves its next bounce at a random angle.
const ADRIFT_SECONDS: u16 = 10;
/// So does one that paddles have kept from the bricks for this long.
const RALLY_SECONDS: u16 = 30;
/// A ball that has reached no brick and no edge of the arena for this long is walled in, and is served again.
const CAGED_SECONDS: u16 = 20;

impl Play<'_> {
    pub(crate) fn move_balls(&mut self) {
        for index in 0..self.table.balls.len() {
            self.fly(index);
        }
    }

    fn fly(&mut self, index: usize) {
        let ball = &mut self.table.balls[index];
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
        let ball = &self.table.balls[index];
        let rebound = cells::rebound(self.board(), ball.disc, ball.is_phasing(), -before.velocity);
        if let Some(rebound) = &rebound {
            self.table.balls[index].disc.velocity = rebound.velocity;
            for square in rebound.struck.into_iter().flatten() {
                self.strike(index, square, returned_by);
            }
        }
        if returned_by.is_some() || rebound.is_some() {
            self.table.balls[index].turned = true;
            self.break_loop(index);
        }
    }

    /// The cells that do not stop this ball: exits, and bricks while it is phasing.
    fn pass_through(&mut self, index: usize, before: Disc) {
        let ball = self.table.balls[index];
        let reach = before.radius + before.stride();
        for square in self.board().squares_near(ball.disc.centre, reach) {
            let board = self.board();
            let (Some(role), Some(cell)) = (board.role(square), board.cell(square)) else { continue };
            match role {
                CellRole::Brick if ball.is_phasing() && cells::enters(board, before, square) => {
                    self.hit_brick(index, cell);
                }
                CellRole::Exit if cells::enters(board, before, square) => {
                    let kind = self.table.grid.kind[usize::from(cell)];
                    self.happenings.push_back(Happening::ExitReached { cell, kind, owner: ball.owner });
                }
                _ => {}
            }
        }
    }

    /// Phasing outlasts its time until the ball, and the step that it would bounce back along, are clear.
    fn stop_phasing(&mut self, index: usize, before: Disc) {
        let ball = &self.table.balls[index];
        if ball.phasing_until.is_some_and(|until| until <= self.table.tick())
            && self.board().has_way_for(before, false)
        {
            self.table.balls[index].phasing_until = None;
            self.tell_traits(index);
        }
    }

    /// Bounces the ball off a paddle, if it touches one, and says whose.
    fn meet_paddle(&mut self, index: usize) -> Option<Seat> {
        let (arena, ball) = (self.mode.arena, &self.table.balls[index]);
        let touches = Seat::ALL.into_iter().filter_map(|seat| {
            let side = self.side(seat);
            let (bat, seen) = (self.table.active(seat)?.bat(side), side.disc(ball.disc));
            bat.meets(arena, seen, ball.owner == Some(seat)).then_some((side, bat, seen))
        });
        // In a corner the ball may touch two. A save comes first, then the nearer wall.
        let (side, bat, seen) =
            touches.min_by_key(|(_, _, seen)| (seen.velocity.y >= 0, seen.centre.y, seen.centre.x))?;

        let (seat, ball) = (side.seat, &mut self.table.balls[index]);
        ball.disc.velocity = side.turn(bat.send(arena, self.motion, seen));
        ball.idle = Idle { since_brick: ball.idle.since_brick, ..Idle::default() };
        let id = ball.id;
        self.emit(Event::Bounce { id, seat, surface: Surface::Paddle });
        self.set_owner(index, Some(seat));
        if seen.velocity.y < 0 {
            self.happenings.push_back(Happening::Save { seat });
        }
        Some(seat)
    }

    fn strike(&mut self, index: usize, square: Square, returned_by: Option<Seat>) {
        let board = self.board();
        match (board.wall(square), board.cell(square)) {
            // A save never costs a point, even if a cell turns the ball straight back.
            (Some(seat), _) if returned_by != Some(seat) => self.strike_wall(index, seat),
            (_, Some(cell)) if board.role(square) == Some(CellRole::Brick) => self.hit_brick(index, cell),
            _ => {}
        }
    }

    fn strike_wall(&mut self, index: usize, seat: Seat) {
        self.table.balls[index].idle.since_brick_or_edge = 0;
        let ball = self.table.balls[index];
        let standing = self.table.active(seat).map(|guard| guard.standing);
        let surface = match standing {
            Some(standing) if !ball.is_phasing() && standing.shield => Surface::Shield,
            Some(_) if !ball.is_phasing() => Surface::Goal,
            _ => Surface::Wall,
        };
        self.emit(Event::Bounce { id: ball.id, seat, surface });
        match (surface, standing) {
            (Surface::Goal, _) => self.happenings.push_back(Happening::Miss { seat, owner: ball.owner }),
            (Surface::Shield, Some(standing)) => {
                self.set_standing(seat, Standing { shield: false, ..standing })
            }
            _ => {}
        }
        if ball.owner == Some(seat) {
            self.set_owner(index, None);
        }
        if ball.expires.is_some() && self.table.guard(seat).is_none() {
            self.table.balls[index].expires = Some(self.table.tick());
        }
    }

    fn break_loop(&mut self, index: usize) {
        let (ball, hz) = (self.table.balls[index], self.table.physics_hz);
        if ball.idle.since_brick_or_paddle < ADRIFT_SECONDS * hz && ball.idle.since_brick < RALLY_SECONDS * hz
        {
            return;
        }
        let speed = ball.disc.velocity.length().min(self.motion.speed_cap);
        let disc = ball.disc.moving(self.any_velocity(speed, ball.disc.velocity));
        if self.board().has_way_for(disc, ball.is_phasing()) {
            let ball = &mut self.table.balls[index];
            ball.disc = disc;
            ball.idle = Idle { since_brick_or_edge: ball.idle.since_brick_or_edge, ..Idle::default() };
        }
    }

    /// Removes temporary balls whose time is up, and serves again those that are walled in.
    pub(crate) fn expire_balls(&mut self) {
        let (tick, caged) = (self.table.tick(), CAGED_SECONDS * self.table.physics_hz);
        for index in (0..self.table.balls.len()).rev() {
            let ball = &self.table.balls[index];
            if ball.expires.is_some_and(|expires| expires <= tick) {
                self.retire(index);
            } else if ball.expires.is_none() && ball.idle.since_brick_or_edge >= caged {
                let brought_by = ball.brought_by;
                self.remove(index);
                let seat = brought_by.unwrap_or_else(|| Seat::ALL[self.table.random.below(4) as usize]);
                self.serve(seat, brought_by);
            }
        }
    }
}
