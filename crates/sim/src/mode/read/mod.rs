//! From a file's bytes to a `ModeFile`, with the line of every key.

mod drawing;
mod normalize;
mod outline;
mod parse;
mod shape;
mod syntax;

pub(super) use drawing::{Doubt, Drawing};
pub(super) use normalize::decode;
pub(super) use outline::outline;
pub(super) use parse::read;
pub(super) use shape::{keyword, one_line};
pub(super) use syntax::with_lower_case_flags;
