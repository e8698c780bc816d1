//! What upgrades do to bricks and balls when they fire.

use super::{Cue, Physics, PhysicsEvent};
use crate::board::Square;
use crate::geometry::{Disc, vector};
use crate::mode::{Millis, Reward};
use crate::{BallId, BossAct, Effect, EffectKind, Event, Seat, Trigger};

impl Physics<'_> {
    /// In a run, reports that this seat's upgrades may fire: at the ball, or with none at the paddle.
    pub(crate) fn cue(&mut self, trigger: Trigger, seat: Seat, ball: Option<BallId>) {
        if self.state.run.is_some() {
            let cue = Cue { trigger, seat, ball, cell: self.cell_of(seat, ball) };
            self.pending.push_back(PhysicsEvent::Cue(cue));
        }
    }

    /// The cell that the ball is in, or with none the middle of the seat's paddle.
    pub(crate) fn cell_of(&self, seat: Seat, ball: Option<BallId>) -> u16 {
        let (space, board) = (self.seat_space(seat), self.board());
        let along = self.state.player(seat).map_or(space.size / 2, |player| player.collider(space).position);
        let ball =
            ball.and_then(|id| self.state.ball_index(id)).map(|index| self.state.balls[index].disc.centre);
        board.cell(board.square_at(ball.unwrap_or(space.point(vector(along, 1))))).unwrap_or(0)
    }

    /// Carries out an effect, unless it is one of the rules' own.
    pub(crate) fn fire(&mut self, Effect { kind, amount, .. }: Effect, cue: Cue) {
        let (from, progress) = (self.board().square(cue.cell), self.state.run_mut().progress);
        match kind {
            EffectKind::Burst => {
                for (y, x) in (-amount..=amount).flat_map(|y| (-amount..=amount).map(move |x| (y, x))) {
                    self.harm(from + vector(x, y), cue.seat);
                }
            }
            EffectKind::Beam => self.beam(from, cue.seat, amount),
            EffectKind::Spark => (0..amount).for_each(|_| self.spark(cue.seat)),
            EffectKind::Split => (0..amount).for_each(|_| self.split(cue)),
            EffectKind::Phase => self.phase(cue, Millis(100 * amount.unsigned_abs())),
            EffectKind::Drop => self.drop_prize(cue),
            EffectKind::Shield => self.give_shield(cue.seat),
            _ => {}
        }
        // Broken bricks are counted later, so only a boss's wounds show here.
        if self.state.run_mut().progress > progress
            && let Some(cell) = self.boss_cell()
        {
            self.emit(Event::Boss { act: BossAct::Hurt, cell });
        }
    }

    /// Deals the seat's damage to the brick or the boss in this square, and returns whether there was one.
    fn harm(&mut self, square: Square, seat: Seat) -> bool {
        let cell = self.board().cell(square).filter(|&cell| self.state.grid.life[usize::from(cell)] > 0);
        let Some(cell) = cell else { return false };
        let life = self.damage(cell, Some(seat), None);
        if !self.state.is_boss(cell) {
            self.emit(Event::Cell { cell, life, kind: 0 });
        }
        true
    }

    /// Goes from the seat's wall through this square, and stops at the last brick that it has the strength for.
    fn beam(&mut self, through: Square, seat: Seat, mut strength: i32) {
        let (step, cells) = (self.seat_space(seat).direction(vector(0, 1)), i32::from(self.mode.arena.cells));
        for distance in -cells..cells {
            if strength > 0 && self.harm(through + step.scaled(distance, 1), seat) {
                strength -= 1;
            }
        }
    }

    fn spark(&mut self, seat: Seat) {
        let state = &mut *self.state;
        let mut bricks = (0..).zip(&state.grid.life).filter(|(_, life)| **life > 0).map(|(cell, _)| cell);
        if let Some(cell) = bricks.nth(state.random.below(bricks.clone().count() as u32) as usize) {
            self.harm(self.board().square(cell), seat);
        }
    }

    /// A spare ball comes out of the brick that broke, or the ball that was returned, or else the paddle.
    fn split(&mut self, Cue { trigger, seat, ball, cell }: Cue) {
        if self.state.balls.len() >= self.mode.ball.count_cap {
            return;
        }
        let expires = self.after(self.mode.power_ups.extra_ball_time);
        match (trigger, ball.and_then(|id| self.state.ball_index(id))) {
            (Trigger::Break, _) => {
                let middle = self.board().rect(self.board().square(cell)).centre();
                self.spawn_extra([middle; 2], Some(seat), expires);
            }
            (Trigger::Save | Trigger::Smash, Some(index)) => {
                let Disc { centre, velocity, .. } = self.state.balls[index].disc;
                let velocity = self.random_velocity(velocity.length().min(self.motion.speed_cap), velocity);
                let disc = Disc { centre, velocity, radius: self.mode.ball.radius };
                if self.board().is_path_clear(disc, false) {
                    self.spawn_at(None, disc, Some(seat), None, Some(expires));
                }
            }
            _ => {
                let disc = self.place_serve(seat);
                self.spawn(disc, Some(seat), None, Some(expires));
            }
        }
    }

    fn phase(&mut self, cue: Cue, time: Millis) {
        let Some(index) = cue.ball.and_then(|id| self.state.ball_index(id)) else { return };
        // A smashed ball's time is the longest of all, so it stays smashed.
        let until = self.state.balls[index].phasing_until.max(Some(self.after(time)));
        self.state.balls[index].phasing_until = until;
        self.emit_traits(index);
    }

    /// Any of the mode's pickups that is no trap, each as likely as the next.
    fn drop_prize(&mut self, cue: Cue) {
        let mut prizes = self.mode.power_ups.weights.iter().filter_map(|&(reward, _)| match reward {
            Reward::Dropped(kind) if !kind.is_trap() => Some(kind),
            _ => None,
        });
        if let Some(kind) = prizes.nth(self.state.random.below(prizes.clone().count() as u32) as usize) {
            self.drop_pickup(kind, cue.seat, cue.cell);
        }
    }
}
