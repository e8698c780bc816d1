//! Replays: a match's journal, from which it is verified, and its update stream, from which it is shown.
//!
//! A room keeps only the journal, and a finished match is stored with that as its replay's source. The stream is
//! made afterwards, by playing the match again.

mod anonymize;
mod error;
mod file;
mod header;
mod rerun;
#[cfg(test)]
mod tests;
mod verify;
mod write;

pub use error::ReplayError;
#[cfg(any(test, fuzzing))]
pub(crate) use file::pack;
pub use verify::verify_replay;
#[cfg(test)]
pub(crate) use write::write;
pub(crate) use write::{make, source};
