//! How often one address may do something.

use super::address::Address;
use crate::rate_limiter::{Rate, RateLimiter};
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use std::time::Instant;

/// Everyone at a LAN party may open the page in the same moment.
const BURST_SECONDS: u64 = 10;

/// Counts one kind of request, by address.
pub(crate) struct RequestLimiter {
    rate: Mutex<RateLimiter>,
    refusal: Refusal,
}

impl RequestLimiter {
    pub(crate) fn ordinary(per_second: u32) -> RequestLimiter {
        let cause = format!("One address may make {per_second} requests a second at most.");
        RequestLimiter::new(Rate::per_second(per_second, BURST_SECONDS), cause)
    }

    pub(crate) fn heavy(per_minute: u32) -> RequestLimiter {
        RequestLimiter::per_minute(per_minute, "ask for", "replays and QR codes")
    }

    pub(crate) fn per_minute(most: u32, verb: &str, things: &str) -> RequestLimiter {
        let cause = format!("One address may {verb} {most} {things} a minute at most.");
        RequestLimiter::new(Rate::per_minute(most), cause)
    }

    fn new(rate: Rate, cause: String) -> RequestLimiter {
        RequestLimiter {
            rate: Mutex::new(RateLimiter::new(rate)),
            refusal: Refusal::new(ErrorCode::RateLimited, cause),
        }
    }

    pub(crate) fn allow(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        match address.counted() {
            Some(ip) if !self.rate.lock().take(ip, now) => Err(self.refusal.clone()),
            _ => Ok(()),
        }
    }
}
