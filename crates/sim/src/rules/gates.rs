//! Cells that wait on a target: a gate opens or turns into an exit, and an exit may go.

use crate::mode::IndexSet;
use crate::physics::Physics;

/// Brings the board up to date with these targets. Nothing becomes solid, so no ball can be caught.
pub(super) fn open(physics: &mut Physics, done: IndexSet) {
    for cell in 0..physics.state.grid.kind.len() {
        let kind = physics.state.grid.kind[cell];
        match physics.mode.kind_after(kind, done) {
            Some(same) if same == kind => {}
            Some(exit) => physics.set_cell(cell as u16, 1, exit),
            None => physics.set_cell(cell as u16, 0, 0),
        }
    }
}
