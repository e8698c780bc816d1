//! Replays: a match's journal, from which it is verified, and its update stream, from which it is shown.
//!
//! A room keeps only the journal, and a finished match is stored with that as its replay's source. The stream is
//! made afterwards, by playing the match again.

mod anonymize;
mod file;
mod header;
mod rerun;
#[cfg(test)]
mod tests;

pub use file::pack;
pub use header::ReplayError;
pub use rerun::{make, source, verify_replay, write};
