//! What a match starts from.

use crate::{Mode, SIM_VERSION, Tick};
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
