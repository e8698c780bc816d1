//! What a match starts from.

use crate::{Mode, Tick};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Rises whenever the same setup and commands would give a different match.
pub const SIM_VERSION: u32 = 1;

/// The tick rates at which a match can be played.
pub const PHYSICS_HZ: RangeInclusive<u16> = 30..=480;

/// With the commands and their ticks, this reproduces a match exactly.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    pub mode: Arc<Mode>,
    /// Within [`PHYSICS_HZ`].
    pub physics_hz: u16,
    pub seed: u64,
    /// The tick before the match's first.
    pub start: Tick,
}

impl Setup {
    pub fn new(mode: Arc<Mode>, physics_hz: u16, seed: u64, start: Tick) -> Setup {
        Setup { mode, physics_hz, seed, start }
    }
}
