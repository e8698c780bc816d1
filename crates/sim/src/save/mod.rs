//! A match as bytes.
//!
//! Each layout has types of its own, which never change, and conversions to and from the live ones. A new
//! field in a match stops those conversions from compiling until it is given a place in a new format. The
//! matches in `tests/matches/saved` hold each format to its bytes.

mod format;
#[cfg(test)]
mod tests;
mod v1;
mod v3;
mod validate;

pub use format::RestoreError;
