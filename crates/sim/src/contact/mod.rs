//! Bounces, as pure functions of what a snapshot shows. The browser predicts with a copy of them.
//!
//! A ball touches what its next step would overlap, and turns before it takes that step. So a contact
//! changes only velocity, no ball is ever inside anything solid, and one touch cannot count twice.

pub(crate) mod cells;
pub(crate) mod paddle;
mod reflection;
