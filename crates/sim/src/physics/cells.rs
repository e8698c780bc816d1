//! Changing the board.

use super::{Physics, PhysicsEvent};
use crate::{BallId, Event, Seat, board};

impl Physics<'_> {
    /// Lays out one of the mode's levels, drawn or generated, and serves every permanent ball afresh.
    ///
    /// Whatever else happened on this tick on the old board is not reported.
    pub(crate) fn load_level(&mut self, index: u8) {
        let state = &mut *self.state;
        state.grid.life.fill(0);
        state.grid.kind.fill(0);
        match &self.mode.levels[usize::from(index)].drawn {
            Some(drawn) => {
                state.grid.life.copy_from_slice(&drawn.life);
                state.grid.kind.copy_from_slice(&drawn.kind);
            }
            None => board::generate(&mut state.grid, self.mode, &mut state.random),
        }
        self.serve_all_again();
    }

    /// Takes every ball and pickup away, and serves afresh. For use after the board is replaced.
    pub(crate) fn serve_all_again(&mut self) {
        self.pending.clear();
        self.lose_pickups();
        let had_balls = !self.state.balls.is_empty();
        while let Some(ball) = self.state.balls.pop() {
            self.emit(Event::Remove { id: ball.id });
        }
        for seat in Seat::ALL {
            if self.state.active(seat).is_some() {
                self.serve_own_ball(seat);
            }
        }
        self.serve_missing_balls();
        if had_balls && self.state.balls.is_empty() {
            self.serve(Seat::BOTTOM, None);
        }
    }

    /// Whether something solid may appear in this cell: it is empty, and no ball is on it or about to be.
    pub(crate) fn is_vacant(&self, cell: u16) -> bool {
        let rect = self.board().rect(self.board().square(cell));
        let mut discs = self.state.balls.iter().map(|ball| ball.disc);
        self.state.grid.life[usize::from(cell)] == 0
            && !discs
                .any(|disc| disc.overlaps(rect) || disc.path().any(|place| disc.at(place).overlaps(rect)))
    }

    /// Changes a cell with no ball's help. An empty one may be filled only if [`Physics::is_vacant`].
    pub(crate) fn set_cell(&mut self, cell: u16, life: u8, kind: u8) {
        let kind = if life == 0 { 0 } else { kind };
        self.state.grid.life[usize::from(cell)] = life;
        self.state.grid.kind[usize::from(cell)] = kind;
        self.emit(Event::Cell { cell, life, kind });
    }

    /// The ball at this index hits a brick.
    pub(super) fn hit_brick(&mut self, index: usize, cell: u16) {
        let ball = &mut self.state.balls[index];
        ball.idle = Default::default();
        let (id, owner) = (ball.id, ball.owner);
        let life = self.damage(cell, owner, Some(id));
        self.emit(Event::Hit { id, cell, life });
    }

    /// Deals the owner's damage to a brick, or to the boss whose cell this is. The caller tells clients of the life
    /// that is left, which this returns.
    pub(super) fn damage(&mut self, cell: u16, owner: Option<Seat>, ball: Option<BallId>) -> u8 {
        let (damage, index) = (self.state.perks(owner).damage, usize::from(cell));
        if self.state.is_boss(cell) {
            self.state.run_mut().progress += u32::from(damage);
            return self.state.grid.life[index];
        }
        let grid = &mut self.state.grid;
        grid.life[index] = grid.life[index].saturating_sub(damage);
        if grid.life[index] == 0 {
            let kind = std::mem::take(&mut grid.kind[index]);
            self.pending.push_back(PhysicsEvent::BrickBroken { cell, kind, ball, owner });
        }
        grid.life[index]
    }
}
