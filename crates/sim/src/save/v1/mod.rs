//! Format 1 of a match's state.

mod layout;
mod restore;
mod save;

pub(super) use restore::restore;
pub(super) use save::save;
