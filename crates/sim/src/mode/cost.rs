//! What a mode costs a server to run.

use super::definition::Mode;
use crate::UNIT;

/// The default mode's: 12 balls at a speed of 900, among 18 by 18 cells of 50.
const USUAL_BALL_WORK: u64 = 12 * 900 / 50;
const USUAL_CELLS: u64 = 18 * 18;

/// How much faster traffic grows with the balls' work than CPU does, in tenths. `tests/bench/modes` measures both.
const TRAFFIC_GROWTH: u64 = 48;
/// What exits add to the traffic of a usual board, in rooms, when every ball soon finds one.
const EXITS_TRAFFIC: u64 = 20;

/// Both figures follow from the mode's limits and not from a trial, so no way of playing gets round them.
impl Mode {
    /// The CPU that a room of this mode takes, in rooms of the default mode. Checkpoints grow with the boards of all
    /// levels, and exits can make every batch a keyframe.
    pub fn cost(&self) -> u32 {
        let board = self.board_size();
        let stored = board * (self.levels.len() as u64 - 1) / 8;
        let has_exits = self.kinds.iter().any(|kind| kind.leads_to.is_some());
        let exits = if has_exits { 2 * board } else { 0 };
        ((self.work_in_play() + stored + exits + 50) / 100) as u32
    }

    /// The bytes that it sends and records, in rooms of the default mode. Exits count in full once a level has as many
    /// as the board is wide.
    pub fn traffic(&self) -> u32 {
        let is_exit = |kind: &&u8| self.kinds[usize::from(**kind)].leads_to.is_some();
        let drawings = self.levels.iter().filter_map(|level| level.drawn.as_ref());
        let most_exits = drawings.map(|grid| grid.kind.iter().filter(is_exit).count()).max().unwrap_or(0);
        let width = u64::from(self.arena.cells);
        let exits = EXITS_TRAFFIC * self.board_size() * width.min(most_exits as u64) / width;
        let in_play = 100 + (self.work_in_play() - 100) * TRAFFIC_GROWTH / 10;
        ((in_play + exits + 50) / 100) as u32
    }

    /// In hundredths of the default mode's. Updates and contacts grow with the cells that the balls cross each second.
    /// Keyframes and the bots' aim grow with the board.
    fn work_in_play(&self) -> u64 {
        let cell = u64::from(self.arena.cell.unsigned_abs() / UNIT.unsigned_abs());
        let speed = u64::from(self.ball.speed_cap.0.unsigned_abs() / UNIT.unsigned_abs());
        let balls = 100 * self.ball.count_cap as u64 * speed / cell / USUAL_BALL_WORK;
        balls.max(100) * (100 + self.board_size().max(100)) / 200
    }

    /// In hundredths of the default mode's.
    fn board_size(&self) -> u64 {
        100 * u64::from(self.arena.cells).pow(2) / USUAL_CELLS
    }
}
