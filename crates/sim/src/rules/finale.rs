//! The last phase of a match: weaker bricks, more balls and higher stakes.

use super::Rules;
use crate::play::Play;
use crate::{Mode, Seat, mode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Finale {
    begun: bool,
    /// Balls that each player is yet to be served.
    balls_due: u8,
}

impl Finale {
    pub(super) fn has_begun(&self) -> bool {
        self.begun
    }

    fn in_force(&self, mode: &Mode) -> Option<mode::Finale> {
        mode.finale.filter(|_| self.begun)
    }

    pub(super) fn multiplier(&self, mode: &Mode) -> u32 {
        self.in_force(mode).map_or(1, |settings| settings.multiplier.into())
    }

    pub(super) fn weakened(&self, mode: &Mode, life: u8) -> u8 {
        self.in_force(mode).map_or(life, |settings| life.min(settings.brick_life))
    }

    pub(super) fn bring_to_new_board(&mut self, play: &mut Play) {
        let Some(settings) = self.in_force(play.mode) else { return };
        self.balls_due = settings.extra_balls;
        for cell in 0..play.table.grid.life.len() {
            if play.table.grid.life[cell] > settings.brick_life {
                play.set_cell(cell as u16, settings.brick_life, play.table.grid.kind[cell]);
            }
        }
    }

    /// Serves one ball to each player, but only when there is room for all, so that no seat is favoured.
    fn serve_round(&mut self, play: &mut Play) {
        let still_in = Seat::ALL.map(|seat| play.table.active(seat).map(|_| seat)).into_iter().flatten();
        if play.table.balls.len() + still_in.clone().count() <= play.mode.ball.count_cap {
            self.balls_due -= 1;
            for seat in still_in {
                // Nobody brought it, so it can make way for the ball of a player who joins.
                play.serve(seat, None);
                play.set_owner(play.table.balls.len() - 1, Some(seat));
            }
        }
    }
}

impl Rules {
    pub(super) fn run_finale(&mut self, play: &mut Play) {
        let Some(settings) = play.mode.finale else { return };
        let hz = u32::from(play.table.physics_hz);
        let is_due = settings.bricks.is_some_and(|bricks| self.levels.bricks_left() <= bricks)
            || settings.after_seconds.is_some_and(|seconds| play.table.elapsed >= seconds * hz);
        if is_due && !self.finale.begun {
            self.finale.begun = true;
            self.finale.bring_to_new_board(play);
            self.meters_changed = true;
        }
        if self.finale.balls_due > 0 {
            self.finale.serve_round(play);
        }
    }
}
