//! How much one address may use in a given time. Every limit on a rate by address is one of these.

use super::address::Address;
use crate::rate_limiter::{Rate, TokenBucket};
use brickpong_protocol::{ErrorCode, Refusal};
use ipnet::IpNet;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

/// A token bucket for each network, in any unit: requests, guesses, KiB or time. A local client is never refused.
pub(crate) struct Budget {
    rate: Rate,
    refusal: Refusal,
    buckets: Mutex<Buckets>,
}

/// The buckets that are in use. A full one is the same as none, so those are swept away.
#[derive(Default)]
struct Buckets {
    by_network: HashMap<IpNet, TokenBucket>,
    sweep_at: usize,
}

impl Budget {
    /// `cause` is the message for a client that has used its budget up.
    pub(crate) fn new(rate: Rate, cause: impl Into<String>) -> Budget {
        Budget { rate, refusal: Refusal::new(ErrorCode::RateLimited, cause), buckets: Mutex::default() }
    }

    pub(crate) fn per_minute(most: u32, verb: &str, things: &str) -> Budget {
        Budget::new(
            Rate::per_minute(most),
            format!("One address may {verb} {most} {things} a minute at most."),
        )
    }

    /// Takes one unit, or refuses.
    pub(crate) fn allow(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        self.spend(address, 1, now)
    }

    /// Refuses an address that has nothing left, and takes nothing.
    pub(crate) fn check(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        self.spend(address, 0, now)
    }

    /// Refuses an address that has nothing left. Otherwise it takes all of these, even if that leaves a debt.
    pub(crate) fn spend(&self, address: Address, units: u32, now: Instant) -> Result<(), Refusal> {
        let mut buckets = self.buckets.lock();
        let is_empty = |(network, allowance)| {
            let bucket = buckets.by_network.get(&network);
            bucket.is_some_and(|bucket| bucket.next_token(self.rate.times(allowance), now) > now)
        };
        if address.networks().any(is_empty) {
            return Err(self.refusal.clone());
        }
        buckets.charge(address, self.rate, units, now);
        Ok(())
    }

    /// Takes these units without refusing, for work that has been done already.
    pub(crate) fn charge(&self, address: Address, units: u32, now: Instant) {
        self.buckets.lock().charge(address, self.rate, units, now);
    }
}

impl Buckets {
    fn charge(&mut self, address: Address, rate: Rate, units: u32, now: Instant) {
        if self.by_network.len() >= self.sweep_at {
            self.by_network.retain(|_, bucket| !bucket.is_full(now));
            self.sweep_at = self.by_network.len() * 2 + 64;
        }
        for (network, allowance) in address.networks() {
            let bucket = self.by_network.entry(network).or_insert(TokenBucket::full(now));
            bucket.borrow(rate.times(allowance), units, now);
        }
    }
}

/// Counts each address's wrong guesses of room codes and tokens. Clones share the counts.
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

    /// Counts a refusal as a wrong guess if it reveals whether a room or a tournament exists. Past the limit, replaces
    /// it with one that reveals nothing.
    pub(crate) fn count(&self, address: Address, refusal: Refusal, now: Instant) -> Refusal {
        match refusal.code {
            ErrorCode::RoomNotFound | ErrorCode::NotFound | ErrorCode::BadToken => {
                self.0.allow(address, now).err().unwrap_or(refusal)
            }
            _ => refusal,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn an_address_that_overspends_waits_until_its_debt_is_paid_and_others_do_not() {
        let (budget, start) = (Budget::per_minute(60, "do", "things"), Instant::now());
        let [one, other] = ["192.0.2.1", "192.0.2.2"].map(Address::from);
        assert!(budget.spend(one, 50, start).is_ok() && budget.spend(one, 30, start).is_ok());
        assert!(budget.check(other, start).is_ok());
        let refusal = budget.allow(one, start + Duration::from_secs(20)).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::RateLimited);
        assert!(budget.allow(one, start + Duration::from_secs(21)).is_ok());
        assert!((0..1000).all(|_| budget.allow(Address::Local, start).is_ok()));
    }

    #[test]
    fn a_wider_ipv6_network_has_a_larger_allowance_and_no_more() {
        let now = Instant::now();
        let allowed = |address: fn(u32) -> String| {
            let budget = Budget::per_minute(10, "do", "things");
            (0..256).filter(|&n| budget.allow(address(n).as_str().into(), now).is_ok()).count()
        };
        assert_eq!(allowed(|n| format!("2001:db8::{n:x}")), 10);
        assert_eq!(allowed(|n| format!("2001:db8:0:{n:x}::1")), 20);
        assert_eq!(allowed(|n| format!("2001:db8:0:{n:x}00::1")), 40);
        assert_eq!(allowed(|n| format!("2001:db8:{n:x}::1")), 256);
    }

    #[test]
    fn an_address_is_forgotten_once_its_bucket_is_full() {
        let (budget, start) = (Budget::per_minute(1, "do", "things"), Instant::now());
        for number in 1..10_000u32 {
            let address = Address::remote(number.to_be_bytes().into());
            assert!(budget.allow(address, start + Duration::from_secs(number.into())).is_ok());
        }
        assert!(budget.buckets.lock().by_network.len() < 200);
    }
}
