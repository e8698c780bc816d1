//! From a file's bytes to a `ModeFile`, with the line of every key.

mod drawing;
mod outline;
mod parse;
mod shape;
mod syntax;

pub(super) use drawing::{Doubt, Drawing};
pub(super) use outline::outline;
pub(super) use parse::{decode, read};
pub(super) use shape::{keyword, one_line};
