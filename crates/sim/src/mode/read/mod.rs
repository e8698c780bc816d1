//! From a file's bytes to a `ModeFile`, with the line of every key.

mod normalize;
mod parse;
mod shape;
mod syntax;

pub(super) use normalize::decode;
pub(super) use parse::read;
pub(super) use shape::{keyword, one_line};
