//! The match's one random generator. Replays depend on every number that it gives, and on their order.

use crate::units::THOUSAND;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Continues from what [`Random::state`] gave.
    pub(crate) fn from_state(words: [u64; 4]) -> Random {
        let bytes = words.map(u64::to_le_bytes);
        Random(Xoshiro256PlusPlus::from_seed(std::array::from_fn(|index| bytes[index / 8][index % 8])))
    }

    pub(crate) fn state(&self) -> [u64; 4] {
        let bytes = self.0.state();
        std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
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
