//! The first layout of a match's state, which every format holds.

mod layout;
mod restore;
mod save;

pub(super) use restore::restore;
pub(super) use save::save;
