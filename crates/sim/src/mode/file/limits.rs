//! The limits that several parts of a mode file share.

/// In characters.
pub(crate) const LONGEST_NAME: usize = 40;

pub(crate) const MOST_LEVELS: usize = 16;

/// Along a wall.
pub(crate) const MOST_CELLS: usize = 32;
