//! Versions of the simulation. Each stays playable exactly, so that the replays it made still verify.

use std::ops::RangeInclusive;

/// The version that new matches play by. It rises whenever the same setup and commands would give a different
/// match.
pub const SIM_VERSION: u32 = 2;

/// The versions that a match can be played by.
pub const SIM_VERSIONS: RangeInclusive<u32> = 1..=SIM_VERSION;

/// A match keeps its version from start to end, across saves too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    V1 = 1,
    /// A bounce is judged from where the ball first touches, and tight boards break no invariant.
    V2 = 2,
}

impl Version {
    /// `None` outside [`SIM_VERSIONS`].
    pub(crate) fn numbered(number: u32) -> Option<Version> {
        [Version::V1, Version::V2].into_iter().find(|&version| version as u32 == number)
    }
}
