//! The first layout of a match's state, which formats 1 and 2 hold.

mod layout;
mod restore;
mod save;

pub(super) use restore::restore;
pub(super) use save::save;
