//! What a match starts from, and the versions of the simulation. Each version stays playable exactly, so that the replays
//! it made still verify.

use crate::{Mode, Tick};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The tick rates at which a match can be played.
pub const PHYSICS_HZ: RangeInclusive<u16> = 30..=480;

/// With the commands and their ticks, this reproduces a match exactly.
#[derive(Clone, Debug)]
pub struct Setup {
    pub mode: Arc<Mode>,
    /// Within [`PHYSICS_HZ`].
    pub physics_hz: u16,
    pub seed: u64,
    /// The tick before the match's first.
    pub start: Tick,
    /// Within [`SIM_VERSIONS`](crate::SIM_VERSIONS). Set an older one to play a recorded match again.
    pub sim_version: u32,
}

impl Setup {
    /// For the newest version of the simulation.
    pub fn new(mode: Arc<Mode>, physics_hz: u16, seed: u64, start: Tick) -> Setup {
        Setup { mode, physics_hz, seed, start, sim_version: SIM_VERSION }
    }
}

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
