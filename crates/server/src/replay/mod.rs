//! Replays: a match's journal, from which it is verified, and its update stream, from which it is shown.
//!
//! A room keeps only the journal. The stream is made when the match is over, by playing it again.

mod error;
mod file;
mod rerun;
#[cfg(test)]
mod tests;
mod verify;
mod write;

pub use error::ReplayError;
#[cfg(any(test, fuzzing))]
pub(crate) use file::pack;
pub use verify::verify_replay;
pub(crate) use write::write;
