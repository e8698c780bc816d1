//! Writes changed values into a mode's TOML, and leaves the rest of the text as it is.

mod document;
mod fresh;
mod merge;

pub(super) use document::rewrite;
