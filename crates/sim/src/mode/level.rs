//! Levels, and the kinds of cell that they are drawn with.

use crate::{CellKind, CellRole, Grid};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub name: String,
    /// Every cell of the arena as the level starts. `None` asks for a generated board.
    pub drawn: Option<Grid>,
}

/// What a cell is. A grid's `kind` numbers index the mode's list of these, and 0 is the plain brick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kind {
    pub role: CellRole,
    /// A brick's tag, the id of a gate's target, or the name of the level that an exit leads to.
    pub label: Option<String>,
}

impl Kind {
    pub(crate) fn sheet(&self) -> CellKind {
        CellKind { role: self.role, label: self.label.clone() }
    }
}
