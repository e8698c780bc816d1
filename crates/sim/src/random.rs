//! The match's one source of chance. Replays depend on every number that it gives.

use crate::mode::THOUSAND;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// From 0 up to but not including `bound`. The mapping is ours because `rand`'s may change.
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u32
    }

    /// From `low` to `high`, both included.
    pub(crate) fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low).max(0) as u32 + 1) as i32
    }

    pub(crate) fn chance(&mut self, thousandths: u32) -> bool {
        self.below(THOUSAND) < thousandths
    }

    pub(crate) fn sign(&mut self) -> i32 {
        if self.below(2) == 0 { -1 } else { 1 }
    }
}
