//! The last phase of a match: weaker bricks, more balls and higher stakes.

use crate::physics::Physics;
use crate::{Mode, Seat, mode};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Finale {
    pub begun: bool,
    /// Balls that each player is yet to be served.
    pub balls_due: u8,
}

impl Finale {
    pub(crate) fn has_begun(&self) -> bool {
        self.begun
    }

    fn in_force(&self, mode: &Mode) -> Option<mode::Finale> {
        mode.finale.filter(|_| self.begun)
    }

    pub(crate) fn multiplier(&self, mode: &Mode) -> u32 {
        self.in_force(mode).map_or(1, |settings| settings.multiplier.into())
    }

    /// The life that a new brick gets in place of this one.
    pub(crate) fn weakened(&self, mode: &Mode, life: u8) -> u8 {
        self.in_force(mode).map_or(life, |settings| life.min(settings.brick_life))
    }

    /// Weakens the board's bricks and queues the extra balls, if the finale has begun.
    pub(crate) fn apply_to_board(&mut self, physics: &mut Physics) {
        let Some(settings) = self.in_force(physics.mode) else { return };
        self.balls_due = settings.extra_balls;
        for cell in 0..physics.state.grid.life.len() {
            if physics.state.grid.life[cell] > settings.brick_life {
                physics.set_cell(cell as u16, settings.brick_life, physics.state.grid.kind[cell]);
            }
        }
    }

    /// Serves one ball to each player, but only when there is room for all, so that no seat is favoured.
    pub(crate) fn serve_round(&mut self, physics: &mut Physics) {
        let still_in = Seat::ALL.map(|seat| physics.state.active(seat).map(|_| seat)).into_iter().flatten();
        if physics.state.balls.len() + still_in.clone().count() <= physics.mode.ball.count_cap {
            self.balls_due -= 1;
            for seat in still_in {
                // Nobody brought it, so it can make way for the ball of a player who joins.
                physics.serve(seat, None);
                physics.set_owner(physics.state.balls.len() - 1, Some(seat));
            }
        }
    }
}
