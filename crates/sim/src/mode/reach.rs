//! Where on a board a ball can get to, given time.

use super::file::MOST_CELLS;
use super::{IndexSet, Mode};
use crate::{CellRole, Grid};

impl Mode {
    /// What a cell of this kind has become once these targets are done. `None` if it is gone.
    pub(crate) fn kind_after(&self, number: u8, done: IndexSet) -> Option<u8> {
        let kind = self.kind(number);
        match kind.until {
            Some(target) if done.contains(target) => self.kind_after(kind.becomes?, done),
            _ => Some(number),
        }
    }

    /// The cells that can be reached from the arena's rim by breaking bricks, in order, while these targets
    /// are done. Each is empty (`None`), or has the kind of a brick or an exit.
    pub(crate) fn within_reach(
        &self,
        grid: &Grid,
        done: IndexSet,
    ) -> impl Iterator<Item = (u16, Option<u8>)> + Clone {
        let side = self.arena.cells;
        let content = move |cell: u16| {
            let cell = usize::from(cell);
            self.kind_after(grid.kind[cell], done).filter(|_| grid.life[cell] > 0)
        };
        let role = move |cell| content(cell).map(|kind| self.kind(kind).role);

        // On the stack, because a match calls this and a tick does not allocate.
        let mut reached = [false; MOST_CELLS * MOST_CELLS];
        let (mut open, mut waiting) = ([0; MOST_CELLS * MOST_CELLS], 1);
        reached[0] = true;
        while waiting > 0 {
            waiting -= 1;
            for cell in neighbours(open[waiting], side) {
                let is_solid = matches!(role(cell), Some(CellRole::Wall | CellRole::Gate));
                let is_new = !is_solid && !std::mem::replace(&mut reached[usize::from(cell)], true);
                if is_new && role(cell) != Some(CellRole::Exit) {
                    open[waiting] = cell;
                    waiting += 1;
                }
            }
        }
        (0..side * side)
            .filter(move |&cell| reached[usize::from(cell)])
            .map(move |cell| (cell, content(cell)))
    }
}

fn neighbours(cell: u16, side: u16) -> impl Iterator<Item = u16> {
    let (x, y) = (cell % side, cell / side);
    let (left, right) = ((x > 0).then(|| cell - 1), (x + 1 < side).then(|| cell + 1));
    [left, right, cell.checked_sub(side), (y + 1 < side).then(|| cell + side)].into_iter().flatten()
}
