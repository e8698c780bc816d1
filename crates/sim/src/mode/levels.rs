//! Levels, the kinds of cell that they are drawn with, and the targets that the players must meet to win.

use super::file::Count;
use crate::{CellKind, CellRole, Grid};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub name: String,
    /// Every cell of the arena as the level starts. `None` asks for a generated board.
    pub drawn: Option<Grid>,
    /// The arena's column and row of the map's first cell.
    pub origin: (usize, usize),
    /// In a campaign, the level that clearing this one leads to.
    pub next: Option<u8>,
}

/// What a cell is. A grid's `kind` numbers index the mode's list of these, and 0 is the plain brick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kind {
    pub role: CellRole,
    /// A brick's tag, the id of a gate's target, or the name of the level that an exit leads to.
    pub label: Option<String>,
    /// What a brick pays, from its own points or its event's.
    pub points: Option<i32>,
    /// The author's event that those points are paid as.
    pub event: Option<u8>,
    /// The level that an exit leads to.
    pub leads_to: Option<u8>,
    /// The target that opens a gate, or takes an exit away.
    pub until: Option<u8>,
    /// The kind of exit that a gate turns into.
    pub becomes: Option<u8>,
}

impl Kind {
    pub(crate) fn sheet(&self) -> CellKind {
        CellKind { role: self.role, label: self.label.clone() }
    }
}

/// A set of levels, or of targets, by index. A mode has at most 17 of either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IndexSet(pub u32);

impl IndexSet {
    pub(crate) fn contains(self, index: u8) -> bool {
        self.0 >> index & 1 == 1
    }

    /// Whether the index is new to the set.
    pub(crate) fn insert(&mut self, index: u8) -> bool {
        let new = !self.contains(index);
        self.0 |= 1 << index;
        new
    }

    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn intersection(self, other: IndexSet) -> IndexSet {
        IndexSet(self.0 & other.0)
    }

    pub(crate) fn intersects(self, other: IndexSet) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn union(self, other: IndexSet) -> IndexSet {
        IndexSet(self.0 | other.0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u8> {
        (0..(u32::BITS - self.0.leading_zeros()) as u8).filter(move |&index| self.contains(index))
    }
}

impl FromIterator<u8> for IndexSet {
    fn from_iter<I: IntoIterator<Item = u8>>(indices: I) -> IndexSet {
        IndexSet(indices.into_iter().fold(0, |bits, index| bits | 1 << index))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub goal: Goal,
    /// What the players read.
    pub text: String,
    /// The match can be won without it.
    pub optional: bool,
}

impl Target {
    /// The level whose bricks alone count towards it.
    pub(crate) fn only_level(&self) -> Option<u8> {
        if let Goal::Break { bricks, .. } = &self.goal { bricks.level } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// `count` of these bricks, or all of them.
    Break {
        bricks: BrickFilter,
        count: Option<Count>,
    },
    /// `count` of these levels.
    Visit {
        levels: IndexSet,
        count: u32,
    },
    Survive {
        seconds: u32,
    },
    Score {
        points: u32,
    },
    /// One that a run keeps the count of.
    Run {
        count: u32,
    },
}

/// Which bricks count towards a target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BrickFilter {
    pub tag: Option<String>,
    pub level: Option<u8>,
}

impl BrickFilter {
    pub(crate) fn admits(&self, kind: &Kind, level: u8) -> bool {
        kind.role == CellRole::Brick
            && self.level.is_none_or(|only| only == level)
            && (self.tag.is_none() || self.tag == kind.label)
    }
}
