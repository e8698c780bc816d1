//! What the players must do to win.

use super::file::Count;
use super::{IndexSet, Kind};
use crate::CellRole;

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
