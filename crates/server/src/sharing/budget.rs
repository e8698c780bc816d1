//! How much of a thread's time one address may have.

use crate::admission::Address;
use crate::rate_limiter::{Rate, RateLimiter};
use brickpong_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

/// Small enough that the quickest jobs are not charged many times their worth.
const TOKEN: Duration = Duration::from_micros(100);

/// A job's time is known only afterwards. So an address may start one while it has any time left, and run into debt.
pub(super) struct TimeBudget {
    tokens: Mutex<RateLimiter>,
    refusal: Refusal,
}

impl TimeBudget {
    pub(super) fn new(per_minute: Duration, activity: &str) -> TimeBudget {
        let cause =
            format!("One address may have {per_minute:?} a minute of {activity}. Try again in a moment.");
        TimeBudget {
            tokens: Mutex::new(RateLimiter::new(Rate::per_minute(tokens(per_minute)))),
            refusal: Refusal::new(ErrorCode::RateLimited, cause),
        }
    }

    pub(super) fn allow(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        match address.counted() {
            Some(ip) if !self.tokens.lock().take(ip, now) => Err(self.refusal.clone()),
            _ => Ok(()),
        }
    }

    pub(super) fn charge(&self, address: Address, spent: Duration, now: Instant) {
        if let Some(ip) = address.counted() {
            self.tokens.lock().borrow(ip, tokens(spent), now);
        }
    }
}

fn tokens(time: Duration) -> u32 {
    (time.as_micros() / TOKEN.as_micros()) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_overspends_waits_until_its_debt_is_paid_and_others_do_not() {
        let (budget, start) = (TimeBudget::new(Duration::from_secs(6), "checking"), Instant::now());
        let [one, other] = [[192, 0, 2, 1], [192, 0, 2, 2]].map(|ip| Address(ip.into()));
        budget.charge(one, Duration::from_secs(5), start);
        assert!(budget.allow(one, start).is_ok());
        budget.charge(one, Duration::from_secs(3), start);
        assert!(budget.allow(other, start).is_ok());
        assert_eq!(
            budget.allow(one, start + Duration::from_secs(19)).unwrap_err().code,
            ErrorCode::RateLimited
        );
        assert!(budget.allow(one, start + Duration::from_secs(21)).is_ok());
    }
}
