//! Cells that wait on a target: a gate opens or turns into an exit, and an exit may go.

use crate::mode::IndexSet;
use crate::play::Play;

/// Brings the board up to date with these targets. Nothing becomes solid, so no ball can be caught.
pub(super) fn open(play: &mut Play, done: IndexSet) {
    for cell in 0..play.table.grid.kind.len() {
        let kind = play.table.grid.kind[cell];
        match play.mode.kind_after(kind, done) {
            Some(same) if same == kind => {}
            Some(exit) => play.set_cell(cell as u16, 1, exit),
            None => play.set_cell(cell as u16, 0, 0),
        }
    }
}
