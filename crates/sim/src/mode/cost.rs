//! What a mode costs a server to run.

use super::definition::Mode;
use crate::UNIT;

/// The default mode's: 12 balls at a speed of 900, among 18 by 18 cells of 50.
const USUAL_BALL_WORK: u64 = 12 * 900 / 50;
const USUAL_CELLS: u64 = 18 * 18;

impl Mode {
    /// How many rooms of the default mode one room of this mode is counted as. It follows from the mode's limits and
    /// not from a trial, so no way of playing gets round it.
    ///
    /// Updates and contacts grow with the cells that the balls cross each second. Keyframes and the bots' aim grow
    /// with the board, and checkpoints with the boards of all levels. Exits can make every batch a keyframe.
    pub fn cost(&self) -> u32 {
        let cell = u64::from(self.arena.cell.unsigned_abs() / UNIT.unsigned_abs());
        let speed = u64::from(self.ball.speed_cap.0.unsigned_abs() / UNIT.unsigned_abs());
        // In hundredths of a room.
        let balls = 100 * self.ball.count_cap as u64 * speed / cell / USUAL_BALL_WORK;
        let board = 100 * u64::from(self.arena.cells).pow(2) / USUAL_CELLS;
        let in_play = balls.max(100) * (100 + board.max(100)) / 200;
        let stored = board * (self.levels.len() as u64 - 1) / 8;
        let has_exits = self.kinds.iter().any(|kind| kind.leads_to.is_some());
        let exits = if has_exits { 2 * board } else { 0 };
        ((in_play + stored + exits + 50) / 100) as u32
    }
}
