//! The limit on guessing room codes and tokens.

use super::address::Address;
use crate::rate_limiter::{Rate, RateLimiter};
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Instant;

/// Counts each address's wrong guesses. Clones share the counts.
#[derive(Clone)]
pub(crate) struct GuessLimiter(Arc<Mutex<RateLimiter>>);

impl GuessLimiter {
    pub(crate) fn new(wrong_per_minute: u32) -> GuessLimiter {
        GuessLimiter(Arc::new(Mutex::new(RateLimiter::new(Rate::per_minute(wrong_per_minute)))))
    }

    /// Refuses an address that has used its wrong guesses up, whether or not this one is right.
    pub(crate) fn allow(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        if address.counted().is_some_and(|ip| self.0.lock().is_empty_for(ip, now)) {
            return Err(too_many_guesses());
        }
        Ok(())
    }

    /// Counts a refusal that tells whether a room or a tournament exists. Past the limit, gives one that does not tell.
    pub(crate) fn count(&self, address: Address, refusal: Refusal, now: Instant) -> Refusal {
        let was_wrong =
            matches!(refusal.code, ErrorCode::RoomNotFound | ErrorCode::NotFound | ErrorCode::BadToken);
        if was_wrong && address.counted().is_some_and(|ip| !self.0.lock().take(ip, now)) {
            return too_many_guesses();
        }
        refusal
    }
}

fn too_many_guesses() -> Refusal {
    Refusal::new(
        ErrorCode::RateLimited,
        "Too many wrong room codes have come from your address. Wait a moment.",
    )
}
