//! The limit on guessing room codes and tokens.

use super::address::Address;
use super::budget::Budget;
use crate::rate_limiter::Rate;
use brickpong_protocol::{ErrorCode, Refusal};
use std::sync::Arc;
use std::time::Instant;

/// Counts each address's wrong guesses. Clones share the counts.
#[derive(Clone)]
pub(crate) struct GuessLimiter(Arc<Budget>);

impl GuessLimiter {
    pub(crate) fn new(wrong_per_minute: u32) -> GuessLimiter {
        let cause = "Too many wrong room codes have come from your address. Wait a moment.";
        GuessLimiter(Arc::new(Budget::new(Rate::per_minute(wrong_per_minute), cause)))
    }

    /// Refuses an address that has used its wrong guesses up, whether or not this one is right.
    pub(crate) fn allow(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        self.0.check(address, now)
    }

    /// Counts a refusal that tells whether a room or a tournament exists. Past the limit, gives one that does not tell.
    pub(crate) fn count(&self, address: Address, refusal: Refusal, now: Instant) -> Refusal {
        match refusal.code {
            ErrorCode::RoomNotFound | ErrorCode::NotFound | ErrorCode::BadToken => {
                self.0.allow(address, now).err().unwrap_or(refusal)
            }
            _ => refusal,
        }
    }
}
