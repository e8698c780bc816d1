//! Token buckets.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    /// The time in which one token comes back.
    cost: Duration,
    /// This much time's worth may be used at once.
    burst: Duration,
}

impl Rate {
    pub(crate) const fn per_second(uses: u32, burst_seconds: u64) -> Rate {
        Rate {
            cost: Duration::from_nanos(1_000_000_000 / uses as u64),
            burst: Duration::from_secs(burst_seconds),
        }
    }

    pub(crate) fn per_minute(uses: u32) -> Rate {
        let burst = Duration::from_mins(1);
        Rate { cost: burst / uses, burst }
    }

    pub(crate) fn times(self, factor: u32) -> Rate {
        Rate { cost: self.cost / factor, ..self }
    }
}

/// A token bucket, kept as the moment at which it will be full again.
#[derive(Clone, Copy)]
pub(crate) struct TokenBucket(Instant);

impl TokenBucket {
    pub(crate) fn full(now: Instant) -> TokenBucket {
        TokenBucket(now)
    }

    pub(crate) fn is_full(&self, now: Instant) -> bool {
        self.0 <= now
    }

    /// Whether there was one to take.
    pub(crate) fn take(&mut self, rate: Rate, now: Instant) -> bool {
        let full_at = self.0.max(now) + rate.cost;
        let allowed = full_at <= now + rate.burst;
        if allowed {
            self.0 = full_at;
        }
        allowed
    }

    /// Takes these whether or not it has them. It is then empty for longer.
    pub(crate) fn borrow(&mut self, rate: Rate, tokens: u32, now: Instant) {
        self.0 = self.0.max(now) + rate.cost * tokens;
    }

    /// When there is next one to take, which may be now.
    pub(crate) fn next_token(&self, rate: Rate, now: Instant) -> Instant {
        now + (self.0 + rate.cost).saturating_duration_since(now + rate.burst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_only_the_rate() {
        let (start, rate) = (Instant::now(), Rate::per_second(10, 3));
        let mut bucket = TokenBucket::full(start);
        let mut taken_at = |now| (0..100).filter(|_| bucket.take(rate, now)).count();
        assert_eq!(taken_at(start), 30);
        assert_eq!(taken_at(start + Duration::from_millis(500)), 5);
        assert_eq!(taken_at(start + Duration::from_secs(60)), 30);
    }
}
